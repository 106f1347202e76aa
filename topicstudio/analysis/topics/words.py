"""A topic's words and its best passages."""

from itertools import pairwise

import numpy as np

from topicstudio.models.fit import Fit
from topicstudio.text.corpus import Corpus

CANDIDATE_PASSAGES = 5  # This many are looked at for each one that is wanted.
COPY_OVERLAP = 0.6  # Two passages count as copies if they share this much of their pairs of neighbouring words.


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """Return the indices of the largest values, largest first. Ties go to the earlier index on every processor."""
    threshold = np.partition(values, -count)[-count] if count < len(values) else -np.inf
    candidates = np.flatnonzero(values >= threshold)
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]


def top_ids(topic_word: np.ndarray, count: int) -> np.ndarray:
    return np.array([largest(probabilities, count) for probabilities in topic_word])


def top_words(corpus: Corpus, fit: Fit, topic: int, count: int) -> list[tuple[str, float]]:
    probabilities = fit.topic_word[topic]
    return [(corpus.vocabulary[word], float(probabilities[word])) for word in largest(probabilities, count)]


def relevant_words(corpus: Corpus, fit: Fit, topic: int, weight: float, count: int) -> np.ndarray:
    """Rank words by Sievert and Shirley's relevance. A weight of 1 ranks by probability, and 0 by lift."""
    return largest(np.log(fit.topic_word[topic]) - (1 - weight) * np.log(corpus.word_counts), count)


def word_topics(fit: Fit, word: int) -> np.ndarray:
    """Return the share of a word's uses that each topic accounts for."""
    uses = fit.topic_word[:, word] * fit.shares
    return uses / uses.sum()


def best_passages(corpus: Corpus, shares: np.ndarray, count: int, among: np.ndarray | None = None) -> list[int]:
    """Return the passages with the highest of these shares of a topic. None is a copy of another.

    They come from different documents, as far as those have a good part of the topic. The shares of short passages are
    discounted, because a handful of words is weak evidence. `among` tells for each document whether it may be quoted.
    """
    shares = shares * corpus.passages.lengths / (corpus.passages.lengths + 5)
    allowed = np.arange(len(shares)) if among is None else np.flatnonzero(among[corpus.owners])
    if not count or not len(allowed):
        return []
    # Of the documents that have the very same words, one is enough.
    documents = np.unique(corpus.owners[allowed])
    is_first = np.zeros(len(corpus.originals), np.bool_)
    is_first[documents[np.unique(corpus.originals[documents], return_index=True)[1]]] = True
    allowed = allowed[is_first[corpus.owners[allowed]]]
    shares = shares[allowed]
    firsts = np.flatnonzero(np.diff(corpus.owners[allowed], prepend=-1))
    ends = np.r_[firsts[1:], len(shares)]
    leading = largest(np.maximum.reduceat(shares, firsts), CANDIDATE_PASSAGES * count)
    leaders = np.array([firsts[each] + shares[firsts[each] : ends[each]].argmax() for each in leading])
    is_good = shares[leaders] >= shares.max() / 2
    others = largest(shares, CANDIDATE_PASSAGES * count)
    ranked = np.r_[leaders[is_good], others[shares[others] >= shares.max() / 2], leaders[~is_good]]
    return _without_copies(corpus, allowed[ranked].tolist(), count)


def _without_copies(corpus: Corpus, passages: list[int], count: int) -> list[int]:
    chosen: dict[int, set[tuple[int, int]]] = {}
    starts = corpus.passages.starts
    for passage in passages:
        pairs = set(pairwise([-1, *corpus.passages.words[starts[passage] : starts[passage + 1]].tolist()]))
        if all(len(pairs & other) < COPY_OVERLAP * len(pairs | other) for other in chosen.values()):
            chosen[passage] = pairs
        if len(chosen) == count:
            break
    return list(chosen)
