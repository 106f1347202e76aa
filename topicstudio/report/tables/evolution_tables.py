"""The data tables of an evolution."""

import math

import numpy as np

from topicstudio.presentation.evolution_story import Story
from topicstudio.presentation.wording.selections import describe_selection
from topicstudio.project.evolution import hot_threshold, planned_stages, strength
from topicstudio.report.blocks import Table
from topicstudio.report.contents import TOP_WORDS

LINK_COLUMNS = ("from_stage", "from_topic", "to_stage", "to_topic", "similarity")


def evolution_tables(story: Story) -> dict[str, Table]:
    """Stages and their topics count from 1."""
    links = [(*np.add([*link.source, *link.target], 1).tolist(), link.similarity) for link in story.links.all]
    linked = {link[:4] for link in links}
    similarities = [
        (*(pair := (stage, one + 1, stage + 1, other + 1)), float(value), int(pair in linked))
        for stage, table in enumerate(story.links.similarities, 1)
        for (one, other), value in np.ndenumerate(table)
    ]
    return {
        "stages": _stages(story),
        "stage_topics": _topics(story),
        "stage_links": Table(LINK_COLUMNS, links),
        "stage_similarities": Table((*LINK_COLUMNS, "linked"), similarities),
        "stage_strength": _strength(story),
    }


def _stages(story: Story) -> Table:
    kept = story.kept
    stages = planned_stages(story.view, kept.plan)
    rows = [
        (
            stage + 1,
            name,
            len(members),
            int(story.view.corpus.document_tokens[members].sum()),
            len(kept.found.topics[stage]),
            kept.threshold,
            describe_selection(kept.plan.selection),
        )
        for stage, (name, members) in enumerate(zip(stages.names, stages.members, strict=True))
    ]
    return Table(("stage", "period", "documents", "words", "topics", "threshold", "selection"), rows)


def _topics(story: Story) -> Table:
    rows = [
        (
            node[0] + 1,
            node[1] + 1,
            story.name(node),
            (topic := story.kept.topic(node)).share,
            " ".join(word.replace(" ", "_") for word in topic.top_words(TOP_WORDS)),
            story.links.origin(node),
            story.links.fate(node),
            story.stage_name(node),
            topic.match,
        )
        for node in story.nodes
    ]
    return Table(("stage", "topic", "name", "share", "top_words", "origin", "fate", "period", "run_topic"), rows)


def _strength(story: Story) -> Table:
    topics = story.view.trained.topics
    found = strength(story.view, story.kept.plan)
    threshold = hot_threshold(len(topics))
    estimates = np.stack([found.means, found.lows, found.highs], axis=-1).tolist()
    rows = [
        (
            stage + 1,
            name,
            topic.number,
            topic.name,
            *(None if math.isnan(each) else each for each in values),
            int(values[0] > threshold),
            threshold,
        )
        for stage, name in enumerate(found.groups.names)
        for topic, values in zip(topics, estimates[stage], strict=True)
    ]
    return Table(("stage", "period", "run_topic", "name", "share", "low", "high", "hot", "hot_threshold"), rows)
