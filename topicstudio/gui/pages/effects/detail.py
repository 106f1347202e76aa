"""One topic's difference: its sentence, its adjusted shares, and what each side says."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from topicstudio.analysis.findings.effects.estimation import Effects
from topicstudio.analysis.findings.effects.side_words import side_words
from topicstudio.gui.charts.view import ChartView
from topicstudio.gui.state.links import Links
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.tasks import Part
from topicstudio.gui.widgets.basics import Line, button, column, label, row
from topicstudio.gui.widgets.prose import Quotes
from topicstudio.messages import _
from topicstudio.presentation.charts import Chart
from topicstudio.presentation.effect_charts import adjusted_share_chart
from topicstudio.presentation.evidence import Quote, quotes
from topicstudio.presentation.wording.effects import describe_difference, describe_side
from topicstudio.project.queries import Listing
from topicstudio.project.view import View
from topicstudio.steps import Steps

SHOWN_QUOTES = 3
SHOWN_WORDS = 8


@dataclass(frozen=True)
class Side:
    name: str
    documents: np.ndarray
    words: list[str]
    quotes: list[Quote]


class SideView(QWidget):
    def __init__(self, links: Links) -> None:
        super().__init__()
        self._listing = Listing()
        self.title = Line("heading")
        self.documents = button("", lambda: links.documents.emit(self._listing), "link")
        self.documents.setToolTip(_("List these documents"))
        self.text = Quotes(links)
        self.setLayout(column(row((self.title, 1), self.documents, spacing=4), (self.text, 1), spacing=2))

    def show_side(self, side: Side, topic: int, colour: str) -> None:
        self._listing = Listing(group=(side.name, side.documents), order=topic)
        self.title.setText(side.name)
        self.documents.setText(f"{len(side.documents):,}")
        self.text.show_quotes(side.quotes, colour, {_("Says more"): side.words})


class EffectDetail(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._topic = 0
        self.title = Line("title")
        self.sentence = label(wrap=True)
        self.chart = ChartView(_("Adjusted share"))
        self.sides = [SideView(session.links), SideView(session.links)]
        to_topic = button(_("Read the topic"), lambda: session.links.topic.emit(self._topic), "link")
        sides = row(*((side, 1) for side in self.sides), spacing=14)
        self.setLayout(column(row((self.title, 1), to_topic), self.sentence, (self.chart, 10), (sides, 11), spacing=6))

    def show_difference(self, found: Effects, comparison: int, topic: int) -> None:
        view = self._session.view
        about = view.trained.topics[topic]
        self._topic = topic
        self.title.setText(about.label)
        self.sentence.setText(describe_difference(view.trained, found, comparison, topic))

        def show(evidence: tuple[Chart, list[Side]]) -> None:
            self.chart.show_chart(evidence[0])
            for widget, side in zip(self.sides, evidence[1], strict=True):
                widget.show_side(side, topic, about.colour)

        self._session.runner.ask(self, partial(_evidence, view, found, comparison, topic), show, Part.VIEW)


def _evidence(view: View, found: Effects, comparison: int, topic: int) -> Steps[tuple[Chart, list[Side]]]:
    run = view.trained
    interest = found.design.interest
    chart = adjusted_share_chart(run, found, topic)
    yield
    documents = found.side_documents(comparison)
    words = side_words(view.corpus, run.fit, topic, documents, SHOWN_WORDS)
    anchors = (found.comparisons[comparison].anchor, interest.reference)
    sides = []
    for anchor, members, own_words in zip(anchors, documents, words, strict=True):
        yield
        among = np.bincount(members, minlength=len(view.documents)) > 0
        spellings = [view.corpus.vocabulary[word] for word in own_words]
        sides.append(
            Side(describe_side(interest, anchor), members, spellings, quotes(view, topic, SHOWN_QUOTES, among))
        )
    return chart, sides
