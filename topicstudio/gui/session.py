"""What the window has open, and everything that the user can do with it. Pages ask it, and listen to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from topicstudio.corpus.documents import ReadingOptions
from topicstudio.gui import library
from topicstudio.gui.jobs import Job, JobRunner
from topicstudio.messages import InputError, _
from topicstudio.models.fit import Settings
from topicstudio.project.database import SUFFIX
from topicstudio.project.run import Run, RunEntry
from topicstudio.project.study import Study
from topicstudio.report.evidence import Evidence
from topicstudio.steps import Stage, Steps
from topicstudio.text.recipe import Recipe
from topicstudio.workflows import load, train
from topicstudio.workflows.export import export
from topicstudio.workflows.load import Inputs


class Session(QObject):
    opened = Signal()  # another project
    study_changed = Signal()
    run_changed = Signal()
    topics_renamed = Signal()
    exported = Signal(Path)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = JobRunner(self)
        self.study: Study | None = None
        self.inputs: Inputs | None = None  # unknown for a project that was opened from its file
        self.run: Run | None = None
        self.evidence: Evidence | None = None
        self.continued: Run | None = None  # the run that the training goes on from

    @property
    def training(self) -> Job | None:
        return self.runner.jobs.get("train")

    def warm_up(self, settings: Settings) -> None:
        self.runner.start("compile", partial(train.warm_up, settings))

    def open(self, paths: Sequence[Path]) -> None:
        """A project, or files and folders to read. What is open stays until that has succeeded."""
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        if not projects:
            self.read(Inputs(paths))
        elif len(paths) > 1:
            self.runner.failed.emit(InputError(_("Open one project at a time, without other files.")))
        else:
            self.runner.start("open", partial(_reopen, projects[0]), lambda found: self._show_study(*found))

    def read(self, inputs: Inputs, recipe: Recipe | None = None, instead_of: Path | None = None) -> None:
        def work() -> Steps[Study]:
            prepared = yield from load.prepare(inputs, recipe or Recipe())
            path = instead_of or library.new_project_path(prepared.collection.name)
            return (yield from load.create_study(path, prepared))

        self.runner.start("open", work, lambda study: self._show_study(study, None, inputs))

    def read_again(self, options: ReadingOptions) -> None:
        """A project with no run yet is replaced; any other stays as it is, beside the new one."""
        assert self.inputs
        study = self._open_study()
        unused = not study.runs and not self.training
        self.read(replace(self.inputs, options=options), study.corpus.recipe, study.project.path if unused else None)

    def change_recipe(self, recipe: Recipe) -> None:
        study = self._open_study()

        def work() -> Steps[Study]:
            yield Stage(_("Filtering words"))
            return load.change_recipe(study, recipe)

        self.runner.start("recipe", work, lambda changed: self._update_study(corpus=changed.corpus), saves=True)

    def train(self, settings: Settings) -> None:
        study, self.continued = self._open_study(), None
        self._start_training(partial(train.train_run, study.project, study.corpus, settings))

    def continue_training(self) -> None:
        assert self.run
        self.continued = self.run
        self._start_training(partial(train.continue_run, self._open_study().project, self.run))

    def select_run(self, number: int) -> None:
        project = self._open_study().project
        self.runner.start("run", lambda: _ready(project.run(number)), self._show_run)

    def rename_topic(self, index: int, name: str) -> None:
        assert self.run
        run, topics = self.run, list(self.run.topics)
        topics[index] = topic = replace(topics[index], name=name)
        self.run = run.with_topics(tuple(topics))
        work = partial(self._open_study().project.rename_topic, run.number, topic.number, name)
        self.runner.start("rename", work, saves=True)
        self.topics_renamed.emit()

    def export(self, target: Path) -> None:
        assert self.run
        self.runner.start(f"export {target}", partial(export, self._open_study(), self.run, target), self.exported.emit)

    def save_as(self, path: Path) -> None:
        """Work goes on in the new file. A project that had no place of its own moves there."""
        project = self._open_study().project

        def work() -> Steps[Path]:
            yield Stage(_("Saving the project"))
            project.copy_to(path)
            if project.path.parent == library.folder() and not path.samefile(project.path):
                project.path.unlink()
            return path

        def done(path: Path) -> None:
            library.remember(path)
            self._update_study(project=replace(project, path=path))
            self._show_run(self.run)

        self.runner.start("save", work, done, saves=True)

    def _open_study(self) -> Study:
        assert self.study, "pages that act on a project are reachable only while one is open"
        return self.study

    def _start_training(self, steps: Callable[[], Steps[Run]]) -> None:
        def work() -> Steps[Run]:
            return _ready((yield from steps()))

        def done(run: Run) -> None:
            entry = RunEntry(run.number, run.settings, run.fit.iterations, run.fit.ending)
            self._update_study(runs=(*self._open_study().runs, entry))
            self._show_run(run)

        self.runner.start("train", work, done, saves=True)

    def _show_study(self, study: Study, run: Run | None, inputs: Inputs | None = None) -> None:
        self.runner.cancel("train", "run", "recipe", "save")  # a training ends in its own project's file
        library.remember(study.project.path)
        self.study, self.inputs, self.run = study, inputs, run
        self.study_changed.emit()
        self._show_run(run)
        self.opened.emit()

    def _update_study(self, **changes: object) -> None:
        self.study = replace(self._open_study(), **changes)  # type: ignore[arg-type]
        self.study_changed.emit()

    def _show_run(self, run: Run | None) -> None:
        self.run, self.evidence = run, Evidence(self._open_study(), run) if run else None
        self.run_changed.emit()


def _reopen(path: Path) -> Steps[tuple[Study, Run | None]]:
    yield Stage(_("Opening the project"))
    study = load.open_study(path)
    return study, _ready(study.project.run(study.runs[-1].number)) if study.runs else None


def _ready(run: Run) -> Run:
    """With its cached numbers computed here, off the GUI thread."""
    run.document_topics  # noqa: B018
    return run
