"""Any chart, with its legend, tooltips and menu."""

import html
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QCursor, QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QLabel, QMenu, QToolTip, QWidget

from topicstudio.gui.theme import colours
from topicstudio.gui.widgets.basics import column, icon_button, label, plain_tooltip, popup_menu
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import _
from topicstudio.presentation.charts import FULL, Chart, Look, Pick, shortened
from topicstudio.presentation.charts.marks import Line, Ring
from topicstudio.presentation.charts.scene import LegendEntry, Scene

MOST_IN_LEGEND = 20


class ChartView(QWidget):
    picked = Signal(int, int)  # This gives the row and the column of a `Pick`.
    pick_menu_wanted = Signal(object, int)  # This gives a menu to add to, and the row under the pointer.
    figure_menu_wanted = Signal(object, object)  # This gives a menu to add to, and the chart.

    def __init__(self, name: str, dress: int = FULL) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.chart: Chart | None = None
        self.describe: Callable[[Pick], str] = lambda pick: pick.text
        self._dress = dress
        self._pressed_at = QPointF()
        self._view: Any = None  # The plot is made when it is first needed, so that the window opens at once.
        self.message = label(role="soft", wrap=True)
        self._legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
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
        self._keep_zoom = keep_zoom and self.chart is not None and not self._redraw.due
        self.chart = chart
        self.message.setText(instead)
        self._redraw.request()

    def pick_at(self, position: QPointF) -> Pick | None:
        """Return what lies at a position in this widget."""
        if self.chart and self._view:
            return self._view.pick_at(self.chart, position - QPointF(self._view.pos()))
        return None

    def place_of(self, x: float, y: float) -> QPointF:
        """Return the position in this widget of a point that is given in the chart's numbers."""
        return self._view.to_pixels().map(QPointF(x, y)) + QPointF(self._view.pos())

    def _draw(self) -> None:
        scene = self.chart.scene(Look(colours().ink, colours().soft, self._dress)) if self.chart else None
        self.message.setVisible(scene is None)
        self._legend.setText(_legend_html(scene) if scene and self._dress == FULL else "")
        self._legend.setVisible(bool(self._legend.text()))
        if scene and not self._view:
            from topicstudio.gui.charts.plot import Plot  # Importing pyqtgraph takes a moment.

            self._view = Plot()
            self._view.viewport().installEventFilter(self)
            self._column.addWidget(self._view, 1)
        if self._view:
            self._view.setVisible(scene is not None)
        if scene:
            self._view.draw(scene, self._dress, self._keep_zoom)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QHelpEvent) and (pick := self.pick_at(QPointF(event.pos() + self._view.pos()))):
            QToolTip.showText(event.globalPos(), plain_tooltip(self.describe(pick)), self)
            return True
        if isinstance(event, QMouseEvent):
            pick = self.pick_at(event.position() + QPointF(self._view.pos()))
            self.setCursor(Qt.CursorShape.PointingHandCursor if pick else Qt.CursorShape.ArrowCursor)
            if kind == QEvent.Type.MouseButtonPress:
                self._pressed_at = event.position()
            elif kind == QEvent.Type.MouseButtonDblClick and not pick:
                self.show_chart(self.chart)  # This zooms out.
            elif (
                kind == QEvent.Type.MouseButtonRelease
                and event.button() == Qt.MouseButton.LeftButton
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


def _legend_html(scene: Scene) -> str:
    if scene.key:
        return html.escape(scene.key.sentence)
    if len(scene.legend) > MOST_IN_LEGEND:
        return ""
    return "&nbsp;&nbsp; ".join(_entry_html(entry, 30 if len(scene.legend) < 9 else 15) for entry in scene.legend)


def _entry_html(entry: LegendEntry, width: int) -> str:
    """Word joiners keep the name on one line."""
    mark = entry.marks[0]
    symbol = "╌" if isinstance(mark, Line) and mark.dash != "solid" else "○" if isinstance(mark, Ring) else "●"
    name = "\u2060".join(html.escape(letter).replace(" ", "&nbsp;") for letter in shortened(entry.name, width))
    return f'<span style="color: {mark.colour}">{symbol}</span>&nbsp;{name}'
