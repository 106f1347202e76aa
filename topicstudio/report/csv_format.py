"""Tables as CSV files that Excel opens correctly."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from topicstudio.report.model import Cell, Table
from topicstudio.steps import Stage, Steps

ROWS_AT_ONCE = 2000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?", re.ASCII)


def write_csv(table: Table, path: Path, stage: Stage) -> Steps[None]:
    rows = chain([table.columns], table.rows)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        while block := list(islice(rows, ROWS_AT_ONCE)):
            yield stage
            csv.writer(file).writerows(map(_cells, block))


def as_tab_separated(rows: Iterable[Iterable[Cell]]) -> str:
    """For the clipboard."""
    text = io.StringIO()
    writer = csv.writer(text, "excel-tab", lineterminator="\n")
    for row in rows:
        writer.writerow(_cells(row))
    return text.getvalue().removesuffix("\n")


def _cells(row: Iterable[Cell]) -> Iterator[object]:
    for cell in row:
        if isinstance(cell, np.ndarray):
            yield from map("%.7g".__mod__, cell.tolist())
        elif isinstance(cell, float):
            yield f"{cell:.8g}"
        elif isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
            yield f"'{cell}"  # so that a spreadsheet takes it as text
        else:
            yield cell
