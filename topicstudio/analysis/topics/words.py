"""A topic's words and its best passages."""

import numpy as np

from topicstudio.models.fit import Fit
from topicstudio.text.corpus import Corpus

NAME_CANDIDATES = 10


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


def default_name(corpus: Corpus, fit: Fit, topic: int) -> str:
    return name_from_words(corpus, fit.topic_word[topic])


def name_from_words(corpus: Corpus, probabilities: np.ndarray) -> str:
    """Name a topic by three of its top words, favouring those that are rare elsewhere."""
    candidates = largest(probabilities, NAME_CANDIDATES)
    relevance = probabilities[candidates] / np.sqrt(corpus.word_counts[candidates])
    return ", ".join(corpus.vocabulary[word] for word in candidates[largest(relevance, 3)])


def best_passages(corpus: Corpus, shares: np.ndarray, count: int, among: np.ndarray | None = None) -> list[int]:
    """Return the passages with the highest of these shares of a topic, at most one from each document.

    The shares of short passages are discounted, because a handful of words is weak evidence.
    """
    shares = shares * corpus.passages.lengths / (corpus.passages.lengths + 5)
    if among is not None:  # It tells for each document whether it may be quoted.
        shares = np.where(among[corpus.owners], shares, -1)
        count = min(count, int(np.count_nonzero(corpus.document_tokens[among])))
    if not count:
        return []
    if len(shares) == corpus.modelled_documents:
        return largest(shares, count).tolist()
    firsts = np.flatnonzero(np.diff(corpus.owners, prepend=-1))
    ends = np.r_[firsts[1:], len(shares)]
    documents = largest(np.maximum.reduceat(shares, firsts), count)
    return [int(firsts[document] + shares[firsts[document] : ends[document]].argmax()) for document in documents]
