"""Order the bars of a Sankey diagram within their columns, so that few ribbons cross."""

from collections.abc import Sequence

import numpy as np

SWEEPS = 8


def untangled(columns: Sequence[int], edges: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Return each column's bars from top to bottom. Bar `i` is in `columns[i]`, and an edge leads to the next column.

    This is the barycentre method: sweep to and fro, move each bar to the mean place of its partners, and keep the best.
    """
    order = [[bar for bar, own in enumerate(columns) if own == column] for column in range(max(columns) + 1)]
    partners: list[list[list[int]]] = [[[] for _bar in columns] for _direction in range(2)]
    for source, target in edges:
        partners[0][target].append(source)
        partners[1][source].append(target)
    best = order
    for sweep in range(SWEEPS):
        order = list(order)
        for column in range(1, len(order)) if sweep % 2 == 0 else range(len(order) - 2, -1, -1):
            places = _places(order, len(columns))
            wanted = {bar: places[partners[sweep % 2][bar] or [bar]].mean() for bar in order[column]}
            order[column] = sorted(wanted, key=wanted.__getitem__)
        best = min(best, order, key=lambda each: crossings(each, columns, edges))
    return best


def crossings(order: Sequence[Sequence[int]], columns: Sequence[int], edges: Sequence[tuple[int, int]]) -> int:
    sources, targets = np.array(edges, np.int64).reshape(-1, 2).T
    places = _places(order, len(columns))
    gaps = np.array(columns)[sources]
    is_above = places[sources, None] < places[sources]
    return int(np.count_nonzero((gaps[:, None] == gaps) & is_above & (places[targets, None] > places[targets])))


def _places(order: Sequence[Sequence[int]], count: int) -> np.ndarray:
    """Return how far down its column each bar is, from 0 to 1."""
    places = np.zeros(count)
    for bars in order:
        places[bars] = (np.arange(len(bars)) + 0.5) / len(bars)
    return places
