"""Phrases that may be worth keeping whole: words that go together, and the authors' own keywords."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from topicstudio.corpus.documents import Document
from topicstudio.messages import _
from topicstudio.steps import Stage, Steps
from topicstudio.text import chinese
from topicstudio.text.markup import readable
from topicstudio.text.recipe import Recipe
from topicstudio.text.sieve import Sieve
from topicstudio.text.tokens import Tokens, trace

MOST = 60  # of each kind
LEAST_COUNT = 3
LEAST_NPMI = 0.4
MOST_TOKENS = 3_000_000  # collocations are sought in this many, evenly spread
CONTEXT = 45  # characters on each side
_KEYWORDS = re.compile(r"key ?words?|关键[词字]", re.IGNORECASE)


@dataclass(frozen=True)
class Phrase:
    text: str
    count: int
    is_keyword: bool
    context: str


def suggest_phrases(
    tokens: Tokens,
    recipe: Recipe,
    languages: tuple[str, ...],
    documents: Sequence[Document],
    text: Callable[[int], str],
) -> Steps[list[Phrase]]:
    """Each stands, as suggested, in some document, so accepting it changes the vocabulary."""
    ids = {word: index for index, word in enumerate(tokens.words)}
    keywords = ([ids.get(word, -1) for word in words] for words in _keywords(documents, recipe))
    pairs = _collocations(tokens, Sieve(recipe, languages))
    found: dict[str, Phrase] = {}
    for is_keyword, sequence in chain(
        ((True, each) for each in islice(keywords, MOST)), ((False, each) for each in pairs)
    ):
        yield Stage(_("Finding phrases"))
        places = np.flatnonzero(tokens.ids[: 1 - len(sequence)] == sequence[0])
        for offset, word in enumerate(sequence[1:], 1):
            places = places[tokens.ids[places + offset] == word]
        words = [tokens.words[word] for word in sequence]
        # Neighbouring tokens may have punctuation between them, so look at the text.
        for document in np.unique(
            np.searchsorted(tokens.starts, places[:: len(places) // 3 + 1], "right") - 1
        ).tolist():
            if seen := _in_context(words, text(document), recipe):
                found.setdefault(seen[0], Phrase(seen[0], len(places), is_keyword, seen[1]))
                break
    return list(found.values())


def phrases_with(tokens: Tokens, sieve: Sieve, word: str, count: int) -> list[str]:
    """The word with the content words that stand beside it most often."""
    if word not in tokens.words:
        return []
    places, found = np.flatnonzero(tokens.ids[1:-1] == tokens.words.index(word)) + 1, Counter[str]()
    for side in (-1, 1):
        for other, times in Counter(tokens.ids[places[:: len(places) // 20_000 + 1] + side].tolist()).most_common(MOST):
            pair = [word, tokens.words[other]][::side]
            if not sieve.objection(tokens.words[other]):
                found[("" if all(map(chinese.has_chinese, pair)) else " ").join(pair)] = times
    return [phrase for phrase, _times in found.most_common(count)]


def _keywords(documents: Sequence[Document], recipe: Recipe) -> Iterator[list[str]]:
    """Those that are now cut into several words, most used first."""
    cells = (cell for document in documents for name, cell in document.metadata.items() if _KEYWORDS.search(name))
    counts = Counter(keyword.strip(' "[]').lower() for cell in cells for keyword in re.split("[;；,，、|]", cell))
    for keyword, _count in counts.most_common(10 * MOST):
        found = trace(keyword, recipe.splitting)
        if len(found.ids) > 1:
            yield [found.words[word] for word in found.ids]


def _collocations(tokens: Tokens, sieve: Sieve) -> list[list[int]]:
    """Pairs of content words by their count times the square of their normalised mutual information."""
    counts = np.bincount(tokens.ids, minlength=len(tokens.words))
    content = counts >= LEAST_COUNT
    content[content] = [not sieve.objection(tokens.words[word]) for word in np.flatnonzero(content).tolist()]
    step = len(tokens.ids) // MOST_TOKENS + 1
    first, second = tokens.ids[:-1:step], tokens.ids[1::step]
    both = content[first] & content[second] & (first != second)
    pairs, together = np.unique(first[both].astype(np.int64) << 32 | second[both], return_counts=True)
    pairs, together = pairs[together >= LEAST_COUNT], together[together >= LEAST_COUNT] * step
    first, second, size = pairs >> 32, pairs & 0xFFFFFFFF, len(tokens.ids)
    npmi = np.log(together / counts[first] * size / counts[second]) / np.log(size / together)
    best = np.argsort(-together * npmi**2 * (npmi >= LEAST_NPMI), kind="stable")[
        : min(MOST, np.count_nonzero(npmi >= LEAST_NPMI))
    ]
    return np.c_[first[best], second[best]].tolist()


def _in_context(words: list[str], text: str, recipe: Recipe) -> tuple[str, str] | None:
    """The phrase as it is written there, and the text around it."""
    searched = chinese.simplify(text) if recipe.splitting.simplify and chinese.has_chinese(text) else text
    gap = " ?" if any(map(chinese.has_chinese, words)) else "[ -]"
    found = re.search(f"(?<![a-z0-9]){gap.join(map(re.escape, words))}(?![a-z0-9])", searched, re.IGNORECASE)
    return (
        (found[0].lower(), readable(text[max(found.start() - CONTEXT // 2, 0) : found.end() + CONTEXT]))
        if found
        else None
    )
