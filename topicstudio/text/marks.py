"""How each token was written: whether it directly follows the one before, and which of its letters are capitals.

Both fit into one 16-bit mark. Its lowest bit is FOLLOWS, and the others stand for the first 15 letters.
"""

import numba
import numpy as np

FOLLOWS = 1
LETTERS = 15
USUAL = 0.7  # A word is spelled with capitals if it has the same ones this often inside sentences.
_IS_CAPITAL = np.array([chr(code).isupper() for code in range(0x2000)])
_jit = numba.njit(nogil=True, cache=True)
Index = np.uint64  # An unsigned index saves numba's test for a negative one.


def mark_tokens(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    marks = np.empty(len(starts), np.uint16)
    _mark(codes, starts, ends, _IS_CAPITAL, marks)
    return marks


@_jit
def _has_spaces(code: int) -> bool:
    return code < 0xE00 or 0x1800 <= code < 0x2E80


@_jit
def _mark(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, is_capital: np.ndarray, marks: np.ndarray) -> None:
    before = -9  # This is where the previous token ended.
    for token in range(len(starts)):
        start = starts[token]
        first = codes[Index(start)]
        mark = int(start == before)
        if start == before + 1:
            gap = codes[Index(before)]
            is_possessive = codes[before - 2] == 39 or codes[before - 2] == 0x2019
            is_space = gap == 32 or gap == 45 or gap == 10
            mark = int(is_space and not is_possessive and _has_spaces(first) and _has_spaces(codes[before - 1]))
        before = ends[token]
        if (first < 0x2000 and is_capital[first]) or 65 <= codes[Index(start + 1)] <= 90:
            letters = 0
            for position in range(start, before):
                code = codes[Index(position)]
                letters += code != 0xAD  # Padding is no part of the spelling.
                mark |= (letters <= LETTERS and code < 0x2000 and is_capital[code]) << min(letters, LETTERS)
        marks[token] = mark


def usual_capitals(ids: np.ndarray, marks: np.ndarray, words: int) -> np.ndarray:
    """Return the bits of each word's usual capitals, or 0. The first words of sentences have no say."""
    table = np.zeros((words, 4), np.int32)
    _vote(ids, marks, table)
    return np.where(table[:, 2] >= USUAL * table[:, 3], table[:, 0] >> 1, 0)


@_jit
def _vote(ids: np.ndarray, marks: np.ndarray, table: np.ndarray) -> None:
    """Find each word's majority by Boyer and Moore's vote. A row has the leader, its lead, its votes and all votes."""
    for token in range(len(ids)):
        row = Index(ids[token])
        mark = marks[token]
        if mark & FOLLOWS:
            table[row, 0] = table[row, 0] if table[row, 1] else mark
            table[row, 1] += 1 if table[row, 0] == mark else -1
    for token in range(len(ids)):
        row = Index(ids[token])
        table[row, 2] += table[row, 0] == marks[token]
        table[row, 3] += marks[token] & FOLLOWS


def with_capitals(word: str, capitals: int) -> str:
    spelled = "".join(letter.upper() if capitals >> place & 1 else letter for place, letter in enumerate(word))
    spelled = word.upper() if spelled[:LETTERS].isupper() else spelled
    return spelled if spelled.lower() == word else word
