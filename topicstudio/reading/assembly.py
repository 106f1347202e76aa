"""Gather files and rows into a table of documents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicstudio.reading.documents import Collection, Documents, Source
from topicstudio.reading.factor import Factor
from topicstudio.reading.ledger import Reason
from topicstudio.reading.options import ImportBatch
from topicstudio.reading.roles import apply_roles
from topicstudio.reading.tables import Table
from topicstudio.reading.texts import NO_TEXT, blank_placeholders, opening


class Assembly:
    """A collection that is being read. It starts empty, or with the documents that are already there."""

    def __init__(self, earlier: Collection | None = None, next_id: int = 1) -> None:
        documents = earlier.documents if earlier else None
        self.sources = {source.name: source for source in documents.sources} if documents else {}
        self.ids: list[int] = documents.ids.tolist() if documents else []
        self.files = list(documents.files) if documents else []
        self.places = list(documents.places) if documents else []
        self.headings = list(documents.headings) if documents else []
        self.folders = list(documents.folders) if documents else []
        self.cells = {name: list(cells) for name, cells in documents.cells.items()} if documents else {}
        self.problems = dict(documents.problems) if documents else {}
        self.stored_texts = list(earlier.stored_texts) if earlier else []
        self._chosen_types = documents.chosen_types if documents else {}
        self._next_id = max(next_id, self.ids[-1] + 1 if self.ids else 1)

    def __len__(self) -> int:
        return len(self.ids)

    def add_source(self, source: Source) -> Source:
        """Return the source under a name that no other has."""
        name = source.name
        number = 1
        while name in self.sources:
            number += 1
            name = f"{source.name} ({number})"
        self.sources[name] = source if name == source.name else replace(source, name=name)
        return self.sources[name]

    def add_documents(
        self, source: Source, folder: str, places: Sequence[str], headings: Sequence[str], stored_texts: Sequence[str]
    ) -> None:
        self.ids += range(self._next_id, self._next_id + len(places))
        self._next_id += len(places)
        self.files += [source.name] * len(places)
        self.folders += [folder] * len(places)
        self.places += places
        self.headings += headings
        self.stored_texts += stored_texts

    def add_unreadable(self, name: str, folder: str, heading: str, problem: Reason) -> None:
        self.add_documents(self.add_source(Source(name, "unreadable")), folder, [name], [heading], [""])
        self.problems[self.ids[-1]] = problem

    def add_table(self, source: Source, table: Table, folder: str, prefix: str) -> None:
        """Add one document for each row. Rows are numbered from 1, after the prefix."""
        rows = [row if isinstance(row, dict) else {} for row in table.rows]
        columns = {name: [row.get(name, "").strip() for row in rows] for name in table.header}
        source = replace(source, reading_notes=(*source.reading_notes, *blank_placeholders(columns.values())))
        roles = source.roles
        first = len(self)
        stored = max(roles.text, key=lambda name: sum(map(len, columns[name])))
        source = self.add_source(replace(source, stored_column=stored))
        parts = zip(*(columns[name] for name in roles.text), strict=True)
        texts = ("\n\n".join([cell for cell in cells if cell not in NO_TEXT]) for cells in parts)
        headings = [""] * len(rows) if table.kind == "counts" else list(map(opening, texts))
        places = [f"{prefix}{number}" for number in range(1, len(rows) + 1)]
        self.add_documents(source, folder, places, headings, columns[stored])
        if stored not in (roles.label, roles.date, roles.id, roles.title):
            del columns[stored]
        for name, cells in columns.items():
            self.column(name)[first:] = cells
        for position, row in enumerate(table.rows, first):
            if isinstance(row, Reason):
                self.problems[self.ids[position]] = row

    def add_collection(self, collection: Collection) -> None:
        """Add documents that were read by themselves, under new ids."""
        documents = collection.documents
        first = len(self)
        sources = {source.name: self.add_source(source) for source in documents.sources}
        for position, (file, folder) in enumerate(zip(documents.files, documents.folders, strict=True)):
            own = slice(position, position + 1)
            parts = documents.places[own], documents.headings[own], collection.stored_texts[own]
            self.add_documents(sources[file], folder, *parts)
            if problem := documents.problem(position):
                self.problems[self.ids[-1]] = problem
        for name, cells in documents.cells.items():
            self.column(name)[first:] = cells

    def column(self, name: str) -> list[str]:
        """Return the column's cells, to be changed in place, with a blank for each document that has none."""
        cells = self.cells.setdefault(name, [])
        cells += [""] * (len(self) - len(cells))
        return cells

    def documents(self) -> Documents:
        """Return the documents as they were read, with nothing derived from their roles yet."""
        blanks = np.zeros(len(self), np.int32)
        return Documents(
            sources=tuple(self.sources.values()),
            ids=np.array(self.ids, np.int64),
            files=Factor.of(self.files, ""),
            places=self.places,
            headings=self.headings,
            folders=Factor.of(self.folders, ""),
            cells={name: Factor.of(self.column(name), "") for name in self.cells},
            problems=self.problems,
            labels=Factor([()], blanks),
            dates=Factor([""], blanks),
            chosen_types=self._chosen_types,
        )

    def collection(self, name: str, batches: tuple[ImportBatch, ...] = ()) -> Collection:
        return Collection(name, apply_roles(self.documents()), self.stored_texts, batches)
