"""Lists of a topic's top words side by side, one for each stage."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QModelIndex, QRect
from PySide6.QtGui import QPainter

from topicstudio.gui.state.links import Links
from topicstudio.gui.theme import colours
from topicstudio.gui.widgets.cells import draw_text
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.messages import _

MOST_STRETCHED = 6  # With more columns than this, the table scrolls sideways.


@dataclass(frozen=True)
class WordColumn:
    title: str
    words: Sequence[str]
    earlier: Collection[str]  # The words that are not among these stand out.

    def word(self, rank: int) -> str:
        return self.words[rank] if rank < len(self.words) else ""


class WordColumns(Table):
    def __init__(self, name: str, links: Links) -> None:
        super().__init__(name, 22, scrolls_sideways=True, links=True)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self._links = links
        self.lists: Sequence[WordColumn] = ()
        self.clicked.connect(self._follow)

    def show_lists(self, lists: Sequence[WordColumn]) -> None:
        self.lists = lists
        width = 0 if len(lists) <= MOST_STRETCHED else 120
        tip = _("Coloured words are not among the top words of the stage before.")
        columns = [Column(each.title, each.word, width, paint=partial(_paint, each), tip=tip) for each in lists]
        self.show_items(max((len(each.words) for each in lists), default=0), columns)

    def _follow(self, index: QModelIndex) -> None:
        if word := self.lists[index.column()].word(index.row()):
            self._links.word.emit(word)


def _paint(column: WordColumn, painter: QPainter, area: QRect, rank: int) -> None:
    word = column.word(rank)
    is_new = word not in column.earlier
    draw_text(painter, area, word, bold=is_new, colour=colours().accent if is_new else "")
