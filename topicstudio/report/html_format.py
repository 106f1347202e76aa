"""A report as one HTML file that makes no request."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from topicstudio.messages import RESOURCES
from topicstudio.report.model import Report


@dataclass(frozen=True)
class Axis:
    """Round ticks around some values, and the place of a value between two pixels."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> "Axis":
        low, high = min(values), max(values)
        rough = max(high - low, 0.01) / 6
        power = 10 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        first = math.floor(low / step)
        return cls(
            [round(tick * step, 6) for tick in range(first, max(math.ceil(high / step), first + 1) + 1)], start, end
        )

    def place(self, value: float) -> float:
        return round(
            self.start + (self.end - self.start) * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1
        )


def render_html(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda part: type(part).__name__
    return environment.get_template("report.html").render(report=report, axis=Axis.around)
