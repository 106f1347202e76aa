"""Trace how a run's topics evolve, and repeat that with shuffled dates to see what chance gives."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from topicstudio.analysis.findings.evolution.fitting import own_topics, shared_start, started
from topicstudio.analysis.findings.evolution.links import calibrated_threshold
from topicstudio.analysis.findings.evolution.result import Evolution, Source, StageTopic, Table
from topicstudio.analysis.findings.evolution.similarity import similarities, telling_weights
from topicstudio.analysis.findings.evolution.stage_models import StageModel, StageTexts, columns_of, pooled_counts
from topicstudio.analysis.topics.names import name_from_words
from topicstudio.analysis.topics.similarity import SAME_TOPIC
from topicstudio.analysis.topics.words import best_passages, largest
from topicstudio.messages import _
from topicstudio.models.fit import Fit, smoothed
from topicstudio.models.neighbours.algebra import random_order
from topicstudio.steps import Steps, counted
from topicstudio.text.corpus import Corpus
from topicstudio.threads import Team

KEPT_WORDS = 30
KEPT_SOURCES = 5
# For its similarities, a topic counts as having this many more words, drawn from all of its stages. A very small topic
# would otherwise differ from itself by chance.
POOLED_WORDS = 200
USUAL_STEPS = 45  # Each of the two passes takes about this many steps.


def trace_evolution(
    corpus: Corpus,
    fit: Fit,
    numbers: Sequence[int],
    ids: np.ndarray,
    stages: Sequence[np.ndarray],
    counts: Sequence[int],
    seed: int,
    team: Team,
) -> Steps[Evolution]:
    """The run's topics have these `numbers`, and its documents these `ids`. Each stage lists documents' positions.

    `counts` gives each stage's number of topics, or is empty if those are to be found.
    """
    word_counts = corpus.word_counts
    word_topic = (fit.topic_word.T * (fit.shares * word_counts.sum())).astype(np.float32)

    def as_dated() -> Steps[tuple[np.ndarray, list[StageModel]]]:
        texts = yield from _texts(corpus, stages, team)
        start = yield from shared_start(texts, word_topic, word_counts, seed)
        return pooled_counts(start), (yield from own_topics(start, counts, word_counts, seed))

    def as_shuffled() -> Steps[list[StageModel]]:
        documents = np.concatenate(stages)
        documents = documents[random_order(np.random.PCG64(seed), len(documents))]
        dealt = np.split(documents, np.cumsum([len(stage) for stage in stages[:-1]]))
        texts = yield from _texts(corpus, dealt, team)
        return (yield from own_topics((yield from started(texts, start)), counts, word_counts, seed))

    start, models = yield from counted(_("Finding each stage's topics"), USUAL_STEPS, as_dated())
    models = [model.merged([[topic] for topic in largest(model.shares, len(model.keys))]) for model in models]
    weights = _weights(models, word_counts)
    run_weights = telling_weights(word_topic, word_counts)
    topics = tuple(
        _described(model, _matches(similarities(own, run_weights, team), numbers), corpus, ids)
        for model, own in zip(models, weights, strict=True)
    )
    tables = [similarities(*pair, team) for pair in pairwise(weights)]
    within_stages = [similarities(own, own, team) for own in weights]
    del models, weights
    control = yield from counted(_("Repeating with shuffled dates"), USUAL_STEPS, as_shuffled())
    shuffled = [similarities(*pair, team) for pair in pairwise(_weights(control, word_counts))]
    return Evolution(topics, _plain(tables), _plain(shuffled), calibrated_threshold(within_stages, shuffled))


def _texts(corpus: Corpus, stages: Sequence[np.ndarray], team: Team) -> Steps[list[StageTexts]]:
    texts = []
    for documents in stages:
        texts.append(StageTexts(corpus, documents, team))
        yield
    return texts


def _weights(models: Sequence[StageModel], word_counts: np.ndarray) -> list[np.ndarray]:
    pooled = smoothed(pooled_counts(models).T, 1e-9).T * np.float32(POOLED_WORDS)
    pairs = zip(models, columns_of(models), strict=True)
    return [telling_weights(model.word_topic + pooled[:, columns], word_counts) for model, columns in pairs]


def _matches(table: np.ndarray, numbers: Sequence[int]) -> list[int | None]:
    """A stage's topic is one of the run's if each is the other's closest, and they are alike enough."""
    return [
        numbers[partner] if table[:, partner].argmax() == topic and table[topic, partner] >= SAME_TOPIC else None
        for topic, partner in enumerate(table.argmax(axis=1).tolist())
    ]


def _described(model: StageModel, matches: list[int | None], corpus: Corpus, ids: np.ndarray) -> tuple[StageTopic, ...]:
    passages = model.texts.passages
    among = np.bincount(corpus.owners[passages], minlength=len(corpus.document_tokens)) > 0
    shares = np.zeros(len(corpus.passages))
    topics = []
    for topic, probabilities in enumerate(smoothed(model.word_topic.T, 1e-9)):
        shares[passages] = model.passage_topic[:, topic] / model.texts.by_passage.totals
        sources = []
        for passage in best_passages(corpus, shares, KEPT_SOURCES, among):
            document = int(corpus.owners[passage])
            place = passage - int(corpus.passages_of(document).start)
            sources.append(Source(int(ids[document]), place, float(shares[passage])))
        top = [word for word in largest(probabilities, KEPT_WORDS).tolist() if model.word_topic[word, topic] > 1e-3]
        words = tuple((corpus.vocabulary[word], float(probabilities[word])) for word in top)
        name = name_from_words(corpus, probabilities)
        topics.append(StageTopic(float(model.shares[topic]), words, name, matches[topic], tuple(sources)))
    return tuple(topics)


def _plain(tables: Sequence[np.ndarray]) -> tuple[Table, ...]:
    return tuple(tuple(map(tuple, table.tolist())) for table in tables)
