"""Find the text that opens or closes many documents, such as a signature or a disclaimer."""

import zlib

import numpy as np

from topicstudio.text.tokens import Tokens

LEAST_DOCUMENTS = 8
LEAST_DISTINCT = 7
SAMPLE = 6000  # Repeats are learned from this many documents, and then sought in blocks of as many.
SIEVE = 2**22


def learn_repeats(tokens: Tokens) -> np.ndarray:
    """Return the sorted hashes of the runs of words that many documents share. Copies of a document count once."""
    from topicstudio.text.sequences import RUN  # It imports numba.

    originals = np.flatnonzero(tokens.originals == np.arange(len(tokens.originals)))
    originals = originals[np.diff(tokens.starts)[originals] > 0]
    sample = tokens.of(originals[:: len(originals) // SAMPLE + 1])
    hashes, places = _runs(sample, sample.starts, _word_hashes(tokens.words))
    ordered = np.sort(hashes)
    later = ordered[LEAST_DOCUMENTS - 1 :]
    frequent = np.unique(later[later == ordered[: len(later)]])
    found = _among(hashes, frequent)
    # A run of a few words that go round, as in a list or a table, can recur by chance.
    runs = np.sort(sample.ids[places[found, None] + np.arange(RUN)], axis=1)
    found = found[np.count_nonzero(np.diff(runs, axis=1), axis=1) + 1 >= LEAST_DISTINCT]
    uses = frequent.searchsorted(hashes[found]) << 32 | sample.starts.searchsorted(places[found], "right")
    return frequent[np.bincount(np.unique(uses) >> 32, minlength=len(frequent)) >= LEAST_DOCUMENTS]


def find_repeats(tokens: Tokens, repeats: np.ndarray) -> np.ndarray:
    """Return the places of the repeated tokens. A document that is little else keeps them, since they are its text."""
    from topicstudio.text.sequences import RUN  # It imports numba.

    word_hashes = _word_hashes(tokens.words)
    is_repeated = np.zeros(len(tokens.ids), np.bool_)
    for first in range(0, len(tokens.starts) - 1, SAMPLE):
        hashes, places = _runs(tokens, tokens.starts[first : first + SAMPLE + 1], word_hashes)
        is_repeated[places[_among(hashes, repeats), None] + np.arange(RUN)] = True
    places = np.flatnonzero(is_repeated)
    owners = tokens.starts.searchsorted(places, "right") - 1
    left = np.diff(tokens.starts) - np.bincount(owners, minlength=len(tokens.starts) - 1)
    return places[left[owners] >= RUN]


def _word_hashes(words: list[str]) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, map(str.encode, words)), np.int64, len(words))


def _runs(tokens: Tokens, starts: np.ndarray, word_hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from topicstudio.text.sequences import HEAD, TAIL, hash_runs

    hashes, places = np.empty((2, np.minimum(np.diff(starts), HEAD + TAIL).sum()), np.int64)
    size = hash_runs(tokens.ids, starts, word_hashes, hashes, places)
    return hashes[:size], places[:size]


def _among(hashes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the positions of the wanted hashes. A sieve rules out nearly all others before they are looked up."""
    sieve = np.zeros(SIEVE, np.bool_)
    sieve[wanted & (SIEVE - 1)] = True
    likely = np.flatnonzero(sieve[hashes & (SIEVE - 1)])
    return likely[wanted.take(wanted.searchsorted(hashes[likely]), mode="clip") == hashes[likely]]
