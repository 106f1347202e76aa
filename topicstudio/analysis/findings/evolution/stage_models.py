"""A topic model for each stage, fitted by EM. The models share a start, so that only their texts make them differ."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from topicstudio.models.counts import Counts
from topicstudio.models.fit import smoothed
from topicstudio.models.inference import fold_in
from topicstudio.models.kernels.vectors import padded, padded_zeros
from topicstudio.text.corpus import Corpus
from topicstudio.threads import Team

PASSAGE_PRIOR = 1.0  # A passage counts as having this many more words, divided as its stage's are.
WORD_PRIOR = 0.01
FOLD_IN_STEPS = 10


class StageTexts:
    """The word counts of one stage's passages."""

    def __init__(self, corpus: Corpus, documents: np.ndarray, team: Team) -> None:
        self.team = team
        self.passages = np.flatnonzero(np.isin(corpus.owners, documents, kind="table"))
        self.by_passage = Counts(corpus.passages.some(self.passages).counts(), team)
        self.by_word = self.by_passage.transposed()
        self._firsts = np.flatnonzero(np.diff(corpus.owners[self.passages], prepend=-1))

    def document_shares(self, passage_topic: np.ndarray) -> np.ndarray:
        """Turn passages' topic counts into their documents' shares."""
        counts = np.add.reduceat(passage_topic, self._firsts, dtype=np.float64)
        return counts / counts.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class StageModel:
    """Both matrices hold expected counts, with a column for each topic."""

    texts: StageTexts
    keys: list[Hashable]  # Topics of different stages have the same key if they have the same start.
    passage_topic: np.ndarray
    word_topic: np.ndarray

    @classmethod
    def started(cls, texts: StageTexts, keys: Sequence[Hashable], word_topic: np.ndarray) -> Self:
        """Divide the stage's words among topics whose words have these counts."""
        prior = np.full(len(keys), PASSAGE_PRIOR / len(keys) / 10)
        topic_word = smoothed(word_topic.T, WORD_PRIOR)
        passage_topic = fold_in(texts.by_passage.matrix, topic_word, prior, FOLD_IN_STEPS, texts.team)
        return cls(texts, list(keys), passage_topic, word_topic).stepped(word_topic)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of words in each topic."""
        return self.passage_topic.sum(axis=0, dtype=np.float64)

    @cached_property
    def document_shares(self) -> np.ndarray:
        return self.texts.document_shares(self.passage_topic)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each topic's mean share of the documents."""
        return self.document_shares.mean(axis=0)

    @property
    def prior(self) -> np.ndarray:
        return (PASSAGE_PRIOR * self.sizes / self.sizes.sum() + 1e-6).astype(np.float32)

    def factors(self, word_topic: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the padded weights of topics in passages and of words in topics, given counts for the latter."""
        words = padded(word_topic)
        words[:, : len(self.keys)] += np.float32(WORD_PRIOR)
        words[:, : len(self.keys)] /= words.sum(axis=0, dtype=np.float64)[: len(self.keys)].astype(np.float32)
        return padded(self.passage_topic + self.prior), words

    def stepped(self, word_topic: np.ndarray) -> Self:
        """Make one step of EM, in which the topics' words have these counts."""
        passages, words = self.factors(word_topic)
        by_passage = padded_zeros(*passages.shape)
        by_word = padded_zeros(*words.shape)
        self.texts.by_passage.expect(passages, words, by_passage)
        self.texts.by_word.expect(words, passages, by_word)
        topics = len(self.keys)
        return replace(self, passage_topic=by_passage[:, :topics], word_topic=by_word[:, :topics])

    def only(self, kept: Sequence[Hashable]) -> Self:
        """Drop the other topics. The next step gives their words to those that are left."""
        columns = [column for column, key in enumerate(self.keys) if key in kept]
        keys = [self.keys[column] for column in columns]
        return replace(
            self, keys=keys, passage_topic=self.passage_topic[:, columns], word_topic=self.word_topic[:, columns]
        )

    def merged(self, groups: Sequence[Sequence[int]]) -> Self:
        """Return the model with one topic for each of these groups of columns."""
        keys = [frozenset(self.keys[each] for each in group) if group[1:] else self.keys[group[0]] for group in groups]
        return replace(
            self,
            keys=keys,
            passage_topic=summed(self.passage_topic, groups),
            word_topic=summed(self.word_topic, groups),
        )


def summed(matrix: np.ndarray, groups: Sequence[Sequence[int]]) -> np.ndarray:
    """Add up each group of columns."""
    result = matrix[:, [group[0] for group in groups]]
    for place, group in enumerate(groups):
        for column in group[1:]:
            result[:, place] += matrix[:, column]
    return result


def all_keys(models: Sequence[StageModel]) -> list[Hashable]:
    return list(dict.fromkeys(key for model in models for key in model.keys))


def columns_of(models: Sequence[StageModel]) -> list[np.ndarray]:
    """Return for each model where its topics stand among `all_keys`."""
    places = {key: place for place, key in enumerate(all_keys(models))}
    return [np.array([places[key] for key in model.keys]) for model in models]


def pooled_counts(models: Sequence[StageModel]) -> np.ndarray:
    """Return the (words, `all_keys`) counts of all stages together."""
    pooled = np.zeros((len(models[0].word_topic), len(all_keys(models))), np.float32)
    for model, columns in zip(models, columns_of(models), strict=True):
        pooled[:, columns] += model.word_topic
    return pooled


def step_together(models: Sequence[StageModel], own_weight: float = 0.0) -> list[StageModel]:
    """Make one step of EM in every stage, where a topic has the words of all stages, and its own with extra weight."""
    pooled = pooled_counts(models)
    return [
        model.stepped(pooled[:, columns] + np.float32(own_weight) * model.word_topic)
        for model, columns in zip(models, columns_of(models), strict=True)
    ]
