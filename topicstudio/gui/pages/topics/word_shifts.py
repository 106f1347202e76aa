"""How one topic's words shift over time."""

from functools import partial

from topicstudio.analysis.findings.groups import Groups
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.tasks import Part
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.gui.widgets.word_columns import WordColumn, WordColumns
from topicstudio.messages import _
from topicstudio.project.evolution import word_shifts


class WordShifts(WordColumns):
    """It has the stages of the run's evolution, or else stages with equal numbers of documents."""

    def __init__(self, session: Session) -> None:
        super().__init__(_("Words over time"), session.links)
        self._session = session
        self._topic = 0
        self._when_shown = WhenShown(self, self._refresh)

    def show_topic(self, index: int) -> None:
        self._topic = index
        self._session.runner.withdraw(self)
        self.show_lists([])
        self._when_shown.request()

    def _refresh(self) -> None:
        if run := self._session.run:
            starts = run.entry.evolution.plan.starts if run.entry.evolution else ()
            self._session.runner.ask(self, partial(word_shifts, self._session.view, starts), self._show, Part.VIEW)

    def _show(self, found: tuple[Groups, list[list[list[str]]]]) -> None:
        stages, by_topic = found
        lists = by_topic[self._topic]
        self.show_lists(
            [WordColumn(name, lists[stage], lists[max(stage - 1, 0)]) for stage, name in enumerate(stages.names)]
        )
