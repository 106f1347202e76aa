"""Any chart, with pyqtgraph's axes and zooming around its marks."""

import html
import math
from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QCursor, QFont, QHelpEvent, QMouseEvent, QPainter, QTransform
from PySide6.QtWidgets import QLabel, QMenu, QSizePolicy, QToolTip, QWidget

from topicstudio.gui.theme import colours, tint
from topicstudio.gui.widgets.basics import column, icon_button, label, plain_tooltip, popup_menu
from topicstudio.gui.widgets.chart_marks import HeatMarks, Marks, Pick, Scale, marks_of, paint_counts
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import _
from topicstudio.report.charts import Bars, Bubbles, Chart, Dots, Heat, Lines, legend, shortened

COUNTS_PART = 0.2  # of the marks' height
MOST_IN_LEGEND = 20
FULL, COMPACT, BARE = range(3)  # with everything, with only the ticks, or with only the marks


class _Axis(pg.AxisItem):
    names: Sequence[str] = ()
    fixed: Sequence[float] = ()
    shares, lowest = False, -math.inf

    def tickValues(self, low: float, high: float, size: float) -> list:
        if self.fixed:
            return [(1, list(self.fixed))]
        if not self.names:
            spacing, values = super().tickValues(low, high, size)[0]
            return [(spacing, [value for value in values if value >= self.lowest])]
        upright, metrics = self.orientation == "left", self.scene().views()[0].fontMetrics()
        needed = 14 if upright else metrics.horizontalAdvance(max(self.names, key=len)) + 4
        step = max(math.ceil(needed * (high - low) / max(size, 1)), 1)
        return [(step, [-place if upright else place for place in range(step // 2, len(self.names), step)])]

    def tickStrings(self, values: list, scale: float, spacing: float) -> list[str]:
        if self.names:
            return [self.names[abs(int(value))] for value in values]
        return [f"{100 * value:.4g}%" if self.shares else f"{value:,.7g}" for value in values]


class _Item(pg.GraphicsObject):
    marks: Marks | None = None
    counts: Any = None

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_details: object) -> None:
        if self.marks:
            scale, font = Scale(painter.transform()), QFont(painter.font())
            font.setPixelSize(11)
            painter.setTransform(QTransform())
            painter.setFont(font)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.marks.paint(painter, scale)
            if self.counts is not None:
                height = COUNTS_PART * (self.marks.y[1] - self.marks.y[0])
                paint_counts(painter, scale, self.counts, self.marks.y[0] - height, height)


class ChartView(QWidget):
    picked = Signal(int, int)  # see `Pick`
    pick_menu_wanted = Signal(object, int)  # a menu to add to, and the row under the pointer
    figure_menu_wanted = Signal(object, object)  # and the chart

    def __init__(self, name: str, dress: int = FULL) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.chart: Chart | None = None
        self.describe: Callable[[Pick], str] = lambda pick: pick.text
        self._dress, self._pressed_at = dress, QPointF()
        self._view: Any = None  # made when first needed, so that the window opens at once
        self.message, self._legend = (
            label(role="soft", wrap=True),
            QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True),
        )
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._legend.setProperty("role", "caption")
        self._legend.hide()
        self._column = column(self._legend, (self.message, 1), spacing=4)
        self.setLayout(self._column)
        self.save = icon_button(
            _("Save or copy the figure"), "download-simple", lambda: self._pop_up(popup_menu(self), QCursor.pos())
        )
        self.save.setParent(self)
        self.save.hide()
        self._redraw = WhenShown(self, self._draw)

    def show_chart(self, chart: Chart | None, instead: str = "", keep_zoom: bool = False) -> None:
        self.chart, self._keep_zoom = chart, keep_zoom and self.chart is not None and not self._redraw.due
        self.message.setText(instead)
        self._redraw.request()

    def pick_at(self, position: QPointF) -> Pick | None:
        """`position` is in this widget."""
        if not self.chart or not self._view:
            return None
        return self._item.marks.pick(position - QPointF(self._view.pos()), self._scale()) if self._item.marks else None

    def place_of(self, x: float, y: float) -> QPointF:
        return self._scale().transform.map(QPointF(x, y)) + QPointF(self._view.pos())

    def _scale(self) -> Scale:
        return Scale(self._item.deviceTransform(self._view.viewportTransform()))

    def _make_view(self) -> None:
        self._axes = {side: _Axis(side, maxTickLength=0) for side in ("left", "bottom")}
        self._view, self._item = pg.PlotWidget(background=None, enableMenu=False, axisItems=self._axes), _Item()
        self._view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._view.setAcceptDrops(False)
        self._view.hideButtons()
        self._view.addItem(self._item, ignoreBounds=True)
        self._view.viewport().installEventFilter(self)
        self._column.addWidget(self._view, 1)

    def _draw(self) -> None:
        chart = self.chart
        self.message.setVisible(chart is None)
        self._show_legend()
        if chart and not self._view:
            self._make_view()
        if self._view:
            self._view.setVisible(chart is not None)
        if not chart:
            return
        self._view.setBackground(colours().card)
        self._item.marks = marks = marks_of(chart)
        self._item.counts = getattr(chart, "counts", None) if self._dress == FULL else None
        has_axes, zooms = isinstance(chart, Lines | Heat | Bars), isinstance(chart, Bubbles | Dots)
        self._view.setAspectLocked(not has_axes)
        self._view.setMouseEnabled(zooms, zooms)
        for side, axis in self._axes.items():
            self._view.showAxis(side, has_axes and self._dress != BARE)
            if isinstance(chart, Lines | Heat | Bars):
                self._dress_axis(axis, chart, marks)
        below = COUNTS_PART * (marks.y[1] - marks.y[0]) * (self._item.counts is not None)
        if not self._keep_zoom:
            self._view.setRange(xRange=marks.x, yRange=(marks.y[0] - below, marks.y[1]), padding=0)
        self._item.update()

    def _dress_axis(self, axis: _Axis, chart: Lines | Heat | Bars, marks: Marks) -> None:
        upright, soft, font = axis.orientation == "left", colours().soft, QFont(self.font())
        font.setPixelSize(11)
        names = getattr(chart, "y_names" if upright else "x_names", ())
        room = self.width() // 24 if upright else max(self.width() // 10 // max(len(names), 1), 11)
        axis.names = [shortened(name, max(room, 18 if upright else 11)) for name in names]
        axis.fixed = () if upright else getattr(chart, "x_ticks", ())
        axis.shares = isinstance(chart, Bars) or (upright and getattr(chart, "shares", False))
        axis.lowest = marks.y[0] if upright else -math.inf
        axis.setStyle(tickFont=font, tickTextOffset=6, maxTickLevel=0, hideOverlappingLabels=not upright)
        axis.setTickDensity(1.5)
        axis.enableAutoSIPrefix(False)
        axis.setPen(tint(soft, 0))
        axis.setTickPen(QColor(soft))
        axis.setTextPen(QColor(soft))
        axis.setGrid(40 if not names and upright != isinstance(chart, Bars) else False)
        widest = max((self.fontMetrics().horizontalAdvance(name) for name in axis.names[:60]), default=0)
        if upright:
            axis.setWidth(0.88 * widest + 10 if names else 58 if self._dress == FULL else 40)
        titled = self._dress == FULL and not (upright and names)
        axis.setLabel(
            html.escape(chart.y_label if upright else chart.x_label) if titled else "",
            color=soft,
            **{"font-size": "12px"},
        )

    def _show_legend(self) -> None:
        series = legend(self.chart) if self.chart and self._dress == FULL else []
        entries = (
            f'<span style="color: {each.colour}">{"╌" if each.is_baseline else "●"}</span>&nbsp;'
            + "\u2060".join(
                html.escape(letter).replace(" ", "&nbsp;")
                for letter in shortened(each.name, 30 if len(series) < 9 else 15)
            )
            for each in series
        )
        self._legend.setText("&nbsp;&nbsp; ".join(entries) if len(series) <= MOST_IN_LEGEND else "")
        if isinstance(self.chart, Heat):
            self._legend.setText(_("Full colour is a share of {top:.0%}", top=HeatMarks(self.chart).top))
        self._legend.setVisible(bool(self._legend.text()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QHelpEvent) and (pick := self.pick_at(QPointF(event.pos() + self._view.pos()))):
            QToolTip.showText(event.globalPos(), plain_tooltip(self.describe(pick)), self)
            return True
        if isinstance(event, QMouseEvent):
            pick, left = (
                self.pick_at(event.position() + QPointF(self._view.pos())),
                event.button() == Qt.MouseButton.LeftButton,
            )
            self.setCursor(Qt.CursorShape.PointingHandCursor if pick else Qt.CursorShape.ArrowCursor)
            if kind == QEvent.Type.MouseButtonPress:
                self._pressed_at = event.position()
            elif kind == QEvent.Type.MouseButtonDblClick and not pick:
                self.show_chart(self.chart)  # zooms out
            elif (
                kind == QEvent.Type.MouseButtonRelease
                and left
                and pick
                and (event.position() - self._pressed_at).manhattanLength() < 5
            ):
                self.picked.emit(pick.row, pick.column)
        return False

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = popup_menu(self)
        if pick := self.pick_at(QPointF(event.pos())):
            self.pick_menu_wanted.emit(menu, pick.row)
        self._pop_up(menu, event.globalPos())

    def _pop_up(self, menu: QMenu, place: QPoint) -> None:
        if self.chart:
            self.figure_menu_wanted.emit(menu, self.chart)
            menu.popup(place)

    def enterEvent(self, event: QEvent) -> None:
        self.save.move(self.width() - self.save.sizeHint().width(), 0)
        self.save.raise_()
        self.save.setVisible(self.chart is not None)

    def leaveEvent(self, event: QEvent) -> None:
        self.save.hide()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and vars(self).get("chart"):
            self.show_chart(self.chart, keep_zoom=True)
