"""Where the stages begin, and how many topics each has. The stages' sizes follow what is typed."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from topicstudio.analysis.findings.evolution.stages import USUAL_STAGES, read_starts
from topicstudio.gui.state import tasks
from topicstudio.gui.state.session import Session
from topicstudio.gui.widgets.basics import button, column, label, menu_text, row, set_role
from topicstudio.messages import InputError, _
from topicstudio.presentation.wording.evolution import describe_sizes
from topicstudio.project import evolution
from topicstudio.project.kept_evolution import Plan
from topicstudio.project.view import View

PROPOSED_COUNTS = range(2, 9)


@dataclass(frozen=True)
class Draft:
    """Without a plan, the `problem` says why there is none."""

    plan: Plan | None
    sizes: str
    problem: str = ""


class StagesForm(QWidget):
    drafted = Signal()
    submitted = Signal(Plan)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.plan: Plan | None = None
        self.starts = QLineEdit(placeholderText=_("Such as 1949, 1978"), maxLength=300)
        self.starts.setAccessibleName(_("Stages begin in"))
        self.starts.setToolTip(_("The first year, month or day of each stage after the first"))
        self.counts = QLineEdit(placeholderText=_("Automatic"), maxLength=100)
        self.counts.setAccessibleName(_("Topics in each"))
        self.counts.setToolTip(_("One number for all stages, or one for each, such as 8, 10, 12"))
        self.counts.setFixedWidth(110)
        self.propose = button(_("Propose"), role="menu")
        self.menu = QMenu(self)
        self.propose.setMenu(self.menu)
        self.trace = button(_("Trace the evolution"), self._submit, "primary")
        self.sizes = label(role="caption", wrap=True)
        stages = (label(_("Stages begin in"), "soft"), (self.starts, 1), self.propose)
        controls = row(*stages, label(_("Topics in each"), "soft"), self.counts, self.trace, spacing=8)
        self.setLayout(column(controls, self.sizes, spacing=4))
        for line in (self.starts, self.counts):
            line.textEdited.connect(lambda: self.check())
            line.returnPressed.connect(self._submit)
        self.menu.aboutToShow.connect(self._offer_stages)
        session.runner.changed.connect(self._enable)

    def show_plan(self, plan: Plan) -> None:
        self.starts.setText(", ".join(plan.starts))
        self.counts.setText(", ".join(map(str, plan.topics if len(set(plan.topics)) > 1 else plan.topics[:1])))
        self.check()

    def propose_stages(self, count: int = USUAL_STAGES, by_change: bool = True) -> None:
        def show(starts: tuple[str, ...]) -> None:
            self.starts.setText(", ".join(starts))
            self.check()

        work = partial(evolution.proposed_starts, self._session.view, count, by_change)
        self._session.runner.ask(self, work, show, tasks.Part.VIEW)

    def check(self, submit: bool = False) -> None:
        def show(draft: Draft) -> None:
            self.plan = draft.plan
            self.sizes.setText(f"{draft.problem} {draft.sizes}".strip())
            set_role(self.sizes, "caution" if draft.problem else "caption")
            self._enable()
            self.drafted.emit()
            if submit and draft.plan:
                self.submitted.emit(draft.plan)

        session = self._session
        removals = len(session.study.provenance.removals)
        work = partial(_draft, session.view, self.starts.text(), self.counts.text(), removals)
        session.runner.ask(self, work, show, tasks.Part.VIEW)

    def _submit(self) -> None:
        self.check(submit=True)

    def _enable(self) -> None:
        self.trace.setEnabled(self.plan is not None and self._session.runner.allows(tasks.EVOLVE))

    def _offer_stages(self) -> None:
        self.menu.clear()
        for title, by_change in ((_("Where the topics change"), True), (_("With equal numbers of documents"), False)):
            counts = self.menu.addMenu(title)
            for count in PROPOSED_COUNTS:
                counts.addAction(_("{count} stages", count=count), partial(self.propose_stages, count, by_change))
        if named := self._session.view.trained.entry.evolutions[:-1]:
            earlier = self.menu.addMenu(_("Earlier stages whose topics you named"))
            for kept in named:
                earlier.addAction(menu_text(", ".join(kept.plan.names)), partial(self.submitted.emit, kept.plan))


def _draft(view: View, starts: str, counts: str, removals: int) -> Draft:
    sizes = ""
    try:
        typed = read_starts(starts) if starts.strip() else ()
        stages = evolution.stages(view, typed)
        sizes = describe_sizes(stages, evolution.left_out(view, stages)) if stages.names[1:] else ""
        return Draft(evolution.plan_for(view, typed, evolution.read_counts(counts), removals), sizes)
    except InputError as error:
        return Draft(None, sizes, str(error))
