"""Make a result again from its script and its input."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from topicstudio.analysis.choosing.sweep import RANDOM_SPLIT
from topicstudio.encoders import library
from topicstudio.files import check_writable, replacing
from topicstudio.messages import InputError, _
from topicstudio.models.fit import Progress
from topicstudio.project.effects import effects
from topicstudio.project.meaning import installed_encoder
from topicstudio.project.project import Project
from topicstudio.project.run import Run, Topic
from topicstudio.project.study import Study
from topicstudio.reading.texts import fingerprint
from topicstudio.steps import Steps, watched
from topicstudio.workflows.analyse import recluster
from topicstudio.workflows.edit import edit_run
from topicstudio.workflows.effects import check_across_seeds
from topicstudio.workflows.evolution import evolve, with_annotations
from topicstudio.workflows.preparing import prepare
from topicstudio.workflows.removal import remove_documents
from topicstudio.workflows.replay.other_input import (
    OtherInput,
    describe_change,
    describe_omissions,
    describe_removed,
    for_other_input,
    lacks_documents,
)
from topicstudio.workflows.replay.rebuilding import study_for
from topicstudio.workflows.replay.renaming import with_names
from topicstudio.workflows.replay.rereading import Reread, reread
from topicstudio.workflows.replay.script import Script, Step, SweepPlan, TrainingInput, digest_of
from topicstudio.workflows.sweep import check_stability, run_sweep
from topicstudio.workflows.train import continue_run, train_on


@dataclass(frozen=True)
class Replayed:
    run: Run
    is_identical: bool
    is_same_input: bool
    notes: Sequence[str] = ()


def replay(
    script: Script, paths: Sequence[Path], output: Path, anyway: bool = False, threads: int | None = None
) -> Steps[Replayed]:
    """Make a new project. Changed input is refused, unless the user wants it trained `anyway`."""
    if output.exists():
        raise InputError(_("{name} exists already. Choose a new name for this project.", name=output.name))
    check_writable(output)
    if script.settings.encoder:
        installed_encoder(script.settings.encoder)
    found = yield from reread(script, paths)
    script = with_names(script, found.last.documents)
    try:
        if found.is_same is False:
            raise OtherInput(describe_change(script))
        return (yield from _replay_into(output, script, found, threads))
    except OtherInput:
        if not anyway:
            raise
    loose = for_other_input(script)
    found = Reread({each.moment: found.last for each in loose.inputs}, found.last, is_same=False)
    return replace((yield from _replay_into(output, loose, found, threads)), notes=describe_omissions(script))


def _replay_into(output: Path, script: Script, found: Reread, threads: int | None) -> Steps[Replayed]:
    if not found.is_same:
        script = replace(script, fingerprint=fingerprint(found.last))
    with replacing(output) as draft:
        sweep, notes = _repeatable_sweep(script, found)
        first = sweep.trained_on if sweep else script.trained_on
        study = yield from _study_for(script, first, found, None, threads)
        with closing(Project.create(draft, study)) as project:
            if sweep:
                yield from run_sweep(project, sweep.settings, sweep.values, sweep.seeds, threads)
                yield from _adopt(project, script, script.trained_on, found, threads)
            run = yield from _repeat_runs(project, script, found, threads)
            is_identical = found.is_same is not False and digest_of(run) == script.result
            if is_identical:
                project.commit(lambda study: _annotated(study, script))
            elif found.is_same is None:
                raise OtherInput(describe_change(script))
            elif found.is_same and script.confidential:
                raise InputError(
                    _(
                        "The input is the same but the result differs. Check the word lists and the fixes, "
                        "and use the version that saved the settings."
                    )
                )
            last = script.next_input
            last = replace(last, recipe=run.corpus.recipe) if script.keeps_run_recipe else last
            yield from _adopt(project, script, last, found, threads)
            study = project.commit(lambda study: replace(study, choices=script.choices))
            assert study.run
            if is_identical and script.checked_analyses:
                answers = [effects(study.view, analysis) for analysis in script.checked_analyses]
                yield from check_across_seeds(project, study.run, answers, threads)
    if found.is_same is None:
        notes.append(_("These settings are from an earlier version, so changes in the metadata would go unnoticed."))
    return Replayed(study.run, is_identical, found.is_same is not False, notes)


def _study_for(
    script: Script, given: TrainingInput, found: Reread, earlier: Study | None, threads: int | None
) -> Steps[Study]:
    if given.moment not in found.collections:
        raise OtherInput(describe_removed())
    try:
        return (yield from study_for(script, given, found.collections[given.moment], earlier, threads))
    except InputError as error:
        if lacks_documents(script, given, found):
            raise OtherInput(describe_removed()) from error
        raise


def _adopt(project: Project, script: Script, given: TrainingInput, found: Reread, threads: int | None) -> Steps[None]:
    study = yield from _study_for(script, given, found, project.study, threads)
    project.commit(lambda _latest: study)


def _repeatable_sweep(script: Script, found: Reread) -> tuple[SweepPlan | None, list[str]]:
    """Return the script's sweep if it can be repeated, and notes on how it will differ."""
    sweep = script.sweep
    if sweep and lacks_documents(script, sweep.trained_on, found):
        return None, [_("The choice of K was not repeated, because it had documents that the files no longer have.")]
    if sweep and (encoder := sweep.settings.encoder) and not library.find(encoder):
        return None, [_("The choice of K was not repeated, because its encoder {name} is not installed.", name=encoder)]
    if sweep and sweep.token_split != RANDOM_SPLIT:
        note = _(
            "The original choice of K measured perplexity the old way, by Topic Studio 0.2.0 or earlier, which gave "
            "too low a value. It was measured afresh, so the perplexities and perhaps the suggested K differ."
        )
        return sweep, [note]
    return sweep, []


def _repeat_runs(project: Project, script: Script, found: Reread, threads: int | None) -> Steps[Run]:
    """Repeat the line of runs, with each removal at its place among them, and then the analyses of the last run."""
    study = project.study
    given = script.trained_on
    scope = study.scope
    if given.coverage:  # A run does not list the documents that were added after the corpus that it was trained on.
        scope = scope.take(np.flatnonzero(scope.ids <= given.coverage.last_document))
    corpus = (yield from prepare(study, study.recipe, scope, threads)).corpus
    if lacks_documents(script, given, found) and corpus.modelled_documents != script.modelled:
        raise OtherInput(describe_removed())
    first, *later = script.steps
    yield from _repeat(project, first, train_on(project, study, scope, corpus, script.settings, threads))
    for step in later:
        run = yield from _after_removals(project, script, step.removals)
        work = edit_run(project, run, step.edit, threads) if step.edit else continue_run(project, run, threads)
        yield from _repeat(project, step, work)
    for removals in range(script.steps[-1].removals, len(script.removals) + 1):
        run = yield from _after_removals(project, script, removals)
        if script.clustered_after == removals:
            yield from recluster(project, run, script.clusters or 1)
        if script.checked_after == removals:
            yield from check_stability(project, run, threads)
        if script.evolution and script.evolution.removals == removals:
            yield from evolve(project, run, script.evolution, threads)
    return run


def _repeat[Result](project: Project, step: Step, training: Steps[Result]) -> Steps[Result]:
    """Train under the original run's number, and stop where the user once stopped."""
    project.change(lambda study: replace(study, next_run=step.run))
    return watched(training, lambda progress: isinstance(progress, Progress) and progress.iteration == step.stopped_at)


def _after_removals(project: Project, script: Script, count: int) -> Steps[Run]:
    """Make the script's removals until there have been this many, and return the open run as it is then."""
    for removal in script.removals[len(project.study.provenance.removals) : count]:
        yield from remove_documents(project, removal.documents)
    assert project.study.run
    return project.study.run


def _annotated(study: Study, script: Script) -> Study:
    """Put back what the user typed. Version 0.2 also wrote the automatic names, which do not count as typed."""
    typed = {topic.number: topic for topic in script.topics}
    entry = study.runs[script.steps[-1].run]
    is_old = script.modelled is None

    def annotated(topic: Topic) -> Topic:
        topic = replace(topic, **asdict(typed[topic.number])) if topic.number in typed else topic
        return replace(topic, given_name="") if is_old and topic.given_name == topic.automatic_name else topic

    topics = tuple(map(annotated, entry.topics))
    if script.evolution:
        study = with_annotations(study, entry.id, script.evolution, lambda _none: script.evolution_annotations)
    return study.with_run(entry.id, topics=topics, name=script.name, chosen_topics=script.chosen_topics)
