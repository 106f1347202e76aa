"""A run as rows and records."""

import json
import sqlite3
from dataclasses import asdict

import numpy as np

from topicstudio.models.fit import Fit, Settings, Trace
from topicstudio.project.edits import Edit
from topicstudio.project.records import (
    fields_of,
    from_json,
    read_latest,
    read_record,
    replace_record,
    to_json,
    write_record,
)
from topicstudio.project.run import Run, RunEntry, Topic
from topicstudio.text.corpus import Corpus, Passages
from topicstudio.text.recipe import Recipe
from topicstudio.text.vocabulary import Limits


def write_run(connection: sqlite3.Connection, run: Run) -> int:
    """Returns its number. A child shares its parent's corpus, unless an edit changed the words."""
    inherited = connection.execute("SELECT corpus FROM runs WHERE number = ?", (run.parent,)).fetchone()
    records = (
        inherited[0] if inherited and (not run.edit or run.edit.topics) else _write_corpus(connection, run.corpus),
        write_record(connection, "fit", fields_of(run.fit, "state", "ending") | {"trace": asdict(run.fit.trace)}),
        write_record(connection, "state", run.fit.state),
    )
    row = (run.parent, run.version, to_json(asdict(run.settings)), run.fit.iterations, run.fit.ending, *records)
    number = connection.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    assert number is not None
    topics = zip(run.topics, run.order.tolist(), strict=True)
    rows = ((number, topic.number, column, topic.name, topic.note, topic.class_name) for topic, column in topics)
    connection.executemany("INSERT INTO topics VALUES (?, ?, ?, ?, ?, ?)", rows)
    write_annotations(connection, number, run.topics)
    replace_record(connection, f"edit {number}", fields_of(run.edit) if run.edit else {})
    return number


def write_annotations(connection: sqlite3.Connection, run: int, topics: tuple[Topic, ...]) -> None:
    rows = ((topic.name, topic.note, run, topic.number) for topic in topics)
    connection.executemany("UPDATE topics SET name = ?, note = ? WHERE run = ? AND number = ?", rows)
    hidden = [topic.number for topic in topics if topic.hidden]
    replace_record(connection, f"hidden {run}", {"topics": hidden} if hidden else {})


def read_entries(connection: sqlite3.Connection) -> list[RunEntry]:
    rows = connection.execute("SELECT number, parent, settings, iterations, ending FROM runs ORDER BY number")
    return [
        RunEntry(
            number,
            parent,
            Settings(**json.loads(settings)),
            iterations,
            ending,
            _read_edit(connection, number),
            bool(read_latest(connection, f"undone {number}")),
        )
        for number, parent, settings, iterations, ending in rows.fetchall()
    ]


def read_recipe(connection: sqlite3.Connection, run: int) -> Recipe:
    query = "SELECT fields FROM records JOIN runs ON id = corpus WHERE number = ?"
    return Recipe.from_json(json.loads(connection.execute(query, (run,)).fetchone()[0])["values"]["recipe"])


def _read_edit(connection: sqlite3.Connection, run: int) -> Edit | None:
    fields = read_latest(connection, f"edit {run}")
    return from_json(Edit, fields) if fields else None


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
        read_corpus(connection, corpus),
        Fit(**fit),
        np.array([column for (column,) in order]),
        read_topics(connection, number),
        _read_edit(connection, number),
    )


def read_topics(connection: sqlite3.Connection, run: int) -> tuple[Topic, ...]:
    rows = connection.execute("SELECT number, name, note, class FROM topics WHERE run = ? ORDER BY number", (run,))
    hidden = read_latest(connection, f"hidden {run}").get("topics", ())
    return tuple(Topic(number, name, note, owner, number in hidden) for number, name, note, owner in rows)


def _write_corpus(connection: sqlite3.Connection, corpus: Corpus) -> int:
    plain = {"recipe": asdict(corpus.recipe), "limits": asdict(corpus.limits)}
    tokens = {"words": corpus.passages.words, "starts": corpus.passages.starts}
    return write_record(connection, "corpus", fields_of(corpus, "passages") | plain | tokens)


def read_corpus(connection: sqlite3.Connection, record: int) -> Corpus:
    fields = read_record(connection, record)
    fields["passages"] = Passages(fields.pop("words"), fields.pop("starts"), len(fields["vocabulary"]))
    fields |= {"recipe": Recipe.from_json(fields["recipe"]), "limits": from_json(Limits, fields["limits"])}
    return Corpus(**fields)
