"""The choices that turn tokens into what a model sees."""

import re
from dataclasses import dataclass

from topicstudio.messages import InputError, _


@dataclass(frozen=True)
class Recipe:
    """None leaves a choice to the size of the corpus.

    Limits that the user gives count documents. Automatic ones count passages, or else three novels would lose
    nearly every word as too rare or too common.
    """

    min_documents: int | None = None
    max_share: float | None = None
    chunk_words: int | None = None  # 0: never split
    stop_words: tuple[str, ...] = ()  # beside the built-in ones

    def __post_init__(self) -> None:
        if self.min_documents is not None and self.min_documents < 1:
            raise InputError(_("The minimum number of documents must be at least 1."))
        if self.max_share is not None and not 0 < self.max_share <= 1:
            raise InputError(_("The maximum share of documents must be above 0 and at most 1, such as 0.5."))
        if self.chunk_words is not None and not 0 <= self.chunk_words < 2**31:
            raise InputError(_("The passage length must be a number of words, or 0 to keep documents whole."))


def split_words(text: str) -> tuple[str, ...]:
    """A list of words, however it was separated."""
    return tuple(dict.fromkeys(re.findall(r'[^\s,;，；、"]+', text)))


def automatic_chunk_words(documents: int) -> int:
    """Few documents give a model too little to compare, so they are cut finely."""
    return 300 if documents < 2000 else 5000


def automatic_min_passages(passages: int) -> int:
    return next(least for size, least in ((100_000, 10), (5000, 5), (500, 3), (15, 2), (0, 1)) if passages >= size)


def automatic_max_share(passages: int) -> float:
    """In a small corpus one subject may well fill half of the passages."""
    return next(share for size, share in ((1000, 0.5), (15, 0.8), (0, 1.0)) if passages >= size)
