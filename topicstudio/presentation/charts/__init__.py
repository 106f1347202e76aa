"""Charts as data. Each kind of chart turns itself into marks, which the window and the reports draw alike.

A new kind is one module with a subclass of `Chart`. All strings are plain text.
"""

from topicstudio.presentation.charts.bars import Bars
from topicstudio.presentation.charts.bubbles import Bubbles
from topicstudio.presentation.charts.chart import Chart, Pick
from topicstudio.presentation.charts.cloud import Cloud
from topicstudio.presentation.charts.coefficients import Coefficients, Estimate
from topicstudio.presentation.charts.dots import Dots
from topicstudio.presentation.charts.grouped_bars import GroupedBars
from topicstudio.presentation.charts.heat import Heat
from topicstudio.presentation.charts.lines import Lines, Series
from topicstudio.presentation.charts.look import ACCENT, BARE, COMPACT, FULL, NEUTRAL, Look
from topicstudio.presentation.charts.sankey import Bar, Ribbon, Sankey
from topicstudio.presentation.charts.text import shortened

__all__ = [
    "ACCENT",
    "BARE",
    "COMPACT",
    "FULL",
    "NEUTRAL",
    "Bar",
    "Bars",
    "Bubbles",
    "Chart",
    "Cloud",
    "Coefficients",
    "Dots",
    "Estimate",
    "GroupedBars",
    "Heat",
    "Lines",
    "Look",
    "Pick",
    "Ribbon",
    "Sankey",
    "Series",
    "shortened",
]
