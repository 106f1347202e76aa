"""A finished or stopped training, with all that is needed to read it and to go on from it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from topicstudio.analysis.documents import document_topics
from topicstudio.analysis.palette import topic_colour
from topicstudio.analysis.topics import top_words
from topicstudio.models.fit import Fit, Settings
from topicstudio.text.corpus import Corpus


@dataclass(frozen=True)
class Topic:
    number: int
    name: str
    note: str = ""

    @property
    def colour(self) -> str:
        return topic_colour(self.number)

    @property
    def label(self) -> str:
        return f"{self.number}  {self.name}"


@dataclass(frozen=True)
class RunEntry:
    """A run as listed, without its arrays."""

    number: int
    settings: Settings
    iterations: int
    ending: str


@dataclass(frozen=True)
class Run:
    """`topics[i]` is topic `i` of `fit`, and topic `order[i]` of the sampler's state."""

    number: int
    parent: int | None
    version: str  # of the program that trained it
    settings: Settings
    corpus: Corpus
    fit: Fit
    order: np.ndarray
    topics: tuple[Topic, ...]

    @cached_property
    def document_topics(self) -> np.ndarray:
        return document_topics(self.corpus, self.fit)

    def with_topics(self, topics: tuple[Topic, ...]) -> "Run":
        """Renamed, with the numbers that are already computed."""
        renamed = replace(self, topics=topics)
        vars(renamed)["document_topics"] = self.document_topics
        return renamed

    def top_words(self, topic: int, count: int) -> list[tuple[str, float]]:
        return top_words(self.corpus, self.fit, topic, count)

    def word_list(self, topic: int, count: int) -> str:
        return " ".join(word for word, _probability in self.top_words(topic, count))
