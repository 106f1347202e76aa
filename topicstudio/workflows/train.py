"""Train a model and keep the run."""

from dataclasses import replace
from pathlib import Path

from topicstudio import __version__
from topicstudio.analysis.topics import default_name
from topicstudio.files import check_writable
from topicstudio.messages import InputError, _
from topicstudio.models.catalogue import compile_kernels, train
from topicstudio.models.fit import Settings
from topicstudio.project.run import Run, Topic
from topicstudio.project.store import Project
from topicstudio.project.study import Study
from topicstudio.steps import Stage, Steps, finish
from topicstudio.text.corpus import Corpus, build_corpus
from topicstudio.text.recipe import Recipe
from topicstudio.text.tokens import tokenise
from topicstudio.workflows.load import Inputs, create_study, prepare


def warm_up(settings: Settings) -> None:
    """Compile what reading and training will need, or load it from the cache."""
    build_corpus(finish(tokenise(["topic"])), Recipe())
    compile_kernels(settings)


def train_run(project: Project, corpus: Corpus, settings: Settings, threads: int | None = None) -> Steps[Run]:
    fit = yield from train(corpus.passages, settings, threads)
    yield Stage(_("Saving the run"))
    order = fit.by_falling_share()
    fit = fit.reordered(order)
    topics = tuple(Topic(index + 1, default_name(corpus, fit, index)) for index in range(len(order)))
    return project.add_run(Run(0, None, __version__, settings, corpus, fit, order, topics))


def continue_run(project: Project, parent: Run, threads: int | None = None) -> Steps[Run]:
    """A new run, whose topics keep their numbers, and any names that the user gave them."""
    corpus = parent.corpus
    fit = (yield from train(corpus.passages, parent.settings, threads, parent.fit)).reordered(parent.order)
    yield Stage(_("Saving the run"))
    topics = tuple(
        replace(topic, name=default_name(corpus, fit, index))
        if topic.name == default_name(corpus, parent.fit, index)
        else topic
        for index, topic in enumerate(parent.topics)
    )
    return project.add_run(replace(parent, parent=parent.number, version=__version__, fit=fit, topics=topics))


def study_for_training(
    inputs: Inputs, recipe: Recipe, settings: Settings, output: Path, threads: int | None
) -> Steps[Study]:
    """A new project at `output`, or the one there if it holds the same documents. Bad input writes nothing."""
    check_writable(output)
    existing = Project(output) if output.exists() else None
    runs = tuple(existing.runs()) if existing else ()
    prepared = yield from prepare(inputs, recipe, threads)
    settings.check_size(prepared.corpus.passages)
    if not existing:
        return (yield from create_study(output, prepared))
    if not existing.holds(prepared.collection):
        raise InputError(_("{name} holds other documents. Choose a new name for this project.", name=output.name))
    return Study(existing, existing.name(), prepared.collection.documents, existing.sources(), prepared.corpus, runs)
