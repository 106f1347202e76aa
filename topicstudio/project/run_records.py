"""A run as rows and records."""

import json
import sqlite3
from dataclasses import asdict

import numpy as np

from topicstudio.models.fit import Fit, Settings, Trace
from topicstudio.project.records import fields_of, from_json, read_record, to_json, write_record
from topicstudio.project.run import Run, Topic
from topicstudio.text.corpus import Corpus, Passages
from topicstudio.text.recipe import Recipe
from topicstudio.text.vocabulary import Limits


def write_run(connection: sqlite3.Connection, run: Run) -> int:
    """Returns its number. A child shares its parent's corpus."""
    inherited = connection.execute("SELECT corpus FROM runs WHERE number = ?", (run.parent,)).fetchone()
    records = (
        inherited[0] if inherited else _write_corpus(connection, run.corpus),
        write_record(connection, "fit", fields_of(run.fit, "state", "ending") | {"trace": asdict(run.fit.trace)}),
        write_record(connection, "state", run.fit.state),
    )
    row = (run.parent, run.version, to_json(asdict(run.settings)), run.fit.iterations, run.fit.ending, *records)
    number = connection.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    assert number is not None
    topics = zip(run.topics, run.order.tolist(), strict=True)
    rows = ((number, topic.number, column, topic.name, topic.note, topic.class_name) for topic, column in topics)
    connection.executemany("INSERT INTO topics VALUES (?, ?, ?, ?, ?, ?)", rows)
    return number


def read_run(connection: sqlite3.Connection, number: int) -> Run:
    query = "SELECT parent, version, settings, ending, corpus, fit, state FROM runs WHERE number = ?"
    parent, version, settings, ending, corpus, fit, state = connection.execute(query, (number,)).fetchone()
    fit = read_record(connection, fit)
    fit |= {"trace": from_json(Trace, fit["trace"]), "ending": ending, "state": read_record(connection, state)}
    order = connection.execute("SELECT column_in_state FROM topics WHERE run = ? ORDER BY number", (number,))
    return Run(
        number,
        parent,
        version,
        Settings(**json.loads(settings)),
        _read_corpus(connection, corpus),
        Fit(**fit),
        np.array([column for (column,) in order]),
        read_topics(connection, number),
    )


def read_topics(connection: sqlite3.Connection, run: int) -> tuple[Topic, ...]:
    rows = connection.execute("SELECT number, name, note, class FROM topics WHERE run = ? ORDER BY number", (run,))
    return tuple(Topic(*row) for row in rows)


def _write_corpus(connection: sqlite3.Connection, corpus: Corpus) -> int:
    plain = {"recipe": asdict(corpus.recipe), "limits": asdict(corpus.limits)}
    tokens = {"words": corpus.passages.words, "starts": corpus.passages.starts}
    return write_record(connection, "corpus", fields_of(corpus, "passages") | plain | tokens)


def _read_corpus(connection: sqlite3.Connection, record: int) -> Corpus:
    fields = read_record(connection, record)
    fields["passages"] = Passages(fields.pop("words"), fields.pop("starts"), len(fields["vocabulary"]))
    fields |= {"recipe": Recipe.from_json(fields["recipe"]), "limits": from_json(Limits, fields["limits"])}
    return Corpus(**fields)
