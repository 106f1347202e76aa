"""Write the settings of a run."""

import dataclasses
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from topicstudio import __version__
from topicstudio.analysis.documents.clusters import Clustering
from topicstudio.messages import _
from topicstudio.project.choices import Choices
from topicstudio.project.kept_evolution import Annotations
from topicstudio.project.run import Origin, Run
from topicstudio.project.scope import Scope
from topicstudio.project.study import Study
from topicstudio.reading.documents import Documents, Source, TextColumns
from topicstudio.workflows.effects import checked_analyses
from topicstudio.workflows.replay.script import (
    FORMAT,
    Removal,
    Script,
    Step,
    SweepPlan,
    TableRoles,
    TrainingInput,
    TypedTopic,
    digest_of,
)
from topicstudio.workflows.replay.withheld import confidential_script


def write_settings(
    study: Study, run: Run, choices: Choices, clusters: int | None, path: Path, confidential: bool
) -> list[str]:
    """Write the settings, and return notes for the user. For confidential ones, give the run as it was censored."""
    script = _script_of(study, run, choices, clusters)
    written = confidential_script(script, study.documents) if confidential else script
    fields = {"topicstudio": __version__, "format": FORMAT} | msgspec.to_builtins(written, order="deterministic")
    path.write_bytes(msgspec.json.format(msgspec.json.encode(fields), indent=1) + b"\n")
    if script.fingerprint.endswith(":"):  # A rescue has lost the hash, together with the batches.
        return [_("These settings cannot be replayed, because the project has lost how its files were read.")]
    if script.sweep and not written.sweep:
        return [_("A replay will not repeat the choice of K, which was made with other word lists than the run.")]
    if study.sweep and not script.sweep:
        return [_("A replay will not repeat the choice of K, which is unfinished or was made on other documents.")]
    return []


def _script_of(study: Study, run: Run, choices: Choices, clusters: int | None) -> Script:
    provenance = study.provenance
    entry = run.entry
    lineage = study.lineage(run.id)
    first = lineage[0]
    clustered_after = len(provenance.removals) if clusters else None
    if entry.clustering and not clusters:
        clusters = len(entry.clustering.load(Clustering).sizes)
        clustered_after = entry.clustering_removals
    return Script(
        fingerprint=provenance.fingerprint,
        batches=provenance.batches,
        removals=tuple(map(Removal, provenance.removals, provenance.batches_at_removals, strict=False)),
        tables=tuple(_table_roles(study.documents, table) for table in study.documents.tables),
        column_types=study.documents.chosen_types,
        trained_on=_past_input(study, first.origin),
        modelled=first.origin.documents,
        settings=first.settings,
        steps=tuple(
            Step(each.id, each.edit, each.iterations if each.ending == "stopped" else None, each.origin.removals)
            for each in lineage
        ),
        result=digest_of(run),
        name=entry.name,
        topics=tuple(
            TypedTopic(*(getattr(topic, each.name) for each in dataclasses.fields(TypedTopic))) for topic in run.topics
        ),
        chosen_topics=entry.chosen_topics,
        clusters=clusters,
        clustered_after=clustered_after,
        checked_after=entry.stability_removals if entry.stability else None,
        checked_analyses=checked_analyses(study.opened(run).view, choices.analyses),
        evolution=entry.evolution.plan if entry.evolution else None,
        evolution_annotations=entry.evolution.annotations if entry.evolution else Annotations(),
        sweep=_sweep_plan(study, first.origin),
        choices=choices,
        next_input=_present_input(study, study.scope),
    )


def _table_roles(documents: Documents, table: Source) -> TableRoles:
    cells = documents.cells.get(table.stored_column)
    text_is_metadata = cells is not None and bool(cells.codes[documents.described_by(table)].any())
    return TableRoles(
        table.name, len(table.header), replace(table.roles, text=()), table.date_choices, text_is_metadata
    )


def _past_input(study: Study, origin: Origin) -> TrainingInput:
    """Return what a run was trained on. A table that has no entry among its label columns gave it no labels."""
    provenance, documents = study.provenance, study.documents
    # A run of an earlier format did not count the batches. Its coverage leaves out the documents that came later.
    batches = origin.batches or min(provenance.batches_at_removals, default=len(provenance.batches))
    unlabelled = {table.name: "" for table in documents.tables if origin.label_columns}
    last_document = origin.coverage.last_document if origin.coverage else provenance.next_document
    return TrainingInput(
        batches,
        origin.removals,
        origin.recipe,
        origin.coverage,
        origin.selection,
        _all_text_columns(documents, origin.text_columns, last_document),
        unlabelled | origin.label_columns,
    )


def _present_input(study: Study, scope: Scope) -> TrainingInput:
    provenance = study.provenance
    return TrainingInput(
        len(provenance.batches),
        len(provenance.removals),
        study.recipe,
        scope.coverage(),
        scope.selection,
        _all_text_columns(study.documents, scope.text_columns, provenance.next_document),
    )


def _all_text_columns(documents: Documents, chosen: TextColumns, last_document: int) -> TextColumns:
    """Return the text columns of every table, so that it does not matter with which ones a replay first reads it."""
    names = set(documents.files.take(np.flatnonzero(documents.ids <= last_document)).values)
    return {table.name: table.roles.text for table in documents.tables if table.name in names} | chosen


def _sweep_plan(study: Study, first: Origin) -> SweepPlan | None:
    """A sweep records only a fingerprint of its documents, so they are looked for among those that are on record."""
    sweep = study.sweep
    if not sweep or sweep.missing():
        return None
    origins = (first, *(entry.origin for entry in study.runs.values()))
    scopes = (study.scope, replace(Scope.whole(study.scope.ids), text_columns=study.scope.text_columns))
    found = [_past_input(study, origin) for origin in origins if origin.fingerprint == sweep.basis][:1]
    found += [_present_input(study, scope) for scope in scopes if scope.fingerprint == sweep.basis]
    if not found:
        return None
    trained_on = replace(found[0], recipe=sweep.recipe, label_columns={})
    return SweepPlan(trained_on, sweep.settings, sweep.values, sweep.seeds, sweep.token_split)
