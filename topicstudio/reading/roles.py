"""Derive the documents' names, titles, labels and dates from the columns that have those roles."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from topicstudio.reading.columns import ColumnType, folded, guess_type
from topicstudio.reading.dates import read_timestamps
from topicstudio.reading.documents import DATE_COLUMN, Documents, Source
from topicstudio.reading.factor import Factor, blank_factor
from topicstudio.reading.json_text import load_json
from topicstudio.reading.ledger import Reason
from topicstudio.reading.tables import unique_names

_ISO = re.compile(r"\d{4}(?:-\d\d){0,2}(?:T[\d:]{8})?", re.ASCII)


def apply_roles(documents: Documents) -> Documents:
    """Return the documents with every derived field made anew. A table of metadata overrides what it describes."""
    documents = _with_dates(documents)
    names = _names(documents)
    titles = _titles(documents, names)
    names = unique_names(names)
    return replace(
        documents,
        labels=_labels(documents),
        given_names=None if names == documents.places else names,
        given_titles=None if titles == documents.headings else titles,
        guessed_types=guess_types(documents),
    )


def guess_types(documents: Documents) -> dict[str, ColumnType]:
    types = {name: guess_type(name, cells) for name, cells in documents.cells.items()}
    by_role: dict[str, ColumnType] = {"title": "text", "id": "id", "label": "category", "date": "date"}
    for role, column_type in by_role.items():
        types |= {name: column_type for table in documents.tables if (name := table.roles.name(role))}
    return types | dict.fromkeys(documents.iso_dates, "date")


def with_stored_column(documents: Documents, table: Source, stored_texts: Sequence[str]) -> Documents:
    """Bring a table's stored column into memory, so that it can serve as metadata or take another role."""
    cells = list(documents.cells.get(table.stored_column) or blank_factor(len(documents)))
    for position in np.flatnonzero(documents.described_by(table)).tolist():
        cells[position] = stored_texts[position]
    columns = documents.cells | {table.stored_column: Factor.of(cells, "")}
    in_order = dict.fromkeys(name for each in documents.tables for name in each.header if name in columns)
    return replace(documents, cells={name: columns[name] for name in in_order} | columns)


def _role_cells(documents: Documents, role: str) -> Iterator[tuple[Source, list[int], Factor[str]]]:
    """Yield each table that has a column in this role, with the positions of its documents and their cells."""
    for table in sorted(documents.tables, key=lambda table: table.kind == "metadata"):
        if (name := table.roles.name(role)) in documents.cells:
            positions = np.flatnonzero(documents.described_by(table))
            yield table, positions.tolist(), documents.cells[name].take(positions)


def _fill(items: list, positions: list[int], values: Factor) -> None:
    """Overwrite the items at these positions, except where the new value is blank."""
    for position, value in zip(positions, values, strict=True):
        if value:
            items[position] = value


def _names(documents: Documents) -> list[str]:
    names = list(documents.places)
    for table, positions, cells in _role_cells(documents, "id"):
        if table.kind != "metadata":
            for position, cell in zip(positions, cells, strict=True):
                # A row's number must not pass for another row's id.
                names[position] = cell or re.sub(r"\d+$", r"row \g<0>", names[position])
    return names


def _titles(documents: Documents, names: list[str]) -> list[str]:
    """A document with no title goes by its id, unless that is only a number, and else by its opening words."""
    titles = [heading or name for heading, name in zip(documents.headings, names, strict=True)]
    for table, positions, _cells in _role_cells(documents, "id"):
        for position in positions if table.kind != "metadata" else ():
            if not names[position].isdigit():
                titles[position] = names[position]
    for _table, positions, cells in _role_cells(documents, "title"):
        _fill(titles, positions, cells.mapped(lambda cell: " ".join(cell.split())))
    return titles


def _labels(documents: Documents) -> Factor[tuple[str, ...]]:
    labels: list[tuple[str, ...]] = list(documents.folders.mapped(lambda folder: (folder,) if folder else ()))
    for table, positions, cells in _role_cells(documents, "label"):
        for position in positions if table.kind != "metadata" else ():
            labels[position] = ()
        _fill(labels, positions, cells.mapped(_label_reader(cells)))
    return Factor.of(labels, ())


def _label_reader(cells: Factor[str]) -> Callable[[str], tuple[str, ...]]:
    """Return a function from a cell to its labels, each in the spelling that the column has most often."""
    spellings: dict[str, str] = {}
    labels = {}
    for code in np.argsort(-cells.counts, kind="stable").tolist():
        spelled = (spellings.setdefault(folded(label), label) for label in split_labels(cells.values[code]))
        labels[cells.values[code]] = tuple(dict.fromkeys(spelled))
    return labels.__getitem__


def split_labels(cell: str) -> tuple[str, ...]:
    """Several labels are a JSON list, or are separated by semicolons. A list that cannot be read is one label."""
    try:
        labels = load_json(cell) if cell.startswith("[") else re.split("[;；]", cell)
    except ValueError:
        labels = [cell]
    return tuple(name for label in labels if (name := str(label).strip()))


def has_file_dates(documents: Documents) -> bool:
    """Tell whether the column of files' own dates is there, and is not only some table's column of the same name."""
    return DATE_COLUMN in documents.cells and any(source.kind == "text" for source in documents.sources)


def _completed(
    dates: Factor[str], documents: Documents, table: Source, positions: list[int], notes: list[Reason]
) -> Factor[str]:
    """Fill each blank cell of a table's date column from its other dates, and add notes that say so."""
    is_blank = documents.cells[table.roles.name("date")].codes[positions] == 0
    for name in table.date_columns:
        if is_blank.any() and name in documents.cells:
            cells = documents.cells[name].take(np.array(positions))
            timestamps = dict.fromkeys(cells.values, "") | read_timestamps(cells.values, table.date_choices)[0]
            others = cells.mapped(timestamps.__getitem__).where(is_blank)
            if count := int(np.count_nonzero(others.codes)):
                notes.append(Reason("other_dates", {"count": count, "column": name}))
                dates = Factor.of(map(str.__add__, dates, others, strict=True), "")
                is_blank &= others.codes == 0
    return dates


def _with_dates(documents: Documents) -> Documents:
    dates = [""] * len(documents)
    by_column: dict[str, list[str]] = defaultdict(lambda: [""] * len(documents))
    notes = {}
    if has_file_dates(documents):
        is_file = documents.files.matches(lambda name: bool(name) and not documents.sources_by_name[name].header)
        own = documents.cells[DATE_COLUMN].where(is_file)
        # A table of metadata may have written here too, and what is unclear in that is left for its own reading below.
        dates = list(own.mapped(lambda cell: cell if _ISO.fullmatch(cell) else ""))
        by_column[DATE_COLUMN] = list(dates)
    for table, positions, cells in _role_cells(documents, "date"):
        timestamps, notes[table.name] = read_timestamps(cells, table.date_choices)
        found = cells.mapped((dict.fromkeys(cells.values, "") | timestamps).__getitem__)
        found = _completed(found, documents, table, positions, notes[table.name])
        _fill(dates, positions, found)
        _fill(by_column[table.roles.name("date")], positions, found)
    all_dates = Factor.of(dates, "")
    return replace(
        documents,
        sources=tuple(
            replace(source, date_notes=tuple(notes.get(source.name, ()))) if source.header else source
            for source in documents.sources
        ),
        dates=all_dates,
        iso_dates={name: all_dates if each == dates else Factor.of(each, "") for name, each in by_column.items()},
    )
