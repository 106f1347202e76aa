"""Changes to the run on screen, with Undo and Redo."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from topicstudio.gui.state import tasks
from topicstudio.gui.state.jobs import Job
from topicstudio.gui.state.session import Session
from topicstudio.messages import InputError, _, ngettext
from topicstudio.project.edits import Edit
from topicstudio.project.project import Project
from topicstudio.project.run import Run, Topic
from topicstudio.project.study import Study
from topicstudio.steps import Steps
from topicstudio.workflows import annotations, runs
from topicstudio.workflows.edit import edit_run, set_undone, split_edit

Fix = Callable[[Project, Run], Steps[Run]]
Annotation = dict[int, dict[str, Any]]  # For some topics, by number, this has new values for some of their fields.


@dataclass
class UndoHistory:
    """A fix is undone by going back to its parent run, so only annotations need to be remembered for Undo."""

    undo: dict[int, list[Annotation]] = field(default_factory=dict)  # Each run has its own, by id.
    redo: list[tuple[int, Annotation | int]] = field(default_factory=list)  # Each has a run, and a step or a child.


class Editor(QObject):
    changed = Signal()
    applied = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.history = UndoHistory()
        self._waiting: list[Callable[[], None]] = []  # What these commands mean depends on the fix under way.
        session.opened.connect(self._start_afresh)
        session.view_changed.connect(self._note_carried_names)
        session.study_changed.connect(self.changed)
        session.runner.failed.connect(lambda: self._waiting.clear())
        session.runner.ended.connect(self._after_job)

    @property
    def can_undo(self) -> bool:
        run = self._session.run
        return bool(run and (self.history.undo.get(run.id) or self._can_go_back(run)))

    @property
    def can_redo(self) -> bool:
        run = self._session.run
        return bool(run and self.history.redo and self.history.redo[-1][0] == run.id)

    def undo_title(self) -> str:
        run = self._session.run
        is_fix = run and self._can_go_back(run) and not self.history.undo.get(run.id)
        return _("Undo: {edit}", edit=run.entry.edit) if run and is_fix else _("Undo")

    def annotate(self, index: int, **changes: Any) -> None:
        """Change a topic's `given_name`, its `note`, its quotes, or whether it is `hidden`."""
        run = self._session.view.trained
        after = annotations.annotated(self._session.study, run.id, run.topics[index].number, **changes)
        if step := _difference(run.topics, after.runs[run.id].topics):
            self.history.redo.clear()
            self._take_step(run, step, self.history.undo.setdefault(run.id, []).append)

    def apply(self, edit: Edit) -> None:
        self._apply(partial(edit_run, edit=edit))

    def split(self, number: int) -> None:
        self._apply(lambda project, run: edit_run(project, run, split_edit(project.study, run.id, number)))

    def open_run(self, run: int) -> None:
        """Going back to a fix that was undone takes it up again."""
        self._session.typing_must_end.emit()
        if self._session.study.runs[run].undone and self._session.runner.allows(tasks.FIX):
            self._session.start(tasks.FIX, partial(set_undone, child=run, undone=False))
        else:
            self._session.start(tasks.OPEN_RUN, partial(runs.open_run, run=run))

    def undo(self) -> None:
        if self._must_wait(self.undo) or not self.can_undo:
            return
        run = self._session.view.trained
        redo = self.history.redo
        if steps := self.history.undo.get(run.id):
            self._take_step(run, steps.pop(), lambda opposite: redo.append((run.id, opposite)))
        elif (parent := run.entry.parent) and self._start(
            lambda project, _run: set_undone(project, run.id, True), _("Undone: {edit}.", edit=run.entry.edit)
        ):
            redo.append((parent, run.id))

    def redo(self) -> None:
        if self._must_wait(self.redo) or not self.can_redo:
            return
        run = self._session.view.trained
        step = self.history.redo[-1][1]
        if not isinstance(step, int):
            self.history.redo.pop()
            self._take_step(run, step, self.history.undo.setdefault(run.id, []).append)
        elif step not in self._listed_runs() or self._start(lambda project, _run: set_undone(project, step, False)):
            self.history.redo.pop()
            self.changed.emit()

    def _listed_runs(self) -> list[int]:
        return [entry.id for entry in self._session.study.listed_runs]

    def _can_go_back(self, run: Run) -> bool:
        return bool(run.entry.edit) and run.entry.parent in self._listed_runs()

    def _take_step(self, run: Run, step: Annotation, remember: Callable[[Annotation], object]) -> None:
        """Change only the fields that the step names, so that nothing typed elsewhere in the meantime is lost."""

        def after(topics: tuple[Topic, ...]) -> tuple[Topic, ...]:
            return tuple(replace(topic, **step.get(topic.number, {})) for topic in topics)

        def change(study: Study) -> Study:
            return study.with_run(run.id, topics=after(study.runs[run.id].topics)) if run.id in study.runs else study

        remember(_difference(after(run.topics), run.topics))
        self._session.change(change)

    def _apply(self, fix: Fix) -> None:
        if not self._must_wait(partial(self._apply, fix)) and self._start(fix):
            self.history.redo.clear()

    def _must_wait(self, retry: Callable[[], None]) -> bool:
        self._session.typing_must_end.emit()
        if is_busy := bool(self._session.runner.jobs_of(tasks.FIX)):
            self._waiting.append(retry)
        return is_busy

    def _start(self, fix: Fix, note: str = "") -> bool:
        meant = self._session.study.open_run

        def work(project: Project) -> Steps[Run]:
            run = project.study.run
            if not run or run.id != meant:
                raise InputError(_("Another run was opened in the meantime. Make this change again."))
            return fix(project, run)

        def announce(run: Run) -> None:
            self.applied.emit(note or _("Done: {edit}.", edit=run.entry.edit))

        return self._session.start(tasks.FIX, work, announce)

    def _after_job(self, job: Job) -> None:
        run = self._session.run
        if job.task is tasks.TRAIN and run and not job.is_left_behind:
            carried = [topic.carried_from for topic in run.topics if topic.carried_from]
            if carried and self.history.undo.get(run.id):
                note = ngettext(
                    "{n} name was carried over from run {run}.",
                    "{n} names were carried over from run {run}.",
                    len(carried),
                    run=carried[0],
                )
                self.applied.emit(note)
        while self._waiting and not self._session.runner.jobs_of(tasks.FIX):
            self._waiting.pop(0)()

    def _note_carried_names(self) -> None:
        """Carrying names over to a run that was trained afresh is the first step that Undo can take back."""
        run = self._session.run
        if run and not run.entry.parent and not self.history.undo.get(run.id):
            step = _difference(run.topics, annotations.without_carried(run.topics))
            self.history.undo[run.id] = [step] if step else []

    def _start_afresh(self) -> None:
        self.history = UndoHistory()
        self._waiting.clear()
        self._note_carried_names()
        self.changed.emit()


def _difference(before: tuple[Topic, ...], after: tuple[Topic, ...]) -> Annotation:
    """Return the step that leads from some topics to others."""
    return {
        new.number: {name: value for name, value in vars(new).items() if value != getattr(old, name)}
        for old, new in zip(before, after, strict=True)
        if old != new
    }
