"""Cut texts into tokens, before any filter is applied."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from topicstudio.memory import check_memory
from topicstudio.messages import _
from topicstudio.steps import Stage, Steps
from topicstudio.text import segmenters
from topicstudio.text.dictionary import dictionary_of
from topicstudio.text.markup import mask_markup
from topicstudio.text.recipe import Recipe, Splitting
from topicstudio.text.segmenters import chinese
from topicstudio.text.spans import blank
from topicstudio.threads import Team

if TYPE_CHECKING:
    from topicstudio.text.scanner import Scan, Spellings

BATCH_CHARACTERS = 1_000_000
STANDARD = Recipe().splitting
# These are the vowel marks of Arabic and Hebrew, the Arabic filler, and the dot that lowering İ leaves behind.
_OPTIONAL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\u0670]|(?<=i)\u0307")
_INITIALS = re.compile(r"(?:\w\.)+\w")
_INVISIBLE = re.compile("[\u00ad\u200c\u200d\ufe00-\ufe0f]")


@dataclass(frozen=True)
class Tokens:
    """Document `d` is the words `words[i] for i in ids[starts[d]:starts[d + 1]]`."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray
    marks: np.ndarray | None = None  # See `marks.py`. A recipe with no rules needs none.
    keywords: tuple[tuple[str, ...], ...] = ()  # These are the words of each of the authors' own keywords.
    cleaned_by: tuple[str, ...] = ()  # These rules changed at least one text.

    def of(self, documents: np.ndarray) -> Tokens:
        """Return the documents at these ascending positions."""
        lengths = np.diff(self.starts)
        chosen = np.zeros(len(self.starts) - 1, np.bool_)
        chosen[documents] = True
        return self._only(np.repeat(chosen, lengths), lengths[chosen])

    def without(self, emptied: np.ndarray) -> Tokens:
        """Return the same documents, with no words in those that are marked."""
        lengths = np.diff(self.starts)
        return self._only(np.repeat(~emptied, lengths), lengths * ~emptied)

    def _only(self, is_kept: np.ndarray, lengths: np.ndarray) -> Tokens:
        marks = None if self.marks is None else self.marks[is_kept]
        return replace(self, ids=self.ids[is_kept], starts=np.r_[0, lengths.cumsum()], marks=marks)

    def without_unused_words(self) -> Tokens:
        is_used = np.bincount(self.ids, minlength=len(self.words)) > 0
        words = [self.words[word] for word in np.flatnonzero(is_used).tolist()]
        return replace(self, words=words, ids=(is_used.cumsum(dtype=np.int32) - 1)[self.ids])

    def merged(self, counted_as: Callable[[str], str]) -> Tokens:
        words, new_ids = _numbered(map(counted_as, self.words))
        return replace(self, words=words, ids=new_ids[self.ids])

    @cached_property
    def originals(self) -> np.ndarray:
        """Return for each document the first one with the same words in the same order, which may be itself."""
        firsts: dict[bytes, int] = {}
        ids = self.ids.data
        return np.array(
            [
                firsts.setdefault(hashlib.sha256(ids[start:end]).digest(), document) if end > start else document
                for document, (start, end) in enumerate(pairwise(self.starts.tolist()))
            ],
            np.int64,
        )


class Trace(NamedTuple):
    """Token `i` of one text is `words[ids[i]]`, and was written as `text[starts[i]:ends[i]]`."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    marks: np.ndarray

    @property
    def tokens(self) -> Tokens:
        """The text as a corpus of one document, in which no word is listed twice."""
        return Tokens(self.words, self.ids, np.array([0, len(self.ids)]), self.marks).merged(str)


def normalise(spellings: str, splitting: Splitting) -> list[str]:
    """Normalise capitals, full-width letters, accents and possessives. Each of the spellings ends in a zero."""
    form: Literal["NFKC", "NFC"] = "NFKC" if splitting.fold_width else "NFC"
    spellings = spellings.replace("\n", " ").replace("’", "'").replace("•", "·")
    words = [
        word if word.isascii() else unicodedata.normalize(form, _INVISIBLE.sub("", word)).lower()
        for word in spellings.split("\0")[:-1]
    ]
    if "scripts" in splitting.rules and ("İ" in spellings or _OPTIONAL_MARKS.search(spellings)):
        words = [word if word.isascii() else _OPTIONAL_MARKS.sub("", word) or word for word in words]
    if "terms" in splitting.rules and not splitting.segmented:
        words = [f"{word}." if word[1:2] == "." and _INITIALS.fullmatch(word) else word for word in words]
    return words if splitting.segmented else [word.removesuffix("'s") for word in words]


def simplified(text: str, splitting: Splitting) -> str:
    """Fold Traditional characters if the recipe says so, but never the kanji of Japanese."""
    is_chinese = splitting.simplify and segmenters.CHINESE in segmenters.segmenters_for(text, splitting)[0]
    return chinese.simplify(text) if is_chinese else text


def as_token(typed: str, splitting: Splitting) -> str:
    """Return the token for a word that the user typed. An underscore may stand for a space."""
    typed = " ".join((typed if splitting.segmented else typed.replace("_", " ")).split())
    typed = simplified(typed, splitting)
    return normalise(f"{typed.lower()}\0", splitting)[0]


def trace(text: str, splitting: Splitting = STANDARD) -> Trace:
    """Return the tokens that `tokenise` finds in this text, with their positions in it."""
    spellings, starts, ends, marks = _scan(splitting, [text], set())
    return Trace(normalise(spellings.text(), splitting), spellings.ids, starts, ends, marks)


def tokenise(texts: Sequence[str], splitting: Splitting = STANDARD, threads: int | None = None) -> Steps[Tokens]:
    from topicstudio.text.marks import FOLLOWS  # These import numba.
    from topicstudio.text.scanner import pool

    def scan_batch(batch: Sequence[str]) -> tuple[Spellings, np.ndarray, np.ndarray]:
        found = _scan(splitting, batch, cleaned_by)
        firsts = np.searchsorted(found.starts, _offsets(batch))
        found.marks[firsts[firsts < len(found.marks)]] &= ~np.uint16(FOLLOWS)
        return found.spellings, np.diff(firsts), found.marks

    check_memory(2 * sum(map(len, texts)), _("Read a part of the files, or close other programs."))
    batches = list(_batches(texts))
    scanned = []
    lengths = []
    marks = [np.empty(0, np.uint16)]
    cleaned_by: set[str] = set()
    with Team(threads) as team:
        for spellings, counts, own_marks in team.map(scan_batch, batches):
            scanned.append(spellings)
            lengths.append(counts)
            marks.append(own_marks)
            yield Stage(_("Finding words"), len(scanned), len(batches))
        pooled, firsts = pool(scanned)
        words, word_ids = _numbered(normalise(pooled.text(), splitting))
        ids = np.empty(sum(len(batch.ids) for batch in scanned), np.int32)
        word_ids = word_ids[pooled.ids]
        parts = np.split(ids, np.cumsum([len(batch.ids) for batch in scanned]))
        list(
            team.map(
                lambda n: word_ids[firsts[n] :].take(scanned[n].ids, out=parts[n], mode="clip"),
                list(range(len(scanned))),
            )
        )
    starts = np.concatenate([[0], *lengths]).cumsum()
    all_marks = np.concatenate(marks) if splitting.rules and not splitting.segmented else None
    return Tokens(words, ids, starts, all_marks, cleaned_by=tuple(sorted(cleaned_by)))


def _numbered(words: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """Return the distinct words, and each word's index among them."""
    ids: dict[str, int] = {}
    places = np.array([ids.setdefault(word, len(ids)) for word in words], np.int32)
    return list(ids), places


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = characters = 0
    for end, text in enumerate(texts, 1):
        characters += len(text)
        if characters >= BATCH_CHARACTERS or end == len(texts):
            yield texts[first:end]
            first = end
            characters = 0


def _offsets(texts: Sequence[str]) -> np.ndarray:
    """Return where each text starts once they are joined by newlines, and where one more text would start."""
    return np.cumsum([0, *(len(text) + 1 for text in texts)])


def _scan(splitting: Splitting, texts: Sequence[str], cleaned_by: set[str]) -> Scan:
    """Return the tokens of the joined texts, and add the rules that changed any of them to `cleaned_by`."""
    from topicstudio.text.scanner import scan  # It imports numba.

    dictionary = dictionary_of(splitting)
    prepared = []
    word_ends = [np.empty(0, np.int64)]
    terms = []
    dropped = []
    for offset, original in zip(_offsets(texts).tolist(), texts, strict=False):
        text = mask_markup(original, splitting, cleaned_by)
        needed, is_mixed = segmenters.segmenters_for(text, splitting)
        if segmenters.CHINESE in needed:
            text = chinese.simplify(text) if splitting.simplify else text
            text = text if splitting.segmented else chinese.unwrap(text)
        spans = dictionary.find(text)
        terms += [(offset + start, offset + end) for start, end in spans]
        for segmenter in () if splitting.segmented else needed:
            ends, endings = segmenters.word_ends(blank(text, spans), segmenter, dictionary.chinese_terms, is_mixed)
            word_ends.append(offset + ends)
            dropped += [offset + place for place in endings]
        prepared.append(text)
    return scan("\n".join(prepared), np.concatenate(word_ends), terms, dropped, splitting)
