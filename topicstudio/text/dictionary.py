"""Find the terms of the user's dictionary, which must not be cut into words."""

import re
from functools import lru_cache
from typing import Any

from topicstudio.text.recipe import Splitting
from topicstudio.text.segmenters import UNSPACED, chinese
from topicstudio.text.spans import HAN, PADDING, Span

_ALL_CHINESE = re.compile(f"[{HAN}]+")


def _folded(text: str) -> str:
    """Normalise a text for matching, without changing the position of any character."""
    return text.replace("İ", "i").lower().replace("\n", " ").replace("\u00a0", " ").replace("•", "·")


class Dictionary:
    """Chinese terms are left to the segmenter, which weighs their context. Other terms are matched before it runs."""

    def __init__(self, splitting: Splitting) -> None:
        terms = splitting.dictionary
        is_chinese = "japanese" not in splitting.segmenters
        terms = tuple(map(chinese.simplify, terms)) if splitting.simplify and is_chinese else terms
        self.chinese_terms = tuple(term for term in terms if is_chinese and _ALL_CHINESE.fullmatch(term))
        self._unspaced = re.compile(f"[{UNSPACED if 'scripts' in splitting.rules else HAN}]")
        self._matcher: Any = None
        left_to_segmenter = set(self.chinese_terms)
        if others := [_folded(term) for term in terms if term and "\0" not in term and term not in left_to_segmenter]:
            from ahocorasick_rs import AhoCorasick

            self._matcher = AhoCorasick(others)

    def find(self, text: str) -> list[Span]:
        """Return the matches that do not overlap, preferring the leftmost and then the longest."""
        if not self._matcher:
            return []
        spans: list[Span] = []
        matches = self._matcher.find_matches_as_indexes(_folded(text), overlapping=True)
        for _term, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            inside_word = (start and self._joins(*text[start - 1 : start + 1])) or (
                end < len(text) and self._joins(*text[end - 1 : end + 1])
            )
            if not inside_word and (not spans or start >= spans[-1][1]):
                spans.append((start, end))
        return spans

    def _joins(self, left: str, right: str) -> bool:
        """Tell whether two neighbouring characters belong to one word, in a script that has spaces."""
        return all((side.isalnum() or side == PADDING) and not self._unspaced.match(side) for side in (left, right))


dictionary_of = lru_cache(maxsize=4)(Dictionary)
