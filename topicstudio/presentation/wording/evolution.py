"""Sentences about an evolution: its stages, its events and its method."""

from collections import Counter

from topicstudio.analysis.findings.evolution.links import LOWEST_THRESHOLD, Link, Links, Node
from topicstudio.analysis.findings.groups import Groups
from topicstudio.messages import N_, _, listed, ngettext
from topicstudio.presentation.evolution_story import Story
from topicstudio.project.evolution import hot_threshold
from topicstudio.project.kept_evolution import KeptEvolution

COMPARED_WORDS = 15
TRUSTED = 0.85  # If fewer of the topics than this simply continue with shuffled dates, events say little.
LABELS = {
    "new": N_("new"),
    "continued": N_("continued"),
    "split": N_("split off"),
    "merged": N_("merged"),
    "ends": N_("ends"),
    "continues": N_("continues"),
    "splits": N_("splits"),
    "merges": N_("merges"),
}


def event_name(label: str) -> str:
    """The first stage has no origins and the last no fates."""
    return _(LABELS[label]) if label in LABELS else "–"


def describe_events(links: Links, node: Node) -> str:
    labels = [event_name(label) for label in (links.origin(node), links.fate(node)) if label in LABELS]
    return _("{origin}, then {fate}", origin=labels[0], fate=labels[1]) if labels[1:] else labels[0]


def describe_sizes(stages: Groups, left_out: int) -> str:
    sizes = (
        ngettext("{name} ({n} document)", "{name} ({n} documents)", int(size), name=name)
        for name, size in zip(stages.names, stages.sizes, strict=True)
    )
    text = _("The stages are {stages}.", stages=listed(sizes))
    if left_out:
        text += " " + ngettext(
            "{n} document is in none, since its date is missing or too vague.",
            "{n} documents are in none, since their dates are missing or too vague.",
            left_out,
        )
    return text


def describe_tally(links: Links) -> str:
    tally = Counter(label for node in links.incoming for label in links.events(node))
    return _(
        "New topics: {new}; splits: {splits}; merges: {merges}; topics that end: {ends}.",
        new=tally["new"],
        splits=tally["splits"],
        merges=tally["merged"],
        ends=tally["ends"],
    )


def describe_chance(kept: KeptEvolution) -> str:
    by_chance = kept.links(shuffled=True).continuing
    text = _(
        "Of all topics, {real:.0%} simply continue, against {chance:.0%} when the dates are shuffled.",
        real=kept.links().continuing,
        chance=by_chance,
    )
    warning = _("Chance alone makes many events here, so do not rely on any single one.")
    return text if by_chance >= TRUSTED else f"{text} {warning}"


def describe_hot(topics: int) -> str:
    return _(
        "Strength is a topic's mean share of a stage's documents. An asterisk marks a hot topic, which is above the "
        "average topic's {threshold:.1%}.",
        threshold=hot_threshold(topics),
    )


def describe_similarity() -> str:
    return _(
        "Similarity is the cosine between two topics' words, each weighted by the square root of p log(p/q), where p "
        "is its probability in the topic and q in the corpus; words with p below q count nothing."
    )


def describe_method(kept: KeptEvolution) -> list[str]:
    counts = listed(str(len(stage)) for stage in kept.found.topics)
    sentences = [
        _(
            "Each stage was given its own topics over the common vocabulary, fitted by EM from the topics of the whole "
            "corpus. A stage dropped a topic that was nearly absent from it, if a randomisation test showed that "
            "topic's documents to be unevenly spread (p ≤ 0.01), and joined topics that always came together in it."
        ),
        _("Topics were then divided or joined to reach the chosen numbers, {counts}.", counts=counts)
        if kept.plan.topics
        else _("The resulting numbers of topics were {counts}.", counts=counts),
        describe_similarity(),
        _(
            "Two topics of neighbouring stages were linked if one was the other's closest and their similarity was at "
            "least {threshold:.2f}.",
            threshold=kept.threshold,
        ),
    ]
    if kept.threshold != kept.found.threshold:
        sentences.append(
            _("That threshold was chosen in place of the calibrated {calibrated:.2f}.", calibrated=kept.found.threshold)
        )
    calibration = _(
        "The calibrated threshold is the 90th percentile of each topic's similarity to the closest other topic of its "
        "own stage, lowered if need be so that 95% of topics keep a link when the dates are shuffled, and at least "
        "{lowest:.2f}.",
        lowest=LOWEST_THRESHOLD,
    )
    return [*sentences, calibration]


def word_changes(story: Story, link: Link) -> dict[str, list[str]]:
    """Return the top words that a link keeps, gains and loses, under those headings."""
    before, after = (story.kept.topic(node).top_words(COMPARED_WORDS) for node in (link.source, link.target))
    return {
        _("Kept"): [word for word in after if word in before],
        _("Gained"): [word for word in after if word not in before],
        _("Lost"): [word for word in before if word not in after],
    }
