"""Group documents by period, or by a label or another value."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from topicstudio.messages import InputError, _

MOST_PERIODS = 1000
SUGGESTED_PERIODS = 40
FEW_PERIODS = 12  # This many periods may be suggested however few the documents are.
JUDGED_PERIODS = 60
PRECISION = {"Y": 4, "M": 7, "D": 10}  # An ISO date needs this many characters to name a year, month or day.


@dataclass(frozen=True)
class Groups:
    names: list[str]
    members: list[np.ndarray]  # These are the positions of each group's documents. A period may have none.

    @classmethod
    def by_value(cls, values: Iterable[tuple[int, str]]) -> Self:
        """Group pairs of a document and one of its values, with the largest group first."""
        groups: dict[str, list[int]] = {}
        for document, value in values:
            if value := value.strip():
                groups.setdefault(value, []).append(document)
        names = sorted(groups, key=lambda name: (-len(groups[name]), name))
        return cls(names, [np.array(groups[name]) for name in names])

    @property
    def sizes(self) -> np.ndarray:
        return np.array([len(members) for members in self.members], np.int64)

    def crossed(self, other: Groups) -> Groups:
        """Return each of these groups divided by the other groups, in that order. Some may be empty."""
        return Groups(
            [f"{name} · {part}" for name in self.names for part in other.names],
            [own[np.isin(own, theirs, kind="table")] for own in self.members for theirs in other.members],
        )

    def widened(self, window: int) -> Groups:
        """Return periods that also hold their neighbours' documents, `window` periods in all. Empty ones stay so."""
        reach = window // 2
        members = [
            np.concatenate(self.members[max(place - reach, 0) : place + reach + 1]) if len(own) and reach else own
            for place, own in enumerate(self.members)
        ]
        return Groups(self.names, members)

    def largest(self, count: int) -> Groups:
        """Return the largest groups, in the order that they have here."""
        kept = np.sort(np.argsort(-self.sizes, kind="stable")[:count]).tolist()
        return Groups([self.names[place] for place in kept], [self.members[place] for place in kept])

    def among(self, chosen: np.ndarray, most: int | None = None) -> Groups:
        """Return the first `most` groups, with only the documents for which `chosen` is true."""
        return Groups(self.names[:most], [members[chosen[members]] for members in self.members[:most]])


@dataclass(frozen=True)
class Period:
    unit: str = "Y"  # It is "Y" for years, "M" for months or "D" for days.
    length: int = 1
    starts: tuple[int, ...] = ()  # If given, a new period begins in each of these years, whatever the length.


PERIODS = (Period("D"), Period("D", 7), Period("M"), Period("M", 3), *(Period("Y", n) for n in (1, 5, 10, 25, 100)))


def fractional_years(dates: Sequence[str]) -> np.ndarray:
    """Return ISO dates in years, with any time of day, or NaN for "". A month or a year stands for its middle."""
    lengths = np.fromiter(map(len, dates), np.int64, len(dates))
    return _in_years(np.array(dates, "M8[s]").astype(np.int64) / 86400, lengths)


def _in_years(days: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    middles = np.select([lengths == 4, lengths == 7], [182, 15], 0)
    return np.where(lengths > 0, 1970 + (days + middles) / 365.2425, np.nan)


class Dates:
    def __init__(self, dates: Sequence[str]) -> None:
        """Each date is "", or a year, a month or a day in ISO form."""
        self.lengths = np.fromiter(map(len, dates), np.int64, len(dates))
        parts = (np.array(dates[first : first + 20_000], "M8[D]") for first in range(0, len(dates), 20_000))
        self.days = np.concatenate(list(parts))

    def take(self, positions: np.ndarray) -> Dates:
        taken = copy(self)
        taken.lengths = self.lengths[positions]
        taken.days = self.days[positions]
        return taken

    def years(self) -> np.ndarray:
        """Return the days as `fractional_years` would."""
        return _in_years(self.days.astype(np.int64), self.lengths)

    def suggested_period(self) -> Period:
        """Return the shortest period that makes a readable chart, with a few documents in each or else no gap."""
        most = min(SUGGESTED_PERIODS, max(np.count_nonzero(self.lengths) / 3, FEW_PERIODS))
        suggested = PERIODS[-1]
        points = 0
        for period, _documents, numbers in self._usable():
            span = np.ptp(numbers) + 1
            filled = int(np.count_nonzero(np.bincount(numbers - numbers.min())))
            is_readable = span <= most or filled == span <= SUGGESTED_PERIODS
            # A longer period is better if it has as many points and only closes gaps, as years do for annual reports.
            if (is_readable and not points) or (filled == points > 1 and period.length == 1):
                suggested = period
                points = filled
        return suggested

    def judged_periods(self) -> list[np.ndarray]:
        """Return the documents of each period by which changes are judged, whatever periods a chart shows."""
        for _period, documents, numbers in self._usable():
            if len(found := np.unique(numbers)) <= JUDGED_PERIODS:
                return [documents[numbers == number] for number in found]
        return []

    def _usable(self) -> Iterator[tuple[Period, np.ndarray, np.ndarray]]:
        """Yield the periods that nearly all dates are exact enough for, shortest first, each with its `_numbers`."""
        for period in PERIODS:
            documents, numbers = self._numbers(period)
            if len(documents) >= max(0.9 * np.count_nonzero(self.lengths), 1):
                yield period, documents, numbers

    def groups(self, period: Period) -> Groups:
        """Return every period from the first to the last. A date that is too vague for them is in none."""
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
        """Return the documents whose dates are exact enough, and the number of the period that each is in."""
        documents = np.flatnonzero(self.lengths >= PRECISION[period.unit])
        units = self.days[documents].astype(f"M8[{period.unit}]").astype(np.int64) + _ORIGINS[period.unit]
        return documents, np.searchsorted(period.starts, units, "right") if period.starts else units // period.length


_ORIGINS = {"Y": 1970, "M": 0, "D": 3}  # These make decades begin with a 0, and weeks on a Monday.


def _years(first: int, last: int) -> str:
    return f"{first}–{last}" if last > first else str(first)


def _name(period: Period, number: int) -> str:
    first = number * period.length
    if period.unit == "Y":
        return _years(first, first + period.length - 1)
    if period == Period("M", 3):
        return f"{1970 + number // 4} Q{number % 4 + 1}"
    return str(np.array(first - _ORIGINS[period.unit]).astype(f"M8[{period.unit}]"))
