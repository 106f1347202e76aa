"""Put a run's report together from its sections, in the current language."""

from collections.abc import Callable

from topicstudio.messages import _, language, ngettext
from topicstudio.project.run import Run
from topicstudio.report.blocks import Block, Report, Section
from topicstudio.report.contents import SECTIONS
from topicstudio.report.sections import (
    choice_of_k,
    corpus,
    documents,
    effects,
    evolution,
    findings,
    method,
    references,
    topics,
)
from topicstudio.report.subject import Subject
from topicstudio.steps import Stage, Steps

# A section that does not apply has no blocks, and is left out. The passages take long, so they are built in steps.
BUILDERS: dict[str, Callable[[Subject], list[Block]]] = {
    "corpus": corpus.corpus,
    "method": method.method,
    "sweep": choice_of_k.choice_of_k,
    "convergence": method.convergence,
    "topics": topics.topics,
    "stability": topics.stability,
    "trends": findings.over_time,
    "evolution": evolution.evolution,
    "groups": findings.groups,
    "effects": effects.effects,
    "clusters": documents.clusters,
    "classification": documents.classification,
    "references": references.references,
}


def build_report(subject: Subject) -> Steps[Report]:
    sections = []
    for key in subject.sections:
        yield Stage(_("Building the report"))
        blocks = (yield from topics.profiles(subject)) if key == "passages" else BUILDERS[key](subject)
        if blocks:
            sections.append(Section(_(SECTIONS[key]), blocks))
    title = subject.choices.title.strip() or (subject.study.name if subject.with_text else _("Topic model"))
    return Report(title, _subtitle(subject.view.trained), language.get(), sections, subject.choices.greyscale)


def _subtitle(run: Run) -> str:
    summary = ngettext("{n} topic, run {run}", "{n} topics, run {run}", len(run.topics), run=run.id)
    return _("{summary} (“{name}”)", summary=summary, name=run.entry.name) if run.entry.name else summary
