"""A grid of shares, each shown by the strength of a colour."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicstudio.messages import _
from topicstudio.presentation.charts.chart import Chart, ChartTable, Pick, Row
from topicstudio.presentation.charts.counts import describe_count, veiled, with_counts
from topicstudio.presentation.charts.look import ACCENT, Look
from topicstudio.presentation.charts.marks import Image, Text
from topicstudio.presentation.charts.scene import Axis, ColourKey, Scale, Scene, extent
from topicstudio.presentation.charts.text import shortened

# In print, the colour passes through these shades on its way from a share of 0 to the highest.
BLUES = ("#f3f8fe", "#c3daee", "#6aabd6", "#226fb4", "#0a306a")
GREYS = ("#f7f7f7", "#000000")
SMALLEST_NUMBERS = 8  # Cells that have no room for numbers of this many pixels show only their colour.


@dataclass(frozen=True)
class Heat(Chart):
    x_label: str
    y_label: str
    x_names: Sequence[str]
    y_names: Sequence[str]
    values: np.ndarray  # There is a row for each of `y_names`, and an unknown share is NaN.
    counts: np.ndarray | None = None  # This is the number of documents in each column.
    thin: np.ndarray | None = None  # These columns have too few documents to set the scale.
    marked: np.ndarray | None = None  # The numbers of these cells get an asterisk.
    spec: str = ".0%"  # This is the format of the numbers. Without a percent sign, they are similarities.

    @property
    def top(self) -> float:
        """The share that has the full colour."""
        return extent(self.values if self.thin is None else self.values[:, ~self.thin])[1] or 1.0

    def scene(self, look: Look) -> Scene:
        rows, columns = self.values.shape
        top = self.top
        colours = _colours(self.values / top, look)

        def labels(scale: Scale) -> Iterator[Text]:
            least = 0.005 if self.spec == ".0%" else 0  # A grid full of "0%" is harder to read than a blank one.
            size = min(11, scale.y / 1.15, scale.x / (0.62 * len(f"{top:{self.spec}}") + 0.5))
            for row, column in np.argwhere(self.values >= least).tolist() if size >= SMALLEST_NUMBERS else ():
                is_marked = self.marked is not None and bool(self.marked[row, column])
                is_dark = self.values[row, column] > 0.55 * top
                text = f"{self.values[row, column]:{self.spec}}" + "*" * is_marked
                yield Text(text, column, -row, "#ffffff" if is_dark else look.ink, size, bold=is_marked)

        is_share = self.spec.endswith("%")
        key = ColourKey(
            Axis(0, top, _("Share") if is_share else _("Similarity"), percent=is_share),
            _colours(np.linspace(0, 1, 256), look),
            _("Full colour is a share of {top:.0%}", top=top) if is_share else "",
        )
        scene = Scene(
            Axis(-0.5, max(columns, 1) - 0.5, self.x_label, self.x_names, slanted=True, has_ticks=columns > 0),
            Axis(0.5 - max(rows, 1), 0.5, self.y_label, self.y_names, has_ticks=rows > 0),
            [Image(colours)] if self.values.size else [],
            labels,
            key=key,
            inches_high=2.1 + 0.15 * rows,
        )
        scene = veiled(scene, self.thin)
        if not look.printed:
            return with_counts(scene, self.counts, look)
        if self.counts is None:
            return scene
        # Print has no tooltips, so each column's name gives its exact count.
        names = [f"{shortened(name, 14)} ({count:,})" for name, count in zip(self.x_names, self.counts, strict=True)]
        return replace(scene, x=replace(scene.x, names=names))

    def pick(self, x: float, y: float, scale: Scale) -> Pick | None:
        row = round(-y)
        column = round(x)
        if row not in range(len(self.y_names)) or column not in range(len(self.x_names)):
            return None
        if np.isnan(self.values[row, column]):
            return None
        spec = ".1%" if self.spec.endswith("%") else self.spec
        value = f"{self.x_label} {self.x_names[column]}: {self.values[row, column]:{spec}}"
        return Pick(row, column, f"{self.y_names[row]}\n{value}{describe_count(self.counts, column)}")

    def table(self) -> ChartTable:
        rows: list[Row] = [[name, *values] for name, values in zip(self.y_names, self.values.tolist(), strict=True)]
        if self.counts is not None:
            rows.append([_("Documents"), *self.counts.tolist()])
        return ChartTable([self.y_label, *self.x_names], rows)


def _colours(fractions: np.ndarray, look: Look) -> np.ndarray:
    """An unknown share is transparent, and a share of 0 keeps a trace of colour to tell it from that."""
    known = ~np.isnan(fractions)
    fractions = np.nan_to_num(fractions).clip(0, 1)
    shades = GREYS if look.greyscale else BLUES if look.printed else (ACCENT,)
    channels = np.array([list(bytes.fromhex(shade[1:])) for shade in shades]).T / 255
    red_green_blue = [np.interp(fractions, np.linspace(0, 1, len(shades)), channel) for channel in channels]
    # The window lets its own background show through, which suits both the light and the dark scheme.
    opacity = 1 if look.printed else 0.04 + 0.96 * fractions**0.7
    return np.stack([*red_green_blue, known * opacity], axis=-1)
