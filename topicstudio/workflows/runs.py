"""Keep, open and delete runs."""

from collections.abc import Callable
from dataclasses import replace

from topicstudio import __version__
from topicstudio.messages import _
from topicstudio.models.fit import Settings
from topicstudio.project.edits import Edit
from topicstudio.project.project import Change, Project
from topicstudio.project.run import Origin, Result, Run, RunEntry, Topic
from topicstudio.project.scope import EXCLUDED
from topicstudio.project.storage.results import store_corpus
from topicstudio.project.study import Study
from topicstudio.steps import Stage, Steps
from topicstudio.workflows.themes import with_theme_names


def add_run(
    project: Project,
    trained_in: Study,
    result: Result,
    settings: Settings,
    topics: Callable[[Study], tuple[Topic, ...]],
    parent: Run | None = None,
    edit: Edit | None = None,
    also: Change | None = None,
) -> Run:
    """Keep a result as a new run, and open it.

    `topics` is given the latest study, so that it sees whatever the user typed during the training. Themes then
    give their names to their topics. The change `also` is saved together with the run.
    """
    result.document_topics  # noqa: B018  This is computed here, so that the window need not wait for it.
    similar = parent.entry.corpus if parent else None
    shares_corpus = parent and parent.corpus is result.corpus and parent.result.scope is result.scope
    corpus = similar if shares_corpus else store_corpus(result.scope, result.corpus, similar)
    fit = result.stored_fit()
    origin = _origin(trained_in, result, parent)

    def add(study: Study) -> Study:
        entry = RunEntry(
            study.next_run,
            parent.id if parent else None,
            __version__,
            settings,
            origin,
            result.fit.iterations,
            result.fit.ending,
            with_theme_names(topics(study), result.fit, settings.themes),
            corpus,
            fit,
            edit,
            chosen_topics=study.runs[parent.id].chosen_topics if parent else (),
        )
        study = replace(study, runs=study.runs | {entry.id: entry}, next_run=entry.id + 1).opened(Run(entry, result))
        return also(study) if also else study

    run = project.commit(add).run
    assert run
    return run


def _origin(study: Study, result: Result, parent: Run | None) -> Origin:
    scope = result.scope
    corpus = result.corpus
    uses_labels = result.fit.topic_classes is not None
    origin = Origin(
        corpus.recipe,
        scope.fingerprint,
        corpus.modelled_documents,
        len(corpus.vocabulary),
        scope.selection,
        scope.text_columns,
        excluded=int(scope.has(EXCLUDED).sum()),
        batches=len(study.provenance.batches),
        label_columns={table.name: table.roles.name("label") for table in study.documents.tables if uses_labels},
        removals=len(study.provenance.removals),
        coverage=scope.coverage(),
    )
    if not parent:
        return origin
    inherited = parent.entry.origin
    # Going on from a run whose documents were removed does not give the corpus that the rest of them would give.
    fingerprint = inherited.fingerprint if corpus is parent.corpus else origin.fingerprint
    return replace(origin, fingerprint=fingerprint, batches=inherited.batches, label_columns=inherited.label_columns)


def loaded(study: Study, run: int) -> Run:
    """Read a run, with the numbers that every page needs."""
    found = study.load_run(run)
    found.document_topics  # noqa: B018
    return found


def open_run(project: Project, run: int) -> Run:
    found = loaded(project.study, run)
    project.commit(lambda study: study.opened(found))
    return found


def delete_run(project: Project, run: int) -> Steps[Study]:
    """Free a run's space. The runs that were made from it stay, and so does the record of how it was trained."""
    yield Stage(_("Deleting the run"))
    remaining = _without_run(project.study, run)
    was_open = remaining.open_run == run
    next_open = remaining.latest_run() if was_open else None
    successor = loaded(project.study, next_open) if next_open else None
    return project.commit(lambda study: _without_run(study.opened(successor) if was_open else study, run))


def _without_run(study: Study, run: int) -> Study:
    numbers = tuple(Topic(topic.number, "") for topic in study.runs[run].topics)  # A split must not use one again.
    results = dict.fromkeys(["corpus", "fit", "clustering", "stability"])
    study = study.with_run(run, topics=numbers, name="", seed_checks=(), evolutions=(), **results)
    needed = {ancestor.id for entry in study.listed_runs for ancestor in study.lineage(entry.id)}
    checkpoint = None if study.checkpoint and study.checkpoint.plan.parent == run else study.checkpoint
    return replace(
        study, runs={id_: entry for id_, entry in study.runs.items() if id_ in needed}, checkpoint=checkpoint
    )
