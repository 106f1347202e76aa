"""Cut time into stages. Each after the first is given by its start, which is a year, a month or a day in ISO form."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from topicstudio.analysis.findings.groups import PRECISION, Dates, Groups
from topicstudio.messages import InputError, _

MOST_STAGES = 12
USUAL_STAGES = 4
MOST_CUTS = 400  # A proposal chooses among at most this many places.
SMALLEST_STAGE = 1 / 3  # A proposed stage has at least this part of an equal share of the documents, where it can.
_DATE = re.compile(r"([-–—~至到]\s*)?(?<!\d)(\d{4})(?:[-/.年](\d\d?)(?!\d)(?:[-/.月](\d\d?)(?!\d))?)?(?!\d)")


def read_starts(text: str) -> tuple[str, ...]:
    """Read "1978, 1992", "1949–1977, 1978–1991" or "2015-02-20". A date after a dash ends a stage."""
    text = unicodedata.normalize("NFKC", text)
    starts = set()
    try:
        for dash, *parts in _DATE.findall(text):
            date = np.datetime64("-".join(part.zfill(2) for part in parts if part))
            starts.add(str(_moved(date, 1) if dash else date))
    except ValueError:
        starts.clear()
    if not starts or re.search(r"\d", _DATE.sub("", text)):
        raise InputError(
            _("Give the first year of each stage after the first, like 1978, 1992, or a day, like 2015-02-20.")
        )
    return tuple(sorted(starts, key=lambda start: (np.datetime64(start, "D"), start)))


def cut(dates: Dates, starts: Sequence[str]) -> Groups:
    """Return the stages. A date is in none if it is so vague that it might be in either of two."""
    documents = np.flatnonzero(dates.lengths)
    if not len(documents):
        return Groups([], [])
    unit: Any = next(unit for unit, length in PRECISION.items() if length >= max(map(len, starts), default=0))
    firsts = dates.days[documents]
    lasts = firsts.copy()
    for vague in "YM":
        is_vague = dates.lengths[documents] == PRECISION[vague]
        lasts[is_vague] = _moved(_moved(firsts[is_vague].astype(f"M8[{vague}]"), 1).astype("M8[D]"), -1)
    first = np.datetime64(firsts.min(), unit)
    end = _moved(np.datetime64(lasts.max(), unit), 1)
    # People often name the corpus's own first and last year too, which begin no further stage.
    cuts = np.setdiff1d(np.array([np.datetime64(start, unit) for start in starts], first.dtype), [first, end])
    numbers = cuts.astype("M8[D]").searchsorted(firsts, "right")
    is_sure = numbers == cuts.astype("M8[D]").searchsorted(lasts, "right")
    edges = np.clip(np.r_[first, cuts, end], first, end)
    return Groups(
        [
            _name(one, _moved(other, -1)) if one < other else _outside(cuts, place)
            for place, (one, other) in enumerate(pairwise(edges))
        ],
        [documents[is_sure & (numbers == number)] for number in range(len(cuts) + 1)],
    )


def _moved(dates: Any, steps: int) -> Any:
    """Move dates by whole years, months or days, whichever is their own unit."""
    unit: Any = np.datetime_data(dates.dtype)
    return dates + np.timedelta64(steps, unit)


def _name(first: np.datetime64, last: np.datetime64) -> str:
    return str(first) if first == last else f"{first}–{last}" if len(str(first)) == 4 else f"{first} – {last}"


def _outside(cuts: np.ndarray, stage: int) -> str:
    """Name a stage that lies before or after all of the documents by the limits that were typed for it."""
    return f"{cuts[stage - 1] if stage else ''}–{_moved(cuts[stage], -1) if stage < len(cuts) else ''}"


def propose(dates: Dates, count: int, shares: np.ndarray | None = None) -> tuple[str, ...]:
    """Return the starts of at most `count` stages.

    With the documents' topic `shares`, they are the stages within which those vary least, by Hellinger distance.
    Without, they have equal numbers of documents, as nearly as the dates allow.
    """
    documents, units = _in_units(dates, count)
    places, numbers = np.unique(units, return_inverse=True)
    step = -(-len(places) // MOST_CUTS) or 1
    places = places[::step]
    numbers //= step
    count = min(count, len(places))
    if count < 2:
        return ()
    sizes = np.r_[0, np.bincount(numbers).cumsum()]
    spans = np.maximum(sizes - sizes[:, None], 0)  # This counts the documents from one place to another.
    costs = np.square(spans - sizes[-1] / count)
    if shares is not None:
        sums = np.array([np.bincount(numbers, np.sqrt(column[documents])) for column in shares.T]).T
        sums = np.vstack([np.zeros(shares.shape[1]), sums.cumsum(axis=0)])
        explained = np.array([np.square(sums - row).sum(axis=1) for row in sums]) / np.maximum(spans, 1)
        costs = np.maximum(SMALLEST_STAGE * sizes[-1] / count - spans, 0) * 1e3 - explained
    return tuple(str(places[place]) for place in _cheapest_cuts(np.where(spans > 0, costs, np.inf), count))


def _in_units(dates: Dates, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the dated documents with their years, or with their months or days if years leave too little choice."""
    documents = np.flatnonzero(dates.lengths)
    units = dates.days[documents].astype("M8[Y]")
    for unit in "MD":
        exact = np.flatnonzero(dates.lengths >= PRECISION[unit])
        if len(np.unique(units)) < 2 * count and len(exact) >= 0.9 * np.count_nonzero(dates.lengths):
            documents = exact
            units = dates.days[exact].astype(f"M8[{unit}]")
    return documents, units


def _cheapest_cuts(costs: np.ndarray, count: int) -> list[int]:
    """Cut a row of places into `count` parts by dynamic programming. A part from `i` up to `j` costs `costs[i, j]`."""
    totals = costs[0]
    choices = []
    for _part in range(count - 1):
        candidates = totals[:, None] + costs
        choices.append(candidates.argmin(axis=0))
        totals = candidates.min(axis=0)
    cuts = [len(costs) - 1]
    for best in reversed(choices):
        cuts.insert(0, int(best[cuts[0]]))
    return cuts[:-1]
