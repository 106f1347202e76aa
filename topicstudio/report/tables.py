"""The data tables, under their public names."""

import re
from collections.abc import Iterator

from topicstudio.corpus.tables import unique_names
from topicstudio.project.run import Run
from topicstudio.project.study import Study
from topicstudio.report.model import Cell, Table

TOP_WORDS = 10
LISTED_WORDS = 50
_RESERVED = re.compile(r"id|title|status|tokens|predicted_label|topic_\d+", re.IGNORECASE)


def data_tables(study: Study, run: Run, with_text: bool) -> dict[str, Table]:
    corpus, trace, topics = run.corpus, run.fit.trace, list(enumerate(run.topics))
    return {
        "topics": Table(
            ("topic", "name", "share", "top_words"),
            [
                (topic.number, topic.name, float(run.fit.shares[index]), run.word_list(index, TOP_WORDS))
                for index, topic in topics
            ],
        ),
        "topic_words": Table(
            ("topic", "rank", "word", "probability"),
            [
                (topic.number, rank, *word)
                for index, topic in topics
                for rank, word in enumerate(run.top_words(index, LISTED_WORDS), 1)
            ],
        ),
        "documents": _documents(study, run, with_text),
        "vocabulary": Table(
            ("word", "count", "documents"),
            zip(corpus.vocabulary, corpus.word_counts.tolist(), corpus.word_documents.tolist(), strict=True),
        ),
        "trace": Table(("iteration", "log_likelihood"), zip(trace.iterations, trace.log_likelihoods, strict=True)),
    }


def _documents(study: Study, run: Run, with_text: bool) -> Table:
    """Without text, ids give way to row numbers, since they are often file names."""
    names = list(dict.fromkeys(name for document in study.documents for name in document.metadata)) if with_text else []
    headings = [f"meta_{name}" if _RESERVED.fullmatch(name) else name for name in names]

    def rows() -> Iterator[list[Cell]]:
        for position, document in enumerate(study.documents):
            reason = study.reason(run.corpus, position)
            yield [
                *((document.id, document.title) if with_text else (position + 1, None)),
                str(reason or "ok"),
                int(run.corpus.document_tokens[position]),
                *(document.metadata.get(name) for name in names),
                *([None] * len(run.topics) if reason else [run.document_topics[position]]),
            ]

    columns = ["id", "title", "status", "tokens", *headings, *(f"topic_{topic.number}" for topic in run.topics)]
    return Table(unique_names(columns), rows())
