"""JSON Lines: one object, and so one document, per line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from topicstudio.corpus.documents import Columns
from topicstudio.corpus.ledger import Reason, Unreadable
from topicstudio.corpus.tables import Row, Table

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json_lines(lines: list[str], wanted: Columns) -> Table:
    names: dict[str, str] = {}  # keys that differ in case alone are one column
    rows: list[Row | Reason] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        record = _parse(line)
        if isinstance(record, dict):
            rows.append(_row(record, names))
        else:
            rows.append(Reason("bad_json", {"line": number}))
    if not names:
        raise Unreadable("bad_json", line=1) if rows else Unreadable("empty")
    return Table(tuple(dict.fromkeys(names.values())), rows)


def _parse(line: str) -> Any:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return None
    if _SURROGATE_ESCAPE.search(line):  # half an emoji, as in cut-off posts, could not be stored
        return json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
    return record


def _row(record: dict[str, Any], names: dict[str, str]) -> Row:
    row: Row = {}
    for key, value in _flattened(record):
        name = names.setdefault(key.strip().casefold(), key.strip())
        if name in row:  # unless one object has both
            name = names.setdefault(f"\0{key}", key)
        row[name] = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return row


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The fields of nested objects are columns named like "post.body"."""
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 8:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
