"""What reading produces: a table of documents, their texts, and how each file was read."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from topicstudio.reading.columns import Column, ColumnType
from topicstudio.reading.dates import DateChoices
from topicstudio.reading.factor import Factor
from topicstudio.reading.ledger import Reason
from topicstudio.reading.options import ImportBatch, Roles

FOLDER_COLUMN = "label"  # Subfolders that serve as labels appear in a column of this name.
DATE_COLUMN = "date"  # The dates of files, from their names or their headers, appear in this one.

# For some tables, by name: the columns that are the text in place of those that were chosen when it was read.
TextColumns = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Source:
    """One file or sheet. Its name is its identity, and only a table has a header and roles."""

    name: str
    kind: str  # This is "text", "table", "counts", "metadata" or "unreadable".
    reading_notes: tuple[Reason, ...] = ()
    header: tuple[str, ...] = ()
    roles: Roles = Roles()  # The text columns are those of the first reading, and never change.
    stored_column: str = ""  # The cells of this text column are kept with the texts, and not in memory.
    date_choices: DateChoices = field(default_factory=DateChoices)
    date_notes: tuple[Reason, ...] = ()
    taken_for: str = ""  # This is a key of `kinds.KINDS`, if the file was taken for more than a text.
    date_columns: tuple[str, ...] = ()  # Where the date is blank, the first of these that has one gives it.

    @property
    def notes(self) -> tuple[Reason, ...]:
        return *self.reading_notes, *self.date_notes

    def text_columns(self, chosen: TextColumns) -> tuple[str, ...]:
        return chosen.get(self.name, self.roles.text)


@dataclass(frozen=True, eq=False)
class Documents:
    """Files and rows in the order of the input, column by column and without their texts.

    Those that cannot be modelled stay in the table, so that each can be accounted for. The first group of fields is
    what was read. The second follows from it and from the sources' roles (see `roles.py`).
    """

    sources: tuple[Source, ...]
    ids: np.ndarray  # These ascend, never change, and are never given to another document.
    files: Factor[str]  # This has the name of each document's source.
    places: list[str]  # Each is a file's name or a row's number, and names a document that has no id column.
    headings: list[str]  # Each is a file's own title, or the opening words.
    folders: Factor[str]
    cells: dict[str, Factor[str]]
    problems: dict[int, Reason]  # These say, by id, why a file or a row could not be read.

    labels: Factor[tuple[str, ...]]
    dates: Factor[str]  # Each is like 2019, 2019-03, 2019-03-05 or 2019-03-05T14:30:00.
    iso_dates: dict[str, Factor[str]] = field(default_factory=dict)  # These are the date columns, as they were read.
    given_names: list[str] | None = None
    given_titles: list[str] | None = None
    guessed_types: dict[str, ColumnType] = field(default_factory=dict)
    chosen_types: dict[str, ColumnType] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def names(self) -> list[str]:
        """The ids that the user sees. No two are alike."""
        return self.given_names or self.places

    @property
    def titles(self) -> list[str]:
        return self.given_titles or self.headings

    @cached_property
    def sources_by_name(self) -> dict[str, Source]:
        return {source.name: source for source in self.sources}

    @cached_property
    def tables(self) -> list[Source]:
        """The sources that have columns."""
        return [source for source in self.sources if source.header]

    def problem(self, position: int) -> Reason | None:
        return self.problems.get(int(self.ids[position]))

    def described_by(self, table: Source) -> np.ndarray:
        """Tell for each document whether this table's columns are about it."""
        if table.kind == "metadata":
            return self.files.matches(lambda name: bool(name) and not self.sources_by_name[name].header)
        return self.files.codes == self._file_codes.get(table.name, -1)

    @cached_property
    def _file_codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.files.values)}

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Every column that is in memory, with its type, and with its dates in ISO form."""
        cells = self.cells
        from_folders = self.folders.codes > 0
        for table in self.tables:
            if table.kind != "metadata" and table.roles.label and from_folders.any():
                from_folders &= ~self.described_by(table)
        if from_folders.any():
            folders = self.folders.where(from_folders)
            cells = {FOLDER_COLUMN: folders} | cells
            cells[FOLDER_COLUMN] = _filled_from(cells[FOLDER_COLUMN], folders)
        types = self.guessed_types | self.chosen_types
        return {
            name: Column(name, types.get(name, "category"), values, self.iso_dates.get(name))
            for name, values in cells.items()
        }

    def metadata(self, text_columns: TextColumns) -> dict[str, Column]:
        """Return the columns but for those that are the text, the id or the title in every table that has them."""
        in_other_roles = set[str | None]()
        as_metadata = set[str]()
        for table in self.tables:
            taken = {*table.text_columns(text_columns), table.roles.id, table.roles.title}
            in_other_roles |= taken
            as_metadata |= set(table.header) - taken
        left_out = in_other_roles - as_metadata
        return {name: column for name, column in self.columns.items() if name not in left_out}

    def take(self, positions: np.ndarray) -> Self:
        """Return these documents, given in ascending order, with no trace of the others."""
        rows = positions.tolist()
        ids = self.ids[positions]
        files = self.files.take(positions)
        names = set(files.values)
        remaining_problems = np.intersect1d(list(self.problems), ids).tolist()
        return replace(
            self,
            sources=tuple(source for source in self.sources if source.kind == "metadata" or source.name in names),
            ids=ids,
            files=files,
            places=[self.places[row] for row in rows],
            headings=[self.headings[row] for row in rows],
            folders=self.folders.take(positions),
            cells={name: cells.take(positions) for name, cells in self.cells.items()},
            problems={document: self.problems[document] for document in remaining_problems},
            labels=self.labels.take(positions),
            dates=self.dates.take(positions),
            iso_dates={name: dates.take(positions) for name, dates in self.iso_dates.items()},
            given_names=self.given_names and [self.given_names[row] for row in rows],
            given_titles=self.given_titles and [self.given_titles[row] for row in rows],
        )


def _filled_from(cells: Factor[str], others: Factor[str]) -> Factor[str]:
    return (
        cells
        if cells is others
        else Factor.of(map(str.__add__, cells, others.where(cells.codes == 0), strict=True), "")
    )


@dataclass(frozen=True, eq=False)
class Collection:
    """Documents with their stored texts: a file's whole text, or a row's cell in its table's stored column."""

    name: str
    documents: Documents
    stored_texts: list[str]
    batches: tuple[ImportBatch, ...] = ()
