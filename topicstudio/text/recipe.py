"""The choices that turn texts into what a model sees."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from topicstudio.messages import InputError, _
from topicstudio.text.rules import RULES

SHORT_TEXT = 30
# jieba's dictionaries put a frequency and a tag after a term. After a Chinese term either is dropped. After any other
# term they are dropped only together, since "Windows 95" is a term.
_JIEBA_FIELDS = re.compile(r"\s+\d+\s+[a-z]{1,3}$|(?<=[\u3400-\u9fff])\s+(?:\d+|n[rstz]?|vn?)$|\t.*")


@dataclass(frozen=True)
class Splitting:
    """How texts are cut into words. Only a change here makes it necessary to tokenise the texts again."""

    dictionary: tuple[str, ...] = ()  # These terms and phrases stay whole.
    segmented: bool = False  # If true, the text already has spaces between its words, and is cut only there.
    simplify: bool = True
    fold_width: bool = True
    drop_mail_headers: bool = True
    drop_quoted_replies: bool = False
    # These are keys of RULES. A new recipe has them all, and one that was saved before there were any has none.
    rules: tuple[str, ...] = ()
    segmenters: tuple[str, ...] = ()  # A corpus may need "japanese" for its kanji, or "korean".

    def applies(self, rule: str) -> bool:
        """Text that is already segmented is taken as it was prepared."""
        return rule in self.rules and not self.segmented


@dataclass(frozen=True)
class Recipe:
    """All choices about words and passages. A value of None is chosen automatically to suit the corpus.

    Frequency limits that the user gives count documents. Automatic limits count passages, because otherwise three
    novels would lose nearly every word as too rare or too common.
    """

    min_documents: int | None = None
    max_share: float | None = None
    chunk_words: int | None = None  # This is the passage length, where 0 keeps documents whole.
    stop_words: tuple[str, ...] = ()  # These are added to the stop lists.
    kept_words: tuple[str, ...] = ()  # These are exempt from the stop lists and the frequency limits.
    languages: tuple[str, ...] | None = None  # The stop lists of these languages are used.
    synonyms: tuple[tuple[str, ...], ...] = ()  # Each group counts as its first word.
    lemmas: bool = False
    parts_of_speech: str = ""  # These Chinese words are kept: "n" nouns, "v" verbs, "a" adjectives, or "" all.
    drop_numbers: bool = True  # This drops single letters too.
    drop_duplicates: bool = False
    splitting: Splitting = Splitting(rules=tuple(RULES))

    def __post_init__(self) -> None:
        if self.min_documents is not None and self.min_documents < 1:
            raise InputError(_("The minimum number of documents must be at least 1."))
        if self.max_share is not None and not 0 < self.max_share <= 1:
            raise InputError(_("The maximum share of documents must be above 0 and at most 1, such as 0.5."))
        if self.chunk_words is not None and not 0 <= self.chunk_words < 2**31:
            raise InputError(_("The passage length must be a number of words, or 0 to keep documents whole."))

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        splitting = Splitting(**{name: _frozen(value) for name, value in values["splitting"].items()})
        return cls(
            **{name: _frozen(value) for name, value in values.items() if name != "splitting"}, splitting=splitting
        )

    def changed(self, **changes: Any) -> Self:
        """Return the recipe with other values for any of its own fields or those of its `Splitting`."""
        splitting = {name: changes.pop(name) for name in list(changes) if hasattr(self.splitting, name)}
        return replace(self, **changes, splitting=replace(self.splitting, **splitting))

    def taking_over(self, other: Recipe) -> Recipe:
        """Return another project's recipe for use in this one. The words that were typed here stay on their lists."""
        return other.changed(
            stop_words=tuple(dict.fromkeys(self.stop_words + other.stop_words)),
            kept_words=tuple(dict.fromkeys(self.kept_words + other.kept_words)),
            synonyms=tuple(dict.fromkeys(self.synonyms + other.synonyms)),
            dictionary=tuple(dict.fromkeys(self.splitting.dictionary + other.splitting.dictionary)),
            segmenters=self.splitting.segmenters,
        )

    def with_rules(self, rules: Collection[str], are_on: bool) -> Self:
        """Return the recipe with these cleaning rules switched on or off."""
        own = self.splitting.rules
        return self.changed(rules=tuple(rule for rule in RULES if (are_on if rule in rules else rule in own)))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def split_words(text: str) -> tuple[str, ...]:
    """Parse a list of words that are separated by spaces, commas or semicolons."""
    return tuple(dict.fromkeys(re.findall(r'[^\s,;，；、"]+', text)))


def split_terms(text: str) -> tuple[str, ...]:
    """Parse one term from each line, dropping the frequency and tag that jieba's dictionaries add."""
    lines = (_JIEBA_FIELDS.sub("", line.strip()) for line in text.splitlines())
    return tuple(dict.fromkeys(filter(None, (" ".join(line.split()) for line in lines))))


def split_synonyms(text: str) -> tuple[tuple[str, ...], ...]:
    """Parse one group from each line. Its words are separated by commas or, if there are none, by spaces."""
    groups = (
        re.split(r"[,;，；、=\t]" if re.search(r"[,;，；、=\t]", line) else " ", line) for line in text.splitlines()
    )
    return tuple(words for group in groups if (words := tuple(filter(None, map(str.strip, group)))))


def automatic_chunk_words(documents: int) -> int:
    """Choose the passage length. Few documents give a model too little to compare, so they are cut finely."""
    return 300 if documents < 2000 else 5000


def automatic_min_passages(passages: int) -> int:
    return next(least for size, least in ((100_000, 10), (5000, 5), (500, 3), (15, 2), (0, 1)) if passages >= size)


def automatic_max_share(passages: int) -> float:
    """Choose the upper limit. It is higher in a small corpus, where one subject may fill half of the passages."""
    return next(share for size, share in ((1000, 0.5), (15, 0.8), (0, 1.0)) if passages >= size)


def are_short(starts: np.ndarray) -> bool:
    """Tell whether most texts have so few words, stop words included, that the cleaning rules must spare them."""
    lengths = np.diff(starts)
    return bool(2 * np.count_nonzero(lengths > SHORT_TEXT) < np.count_nonzero(lengths))
