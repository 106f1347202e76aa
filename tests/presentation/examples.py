"""Every kind of chart, made from the same generated values."""

from dataclasses import dataclass, replace

import numpy as np

from topicstudio.presentation.charts import (
    Bar,
    Bars,
    Bubbles,
    Chart,
    Cloud,
    Coefficients,
    Dots,
    Estimate,
    GroupedBars,
    Heat,
    Lines,
    Pick,
    Sankey,
    Series,
    sankey,
)
from topicstudio.presentation.charts.chart import ChartTable
from topicstudio.presentation.charts.marks import Area, Rectangles, Text
from topicstudio.presentation.charts.scene import Axis, Scene

RED = "#ff0000"
NAN = np.nan
ORDINARY = np.array([0.2, 0.4, 0.3, 0.5, 0.1, 0.35])

# Each case is the values and the half widths of their intervals.
DEGENERATE = {
    "empty": ([], []),
    "one point": ([0.3], [0.1]),
    "all unknown": ([NAN] * 3, [NAN] * 3),
    "constant": ([0.3] * 3, [0] * 3),
    "zero": ([0.0] * 3, [0] * 3),
    "no band": ([0.2, 0.4, 0.3], [NAN] * 3),
    "gaps": ([0.2, NAN, 0.3, 0.5, 0.1, 0.35], [0.1, NAN, 0.1, 0.1, NAN, 0.1]),
}


@dataclass(frozen=True)
class Ribbon(Chart):
    """A kind of chart that neither renderer has heard of."""

    def scene(self, look):
        x = np.linspace(0, 1, 20)
        marks = [Area(x, x**2, x**2 + 1, colour=RED), Rectangles(np.array([[1, 1, 0.1, 1]]), colour=look.ink)]
        return Scene(Axis(0, 2), Axis(0, 2), marks, lambda scale: [Text(self.title, 1.2, 1.5, look.ink, align="left")])

    def pick(self, x, y, scale):
        return Pick(0, 0, self.title)

    def table(self):
        return ChartTable(["name"], [[self.title]])


def charts_of(values=ORDINARY, margins=(0.05,) * 6):
    values = np.array(values, float)
    band = (values - margins, values + margins)
    x = np.arange(len(values))
    names = [f"<b>名 {place}" for place in x]
    counts = np.where(values > 0, 7, 0)
    series = [Series("a", RED, x, values, band), Series("b", "#00aa00", x, values / 2)]
    estimates = [Estimate(name, RED, place % 2 == 0, "p", [0.1] * place) for place, name in enumerate(names)]
    places = np.column_stack([values, x * values])
    shares = [0.5, *np.nan_to_num(values, posinf=1).clip(0, 1), 0.5]
    bars = [
        Bar(place > 0, share, f"<b>名 {place}", RED, "tip", place == 1, place == 2)
        for place, share in enumerate(shares)
    ]
    return {
        "trend": Lines("", "x", "y", series, names, counts, shares=True),
        "curve": Lines("", "x", "y", series[:1], marked=0, x_ticks=x.tolist()),
        "stack": Lines("", "x", "y", series, names, counts, shares=True, stacked=True),
        "heat": Heat("", "x", "y", names, names, np.tile(values, (len(x), 1)), counts),
        "bars": GroupedBars("", "x", "y", names, series),
        "coefficients": Coefficients("", "x", "y", estimates, values, band, 0),
        "thin": Lines("", "x", "y", [replace(series[0], thin=x == 1)], names, counts, shares=True),
        "parts": Bars("part", "x", "y", names, values, RED, "whole", 2 * values),
        "bubbles": Bubbles("", x.tolist(), names, [RED] * len(x), places, values / 2, 0),
        "dots": Dots("", [Series("a", RED, *places.T), Series("b", RED, x[:0], x[:0])], (0.3, 0.3)),
        "sankey": Sankey("", ["a", "b"], bars, [sankey.Ribbon(0, len(bars) - 1, 0.8)]),
        "cloud": Cloud("", names, values, np.column_stack([places, 3 * values, values]), RED),
    }


def degenerate_charts():
    yield from (Lines("", "x", "y", []), Lines("", "x", "y", [], stacked=True), Dots("", []))
    yield Cloud("", ["", "\x00", "\u200b"], np.ones(3), np.ones((3, 4)), RED)
    for values, margins in DEGENERATE.values():
        yield from charts_of(values, margins).values()


def coloured_pixels(image):
    """Count the pixels of an RGB image, from 0 to 255, that are far from any grey."""
    return int((np.ptp(image[..., :3].astype(int), axis=-1) > 50).sum())
