"""Find topics that are no topics of their own: mixtures of others, and those that always come together."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.optimize import nnls

from topicstudio.analysis.findings.evolution.stage_models import FOLD_IN_STEPS, StageModel, summed
from topicstudio.models.inference import fold_in
from topicstudio.models.kernels.vectors import padded
from topicstudio.models.neighbours.algebra import scatter, transposed_product
from topicstudio.threads import Team

REDUNDANT = 0.9  # A topic is redundant if its cosine with some mixture of the others is this high.
# Two topics are one in a stage where their separation is this low. Once that is so in any stage, the higher value is
# enough in the others, or else a pair near the limit would split and merge by chance.
INSEPARABLE = 0.15
STILL_INSEPARABLE = 0.3


def independent_topics(word_topic: np.ndarray, word_counts: np.ndarray, team: Team) -> list[int]:
    """Return the topics that remain when mixtures of the others are taken away, the best explained first."""
    cosines = _cosines(_word_products(word_topic, word_counts, team))
    coordinates = np.linalg.cholesky(cosines + 1e-4 * np.eye(len(cosines))).T
    kept = list(range(len(cosines)))

    def unexplained(topic: int) -> float:
        others = [other for other in kept if other != topic]
        return round(nnls(coordinates[:, others], coordinates[:, topic])[1] ** 2, 6) if others else 1.0

    for topic in sorted(kept, key=unexplained):
        if unexplained(topic) < 1 - REDUNDANT**2:
            kept.remove(topic)
    return kept


def without_companions(models: Sequence[StageModel], word_counts: np.ndarray) -> list[StageModel]:
    """Merge the topics that always come together, in each stage where they do. The least separate pair goes first."""
    stages = [_Pairs(model, word_counts) for model in models]
    while True:
        lowest = min(stages, key=lambda stage: stage.separations.min())
        if lowest.separations.min() > INSEPARABLE:
            return [stage.model for stage in stages]
        pair = [lowest.model.keys[column] for column in divmod(lowest.separations.argmin(), len(lowest.separations))]
        for stage in stages:
            stage.merge_if_inseparable(pair)


class _Pairs:
    """How separate each two topics of a stage are: 0 if they keep one ratio in all passages or have the same words."""

    def __init__(self, model: StageModel, word_counts: np.ndarray) -> None:
        self.model = model
        self._of_shares = _share_products(model)
        self._of_words = _word_products(model.word_topic, word_counts, model.texts.team)
        self._measure()

    def _measure(self) -> None:
        both = self._of_shares
        own = both.diagonal()
        # This is the variance of one topic's part of the two, divided by the largest that it could be.
        variation = (np.outer(own, own) - both**2) / ((own[:, None] + both) * (own + both) + 1e-30)
        self.separations = np.round(variation * (1 - _cosines(self._of_words)), 6)
        np.fill_diagonal(self.separations, np.inf)

    def merge_if_inseparable(self, pair: Sequence[Hashable]) -> None:
        keys = self.model.keys
        if not all(key in keys for key in pair):
            return
        one, other = sorted(map(keys.index, pair))
        if self.separations[one, other] <= STILL_INSEPARABLE:
            groups = [[one, other] if column == one else [column] for column in range(len(keys)) if column != other]
            self.model = self.model.merged(groups)
            self._of_shares = summed(summed(self._of_shares, groups).T, groups)
            self._of_words = summed(summed(self._of_words, groups).T, groups)
            self._measure()


def _share_products(model: StageModel) -> np.ndarray:
    """Return the sums over passages of the products of two topics' shares.

    Shares that are estimated from few words are noisy, and noise would look like variation. So each passage's words are
    dealt into two halves, whose errors are independent, and each product takes one factor from either half.
    """
    topics = len(model.keys)
    topic_word = model.factors(model.word_topic)[1][:, :topics].T
    halves = []
    for parity in (0, 1):
        half = model.texts.by_passage.matrix.copy()
        half.data[parity::2] = 0
        half.eliminate_zeros()
        found = fold_in(half, topic_word, model.prior, FOLD_IN_STEPS, model.texts.team)
        halves.append(found / found.sum(axis=1, keepdims=True))
    crossed = transposed_product(halves[0], padded(halves[1]), model.texts.team)[:, :topics].astype(np.float64)
    return (crossed + crossed.T) / 2


def _word_products(word_topic: np.ndarray, word_counts: np.ndarray, team: Team) -> np.ndarray:
    """Common words are scaled down as in a chi-square distance, so that they do not make all topics alike."""
    scales = 1 / np.sqrt(word_counts + word_counts.mean())
    return scatter((word_topic * scales[:, None]).astype(np.float32), team)[:, : word_topic.shape[1]].astype(np.float64)


def _cosines(products: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(products.diagonal()) + 1e-30
    return products / np.outer(lengths, lengths)
