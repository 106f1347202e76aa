"""The section of a report on how topics arise, split, merge and end."""

import numpy as np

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
    links = story.links
    rows: list[list[Cell]] = [
        [
            story.label(node),
            Share(story.kept.topic(node).share),
            listed(story.kept.topic(node).top_words(LISTED_WORDS)),
            " ".join(
                [wording.event_name(links.origin(node)), listed(code_of(link.source) for link in links.incoming[node])]
            ),
            " ".join(
                [wording.event_name(links.fate(node)), listed(code_of(link.target) for link in links.outgoing[node])]
            ),
        ]
        for node in links.nodes[stage]
    ]
    caption = _("The topics of {stage}", stage=story.kept.plan.names[stage])
    return Table((_("Topic"), _("Share"), _("Top words"), _("Origin"), _("Fate")), rows, caption)
