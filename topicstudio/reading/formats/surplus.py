"""Fit a row that has more cells than its header, where the other rows show which cells belong together."""

import re
from collections.abc import Sequence

import numpy as np

LEAST_COLUMNS = 5  # With fewer columns, too little shows where the surplus lies.


def _shape(cell: str) -> tuple[str, int]:
    """Return the kinds of a cell's first characters, and its rough length."""
    kinds = re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", cell.strip()[:40]))[:3]
    return kinds if " " not in cell.strip() else "words", len(cell).bit_length() // 2


class Realigner:
    def __init__(self, rows: Sequence[Sequence[str]], width: int, text_column: int) -> None:
        """The rows are a sample of the table's."""
        regular = [row for row in rows if len(row) == width]
        longer = [row for row in rows if len(row) > width]
        self._shapes = [{_shape(row[column]) for row in regular} for column in range(width)]
        self._text_column = text_column
        # If most rows are too long, the program that wrote them has shifted them all at the same place.
        self._common_scores = np.sum(list(map(self._scores, longer)), axis=0) if len(longer) > len(regular) else None

    def _scores(self, cells: Sequence[str]) -> list[int]:
        """Return how many cells look like those of their columns, if the surplus follows each column in turn."""
        shapes = list(map(_shape, cells))
        extra = len(cells) - len(self._shapes)
        fittings = (shapes[: place + 1] + shapes[place + 1 + extra :] for place in range(len(self._shapes)))
        return [sum(map(set.__contains__, self._shapes, fitting, strict=True)) for fitting in fittings]

    def fitted(self, cells: Sequence[str]) -> list[str] | None:
        """Join the surplus into one column, unless it may belong to the text, or to either side of the text."""
        scores = np.array(self._scores(cells) if self._common_scores is None else self._common_scores)
        best = np.flatnonzero(scores == scores.max()).tolist()
        if len(scores) < LEAST_COLUMNS or best[0] <= self._text_column <= best[-1]:
            return None
        end = best[0] + 1 + len(cells) - len(scores)
        return [*cells[: best[0]], "; ".join(filter(None, cells[best[0] : end])), *cells[end:]]
