"""The themes that a user lists before training, and how their words occur in a corpus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicstudio.messages import InputError, _
from topicstudio.text.corpus import Corpus
from topicstudio.text.recipe import Splitting
from topicstudio.text.spans import HAN
from topicstudio.text.tokens import as_token, trace

_AFTER_NAME = re.compile(r"[:：=\t]")
_BETWEEN_WORDS = re.compile(r"[,;，；、\t]")
_BETWEEN_CHINESE_WORDS = re.compile(rf"(?<=[{HAN}])\s+(?=[{HAN}])")
_QUOTED_OR_WORD = re.compile(r'["“”][^"“”]+["“”]|\S+')
_ORNAMENTS = ' "“”.。'
FEWEST_SHARED_PASSAGES = 2  # One passage in common is no sign that two words are related.


@dataclass(frozen=True)
class Theme:
    """A name and a few words for it, as the user typed them."""

    name: str
    words: tuple[str, ...]


def read_themes(text: str) -> tuple[Theme, ...]:
    """Parse one theme from each line, as in "Sport: football, world cup". Without commas, spaces separate the words."""
    themes: dict[str, Theme] = {}
    for number, line in enumerate(text.replace("\ufeff", "").splitlines(), 1):
        if not line.strip():
            continue
        name, *rest = _AFTER_NAME.split(line.strip(), maxsplit=1)
        theme = Theme(" ".join(name.split()), split_theme_words("".join(rest)))
        if not (theme.name and theme.words):
            raise InputError(
                _(
                    "Line {line} of the themes needs a name, a colon and some words, as in “Sport: football, tennis”.",
                    line=number,
                )
            )
        if themes.setdefault(theme.name.casefold(), theme) is not theme:
            raise InputError(
                _(
                    "Line {line} of the themes repeats the name “{name}”. Put all its words on one line.",
                    line=number,
                    name=theme.name,
                )
            )
    return tuple(themes.values())


def split_theme_words(text: str) -> tuple[str, ...]:
    """Parse the words and phrases of one theme."""
    parts = _BETWEEN_WORDS.split(text.strip().rstrip(",;，；、"))
    if len(parts) == 1:
        parts = _QUOTED_OR_WORD.findall(parts[0])
    words = (" ".join(word.split()).strip(_ORNAMENTS) for part in parts for word in _BETWEEN_CHINESE_WORDS.split(part))
    return tuple(dict.fromkeys(filter(None, words)))


def theme_phrases(themes: Sequence[Theme], splitting: Splitting) -> tuple[str, ...]:
    """Return the themes' words that the texts are cut within. They count only once they are in the dictionary."""
    words = dict.fromkeys(word.replace("_", " ") for theme in themes for word in theme.words)
    return () if splitting.segmented else tuple(word for word in words if len(trace(word, splitting).ids) > 1)


def typed_word_ids(words: Sequence[str], corpus: Corpus) -> np.ndarray:
    """Return the id of each word that the user typed, or -1 if the vocabulary lacks it."""
    return corpus.encode([as_token(word, corpus.recipe.splitting) for word in words])


def theme_word_ids(themes: Sequence[Theme], corpus: Corpus) -> tuple[np.ndarray, ...]:
    """Return, for each theme, the distinct ids of those of its words that are in the vocabulary."""
    found = (typed_word_ids(theme.words, corpus) for theme in themes)
    return tuple(np.unique(ids[ids >= 0]) for ids in found)


def documents_with(corpus: Corpus, word_ids: np.ndarray) -> int:
    """Count the documents that hold at least one of these words."""
    return len(np.unique(corpus.owners[corpus.passages.holding(word_ids)]))


def related_words(corpus: Corpus, word_ids: np.ndarray, count: int) -> list[str]:
    """Return the words that are most typical of the passages that hold any of the given words.

    A word scores `p log(p / q)`, where it is in the share `p` of those passages and in the share `q` of all.
    """
    from topicstudio.text.tallies import tally  # It imports numba.

    passages = corpus.passages
    near = passages.some(passages.holding(word_ids))
    together = tally(near.words, near.starts, near.n_words)[1]
    together[word_ids] = 0
    candidates = np.flatnonzero(together >= FEWEST_SHARED_PASSAGES)
    inside = together[candidates] / max(len(near), 1)
    overall = tally(passages.words, passages.starts, passages.n_words)[1][candidates] / len(passages)
    scores = inside * np.log(inside / overall)
    best = np.argsort(-scores, kind="stable")[:count]
    return [corpus.vocabulary[word] for word in candidates[best[scores[best] > 0]].tolist()]
