"""A table of any length, which asks only for the cells that it shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from topicstudio.gui.theme import colours
from topicstudio.gui.widgets.basics import plain_tooltip
from topicstudio.gui.widgets.cells import LEFT, draw_text

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
PADDING = 8


@dataclass(frozen=True)
class Column:
    """The functions take an item's number, which stays the same when rows are sorted."""

    title: str
    text: Callable[[int], str]  # also for tooltips, copying and screen readers
    width: int = 0  # 0: share what is left
    align: Qt.AlignmentFlag = LEFT
    paint: Callable[[QPainter, QRect, int], object] | None = None
    tip: str = ""


class _Model(QAbstractTableModel):
    columns: Sequence[Column] = ()
    items = np.arange(0)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = self.columns[index.column()].text(int(self.items[index.row()]))
        return text if role == Role.DisplayRole else plain_tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        column = self.columns[section]
        answers: dict[int, Any] = {
            Role.DisplayRole: column.title,
            Role.ToolTipRole: column.tip,
            Role.TextAlignmentRole: column.align | Qt.AlignmentFlag.AlignVCenter,
        }
        return answers.get(role)


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, item = self._model.columns[index.column()], int(self._model.items[index.row()])
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().selected))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_HasFocus and option.state & QStyle.StateFlag.State_KeyboardFocusChange:
            painter.fillRect(option.rect.adjusted(0, 0, 2 - option.rect.width(), 0), QColor(colours().accent))
        area = option.rect.adjusted(PADDING, 0, -PADDING, 0)
        if column.paint:
            column.paint(painter, area, item)
        else:
            draw_text(painter, area, column.text(item), column.align)


class Table(QTableView):
    selected = Signal(int)  # an item's number
    opened = Signal(int)  # by a click, or by Enter

    def __init__(self, name: str, row_height: int = 30, header: bool = True, scrolls_sideways: bool = False) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        if not scrolls_sideways:
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(20)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.horizontalHeader().setVisible(header)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.selectionModel().currentRowChanged.connect(lambda index: self._announce(self.selected, index))
        self.clicked.connect(lambda index: self._announce(self.opened, index))

    def show_items(self, items: int | np.ndarray, columns: Sequence[Column] | None = None) -> None:
        """So many items, or these items in this order."""
        self._model.beginResetModel()
        self._model.items = np.arange(items) if isinstance(items, int) else items
        self._model.endResetModel()
        if columns is not None:
            self.set_columns(columns)
        self.scrollToTop()

    def set_columns(self, columns: Sequence[Column]) -> None:
        """The rows, the selection and the scroll position stay."""
        row, scrolled, header = self.currentIndex().row(), self.verticalScrollBar().value(), self.horizontalHeader()
        self._model.beginResetModel()
        self._model.columns = columns
        self._model.endResetModel()
        for position, column in enumerate(columns):
            header.setSectionResizeMode(
                position, header.ResizeMode.Fixed if column.width else header.ResizeMode.Stretch
            )
            if column.width:
                header.resizeSection(position, column.width)
        with QSignalBlocker(self):
            self.setCurrentIndex(self._model.index(row, 0))
        self.verticalScrollBar().setValue(scrolled)

    def current_item(self) -> int | None:
        index = self.currentIndex()
        return int(self._model.items[index.row()]) if index.isValid() else None

    def select(self, item: int) -> None:
        for position in np.flatnonzero(self._model.items == item):
            self.setCurrentIndex(self._model.index(int(position), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.current_item()
        if item is not None and event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText("\t".join(column.text(item) for column in self._model.columns))
        elif item is not None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit(item)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Off: Qt would read every row, on the GUI thread."""

    def _announce(self, signal: Any, index: QModelIndex) -> None:
        if index.isValid():
            signal.emit(int(self._model.items[index.row()]))
