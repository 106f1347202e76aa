"""Learn the Dirichlet priors from the counts, by Minka's fixed point ("Estimating a Dirichlet distribution")."""

import math

import numpy as np

from topicstudio.models.kernels.special import DIGAMMA, each
from topicstudio.models.kernels.summaries import tally

STEPS = 5
# Counts with no structure send the estimates to zero or to infinity.
ALPHA_RANGE = (1e-4, 10.0)
BETA_RANGE = (1e-4, 1.0)


def _rise(prior: np.ndarray | float, counts: np.ndarray, at: np.ndarray | int = 0) -> np.ndarray:
    """`digamma(prior[at] + counts) - digamma(prior[at])`"""
    before = np.array(prior, np.float64, ndmin=1)
    return each(DIGAMMA, before[at] + counts) - each(DIGAMMA, before)[at]


def inverse_digamma(wanted: np.ndarray, low: np.ndarray | float, high: np.ndarray | float) -> np.ndarray:
    """By bisection between `low` and `high`, rounded to float32, in which the kernels hold priors."""
    for _step in range(30):
        middle = np.sqrt(low * high)
        above = each(DIGAMMA, middle) > wanted
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    return np.asarray(low, np.float32).astype(np.float64)


def learn_alpha(alpha: np.ndarray, passage_topic: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """One weight per topic."""
    topic, count, passages = tally(passage_topic, len(alpha))
    length, as_long = np.unique(lengths, return_counts=True)
    for _step in range(STEPS):
        used = np.bincount(topic, passages * _rise(alpha, count, topic), len(alpha))
        alpha = np.clip(alpha * used / math.fsum(as_long * _rise(math.fsum(alpha), length)), *ALPHA_RANGE)
    return alpha


def learn_beta(beta: float, word_topic: np.ndarray, totals: np.ndarray) -> float:
    """One weight for all words."""
    _topic, count, words = tally(word_topic, len(totals))
    count, position = np.unique(count, return_inverse=True)
    words = np.bincount(position, words)
    for _step in range(STEPS):
        used = math.fsum(words * _rise(beta, count))
        beta = float(
            np.clip(beta * used / len(word_topic) / math.fsum(_rise(beta * len(word_topic), totals)), *BETA_RANGE)
        )
    return beta
