"""A run's data tables. The names of the tables and of their columns are public, so they never change."""

import numpy as np

from topicstudio.analysis.choosing.sweep import MEASURES, Sweep
from topicstudio.analysis.topics.stability import Stability
from topicstudio.project.run import Run
from topicstudio.report.blocks import Table
from topicstudio.report.confidential import published_words
from topicstudio.report.contents import TOP_WORDS
from topicstudio.report.subject import Subject
from topicstudio.report.tables.documents_table import documents_table
from topicstudio.report.tables.effect_tables import effects_table
from topicstudio.report.tables.evolution_tables import evolution_tables
from topicstudio.report.tables.trend_tables import trend_tables

LISTED_WORDS = 50


def data_tables(subject: Subject) -> dict[str, Table]:
    """Return the tables that every run has, and those of the analyses that were run or that the documents allow."""
    run = subject.view.trained
    trace = run.fit.trace
    tables = {
        "topics": _topics(run),
        "topic_words": _topic_words(run),
        "documents": documents_table(subject.view, subject.with_text, subject.clustering),
        "vocabulary": _vocabulary(run),
        "trace": Table(("iteration", "log_likelihood"), zip(trace.iterations, trace.log_likelihoods, strict=True)),
    }
    if subject.themes:
        tables["themes"] = _themes(subject)
    if sweep := subject.study.sweep:
        tables["sweep"] = _sweep(sweep, subject.is_current(sweep))
    if stability := run.entry.stability:
        tables["stability"] = _stability(run, stability)
    if subject.effects:
        tables["effects"] = effects_table(run, subject.effects)
    if subject.evolution:
        tables |= evolution_tables(subject.evolution)
    return tables | trend_tables(subject)


def _topics(run: Run) -> Table:
    has_classes = bool(run.classes)
    rows = [
        (
            topic.number,
            topic.name,
            float(run.fit.shares[index]),
            run.word_list(index, TOP_WORDS),
            *([topic.class_name] if has_classes else []),
            topic.note,
            int(topic.hidden),
            topic.carried_from,
        )
        for index, topic in enumerate(run.topics)
    ]
    class_column = ["class"] if has_classes else []
    return Table(("topic", "name", "share", "top_words", *class_column, "note", "hidden", "carried_from"), rows)


def _themes(subject: Subject) -> Table:
    topics = subject.view.trained.topics
    rows = [
        (
            theme.name,
            ", ".join(theme.words),
            ", ".join(support.missing),
            None if support.topic is None else topics[support.topic].number,
            int(support.is_supported),
            support.reason,
            support.documents,
        )
        for theme, support in subject.themes
    ]
    return Table(("name", "words", "missing_words", "topic", "supported", "reason", "documents"), rows)


def _topic_words(run: Run) -> Table:
    rows = [
        (topic.number, rank, word, probability)
        for index, topic in enumerate(run.topics)
        for rank, (word, probability) in enumerate(run.top_words(index, LISTED_WORDS), 1)
    ]
    return Table(("topic", "rank", "word", "probability"), rows)


def _vocabulary(run: Run) -> Table:
    corpus = run.corpus
    words = published_words(run)
    rows = zip(_spellings(run), corpus.word_counts[words].tolist(), corpus.word_documents[words].tolist(), strict=True)
    return Table(("word", "count", "documents"), rows)


def _spellings(run: Run) -> list[str]:
    return [run.corpus.vocabulary[word] for word in published_words(run).tolist()]


def _sweep(sweep: Sweep, is_current: bool) -> Table:
    measures = [measure for measure in MEASURES if measure != "stability"]  # Stability belongs to a pair of trials.
    rows = [
        (trial.topics, trial.seed, *map(trial.scores.get, measures), sweep.token_split, int(is_current))
        for trial in sweep.trials
    ]
    return Table(("k", "seed", *measures, "token_split", "is_current"), rows)


def _stability(run: Run, stability: Stability) -> Table:
    pairs = zip(run.topics, stability.found, strict=True)
    return Table(("topic", "found", "runs"), [(topic.number, found, len(stability.seeds)) for topic, found in pairs])


def topic_word_matrix(run: Run) -> Table:
    columns = ["word", *(f"topic_{topic.number}" for topic in run.topics)]
    return Table(
        columns, zip(_spellings(run), np.ascontiguousarray(run.fit.topic_word.T[published_words(run)]), strict=True)
    )


def pyldavis_inputs(run: Run) -> dict[str, np.ndarray]:
    """Return the arguments of `pyLDAvis.prepare`. A document with no modelled word would have no weight there."""
    words = published_words(run)
    topic_word = run.fit.topic_word
    if len(words) < topic_word.shape[1]:  # pyLDAvis needs each topic's probabilities to sum to 1.
        topic_word = topic_word[:, words] / topic_word[:, words].sum(axis=1, keepdims=True)
    modelled = run.corpus.document_tokens > 0
    return {
        "topic_term_dists": topic_word,
        "doc_topic_dists": run.document_topics[modelled],
        "doc_lengths": run.corpus.document_tokens[modelled],
        "vocab": np.array(_spellings(run), np.str_),
        "term_frequency": run.corpus.word_counts[words],
    }
