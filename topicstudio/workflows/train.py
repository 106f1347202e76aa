"""Train a model and keep the run."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

from topicstudio.analysis.topics.names import default_name
from topicstudio.messages import InputError, _
from topicstudio.models.fit import Fit, Progress, Settings
from topicstudio.models.registry import compile_kernels, model_named, train
from topicstudio.project.checkpoint import Checkpoint, Plan, TrainingState
from topicstudio.project.project import Project
from topicstudio.project.run import Run, Topic
from topicstudio.project.scope import Scope
from topicstudio.project.selection import TopicCondition
from topicstudio.project.storage.blobs import Stored
from topicstudio.project.study import Study
from topicstudio.steps import Stage, Steps, finish, watched
from topicstudio.text.corpus import Corpus, Passages, build_corpus
from topicstudio.text.recipe import Recipe
from topicstudio.text.tokens import tokenise
from topicstudio.workflows.annotations import carried_over, partners_in
from topicstudio.workflows.model_input import completed_settings, result_of, training_input, with_themes_and_vectors
from topicstudio.workflows.preparing import prepare
from topicstudio.workflows.runs import add_run, loaded
from topicstudio.workflows.themes import with_theme_names

CHECKPOINT_SECONDS = 10
CHECKPOINT_SHARE = 0.03  # Saving checkpoints takes at most this share of the training's time.


@dataclass(frozen=True)
class TrainingStart(Stage):
    """The first report of a training, which says what its progress is about."""

    model: str = ""
    corpus: Corpus | None = None
    continued: Run | None = None


def warm_up(settings: Settings) -> None:
    """Compile what reading and training will need, or load it from the cache."""
    build_corpus(finish(tokenise(["topic"])), Recipe())
    compile_kernels(settings)


def train_run(project: Project, settings: Settings, threads: int | None = None) -> Steps[Run]:
    """Train afresh on the documents and the recipe that the project has now."""
    study = project.study
    return (yield from train_on(project, study, study.scope, study.corpus, settings, threads))


def train_on(
    project: Project, study: Study, scope: Scope, corpus: Corpus, settings: Settings, threads: int | None = None
) -> Steps[Run]:
    """Train afresh on any corpus of the study. Names and notes follow from the matching topics of the open run."""
    yield TrainingStart(_("Starting"), model=settings.model, corpus=corpus)
    settings = completed_settings(study, scope, settings)
    passages, classes = training_input(study, corpus, settings)
    if settings.encoder:  # Encoding takes long, so wrong settings are refused before it.
        settings.check_size(passages)
        settings.check_themes(len(settings.themes))
    passages = yield from with_themes_and_vectors(project, scope, corpus, passages, settings, threads)
    plan = Plan(settings, corpus.recipe, study.training_fingerprint(scope, settings), None)
    fit = yield from _with_checkpoints(project, plan, scope, passages, threads)
    yield Stage(_("Saving the run"))
    order = fit.by_falling_share()
    fit = fit.reordered(order)
    owners = [""] * len(order) if fit.topic_classes is None else [classes[owner] for owner in fit.topic_classes]
    topics = tuple(
        Topic(index + 1, default_name(corpus, fit, index), class_name=owner) for index, owner in enumerate(owners)
    )
    topics = with_theme_names(topics, fit, settings.themes)
    result = result_of(project.study, scope, corpus, settings, fit, order, threads)
    earlier = _run_to_carry_from(project.study, scope)
    partners = partners_in(earlier, Run(replace(earlier.entry, topics=topics), result)) if earlier else {}
    return add_run(
        project,
        study,
        result,
        settings,
        lambda latest: carried_over(topics, latest, earlier.id, partners) if earlier else topics,
        also=_without_checkpoint,
    )


def continue_run(project: Project, parent: Run, threads: int | None = None) -> Steps[Run]:
    """Train on from a run, as a new one whose topics keep their numbers, names and notes."""
    model_named(parent.settings.model).check_continue()
    study = project.study
    corpus = parent.corpus
    scope = parent.result.scope
    yield TrainingStart(_("Starting"), model=parent.settings.model, corpus=corpus, continued=parent)
    plan = Plan(parent.settings, corpus.recipe, study.training_fingerprint(scope, parent.settings), parent.id)
    passages = yield from with_themes_and_vectors(project, scope, corpus, corpus.passages, parent.settings, threads)
    fit = yield from _with_checkpoints(project, plan, scope, passages, threads, parent.fit)
    fit = fit.reordered(parent.result.order)
    yield Stage(_("Saving the run"))
    names = [default_name(corpus, fit, index) for index in range(len(parent.topics))]

    def topics(latest: Study) -> tuple[Topic, ...]:
        pairs = zip(latest.runs[parent.id].topics, names, strict=True)
        return tuple(replace(topic, automatic_name=name) for topic, name in pairs)

    result = result_of(project.study, scope, corpus, parent.settings, fit, parent.result.order, threads)
    return add_run(project, study, result, parent.settings, topics, parent, also=_without_checkpoint)


def open_with_names(project: Project, run: int) -> Run:
    """Open a run in place of training it again. Names and notes follow to it as they would to a new one."""
    study = project.study
    found = loaded(study, run)
    earlier = _run_to_carry_from(study, found.result.scope) if study.open_run != run else None
    partners = partners_in(earlier, found) if earlier else {}

    def change(latest: Study) -> Study:
        topics = carried_over(latest.runs[run].topics, latest, earlier.id if earlier else 0, partners)
        return latest.with_run(run, topics=topics).opened(found)

    return Run(project.commit(change).runs[run], found.result)


def resume_training(project: Project, threads: int | None = None) -> Steps[Run]:
    """Finish the training that was cut off, on the documents and with the recipe that it had."""
    study = project.study
    if not study.checkpoint:
        raise InputError(_("There is no unfinished training to go on with."))
    plan = study.checkpoint.plan
    scope = study.checkpoint.scope
    if plan.parent:
        return (yield from continue_run(project, loaded(study, plan.parent), threads))
    prepared = yield from prepare(study, plan.recipe, scope, threads)
    return (yield from train_on(project, study, scope, prepared.corpus, plan.settings, threads))


def _with_checkpoints(
    project: Project, plan: Plan, scope: Scope, passages: Passages, threads: int | None, earlier: Fit | None = None
) -> Steps[Fit]:
    """Train, leaving checkpoints on the way, and go on from one that the same training has left."""
    project.check_writable()
    due = time.monotonic() + CHECKPOINT_SECONDS

    def save_when_due(progress: Progress | Stage) -> None:
        nonlocal due
        if not isinstance(progress, Progress):
            return
        if (now := time.monotonic()) >= due and progress.iteration < progress.expected_iterations:
            state = Stored.of(TrainingState(progress.iteration, progress.trace, progress.state()))
            with suppress(InputError):  # The training goes on, since its result can still be saved elsewhere.
                project.commit(lambda study: replace(study, checkpoint=Checkpoint(plan, scope, state)))
            due = now + max(CHECKPOINT_SECONDS, (time.monotonic() - now) / CHECKPOINT_SHARE)

    checkpoint = project.study.checkpoint
    if checkpoint and checkpoint.plan == plan:
        earlier = checkpoint.progress.load(TrainingState).as_stopped_fit()
    training = train(passages, plan.settings, threads, earlier)
    return watched(training, save_when_due) if model_named(plan.settings.model).can_continue else training


def _without_checkpoint(study: Study) -> Study:
    return replace(study, checkpoint=None)


def _run_to_carry_from(study: Study, scope: Scope) -> Run | None:
    """Return the open run if anything is typed on it. A topic's name is not carried to one of its own subtopics."""
    entry = study.runs.get(study.open_run or 0)
    if not entry or not any(topic.typed_name or topic.note for topic in entry.topics):
        return None
    if any(isinstance(each, TopicCondition) and each not in entry.origin.selection for each in scope.selection):
        return None
    with suppress(InputError):  # The new run must not be lost because the old one is damaged.
        return study.load_run(entry.id)
    return None
