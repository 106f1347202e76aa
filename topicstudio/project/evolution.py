"""Questions to a view about stages of time, and about its topics in them."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from topicstudio.analysis.findings.evolution.stages import MOST_STAGES, cut, propose
from topicstudio.analysis.findings.groups import Dates, Groups
from topicstudio.analysis.findings.trends import Breakdown, break_down
from topicstudio.messages import InputError, _
from topicstudio.project import queries
from topicstudio.project.grouping import dates_of
from topicstudio.project.kept_evolution import Plan
from topicstudio.project.selection import IdSet
from topicstudio.project.view import View

MOST_TOPICS = 200
LEAST_WORDS = 500
LEAST_WORDS_PER_TOPIC = 50
SHIFT_STAGES = 5
SHIFT_WORDS = 15


@queries.remembered_for_selection
def _dates(view: View) -> Dates:
    """A document that was placed by its meaning alone has no words for a stage's model."""
    return dates_of(queries.document_dates(view), queries.selected(view) & (view.corpus.document_tokens > 0))


@queries.remembered_for_selection
def proposed_starts(view: View, count: int, by_change: bool) -> tuple[str, ...]:
    return propose(_dates(view), count, view.trained.document_topics if by_change else None)


def stages(view: View, starts: Sequence[str]) -> Groups:
    return cut(_dates(view), starts)


def read_counts(text: str) -> tuple[int, ...]:
    """Read one number of topics for all stages, or one for each. No number means that they are to be found."""
    parts = re.findall(r"[^\s,;、]+", unicodedata.normalize("NFKC", text))
    if not all(part.isdecimal() and 1 <= int(part[:9]) <= MOST_TOPICS for part in parts):
        raise InputError(
            _("Give a number of topics from 1 to {most}, or one for each stage, like 8, 10, 12.", most=MOST_TOPICS)
        )
    return tuple(map(int, parts))


def plan_for(view: View, starts: tuple[str, ...], counts: tuple[int, ...], removals: int) -> Plan:
    """Return a plan that can be carried out, or raise an error that says why there is none."""
    groups = stages(view, starts)
    count = len(groups.names)
    if not count:
        raise InputError(_("None of these documents has a date. Choose the column of dates, or select others."))
    if count < 2:
        raise InputError(_("All of these documents are in one stage, {name}. Cut it in two.", name=groups.names[0]))
    if count > MOST_STAGES:
        raise InputError(_("That makes {count} stages. Choose at most {most}.", count=count, most=MOST_STAGES))
    if len(view.trained.topics) > MOST_TOPICS:
        raise InputError(_("An evolution starts from a run of at most {most} topics. Open one.", most=MOST_TOPICS))
    if len(counts) not in (0, 1, count):
        raise InputError(_("Give one number of topics for all {count} stages, or one for each.", count=count))
    counts = counts * count if len(counts) == 1 else counts
    for name, members, topics in zip(groups.names, groups.members, counts or (0,) * count, strict=True):
        _check_thickness(name, int(view.corpus.document_tokens[members].sum()), topics)
    ids = tuple(IdSet.of(view.documents.ids[each]) for each in groups.members)
    return Plan(starts, view.selection, tuple(groups.names), ids, counts, removals)


def _check_thickness(name: str, words: int, topics: int) -> None:
    if words < (least := max(LEAST_WORDS, LEAST_WORDS_PER_TOPIC * topics)):
        problem = _(
            "The stage {name} is too thin to model: it has {words:,} modelled words, and needs {least:,}.",
            name=name,
            words=words,
            least=least,
        )
        remedy = _("Join it to a neighbour, or ask for fewer topics.") if words >= LEAST_WORDS else ""
        raise InputError(f"{problem} {remedy or _('Join it to a neighbour.')}")


@queries.remembered
def planned_stages(view: View, plan: Plan) -> Groups:
    return Groups(list(plan.names), [np.flatnonzero(each.holds(view.documents.ids)) for each in plan.members])


def left_out(view: View, groups: Groups) -> int:
    """Return how many of the selected documents are in no stage, for want of a date that is exact enough."""
    return int(np.count_nonzero(queries.selected(view) & (view.corpus.document_tokens > 0)) - groups.sizes.sum())


@queries.remembered
def strength(view: View, plan: Plan) -> Breakdown:
    """Return the mean share of each of the run's own topics in each stage."""
    return break_down(view.trained.document_topics, planned_stages(view, plan))


def hot_threshold(topics: int) -> float:
    """A topic is hot in a stage where its share is above that of the average topic."""
    return 1 / topics


@queries.remembered_for_selection
def word_shifts(view: View, starts: tuple[str, ...]) -> tuple[Groups, list[list[list[str]]]]:
    """Return some stages, and each topic's top words in each. Without `starts`, the stages are equally large."""
    from topicstudio.analysis.findings.evolution.word_shifts import top_words_by_stage  # It imports numba.

    groups = stages(view, starts or proposed_starts(view, SHIFT_STAGES, False))
    groups = groups.largest(int(np.count_nonzero(groups.sizes)))
    return groups, top_words_by_stage(view.corpus, view.trained.fit, groups.members, SHIFT_WORDS)
