"""The baseline with no topics: one distribution of words for all documents."""

import math

import numpy as np

from topicstudio.models.kernels.special import LOG, LOG_GAMMA, each


def log_likelihood(word_counts: np.ndarray, prior: float = 0.0) -> float:
    """Per token, by maximum likelihood or, with a prior, under the mean of the Dirichlet posterior."""
    tokens, seen = math.fsum(word_counts), word_counts[word_counts > 0]
    return math.fsum(seen * each(LOG, (seen + prior) / (tokens + prior * len(word_counts)))) / tokens


def log_evidence(word_counts: np.ndarray, prior: float) -> float:
    """Per token, with the distribution integrated out. This is what a variational bound can be compared with."""
    tokens, prior_sum = math.fsum(word_counts), prior * len(word_counts)
    of_words = math.fsum(each(LOG_GAMMA, word_counts + prior) - each(LOG_GAMMA, prior))
    return (of_words + math.fsum(each(LOG_GAMMA, prior_sum) - each(LOG_GAMMA, prior_sum + tokens))) / tokens
