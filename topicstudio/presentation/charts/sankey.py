"""A Sankey diagram: a column of bars for each stage, with ribbons between neighbouring columns.

Heights are measured in slots. Every bar has at least one slot to itself, which holds its label.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicstudio.messages import _
from topicstudio.presentation.charts.chart import Chart, ChartTable, Pick, Row
from topicstudio.presentation.charts.look import Look
from topicstudio.presentation.charts.marks import Area, PlainMark, Points, Rectangles, Ring, Text
from topicstudio.presentation.charts.sankey_order import untangled
from topicstudio.presentation.charts.scene import Axis, LegendEntry, Scale, Scene
from topicstudio.presentation.charts.text import wrapped

BAR, RIBBON = range(2)  # A pick's column says which of these it is.
GAP = 0.12
FULL_RIBBON = 1.1  # A ribbon of the strength 1 is this many slots wide.
BAR_WIDTH = 0.01  # This is a part of the whole diagram's width.
SLOT_PIXELS = 14  # The window gives a slot at least this height, which holds one line.
SLOT_INCHES = 0.235
LETTER_WIDTH = 0.56  # This is a part of the font's size.
LINE_HEIGHT = 1.15
_ALONG = np.linspace(0, 1, 25)


@dataclass(frozen=True)
class Bar:
    column: int
    share: float
    name: str
    colour: str
    tip: str
    is_new: bool = False
    ends: bool = False


@dataclass(frozen=True)
class Ribbon:
    source: int  # This and the target count the bars.
    target: int
    strength: float  # It lies between 0 and 1.


@dataclass(frozen=True)
class Sankey(Chart):
    column_names: Sequence[str]
    bars: Sequence[Bar]
    ribbons: Sequence[Ribbon]
    followed: Collection[int] = ()  # In the window these bars stand out, and so do the ribbons between them.
    chosen: int | None = None

    @cached_property
    def _order(self) -> list[list[int]]:
        return untangled([bar.column for bar in self.bars], [(each.source, each.target) for each in self.ribbons])

    @cached_property
    def _heights(self) -> np.ndarray:
        return np.array([bar.share for bar in self.bars]) * max(map(len, self._order))

    @cached_property
    def _slots(self) -> np.ndarray:
        return np.maximum(self._heights, 1) + GAP

    @cached_property
    def height(self) -> float:
        """The height of the tallest column, in slots."""
        return float(max(self._slots[bars].sum() for bars in self._order))

    @cached_property
    def middles(self) -> np.ndarray:
        """The y of each bar's middle. Every column is spread over the whole height, from 0 downwards."""
        middles = np.zeros(len(self.bars))
        for bars in self._order:
            slots = self._slots[bars] + (self.height - self._slots[bars].sum()) / len(bars)
            middles[bars] = slots / 2 - slots.cumsum()
        return middles

    @property
    def _bar_width(self) -> float:
        return BAR_WIDTH * len(self.column_names)

    @cached_property
    def _outlines(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The x, and the lower and the upper edge, of each ribbon. It narrows at an end only to fit its bar."""
        ends = np.array([(each.source, each.target) for each in self.ribbons], np.int64).reshape(-1, 2)
        widths = FULL_RIBBON * np.array([each.strength for each in self.ribbons])
        end_widths = np.zeros(ends.shape)
        end_middles = np.zeros(ends.shape)
        for side in (0, 1):
            for bar in np.unique(ends[:, side]):
                own = np.flatnonzero(ends[:, side] == bar)
                own = own[np.argsort(self.middles[ends[own, 1 - side]])]
                fitted = end_widths[own, side] = widths[own] * min(1, self._heights[bar] / widths[own].sum())
                end_middles[own, side] = self.middles[bar] + fitted.cumsum() - (fitted + fitted.sum()) / 2
        eased = _ALONG**2 * (3 - 2 * _ALONG)
        outlines = []
        for (source, _target), width, fitted, (start, end) in zip(ends, widths, end_widths, end_middles, strict=True):
            x = self.bars[source].column + self._bar_width + _ALONG * (1 - self._bar_width)
            half = (width + (fitted[0] - width) * (1 - _ALONG) ** 5 + (fitted[1] - width) * _ALONG**5) / 2
            middle = start + (end - start) * eased
            outlines.append((x, middle - half, middle + half))
        return outlines

    def scene(self, look: Look) -> Scene:
        followed = set(self.followed if self.followed and not look.printed else range(len(self.bars)))
        marks: list[PlainMark] = []
        for ribbon, outline in zip(self.ribbons, self._outlines, strict=True):
            opacity = 0.3 if {ribbon.source, ribbon.target} <= followed else 0.1
            marks.append(Area(*outline, colour=look.colour(self.bars[ribbon.source].colour, 3), opacity=opacity))
        for place, bar in enumerate(self.bars):
            box = np.array(
                [[bar.column, self.middles[place] - self._heights[place] / 2, self._bar_width, self._heights[place]]]
            )
            marks.append(Rectangles(box, colour=look.colour(bar.colour, 2), opacity=1 if place in followed else 0.45))
        legend = list(self._event_marks(look))
        marks += [mark for entry in legend for mark in entry.marks]

        def labels(scale: Scale) -> Iterator[Text]:
            for column, name in enumerate(self.column_names):
                size = min(12, scale.x / (LETTER_WIDTH * (len(name) + 1)))
                yield Text(name, column, 11 / scale.y, look.ink, size, "left", bold=True)
            size = min(11, scale.y / LINE_HEIGHT)
            letters = int((scale.x * (1 - self._bar_width) - 12) / (LETTER_WIDTH * size))
            line = LINE_HEIGHT * size / scale.y
            for place, bar in enumerate(self.bars):
                lines = wrapped(bar.name, letters, min(int(self._slots[place] / line), 3))
                ink = look.ink if place in followed else look.soft
                for number, text in enumerate(lines):
                    y = self.middles[place] + ((len(lines) - 1) / 2 - number) * line
                    x = bar.column + self._bar_width + 3 / scale.x
                    yield Text(text, x, y, ink, size, "left", bold=place == self.chosen)

        return Scene(
            Axis(-1.6 * self._bar_width, len(self.column_names), is_shown=False),
            Axis(-self.height, max(0.05 * self.height, 0.7), is_shown=False),
            marks,
            labels,
            legend,
            inches_high=max(SLOT_INCHES * self.height, 3),
        )

    def _event_marks(self, look: Look) -> Iterator[LegendEntry]:
        x = np.array([bar.column for bar in self.bars]) - 0.7 * self._bar_width
        if new := [place for place, bar in enumerate(self.bars) if bar.is_new]:
            yield LegendEntry(_("New topic"), [Points(x[new], self.middles[new], 5, colour=look.ink)])
        ending = [place for place, bar in enumerate(self.bars) if bar.ends]
        if rings := [Ring(x[place], self.middles[place], 8, 1, colour=look.ink) for place in ending]:
            yield LegendEntry(_("Topic that ends"), rings)

    def pick(self, x: float, y: float, scale: Scale) -> Pick | None:
        """A bar and the start of its label come before a ribbon, and the rest of its label comes after."""
        beside = [
            place
            for place, bar in enumerate(self.bars)
            if -0.1 <= x - bar.column < 0.9 and abs(y - self.middles[place]) <= self._slots[place] / 2
        ][:1]
        if not beside or x - self.bars[beside[0]].column > 0.5:
            for place, (ribbon, (along, low, high)) in enumerate(zip(self.ribbons, self._outlines, strict=True)):
                if along[0] <= x <= along[-1] and np.interp(x, along, low) <= y <= np.interp(x, along, high):
                    names = f"{self.bars[ribbon.source].name} → {self.bars[ribbon.target].name}"
                    return Pick(place, RIBBON, f"{names}\n{_('Similarity')}: {ribbon.strength:.2f}")
        return Pick(beside[0], BAR, self.bars[beside[0]].tip) if beside else None

    def table(self) -> ChartTable:
        rows: list[Row] = [(bar.name, bar.share, None, None) for bar in self.bars]
        rows += [
            (self.bars[each.source].name, None, self.bars[each.target].name, each.strength) for each in self.ribbons
        ]
        return ChartTable([_("Topic"), _("Share"), _("To"), _("Similarity")], rows)
