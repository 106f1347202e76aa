"""What a settings file holds. It names documents by their ids, and has none of their text."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from topicstudio.analysis.choosing.sweep import RANDOM_SPLIT
from topicstudio.models.fit import Settings
from topicstudio.project.choices import Analysis, Choices
from topicstudio.project.edits import Edit
from topicstudio.project.kept_evolution import Annotations, Plan
from topicstudio.project.run import PassageId, Run
from topicstudio.project.scope import Coverage
from topicstudio.project.selection import IdSet, Selection
from topicstudio.reading.columns import ColumnType
from topicstudio.reading.dates import DateChoices
from topicstudio.reading.documents import TextColumns
from topicstudio.reading.options import ImportBatch, Roles
from topicstudio.text.recipe import Recipe

FORMAT = 3
NO_DOCUMENTS = IdSet.of(np.zeros(0, np.int64))

Moment = tuple[int, int]  # This many batches had been added, and this many removals had been made.


@dataclass(frozen=True)
class Removal:
    documents: tuple[int, ...]
    batches: int  # This many had been added by then.


@dataclass(frozen=True)
class TableRoles:
    """How one table's columns were used when the settings were written."""

    name: str
    columns: int  # It has this many.
    roles: Roles  # The text columns are not here, since each training has its own.
    dates: DateChoices
    text_is_metadata: bool = False  # Its first text column has had another use, so it can be exported as metadata.


@dataclass(frozen=True)
class TrainingInput:
    """What one training was given. The project then had this many of its batches and of its removals."""

    batches: int
    removals: int = 0
    recipe: Recipe = field(default_factory=Recipe)
    coverage: Coverage | None = None  # If it is None, the selection is applied anew.
    selection: Selection = ()
    text_columns: TextColumns = field(default_factory=dict)
    label_columns: dict[str, str] = field(default_factory=dict)

    @property
    def moment(self) -> Moment:
        return self.batches, self.removals


@dataclass(frozen=True)
class Step:
    """One run of the line that led to the result. A later step without a fix only trained on."""

    run: int
    edit: Edit | None = None
    stopped_at: int | None = None  # The user stopped it after this many iterations.
    removals: int = 0  # This many had been made before it.


@dataclass(frozen=True)
class TypedTopic:
    """What the user typed on a topic or chose for it."""

    number: int
    given_name: str = ""
    note: str = ""
    hidden: bool = False
    carried_from: int | None = None
    starred: tuple[PassageId, ...] = ()
    passed_over: tuple[PassageId, ...] = ()


@dataclass(frozen=True)
class SweepPlan:
    trained_on: TrainingInput
    settings: Settings
    values: tuple[int, ...]
    seeds: int
    token_split: str = RANDOM_SPLIT


@dataclass(frozen=True, kw_only=True)
class Script:
    fingerprint: str  # This is the input's. It is empty if today's program cannot compute it.
    batches: tuple[ImportBatch, ...]
    removals: tuple[Removal, ...] = ()
    tables: tuple[TableRoles, ...] = ()
    column_types: dict[str, ColumnType] = field(default_factory=dict)

    trained_on: TrainingInput
    modelled: int | None = None  # The first run modelled this many documents. Version 0.2 did not say.
    settings: Settings
    steps: tuple[Step, ...]
    result: str  # This is the digest of the last run.

    name: str = ""
    topics: tuple[TypedTopic, ...] = ()
    chosen_topics: tuple[int, ...] = ()
    clusters: int | None = None
    # The run was clustered, and its stability was checked, after this many removals. None means never.
    clustered_after: int | None = None
    checked_after: int | None = None
    checked_analyses: tuple[Analysis, ...] = ()  # These were checked across seeds.
    evolution: Plan | None = None
    evolution_annotations: Annotations = field(default_factory=Annotations)
    sweep: SweepPlan | None = None
    choices: Choices = field(default_factory=Choices)

    # The project was ready to train on this next. Its text columns and its words also decide titles and searches.
    next_input: TrainingInput
    keeps_run_recipe: bool = False  # If so, the last run's recipe takes the place of the one in `next_input`.
    confidential: bool = False  # If so, marks stand for the names and words that it must not hold.

    @property
    def inputs(self) -> list[TrainingInput]:
        return [self.trained_on, self.next_input, *([self.sweep.trained_on] if self.sweep else [])]

    @property
    def moments(self) -> list[Moment]:
        """Every state that the project's documents have had, in order."""
        moments = []
        removals = 0
        for batches in range(1, len(self.batches) + 1):
            moments.append((batches, removals))
            while removals < len(self.removals) and self.removals[removals].batches == batches:
                removals += 1
                moments.append((batches, removals))
        return moments

    def with_inputs(self, change: Callable[[TrainingInput], TrainingInput]) -> Self:
        """Return the script with one change made to each of its training inputs."""
        sweep = self.sweep and replace(self.sweep, trained_on=change(self.sweep.trained_on))
        return replace(self, trained_on=change(self.trained_on), next_input=change(self.next_input), sweep=sweep)


def digest_of(run: Run) -> str:
    return hashlib.sha256(run.fit.topic_word.astype("<f4").tobytes()).hexdigest()
