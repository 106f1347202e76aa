"""Read files and folders into a collection of documents."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from topicstudio.memory import check_memory
from topicstudio.messages import InputError, _
from topicstudio.reading.assembly import Assembly
from topicstudio.reading.decoding import check_encoding
from topicstudio.reading.documents import DATE_COLUMN, Collection, Source
from topicstudio.reading.entries import Entry, list_entries, printable
from topicstudio.reading.file_dates import dates_in_names
from topicstudio.reading.formats import parse
from topicstudio.reading.formats.file import File, Prose
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.metadata import FileIndex, join
from topicstudio.reading.options import ImportBatch, ReadingOptions
from topicstudio.reading.pooling import pooled
from topicstudio.reading.role_guessing import choose_roles, date_columns
from topicstudio.reading.splitting import pieces, split_hint
from topicstudio.reading.tables import Table
from topicstudio.reading.texts import NO_TEXT, opening
from topicstudio.steps import Stage, Steps

PLAIN_SUFFIXES = {"", ".txt", ".md", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xml", ".mbox", ".bib", ".ris"}
MEMORY_PER_BYTE = 4  # A plain file takes this many times its size in memory, until it has become tokens.

Part = Prose | Table | Reason


class NothingUsable(InputError):
    """It carries the input, so that the window can offer to read it in another encoding."""

    def __init__(self, message: str, paths: Sequence[Path], reason: Reason | None) -> None:
        super().__init__(message)
        self.paths = paths
        self.reason = reason


def read_collection(
    paths: Sequence[Path], options: ReadingOptions, earlier: Collection | None = None, next_id: int = 1
) -> Steps[Collection]:
    """Read everything under `paths`, after the `earlier` documents. One bad file never stops the rest."""
    check_encoding(options.encoding)
    parts = yield from _parse_all(list_entries(paths), options)
    assembly = Assembly(earlier, next_id)
    first = len(assembly)
    earlier_files = [source.name for source in assembly.sources.values() if source.kind == "text"]
    index = FileIndex([*earlier_files, *(file.entry.name for file, part in parts if not isinstance(part, Table))])
    descriptions = []
    for file, part in parts:
        yield Stage(_("Reading files"))
        if not isinstance(part, Table):
            _add_file(assembly, file, part, options, is_alone=len(parts) == 1)
        elif key := index.key_column(part):
            descriptions.append((_table_source(file, part), part, key))
        else:
            _add_table(assembly, file, part, options, is_alone=len(parts) == 1 and not earlier)
    _date_by_names(assembly, first)
    for source, table, key in descriptions:
        join(assembly, source, table, key, index, options)
    if not (descriptions and earlier):
        _require_text(assembly, first, [file for file, _part in parts], paths)
    batch = ImportBatch(len(paths), options)
    if earlier:
        return assembly.collection(earlier.name, (*earlier.batches, batch))
    return assembly.collection(printable((paths[0] if len(paths) == 1 else paths[0].parent).resolve().stem), (batch,))


def _parse_all(entries: list[Entry], options: ReadingOptions) -> Steps[list[tuple[File, Part]]]:
    """Parse each file, but leave out those that others have used, such as the word list of some counts."""
    parts: list[tuple[File, Part]] = []
    # Other formats are mostly pictures and layout, and their bytes are released one file at a time.
    size = sum(entry.size for entry in entries if entry.path.suffix.lower() in PLAIN_SUFFIXES)
    check_memory(MEMORY_PER_BYTE * size, _("Read a part of the files, or close other programs."))
    for done, entry in enumerate(entries):
        yield Stage(_("Reading files"), done, len(entries) if len(entries) > 1 else 0)
        file = File(entry, options)
        try:
            parts += [(file, part) for part in parse(file)]
        except Unreadable as error:
            parts.append((file, error.reason))
        file.release()
    companions = {name for file, _part in parts for name in file.companions}
    return [(file, part) for file, part in parts if file.entry.name not in companions]


def _add_file(assembly: Assembly, file: File, part: Prose | Reason, options: ReadingOptions, is_alone: bool) -> None:
    name = file.entry.name
    folder = file.entry.label
    stem = re.sub(r"\.[a-zA-Z]\w{0,4}$", "", file.entry.path.name)
    if isinstance(part, Reason) or not part.text.strip():
        assembly.add_unreadable(name, folder, stem, part if isinstance(part, Reason) else Reason("empty"))
        return
    hint = (
        split_hint(part.text)
        if is_alone and part.is_plain and options.split == "file" and not options.read_as
        else None
    )
    source = assembly.add_source(Source(name, "text", (*file.notes, *filter(None, [hint])), taken_for=part.kind))
    if options.split == "file" or not part.is_plain:
        assembly.add_documents(source, folder, [name], [part.title or stem], [part.text])
        for column, cell in part.cells.items():
            assembly.column(column)[-1] = cell
    else:
        texts = pieces(part.text, options.split)
        places = [f"{name}:{number}" for number in range(1, len(texts) + 1)]
        assembly.add_documents(source, folder, places, list(map(opening, texts)), texts)


def _date_by_names(assembly: Assembly, first: int) -> None:
    """Give the text files from the `first` on the dates in their names, unless they have dates of their own."""
    positions = [at for at in range(first, len(assembly)) if not assembly.sources[assembly.files[at]].header]
    dates = dates_in_names([assembly.places[position] for position in positions])
    if any(dates):
        cells = assembly.column(DATE_COLUMN)
        for position, date in zip(positions, dates, strict=True):
            cells[position] = cells[position] or date


def _table_source(file: File, table: Table) -> Source:
    name = f"{file.entry.name}#{table.sheet}" if table.sheet else file.entry.name
    kind = "counts" if table.kind == "counts" else "table"
    notes = (*file.notes, *table.notes)
    return Source(name, kind, notes, table.header, date_choices=file.options.dates, taken_for=table.kind)


def _add_table(assembly: Assembly, file: File, table: Table, options: ReadingOptions, is_alone: bool) -> None:
    source = _table_source(file, table)
    wanted = options.roles_for.get(source.name, options.roles)
    usual = options.usual_text if set(options.usual_text) <= set(table.header) else ()
    try:
        roles = choose_roles(table, replace(wanted, text=wanted.text or usual or table.text_columns))
        if options.join_by:
            table = pooled(table, options.join_by, roles.text)
            source = _table_source(file, table)
    except Unreadable as error:
        assembly.add_unreadable(source.name, "", source.name, error.reason)
    else:
        source = replace(source, roles=roles, date_columns=date_columns(table))
        assembly.add_table(source, table, file.entry.label, "" if is_alone else f"{source.name}:")


def _require_text(assembly: Assembly, first: int, files: list[File], paths: Sequence[Path]) -> None:
    """Raise an error that names the cause unless some document from the `first` on has a text."""
    where = printable(", ".join(path.resolve().name for path in paths[:3]))
    if len(assembly) == first:
        raise InputError(_("The folder {name} is empty. Choose one that holds text files.", name=where))
    for position in range(first, len(assembly)):
        has_text = assembly.stored_texts[position] not in NO_TEXT or assembly.headings[position]
        if has_text and assembly.ids[position] not in assembly.problems:
            return
    reason = assembly.problems.get(assembly.ids[first], Reason("empty"))
    if len(set(map(id, files))) == 1:
        message = _("Cannot use {name}: {reason}.", name=files[0].entry.name, reason=reason)
    else:
        message = _(
            "No file in {name} can be used. For example, {id}: {reason}.",
            name=where,
            id=assembly.places[first],
            reason=reason,
        )
    raise NothingUsable(message, paths, reason)
