"""Documents in groups: by period, or by a label or other value."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from topicstudio.messages import InputError, _

MOST_PERIODS = 1000
SUGGESTED_PERIODS = 40
_YEAR = re.compile(r"(?<![0-9A-Za-z:])((?:1[5-9]|20)\d\d)(?![0-9A-Za-z]).*\.[a-zA-Z]\w{1,4}(?::\d+)?$")
PRECISION = {"Y": 4, "M": 7, "D": 10}  # how long a date must be


@dataclass(frozen=True)
class Groups:
    names: list[str]
    members: list[np.ndarray]  # positions of documents; a period may have none

    @classmethod
    def by_value(cls, values: Iterable[tuple[int, str]]) -> Self:
        """From pairs of a document and one of its values; the largest group first."""
        groups: dict[str, list[int]] = {}
        for document, value in values:
            if value := value.strip():
                groups.setdefault(value, []).append(document)
        names = sorted(groups, key=lambda name: (-len(groups[name]), name))
        return cls(names, [np.array(groups[name]) for name in names])

    @property
    def sizes(self) -> np.ndarray:
        return np.array([len(members) for members in self.members], np.int64)

    def among(self, chosen: np.ndarray, most: int | None = None) -> "Groups":
        """The first groups, with only the documents that are marked."""
        return Groups(self.names[:most], [members[chosen[members]] for members in self.members[:most]])


@dataclass(frozen=True)
class Period:
    unit: str = "Y"  # or "M" or "D"
    length: int = 1
    starts: tuple[int, ...] = ()  # instead of a length: the years in which a new period begins


PERIODS = (Period("D"), Period("D", 7), Period("M"), Period("M", 3), *(Period("Y", n) for n in (1, 5, 10, 25, 100)))


def years_in_names(names: Sequence[str]) -> list[str]:
    """Of files such as "1790-Washington.pdf", if most are named so."""
    years = [match[1] if "." in name and (match := _YEAR.search(name)) else "" for name in names]
    return years if 3 * sum(map(bool, years)) >= 2 * len(years) else [""] * len(years)


class Dates:
    def __init__(self, dates: Sequence[str]) -> None:
        """Each is "", or a year, a month or a day in ISO form."""
        self.lengths = np.fromiter(map(len, dates), np.int64, len(dates))
        parts = (np.array(dates[first : first + 20_000], "M8[D]") for first in range(0, len(dates), 20_000))
        self.days = np.concatenate(list(parts))

    def years(self) -> np.ndarray:
        """With fractions, and NaN for no date. A month or a year stands for its middle."""
        middles = np.select([self.lengths == 4, self.lengths == 7], [182, 15], 0)
        return np.where(self.lengths > 0, 1970 + (self.days.astype(np.int64) + middles) / 365.2425, np.nan)

    def suggested_period(self) -> Period:
        """The shortest that nearly all dates are exact enough for, and that leaves a few documents in each."""
        dated = np.count_nonzero(self.lengths)
        for period in PERIODS:
            documents, numbers = self._numbers(period)
            most = min(SUGGESTED_PERIODS, max(dated / 3, 3))
            if len(documents) >= max(0.9 * dated, 1) and np.ptp(numbers) < most:
                return period
        return PERIODS[-1]

    def groups(self, period: Period) -> Groups:
        """Every period from the first to the last. A date that is too vague for them is in none."""
        documents, numbers = self._numbers(period)
        if not len(documents):
            return Groups([], [])
        span = range(numbers.min(), numbers.max() + 1)
        if len(span) > MOST_PERIODS:
            raise InputError(_("That makes {count:,} periods. Choose longer ones.", count=len(span)))
        order = np.argsort(numbers, kind="stable")
        members = np.split(documents[order], np.searchsorted(numbers[order], span[1:]))
        if period.starts:
            years = self.days[documents].astype("M8[Y]").astype(np.int64) + 1970
            edges = np.clip([years.min(), *period.starts, years.max() + 1], years.min(), years.max() + 1)
            return Groups([_years(first, end - 1) for first, end in pairwise(edges)][span.start : span.stop], members)
        return Groups([_name(period, number) for number in span], members)

    def _numbers(self, period: Period) -> tuple[np.ndarray, np.ndarray]:
        documents = np.flatnonzero(self.lengths >= PRECISION[period.unit])
        units = self.days[documents].astype(f"M8[{period.unit}]").astype(np.int64) + _ORIGINS[period.unit]
        return documents, np.searchsorted(period.starts, units, "right") if period.starts else units // period.length


_ORIGINS = {"Y": 1970, "M": 0, "D": 3}  # so that decades begin with a 0, and weeks on a Monday


def _years(first: int, last: int) -> str:
    return f"{first}–{last}" if last > first else str(first)


def _name(period: Period, number: int) -> str:
    first = number * period.length
    if period.unit == "Y":
        return _years(first, first + period.length - 1)
    if period == Period("M", 3):
        return f"{1970 + number // 4} Q{number % 4 + 1}"
    return str(np.array(first - _ORIGINS[period.unit]).astype(f"M8[{period.unit}]"))
