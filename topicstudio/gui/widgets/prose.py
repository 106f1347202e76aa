"""Users' texts with topics' words highlighted. They are inserted as text, never as HTML."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from topicstudio.gui.state.links import Links
from topicstudio.gui.theme import colours, tint
from topicstudio.gui.widgets.basics import popup_menu
from topicstudio.messages import _
from topicstudio.presentation.charts import shortened
from topicstudio.presentation.evidence import Quote
from topicstudio.project.run import PassageId
from topicstudio.text.markup import readable
from topicstudio.text.segmenters.chinese import has_chinese

LONGEST_PHRASE = 60
# A piece is some text, its style, and either what a click on it does or whether it links to the word's page.
Piece = tuple[str, QTextCharFormat, Callable[[], object] | bool]


class Prose(QTextBrowser):
    def __init__(self, name: str, links: Links | None) -> None:
        super().__init__(openLinks=False)
        self._links = links
        self._targets: list[Callable[[], object] | str] = []
        self.setUndoRedoEnabled(False)
        self.setAccessibleName(name)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.LinksAccessibleByMouse
        )
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(self._follow)

    def write(self, paragraphs: Iterable[tuple[int, Iterable[Piece]]]) -> None:
        """Each paragraph is the space above it and its pieces."""
        self.clear()
        self._targets = []
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for number, (space, pieces) in enumerate(paragraphs):
            block = QTextBlockFormat()
            block.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
            block.setTopMargin(space)
            cursor.insertBlock(block) if number else cursor.setBlockFormat(block)
            for text, style, target in pieces:
                if target and self._links:
                    style.setAnchor(True)
                    style.setAnchorHref(f"link:{len(self._targets)}")
                    self._targets.append(target if callable(target) else text)
                cursor.insertText(text, style)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        anchor = self.anchorAt(event.pos())
        selected = readable(self.textCursor().selectedText()).strip()
        word = selected or (self._targets[int(QUrl(anchor).path())] if anchor else self._word_at(event.pos()))
        menu = popup_menu(self)
        if self._links and isinstance(word, str) and 0 < len(word) <= LONGEST_PHRASE:
            self._links.word_menu.emit(menu, word)
        menu.addAction(_("Copy"), self.copy).setEnabled(bool(selected))
        menu.addAction(_("Select all"), self.selectAll)
        menu.popup(event.globalPos())

    def _word_at(self, position: QPoint) -> str:
        """Return the word under the pointer, but only in a script whose spaces tell where it ends."""
        cursor = self.cursorForPosition(position)
        cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        return "" if has_chinese(cursor.selectedText()) else cursor.selectedText()

    def _follow(self, link: QUrl) -> None:
        assert self._links
        target = self._targets[int(link.path())]
        target() if callable(target) else self._links.word.emit(target)


def highlight(colour: str = "", strength: float = 0.27) -> QTextCharFormat:
    style = QTextCharFormat()
    if colour:
        style.setBackground(tint(colour, strength))
    return style


class Quotes(Prose):
    star_wanted = Signal(object)  # Each of these gives a passage's id.
    swap_wanted = Signal(object)

    def __init__(self, links: Links) -> None:
        super().__init__(_("Best passages"), links)
        self._open = links.document.emit
        self.quotes: Sequence[Quote] = ()
        self.starred: Collection[PassageId] | None = None  # Quotes can be starred and swapped only if this is set.

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and vars(self).get("_colour"):
            self.show_quotes(self.quotes, self._colour, self.words)
        super().changeEvent(event)

    def show_quotes(
        self, quotes: Sequence[Quote], colour: str, words: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        """Any lists of `words` come first, each after its heading."""
        self.quotes = quotes
        self.words = words or {}
        self._colour = colour
        styles = (highlight(), highlight(colour))
        soft = QTextCharFormat()
        link = QTextCharFormat()
        soft.setForeground(QColor(colours().soft))
        link.setForeground(QColor(colours().accent))
        link.setFontWeight(QFont.Weight.DemiBold)
        paragraphs: list[tuple[int, list[Piece]]] = []
        for heading, own in self.words.items():
            listed = [piece for word in own for piece in ((" ", soft, False), (word, highlight(colour), True))]
            if listed:
                paragraphs.append((10 * bool(paragraphs), [(_("{heading}:", heading=heading), soft, False), *listed]))
        for quote in quotes:
            title = self.fontMetrics().elidedText(
                quote.title[:200], Qt.TextElideMode.ElideRight, max(min(self.width() - 330, 380), 120)
            )
            action = partial(self._open, quote.document, quote.position)
            facts = " · ".join(filter(None, (shortened(quote.details, 40), f"{quote.share:.0%}")))
            paragraphs.append((12, [(title, link, action), (f"   {facts}", soft, False), *self._choices(quote)]))
            paragraphs.append((0, [(text, styles[marked], marked) for text, marked in quote.excerpt]))
        self.write(paragraphs)

    def _choices(self, quote: Quote) -> list[Piece]:
        if self.starred is None:
            return []
        is_starred = quote.passage in self.starred
        star, swap = QTextCharFormat(), QTextCharFormat()
        star.setForeground(QColor(colours().accent))
        star.setToolTip(_("Starred passages come first, here and in the report."))
        swap.setForeground(QColor(colours().accent))
        swap.setToolTip(_("Quote another passage in place of this one."))
        gap: Piece = ("    ", QTextCharFormat(), False)
        starring = (
            f"★\u00a0{_('Starred')}" if is_starred else f"☆\u00a0{_('Star')}",
            star,
            partial(self.star_wanted.emit, quote.passage),
        )
        swapping = (_("Swap"), swap, partial(self.swap_wanted.emit, quote.passage))
        return [gap, starring] if is_starred else [gap, starring, gap, swapping]
