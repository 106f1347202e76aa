"""Find the best way to divide each topic in two, by a correspondence analysis of the words that it accounts for."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from topicstudio.analysis.findings.evolution.stage_models import StageModel, all_keys, columns_of
from topicstudio.models.kernels.vectors import padded, padded_zeros
from topicstudio.models.neighbours.algebra import compressed, product, uniforms
from topicstudio.steps import Steps

POWER_STEPS = 10
# These counts are added to a word's and to a passage's. Without them, a few rare words would make the best division.
WORD_DAMPING = 10.0
PASSAGE_DAMPING = 5.0


@dataclass(frozen=True)
class Division:
    """One stage's topics, each divided in two."""

    sides: np.ndarray  # (passages, topics): the sign tells to which half a passage leans
    # For each topic, this is the correlation between the leanings of two different words in one passage. It is near 0
    # for a topic that is of one piece, and near 1 for two topics that share neither words nor passages.
    clarity: np.ndarray


class _Accounts:
    """How many of each word in each passage each topic accounts for. That is a product of three factors."""

    def __init__(self, model: StageModel) -> None:
        texts = model.texts
        self.team = texts.team
        self.topics = len(model.keys)
        self.passages, self.words = model.factors(model.word_topic)
        self.in_passages = padded_zeros(*self.passages.shape)
        texts.by_passage.expect(self.passages, self.words, self.in_passages)
        counts = texts.by_passage.matrix
        ratios = counts.data / texts.by_passage.probabilities
        self.ratios = compressed(sparse.csr_array((ratios, counts.indices, counts.indptr), counts.shape))
        self.transposed = compressed(self.ratios.T)
        self.of_words = self.word_sums(np.ones_like(self.passages))
        self.sizes = np.maximum(self.of_words.sum(axis=0, dtype=np.float64), 1e-9)

    def word_sums(self, passage_values: np.ndarray) -> np.ndarray:
        return product(self.transposed, padded(self.passages * passage_values), self.team) * self.words

    def passage_sums(self, word_values: np.ndarray) -> np.ndarray:
        return product(self.ratios, padded(self.words * word_values), self.team) * self.passages

    def centred(self, scores: np.ndarray) -> np.ndarray:
        """Centring within the stage keeps a mere change of words over time from being taken for a division."""
        scores = padded(scores)
        return scores - ((scores * self.of_words).sum(axis=0, dtype=np.float64) / self.sizes).astype(np.float32)

    def sides(self, scores: np.ndarray) -> np.ndarray:
        return self.passage_sums(self.centred(scores)) / (self.in_passages + np.float32(PASSAGE_DAMPING))

    def clarity(self, scores: np.ndarray) -> np.ndarray:
        scores = self.centred(scores)
        squared_ratios = sparse.csr_array(
            (self.ratios.data**2, self.ratios.indices, self.ratios.indptr), self.ratios.shape
        )

        def over_pairs_of_words(values: np.ndarray) -> np.ndarray:
            alone = product(squared_ratios, padded(np.square(self.words * values)), self.team) * self.passages**2
            return (np.square(self.passage_sums(values)) - alone).sum(axis=0, dtype=np.float64)

        variances = (np.square(scores) * self.of_words).sum(axis=0, dtype=np.float64) / self.sizes
        pairs = over_pairs_of_words(np.ones_like(scores))
        return (over_pairs_of_words(scores) / np.maximum(pairs * variances, 1e-30))[: self.topics]


def find_divisions(models: Sequence[StageModel], seed: int) -> Steps[list[Division]]:
    """Topics with the same key are divided by the same words. Power iteration finds those for all topics at once."""
    stages = [(_Accounts(model), columns) for model, columns in zip(models, columns_of(models), strict=True)]
    scores = uniforms(np.random.PCG64(seed), len(models[0].word_topic), len(all_keys(models)))
    weights = np.full_like(scores, WORD_DAMPING)
    for accounts, columns in stages:
        weights[:, columns] += accounts.of_words[:, : accounts.topics]
    totals = weights.sum(axis=0, dtype=np.float64) - WORD_DAMPING * len(weights) + 1e-9
    for _step in range(POWER_STEPS):
        sums = np.zeros_like(scores)
        for accounts, columns in stages:
            sums[:, columns] += accounts.word_sums(accounts.sides(scores[:, columns]))[:, : accounts.topics]
        scores = sums / weights
        # Clipping favours two large halves over a few texts that are nearly copies of each other.
        spread = np.sqrt((scores * sums).sum(axis=0, dtype=np.float64) / totals).astype(np.float32)
        scores = np.clip(scores / (spread + np.float32(1e-20)), -1, 1)
        yield
    return [
        Division(accounts.sides(scores[:, columns])[:, : accounts.topics], accounts.clarity(scores[:, columns]))
        for accounts, columns in stages
    ]


def divided(model: StageModel, division: Division, chosen: Sequence[Hashable]) -> StageModel:
    """Return the model with two topics in place of each chosen one."""
    halved = [column for column, key in enumerate(model.keys) if key in chosen]
    if not halved:
        return model
    sides = division.sides[:, halved]
    counts = model.passage_topic[:, halved]
    spread = np.sqrt((np.square(sides) * counts).sum(axis=0, dtype=np.float64) / (model.sizes[halved] + 1e-9))
    parts = np.clip(0.5 + sides / (spread + 1e-20), 0.01, 0.99).astype(np.float32)
    passage_topic = np.column_stack([model.passage_topic, counts * (1 - parts)])
    passage_topic[:, halved] *= parts
    keys = [(key, "first") if key in chosen else key for key in model.keys]
    keys += [(model.keys[column], "second") for column in halved]
    word_topic = np.column_stack([model.word_topic, model.word_topic[:, halved]])
    return replace(model, keys=keys, passage_topic=passage_topic).stepped(word_topic)
