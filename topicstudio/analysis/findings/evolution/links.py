"""Link the topics of neighbouring stages by their words, and name the events that the links show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

LOWEST_THRESHOLD = 0.2
UNRELATED_QUANTILE = 0.9
RELATED_QUANTILE = 0.05

Node = tuple[int, int]  # This is a stage and one of its topics, both counted from 0.
UNEVENTFUL = frozenset({"first", "continued", "continues", "last"})


@dataclass(frozen=True)
class Link:
    source: Node
    target: Node
    similarity: float


@dataclass(frozen=True, eq=False)
class Links:
    """Two topics are linked if their similarity reaches the threshold, and one is the other's closest in its stage."""

    similarities: Sequence[np.ndarray]  # Each has a row for each topic of a stage, and a column for each of the next.
    threshold: float

    @cached_property
    def nodes(self) -> list[list[Node]]:
        sizes = [len(self.similarities[0]), *(table.shape[1] for table in self.similarities)]
        return [[(stage, topic) for topic in range(size)] for stage, size in enumerate(sizes)]

    @cached_property
    def all(self) -> list[Link]:
        found = []
        for stage, table in enumerate(self.similarities):
            is_closest = np.zeros(table.shape, np.bool_)
            is_closest[np.arange(len(table)), table.argmax(axis=1)] = True
            is_closest[table.argmax(axis=0), np.arange(table.shape[1])] = True
            for one, other in np.argwhere(is_closest & (table >= self.threshold)).tolist():
                found.append(Link((stage, one), (stage + 1, other), float(table[one, other])))
        return found

    @cached_property
    def incoming(self) -> dict[Node, list[Link]]:
        found: dict[Node, list[Link]] = {node: [] for stage in self.nodes for node in stage}
        for link in self.all:
            found[link.target].append(link)
        return found

    @cached_property
    def outgoing(self) -> dict[Node, list[Link]]:
        found: dict[Node, list[Link]] = {node: [] for stage in self.nodes for node in stage}
        for link in self.all:
            found[link.source].append(link)
        return found

    def origin(self, node: Node) -> str:
        links = self.incoming[node]
        if not links:
            return "new" if node[0] else "first"
        return "merged" if links[1:] else "split" if self.outgoing[links[0].source][1:] else "continued"

    def fate(self, node: Node) -> str:
        links = self.outgoing[node]
        if not links:
            return "ends" if node[0] < len(self.similarities) else "last"
        return "splits" if links[1:] else "merges" if self.incoming[links[0].target][1:] else "continues"

    def events(self, node: Node) -> list[str]:
        return [label for label in (self.origin(node), self.fate(node)) if label not in UNEVENTFUL]

    @property
    def continuing(self) -> float:
        """The part of all topics to which nothing happens, neither on their arrival nor on their way out."""
        return float(np.mean([not self.events(node) for node in self.incoming]))

    def lineage(self, node: Node) -> list[Node]:
        """Return a topic with all of its ancestors and descendants, in the order of the stages."""
        earlier = later = {node}
        found = {node}
        for _stage in self.similarities:
            earlier = {link.source for each in earlier for link in self.incoming[each]}
            later = {link.target for each in later for link in self.outgoing[each]}
            found |= earlier | later
        return sorted(found)


def calibrated_threshold(within_stages: Sequence[np.ndarray], shuffled: Sequence[np.ndarray]) -> float:
    """Return a similarity that different topics seldom reach, but that a topic keeps to itself when nothing changes.

    Topics of one stage are different for certain, so their closest pairs show how alike a new topic may be to an old
    one by chance. The stages of shuffled dates show how much a topic changes by chance.
    """
    unrelated = np.concatenate([(table * (1 - np.eye(len(table)))).max(axis=1) for table in within_stages])
    related = np.concatenate([table.max(axis=axis) for table in shuffled for axis in (0, 1)])
    threshold = min(np.quantile(unrelated, UNRELATED_QUANTILE), np.quantile(related, RELATED_QUANTILE))
    return round(max(float(threshold), LOWEST_THRESHOLD), 2)
