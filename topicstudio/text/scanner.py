"""Find the words in a long string, and tell which of them are spelled alike."""

import unicodedata
from typing import NamedTuple

import numba
import numpy as np

from topicstudio.text.chinese import has_chinese

UNSEEN, GAP, LETTER, HAN, APOSTROPHE, ATTACHED = range(6)

# By code point, and filled as characters are met: for running text, and for text that only spaces part.
_KINDS = np.full((2, 0x110000), UNSEEN, np.uint8)


class Scan(NamedTuple):
    """Token `i` is `text[starts[i]:ends[i]]`, spelled like token `firsts[spellings[i]]`."""

    starts: np.ndarray
    ends: np.ndarray
    spellings: np.ndarray
    firsts: np.ndarray


def scan(text: str, chinese_word_ends: np.ndarray, terms: list[tuple[int, int]], segmented: bool) -> Scan:
    """Each of `terms` is a stretch that is one token, whatever it holds."""
    codes, kinds = np.frombuffer(f"{text} ".encode("utf-32-le"), np.uint32), _KINDS[int(segmented)]
    for code in np.unique(codes[kinds.take(codes) == UNSEEN]).tolist():
        kinds[code] = (GAP if chr(code).isspace() or code < 32 else LETTER) if segmented else _kind(chr(code))
    cuts, rest = np.zeros(len(codes), np.bool_), codes.copy()
    cuts[chinese_word_ends] = True
    for start, end in terms:
        rest[start:end] = ord(" ")
    starts, ends = np.empty((2, len(codes)), np.int32)
    found = _find_words(rest, kinds, cuts, starts, ends)
    term_starts, term_ends = np.array(terms, np.int32).reshape(-1, 2).T
    places = np.searchsorted(starts[:found], term_starts)
    starts, ends = np.insert(starts[:found], places, term_starts), np.insert(ends[:found], places, term_ends)
    tokens = len(starts)
    spellings, firsts = np.empty((2, tokens), np.int32)
    slots = np.zeros(1 << (2 * tokens).bit_length(), np.int32)
    distinct = _number_spellings(codes, starts, ends, slots, spellings, firsts)
    return Scan(starts, ends, spellings, firsts[:distinct])


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if has_chinese(character):
        return HAN
    if character in "'’＇":
        return APOSTROPHE
    if category[0] == "M" or character in "\u00ad\u200c\u200d":
        return ATTACHED
    return LETTER if category[0] == "L" or category == "Nd" else GAP


@numba.njit(nogil=True, cache=True)
def _find_words(codes: np.ndarray, kinds: np.ndarray, cuts: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> int:
    """Fill `starts` and `ends`. Beside a Chinese character, `cuts` decides. `codes` ends in a space."""
    tokens = position = 0
    while position < len(codes):
        previous = kinds[codes[position]]
        position += 1
        if previous != LETTER and previous != HAN:
            continue
        starts[tokens] = position - 1
        while True:
            kind = kinds[codes[position]]
            if kind == GAP or (cuts[position] and (kind == HAN or previous == HAN)):
                break
            if kind == APOSTROPHE and kinds[codes[position + 1]] != LETTER and kinds[codes[position + 1]] != ATTACHED:
                break
            previous = kind
            position += 1
        ends[tokens] = position
        tokens += 1
    return tokens


@numba.njit(nogil=True, cache=True)
def _number_spellings(
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    slots: np.ndarray,
    spellings: np.ndarray,
    firsts: np.ndarray,
) -> int:
    """Fill `spellings` and `firsts`, with `slots` as an open hash table of spelling numbers plus one."""
    distinct, mask = 0, len(slots) - 1
    for token in range(len(starts)):
        start, length = starts[token], ends[token] - starts[token]
        digest = 0
        for offset in range(length):
            digest = (digest ^ codes[start + offset]) * 0x5851F42D4C957F2D
        slot = (digest >> 32) & mask
        while slots[slot]:
            other = firsts[slots[slot] - 1]
            same = ends[other] - starts[other] == length
            offset = 0
            while same and offset < length:
                same = codes[starts[other] + offset] == codes[start + offset]
                offset += 1
            if same:
                break
            slot = (slot + 1) & mask
        if not slots[slot]:
            firsts[distinct] = token
            distinct += 1
            slots[slot] = distinct
        spellings[token] = slots[slot] - 1
    return distinct


@numba.njit(nogil=True, cache=True)
def count_stretches(ids: np.ndarray, starts: np.ndarray, last_seen: np.ndarray, counts: np.ndarray) -> None:
    """Add to `counts[id]` the number of stretches `ids[starts[i]:starts[i + 1]]` that hold the id."""
    for stretch in range(1, len(starts)):
        for position in range(starts[stretch - 1], starts[stretch]):
            counts[ids[position]] += last_seen[ids[position]] != stretch
            last_seen[ids[position]] = stretch
