"""How alike two topics are: the cosine of their words, each weighted by how far it sets the topic apart."""

import numpy as np

from topicstudio.models.fit import smoothed
from topicstudio.models.kernels.special import LOG, elementwise
from topicstudio.models.kernels.vectors import padded
from topicstudio.models.neighbours.algebra import transposed_product
from topicstudio.threads import Team


def telling_weights(word_topic: np.ndarray, word_counts: np.ndarray) -> np.ndarray:
    """Turn (words, topics) counts into columns of unit length.

    A word with the probability p in a topic and q in the corpus weighs `sqrt(p log(p / q))`, or nothing if p < q. Plain
    probabilities would make any two topics look alike that only repeat the corpus's common words.
    """
    overall = np.maximum(word_counts, 1) / word_counts.sum()
    weights = np.zeros(word_topic.shape, np.float32)
    for topic, probabilities in enumerate(smoothed(word_topic.T, 1e-9)):
        words = np.flatnonzero(probabilities > overall)
        parts = probabilities[words] * elementwise(LOG, probabilities[words] / overall[words])
        weights[words, topic] = np.sqrt(parts / max(parts.sum(), 1e-300))
    return weights


def similarities(one: np.ndarray, other: np.ndarray, team: Team) -> np.ndarray:
    """Return a table with a row for each column of one matrix of weights, and a column for each of the other's."""
    table = transposed_product(one, padded(other), team)[:, : other.shape[1]]
    return np.minimum(table.astype(np.float64), 1).round(4)
