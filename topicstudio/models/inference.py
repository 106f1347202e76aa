"""Topic shares of new passages, with the topics held fixed."""

import numpy as np
from scipy import sparse

from topicstudio.models.counts import Counts
from topicstudio.models.kernels.vectors import padded
from topicstudio.threads import Team


def fold_in(
    counts: sparse.csr_array,
    topic_word: np.ndarray,
    alpha: np.ndarray,
    steps: int,
    team: Team,
    variational: bool = False,
) -> np.ndarray:
    """Gamma: the prior plus each row's expected counts. It starts even, and no row depends on another."""
    rows, topics = Counts(counts, team), len(alpha)
    gamma = padded(np.broadcast_to(np.float32(1), (len(rows), topics)))
    prior = padded(np.maximum(alpha, 1e-20)[None]), np.zeros(len(rows), np.int64)
    rows.fit_rows(gamma, padded(topic_word.T), *prior, steps, variational)
    return gamma[:, :topics]
