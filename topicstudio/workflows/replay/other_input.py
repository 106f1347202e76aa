"""What a replay does when its input cannot give the identical result."""

from dataclasses import replace

import numpy as np

from topicstudio.messages import InputError, _
from topicstudio.project.selection import Selection, TopicCondition
from topicstudio.workflows.replay.rereading import Reread
from topicstudio.workflows.replay.script import NO_DOCUMENTS, Script, TrainingInput


class OtherInput(InputError):
    """The input cannot give the identical result, but the user may want it trained all the same."""


def lacks_documents(script: Script, given: TrainingInput, found: Reread) -> bool:
    """Tell whether a training had documents that were later removed both from the project and from the files."""
    coverage = given.coverage
    if not found.lacks_removed or not coverage:
        return False
    ids = np.array([each for removal in script.removals[given.removals :] for each in removal.documents], np.int64)
    return bool(
        ((ids <= coverage.last_document) & ~coverage.unselected.holds(ids) & ~coverage.excluded.holds(ids)).any()
    )


def for_other_input(script: Script) -> Script:
    """Return the script without whatever rests on the ids of documents or on the numbers of topics."""

    def portable(selection: Selection) -> Selection:
        return tuple(each for each in selection if not isinstance(each, TopicCondition))

    choices = script.choices
    analyses = (each for each in choices.kept_analyses if each.selection == portable(each.selection))
    batches = len(script.batches)
    steps = (step for step in script.steps if not step.edit or not (step.edit.topics or step.edit.documents))
    return replace(
        script,
        removals=(),
        steps=tuple(replace(step, removals=0) for step in steps),
        clustered_after=None,
        checked_after=None,
        evolution=None,
        sweep=None,
        choices=replace(choices, selection=portable(choices.selection), kept_analyses=tuple(analyses)),
        next_input=script.trained_on,
        keeps_run_recipe=True,
    ).with_inputs(
        lambda given: replace(given, batches=batches, removals=0, coverage=None, selection=portable(given.selection))
    )


def describe_change(script: Script) -> str:
    if script.removals:
        return _(
            "The input has changed since these settings were saved. Give the same files in the same order, either "
            "with all of the documents that were removed from the project or with none of them, or add --anyway."
        )
    if script.confidential:
        return _(
            "The input has changed since these settings were saved, or other columns were named. "
            "Give the same files in the same order with the same columns, or add --anyway."
        )
    return _(
        "The input has changed since these settings were saved. Give the same files in the same order, or add --anyway."
    )


def describe_removed() -> str:
    return _(
        "This result cannot be made again from these files. It was trained on documents that were later removed from "
        "the project, and the files lack them too. Give files that still have them, or add --anyway."
    )


def describe_omissions(script: Script) -> list[str]:
    """Say which of the script's limits on the documents could not be applied to other input."""
    given = script.trained_on
    coverage = given.coverage
    has_exclusions = coverage and coverage.excluded != NO_DOCUMENTS
    notes = []
    if script.removals or has_exclusions or any(step.edit and step.edit.documents for step in script.steps):
        notes.append(_("No documents were excluded or removed, since they cannot be told apart in other input."))
    if any(isinstance(each, TopicCondition) for each in given.selection):
        notes.append(_("Conditions on topics and confidential conditions were not applied, so more may be modelled."))
    if script.evolution:
        notes.append(_("The evolution was not traced, since its stages list the original documents. Trace it again."))
    return notes
