"""Columns with a type, and how the type is guessed."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from topicstudio.messages import N_
from topicstudio.reading.dates import read_timestamps
from topicstudio.reading.factor import Factor
from topicstudio.reading.numbers import is_missing, read_numbers

ColumnType = Literal["number", "category", "date", "text", "id"]
TYPE_NAMES: dict[ColumnType, str] = {
    "number": N_("Number"),
    "category": N_("Category"),
    "date": N_("Date and time"),
    "text": N_("Text"),
    "id": N_("ID"),
}

SAMPLE_VALUES = 300
MOSTLY = 0.9  # A column is of numbers or of dates if this share of its filled cells is.
LEAST_FOR_IDS = 20  # In fewer cells than this, it may be chance that no value is repeated.
LONGEST_CATEGORY = 60  # Text is longer than this on average, counting a Chinese character as three.
ID_NAME = re.compile(r"(?:^|[\W_])(?i:id|uuid|doi|url)$|[a-z]I[dD]$|编号|序号")
_LEADING_ZERO = re.compile(r"0\d+")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    type: ColumnType
    cells: Factor[str]
    known_dates: Factor[str] | None = None  # A column that has the date role was read with the user's answers.
    known_numbers: np.ndarray | None = None  # A program can give numbers in place of cells.

    @cached_property
    def numbers(self) -> np.ndarray:
        """Each cell as a number, or NaN."""
        if self.known_numbers is not None:
            return self.known_numbers
        return read_numbers(self.cells.values)[self.cells.codes]

    @cached_property
    def dates(self) -> Factor[str]:
        """Each cell in ISO form, or blank."""
        if self.known_dates is not None:
            return self.known_dates
        timestamps = read_timestamps(self.cells.values)[0]
        return self.cells.mapped(lambda cell: timestamps.get(cell, ""))

    @cached_property
    def date_bytes(self) -> np.ndarray:
        """The distinct values of `dates` as an array, in which many are quickly compared."""
        return np.array(self.dates.values, "S19")

    @cached_property
    def folded_values(self) -> list[str]:
        """The distinct cells as `folded` gives them. Folding them in one piece is several times quicker."""
        values = unicodedata.normalize("NFKC", "\0".join(self.cells.values)).casefold().split("\0")
        return list(map(str.strip, values) if len(values) == len(self.cells.values) else map(folded, self.cells.values))

    @property
    def is_groupable(self) -> bool:
        """Whether its values sort the documents into groups worth comparing."""
        return self.type in ("number", "category", "date") and len(self.cells.values) > 2

    def shown(self, position: int) -> str:
        """Return a cell as it is exported: as it was written, but for a date that was read."""
        return (self.known_dates is not None and self.known_dates[position]) or self.cells[position]


def folded(name: str) -> str:
    """Return a form that is alike for names that differ only in case, width or the way their accents are stored."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def guess_type(name: str, cells: Factor[str]) -> ColumnType:
    counts = cells.counts
    step = len(cells.values) // SAMPLE_VALUES + 1
    codes = [code for code in range(1, len(cells.values), step) if not is_missing(cells.values[code])]
    if not codes:
        return "category"
    sample = [cells.values[code] for code in codes]
    weights = counts[codes]
    filled = int(counts[1:].sum())
    is_nearly_unique = len(cells.values) - 1 >= max(MOSTLY * filled, LEAST_FOR_IDS)
    if ID_NAME.search(name) and len(cells.values) - 1 >= MOSTLY * filled:
        return "id"
    numbers = read_numbers(sample)
    if np.average(~np.isnan(numbers), weights=weights) >= MOSTLY:
        if any(map(_LEADING_ZERO.fullmatch, sample)):
            return "id" if is_nearly_unique else "category"
        return "id" if is_nearly_unique and _are_serial_numbers(numbers, filled) else "number"
    timestamps = read_timestamps(sample)[0]
    if np.average([value in timestamps for value in sample], weights=weights) >= MOSTLY:
        return "date"
    length = np.average([len(value.encode()) for value in sample], weights=weights)
    has_spaces = 2 * sum(" " in value or not value.isascii() for value in sample) > len(sample)
    if length > LONGEST_CATEGORY and 2 * len(cells.values) > filled:
        return "text" if has_spaces else "id"
    if is_nearly_unique:
        return "text" if has_spaces else "id"
    return "category"


def _are_serial_numbers(numbers: np.ndarray, rows: int) -> bool:
    """Tell whether numbers that hardly repeat count the rows, or are too long to be a measure of anything."""
    numbers = numbers[~np.isnan(numbers)]
    if (numbers % 1).any():
        return False
    counts_rows = numbers.min() <= 1 and numbers.max() <= 1.1 * rows and (np.diff(numbers) > 0).all()
    return bool(counts_rows or numbers.min() >= 1e11)
