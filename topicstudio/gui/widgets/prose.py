"""Users' texts with topics' words highlighted. They are inserted as text, never as HTML."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser, QWidget

from topicstudio.analysis.documents import Marks
from topicstudio.gui.theme import colours, tint
from topicstudio.gui.widgets.basics import STRETCH, button, column, label, panel, row
from topicstudio.messages import _
from topicstudio.report.model import Quote

PAGE_CHARACTERS = 6000  # a book is shown in parts, so that laying it out never stalls the window


class _Prose(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setUndoRedoEnabled(False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(0)

    def write(self, paragraphs: Iterable[tuple[int, Iterable[tuple[str, QTextCharFormat]]]]) -> None:
        """Each paragraph is the space above it and its pieces."""
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for number, (space, pieces) in enumerate(paragraphs):
            block = QTextBlockFormat()
            block.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
            block.setTopMargin(space)
            cursor.insertBlock(block) if number else cursor.setBlockFormat(block)
            for text, style in pieces:
                cursor.insertText(text, style)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)


def _highlight(colour: str | None) -> QTextCharFormat:
    style = QTextCharFormat()
    if colour:
        style.setBackground(tint(colour, 0.27))
    return style


class Quotes(_Prose):
    opened = Signal(Quote)

    def __init__(self) -> None:
        super().__init__(_("Best passages"))
        self.quotes: Sequence[Quote] = ()
        self.anchorClicked.connect(self._open)

    def show_quotes(self, quotes: Sequence[Quote], colour: str) -> None:
        self.quotes = quotes
        styles, soft = (_highlight(None), _highlight(colour)), QTextCharFormat()
        soft.setForeground(QColor(colours().soft))
        paragraphs = []
        for number, quote in enumerate(quotes):
            link = QTextCharFormat()
            link.setAnchor(True)
            link.setAnchorHref(f"quote:{number}")
            link.setForeground(QColor(colours().accent))
            link.setFontWeight(QFont.Weight.DemiBold)
            paragraphs.append(
                (
                    14,
                    [
                        (self.fontMetrics().elidedText(quote.title[:200], Qt.TextElideMode.ElideRight, 270), link),
                        (f"   {quote.share:.0%}", soft),
                    ],
                )
            )
            paragraphs.append((0, [(text, styles[marked]) for text, marked in quote.excerpt]))
        self.write(paragraphs)

    def _open(self, link: QUrl) -> None:
        self.opened.emit(self.quotes[int(link.path())])


class Reader(QWidget):
    """One document's whole original text."""

    def __init__(self) -> None:
        super().__init__()
        self.prose, self._part = _Prose(_("Text")), label(role="caption")
        self.previous = button(_("Previous"), lambda: self._turn_to(self._page - 1), "quiet", "caret-left")
        self.next = button(_("Next"), lambda: self._turn_to(self._page + 1), "quiet", "caret-right")
        self._pager = panel(row(self.previous, STRETCH, self._part, STRETCH, self.next))
        self.setLayout(column(self.prose, self._pager, spacing=6))
        self.show_text("")

    def show_text(
        self, text: str, marks: Marks | None = None, topic_colours: dict[int, str] | None = None, at: int = 0
    ) -> None:
        """Highlights the words of the topics that are given a colour, and scrolls to the character `at`."""
        self._text, self._marks, self._colours = text, marks, topic_colours or {}
        self._breaks = _page_breaks(text)
        self._turn_to(int(np.searchsorted(self._breaks[1:-1], at, "right")))
        if at:
            cursor = self.prose.textCursor()
            before = text[self._breaks[self._page] : at]
            cursor.setPosition(min(len(before.encode("utf-16-le")) // 2, self.prose.document().characterCount() - 1))
            self.prose.verticalScrollBar().setValue(self.prose.cursorRect(cursor).top())

    def _turn_to(self, page: int) -> None:
        self._page, pages = page, len(self._breaks) - 1
        self._pager.setVisible(pages > 1)
        self._part.setText(_("Part {part:,} of {parts:,}", part=page + 1, parts=pages))
        self.previous.setEnabled(page > 0)
        self.next.setEnabled(page + 1 < pages)
        self.prose.write([(0, self._pieces(*self._breaks[page : page + 2]))])

    def _pieces(self, position: int, end: int) -> Iterable[tuple[str, QTextCharFormat]]:
        plain, styles = _highlight(None), {topic: _highlight(colour) for topic, colour in self._colours.items()}
        if marks := self._marks:
            shown = slice(np.searchsorted(marks.starts, position), np.searchsorted(marks.ends, end, "right"))
            for left, right, topic in zip(
                *(part[shown].tolist() for part in (marks.starts, marks.ends, marks.topics)), strict=True
            ):
                if topic in styles:
                    yield from ((self._text[position:left], plain), (self._text[left:right], styles[topic]))
                    position = right
        yield self._text[position:end], plain


def _page_breaks(text: str) -> list[int]:
    """At the end of a paragraph where one is near, else of a sentence or a word."""
    breaks = [0]
    while len(text) - breaks[-1] > PAGE_CHARACTERS * 5 // 4:
        limit = breaks[-1] + PAGE_CHARACTERS
        ends = (text.rfind(mark, limit - PAGE_CHARACTERS // 3, limit) + len(mark) for mark in ("\n", "。", ". ", " "))
        breaks.append(next((end for end in ends if end > breaks[-1] + 1), limit))
    return [*breaks, len(text)]
