"""Trace a run's evolution, keep it with what the user types on it, and write its tables."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from topicstudio.analysis.findings.evolution.links import Node
from topicstudio.memory import check_memory
from topicstudio.messages import _
from topicstudio.presentation.evolution_story import Story
from topicstudio.project.kept_evolution import Annotations, KeptEvolution, Plan, code_of
from topicstudio.project.project import Project
from topicstudio.project.run import Run
from topicstudio.project.study import Study
from topicstudio.report.formats.csv_tables import write_csv
from topicstudio.report.protection.guard import Guard
from topicstudio.report.tables.evolution_tables import evolution_tables
from topicstudio.steps import Stage, Steps
from topicstudio.threads import Team
from topicstudio.workflows.export import Exported


def find_evolution(run: Run, plan: Plan, threads: int | None = None) -> Steps[KeptEvolution]:
    """Return the run's evolution for a plan, which is traced unless the run has it."""
    if known := next((each for each in run.entry.evolutions if each.plan.is_like(plan)), None):
        return replace(known, plan=plan)
    yield Stage(_("Starting"))
    from topicstudio.analysis.findings.evolution.tracing import trace_evolution  # It imports numba.

    corpus = run.corpus
    cells = (len(corpus.passages) + len(plan.names) * len(corpus.vocabulary)) * (
        max(plan.topics, default=0) + len(run.topics)
    )
    check_memory(
        40 * len(corpus.passages.words) + 24 * cells, _("Choose fewer stages or topics, or close other programs.")
    )
    ids = run.result.scope.ids
    stages = [np.flatnonzero(each.holds(ids)) for each in plan.members]
    numbers = [topic.number for topic in run.topics]
    with Team(threads) as team:
        found = yield from trace_evolution(corpus, run.fit, numbers, ids, stages, plan.topics, run.settings.seed, team)
    return KeptEvolution(plan, found)


def evolve(project: Project, run: Run, plan: Plan, threads: int | None = None) -> Steps[KeptEvolution]:
    kept = yield from find_evolution(run, plan, threads)
    project.commit(lambda study: with_evolution(study, run.id, kept))
    return kept


def with_evolution(study: Study, run: int, kept: KeptEvolution) -> Study:
    """Make an evolution the one that a run shows. An earlier one stays if the user has typed names on it."""
    others = (
        each for each in study.runs[run].evolutions if each.annotations.names and not each.plan.is_like(kept.plan)
    )
    return study.with_run(run, evolutions=(*others, kept))


def with_annotations(study: Study, run: int, plan: Plan, change: Callable[[Annotations], Annotations]) -> Study:
    evolutions = study.runs[run].evolutions if run in study.runs else ()
    changed = tuple(
        replace(each, annotations=change(each.annotations)) if each.plan == plan else each for each in evolutions
    )
    return study.with_run(run, evolutions=changed) if evolutions else study


def with_threshold(study: Study, run: int, plan: Plan, threshold: float | None) -> Study:
    return with_annotations(study, run, plan, lambda annotations: replace(annotations, threshold=threshold))


def with_name(study: Study, run: int, plan: Plan, node: Node, name: str) -> Study:
    """Name a topic of a stage. An empty name brings the automatic one back."""

    def named(annotations: Annotations) -> Annotations:
        names = annotations.names | {code_of(node): name}
        return replace(annotations, names={code: each for code, each in names.items() if each})

    return with_annotations(study, run, plan, named)


def write_evolution(story: Story, folder: Path, guard: Guard) -> Steps[Exported]:
    """Write the tables into a folder, whose other files stay as they are."""
    tables = {folder / f"{name}.csv": table for name, table in evolution_tables(story).items()}
    folder.mkdir(exist_ok=True)
    for target in tables:
        guard.check(target)
    notes: list[str] = []
    for target, table in tables.items():
        with guard.file(target, notes) as draft:
            yield from write_csv(table, draft, Stage(_("Writing tables")))
    return Exported(folder, notes)
