"""Charts of an evolution, for the window and the reports alike."""

import numpy as np

from topicstudio.analysis.findings.evolution.links import Node
from topicstudio.messages import _
from topicstudio.presentation.charts import Bar, Heat, Ribbon, Sankey
from topicstudio.presentation.evolution_story import Story
from topicstudio.presentation.wording.evolution import describe_events
from topicstudio.project.evolution import hot_threshold, strength
from topicstudio.project.kept_evolution import code_of

TIP_WORDS = 8


def evolution_sankey(story: Story, chosen: Node | None = None) -> Sankey:
    """Its bars are in the order of `story.nodes`, and its ribbons in that of `story.links.all`."""
    links = story.links
    places = {node: place for place, node in enumerate(story.nodes)}
    bars = []
    for node in story.nodes:
        topic = story.kept.topic(node)
        lines = (f"{topic.share:.1%} · {describe_events(links, node)}", " ".join(topic.top_words(TIP_WORDS)))
        tip = "\n".join([story.label(node), *lines])
        events = links.events(node)
        bars.append(
            Bar(node[0], topic.share, story.label(node), story.colours[node], tip, "new" in events, "ends" in events)
        )
    ribbons = [Ribbon(places[link.source], places[link.target], link.similarity) for link in links.all]
    followed = [places[node] for node in links.lineage(chosen)] if chosen else []
    return Sankey(_("Topic evolution"), story.kept.plan.names, bars, ribbons, followed, chosen and places[chosen])


def similarity_heat(story: Story, stage: int) -> Heat:
    """Draw the similarities between one stage and the next. Those that make links are marked."""
    links = story.links
    table = links.similarities[stage]
    is_link = np.zeros(table.shape, np.bool_)
    for link in links.all:
        if link.source[0] == stage:
            is_link[link.source[1], link.target[1]] = True
    earlier, later = story.kept.plan.names[stage : stage + 2]
    title = _("Similarities between the topics of {earlier} and {later}", earlier=earlier, later=later)
    columns = list(map(code_of, links.nodes[stage + 1]))
    return Heat(
        title, later, earlier, columns, list(map(story.label, links.nodes[stage])), table, marked=is_link, spec=".2f"
    )


def strength_heat(story: Story, topics: np.ndarray) -> Heat:
    """Draw the mean shares of some of the run's topics by stage. The hot ones are marked."""
    run = story.view.trained
    shares = strength(story.view, story.kept.plan).means[:, topics].T
    names = [run.topics[topic].label for topic in topics]
    is_hot = shares > hot_threshold(len(run.topics))
    return Heat(
        _("Topic strength by stage"),
        _("Stage"),
        _("Topic"),
        story.kept.plan.names,
        names,
        shares,
        marked=is_hot,
        spec=".1%",
    )
