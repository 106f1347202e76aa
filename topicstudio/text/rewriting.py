"""What the cleaning rules learned from a corpus. It is kept with the corpus, so that any text is treated alike."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from topicstudio.text.joining import Parts, joined, learn_phrases, spelled
from topicstudio.text.repeats import find_repeats, learn_repeats
from topicstudio.text.tokens import Tokens
from topicstudio.text.word_filter import GAP, WordFilter


@dataclass(frozen=True)
class Rewriting:
    """Every token keeps its place, so that it can be traced to the text. GAP stands where a word has gone."""

    repeats: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # These are hashes of runs of words.
    phrases: dict[str, list[Parts]] = field(default_factory=dict)  # The keys are the rules that join them.

    @cached_property
    def joined_terms(self) -> set[str]:
        return {spelled(parts) for each in self.phrases.values() for parts in each}

    def applied_to(self, tokens: Tokens) -> Tokens:
        return self.with_phrases(self.without_repeats(tokens))

    def without_repeats(self, tokens: Tokens) -> Tokens:
        if not len(self.repeats) or not len(places := find_repeats(tokens, self.repeats)):
            return tokens
        ids = tokens.ids.copy()
        ids[places] = len(tokens.words)
        return replace(tokens, words=[*tokens.words, GAP], ids=ids)

    def with_phrases(self, tokens: Tokens) -> Tokens:
        phrases = [parts for each in self.phrases.values() for parts in each]
        return joined(tokens, phrases) if phrases else tokens

    def without_words(self, lost: set[str], remaining: set[str]) -> Rewriting:
        """Forget the phrases that could betray removed documents, unless they decide how a remaining word is read."""

        def stays(parts: Parts) -> bool:
            needed = not remaining.isdisjoint(parts) and lost.isdisjoint([spelled(parts), *parts])
            return needed or spelled(parts) in remaining

        return replace(self, phrases={rule: list(filter(stays, each)) for rule, each in self.phrases.items()})


def learn_rewriting(tokens: Tokens, word_filter: WordFilter, least: int) -> tuple[Rewriting, Tokens]:
    """Also return the rewritten tokens. A phrase must be in `least` documents."""
    if tokens.marks is None:
        return Rewriting(), tokens
    rewriting = Rewriting(learn_repeats(tokens)) if word_filter.recipe.splitting.applies("repeats") else Rewriting()
    originals = np.flatnonzero(np.diff(tokens.starts) * (tokens.originals == np.arange(len(tokens.originals))))
    tokens = rewriting.without_repeats(tokens)
    rewriting = replace(rewriting, phrases=learn_phrases(tokens, originals, word_filter, least))
    return rewriting, rewriting.with_phrases(tokens)
