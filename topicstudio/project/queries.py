"""Questions to a view. Each may take a moment the first time, and its answer is then remembered."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, cast

import numpy as np

from topicstudio.analysis.documents.clusters import Clustering, agreement_with_labels, cluster
from topicstudio.analysis.topics import themes
from topicstudio.analysis.topics.diagnostics import Diagnosis, diagnose
from topicstudio.analysis.topics.similarity import Signatures
from topicstudio.analysis.topics.topic_map import TopicMap, map_topics
from topicstudio.project.matching import column_of, select
from topicstudio.project.meaning import search_by_meaning
from topicstudio.project.run import Run
from topicstudio.project.selection import DATE, IdSet, TopicCondition
from topicstudio.project.view import View
from topicstudio.reading.factor import Factor
from topicstudio.reading.file_dates import dates_in_names

FILE_ORDER = ":files"
TITLE_ORDER = ":title"
CLUSTER_ORDER = ":cluster"
TOPIC_SHARE = 0.2  # From this share on, a document counts as being about a topic that is not its main one.


def _remembering[Query: Callable](shelf: Callable[[View], dict]) -> Callable[[Query], Query]:
    def decorate(query: Query) -> Query:
        @wraps(query)
        def ask(view: View, *details: Hashable) -> Any:
            answers = shelf(view)
            key = (ask, *details)
            if key not in answers:
                answers[key] = query(view, *details)
            return answers[key]

        return cast(Query, ask)

    return decorate


remembered = _remembering(lambda view: view.answers)
remembered_for_selection = _remembering(lambda view: view.selection_answers)


def known[Answer](view: View, query: Callable[[View], Answer]) -> Answer | None:
    """Return a query's answer if it has been found already, which takes no time."""
    return view.answers.get((query,), view.selection_answers.get((query,)))


@remembered
def topic_map(view: View) -> TopicMap:
    return map_topics(view.trained.fit.topic_word, view.trained.fit.shares)


@remembered
def diagnosis(view: View) -> Diagnosis:
    return diagnose(view.corpus, view.trained.fit, view.trained.document_topics)


@remembered
def theme_support(view: View) -> list[themes.Support]:
    """Return what became of each of the run's themes, in their order."""
    return themes.theme_support(view.corpus, view.trained.fit, view.trained.settings.themes)


@remembered
def main_topic(view: View) -> np.ndarray:
    """Return each document's largest topic, or -1."""
    return np.where(view.has_topics, view.trained.document_topics.argmax(axis=1), -1)


def topic_condition(view: View, index: int) -> TopicCondition:
    """Return the condition that a document is about this topic of the view's run."""
    run = view.trained
    is_about = (main_topic(view) == index) | (run.document_topics[:, index] >= TOPIC_SHARE)
    return TopicCondition(
        run.id, run.topics[index].number, run.topics[index].name, IdSet.of(view.documents.ids[is_about])
    )


def document_map(view: View, documents: np.ndarray) -> np.ndarray:
    from topicstudio.analysis.documents.document_map import map_documents  # It imports numba.

    return map_documents(view.trained.document_topics[documents], topic_map(view).centres)


def clustering(view: View, count: int | None = None) -> Clustering:
    """With no count, return the clusters that the user chose for this run, or else the default ones."""
    kept = view.trained.entry.clustering
    return _kept_clustering(view, kept.keys[0]) if kept and not count else _new_clustering(view, count)


def known_clustering(view: View) -> Clustering | None:
    """Return `clustering(view)` if it has been found already."""
    kept = view.run and view.run.entry.clustering
    return view.answers.get((_kept_clustering, kept.keys[0]) if kept else (_new_clustering, None))


@remembered
def _new_clustering(view: View, count: int | None) -> Clustering:
    return cluster(view.trained.document_topics, list(view.documents.labels), count)


@remembered
def _kept_clustering(view: View, _key: str) -> Clustering:
    """The labels may have changed since the clusters were found."""
    assert view.trained.entry.clustering
    kept = view.trained.entry.clustering.load(Clustering)
    return replace(kept, nmi=agreement_with_labels(kept.numbers, list(view.documents.labels)))


@remembered_for_selection
def selected(view: View) -> np.ndarray:
    """Tell for each document whether it meets the view's selection."""
    return select(view.documents, view.searchable, view.selection)


def prepare_selections(view: View) -> None:
    """Do ahead of time what the first condition on a column or the first search would have to wait for."""
    view.searchable.indexes  # noqa: B018
    for column in view.documents.columns.values():
        if column.type == "number":
            column.numbers  # noqa: B018
        elif column.type == "date":
            column.date_bytes  # noqa: B018


@remembered_for_selection
def studied(view: View) -> np.ndarray:
    """Tell for each document whether the findings rest on it, since it is both modelled and selected."""
    return selected(view) & view.has_topics


@remembered
def document_dates(view: View) -> Factor[str]:
    """Earlier versions did not keep the dates in the files' names, so those serve where no document has one."""
    documents = view.documents
    return documents.dates if documents.dates.codes.any() else Factor.of(dates_in_names(documents.names), "")


@remembered
def _title_order(view: View) -> np.ndarray:
    return np.argsort(np.array([title.casefold()[:24] or "\uffff" for title in view.documents.titles]), kind="stable")


@remembered
def _column_order(view: View, field: str) -> np.ndarray:
    """Numbers and dates ascend as such, and other cells alphabetically. Blanks come last."""
    column = column_of(view.documents, field)
    if column.type == "number":
        return np.argsort(column.numbers, kind="stable")
    values = column.dates if column.type == "date" else column.cells
    ranks = np.argsort(np.argsort(np.array([value.casefold()[:24] or "\uffff" for value in values.values])))
    return np.argsort(ranks[values.codes], kind="stable")


@dataclass(frozen=True)
class Listing:
    """Which of the selected documents to list, and in what order. A link narrows the list, and not the selection."""

    query: str = ""
    group: tuple[str, np.ndarray] | None = None  # This is its name, and the positions of its documents.
    order: int | str = FILE_ORDER  # This is a topic's index, a field, or one of the three named orders.
    by_meaning: bool = False  # If so, a query lists the documents that are nearest to it, nearest first.


def list_documents(view: View, listing: Listing) -> np.ndarray:
    """Documents that the run was not meant to cover are left out, since they have no topics to show."""
    chosen = selected(view) & view.scope.included if view.run else selected(view).copy()
    if listing.group:
        chosen &= np.isin(np.arange(len(chosen)), listing.group[1], kind="table")
    if query := listing.query.strip():
        if listing.by_meaning:
            return search_by_meaning(view, query, chosen)
        chosen &= view.searchable.find(query)[: len(chosen)]
    documents = np.flatnonzero(chosen)
    if isinstance(listing.order, int):
        return documents[np.argsort(-view.trained.document_topics[documents, listing.order], kind="stable")]
    if listing.order == CLUSTER_ORDER and view.run:
        numbers = clustering(view).numbers[documents]
        return documents[np.argsort(np.where(numbers, numbers, np.inf), kind="stable")]
    if listing.order in (TITLE_ORDER, DATE, *view.documents.columns):
        order = _title_order(view) if listing.order == TITLE_ORDER else _column_order(view, listing.order)
        return order[chosen[order]]
    return documents


def match_runs(one: Run, other: Run) -> tuple[np.ndarray, np.ndarray]:
    """Return each topic's partner in the other run, or -1, and their likeness. Words are matched by their spelling."""
    own, theirs = (Signatures.of(run.fit.topic_word, run.corpus.word_counts) for run in (one, other))
    known_ids = one.corpus.word_ids
    words = other.corpus.vocabulary
    ids = np.array([known_ids.get(word, len(known_ids) + place) for place, word in enumerate(words)])
    return own.match(replace(theirs, words=ids[theirs.words]))
