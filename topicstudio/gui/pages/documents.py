"""What is this document about? Its mix of topics and its whole text."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QWidget

from topicstudio.analysis.documents import main_topics
from topicstudio.gui.session import Session
from topicstudio.gui.widgets.basics import STRETCH, Line, card, column, label, row
from topicstudio.gui.widgets.cells import RIGHT, draw_bar, draw_chip, draw_mix, draw_text
from topicstudio.gui.widgets.prose import Reader
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.messages import _
from topicstudio.project.study import Study
from topicstudio.text.corpus import Corpus

MIX_ROW_HEIGHT = 26


class DocumentsPage(QWidget):
    topic_opened = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._position = session, 0  # the character at which the next document opens
        self.table, self.order = Table(_("Documents")), QComboBox(minimumContentsLength=22, maxVisibleItems=20)
        self.order.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.order.setAccessibleName(_("Sort by"))
        self.title, self.details, self.reader = Line("title"), Line("caption"), Reader()
        self.mix = Table(_("Topics"), MIX_ROW_HEIGHT, header=False)
        self.mix.setSelectionMode(Table.SelectionMode.NoSelection)
        listing = card(
            row(label(_("Documents"), "heading"), STRETCH, label(_("Sort by"), "soft"), self.order), (self.table, 1)
        )
        reading = card(column(self.title, self.details, spacing=0), self.mix, (self.reader, 1))
        self.setLayout(row((listing, 6), (reading, 5), spacing=12))
        self.table.selected.connect(self._show_document)
        self.order.activated.connect(self._sort)
        self.mix.opened.connect(self.topic_opened)
        session.run_changed.connect(self._show_documents)
        session.study_changed.connect(lambda: None if session.run else self._show_documents())
        session.topics_renamed.connect(self._list_orders)

    def open(self, document: int, position: int) -> None:
        self._position = position
        self.table.setCurrentIndex(self.table.rootIndex())
        self.table.select(document)

    def sort_by_topic(self, topic: int) -> None:
        self.order.setCurrentIndex(topic + 1)
        self._sort()

    @property
    def _study(self) -> Study:
        assert self._session.study
        return self._session.study

    @property
    def _corpus(self) -> Corpus:
        return (self._session.run or self._study).corpus

    def _list_orders(self) -> None:
        run, chosen = self._session.run, self.order.currentIndex()
        self.order.clear()
        self.order.addItems([_("Order in the files"), *(topic.label for topic in (run.topics if run else ()))])
        self.order.setCurrentIndex(chosen)

    def _show_documents(self) -> None:
        self._session.runner.cancel("sort")
        self._list_orders()
        self.order.setCurrentIndex(0)
        documents, tokens = self._study.documents, self._corpus.document_tokens
        columns = [Column(_("Title"), lambda item: documents[item].title)]
        if any(document.labels for document in documents[:: len(documents) // 500 + 1]):
            columns.append(Column(_("Label"), lambda item: "; ".join(documents[item].labels), 112))
        columns += [
            Column(
                _("Words"), lambda item: f"{tokens[item]:,}", 66, RIGHT, tip=_("How many of its words the model sees.")
            ),
            Column(
                _("Topics"),
                self._describe_mix,
                170,
                paint=self._paint_mix,
                tip=_("The main topic, and each topic's share of the document."),
            ),
        ]
        self._list(np.arange(len(documents)), columns)

    def _sort(self) -> None:
        run, topic = self._session.run, self.order.currentIndex() - 1
        keys = run.document_topics[:, topic] if run and topic >= 0 else np.zeros(len(self._study.documents))
        self._session.runner.start("sort", lambda: np.argsort(-keys, kind="stable"), self._list)

    def _list(self, order: np.ndarray, columns: list[Column] | None = None) -> None:
        self.table.show_items(order, columns)
        self.table.select(order[0])

    def _describe_mix(self, item: int) -> str:
        run, reason = self._session.run, self._study.reason(self._corpus, item)
        if reason or not run:
            return _("Set aside: {reason}", reason=reason) if reason else ""
        shares = run.document_topics[item]
        return "; ".join(f"{run.topics[topic].label} {shares[topic]:.0%}" for topic in main_topics(shares))

    def _paint_mix(self, painter: QPainter, area: QRect, item: int) -> None:
        run = self._session.run
        if run and run.corpus.document_tokens[item]:
            shares = run.document_topics[item]
            draw_mix(painter, draw_chip(painter, area, run.topics[shares.argmax()]), shares, run.topics)
        else:
            draw_text(painter, area, self._describe_mix(item), soft=True)

    def _show_document(self, item: int) -> None:
        run, evidence, document = self._session.run, self._session.evidence, self._study.documents[item]
        position, self._position = self._position, 0
        self.title.setText(document.title or document.id)
        details = [f"{name}: {value}" for name, value in document.metadata.items() if value]
        self.details.setText("  ·  ".join(details) if self._corpus.document_tokens[item] else self._describe_mix(item))
        topics = self._show_mix(item)
        self.reader.show_text("")
        runner = self._session.runner
        if run and evidence and len(topics):
            colours = {int(topic): run.topics[topic].colour for topic in topics}
            runner.start(
                "text",
                partial(evidence.marked_text, item),
                lambda found: self.reader.show_text(found[0], found[1], colours, position),
            )
        else:
            runner.start("text", partial(self._study.project.text, item), self.reader.show_text)

    def _show_mix(self, item: int) -> np.ndarray:
        """Lists the document's main topics, and returns them."""
        run = self._session.run
        shares = run.document_topics[item] if run else np.zeros(0)

        def paint(painter: QPainter, area: QRect, index: int) -> None:
            assert self._session.run
            topic = self._session.run.topics[index]
            beside = draw_chip(painter, area, topic)
            middle = beside.width() * 11 // 20
            draw_text(painter, beside.adjusted(0, 0, middle - beside.width() - 8, 0), topic.name)
            draw_bar(
                painter, beside.adjusted(middle, 0, 0, 0), float(shares[index]), topic.colour, f"{shares[index]:.0%}"
            )

        topics = main_topics(shares)
        self.mix.show_items(
            topics, [Column(_("Topic"), lambda index: run.topics[index].label if run else "", paint=paint)]
        )
        self.mix.setFixedHeight(MIX_ROW_HEIGHT * len(topics))
        return topics
