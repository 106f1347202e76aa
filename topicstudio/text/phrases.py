"""Suggest phrases to keep whole, from collocations and from the authors' own keywords."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from topicstudio.messages import _
from topicstudio.reading.documents import Documents
from topicstudio.steps import Stage, Steps
from topicstudio.text.corpus import Corpus
from topicstudio.text.joining import spelled
from topicstudio.text.keywords import keywords_of
from topicstudio.text.markup import readable
from topicstudio.text.recipe import Recipe
from topicstudio.text.segmenters import chinese
from topicstudio.text.tokens import Tokens, simplified
from topicstudio.text.word_filter import WordFilter

MOST_PHRASES = 60  # This many keywords, and this many collocations, are considered.
LEAST_COUNT = 3
LEAST_NPMI = 0.4
MOST_TOKENS = 3_000_000  # Collocations are sought in an evenly spread sample of this many tokens.
CONTEXT = 45  # This many characters are shown after a phrase, and half as many before it.


@dataclass(frozen=True)
class Phrase:
    text: str
    count: int
    is_keyword: bool
    context: str


def suggest_phrases(
    tokens: Tokens,
    corpus: Corpus,
    documents: Documents,
    text: Callable[[int], str],
) -> Steps[list[Phrase]]:
    """Return phrases that occur in some document just as suggested, so that accepting one changes the vocabulary."""
    recipe = corpus.recipe
    ids = {word: index for index, word in enumerate(tokens.words)}
    unjoined = (words for words in keywords_of(documents, recipe.splitting) if spelled(words) not in corpus.word_ids)
    keywords = ([ids.get(word, -1) for word in words] for words in unjoined)
    rewritten = corpus.rewriting.applied_to(tokens)
    pairs = [pair for pair in _collocations(rewritten, corpus.word_filter) if max(pair) < len(tokens.words)]
    found: dict[str, Phrase] = {}
    for is_keyword, sequence in chain(
        ((True, each) for each in islice(keywords, MOST_PHRASES)), ((False, each) for each in pairs)
    ):
        yield Stage(_("Finding phrases"))
        if phrase := _as_written(sequence, tokens, recipe, text):
            found.setdefault(phrase.text, replace(phrase, is_keyword=is_keyword))
    return list(found.values())


def phrases_with(
    word: str, tokens: Tokens, word_filter: WordFilter, text: Callable[[int], str], count: int
) -> Steps[list[str]]:
    """Return the phrases that a word forms with its most frequent neighbours among the content words."""
    if word not in tokens.words:
        return []
    own = tokens.words.index(word)
    pairs = Counter[tuple[int, ...]]()
    found = []
    places = np.flatnonzero(tokens.ids[1:-1] == own) + 1
    for side in (-1, 1):
        for other, times in Counter(tokens.ids[places[:: len(places) // 20_000 + 1] + side].tolist()).most_common(
            MOST_PHRASES
        ):
            if not word_filter.drop_reason(tokens.words[other]):
                pairs[(own, other)[::side]] = times
    for pair, _times in pairs.most_common(count):
        yield
        if phrase := _as_written(pair, tokens, word_filter.recipe, text):
            found.append(phrase.text)
    return found


def _as_written(sequence: Sequence[int], tokens: Tokens, recipe: Recipe, text: Callable[[int], str]) -> Phrase | None:
    """Look up a sequence of tokens in a few texts, since adjacent tokens may have punctuation between them."""
    places = np.flatnonzero(tokens.ids[: 1 - len(sequence)] == sequence[0])
    for offset, word in enumerate(sequence[1:], 1):
        places = places[tokens.ids[places + offset] == word]
    for document in np.unique(np.searchsorted(tokens.starts, places[:: len(places) // 3 + 1], "right") - 1).tolist():
        if seen := _in_context([tokens.words[word] for word in sequence], text(document), recipe):
            return Phrase(seen[0], len(places), False, seen[1])
    return None


def _collocations(tokens: Tokens, word_filter: WordFilter) -> list[list[int]]:
    """Return pairs of content words, ranked by their count times the square of their NPMI."""
    counts = np.bincount(tokens.ids, minlength=len(tokens.words))
    content = counts >= LEAST_COUNT
    content[content] = [not word_filter.drop_reason(tokens.words[word]) for word in np.flatnonzero(content).tolist()]
    step = len(tokens.ids) // MOST_TOKENS + 1
    first, second = tokens.ids[:-1:step], tokens.ids[1::step]
    both = content[first] & content[second] & (first != second)
    pairs, together = np.unique(first[both].astype(np.int64) << 32 | second[both], return_counts=True)
    pairs = pairs[together >= LEAST_COUNT]
    together = together[together >= LEAST_COUNT] * step
    first = pairs >> 32
    second = pairs & 0xFFFFFFFF
    size = len(tokens.ids)
    npmi = np.log(together / counts[first] * size / counts[second]) / np.log(size / together)
    best = np.argsort(-together * npmi**2 * (npmi >= LEAST_NPMI), kind="stable")[
        : min(MOST_PHRASES, np.count_nonzero(npmi >= LEAST_NPMI))
    ]
    return np.c_[first[best], second[best]].tolist()


def _in_context(words: list[str], text: str, recipe: Recipe) -> tuple[str, str] | None:
    """Return the phrase as this text writes it, and the text around it."""
    searched = simplified(text, recipe.splitting)
    gap = " ?" if any(map(chinese.has_chinese, words)) else "[ -]"
    found = re.search(f"(?<![a-z0-9]){gap.join(map(re.escape, words))}(?![a-z0-9])", searched, re.IGNORECASE)
    return (
        (found[0].lower(), readable(text[max(found.start() - CONTEXT // 2, 0) : found.end() + CONTEXT]))
        if found
        else None
    )
