"""Texts to words, before any filter."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from topicstudio.messages import _
from topicstudio.steps import Stage, Steps
from topicstudio.text import chinese
from topicstudio.text.dictionary import dictionary_of
from topicstudio.text.markup import blank, mask_markup
from topicstudio.text.recipe import Splitting
from topicstudio.threads import Team

BATCH_CHARACTERS = 500_000
STANDARD = Splitting()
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

    def without(self, emptied: np.ndarray) -> "Tokens":
        """The same documents, of which those marked have no words."""
        lengths = np.diff(self.starts)
        return Tokens(self.words, self.ids[np.repeat(~emptied, lengths)], np.r_[0, (lengths * ~emptied).cumsum()])

    def merged(self, counted_as: Callable[[str], str]) -> "Tokens":
        ids: dict[str, int] = {}
        new_ids = np.array([ids.setdefault(counted_as(word), len(ids)) for word in self.words], np.int32)
        return Tokens(list(ids), new_ids[self.ids], self.starts)

    @cached_property
    def originals(self) -> np.ndarray:
        """For each document, the first one with the same words in the same order: itself, unless it is a duplicate."""
        firsts: dict[bytes, int] = {}
        texts = (self.ids[start:end].tobytes() for start, end in pairwise(self.starts.tolist()))
        return np.array(
            [firsts.setdefault(text, document) if text else document for document, text in enumerate(texts)], np.int64
        )


class Trace(NamedTuple):
    """Token `i` of one text is `words[ids[i]]`, and was written as `text[starts[i]:ends[i]]`."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def normalise(spelling: str, splitting: Splitting) -> str:
    """One form for capitals, full-width letters, composed accents and possessives."""
    if not spelling.isascii():
        form: Literal["NFKC", "NFC"] = "NFKC" if splitting.fold_width else "NFC"
        spelling = unicodedata.normalize(form, _INVISIBLE.sub("", spelling)).replace("’", "'").replace("•", "·")
    word = spelling.lower().replace("\n", " ")
    return word if splitting.segmented else word.removesuffix("'s")


def as_token(typed: str, splitting: Splitting) -> str:
    """A word that the user typed, in the form that it has as a token. An underscore may stand for a space."""
    typed = " ".join((typed if splitting.segmented else typed.replace("_", " ")).split())
    return normalise(chinese.simplify(typed) if splitting.simplify and chinese.has_chinese(typed) else typed, splitting)


def trace(text: str, splitting: Splitting = STANDARD) -> Trace:
    """The tokens that `tokenise` finds in this text, with their places in it."""
    spellings, *places = _scan(splitting, [text])
    return Trace([normalise(spelling, splitting) for spelling in spellings], *places)


def tokenise(texts: Sequence[str], splitting: Splitting = STANDARD, threads: int | None = None) -> Steps[Tokens]:
    word_ids: dict[str, int] = {}
    spelling_ids: dict[str, int] = {}
    ids, lengths = [], []
    batches = list(_batches(texts))
    with Team(threads) as team:
        for done, (batch, found) in enumerate(zip(batches, team.map(partial(_scan, splitting), batches), strict=True)):
            yield Stage(_("Finding words"), done, len(batches))
            for spelling in found.words:
                if spelling not in spelling_ids:
                    spelling_ids[spelling] = word_ids.setdefault(normalise(spelling, splitting), len(word_ids))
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


def _scan(splitting: Splitting, texts: Sequence[str]) -> Trace:
    """The tokens of the joined texts, with `words` still spelled as they were written."""
    from topicstudio.text.scanner import scan  # imports numba

    dictionary = dictionary_of(splitting.dictionary, splitting.simplify)
    prepared, word_ends, terms = [], [np.empty(0, np.int64)], []
    for offset, original in zip(_offsets(texts).tolist(), texts, strict=False):
        text = mask_markup(original, splitting)
        is_chinese = chinese.has_chinese(text)
        if is_chinese and splitting.simplify:
            text = chinese.simplify(text)
        if is_chinese and not splitting.segmented:
            text = chinese.unwrap(text)
        spans = dictionary.find(text)
        terms += [(offset + start, offset + end) for start, end in spans]
        if is_chinese and not splitting.segmented:
            word_ends.append(offset + chinese.word_ends(blank(text, spans), dictionary.chinese_terms))
        prepared.append(text)
    joined = "\n".join(prepared)
    starts, ends, ids, firsts = scan(joined, np.concatenate(word_ends), terms, splitting.segmented)
    spellings = [joined[start:end] for start, end in zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)]
    return Trace(spellings, ids, starts, ends)
