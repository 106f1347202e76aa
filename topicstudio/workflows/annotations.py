"""How the names and notes that the user typed follow topics from one run to another. None is ever overwritten."""

from dataclasses import replace
from typing import Any

from topicstudio.analysis.topics.similarity import SAME_TOPIC
from topicstudio.project.queries import match_runs
from topicstudio.project.run import Run, Topic
from topicstudio.project.study import Study


def annotated(study: Study, run: int, number: int, **changes: Any) -> Study:
    """Change what the user decides about a topic. Once it is typed on, it no longer counts as carried over."""
    if changes.keys() & {"given_name", "note"}:
        changes["carried_from"] = None
    topics = study.runs[run].topics
    changed = tuple(replace(topic, **changes) if topic.number == number else topic for topic in topics)
    return study if changed == topics else study.with_run(run, topics=changed)


def partners_in(earlier: Run, run: Run) -> dict[int, int]:
    """Return the number of the matching topic in the earlier run, for each topic of this run that has one."""
    partners, likeness = match_runs(run, earlier)
    pairs = zip(run.topics, partners.tolist(), likeness.tolist(), strict=True)
    return {topic.number: earlier.topics[partner].number for topic, partner, alike in pairs if alike >= SAME_TOPIC}


def carried_over(topics: tuple[Topic, ...], study: Study, earlier: int, partners: dict[int, int]) -> tuple[Topic, ...]:
    """Give each topic on which nothing is typed the name and the note of its partner in an earlier run.

    A theme's name is neither carried over nor displaced, since only its own run can tell which topic deserves it.
    """
    sources = {topic.number: topic for topic in study.runs[earlier].topics} if earlier in study.runs else {}
    result = []
    for topic in topics:
        source = sources.get(partners.get(topic.number, 0))
        if source and not (topic.typed_name or topic.note):
            carried = replace(topic, given_name=topic.given_name or source.typed_name, note=source.note)
            topic = topic if carried == topic else replace(carried, carried_from=earlier)
        result.append(topic)
    return tuple(result)


def without_carried(topics: tuple[Topic, ...]) -> tuple[Topic, ...]:
    return tuple(
        replace(topic, given_name=topic.theme, note="", carried_from=None) if topic.carried_from else topic
        for topic in topics
    )


def filled_in(topics: tuple[Topic, ...], others: tuple[Topic, ...], touched: tuple[int, ...]) -> tuple[Topic, ...]:
    """Bring names and notes across a fix, for the topics that it has not `touched`, and only where there is none."""
    sources = {other.number: other for other in others if other.number not in touched}
    result = []
    for topic in topics:
        source = sources.get(topic.number, topic)
        name = topic.typed_name or source.typed_name or topic.given_name
        filled = replace(topic, given_name=name, note=topic.note or source.note)
        filled = replace(filled, starred=topic.starred or source.starred)
        result.append(topic if filled == topic else replace(filled, carried_from=source.carried_from))
    return tuple(result)


def merged(kept: Topic, absorbed: Topic) -> Topic:
    """If both topics were named, the second name goes into the note."""
    names = [topic.given_name for topic in (kept, absorbed) if topic.given_name]
    note = " ".join(filter(None, (kept.note, *names[1:], absorbed.note)))
    starred = tuple(dict.fromkeys(kept.starred + absorbed.starred))
    return replace(kept, given_name="".join(names[:1]), note=note, theme=kept.theme or absorbed.theme, starred=starred)
