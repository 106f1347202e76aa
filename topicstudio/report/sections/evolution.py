"""The section of a report on how topics arise, split, merge and end."""

import numpy as np

from topicstudio.analysis.findings.evolution.links import Node
from topicstudio.analysis.topics.words import largest
from topicstudio.messages import _, listed
from topicstudio.presentation.evolution_charts import evolution_sankey, similarity_heat, strength_heat
from topicstudio.presentation.evolution_story import Story
from topicstudio.presentation.wording import evolution as wording
from topicstudio.presentation.wording.selections import describe_selection
from topicstudio.project.evolution import planned_stages
from topicstudio.project.kept_evolution import code_of
from topicstudio.report.blocks import Block, Cell, Figure, Paragraph, Share, Table
from topicstudio.report.contents import MOST_ROWS
from topicstudio.report.subject import Subject

LISTED_WORDS = 6
MOST_SIMILARITY_COLUMNS = 20  # A wider table has no room for its numbers, which are in the data tables.


def evolution(subject: Subject) -> list[Block]:
    story = subject.evolution
    if not story:
        return []
    kept = story.kept
    run = subject.view.trained
    selection = kept.plan.selection
    caption = _(
        "Topic evolution. A bar's height is the topic's share of its stage, and a ribbon's width the similarity"
    )
    blocks: list[Block] = [
        Paragraph.of(
            wording.describe_sizes(planned_stages(subject.view, kept.plan), 0),
            _("It is limited to {selection}.", selection=describe_selection(selection)) if selection else "",
            wording.describe_tally(story.links),
            wording.describe_chance(kept),
        ),
        Paragraph.of(*wording.describe_method(kept)),
        Figure(evolution_sankey(story), caption),
        *(_stage_table(story, stage) for stage in range(len(kept.plan.names))),
    ]
    for stage, table in enumerate(story.links.similarities):
        if max(table.shape) <= MOST_SIMILARITY_COLUMNS:
            chart = similarity_heat(story, stage)
            blocks.append(Figure(chart, chart.title + _(". An asterisk marks a link")))
    if len(run.shown):
        chart = strength_heat(story, run.shown[np.sort(largest(run.fit.shares[run.shown], MOST_ROWS))])
        blocks += [Paragraph(wording.describe_hot(len(run.topics))), Figure(chart, chart.title)]
    return blocks


def _stage_table(story: Story, stage: int) -> Table:
    """The first stage has no column of origins, and the last none of fates."""
    links = story.links
    nodes = links.nodes[stage]
    topics = list(map(story.kept.topic, nodes))
    columns: dict[str, list[Cell]] = {
        _("Topic"): list(map(story.label, nodes)),
        _("Share"): [Share(topic.share) for topic in topics],
        _("Top words"): [listed(topic.top_words(LISTED_WORDS)) for topic in topics],
    }
    if stage:
        columns[_("Origin")] = [
            _event(links.origin(node), [each.source for each in links.incoming[node]]) for node in nodes
        ]
    if stage < len(links.similarities):
        columns[_("Fate")] = [
            _event(links.fate(node), [each.target for each in links.outgoing[node]]) for node in nodes
        ]
    caption = _("The topics of {stage}", stage=story.kept.plan.names[stage])
    return Table(list(columns), list(zip(*columns.values(), strict=True)), caption)


def _event(label: str, partners: list[Node]) -> str:
    return f"{wording.event_name(label)} {listed(map(code_of, partners))}"
