"""What a report is about, and what the user wants in it."""

from dataclasses import dataclass
from functools import cached_property

from topicstudio.analysis.choosing.sweep import Sweep
from topicstudio.analysis.documents.clusters import Clustering
from topicstudio.analysis.findings.changes import Changes
from topicstudio.analysis.findings.effects.estimation import Effects
from topicstudio.analysis.findings.trends import Breakdown
from topicstudio.analysis.topics.themes import Support
from topicstudio.messages import InputError
from topicstudio.presentation.evolution_story import Story
from topicstudio.project import queries, trends
from topicstudio.project.choices import Analysis, Choices
from topicstudio.project.effects import effects
from topicstudio.project.run import RunEntry
from topicstudio.project.selection import LABEL
from topicstudio.project.study import Study
from topicstudio.project.view import View
from topicstudio.report.confidential import ConfidentialRun
from topicstudio.report.contents import SECTIONS
from topicstudio.text.themes import Theme


@dataclass(frozen=True)
class Options:
    with_text: bool = True  # False makes the export confidential.
    clusters: int | None = None  # None stands for the clusters that are kept with the run, or else the default ones.
    choices: Choices | None = None  # None stands for the choices that are kept with the project.


@dataclass(frozen=True)
class Subject:
    """All that a run's report and tables draw on. For a confidential export, the view and choices are censored."""

    study: Study
    view: View
    choices: Choices
    with_text: bool = True
    cluster_count: int | None = None

    @property
    def sections(self) -> list[str]:
        return [key for key in SECTIONS if key not in self.choices.omitted_sections]

    @property
    def lineage(self) -> list[RunEntry]:
        return self.study.lineage(self.view.trained.id)

    @property
    def clustering(self) -> Clustering:
        return queries.clustering(self.view, self.cluster_count)

    @property
    def themes(self) -> list[tuple[Theme, Support]]:
        run = self.view.trained
        supports = run.supports if isinstance(run, ConfidentialRun) else queries.theme_support(self.view)
        return list(zip(run.settings.themes, supports, strict=True))

    @cached_property
    def trend(self) -> Breakdown | None:
        """The topics' shares by period, if there are at least two periods and dates may be shown."""
        if not self.with_text:
            return None
        found = trends.by_period(self.view, self.choices.period, 1, self.adjust_for)
        return found if len(found.means) > 1 else None

    @property
    def changes(self) -> Changes | None:
        return trends.changes(self.view, self.adjust_for)

    @property
    def adjust_for(self) -> str | None:
        return trends.offered_field(self.view, self.choices.adjust_for, trends.fields_beside_time)

    @property
    def split_by(self) -> str | None:
        return trends.offered_field(self.view, self.choices.split_by, trends.fields_beside_time)

    @cached_property
    def compared_fields(self) -> list[str]:
        """The label and the field that the user chose, if they divide the selected documents and may be shown."""
        offered = trends.fields(self.view) if self.with_text else []
        wanted = [field for field in offered if field in (LABEL, self.choices.group_by)]
        return [field for field in wanted if len(trends.groups(self.view, field).names) > 1]

    @property
    def groupings(self) -> list[tuple[str, str | None]]:
        """Each compared field alone, and the last one also divided by a second field, if the user chose one."""
        found: list[tuple[str, str | None]] = [(field, None) for field in self.compared_fields]
        then_by = trends.offered_field(self.view, self.choices.then_by, trends.fields)
        divided = [field for field in self.compared_fields if then_by and field != then_by]
        return found + [(field, then_by) for field in divided[-1:]]

    @cached_property
    def effects(self) -> list[tuple[Analysis, Effects | InputError]]:
        """Each analysis with its answer, or with the reason why this run gives it none."""
        answers: list[tuple[Analysis, Effects | InputError]] = []
        for analysis in self.choices.analyses:
            try:
                answers.append((analysis, effects(self.view, analysis)))
            except InputError as error:
                answers.append((analysis, error))
        return answers

    @cached_property
    def evolution(self) -> Story | None:
        kept = self.view.trained.entry.evolution
        return Story(self.view, kept) if kept else None

    def has_documents_of(self, sweep: Sweep) -> bool:
        return sweep.basis == self.view.trained.entry.origin.fingerprint

    def has_recipe_of(self, sweep: Sweep) -> bool:
        """K is chosen before any fix, so the recipe of the first training counts as well as the run's own."""
        return sweep.recipe in (self.lineage[0].origin.recipe, self.view.corpus.recipe)

    def is_current(self, sweep: Sweep) -> bool:
        return self.has_documents_of(sweep) and self.has_recipe_of(sweep)

    @property
    def evaluation_is_current(self) -> bool:
        """Whether the cross-validation had the run's documents and recipe, and the labels that they have now."""
        evaluation = self.study.evaluation
        own = (self.study.labels_fingerprint(self.view.scope), self.view.corpus.recipe)
        return bool(evaluation and (evaluation.basis, evaluation.recipe) == own)
