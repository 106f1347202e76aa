"""Dictionaries of JSON values and arrays, stored without pickle."""

import json
import sqlite3
from typing import Any

import numpy as np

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
        data = bytearray()
        query = "SELECT data FROM chunks WHERE record = ? AND field = ? ORDER BY part"
        for (chunk,) in connection.execute(query, (record, name)):
            data += chunk
        fields[name] = np.frombuffer(data, dtype).reshape(shape)
    return fields


to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
