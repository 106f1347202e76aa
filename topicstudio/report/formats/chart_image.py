"""Draw a chart's scene with matplotlib, as SVG, PDF or PNG."""

import io
import math
import threading
import warnings
from collections.abc import Callable, Iterable
from functools import cache, singledispatch
from typing import Any

import matplotlib
import matplotlib.text
import numpy as np
from matplotlib import font_manager, patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import Affine2D

from topicstudio.presentation.charts import COMPACT, FULL, Chart, Look, shortened
from topicstudio.presentation.charts.marks import Area, Circle, Image, Line, Mark, Points, Rectangles, Ring, Text, Word
from topicstudio.presentation.charts.scene import Axis, ColourKey, Scale, Scene, extent
from topicstudio.presentation.fonts import CHINESE_FAMILY, THAI_FAMILY, THAI_FONT, chinese_font
from topicstudio.report.blocks import clean

# The sizes of figures are in inches.
WIDTH = 6.3
TALLEST = 8.4
SMALL = (3.2, 1.15)
DPI = 300
PIXEL = 0.65  # A pixel on the screen stands for this many points in print.
MOST_IN_LEGEND = 30
LEGEND_COLUMNS = 3
MOST_VECTOR_CELLS = 1500
STYLE: Any = {
    "font.family": [CHINESE_FAMILY, "DejaVu Sans", THAI_FAMILY],
    "font.size": 8.5,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "0.4",
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "0.9",
    "hatch.linewidth": 0.4,
    "legend.frameon": False,
    "svg.hashsalt": "topicstudio",
}
# Files carry no date, so that the same chart always gives the same bytes.
METADATA: dict[str, Any] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
    "png": {},
}
_one_at_a_time = threading.Lock()  # The settings and fonts of matplotlib are global.


@cache
def _add_font() -> None:
    font_manager.fontManager.addfont(chinese_font())
    font_manager.fontManager.addfont(THAI_FONT)


def render_chart(
    chart: Chart, kind: str, greyscale: bool = False, embedded: bool = False, small: bool = False
) -> bytes:
    """Return an "svg", "pdf" or "png" file. An SVG for a report keeps its links, and its text as text."""
    scene = chart.scene(Look(dress=COMPACT if small else FULL, printed=True, greyscale=greyscale))
    style = STYLE | {"svg.fonttype": "none" if embedded else "path"} | ({"font.size": 7} if small else {})
    picture = io.BytesIO()
    with _one_at_a_time, matplotlib.rc_context(style), warnings.catch_warnings(action="ignore", category=UserWarning):
        _add_font()
        _figure(scene, small, embedded).savefig(picture, format=kind, dpi=DPI, metadata=METADATA[kind])
    return picture.getvalue()


def _figure(scene: Scene, small: bool, with_links: bool) -> Figure:
    legend = scene.legend if len(scene.legend) <= MOST_IN_LEGEND and not small else ()
    if small:
        figure = Figure(SMALL)
        axes = figure.add_axes((0.12, 0.17, 0.86, 0.79))
    else:
        height = min(scene.inches_high, TALLEST) + 0.18 * math.ceil(len(legend) / LEGEND_COLUMNS)
        figure = Figure((WIDTH, height), layout="constrained")
        axes = figure.add_subplot(xlabel=_text(scene.x.label, 80), ylabel=_text(scene.y.label, 40))
    _set_axes(axes, scene, figure.get_figwidth())
    artists = {mark: _draw(mark, axes) for mark in scene.marks}
    for artist in artists.values():
        artist.set(zorder=2, in_layout=False)  # With one z-order, the marks are drawn in the scene's order.
        if not with_links:
            artist.set_url(None)
    if scene.labels:
        axes.add_artist(_Labels(axes, scene.labels))
    if scene.key:
        _add_key(axes, scene.key)
    if legend:
        samples: Any = [tuple(artists[mark] for mark in entry.marks) for entry in legend]
        figure.legend(
            samples,
            [_text(entry.name, 36) for entry in legend],
            loc="outside upper center",
            ncols=min(len(legend), LEGEND_COLUMNS),
            fontsize=8,
            columnspacing=1,
        )
    return figure


def _text(text: str, width: int) -> str:
    return shortened(clean(text), width)


def _set_axes(axes: Axes, scene: Scene, inches_wide: float) -> None:
    if scene.equal_scales:
        axes.update_datalim([(scene.x.low, scene.y.low), (scene.x.high, scene.y.high)])
        axes.margins(0.02)
        axes.set_aspect("equal", "datalim")
    else:
        axes.set(xlim=(scene.x.low, scene.x.high), ylim=(scene.y.low, scene.y.high))
    for drawn, spine, axis in ((axes.xaxis, axes.spines.bottom, scene.x), (axes.yaxis, axes.spines.left, scene.y)):
        drawn.set_visible(axis.is_shown)
        spine.set_visible(axis.is_shown)
        drawn.grid(axis.grid)
        if axis.percent:
            drawn.set_major_formatter(_formatter(axis))
        if axis.ticks or not axis.has_ticks:
            drawn.set_ticks(axis.ticks)
        elif axis.names and drawn is axes.xaxis:
            _name_columns(axes, axis, inches_wide)
        elif axis.names:
            drawn.set_tick_params(length=0, labelsize=7.5)
            drawn.set_ticks(-np.arange(len(axis.names)), [_text(name, 32) for name in axis.names])
        elif axis.lowest_tick > axis.low:
            ticks = np.array(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(axis.lowest_tick, axis.high))
            drawn.set_ticks(ticks[(ticks >= axis.lowest_tick) & (ticks <= axis.high)])
            spine.set_bounds(axis.lowest_tick, axis.high)
        else:
            drawn.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))


def _formatter(axis: Axis) -> FuncFormatter:
    return FuncFormatter(lambda value, _position: axis.format(value))


def _name_columns(axes: Axes, axis: Axis, inches_wide: float) -> None:
    """Name as many evenly spaced columns as there is room for."""
    names = [_text(name, 22) for name in axis.names]
    widest = max(len(name.encode("gb18030", "replace")) for name in names)
    room = int(0.7 * inches_wide / (0.062 * widest + 0.06))
    slanted = axis.slanted and len(names) > room
    step = math.ceil(len(names) / (30 if slanted else max(room, 1)))
    slant: Any = {"rotation": 60, "ha": "right", "rotation_mode": "anchor", "fontsize": 7.5} if slanted else {}
    axes.set_xticks(range(step // 2, len(names), step), names[step // 2 :: step], **slant)


def _add_key(axes: Axes, key: ColourKey) -> None:
    shades = ScalarMappable(Normalize(key.axis.low, key.axis.high), ListedColormap(key.colours))
    bar = axes.figure.colorbar(shades, ax=axes, format=_formatter(key.axis), label=key.axis.label, aspect=35, pad=0.02)
    bar.outline.set_visible(False)


class _Labels(Artist):
    """A scene's text, which is asked for once the layout has settled the scale."""

    zorder = 3

    def __init__(self, axes: Axes, labels: Callable[[Scale], Iterable[Text]]) -> None:
        super().__init__()
        self._labels = labels
        self._stamp = matplotlib.text.Text(va="center_baseline", transform=axes.transData, figure=axes.figure)
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        origin, unit = self._stamp.get_transform().transform([(0, 0), (1, 1)])
        for label in self._labels(Scale(*(unit - origin) / renderer.points_to_pixels(PIXEL))):
            # The bundled font has no bold face.
            self._stamp.set_text(clean(label.text))
            self._stamp.set_position((label.x, label.y))
            self._stamp.set_color(label.colour)
            self._stamp.set_fontsize(label.size * PIXEL)
            self._stamp.set_horizontalalignment(label.align)
            self._stamp.draw(renderer)


@singledispatch
def _draw(mark: Mark, axes: Axes) -> Artist:
    raise NotImplementedError(type(mark))


@_draw.register
def _line(line: Line, axes: Axes) -> Artist:
    colour = (line.colour, line.opacity)
    return axes.plot(line.x, line.y, color=colour, linewidth=line.width * PIXEL, linestyle=line.dash)[0]


@_draw.register
def _area(area: Area, axes: Axes) -> Artist:
    outline: Any = {"linewidth": 0} if area.hatch is None else {"linewidth": 0.3, "edgecolor": "k", "hatch": area.hatch}
    return axes.fill_between(area.x, area.low, area.high, facecolor=(area.colour, area.opacity), **outline)


@_draw.register
def _rectangles(rectangles: Rectangles, axes: Axes) -> Artist:
    boxes = rectangles.boxes[:, None]
    corners = boxes[..., :2] + boxes[..., 2:] * [(0, 0), (1, 0), (1, 1), (0, 1)]
    colour = (rectangles.colour, rectangles.opacity)
    return axes.add_collection(PolyCollection(list(corners), facecolor=colour, linewidth=0), autolim=False)


@_draw.register
def _circle(circle: Circle, axes: Axes) -> Artist:
    patch = patches.Circle(
        (circle.x, circle.y),
        circle.radius,
        facecolor=(circle.colour, circle.opacity),
        edgecolor=circle.outline,
        linewidth=circle.outline_width * PIXEL,
        url=circle.link,
    )
    return axes.add_artist(patch)


@_draw.register
def _points(points: Points, axes: Axes) -> Artist:
    colour = (points.colour, points.opacity)
    size = points.size * PIXEL
    return axes.plot(points.x, points.y, color=colour, linestyle="", marker=points.shape, ms=size, markeredgewidth=0)[0]


@_draw.register
def _ring(ring: Ring, axes: Axes) -> Artist:
    style: Any = {"markersize": ring.size * PIXEL, "markeredgewidth": ring.width * PIXEL, "fillstyle": "none"}
    return axes.plot(ring.x, ring.y, "o", color=(ring.colour, ring.opacity), **style)[0]


@_draw.register
def _image(image: Image, axes: Axes) -> Artist:
    rows, columns = image.colours.shape[:2]
    return axes.pcolormesh(
        np.arange(columns + 1) - 0.5,
        0.5 - np.arange(rows + 1),
        image.colours,
        rasterized=rows * columns > MOST_VECTOR_CELLS,
    )


@_draw.register
def _word(word: Word, axes: Axes) -> Artist:
    # This gives the outline at a font size of 100. Unlike `TextPath`, it accepts text that has no visible glyph.
    vertices, codes = text_to_path.get_text_path(font_manager.FontProperties(), clean(word.text))
    outline = Path(np.reshape(vertices, (-1, 2)), np.array(codes, Path.code_type))
    # The control points lie on the glyphs' extremes, and measuring them is far quicker than measuring the curves.
    corners = np.asarray(outline.vertices)[outline.codes != Path.CLOSEPOLY]
    left, right = extent(corners[:, 0])
    bottom, top = extent(corners[:, 1])
    place = Affine2D().translate(-(left + right) / 2, -(bottom + top) / 2)
    place.scale(word.zoom(right - left)).translate(word.x, word.y)
    colour = (word.colour, word.opacity)
    return axes.add_artist(patches.PathPatch(place.transform_path(outline), facecolor=colour, linewidth=0))
