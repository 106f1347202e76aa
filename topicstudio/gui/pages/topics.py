"""What is this topic? Its words and its best passages."""

from functools import partial

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from topicstudio.gui.session import Session
from topicstudio.gui.widgets.basics import STRETCH, button, card, column, label, needs, panel, row
from topicstudio.gui.widgets.cells import draw_bar, draw_chip, draw_text
from topicstudio.gui.widgets.prose import Quotes
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import _
from topicstudio.project.run import Run
from topicstudio.report.evidence import quotes as best_quotes
from topicstudio.report.model import Quote

SHOWN_WORDS = 40
SHOWN_QUOTES = 10


class TopicsPage(QStackedWidget):
    quote_opened = Signal(Quote)
    documents_wanted = Signal(int)
    training_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._index = session, 0
        self.list = Table(_("Topics"), row_height=52, header=False)
        self.words, self.quotes = Table(_("Top words"), row_height=27), Quotes()
        self.words.setSelectionMode(Table.SelectionMode.NoSelection)
        self.number, self.share = label(role="title"), label(role="soft")
        self.name = QLineEdit(maxLength=200)
        self.name.setProperty("role", "title")
        self.name.setAccessibleName(_("Topic name"))
        self.name.setToolTip(_("Click to rename this topic."))
        self.all_documents = button(
            _("All documents by this topic"), lambda: self.documents_wanted.emit(self._index), "link"
        )
        passages = column(row(label(_("Best passages"), "heading"), STRETCH, self.all_documents), (self.quotes, 1))
        detail = card(
            row(self.number, (self.name, 1), self.share, spacing=6),
            (row((self.words, 4), (passages, 5), spacing=22), 1),
        )
        self.addWidget(
            needs(_("There are no topics yet."), button(_("Go to Train"), self.training_wanted.emit, "link"))
        )
        self.addWidget(panel(row((card(self.list, margin=6), 4), (detail, 7), spacing=12)))
        self.list.selected.connect(self._show_topic)
        self.name.editingFinished.connect(self._rename)
        self.quotes.opened.connect(self.quote_opened)
        session.run_changed.connect(WhenShown(self, self._show_run).request)
        session.view_updated.connect(self.list.viewport().update)
        session.run_leaving.connect(self.name.clearFocus)
        QShortcut(QKeySequence("F2"), self, self._edit_name)

    @property
    def _run(self) -> Run:
        return self._session.view.trained

    def _show_run(self) -> None:
        run = self._session.run
        self.setCurrentIndex(run is not None)
        self.list.show_items(
            len(run.topics) if run else 0, [Column(_("Topic"), self._describe, paint=self._paint_topic)]
        )
        self.list.select(0)

    def _describe(self, index: int) -> str:
        return f"{self._run.topics[index].label}: {self._run.word_list(index, 10)}"

    def _paint_topic(self, painter: QPainter, area: QRect, index: int) -> None:
        topic, shares = self._run.topics[index], self._run.fit.shares
        upper, lower = area.adjusted(0, 4, 0, -24), area.adjusted(0, 27, 0, -4)
        beside = draw_chip(painter, upper, topic)
        draw_text(painter, beside.adjusted(0, 0, -96, 0), topic.title, bold=True)
        draw_bar(
            painter,
            upper.adjusted(upper.width() - 90, 0, 0, 0),
            shares[index] / shares.max(),
            topic.colour,
            f"{shares[index]:.1%}",
        )
        lower.setLeft(beside.left())
        draw_text(painter, lower, self._run.word_list(index, 10), soft=True)

    def _show_topic(self, index: int) -> None:
        self._index, topic, words = index, self._run.topics[index], self._run.top_words(index, SHOWN_WORDS)
        self.number.setText(f"{topic.number}")
        self.name.setText(topic.name)
        self.name.setCursorPosition(0)
        share = _("{share:.1%} of all words", share=self._run.fit.shares[index])
        self.share.setText(f"{topic.class_name[:40]}  ·  {share}" if topic.class_name else share)

        def probability(rank: int) -> str:
            return f"{words[rank][1]:.3f}"

        def paint_bar(painter: QPainter, area: QRect, rank: int) -> None:
            draw_bar(painter, area, words[rank][1] / words[0][1], topic.colour, probability(rank))

        tip = _("The chance that a word drawn from this topic is this word.")
        self.words.show_items(
            len(words),
            [
                Column(_("Word"), lambda rank: words[rank][0], 116),
                Column(_("Probability"), probability, paint=paint_bar, tip=tip),
            ],
        )
        self.quotes.show_quotes([], topic.colour)
        work = partial(best_quotes, self._session.view, index, SHOWN_QUOTES)
        self._session.runner.start("quotes", work, lambda quotes: self.quotes.show_quotes(quotes, topic.colour))

    def _edit_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        name = " ".join(self.name.text().split())
        if self.name.isModified() and name:
            self._session.rename_topic(self._index, name)
        if self._session.run:
            self.name.setText(self._run.topics[self._index].name)
