"""One document: its topics, its whole text, and the documents most like it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QFrame

from topicstudio.analysis.classification.labels import deciding_words
from topicstudio.analysis.documents.shares import Marks, main_topics, similar_documents, topic_flow
from topicstudio.gui.charts.view import ChartView
from topicstudio.gui.pages.browser.table import describe_mix, is_predicted, shown_shares
from topicstudio.gui.state.jobs import JobRunner
from topicstudio.gui.state.links import Links
from topicstudio.gui.state.tasks import Part
from topicstudio.gui.theme import colours
from topicstudio.gui.widgets.basics import Line, column, label, panel, tabs
from topicstudio.gui.widgets.cells import draw_bar
from topicstudio.gui.widgets.mix import Mix
from topicstudio.gui.widgets.reader import Ink, Reader
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.messages import _
from topicstudio.presentation.charts import BARE, Lines
from topicstudio.presentation.run_charts import flow
from topicstudio.presentation.wording.findings import describe_thinness
from topicstudio.presentation.wording.methods import describe_decision
from topicstudio.project.meaning import has_vectors, similar_by_meaning
from topicstudio.project.selection import SearchCondition
from topicstudio.project.view import View
from topicstudio.text.spans import Span

SIMILAR = 30


class Reading(QFrame):
    def __init__(self, runner: JobRunner, links: Links) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._runner = runner
        self.document: int | None = None
        self.title = Line("title")
        self.details = Line("caption")
        self.decision = label(wrap=True)
        self.mix = Mix(_("Topics"))
        self.reader = Reader(links)
        self.flow = ChartView(_("Topics through the text"), BARE)
        self.flow.setFixedHeight(44)
        self.similar = Table(_("Similar documents"), 28, header=False, links=True)
        self.by_meaning = QCheckBox(_("By meaning, and not by topics"))
        self.by_meaning.setChecked(True)
        self.by_meaning.toggled.connect(self._find_similar)
        self._similar_tab = panel(column(self.by_meaning, (self.similar, 1), spacing=4))
        text = panel(column(self.flow, (self.reader, 1), spacing=6))
        self.tabs = tabs({_("Text"): text, _("Similar documents"): self._similar_tab})
        head = column(self.title, self.details, spacing=0)
        self.setLayout(column(head, self.decision, self.mix, (self.tabs, 1), margin=14, spacing=6))
        self.mix.opened.connect(links.topic)
        self.mix.menu_wanted.connect(lambda menu, index: links.topic_menu.emit(menu, index))
        self.flow.picked.connect(self._jump)
        self.tabs.currentChanged.connect(self._find_similar)
        self.similar.opened.connect(lambda item: links.document.emit(self._nearest[item], 0))

    def clear(self, message: str = "") -> None:
        self.document = None
        self._runner.withdraw((self, "text"), (self, "similar"))
        self.title.setText(message)
        self.details.clear()
        for part in (self.decision, self.flow):
            part.hide()
        self.mix.show_shares(np.zeros(0), ())
        self.similar.show_items(0)
        self.reader.show_text("")

    def update_view(self, view: View) -> None:
        self._view = view
        if view.run and self.document is not None:
            self.mix.show_shares(shown_shares(view, self.document), view.run.topics)

    def show_document(self, view: View, document: int, position: int, query: str) -> None:
        reason = view.reason(document)
        predicted = is_predicted(view, document)
        modelled = view.run is not None and not reason
        self.clear(view.documents.titles[document])
        self.document = document
        self.update_view(view)
        metadata = view.documents.metadata(view.scope.text_columns)
        cells = {name: column.cells[document] for name, column in metadata.items()}
        self.details.setText("  ·  ".join(f"{name}: {cell}" for name, cell in cells.items() if cell))
        self.decision.setText(describe_mix(view, document) if reason else describe_thinness(view, document))
        self.decision.setVisible(predicted or bool(self.decision.text()))
        self.tabs.setTabVisible(1, modelled)
        self.by_meaning.setVisible(has_vectors(view))

        def work() -> tuple[str, Marks | None, list[Span], str]:
            from topicstudio.text.search import highlights  # It imports numba.

            text, marks = view.marked_text(document) if modelled else (view.text(document), None)
            searches = [each.query for each in view.selection if isinstance(each, SearchCondition)]
            splitting = view.searchable.splitting
            hits = sorted({hit for each in (query, *searches) for hit in highlights(text, each, splitting)})
            return text, marks, hits, _decision(view, document) if predicted else ""

        self._runner.ask((self, "text"), work, lambda found: self._show_text(document, position, *found), Part.VIEW)
        self._find_similar()

    def _show_text(
        self, document: int, position: int, text: str, marks: Marks | None, hits: list[Span], decision: str
    ) -> None:
        inks = {}
        if marks:
            run = self._view.trained
            main = main_topics(shown_shares(self._view, document))
            inks = {
                index: Ink("") if topic.hidden else Ink(topic.colour, 0.3 if index in main else 0.1, topic.label)
                for index, topic in enumerate(run.topics)
            }
            starts, shares = topic_flow(marks, main) if len(main) else (main, main)
            self.flow.show_chart(flow(run, main, starts, shares) if len(starts) else None)
            self.flow.setVisible(len(starts) > 0)
        if decision:
            self.decision.setText(decision)
        self.reader.show_text(text, marks, inks, position or (hits[0][0] if hits else 0), hits)

    def _jump(self, series: int, stretch: int) -> None:
        assert isinstance(self.flow.chart, Lines)
        self.reader.go_to(int(self.flow.chart.series[series].x[stretch]))

    def _find_similar(self) -> None:
        if self.document is None or self.tabs.currentWidget() is not self._similar_tab or not self._view.run:
            return
        by_meaning = self.by_meaning.isChecked() and has_vectors(self._view)
        if by_meaning:
            work = partial(similar_by_meaning, self._view, self.document, SIMILAR)
        else:
            work = partial(similar_documents, self._view.run.document_topics, self.document, SIMILAR)
        self._runner.ask((self, "similar"), work, lambda found: self._show_similar(by_meaning, *found), Part.VIEW)

    def _show_similar(self, by_meaning: bool, nearest: np.ndarray, overlaps: np.ndarray) -> None:
        self._nearest = nearest.tolist()
        titles = self._view.documents.titles

        def paint(painter: QPainter, area: QRect, item: int) -> None:
            draw_bar(painter, area, float(overlaps[item]), colours().accent, f"{overlaps[item]:.0%}")

        def describe(item: int) -> str:
            if by_meaning:
                return _("{share:.0%} alike in meaning", share=overlaps[item])
            return _("{share:.0%} overlap of topics", share=overlaps[item])

        columns = [
            Column(_("Title"), lambda item: titles[nearest[item]]),
            Column(_("Likeness"), describe, 130, paint=paint),
        ]
        self.similar.show_items(len(nearest), columns)


def _decision(view: View, document: int) -> str:
    run = view.trained
    allocation = run.allocation(document)
    return describe_decision(run.classes, allocation, deciding_words(view.corpus, run.fit, document, allocation))
