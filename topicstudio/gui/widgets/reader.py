"""One document's whole original text, a part at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QWidget

from topicstudio.analysis.documents.shares import Marks
from topicstudio.gui.state.links import Links
from topicstudio.gui.widgets.basics import STRETCH, button, column, label, panel, plain_tooltip, row
from topicstudio.gui.widgets.prose import Piece, Prose, highlight
from topicstudio.messages import _
from topicstudio.text.spans import Span

PAGE_CHARACTERS = 5000  # A book is shown in parts, so that laying it out never stalls the window.


@dataclass(frozen=True)
class Ink:
    colour: str
    strength: float = 0.27
    tip: str = ""

    def style(self) -> QTextCharFormat:
        style = highlight(self.colour, self.strength)
        style.setToolTip(plain_tooltip(self.tip))
        return style


class Reader(QWidget):
    def __init__(self, links: Links | None = None) -> None:
        super().__init__()
        self.prose = Prose(_("Text"), links)
        self._part = label(role="caption")
        self.previous = button(_("Previous"), lambda: self._turn_to(self._page - 1), "quiet", "caret-left")
        self.next = button(_("Next"), lambda: self._turn_to(self._page + 1), "quiet", "caret-right")
        self.next_hit = button(_("Next match"), self._go_to_next_hit, "link")
        self._pager = panel(row(self.previous, STRETCH, self._part, self.next_hit, STRETCH, self.next))
        self.setLayout(column(self.prose, self._pager, spacing=2))
        self.show_text("")

    def show_text(
        self,
        text: str,
        marks: Marks | None = None,
        inks: dict[int, Ink] | None = None,
        at: int = 0,
        hits: Sequence[Span] = (),
    ) -> None:
        """Colour each word by its topic, mark what a search has found, and scroll to the character `at`."""
        self._text = text
        self._marks = marks
        self._inks = inks or {}
        self._hits = hits
        self._breaks = _page_breaks(text)
        self.go_to(at)

    def go_to(self, character: int) -> None:
        self._at = character
        self._turn_to(int(np.searchsorted(self._breaks[1:-1], character, "right")))
        if character:
            self.prose.verticalScrollBar().setValue(self.prose.cursorRect(self._cursor(character, character)).top())

    def _go_to_next_hit(self) -> None:
        self.go_to(next((start for start, _end in self._hits if start > self._at), self._hits[0][0]))

    def _cursor(self, start: int, end: int) -> QTextCursor:
        """Return a cursor over some characters. Qt counts UTF-16 units, and only one for a Windows line end."""
        cursor, last = QTextCursor(self.prose.document()), self.prose.document().characterCount() - 1
        for character, mode in ((start, QTextCursor.MoveMode.MoveAnchor), (end, QTextCursor.MoveMode.KeepAnchor)):
            before = self._text[self._breaks[self._page] : character].replace("\r\n", "\n")
            cursor.setPosition(min(len(before.encode("utf-16-le")) // 2, last), mode)
        return cursor

    def _turn_to(self, page: int) -> None:
        self._page = page
        pages = len(self._breaks) - 1
        start, end = self._breaks[page : page + 2]
        self._pager.setVisible(pages > 1)
        self._part.setText(_("Part {part:,} of {parts:,}", part=page + 1, parts=pages))
        self.previous.setEnabled(page > 0)
        self.next.setEnabled(page + 1 < pages)
        self.next_hit.setVisible(len(self._hits) > 1)
        self.prose.write([(0, self._pieces(start, end))])
        found = highlight("#ffdd33", 1)
        found.setForeground(QColor("black"))
        found.setFontWeight(QFont.Weight.Bold)
        for hit in self._hits:
            if start <= hit[0] < end:
                self._cursor(*hit).mergeCharFormat(found)

    def _pieces(self, position: int, end: int) -> Iterator[Piece]:
        plain = highlight()
        if marks := self._marks:
            shown = slice(np.searchsorted(marks.starts, position), np.searchsorted(marks.ends, end, "right"))
            styles = {topic: self._inks[topic].style() for topic in set(marks.topics[shown].tolist())}
            for left, right, topic in zip(
                *(part[shown].tolist() for part in (marks.starts, marks.ends, marks.topics)), strict=True
            ):
                yield from ((self._text[position:left], plain, False), (self._text[left:right], styles[topic], True))
                position = right
        yield self._text[position:end], plain, False


def _page_breaks(text: str) -> list[int]:
    """Break at the end of a paragraph where one is near, or else at that of a sentence or a word."""
    breaks = [0]
    while len(text) - breaks[-1] > PAGE_CHARACTERS * 5 // 4:
        limit = breaks[-1] + PAGE_CHARACTERS
        ends = (text.rfind(mark, limit - PAGE_CHARACTERS // 3, limit) + len(mark) for mark in ("\n", "。", ". ", " "))
        breaks.append(next((end for end in ends if end > breaks[-1] + 1), limit))
    return [*breaks, len(text)]
