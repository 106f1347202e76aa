"""An evolution as a run keeps it: what was asked, what was found, and what the user has typed on it since."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from topicstudio.analysis.findings.evolution.links import Links, Node
from topicstudio.analysis.findings.evolution.result import Evolution, StageTopic
from topicstudio.analysis.topics.names import terms_in
from topicstudio.project.selection import IdSet, Selection


@dataclass(frozen=True)
class Plan:
    """It lists each stage's documents, so that it means the same after their dates have been changed."""

    starts: tuple[str, ...]
    selection: Selection
    names: tuple[str, ...]
    members: tuple[IdSet, ...]
    topics: tuple[int, ...]  # These are the stages' numbers of topics. It is empty if they are found automatically.
    removals: int  # This many of the project's removals had been made.

    def is_like(self, other: Plan) -> bool:
        """Tell whether both give the same topics, however their stages were typed."""
        return (self.members, self.topics, self.removals) == (other.members, other.topics, other.removals)


@dataclass(frozen=True)
class Annotations:
    threshold: float | None = None  # None stands for the calibrated one.
    names: dict[str, str] = field(default_factory=dict)  # The user typed these. The keys are topics' codes.


def code_of(node: Node) -> str:
    """Return "2.3" for the third topic of the second stage."""
    return f"{node[0] + 1}.{node[1] + 1}"


@dataclass(frozen=True)
class KeptEvolution:
    plan: Plan
    found: Evolution
    annotations: Annotations = field(default_factory=Annotations)

    @property
    def threshold(self) -> float:
        return self.annotations.threshold or self.found.threshold

    def links(self, shuffled: bool = False) -> Links:
        tables = self.found.shuffled if shuffled else self.found.similarities
        return Links([np.array(table) for table in tables], self.threshold)

    def topic(self, node: Node) -> StageTopic:
        return self.found.topics[node[0]][node[1]]

    def without(self, ids: Collection[int], vocabulary: Collection[str]) -> KeptEvolution:
        """Return it without the passages of removed documents, and with only the words that are left."""

        def reduced(topic: StageTopic) -> StageTopic:
            topic = replace(
                topic,
                words=tuple(pair for pair in topic.words if pair[0] in vocabulary),
                sources=tuple(source for source in topic.sources if source.document not in ids),
            )
            is_named = all(word in vocabulary for word in terms_in(topic.name))
            return topic if is_named else replace(topic, name=", ".join(topic.top_words(3)))

        topics = tuple(tuple(map(reduced, stage)) for stage in self.found.topics)
        return replace(self, found=replace(self.found, topics=topics))
