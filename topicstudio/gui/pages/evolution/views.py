"""The tabs that show an evolution: its diagram, its topics, one lineage, its similarities and the topics' strength."""

from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QWidget

from topicstudio.analysis.findings.evolution.links import Node
from topicstudio.gui.charts.view import ChartView
from topicstudio.gui.state.links import Links
from topicstudio.gui.widgets.basics import STRETCH, choice, column, label, row, tab_bar
from topicstudio.gui.widgets.cells import RIGHT
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.gui.widgets.word_columns import WordColumn, WordColumns
from topicstudio.messages import _
from topicstudio.presentation.charts import Heat
from topicstudio.presentation.charts.sankey import BAR, SLOT_PIXELS
from topicstudio.presentation.evolution_charts import evolution_sankey, similarity_heat, strength_heat
from topicstudio.presentation.evolution_story import Story
from topicstudio.presentation.wording import evolution as wording
from topicstudio.project.kept_evolution import code_of

DIAGRAM, TOPICS, LINEAGE, SIMILARITIES, STRENGTH = range(5)
CELL_PIXELS = (26, 14)  # A cell of a heat map needs this width and height for its number.


class EvolutionViews(QWidget):
    topic_chosen = Signal(object)  # This gives a `Node`.
    link_chosen = Signal(object)

    def __init__(self, links: Links) -> None:
        super().__init__()
        self._story: Story | None = None
        self._chosen: Node | None = None
        self.tabs = tab_bar([_("Diagram"), _("Topics"), _("Lineage"), _("Similarities"), _("Strength")])
        self.tabs.setUsesScrollButtons(False)
        self.pair = choice(_("Stages"), 18)
        self.diagram = ChartView(_("Topic evolution"))
        self.topics = Table(_("Topics"), 26)
        self.lineage = WordColumns(_("Lineage"), links)
        self.similarities = ChartView(_("Similarities"))
        self.strength = ChartView(_("Strength"))
        self.key = label(role="caption", wrap=True)
        self._stack = QStackedWidget()
        for view in (self.diagram, self.topics, self.lineage, self.similarities, self.strength):
            self._stack.addWidget(_scrolling(view) if isinstance(view, ChartView) else view)
        self.setLayout(column(row(self.tabs, STRETCH, self.pair), (self._stack, 1), self.key, spacing=4))
        self.tabs.currentChanged.connect(self._draw)
        self.pair.activated.connect(self._draw)
        self.diagram.picked.connect(self._pick)
        self.topics.selected.connect(lambda place: self._pick(place, BAR))
        self.similarities.picked.connect(lambda topic: self.topic_chosen.emit((self.pair.currentIndex(), topic)))
        self.strength.picked.connect(lambda place: links.topic.emit(int(self._shown.view.trained.shown[place])))

    @property
    def _shown(self) -> Story:
        assert self._story
        return self._story

    def show_story(self, story: Story, chosen: Node | None) -> None:
        if not self._story or story.kept.plan != self._story.kept.plan:
            self.pair.clear()
            self.pair.addItems([f"{one} → {other}" for one, other in pairwise(story.kept.plan.names)])
        if story is not self._story:
            self._list_topics(story)
        self._story = story
        self._chosen = chosen
        self._draw()

    def _pick(self, place: int, kind: int) -> None:
        if kind == BAR:
            self.topic_chosen.emit(self._shown.nodes[place])
        else:
            self.link_chosen.emit(self._shown.links.all[place])

    def _draw(self) -> None:
        story = self._story
        if not story:
            return
        tab = self.tabs.currentIndex()
        self._stack.setCurrentIndex(tab)
        self.pair.setVisible(tab == SIMILARITIES)
        key = ""
        if tab == DIAGRAM:
            chart = evolution_sankey(story, self._chosen)
            self.diagram.setMinimumHeight(round(SLOT_PIXELS * chart.height))
            self.diagram.show_chart(chart)
        elif tab == TOPICS:
            with QSignalBlocker(self.topics):
                self.topics.select(story.nodes.index(self._chosen or story.nodes[0]))
        elif tab == LINEAGE:
            self.lineage.show_lists(
                [_word_column(story, node) for node in story.links.lineage(self._chosen or story.nodes[0])]
            )
            key = _("Coloured words are not among the top words of the stage before.")
        elif tab == SIMILARITIES:
            _show_heat(self.similarities, similarity_heat(story, self.pair.currentIndex()))
            key = f"{_('An asterisk marks a link.')} {wording.describe_similarity()}"
        else:
            _show_heat(self.strength, strength_heat(story, story.view.trained.shown))
            key = wording.describe_hot(len(story.view.trained.topics))
        self.key.setText(key)
        self.key.setVisible(bool(key))

    def _list_topics(self, story: Story) -> None:
        nodes = story.nodes
        links = story.links
        columns = [
            Column(
                _("Stage"), lambda place: story.stage_name(nodes[place]), self.topics.width_for(story.kept.plan.names)
            ),
            Column(_("Topic"), lambda place: story.label(nodes[place])),
            Column(_("Share"), lambda place: f"{story.kept.topic(nodes[place]).share:.1%}", 62, RIGHT),
            Column(_("Origin"), lambda place: wording.event_name(links.origin(nodes[place])), 84),
            Column(_("Fate"), lambda place: wording.event_name(links.fate(nodes[place])), 84),
            Column(_("Top words"), lambda place: " ".join(story.kept.topic(nodes[place]).top_words(10))),
        ]
        with QSignalBlocker(self.topics):
            self.topics.show_items(len(nodes), columns)


def _word_column(story: Story, node: Node) -> WordColumn:
    sources = [link.source for link in story.links.incoming[node]] or [node]
    earlier = {word for source in sources for word in story.kept.topic(source).top_words(wording.COMPARED_WORDS)}
    title = f"{story.stage_name(node)}\n{code_of(node)}  ·  {story.kept.topic(node).share:.1%}"
    return WordColumn(title, story.kept.topic(node).top_words(wording.COMPARED_WORDS), earlier)


def _show_heat(view: ChartView, chart: Heat) -> None:
    rows, columns = chart.values.shape
    view.setMinimumSize(CELL_PIXELS[0] * columns + 220, CELL_PIXELS[1] * rows + 60)
    view.show_chart(chart)


def _scrolling(view: ChartView) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(view)
    return area
