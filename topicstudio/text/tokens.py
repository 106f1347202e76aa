"""Texts to words, before any filter."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topicstudio.messages import _
from topicstudio.steps import Stage, Steps
from topicstudio.text import chinese
from topicstudio.text.markup import mask_markup
from topicstudio.threads import Team

BATCH_CHARACTERS = 500_000
_INVISIBLE = re.compile("[\u00ad\u200c\u200d\ufe00-\ufe0f]")


@dataclass(frozen=True)
class Tokens:
    """Document `d` is the words `words[i] for i in ids[starts[d]:starts[d + 1]]`."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray

    def of(self, documents: np.ndarray) -> "Tokens":
        """Some of the documents, given in ascending order."""
        lengths, chosen = np.diff(self.starts), np.zeros(len(self.starts) - 1, np.bool_)
        chosen[documents] = True
        return Tokens(self.words, self.ids[np.repeat(chosen, lengths)], np.r_[0, lengths[chosen].cumsum()])


class Trace(NamedTuple):
    """Token `i` of one text is `words[ids[i]]`, and was written as `text[starts[i]:ends[i]]`."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def normalise(spelling: str) -> str:
    """One form for capitals, full-width letters, composed accents and possessives."""
    if not spelling.isascii():
        spelling = unicodedata.normalize("NFKC", _INVISIBLE.sub("", spelling)).replace("’", "'")
    return spelling.lower().removesuffix("'s")


def trace(text: str) -> Trace:
    """The tokens that `tokenise` finds in this text, with their places in it."""
    spellings, *places = _scan([text])
    return Trace([normalise(spelling) for spelling in spellings], *places)


def tokenise(texts: Sequence[str], threads: int | None = None) -> Steps[Tokens]:
    word_ids: dict[str, int] = {}
    spelling_ids: dict[str, int] = {}
    ids, lengths = [], []
    batches = list(_batches(texts))
    with Team(threads) as team:
        for done, (batch, found) in enumerate(zip(batches, team.map(_scan, batches), strict=True)):
            yield Stage(_("Finding words"), done, len(batches))
            for spelling in found.words:
                if spelling not in spelling_ids:
                    spelling_ids[spelling] = word_ids.setdefault(normalise(spelling), len(word_ids))
            ids.append(np.array([spelling_ids[spelling] for spelling in found.words], np.int32)[found.ids])
            lengths.append(np.diff(np.searchsorted(found.starts, _offsets(batch))))
    return Tokens(list(word_ids), np.concatenate(ids), np.concatenate([[0], *lengths]).cumsum())


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = characters = 0
    for end, text in enumerate(texts, 1):
        characters += len(text)
        if characters >= BATCH_CHARACTERS or end == len(texts):
            yield texts[first:end]
            first, characters = end, 0


def _offsets(texts: Sequence[str]) -> np.ndarray:
    """Where each text starts once they are joined by one character, and where a next one would."""
    return np.cumsum([0, *(len(text) + 1 for text in texts)])


def _scan(texts: Sequence[str]) -> Trace:
    """The tokens of the joined texts, with `words` still spelled as they were written."""
    from topicstudio.text.scanner import scan  # imports numba

    prepared, word_ends = [], [np.empty(0, np.int64)]
    for offset, original in zip(_offsets(texts), texts, strict=False):
        text = mask_markup(original)
        if chinese.has_chinese(text):
            text = chinese.simplify(chinese.unwrap(text))
            word_ends.append(offset + chinese.word_ends(text))
        prepared.append(text)
    joined = "\n".join(prepared)
    starts, ends, ids, firsts = scan(joined, np.concatenate(word_ends))
    spellings = [joined[start:end] for start, end in zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)]
    return Trace(spellings, ids, starts, ends)
