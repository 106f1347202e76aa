"""An evolution with its links at the chosen threshold, and with a name and a colour for each of its topics."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from topicstudio.analysis.findings.evolution.links import Links, Node
from topicstudio.analysis.topics.names import terms_in
from topicstudio.analysis.topics.palette import topic_colour
from topicstudio.presentation.evidence import Quote, quote
from topicstudio.project.kept_evolution import KeptEvolution, code_of
from topicstudio.project.run import Topic
from topicstudio.project.view import View

NAMING_WORDS = 15


@dataclass(frozen=True, eq=False)
class Story:
    view: View
    kept: KeptEvolution

    @cached_property
    def links(self) -> Links:
        return self.kept.links()

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for stage in self.links.nodes for node in stage]

    def stage_name(self, node: Node) -> str:
        return self.kept.plan.names[node[0]]

    def match(self, node: Node) -> Topic | None:
        """Return the run's topic that this one is, if it is one of them."""
        number = self.kept.topic(node).match
        return next((topic for topic in self.view.trained.topics if topic.number == number), None)

    def name(self, node: Node) -> str:
        return self.kept.annotations.names.get(code_of(node)) or self.automatic_name(node)

    def automatic_name(self, node: Node) -> str:
        """A name made of the run's words serves only if the stage uses them too, since they may be of another age."""
        own = self.kept.topic(node)
        match = self.match(node)
        if match and (match.given_name or set(terms_in(match.name)) <= set(own.top_words(NAMING_WORDS))):
            return match.name
        return own.name

    def label(self, node: Node) -> str:
        return f"{code_of(node)} {self.name(node)}"

    @cached_property
    def colours(self) -> dict[Node, str]:
        """A topic has the colour of its closest ancestor. A lineage begins with that of its topic in the run."""
        numbers: dict[Node, int] = {}
        matched = {self.kept.topic(node).match for node in self.nodes}
        spare = (number for number in count(1) if number not in matched)
        for node in self.nodes:
            if links := self.links.incoming[node]:
                numbers[node] = numbers[max(links, key=lambda link: link.similarity).source]
            else:
                own = (self.kept.topic(each).match for each in self.links.lineage(node))
                numbers[node] = next((each for each in own if each and each not in numbers.values()), 0) or next(spare)
        return {node: topic_colour(number) for node, number in numbers.items()}

    def quotes(self, node: Node) -> Iterator[Quote]:
        view = self.view
        topic = self.kept.topic(node)
        words = view.corpus.encode(topic.top_words(len(topic.words)))
        for source in topic.sources:
            passages = view.corpus.passages_of(int(view.documents.ids.searchsorted(source.document)))
            yield quote(view, passages[source.passage], source.share, words)
