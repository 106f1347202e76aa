"""Questions to a view about its topics over time and between groups. The answers follow its selection."""

from collections.abc import Callable

import numpy as np

from topicstudio.analysis.findings.adjustment import Adjustment, Mix
from topicstudio.analysis.findings.changes import Changes, find_changes
from topicstudio.analysis.findings.groups import Dates, Groups, Period
from topicstudio.analysis.findings.trends import Breakdown, Differences, break_down, differences
from topicstudio.project.grouping import MOST_GROUPS, dates_of, group_by
from topicstudio.project.matching import column_of
from topicstudio.project.queries import document_dates, remembered, remembered_for_selection, studied
from topicstudio.project.selection import LABEL
from topicstudio.project.view import View
from topicstudio.reading.factor import Factor

MOST_SPLIT_GROUPS = 8
MOST_CROSSED_GROUPS = 48
MOST_WATCHED_FIELDS = 20


@remembered_for_selection
def dates(view: View) -> Dates:
    return dates_of(document_dates(view), studied(view))


@remembered_for_selection
def periods(view: View, period: Period | None) -> Groups:
    return dates(view).groups(period or dates(view).suggested_period())


@remembered_for_selection
def by_period(view: View, period: Period | None, window: int = 1, adjust_for: str | None = None) -> Breakdown:
    return break_down(view.trained.document_topics, periods(view, period), window, adjustment(view, adjust_for))


@remembered_for_selection
def by_period_and_group(
    view: View, period: Period | None, window: int, adjust_for: str | None, field: str
) -> dict[str, Breakdown]:
    """Return the trends within each of a field's largest groups."""
    largest = groups(view, field).largest(MOST_SPLIT_GROUPS)
    adjusted = adjustment(view, None if adjust_for == field else adjust_for)
    found = {}
    for name, members in zip(largest.names, largest.members, strict=True):
        own = periods(view, period).among(np.bincount(members, minlength=len(view.documents)) > 0)
        found[name] = break_down(view.trained.document_topics, own, window, adjusted)
    return found


@remembered_for_selection
def _judged_periods(view: View) -> list[np.ndarray]:
    return dates(view).judged_periods()


@remembered_for_selection
def changes(view: View, adjust_for: str | None = None) -> Changes | None:
    shares = view.trained.document_topics
    return find_changes(shares, dates(view).years(), _judged_periods(view), adjustment(view, adjust_for))


@remembered_for_selection
def mix(view: View, field: str) -> Mix:
    return Mix(groups(view, field), _judged_periods(view), len(view.documents))


@remembered_for_selection
def adjustment(view: View, field: str | None) -> Adjustment | None:
    return Adjustment(view.trained.document_topics, mix(view, field)) if field and _judged_periods(view) else None


@remembered_for_selection
def shifting_field(view: View) -> str | None:
    """Return the field whose mix of groups changes most over time, if any does. Those that can be adjusted for lead."""
    mixes = {}
    for field in fields_beside_time(view)[:MOST_WATCHED_FIELDS] if len(_judged_periods(view)) > 1 else []:
        # A field with very many values, such as the author, nearly always changes.
        if len(groups(view, field).names) < MOST_GROUPS and (found := mix(view, field)).change:
            is_time_itself = column_of(view.documents, field).type == "number" and not found.is_separable
            if not is_time_itself:
                mixes[field] = found
    return max(mixes, key=lambda field: (mixes[field].is_separable, mixes[field].change), default=None)


def fields_beside_time(view: View) -> list[str]:
    """Return the fields that a trend can be split by or adjusted for."""
    return [field for field in fields(view) if column_of(view.documents, field).type != "date"]


@remembered
def fields(view: View) -> list[str]:
    """Return what documents can be grouped by. The columns of the labels and the dates are not offered again."""
    documents = view.documents
    modelled = view.has_topics
    found = [LABEL] if _varies(documents.labels, modelled) else []
    in_roles = {table.roles.name(role) for table in documents.tables for role in ("label", "date")}
    in_roles |= documents.iso_dates.keys()
    for name, column in documents.metadata(view.scope.text_columns).items():
        is_from_folders = name not in documents.cells
        if column.is_groupable and name not in in_roles and not is_from_folders and _varies(column.cells, modelled):
            found.append(name)
    return found


def offered_field(view: View, chosen: str | None, offer: Callable[[View], list[str]]) -> str | None:
    """Return a field that the user once chose, if it is still on offer."""
    return chosen if chosen and chosen in offer(view) else None


def _varies(values: Factor, chosen: np.ndarray) -> bool:
    return int(np.count_nonzero(np.bincount(values.codes[chosen])[1:])) > 1


@remembered_for_selection
def groups(view: View, field: str) -> Groups:
    return group_by(view.documents, field, studied(view))


@remembered_for_selection
def by_group(view: View, field: str, then_by: str | None = None) -> Breakdown:
    """With a second field, each group is divided by that field's groups. Only the largest of both are kept."""
    if not then_by:
        return break_down(view.trained.document_topics, groups(view, field))
    first, second = crossed_groups(view, field, then_by)
    return break_down(view.trained.document_topics, first.crossed(second))


def crossed_groups(view: View, field: str, then_by: str) -> tuple[Groups, Groups]:
    second = groups(view, then_by).largest(MOST_SPLIT_GROUPS)
    return groups(view, field).largest(MOST_CROSSED_GROUPS // max(len(second.names), 1)), second


@remembered_for_selection
def group_differences(view: View, field: str, then_by: str | None = None) -> Differences:
    return differences(view.trained.document_topics, by_group(view, field, then_by))


@remembered_for_selection
def main_breakdown(view: View) -> tuple[str | None, Breakdown]:
    """Return the shares over time, for which the field is None, or else by label if that says more."""
    if len(by_period(view, None).means) < 2 and LABEL in fields(view):
        return LABEL, by_group(view, LABEL)
    return None, by_period(view, None)


def word_use(view: View, word: int, groups: Groups) -> Breakdown:
    """Return the mean part that one word has of a document's modelled words."""
    corpus = view.corpus
    owners = corpus.document_tokens.cumsum().searchsorted(np.flatnonzero(corpus.passages.words == word), "right")
    parts = np.bincount(owners, minlength=len(corpus.document_tokens)) / np.maximum(corpus.document_tokens, 1)
    return break_down(parts[:, None], groups)
