"""How well topics explain words."""

import math
from collections.abc import Callable

import numpy as np
from scipy import sparse

from topicstudio.models import unigram
from topicstudio.models.counts import Counts
from topicstudio.models.fit import Fit
from topicstudio.models.kernels.special import LOG, each
from topicstudio.models.kernels.vectors import padded
from topicstudio.text.corpus import Corpus
from topicstudio.threads import Team

UNIGRAM_PRIOR = 1.0


def row_log_likelihoods(counts: sparse.csr_array, shares: np.ndarray, topic_word: np.ndarray) -> np.ndarray:
    """Each row's `sum_w n_w log sum_k share_k p(w | k)`."""
    with Team() as team:
        rows = Counts(counts, team)
        rows.expect(padded(shares), padded(topic_word.T), padded(shares))
    terms = rows.matrix.data * each(LOG, rows.probabilities)
    return sparse.csr_array((terms, rows.matrix.indices, rows.matrix.indptr), counts.shape).sum(axis=1)


def training_perplexities(corpus: Corpus, fit: Fit) -> tuple[float, float, float]:
    """With the topics, and with the unigram model by maximum likelihood and by Bayes."""
    with_topics = row_log_likelihoods(corpus.passages.counts(), fit.passage_topic, fit.topic_word).sum()
    plain, bayesian = (unigram.log_likelihood(corpus.word_counts, prior) for prior in (0, UNIGRAM_PRIOR))
    return math.exp(-with_topics / len(corpus.passages.words)), math.exp(-plain), math.exp(-bayesian)


def completion_log_likelihood(
    counts: sparse.csr_array, infer: Callable[[sparse.csr_array], np.ndarray], topic_word: np.ndarray
) -> float:
    """Per token, of every second token of each row, given the shares inferred from the others."""
    running = np.r_[0, counts.data.cumsum()]
    after = running[1:] - np.repeat(running[counts.indptr[:-1]], np.diff(counts.indptr))
    held = np.minimum(after // 2 - (after - counts.data) // 2, counts.data)
    seen, unseen = (
        sparse.csr_array((part, counts.indices, counts.indptr), counts.shape) for part in (counts.data - held, held)
    )
    return float(row_log_likelihoods(unseen, infer(seen), topic_word).sum() / max(held.sum(), 1))
