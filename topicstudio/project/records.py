"""Dictionaries of JSON values and arrays, stored without pickle."""

import dataclasses
import json
import sqlite3
from typing import Any

import numpy as np

from topicstudio.project.database import Damaged

CHUNK_BYTES = 2**24  # SQLite's blobs end at 1 GB, and small ones are copied without a stall


def write_record(connection: sqlite3.Connection, kind: str, fields: dict[str, Any]) -> int:
    arrays = {
        name: np.ascontiguousarray(value, value.dtype.newbyteorder("<"))
        for name, value in fields.items()
        if isinstance(value, np.ndarray)
    }
    description = {
        "values": {name: value for name, value in fields.items() if name not in arrays},
        "arrays": {name: [array.dtype.str, array.shape] for name, array in arrays.items()},
    }
    record = connection.execute("INSERT INTO records VALUES (NULL, ?, ?)", (kind, to_json(description))).lastrowid
    assert record is not None
    for name, array in arrays.items():
        data = array.reshape(-1).view(np.uint8).data
        parts = enumerate(data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))
        connection.executemany("INSERT INTO chunks VALUES (?, ?, ?, ?)", ((record, name, *part) for part in parts))
    return record


def read_record(connection: sqlite3.Connection, record: int) -> dict[str, Any]:
    description = json.loads(connection.execute("SELECT fields FROM records WHERE id = ?", (record,)).fetchone()[0])
    fields = description["values"]
    for name, (dtype, shape) in description["arrays"].items():
        fields[name] = np.empty(shape, dtype)
        data, filled = fields[name].reshape(-1).view(np.uint8), 0
        query = "SELECT data FROM chunks WHERE record = ? AND field = ? ORDER BY part"
        for (chunk,) in connection.execute(query, (record, name)):
            data[filled : filled + len(chunk)] = np.frombuffer(chunk, np.uint8)
            filled += len(chunk)
        if filled != len(data):
            raise Damaged
    return fields


def read_latest(connection: sqlite3.Connection, kind: str) -> dict[str, Any]:
    """Empty if there is no record of this kind."""
    (record,) = connection.execute("SELECT max(id) FROM records WHERE kind = ?", (kind,)).fetchone()
    return read_record(connection, record) if record else {}


def replace_record(connection: sqlite3.Connection, kind: str, fields: dict[str, Any]) -> None:
    """With no fields, there is no record afterwards."""
    _delete_records(connection, kind)
    if fields:
        write_record(connection, kind, fields)


def _delete_records(connection: sqlite3.Connection, kind: str) -> None:
    connection.execute("DELETE FROM chunks WHERE record IN (SELECT id FROM records WHERE kind = ?)", (kind,))
    connection.execute("DELETE FROM records WHERE kind = ?", (kind,))


def fields_of(value: Any, *omitted: str) -> dict[str, Any]:
    """Like `asdict`, but shallow, so that no array is copied."""
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.name not in omitted}


def from_json(kind: type, values: dict[str, Any]) -> Any:
    """A dataclass whose sequences are tuples."""
    return kind(**{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()})


to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=sorted).encode
