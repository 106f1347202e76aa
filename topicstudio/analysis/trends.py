"""Topics' mean shares in groups of documents, and their slopes over time. Each document counts once."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from topicstudio.analysis.groups import Groups

RESAMPLES = 1000
MOST_BAGS = 250  # a larger group is dealt at random into this many bags, which are resampled whole
ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class Breakdown:
    """The arrays are (groups, topics). A mean needs one document and a 95% interval two, or else they are NaN."""

    groups: Groups
    means: np.ndarray
    lows: np.ndarray
    highs: np.ndarray

    def highest(self, topic: int, count: int) -> "Breakdown":
        """The groups that have most of a topic."""
        rows = np.argsort(-self.means[:, topic], kind="stable")[:count]
        groups = Groups([self.groups.names[row] for row in rows], [self.groups.members[row] for row in rows])
        return Breakdown(groups, self.means[rows], self.lows[rows], self.highs[rows])


@dataclass(frozen=True)
class Slopes:
    """Each topic's change in share in so many `years`, along the line of least squares."""

    years: float
    changes: np.ndarray
    margins: np.ndarray  # of a 95% interval

    @property
    def directions(self) -> np.ndarray:
        """1 for rising, -1 for falling, and 0 where the interval includes no change."""
        return np.sign(self.changes) * (np.abs(self.changes) > self.margins + 1e-9)


def break_down(shares: np.ndarray, groups: Groups) -> Breakdown:
    results = np.full((3, len(groups.names), shares.shape[1]), np.nan)
    for group, members in enumerate(groups.members):
        if len(members) > 1:
            results[:, group] = _bootstrap(shares, members)
        elif len(members):
            results[0, group] = shares[members[0]]
    return Breakdown(groups, *results)


@lru_cache(maxsize=16)
def _draws(count: int) -> np.ndarray:
    """(count, resamples): how often each of so many things is drawn."""
    picks = np.random.PCG64(count).random_raw((count, RESAMPLES)) % np.uint64(count)
    cells = picks.astype(np.int64) * RESAMPLES + np.arange(RESAMPLES)
    return np.bincount(cells.ravel(), minlength=count * RESAMPLES).reshape(count, -1).astype(np.float64)


def _bootstrap(shares: np.ndarray, members: np.ndarray) -> list[np.ndarray]:
    """The mean, and Hesterberg's expanded percentile interval, since the plain one is too narrow for few documents."""
    from scipy.special import ndtr, stdtrit

    count = min(len(members), MOST_BAGS)
    shuffled = members[np.argsort(np.random.PCG64(0).random_raw(len(members)))]
    bags = [shuffled[bag::count] for bag in range(count)]
    sums, sizes = np.array([shares[bag].sum(axis=0, dtype=np.float64) for bag in bags]), [len(bag) for bag in bags]
    means = np.sort(sums.T @ _draws(count) / (sizes @ _draws(count)))
    tail = int(RESAMPLES * ndtr(np.sqrt(count / (count - 1)) * stdtrit(count - 1, 0.025)))
    return [sums.sum(axis=0) / len(members), means[:, tail], means[:, -1 - tail]]


def fit_slopes(shares: np.ndarray, times: np.ndarray) -> Slopes | None:
    """Documents whose time is NaN are left out. The errors are robust to unequal spread (HC1)."""
    from scipy.special import stdtrit

    dated = np.flatnonzero(~np.isnan(times))
    if len(dated) < 3 or not np.ptp(times[dated]):
        return None
    years = 10 if np.ptp(times[dated]) > 50 else 1 if np.ptp(times[dated]) > 1.5 else 1 / 12
    offsets = (times[dated] - times[dated].mean()) / years
    parts = [slice(first, first + ROWS_AT_ONCE) for first in range(0, len(dated), ROWS_AT_ONCE)]
    spread, weights = offsets @ offsets, np.stack([np.full(len(dated), 1 / len(dated)), offsets / (offsets @ offsets)])
    means, slopes = np.sum([weights[:, part] @ shares[dated[part]] for part in parts], axis=0)
    errors = sum(
        np.square(offsets[part]) @ np.square(shares[dated[part]] - means - offsets[part, None] * slopes)
        for part in parts
    )
    freedom = len(dated) - 2
    return Slopes(years, slopes, stdtrit(freedom, 0.975) * np.sqrt(errors * len(dated) / freedom) / spread)
