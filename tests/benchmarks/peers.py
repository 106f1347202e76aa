"""Each contender fits a dataset, and returns the seconds that took and its topic-word matrix."""

import time
import warnings

import numpy as np

from tests.benchmarks.datasets import token_lists
from topicstudio import LDA

THREADS = 2


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _by_word_id(data, vocabulary, topic_word):
    matrix = np.zeros((len(topic_word), data.train.shape[1]))
    matrix[:, [int(word) for word in vocabulary]] = topic_word
    return matrix


def topic_studio(data, k, seed, sweeps=None):
    """With `sweeps`, fixed priors of 5/K and 0.01; without, the defaults. The same goes for the peers."""
    model = LDA(k, max_iter=sweeps, optimize_priors=sweeps is None, random_state=seed, n_jobs=THREADS)
    return timed(lambda: model.fit(data.train)), model.components_


def tomotopy(data, k, seed, sweeps=None):
    return tomotopy_model(data, k, seed, sweeps)[1:]


def tomotopy_model(data, k, seed, sweeps):
    import tomotopy

    model = tomotopy.LDAModel(k=k, alpha=5 / k, eta=0.01, seed=seed)
    if sweeps:
        model.optim_interval = 0
    for tokens in token_lists(data.train):
        model.add_doc(tokens)
    with warnings.catch_warnings(action="ignore"):  # that several workers are not reproducible
        seconds = timed(lambda: model.train(sweeps or 1000, workers=THREADS))
    return (
        model,
        seconds,
        _by_word_id(data, model.used_vocabs, [model.get_topic_word_dist(topic) for topic in range(k)]),
    )


def topica(data, k, seed, sweeps):
    import topica

    corpus = topica.Corpus.from_documents(token_lists(data.train))
    model = topica.LDA(k, alpha_sum=5, beta=0.01, optimize_interval=0, seed=seed, num_threads=THREADS)
    options = {"num_samples": 1, "sample_interval": 1, "keep_theta_draws": False, "progress": False}
    seconds = timed(lambda: model.fit(corpus, iters=sweeps, **options))
    return seconds, _by_word_id(data, model.vocabulary, model.topic_word)
