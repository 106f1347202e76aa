"""Fast loops over runs of tokens. Document `d` is `ids[starts[d]:starts[d + 1]]`."""

import numba
import numpy as np

from topicstudio.text.marks import FOLLOWS, LETTERS

RUN = 8  # Repeated text is found as runs of this many words.
HEAD = 40  # Such a run must start within this many words of its document's start,
TAIL = 200  # or within this many of its end.
_jit = numba.njit(nogil=True, cache=True)
Index = np.uint64  # An unsigned index saves numba's test for a negative one.


@_jit
def list_pairs(ids: np.ndarray, marks: np.ndarray, may_pair: np.ndarray, pairs: np.ndarray) -> int:
    """Fill `pairs` with the words that directly follow each other, as first << 32 | second. Return their number."""
    size = 0
    for token in range(1, len(ids)):
        first = ids[token - 1]
        second = ids[token]
        pairs[Index(size)] = np.int64(first) << 32 | second
        size += may_pair[Index(first)] & may_pair[Index(second)] & marks[token] & FOLLOWS
    return size


@_jit
def join(ids: np.ndarray, marks: np.ndarray, firsts: np.ndarray, table: np.ndarray, gap: int) -> None:
    """Put each phrase in the place of its first word, and `gap` in the places of its others.

    The rows `firsts[w]` to `firsts[w + 1]` of the table are the phrases that begin with word `w`, the longest first.
    A row has the phrase's id, its number of words, and then each word's id and its offset in the phrase's spelling.
    """
    for token in range(len(ids) - 1):
        word = ids[token]
        if firsts[Index(word)] == firsts[Index(word + 1)]:
            continue
        for row in range(firsts[Index(word)], firsts[Index(word + 1)]):
            length = table[row, 1]
            part = 1
            while (
                part < length
                and token + part < len(ids)
                and ids[token + part] == table[row, 2 + 2 * part]
                and marks[token + part] & FOLLOWS
            ):
                part += 1
            if part == length:
                ids[token] = table[row, 0]
                for part in range(1, length):
                    ids[token + part] = gap
                    marks[token] |= (marks[token + part] >> 1) << (1 + min(table[row, 3 + 2 * part], LETTERS))
                break


@_jit
def hash_runs(
    ids: np.ndarray, starts: np.ndarray, word_hashes: np.ndarray, hashes: np.ndarray, places: np.ndarray
) -> int:
    """Fill in the hash and the place of each run near either end of a document, and return their number."""
    size = 0
    for document in range(len(starts) - 1):
        start = starts[document]
        end = starts[document + 1]
        if end - start < 2 * RUN:
            continue
        for place in range(start, end - RUN + 1):
            if place < start + HEAD or place >= end - TAIL:
                digest = 0
                for offset in range(RUN):
                    digest = digest * 0x5851F42D4C957F2D + word_hashes[Index(ids[Index(place + offset)])]
                hashes[Index(size)] = digest
                places[Index(size)] = place
                size += 1
    return size


@_jit
def add_company(columns: np.ndarray, starts: np.ndarray, company: np.ndarray) -> None:
    """Add up how often two words share a passage, given the distinct words of each. Every word has a weight of 1."""
    for passage in range(len(starts) - 1):
        weight = 1 / max(starts[passage + 1] - starts[passage] - 1, 1)
        for first in range(starts[passage], starts[passage + 1]):
            for second in range(first + 1, starts[passage + 1]):
                company[Index(columns[Index(first)]), Index(columns[Index(second)])] += weight
