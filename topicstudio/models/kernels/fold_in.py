"""EM on one passage's topic weights: `gamma_k = alpha_k + sum_w n_w gamma_k phi_kw / sum_j gamma_j phi_jw`."""

import numpy as np

from topicstudio.models.kernels import kernel
from topicstudio.models.kernels.vectors import LANES, load, store, total, zeros

STEPS = 30
ALPHA, EXPECTED = range(2)


@kernel
def fold_in(
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    word_topic: np.ndarray,
    scratch: np.ndarray,
    gamma: np.ndarray,
) -> None:
    """Fill `gamma`, one row per passage. `scratch[ALPHA]` holds the prior."""
    width = word_topic.shape[1]
    for passage in range(len(gamma)):
        for column in range(0, width, LANES):
            store(gamma, passage, column, load(scratch, ALPHA, column))
        for _step in range(STEPS):
            for column in range(0, width, LANES):
                store(scratch, EXPECTED, column, zeros())
            for entry in range(starts[passage], starts[passage + 1]):
                word, sums = words[entry], zeros()
                for column in range(0, width, LANES):
                    sums = sums + load(gamma, passage, column) * load(word_topic, word, column)
                weight = counts[entry] / total(sums)
                for column in range(0, width, LANES):
                    expected = load(scratch, EXPECTED, column) + load(word_topic, word, column) * weight
                    store(scratch, EXPECTED, column, expected)
            for column in range(0, width, LANES):
                allotted = load(gamma, passage, column) * load(scratch, EXPECTED, column)
                store(gamma, passage, column, load(scratch, ALPHA, column) + allotted)
