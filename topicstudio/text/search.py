"""Full-text search over the tokens, which needs no index on disk and no text in memory.

A document is read as the letters of its tokens in a row. Words of scripts with spaces are enclosed in markers, so that
they match only as a whole. Chinese words are not, so a query matches wherever the segmenter has cut.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numba
import numpy as np

from topicstudio.text.recipe import Splitting
from topicstudio.text.segmenters import UNSPACED
from topicstudio.text.spans import Span
from topicstudio.text.tokens import Tokens, simplified, trace
from topicstudio.threads import Team

OPEN = "\x02"
CLOSE = "\x03"
MOST_LETTERS = 200  # A query is read up to this length.
MOST_HIGHLIGHTS = 20_000
_OPERAND = re.compile(r'(-?)(["“”][^"“”]+["“”]?|\S+)')
_SPACED_WORD = re.compile(rf"[^\s\0{UNSPACED}-]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def _spelled(words: list[str]) -> str:
    """Join words as they are searched, with their markers, and with a zero after each."""
    return (
        _SPACED_WORD.sub(lambda word: OPEN + word[0] + CLOSE, "\0".join([*words, ""])).replace(" ", "").replace("-", "")
    )


def _letters(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _pattern(term: str, splitting: Splitting) -> str:
    """Return the letters to look for in a word or a quoted phrase. With a final *, the last word is a prefix."""
    term = term.strip('"“”')
    found = trace(term.rstrip("*"), splitting)
    pattern = _spelled([found.words[word] for word in found.ids]).replace("\0", "")
    return pattern.removesuffix(CLOSE) if term.endswith("*") else pattern


class Index:
    def __init__(self, tokens: Tokens, splitting: Splitting) -> None:
        self._tokens = tokens
        self.splitting = splitting
        words = tokens.words
        self._letters = np.concatenate(
            [_letters(_spelled(words[at : at + 5000])) for at in range(0, len(words) + 1, 5000)]
        )
        self._offsets = np.r_[0, np.flatnonzero(self._letters == 0) + 1]
        find_in_any([self], "a")  # This compiles the kernels before the first key is pressed.

    def __len__(self) -> int:
        return len(self._tokens.starts) - 1

    def holding(self, pattern: str, among: np.ndarray, team: Team) -> np.ndarray:
        """Tell for each document whether it is marked in `among` and holds the pattern."""
        found = among.copy()
        # A long word is likely to be rare, and so leaves few documents to follow a phrase through.
        longest = max(re.split(f"(?<={CLOSE})", pattern), key=len)
        for part in dict.fromkeys([longest, pattern]):
            if found.any():
                self._narrow(found, _letters(part), team)
        return found

    def _narrow(self, found: np.ndarray, pattern: np.ndarray, team: Team) -> None:
        automaton = (self._letters, self._offsets, pattern, _fallbacks(pattern))
        firsts = np.empty(len(self._offsets) - 1, np.int16)
        ids = self._tokens.ids
        starts = self._tokens.starts
        list(team.map(lambda part: _read_words(automaton, firsts, part.start, part.stop), _parts(len(firsts))))
        list(
            team.map(
                lambda part: _search(automaton, firsts, ids, starts[part.start :], found[part]), _parts(len(found))
            )
        )


def find_in_any(indexes: Sequence[Index], query: str) -> np.ndarray:
    """Tell for each document whether it matches a query.

    The indexes cover parts of the same documents, such as their texts and titles. A term may be in any part.
    """
    clauses = _parse(query, indexes[0].splitting)
    found = np.full(len(indexes[0]), bool(clauses))
    # A long term is likely to be rare, and so leaves few documents in which to look for the others.
    clauses.sort(key=lambda clause: (len(clause), clause[0].is_negated, -len(clause[0].pattern)))
    with Team() as team:
        for clause in clauses:
            satisfied = np.zeros_like(found)
            for term in clause:
                holds = np.zeros_like(found)
                for index in indexes:
                    holds |= index.holding(term.pattern, found & ~satisfied & ~holds, team)
                satisfied |= holds != term.is_negated
            found &= satisfied
    return found


class _Term(NamedTuple):
    pattern: str
    is_negated: bool


def _parse(query: str, splitting: Splitting) -> list[list[_Term]]:
    """Return the query's clauses. A document must satisfy at least one term of every clause.

    OR joins its two neighbours, and NOT or a minus sign negates the next term. "NOT a OR b" excludes both a and b.
    A term without letters or digits is ignored.
    """
    clauses: list[list[_Term]] = []
    operators: set[str] = set()
    for minus, text in _OPERAND.findall(query[:MOST_LETTERS]):
        if not minus and text in ("AND", "OR", "NOT"):
            operators.add(text)
            continue
        term = _Term(_pattern(text, splitting), bool(minus) or "NOT" in operators)
        if not term.pattern:
            pass
        elif "OR" not in operators or not clauses:
            clauses.append([term])
        elif not term.is_negated and all(earlier.is_negated for earlier in clauses[-1]):
            clauses.append([_Term(term.pattern, is_negated=True)])
        else:
            clauses[-1].append(term)
        operators.clear()
    return clauses


def _parts(length: int) -> list[slice]:
    return [slice(*pair) for pair in pairwise(length * part // 4 for part in range(5))]


def highlights(text: str, query: str, splitting: Splitting) -> list[Span]:
    """Return where the terms that the query asks for stand in a text."""
    patterns = [term.pattern for clause in _parse(query, splitting) for term in clause if not term.is_negated]
    unspaced = rf"[^\W{UNSPACED}]"
    parts = {OPEN: rf"(?<!{unspaced})", CLOSE: rf"(?!{unspaced})\W*?"}
    terms = [
        "".join(parts.get(letter) or re.escape(letter) + r"\W*?" * bool(_UNSPACED.match(letter)) for letter in pattern)
        for pattern in patterns
    ]
    if not terms:
        return []
    text = simplified(text, splitting) if any(map(_UNSPACED.search, patterns)) else text
    # Searching in stretches keeps the GIL from being held for long.
    finder = re.compile("|".join(terms), re.IGNORECASE)
    stretch = 100_000
    spans = [
        match.span()
        for start in range(0, len(text), stretch)
        for match in finder.finditer(text, start, start + stretch + MOST_LETTERS)
        if match.start() < start + stretch
    ]
    return spans[:MOST_HIGHLIGHTS]


def _fallbacks(pattern: np.ndarray) -> np.ndarray:
    """Return the Knuth-Morris-Pratt table, which says how many letters still match when the next one does not."""
    text = pattern.tolist()
    return np.array(
        [
            max((size for size in range(end) if text[:size] == text[end - size : end]), default=0)
            for end in range(len(text))
        ]
    )


@numba.njit(cache=True, inline="always")
def _read(automaton: tuple, matched: int, word: int) -> int:
    """Return how many of the pattern's letters match after reading one more word."""
    letters, offsets, pattern, fallbacks = automaton
    for position in range(offsets[word], offsets[word + 1] - 1):
        letter = letters[np.uint64(position)]
        while matched and pattern[np.uint64(matched)] != letter:
            matched = fallbacks[np.uint64(matched)]
        matched += pattern[np.uint64(matched)] == letter
        if matched == len(pattern):
            break
    return matched


@numba.njit(nogil=True, cache=True, _nrt=False)
def _read_words(automaton: tuple, firsts: np.ndarray, first: int, end: int) -> None:
    """Fill `firsts` with how many letters match after each word alone, so that most tokens can be skipped."""
    for word in range(first, end):
        firsts[word] = _read(automaton, 0, word)


@numba.njit(nogil=True, cache=True, _nrt=False)
def _search(automaton: tuple, firsts: np.ndarray, ids: np.ndarray, starts: np.ndarray, found: np.ndarray) -> None:
    """Clear `found` for each document that lacks the pattern."""
    whole = len(automaton[2])
    for document in range(len(found)):
        matched = 0
        token = starts[document]
        end = starts[document + 1]
        while found[document] and matched < whole and token < end:
            while not matched and token < end - 1 and not firsts[np.uint32(ids[np.uint64(token)])]:
                token += 1
            matched = _read(automaton, matched, ids[token])
            token += 1
        found[document] = matched == whole
