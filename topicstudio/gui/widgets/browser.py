"""A table of documents beside the selected one's topics and text."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from topicstudio.analysis.documents import main_topics
from topicstudio.analysis.labels import deciding_words
from topicstudio.gui.jobs import JobRunner
from topicstudio.gui.widgets.basics import STRETCH, Line, card, choice, column, label, row
from topicstudio.gui.widgets.cells import RIGHT, draw_chip, draw_mix, draw_text
from topicstudio.gui.widgets.mix import Mix
from topicstudio.gui.widgets.prose import Reader
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.messages import _
from topicstudio.project.view import View
from topicstudio.report.methods import describe_decision


class Browser(QWidget):
    topic_opened = Signal(int)

    def __init__(self, runner: JobRunner) -> None:
        super().__init__()
        self._runner, self._position = runner, 0  # the character at which the next document opens
        self._view: View
        self.table, self.order = Table(_("Documents")), choice(_("Sort by"), 22)
        self.title, self.details, self.decision = Line("title"), Line("caption"), label(wrap=True)
        self.mix, self.reader = Mix(_("Topics")), Reader()
        listing = card(
            row(label(_("Documents"), "heading"), STRETCH, label(_("Sort by"), "soft"), self.order), (self.table, 1)
        )
        reading = card(column(self.title, self.details, spacing=0), self.decision, self.mix, (self.reader, 1))
        self.setLayout(row((listing, 7), (reading, 5), spacing=12))
        self.table.selected.connect(self._show_document)
        self.order.activated.connect(self._sort)
        self.mix.opened.connect(self.topic_opened)

    def show_view(self, view: View) -> None:
        self._runner.cancel(f"sort {id(self)}")
        self.table.show_items(0)
        self.update_view(view)
        self.order.setCurrentIndex(0)
        self._list(np.arange(len(view.documents)))

    def update_view(self, view: View) -> None:
        """The same documents, with new names or clusters. The reader keeps its place."""
        self._view, chosen, item = view, self.order.currentIndex(), self.table.current_item()
        self.order.clear()
        self.order.addItems(
            [_("Order in the files"), *(topic.label for topic in (view.run.topics if view.run else ()))]
        )
        self.order.addItems([_("Cluster")] if view.clustering else [])
        self.order.setCurrentIndex(chosen)
        self.table.set_columns(self._columns())
        if item is not None:
            self._show_topics(item)

    def open(self, document: int, position: int = 0) -> None:
        self._position = position
        self.table.setCurrentIndex(self.table.rootIndex())
        self.table.select(document)

    def sort_by_topic(self, topic: int) -> None:
        self.order.setCurrentIndex(topic + 1)
        self._sort()

    def _columns(self) -> list[Column]:
        view, documents = self._view, self._view.documents
        columns = [Column(_("Title"), lambda item: documents[item].title)]
        if (view.run and view.run.classes) or any(
            document.labels for document in documents[:: len(documents) // 500 + 1]
        ):
            columns.append(Column(_("Label"), self._describe_label, 112, tip=_("An arrow marks a predicted label.")))
        if any(document.date for document in documents[:: len(documents) // 500 + 1]):
            columns.append(Column(_("Date"), lambda item: documents[item].date, 92))
        if clustering := view.clustering:
            columns.append(Column(_("Cluster"), lambda item: str(clustering.numbers[item] or ""), 62, RIGHT))
        if (unknown := view.unknown_shares) is not None:
            tip = _("The share of its words, stop words aside, that the model does not know.")
            columns.append(Column(_("Unknown"), lambda item: f"{unknown[item]:.0%}", 76, RIGHT, tip=tip))
        tip = _("The main topic, and each topic's share of the document.")
        return [*columns, Column(_("Topics"), self._describe_mix, 150, paint=self._paint_mix, tip=tip)]

    def _is_predicted(self, item: int) -> bool:
        view = self._view
        unlabelled = view.unknown_shares is not None or not view.documents[item].labels
        return bool(unlabelled and view.run and view.run.classes and not view.reason(item))

    def _describe_label(self, item: int) -> str:
        if self._is_predicted(item):
            return f"→ {self._view.trained.predicted_label(item)}"
        return "; ".join(self._view.documents[item].labels)

    def _sort(self) -> None:
        view, topic = self._view, self.order.currentIndex() - 1
        if topic < 0:
            keys = np.zeros(len(view.documents))
        elif view.clustering and topic == len(view.trained.topics):
            keys = np.where(view.clustering.numbers, view.clustering.numbers, np.inf)
        else:
            keys = -view.trained.document_topics[:, topic]
        self._runner.start(f"sort {id(self)}", lambda: np.argsort(keys, kind="stable"), self._list)

    def _list(self, order: np.ndarray) -> None:
        self.table.show_items(order)
        self.table.select(order[0])

    def _describe_mix(self, item: int) -> str:
        run, reason = self._view.run, self._view.reason(item)
        if reason or not run:
            return _("Set aside: {reason}", reason=reason) if reason else ""
        shares = run.document_topics[item]
        return "; ".join(f"{run.topics[topic].label} {shares[topic]:.0%}" for topic in main_topics(shares))

    def _paint_mix(self, painter: QPainter, area: QRect, item: int) -> None:
        run = self._view.run
        if run and not self._view.reason(item):
            shares = run.document_topics[item]
            draw_mix(painter, draw_chip(painter, area, run.topics[shares.argmax()]), shares, run.topics)
        else:
            draw_text(painter, area, self._describe_mix(item), soft=True)

    def _show_topics(self, item: int) -> np.ndarray:
        run = self._view.run
        return (
            self.mix.show_shares(run.document_topics[item], run.topics)
            if run
            else self.mix.show_shares(np.zeros(0), ())
        )

    def _show_document(self, item: int) -> None:
        view, document, lane = self._view, self._view.documents[item], f"text {id(self)}"
        position, self._position, predicted = self._position, 0, self._is_predicted(item)
        self.title.setText(document.title)
        self.details.setText("  ·  ".join(f"{name}: {value}" for name, value in document.metadata.items() if value))
        self.decision.setText(self._describe_mix(item) if view.reason(item) else "")
        self.decision.setVisible(predicted or bool(view.reason(item)))
        self.reader.show_text("")
        topics = self._show_topics(item)
        if not len(topics):
            self._runner.start(lane, partial(view.text, item), self.reader.show_text)
            return

        def show(found: tuple) -> None:
            (text, marks), decision = found
            self.decision.setText(decision)
            self.reader.show_text(
                text, marks, {int(topic): view.trained.topics[topic].colour for topic in topics}, position
            )

        self._runner.start(lane, lambda: (view.marked_text(item), _decision(view, item) if predicted else ""), show)


def _decision(view: View, item: int) -> str:
    run = view.trained
    allocation = run.allocation(item)
    return describe_decision(run.classes, allocation, deciding_words(view.corpus, run.fit, item, allocation))
