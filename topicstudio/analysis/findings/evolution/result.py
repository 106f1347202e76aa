"""What is kept of an evolution: each stage's topics, and how alike those of neighbouring stages are."""

from dataclasses import dataclass

Table = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Source:
    """A passage that shows a topic well."""

    document: int  # This is its document's id.
    passage: int  # This counts the passages within the document.
    share: float


@dataclass(frozen=True)
class StageTopic:
    share: float  # This is its mean share of the stage's documents.
    words: tuple[tuple[str, float], ...]  # These are its top words, with their probabilities.
    name: str  # This is made from its own words.
    match: int | None  # This is the number of the run's topic that it is, if it is one of them.
    sources: tuple[Source, ...]

    def top_words(self, count: int) -> list[str]:
        return [word for word, _probability in self.words[:count]]


@dataclass(frozen=True)
class Evolution:
    topics: tuple[tuple[StageTopic, ...], ...]  # Within each stage, the largest comes first.
    similarities: tuple[Table, ...]
    shuffled: tuple[Table, ...]  # These are the similarities that the same method gives if the dates are shuffled.
    threshold: float  # This one was calibrated.
