"""Start the work that trains models: single runs, sweeps, stability checks and cross-validation."""

from collections.abc import Callable
from functools import partial
from typing import Any

from topicstudio.analysis.findings.effects.estimation import Effects
from topicstudio.gui.state import tasks
from topicstudio.gui.state.jobs import Job, OnDone
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.tasks import Task
from topicstudio.messages import InputError, _
from topicstudio.models.fit import Settings
from topicstudio.project.kept_evolution import Plan
from topicstudio.project.project import Project
from topicstudio.project.run import Run
from topicstudio.steps import Steps, watched
from topicstudio.workflows import analyse, sweep, train
from topicstudio.workflows.effects import check_across_seeds
from topicstudio.workflows.evolution import evolve
from topicstudio.workflows.runs import loaded
from topicstudio.workflows.themes import join_theme_phrases
from topicstudio.workflows.train import TrainingStart


class Trainer:
    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def job(self) -> Job | None:
        """The training under way. Its `detail` is a list that gets the `TrainingStart` once it has begun."""
        return next(iter(self._session.runner.jobs_of(tasks.TRAIN)), None)

    def warm_up(self, settings: Settings) -> None:
        self._session.runner.ask("compile", partial(train.warm_up, settings))

    def train(self, settings: Settings) -> None:
        self._join_phrases(settings)
        self._train(self._on_selection(lambda project: train.train_run(project, settings)))

    def open_model(self, settings: Settings) -> None:
        """Show the topics of a run with these settings, which is trained unless the project has it."""
        work = self._on_selection(lambda project: sweep.open_model(project, settings))
        self._train(work, lambda _run: self._session.links.topic.emit(0))

    def continue_run(self) -> None:
        self._train(self._on_open_run(train.continue_run))

    def open_typical(self, seed: int) -> None:
        self._train(self._on_open_run(partial(sweep.open_typical, seed=seed)))

    def resume(self) -> None:
        self._train(train.resume_training)

    def sweep(self, settings: Settings, values: tuple[int, ...], seeds: int, scheduler: str | None) -> None:
        self._join_phrases(settings)
        work = partial(sweep.run_sweep, settings=settings, values=values, seeds=seeds, scheduler=scheduler)
        self._session.start(tasks.SWEEP, self._on_selection(work))

    def check_stability(self) -> None:
        self._start_on_open_run(tasks.CHECK_STABILITY, sweep.check_stability)

    def check_effects(self, found: Effects) -> None:
        self._start_on_open_run(tasks.CHECK_STABILITY, partial(check_across_seeds, answers=[found]))

    def evolve(self, plan: Plan) -> None:
        self._start_on_open_run(tasks.EVOLVE, partial(evolve, plan=plan))

    def recluster(self, count: int) -> None:
        self._start_on_open_run(tasks.CLUSTER, partial(analyse.recluster, count=count))

    def evaluate(self, topics_per_class: int, baselines: bool) -> None:
        work = self._on_selection(lambda project: analyse.evaluate(project, topics_per_class, baselines))
        self._session.start(tasks.EVALUATE, work)

    def _train(self, work: Callable[[Project], Steps[Run]], on_done: OnDone = None) -> None:
        starts: list[TrainingStart] = []

        def note_start(progress: object) -> None:
            if isinstance(progress, TrainingStart):
                starts.append(progress)

        self._session.start(tasks.TRAIN, lambda project: watched(work(project), note_start), on_done, starts)

    def _join_phrases(self, settings: Settings) -> None:
        """A theme's phrases count only once they are kept whole. The training waits for that."""
        if settings.themes:
            self._session.start(tasks.CHANGE_SCOPE, lambda project: join_theme_phrases(project, settings.themes))

    def _on_selection(self, work: Callable[[Project], Any]) -> Callable[[Project], Any]:
        """Return work that runs on the documents that are selected now, or not at all."""
        selection = self._session.selection
        self._session.prepare_selection()

        def checked(project: Project) -> Any:
            if project.study.scope.selection != selection:
                raise InputError(_("The selected documents have no words to model. Select more of them."))
            return work(project)

        return checked

    def _on_open_run(self, work: Callable[[Project, Run], Any]) -> Callable[[Project], Any]:
        run = self._session.view.trained.id
        return lambda project: work(project, loaded(project.study, run))

    def _start_on_open_run(self, task: Task, work: Callable[[Project, Run], Any]) -> None:
        self._session.start(task, self._on_open_run(work))
