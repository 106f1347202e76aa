"""Topic shares of new passages, with the topics held fixed."""

import numpy as np

from topicstudio.models.kernels.fold_in import fold_in
from topicstudio.models.kernels.vectors import padded, padded_zeros
from topicstudio.threads import Team

BLOCK = 256  # passages


def infer(
    starts: np.ndarray, words: np.ndarray, counts: np.ndarray, topic_word: np.ndarray, alpha: np.ndarray, team: Team
) -> np.ndarray:
    """The first three are a CSR matrix of passages by words. No row of the result depends on another."""
    topics = len(alpha)
    word_topic, shares = padded(topic_word.T), padded_zeros(len(starts) - 1, topics)
    starts, words, counts = starts.astype(np.int64), words.astype(np.uint32), counts.astype(np.float32)

    def block(first: int) -> None:
        scratch = padded(np.stack([alpha, alpha]))
        fold_in(starts[first : first + BLOCK + 1], words, counts, word_topic, scratch, shares[first : first + BLOCK])

    list(team.map(block, list(range(0, len(shares), BLOCK))))
    return shares[:, :topics] / shares[:, :topics].sum(axis=1, dtype=np.float64, keepdims=True)
