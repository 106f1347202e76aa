"""How do topics arise, split, merge and end? The answer is kept with the run."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QStackedWidget

from topicstudio.analysis.findings.evolution.links import Link, Node
from topicstudio.gui.pages.evolution.detail import EvolutionDetail
from topicstudio.gui.pages.evolution.form import StagesForm
from topicstudio.gui.pages.evolution.views import LINEAGE, EvolutionViews
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.trainer import Trainer
from topicstudio.gui.widgets.basics import button, card, column, label, needs, panel, row
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import _
from topicstudio.presentation.evolution_story import Story
from topicstudio.presentation.wording import evolution as wording
from topicstudio.project import queries
from topicstudio.project.kept_evolution import Plan
from topicstudio.workflows.evolution import with_threshold

DETAIL_WIDTH = (270, 420)


class EvolutionPage(QStackedWidget):
    def __init__(self, session: Session, trainer: Trainer) -> None:
        super().__init__()
        self._session = session
        self.story: Story | None = None
        self._node: Node | None = None  # This is the topic that the user has chosen.
        self._plan: Plan | None = None  # This one was last put into the form.
        self._checked: tuple = ()
        self.form = StagesForm(session)
        self.views = EvolutionViews(session.links)
        self.detail = EvolutionDetail(session)
        self.threshold = QSlider(Qt.Orientation.Horizontal)
        self.threshold.setRange(5, 95)
        self.threshold.setAccessibleName(_("Threshold"))
        self.threshold.setToolTip(_("Two topics are linked only if their similarity is at least this high."))
        self.threshold.setFixedWidth(130)
        self.value = label(role="soft")
        self.reset = button("", partial(self._choose_threshold, None), "link")
        self.caption = label(role="caption", wrap=True)
        self.outdated = label(role="caution", wrap=True)
        self._lay_out()
        self.form.submitted.connect(trainer.evolve)
        self.form.drafted.connect(self._show_if_outdated)
        self.threshold.valueChanged.connect(lambda value: self._choose_threshold(value / 100))
        self.views.topic_chosen.connect(self.open)
        self.views.link_chosen.connect(self._open_link)
        self.detail.lineage_wanted.connect(lambda: self.views.tabs.setCurrentIndex(LINEAGE))
        self._when_shown = WhenShown(self, self._refresh)
        session.opened.connect(self._start_afresh)
        session.view_changed.connect(self._forget)
        session.study_changed.connect(self._when_shown.request)

    def _lay_out(self) -> None:
        detail = card(self.detail, margin=12)
        detail.setMinimumWidth(DETAIL_WIDTH[0])
        detail.setMaximumWidth(DETAIL_WIDTH[1])
        foot = row((self.caption, 1), self.value, self.threshold, self.reset, spacing=8)
        results = row((card(self.views, margin=10), 3), (detail, 1), spacing=12)
        invitation = _(
            "See how topics arise, split, merge and end. Each stage gets its own topics, which are then linked by "
            "their words. Check the stages above, and trace the evolution."
        )
        self.results = QStackedWidget()
        self.results.addWidget(needs(invitation))
        self.results.addWidget(panel(column(self.outdated, (results, 1), foot, spacing=6)))
        need = _("An evolution needs a trained model, and documents with different dates.")
        self.addWidget(needs(need, button(_("Go to Corpus"), self._session.links.corpus.emit, "link")))
        self.addWidget(panel(column(self.form, (self.results, 1), spacing=8)))

    def open(self, node: Node) -> None:
        """Choosing the same topic again shows all lineages alike."""
        self._node = None if node == self._node else node
        self._draw()

    def _open_link(self, link: Link) -> None:
        if self.story:
            self._node = None
            self.views.show_story(self.story, link.target)
            self.detail.show_link(self.story, link)

    def _start_afresh(self) -> None:
        self._plan = None
        self._checked = ()
        self.form.starts.clear()
        self.form.counts.clear()
        self._when_shown.request()

    def _forget(self) -> None:
        self.story = None
        self.detail.forget()
        self.results.setCurrentIndex(0)

    def _refresh(self) -> None:
        view = self._session.view
        is_possible = view.run is not None and len(queries.document_dates(view).values) > 2
        kept = view.run.entry.evolution if view.run else None
        self.setCurrentIndex(bool(is_possible or kept))
        if not (is_possible or kept):
            return
        if kept and kept.plan != self._plan:
            self._plan = kept.plan
            self._node = None
            self.form.show_plan(kept.plan)
        elif self._checked != (checked := (id(view.selection_answers), view.trained.id)):
            self._checked = checked
            self.form.check() if self.form.starts.text() else self.form.propose_stages()
        self.results.setCurrentIndex(kept is not None)
        story = self.story
        if kept and not (story and story.kept is kept and story.view.trained.topics == view.trained.topics):
            self.story = Story(view, kept)
            self._draw()

    def _draw(self) -> None:
        story = self.story
        if not story:
            return
        kept = story.kept
        chosen = self._node if self._node in story.nodes else None
        self.views.show_story(story, chosen)
        self.detail.show_topic(story, chosen or story.nodes[0])
        self.caption.setText(f"{wording.describe_tally(story.links)} {wording.describe_chance(kept)}")
        self.value.setText(_("Threshold {value:.2f}", value=kept.threshold))
        self.reset.setText(_("Calibrated: {value:.2f}", value=kept.found.threshold))
        self.reset.setEnabled(kept.threshold != kept.found.threshold)
        with QSignalBlocker(self.threshold):
            self.threshold.setValue(round(100 * kept.threshold))
        self._show_if_outdated()

    def _show_if_outdated(self) -> None:
        shown = self.story.kept.plan if self.story else None
        self.outdated.setText(_("This evolution is of other stages, documents or numbers of topics than those above."))
        self.outdated.setVisible(bool(shown and self.form.plan and not shown.is_like(self.form.plan)))

    def _choose_threshold(self, value: float | None) -> None:
        if self.story:
            run = self.story.view.trained.id
            self._session.change(partial(with_threshold, run=run, plan=self.story.kept.plan, threshold=value))
