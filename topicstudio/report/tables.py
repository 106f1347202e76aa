"""The data tables, under their public names."""

import re
from collections.abc import Callable, Iterator

from topicstudio.corpus.tables import unique_names
from topicstudio.project.view import View
from topicstudio.report.model import Cell, Table

TOP_WORDS = 10
LISTED_WORDS = 50
_RESERVED = re.compile(r"id|title|status|tokens|cluster|unknown_share|predicted_label|topic_\d+", re.IGNORECASE)


def data_tables(view: View, with_text: bool) -> dict[str, Table]:
    run = view.trained
    corpus, trace, topics = run.corpus, run.fit.trace, list(enumerate(run.topics))
    columns = ("topic", "name", "share", "top_words", "class")[: 5 if run.classes else 4]
    rows = [
        (topic.number, topic.name, float(run.fit.shares[index]), run.word_list(index, TOP_WORDS), topic.class_name)
        for index, topic in topics
    ]
    return {
        "topics": Table(columns, [row[: len(columns)] for row in rows]),
        "topic_words": Table(
            ("topic", "rank", "word", "probability"),
            [
                (topic.number, rank, *word)
                for index, topic in topics
                for rank, word in enumerate(run.top_words(index, LISTED_WORDS), 1)
            ],
        ),
        "documents": documents_table(view, with_text),
        "vocabulary": Table(
            ("word", "count", "documents"),
            zip(corpus.vocabulary, corpus.word_counts.tolist(), corpus.word_documents.tolist(), strict=True),
        ),
        "trace": Table(("iteration", "log_likelihood"), zip(trace.iterations, trace.log_likelihoods, strict=True)),
    }


def documents_table(view: View, with_text: bool = True) -> Table:
    """Without text, ids give way to row numbers, since they are often file names."""
    run, results = view.trained, _results(view)
    names = list(dict.fromkeys(name for document in view.documents for name in document.metadata)) if with_text else []
    headings = [f"meta_{name}" if _RESERVED.fullmatch(name) else name for name in names]

    def rows() -> Iterator[list[Cell]]:
        for position, document in enumerate(view.documents):
            reason = view.reason(position)
            yield [
                *((document.id, document.title) if with_text else (position + 1, None)),
                str(reason or "ok"),
                int(view.corpus.document_tokens[position]),
                *(document.metadata.get(name) for name in names),
                *(result(position) for result in results.values()),
                *([None] * len(run.topics) if reason else [run.document_topics[position]]),
            ]

    topics = (f"topic_{topic.number}" for topic in run.topics)
    return Table(unique_names(["id", "title", "status", "tokens", *headings, *results, *topics]), rows())


def _results(view: View) -> dict[str, Callable[[int], Cell]]:
    """The columns that only some runs and some documents have."""
    results: dict[str, Callable[[int], Cell]] = {}
    if (unknown := view.unknown_shares) is not None:
        results["unknown_share"] = lambda position: (
            None if view.documents[position].set_aside else float(unknown[position])
        )
    if view.trained.classes:
        results["predicted_label"] = view.trained.predicted_label
    if clustering := view.clustering:
        results["cluster"] = lambda position: int(clustering.numbers[position]) or None
    return results
