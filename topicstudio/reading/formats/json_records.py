"""JSON and JSON Lines: one object, or one string, for each document."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any

from topicstudio.reading.formats.file import File
from topicstudio.reading.formats.grid import grid_table
from topicstudio.reading.formats.json_shapes import flattened, page_field, records_in, records_of_page
from topicstudio.reading.json_text import NestedTooDeeply, load_json
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.tables import TEXT_NAMES, Row, Table, cell_text

_ASSIGNMENT = re.compile(r"\s*(?:(?:var|let|const) +)?[\w.$]+\s*=\s*(?=[\[{])")
_CUT = re.compile(r"(.{10})…\s*(?:https?://\S*)?$", re.DOTALL)


def recognise_script(file: File) -> Table | None:
    """Archives of posts come as a line of JavaScript that gives a name to some JSON."""
    if assignment := _ASSIGNMENT.match(file.lines[0]):
        with suppress(ValueError):
            records = records_in(load_json("".join(file.lines)[assignment.end() :].rstrip("; \n")))
            return records_table(enumerate(records, 1))
    return None


def read(file: File) -> list[Table]:
    """The suffix is often the wrong one of the two, so the first lines decide."""
    lines = [(number, line) for number, line in enumerate(file.lines, 1) if not line.isspace() and line]
    if not lines:
        raise Unreadable("empty")
    first = [_parse(line) for _number, line in lines[:5]] if len(lines) > 1 and lines[0][1].strip() not in "[{" else []
    if any(isinstance(each, dict) for each in first):
        records = ((number, _parse(line)) for number, line in lines)
        if field := page_field(first):
            records = ((number, record) for number, page in records for record in records_of_page(page, field))
        return [records_table(records)]
    try:
        value = load_json("".join(file.lines))
    except NestedTooDeeply as error:
        raise Unreadable("deep_json") from error
    except json.JSONDecodeError as error:
        raise Unreadable("bad_json", line=error.lineno) from error
    if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        return [grid_table([[_cell("", cell) for cell in row] for row in value], file.options)]
    return [records_table(enumerate(records_in(value), 1))]


def _parse(line: str) -> Any:
    try:
        return load_json(line)
    except ValueError:
        return None


def records_table(records: Iterable[tuple[int, Any]], kind: str = "table") -> Table:
    spellings: dict[str, str] = {}  # Keys that differ only in case are one column, unless one object has both.

    @cache
    def names(keys: tuple[str, ...]) -> list[str]:
        found = [spellings.setdefault(key.strip().casefold(), key.strip()) for key in keys]
        return found if len(set(found)) == len(found) else [spellings.setdefault(f"\0{key}", key) for key in keys]

    def row(record: dict[str, Any]) -> Row:
        record = dict(flattened(record)) if dict in map(type, record.values()) else record
        cells = [value if type(value) is str else _cell(key, value) for key, value in record.items()]
        if type(text := record.get("text")) is str and "…" in text[-40:]:
            cells = [_uncut(cell, cells) if key == "text" else cell for key, cell in zip(record, cells, strict=True)]
        return dict(zip(names(tuple(record)), cells, strict=True))

    rows = [row(record) if isinstance(record, dict) else Reason("bad_json", {"line": line}) for line, record in records]
    return Table(tuple(dict.fromkeys(spellings.values())), rows, kind=kind)


def _cell(key: str, value: Any) -> str:
    """A text may be a list of paragraphs, or of pieces of which some are objects that say how they are set."""
    if isinstance(value, list) and key.rpartition(".")[2].casefold() in TEXT_NAMES:
        pieces = [each.get("text") if isinstance(each, dict) else each for each in value]
        if all(isinstance(piece, str) for piece in pieces):
            return ("" if any(isinstance(each, dict) for each in value) else "\n").join(map(str, pieces))
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else cell_text(value) if isinstance(value, date) else str(value)


def _uncut(text: str, cells: list[str]) -> str:
    """A post that ends in an ellipsis may stand whole in another field."""
    cut = _CUT.search(text)
    whole = [cell for cell in cells if cut and cut[1] in cell and not _CUT.search(cell)]
    return max(whole, key=len, default=text)
