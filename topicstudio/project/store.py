"""What a project holds, and how each part is written and read."""

import hashlib
import json
import sqlite3
from contextlib import closing
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from topicstudio.corpus.documents import Collection, Columns, Document, Source
from topicstudio.corpus.ledger import Reason
from topicstudio.files import replacing
from topicstudio.messages import InputError, _
from topicstudio.models.fit import Fit, Settings, Trace
from topicstudio.project import database
from topicstudio.project.records import read_record, to_json, write_record
from topicstudio.project.run import Run, RunEntry, Topic
from topicstudio.text.corpus import Corpus, Limits, Passages
from topicstudio.text.recipe import Recipe
from topicstudio.text.tokens import Tokens


def fingerprint(collection: Collection) -> str:
    """Equal for the same documents in the same order."""
    digest = hashlib.sha256()
    for document, text in zip(collection.documents, collection.texts, strict=True):
        digest.update(f"{_document_row(document)!r}{len(text)}:{text}".encode())
    return digest.hexdigest()


@dataclass(frozen=True)
class Project:
    """Each method is one transaction. Documents and runs never change; topics' names do."""

    path: Path

    @classmethod
    def create(cls, path: Path, collection: Collection, tokens: Tokens, recipe: Recipe) -> "Project":
        with replacing(path) as draft:
            database.create(draft)
            with database.transaction(draft, writing=True) as connection:
                sources = to_json([asdict(source) for source in collection.sources])
                connection.execute(
                    "INSERT INTO collection VALUES (?, ?, ?)", (collection.name, fingerprint(collection), sources)
                )
                rows = ((position, *_document_row(document)) for position, document in enumerate(collection.documents))
                connection.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
                connection.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(collection.texts))
                write_record(connection, "tokens", _fields(tokens))
                _write_recipe(connection, recipe)
        return cls(path)

    def copy_to(self, path: Path) -> "Project":
        with (
            replacing(path) as draft,
            database.transaction(self.path) as connection,
            closing(sqlite3.connect(draft)) as copy,
        ):
            connection.backup(copy)
        return Project(path)

    def _select(self, query: str, *parameters: object) -> list[Any]:
        with database.transaction(self.path) as connection:
            return connection.execute(query, parameters).fetchall()

    def name(self) -> str:
        return self._select("SELECT name FROM collection")[0][0]

    def holds(self, collection: Collection) -> bool:
        return self._select("SELECT fingerprint FROM collection")[0][0] == fingerprint(collection)

    def sources(self) -> list[Source]:
        sources = json.loads(self._select("SELECT sources FROM collection")[0][0])
        return [_from_json(Source, source | {"columns": _from_json(Columns, source["columns"])}) for source in sources]

    def documents(self) -> list[Document]:
        query = "SELECT id, title, labels, date, metadata, set_aside FROM documents ORDER BY position"
        return [
            Document(
                id_,
                title,
                tuple(json.loads(labels)),
                date,
                json.loads(metadata),
                reason and Reason(**json.loads(reason)),
            )
            for id_, title, labels, date, metadata, reason in self._select(query)
        ]

    def text(self, position: int) -> str:
        return self._select("SELECT text FROM texts WHERE position = ?", position)[0][0]

    def tokens(self) -> Tokens:
        with database.transaction(self.path) as connection:
            (record,) = connection.execute("SELECT max(id) FROM records WHERE kind = 'tokens'").fetchone()
            return Tokens(**read_record(connection, record))

    def recipe(self) -> Recipe:
        """The latest one."""
        return _from_json(Recipe, json.loads(self._select("SELECT recipe FROM recipes ORDER BY id DESC LIMIT 1")[0][0]))

    def set_recipe(self, recipe: Recipe) -> None:
        with database.transaction(self.path, writing=True) as connection:
            _write_recipe(connection, recipe)

    def runs(self) -> list[RunEntry]:
        rows = self._select("SELECT number, settings, iterations, ending FROM runs ORDER BY number")
        return [RunEntry(number, Settings(**json.loads(settings)), *rest) for number, settings, *rest in rows]

    def add_run(self, run: Run) -> Run:
        """Returns the run under the number that it was given."""
        with database.transaction(self.path, writing=True) as connection:
            inherited = connection.execute("SELECT recipe, corpus FROM runs WHERE number = ?", (run.parent,)).fetchone()
            recipe, corpus = inherited or (
                _write_recipe(connection, run.corpus.recipe),
                _write_corpus(connection, run.corpus),
            )
            fit = write_record(
                connection, "fit", _fields(run.fit, "state", "iterations", "ending") | {"trace": asdict(run.fit.trace)}
            )
            state = write_record(connection, "state", run.fit.state)
            row = (
                run.parent,
                run.version,
                to_json(asdict(run.settings)),
                run.fit.iterations,
                run.fit.ending,
                recipe,
                corpus,
                fit,
                state,
            )
            number = connection.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
            assert number is not None
            topics = zip(run.topics, run.order.tolist(), strict=True)
            rows = ((number, topic.number, column, topic.name, topic.note) for topic, column in topics)
            connection.executemany("INSERT INTO topics VALUES (?, ?, ?, ?, ?)", rows)
        return replace(run, number=number)

    def run(self, number: int) -> Run:
        with database.transaction(self.path) as connection:
            query = """SELECT parent, version, settings, iterations, ending, recipes.recipe, corpus, fit, state
                       FROM runs JOIN recipes ON recipes.id = runs.recipe WHERE number = ?"""
            row = connection.execute(query, (min(max(number, 0), 2**62),)).fetchone()
            if row is None:
                (last,) = connection.execute("SELECT count(*) FROM runs").fetchone()
                raise InputError(
                    _(
                        "{name} has no run {number}; its last run is {last}.",
                        name=self.path.name,
                        number=number,
                        last=last,
                    )
                )
            parent, version, settings, iterations, ending, recipe, *records = row
            corpus, fit, state = (read_record(connection, record) for record in records)
            query = "SELECT column_in_state, number, name, note FROM topics WHERE run = ? ORDER BY number"
            topics = connection.execute(query, (number,)).fetchall()
        corpus["passages"] = Passages(corpus.pop("words"), corpus.pop("starts"), len(corpus["vocabulary"]))
        corpus |= {"recipe": _from_json(Recipe, json.loads(recipe)), "limits": Limits(**corpus["limits"])}
        return Run(
            number,
            parent,
            version,
            Settings(**json.loads(settings)),
            Corpus(**corpus),
            Fit(**fit | {"trace": _from_json(Trace, fit["trace"])}, iterations=iterations, ending=ending, state=state),
            order=np.array([column for column, *_rest in topics]),
            topics=tuple(Topic(*rest) for _column, *rest in topics),
        )

    def rename_topic(self, run: int, topic: int, name: str) -> None:
        with database.transaction(self.path, writing=True) as connection:
            connection.execute("UPDATE topics SET name = ? WHERE run = ? AND number = ?", (name, run, topic))


def _fields(value: Any, *omitted: str) -> dict[str, Any]:
    """Like `asdict`, but shallow, so that no array is copied."""
    return {field.name: getattr(value, field.name) for field in fields(value) if field.name not in omitted}


def _from_json(kind: type, values: dict[str, Any]) -> Any:
    return kind(**{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()})


def _document_row(document: Document) -> tuple:
    reason = document.set_aside and to_json(asdict(document.set_aside))
    return document.id, document.title, to_json(document.labels), document.date, to_json(document.metadata), reason


def _write_recipe(connection: sqlite3.Connection, recipe: Recipe) -> int | None:
    return connection.execute("INSERT INTO recipes VALUES (NULL, ?)", (to_json(asdict(recipe)),)).lastrowid


def _write_corpus(connection: sqlite3.Connection, corpus: Corpus) -> int:
    flat = (
        _fields(corpus, "recipe", "passages") | _fields(corpus.passages, "n_words") | {"limits": asdict(corpus.limits)}
    )
    return write_record(connection, "corpus", flat)
