"""Open, read into, save and close the window's project, and hold it against other windows."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from topicstudio.gui.state import library, tasks
from topicstudio.gui.state.jobs import Job, OnDone
from topicstudio.gui.state.session import Session
from topicstudio.messages import InputError, _
from topicstudio.presentation.wording.methods import describe_addition
from topicstudio.project.lock import ProjectLock
from topicstudio.project.project import Project
from topicstudio.project.scope import EXCLUDED
from topicstudio.project.storage.schema import SUFFIX
from topicstudio.project.study import Study
from topicstudio.reading.options import ReadingOptions
from topicstudio.steps import Stage, Steps
from topicstudio.text.recipe import Recipe
from topicstudio.workflows import columns, load, saving
from topicstudio.workflows.load import Inputs
from topicstudio.workflows.runs import loaded


@dataclass(eq=False)
class OpenProject:
    project: Project
    lock: ProjectLock
    inputs: Inputs | None = None  # The paths are not stored, so they are known only until the project is closed.

    def close(self) -> None:
        self.project.close()
        self.lock.release()


class ProjectFiles(QObject):
    unsaved_found = Signal()  # A project that the window has left could not be saved.
    first_read = Signal()  # Files have been read into a new project, which is now open.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.current: OpenProject | None = None
        self._left: dict[OpenProject, Job] = {}  # These are being closed by those jobs, or could not be saved.
        self._arriving: list[OpenProject] = []  # Jobs have opened these, and the window has not shown them yet.

    @property
    def inputs(self) -> Inputs | None:
        return self.current.inputs if self.current else None

    def open(self, paths: Sequence[Path]) -> None:
        """Open a project, or read files and folders into a new one. What is open stays until that has succeeded."""
        if not any(path.suffix.lower() == SUFFIX for path in paths):
            self.read(Inputs(paths))
        elif len(paths) > 1:
            self._session.runner.failed.emit(InputError(_("Open one project at a time, without other files.")))
        elif self.current and self.current.lock.path == paths[0].resolve() and not self.current.project.problem:
            self._session.noted.emit(_("This project is already open."))
            self._session.save()
        else:
            self._start_opening(self._reopen(paths[0]))

    def read(self, inputs: Inputs) -> None:
        self._start_opening(self._create(inputs), lambda _opened: self.first_read.emit())

    def rescue(self, damaged: Path) -> None:
        """Open what can be read of a damaged project as a new one. The damaged file stays as it is."""
        losses: list[str] = []

        def work() -> Steps[OpenProject]:
            path = library.new_project_path(_("{name} rescued", name=damaged.stem))
            losses.extend((yield from saving.rescue(damaged, path)))
            return (yield from self._reopen(path))

        def announce(_opened: OpenProject) -> None:
            self._session.noted.emit(_("This is a rescued copy.") + " " + saving.describe_losses(losses))

        self._start_opening(work(), announce)

    def read_again(self, options: ReadingOptions) -> None:
        """A project that holds any work stays as it is, and the files are read into a new one beside it."""
        current = self.current
        assert current

        def work(project: Project) -> Steps[OpenProject]:
            assert current.inputs
            before = project.study
            inputs = replace(current.inputs, options=_with_roles_of(before, options))
            study = yield from load.new_study((yield from load.read_inputs(inputs)), before.recipe)
            study = replace(study, documents=replace(study.documents, chosen_types=before.documents.chosen_types))
            if _holds_work(before):
                return self._new_project(study, inputs)
            current.inputs = inputs
            project.change(lambda latest: replace(study, choices=replace(latest.choices, selection=())))
            project.rewrite()
            return current

        def show(opened: OpenProject) -> None:
            self.show(opened)
            if opened is not current:
                name = current.project.path.stem
                note = _("This is a new project. Your earlier work is in “{name}”, under Recent projects.", name=name)
                self._session.noted.emit(note)

        self._session.start(tasks.READ_AGAIN, work, show)

    def add(self, paths: Sequence[Path]) -> None:
        current = self.current
        assert current

        def work(project: Project) -> Steps[str]:
            before, inputs = project.study, current.inputs
            options = inputs.options if inputs else ReadingOptions()
            study = yield from load.add_documents(project, Inputs(paths, options))
            current.inputs = replace(inputs or Inputs(), added=(*(inputs.added if inputs else ()), paths))
            return describe_addition(before.corpus, study.corpus)

        self._session.start(tasks.CHANGE_DOCUMENTS, work, self._session.noted.emit)

    def save_as(self, path: Path, opened: OpenProject | None = None, on_done: OnDone = None) -> None:
        """Work goes on in the new file. A project that had no place of its own moves there."""
        opened = opened or self.current
        assert opened

        def work() -> Steps[list[str]]:
            project, old_lock = opened.project, opened.lock
            with ExitStack() as on_failure:
                lock = old_lock if path.resolve() == old_lock.path else on_failure.enter_context(ProjectLock(path))
                with suppress(InputError):
                    project.check_file()
                # Whatever has taken the old file's place is not ours to delete.
                moves = project.path.parent == library.folder() and not project.problem
                losses = yield from saving.save_as(project, path)
                on_failure.pop_all()
            opened.lock = lock
            if lock is not old_lock:
                if moves and not losses:
                    old_lock.path.unlink(missing_ok=True)
                old_lock.release()
            return losses

        def announce(losses: list[str]) -> None:
            self._remember(opened)
            if losses:
                self._session.noted.emit(saving.describe_losses(losses))
            if on_done:
                on_done(losses)

        self._session.runner.start(tasks.SAVE_AS, work, announce)

    def show(self, opened: OpenProject) -> None:
        earlier = self.current
        if opened in self._arriving:
            self._arriving.remove(opened)
        if earlier and earlier is not opened:
            self._session.typing_must_end.emit()
            close = partial(_close_if_saved, earlier, keeps_lock=earlier.lock is opened.lock)
            self._left[earlier] = self._session.runner.leave_project(close, partial(self._after_closing, earlier))
        self.current = opened
        self._remember(opened)
        self._session.show_project(opened.project)

    def hand_over(self) -> OpenProject | None:
        """Give the open project up to the window that replaces this one."""
        self._session.typing_must_end.emit()
        self._session.runner.wait_for_all()
        self._session.forget()
        opened, self.current = self.current, None
        return opened

    def finish_work(self) -> None:
        """Wait for the jobs, and save."""
        self._session.typing_must_end.emit()
        self._session.runner.wait_for_all()
        if self.current:
            with suppress(InputError):
                self.current.project.check_file()
                self.current.project.save()

    def unsaved(self, with_current: bool) -> OpenProject | None:
        """Return a project whose changes would be lost if it were closed."""
        left = [opened for opened, closing in self._left.items() if closing.ended.is_set()]
        candidates = [*left, self.current] if with_current and self.current else left
        return next((opened for opened in candidates if not opened.project.is_saved), None)

    def let_go(self, opened: OpenProject) -> None:
        """Close a project whether or not it has been saved."""
        self._left.pop(opened, None)
        if opened is self.current:
            self.current = None
            library.set_preference("open", "")
        opened.project.close()
        if not self.current or opened.lock is not self.current.lock:
            opened.lock.release()

    def close(self) -> None:
        for opened in filter(None, [*self._arriving, *self._left, self.current]):
            self.let_go(opened)

    def _start_opening(self, steps: Steps[OpenProject], on_done: OnDone = None) -> None:
        def show(opened: OpenProject) -> None:
            self.show(opened)
            if on_done:
                on_done(opened)

        runner = self._session.runner
        for job in runner.jobs_of(tasks.OPEN_PROJECT):
            runner.cancel(job)
        runner.start(tasks.OPEN_PROJECT, lambda: steps, show)

    def _create(self, inputs: Inputs) -> Steps[OpenProject]:
        return self._new_project((yield from load.new_study((yield from load.read_inputs(inputs)), Recipe())), inputs)

    def _new_project(self, study: Study, inputs: Inputs) -> OpenProject:
        path = library.new_project_path(study.name)
        self._arriving.append(OpenProject(Project.create(path, study), ProjectLock(path), inputs))
        return self._arriving[-1]

    def _reopen(self, path: Path) -> Steps[OpenProject]:
        yield Stage(_("Opening the project"))
        for opened, closing in list(self._left.items()):
            if opened.lock.path == path.resolve():
                closing.ended.wait()
        with ExitStack() as on_failure:
            current = self.current
            is_held = current and current.lock.path == path.resolve()
            lock = current.lock if current and is_held else on_failure.enter_context(ProjectLock(path))
            project = Project.open(path)
            on_failure.callback(project.close)
            project.load_open_run()
            if project.study.open_run:
                loaded(project.study, project.study.open_run)
            project.study.view  # noqa: B018  This is computed here, so that the window need not wait for it.
            on_failure.pop_all()
        self._arriving.append(OpenProject(project, lock))
        return self._arriving[-1]

    def _after_closing(self, opened: OpenProject, is_saved: bool) -> None:
        if is_saved:
            self._left.pop(opened, None)
        else:
            self.unsaved_found.emit()

    def _remember(self, opened: OpenProject) -> None:
        library.remember(opened.project.path)
        if opened is self.current:
            library.set_preference("open", str(opened.project.path.absolute()))


def _close_if_saved(opened: OpenProject, keeps_lock: bool) -> bool:
    try:
        opened.project.check_file()
        opened.project.save()
    except InputError:
        return False
    opened.project.close() if keeps_lock else opened.close()
    return True


def _holds_work(study: Study) -> bool:
    results = (study.runs, study.sweeps, study.evaluation, study.selections, study.new_texts)
    return any(results) or bool(study.provenance.removals) or bool(study.scope.has(EXCLUDED).any())


def _with_roles_of(study: Study, options: ReadingOptions) -> ReadingOptions:
    """Return options under which the tables get the roles and the answers about dates that they have now."""
    tables = study.documents.tables
    dates = next((table.date_choices for table in tables if table.date_choices != options.dates), options.dates)
    if any(batch.options.read_as != options.read_as for batch in study.provenance.batches):
        return replace(options, roles_for={})  # The tables will have other columns.
    return replace(options, roles_for={table.name: columns.roles_of(study, table) for table in tables}, dates=dates)
