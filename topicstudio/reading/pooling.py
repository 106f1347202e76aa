"""Join the rows that share a value, such as the posts of one author, into one document."""

from dataclasses import replace

from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.tables import Row, Table, name_keys
from topicstudio.reading.texts import PLACEHOLDERS

COUNT_COLUMN = "joined_rows"


def pooled(table: Table, typed: str, text_columns: tuple[str, ...]) -> Table:
    """A row with no value stays by itself. A cell stays only if all the rows that are joined agree on it."""
    key = next((name for name in table.header if typed.strip().casefold() in name_keys(name)), None)
    if key is None:
        raise Unreadable("missing_column", column=typed, columns=", ".join(table.header))
    groups: dict[str | int, list[Row]] = {}
    for number, row in enumerate(table.rows):
        if isinstance(row, dict):
            groups.setdefault(row.get(key, "").strip().casefold() or number, []).append(row)

    def cell(rows: list[Row], name: str) -> str:
        cells = [row.get(name, "").strip() for row in rows]
        if name in text_columns:
            return "\n\n".join(each for each in cells if each and each not in PLACEHOLDERS)
        return cells[0] if name == key or len(set(cells)) == 1 else ""

    rows: list[Row | Reason] = [
        {COUNT_COLUMN: str(len(group))} | {name: cell(group, name) for name in table.header}
        for group in groups.values()
    ]
    note = Reason("pooled", {"count": sum(map(len, groups.values())), "documents": len(groups), "column": key})
    unread = [row for row in table.rows if isinstance(row, Reason)]
    header = tuple(dict.fromkeys([*table.header, COUNT_COLUMN]))
    return replace(table, header=header, rows=[*rows, *unread], notes=(*table.notes, note))
