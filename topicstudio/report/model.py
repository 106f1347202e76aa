"""The parts of a report. All strings are plain text, which a renderer must keep so."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from topicstudio.analysis.documents import Excerpt
from topicstudio.project.run import Topic


@dataclass(frozen=True)
class Share:
    """A number between 0 and 1, shown to readers as a percentage."""

    value: float


Cell = str | int | float | Share | Topic | np.ndarray | None  # an array is a run of number cells


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]  # a large table makes them as they are read


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Facts:
    figures: Sequence[tuple[str, int]]


@dataclass(frozen=True)
class Curve:
    x_label: str
    y_label: str
    x: Sequence[float]
    y: Sequence[float]
    level: tuple[str, float]  # a named horizontal line


@dataclass(frozen=True)
class Quote:
    document: int  # its position in the project
    position: int  # of the excerpt in the text
    title: str
    share: float  # of the topic in the quoted passage
    excerpt: Excerpt


@dataclass(frozen=True)
class TopicProfile:
    topic: Topic
    share: float
    words: Sequence[tuple[str, float]]
    quotes: Sequence[Quote]


Block = Paragraph | Facts | Table | Curve | TopicProfile


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    language: str
    sections: Sequence[Section]
