"""Find the words in a long string, and tell which of them are spelled alike."""

import re
import unicodedata
from typing import NamedTuple

import numba
import numpy as np

from topicstudio.text.marks import mark_tokens
from topicstudio.text.recipe import Splitting
from topicstudio.text.segmenters import UNSPACED
from topicstudio.text.segmenters.chinese import has_chinese
from topicstudio.text.terms import join_terms

UNSEEN, GAP, LETTER, HAN, APOSTROPHE, ATTACHED = range(6)
SPACE, DOT, AT, COLON, SLASH, W = map(ord, " .@:/w")
DOMAINS = tuple(int.from_bytes(name) for name in (b"com", b"org", b"net", b"edu", b"gov"))

# This caches the kind of each code point as it is met. There is a row for each way of splitting.
CHINESE_ONLY, SEGMENTED, ALL_SCRIPTS = range(3)
_KINDS = np.full((3, 0x110000), UNSEEN, np.uint8)
_IN_NAME = np.array([chr(code).isalnum() or chr(code) in "._%+-!$" for code in range(128)])
_IN_ADDRESS = np.array([chr(code).isalnum() or chr(code) in "._%+-!$#&()*,/:;=?@[]~" for code in range(128)])
_jit = numba.njit(nogil=True, cache=True, error_model="numpy")
Index = np.uint64  # An unsigned index saves numba's test for a negative one.


class Spellings(NamedTuple):
    """The distinct spellings as code points, each ended by a zero. ASCII letters are in lower case."""

    codes: np.ndarray
    ids: np.ndarray  # This is the number of each token's spelling.

    def text(self) -> str:
        return self.codes.tobytes().decode("utf-32-le")


class Scan(NamedTuple):
    spellings: Spellings
    starts: np.ndarray
    ends: np.ndarray
    marks: np.ndarray


def scan(
    text: str, word_ends: np.ndarray, terms: list[tuple[int, int]], dropped: list[int], splitting: Splitting
) -> Scan:
    """Return the tokens with their starts and ends. Each span in `terms` becomes one token, whatever it holds.

    Segmenters have found the `word_ends`, and the positions of letters to be `dropped`.
    """
    segmented = splitting.segmented
    way = SEGMENTED if segmented else ALL_SCRIPTS if "scripts" in splitting.rules else CHINESE_ONLY
    codes = _code_points(f"{text}      ")
    kinds = _KINDS[way]
    rest = np.empty_like(codes)  # This will hold the text that remains to be cut into words.
    for code in np.unique(rest[: _unseen(codes, kinds, rest)]).tolist():
        kinds[code] = _kind(chr(code), way)
    rest[:] = codes
    if not segmented:
        _blank_addresses(rest)
    for start, end in terms:
        rest[start:end] = SPACE
    rest[dropped] = SPACE
    if "terms" in splitting.rules and not segmented:
        join_terms(rest)
    cuts = np.zeros(len(codes), np.bool_)
    cuts[word_ends] = True
    starts, ends = np.empty((2, len(codes)), np.int32)
    found = _find_words(rest, kinds, cuts, starts, ends)
    term_starts, term_ends = np.array(terms, np.int32).reshape(-1, 2).T
    places = np.searchsorted(starts[:found], term_starts)
    starts = np.insert(starts[:found], places, term_starts)
    ends = np.insert(ends[:found], places, term_ends)
    return Scan(_distinct(codes, starts, ends), starts, ends, mark_tokens(codes, starts, ends))


def pool(batches: list[Spellings]) -> tuple[Spellings, np.ndarray]:
    """Merge the spellings of several batches.

    The result has one token for each spelling of each batch. The second value says where each batch's tokens start.
    """
    codes = np.concatenate([batch.codes for batch in batches])
    ends = np.flatnonzero(codes == 0).astype(np.int32)
    firsts = np.searchsorted(ends, np.cumsum([0, *(len(batch.codes) for batch in batches[:-1])]))
    return _distinct(codes, np.r_[0, ends + 1][:-1].astype(np.int32), ends), firsts


def _code_points(text: str) -> np.ndarray:
    return np.array([text]).view(np.uint32)


def _distinct(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Spellings:
    ids, firsts = np.empty((2, len(starts) + 1), np.int32)
    slots = np.zeros(2 << len(starts).bit_length(), np.int32)
    spellings = np.empty(len(codes) + len(starts), np.uint32)
    size = _number_spellings(codes, starts, ends, slots, ids, firsts, spellings)
    return Spellings(spellings[:size].copy(), ids[:-1].copy())


def _kind(character: str, way: int) -> int:
    """Every letter of a script that a segmenter cuts is of the kind HAN."""
    category = unicodedata.category(character)
    if way == SEGMENTED:
        return GAP if character.isspace() or character < " " else LETTER
    if has_chinese(character) or (way == ALL_SCRIPTS and category[0] == "L" and re.match(f"[{UNSPACED}]", character)):
        return HAN
    if character in "'’＇":
        return APOSTROPHE
    if category[0] == "M" or character in "\u00ad\u200c\u200d":
        return ATTACHED
    return LETTER if category[0] == "L" or category == "Nd" else GAP


@_jit
def _unseen(codes: np.ndarray, kinds: np.ndarray, unseen: np.ndarray) -> int:
    """List in `unseen` the code points whose kind is not yet known, and return their number."""
    count = 0
    for code in codes:
        if kinds[code] == UNSEEN:
            unseen[count] = code
            count += 1
    return count


@_jit
def _is_alphanumeric(code: int) -> bool:
    return 48 <= code <= 57 or 97 <= code | 32 <= 122


@_jit
def _blank_addresses(codes: np.ndarray) -> None:
    """Blank web and mail addresses, recognised by "://", "www.", "name@host." or a domain such as ".com".

    `codes` must end in spaces, so that looking ahead stays within it.
    """
    for mark in range(1, len(codes) - 5):
        code = codes[Index(mark)]
        if (code != DOT and code != AT and code != COLON) or not _is_alphanumeric(codes[mark - 1]):
            continue
        end = mark + 1
        if code == COLON:
            is_address = codes[end] == SLASH and codes[end + 1] == SLASH
        elif code == AT:
            while codes[end] < 128 and _IN_NAME[codes[end]] and codes[end] != DOT:
                end += 1
            is_address = end > mark + 1 and codes[end] == DOT and _is_alphanumeric(codes[end + 1])
        else:
            domain = codes[end] << 16 | codes[end + 1] << 8 | codes[end + 2]
            is_address = domain in DOMAINS and not _is_alphanumeric(codes[end + 3])
            is_address |= (
                mark > 2 and codes[mark - 3] == codes[mark - 2] == codes[mark - 1] == W and _is_alphanumeric(codes[end])
            )
        if is_address:
            start = mark
            while start > 0 and codes[start - 1] < 128 and _IN_NAME[codes[start - 1]]:
                start -= 1
            while codes[end] < 128 and _IN_ADDRESS[codes[end]]:
                end += 1
            for position in range(start, end):
                codes[position] = SPACE


@_jit
def _find_words(codes: np.ndarray, kinds: np.ndarray, cuts: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> int:
    """Fill `starts` and `ends`, and return the number of words.

    Next to a Chinese character, `cuts` says where a word ends. The loop uses bit operations because branches would be
    slow.
    """
    started = ended = 0
    previous = GAP
    inside = False
    for position in range(len(codes) - 1):
        kind = kinds[codes[Index(position)]]
        goes_on = inside & (kind != GAP) & ~(cuts[Index(position)] & ((kind == HAN) | (previous == HAN)))
        if kind == APOSTROPHE:
            following = kinds[codes[position + 1]]
            goes_on &= (following == LETTER) | (following == ATTACHED)
        begins = ~goes_on & ((kind == LETTER) | (kind == HAN))
        starts[Index(started)] = ends[Index(ended)] = position
        started += begins
        ended += inside & ~goes_on
        previous = kind
        inside = goes_on | begins
    return ended


@_jit
def _number_spellings(
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    slots: np.ndarray,
    ids: np.ndarray,
    firsts: np.ndarray,
    spellings: np.ndarray,
) -> int:
    """Fill `ids` and `spellings`, and return the used size of the latter. Spelling `i` starts at `firsts[i]`.

    `slots` is a hash table with open addressing. It holds ids plus one, so that zero means empty.
    """
    distinct = 0
    size = 0
    mask = len(slots) - 1
    for token in range(len(starts)):
        start = starts[token]
        length = ends[token] - starts[token]
        digest = 0
        for offset in range(length):  # The spelling is always written, but kept only if it is new.
            code = codes[Index(start + offset)]
            code += 32 * ((code >= 65) & (code <= 90))
            spellings[Index(size + offset)] = code
            digest = (digest ^ code) * 0x5851F42D4C957F2D
        spellings[Index(size + length)] = 0
        slot = (digest >> 32) & mask
        while slots[Index(slot)]:
            other = firsts[Index(slots[Index(slot)] - 1)]
            differs = 0
            for offset in range(length + 1):
                differs |= spellings[Index(other + offset)] ^ spellings[Index(size + offset)]
            if not differs:
                break
            slot = (slot + 1) & mask
        if not slots[Index(slot)]:
            firsts[distinct] = size
            size = size + length + 1
            distinct = distinct + 1
            slots[slot] = distinct
        ids[token] = slots[Index(slot)] - 1
    return size
