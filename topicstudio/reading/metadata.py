"""A table that describes files, joined to them by name."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from topicstudio.reading.assembly import Assembly
from topicstudio.reading.columns import folded
from topicstudio.reading.documents import Source
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.options import ReadingOptions
from topicstudio.reading.role_guessing import choose_roles
from topicstudio.reading.tables import ROLE_NAMES, Table


def _key(name: str) -> str:
    return folded(name).replace("\\", "/")


class FileIndex:
    """It finds files by any name that a person might give them, with or without their folders and suffix."""

    def __init__(self, names: list[str]) -> None:
        self.names = names

    @cached_property
    def _files(self) -> dict[str, set[str]]:
        files = defaultdict(set)
        for name in self.names:
            parts = PurePosixPath(_key(name)).parts
            for tail in ("/".join(parts[start:]) for start in range(len(parts))):
                for key in (tail, re.sub(r"\.\w{1,5}$", "", tail)):
                    files[key].add(name)
        return files

    def named(self, cell: str) -> set[str]:
        return self._files.get(_key(cell), set())

    def key_column(self, table: Table) -> str | None:
        """Return the column that names files, or None if this is a table of texts and not of metadata."""
        if not self.names or not table.header or {name.casefold() for name in table.header} & set(ROLE_NAMES["text"]):
            return None
        rows = [row for row in table.rows if isinstance(row, dict)]
        matches = {name: {cell for row in rows if self.named(cell := row.get(name, ""))} for name in table.header}
        best = max(matches, key=lambda name: len(matches[name]))
        # Plain numbers match files such as 1.txt by chance, so most of the rows must match then.
        needed = len(rows) if all(cell.strip().isdigit() for cell in matches[best]) else min(len(rows), len(self.names))
        return best if 2 * len(matches[best]) >= needed else None


def join(assembly: Assembly, source: Source, table: Table, key: str, index: FileIndex, options: ReadingOptions) -> None:
    """Add the table's cells to the documents of the files that it names, with notes on all that did not match."""
    try:
        wanted = options.roles_for.get(source.name, options.roles)
        roles = replace(choose_roles(table, replace(wanted, text=(key,), id=key)), text=())
    except Unreadable as error:
        assembly.add_source(replace(source, kind="metadata", header=(), reading_notes=(error.reason,)))
        return
    positions: dict[str, list[int]] = {name: [] for name in index.names}
    for position, name in enumerate(assembly.files):
        positions.get(name, []).append(position)
    columns = {name: assembly.column(name) for name in table.header}
    joined: set[str] = set()
    notes = []
    for row in table.rows:
        if isinstance(row, Reason):
            notes.append(row)
            continue
        cell = row.get(key, "").strip()
        names = index.named(cell)
        if len(names) != 1 or names & joined:
            code = "ambiguous_key" if len(names) > 1 else "repeated_key" if names else "unmatched_key"
            notes.append(Reason(code, {"key": cell}))
            continue
        joined |= names
        for name, value in row.items():
            for position in positions[min(names)] if value.strip() else ():
                columns[name][position] = value.strip()
    notes += [Reason("unlisted_file", {"name": name}) for name in positions if name not in joined]
    summary = Reason("joined", {"count": sum(len(positions[name]) for name in joined), "column": key})
    assembly.add_source(
        replace(source, kind="metadata", roles=roles, reading_notes=(summary, *source.reading_notes, *notes))
    )
