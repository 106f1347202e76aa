"""Learn which words are clearly one term, and join them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topicstudio.text.recipe import are_short
from topicstudio.text.segmenters import UNSPACED, chinese
from topicstudio.text.tokens import Tokens
from topicstudio.text.word_filter import GAP, WordFilter
from topicstudio.text.word_kinds import NEGATIONS

Parts = tuple[str, ...]

LEAST_COUNT = 5
FEW_DOCUMENTS = 200
LONG_DOCUMENT = 600
LEAST_NPMI = 0.62
# The rarer word must be in the phrase this often, and the other at least a little, or the pair is only a habit.
LEAST_SHARES = (0.35, 0.015)
SHORT_TEXT_SHARES = (0.6, 0.4)  # A short text can spare a word only if it hardly ever stands alone.
NEGATED_SHARES = (0.2, 0.02)  # An English and a Chinese word count as often negated from these shares on.
MOST_TOKENS = 2_000_000  # Phrases are learned from a sample of documents with about this many tokens.
_UNSPACED = re.compile(f"[{UNSPACED}]")


class Pairs(NamedTuple):
    """The word `first[i]` is directly followed by `second[i]`, `together[i]` times."""

    first: np.ndarray
    second: np.ndarray
    together: np.ndarray
    word_counts: np.ndarray


def spelled(parts: Parts) -> str:
    """Put a space between two words, unless either is in a script that has none."""
    joints = ("" if _UNSPACED.search(left[-1] + right[0]) else " " for left, right in pairwise(parts))
    return "".join(part + joint for part, joint in zip(parts, [*joints, ""], strict=True))


def joined(tokens: Tokens, phrases: Iterable[Parts]) -> Tokens:
    """Return the tokens with each phrase in the place of its first word, and GAP in the places of its others."""
    from topicstudio.text.sequences import join  # It imports numba.

    ids = {word: index for index, word in enumerate(tokens.words)}
    present = [parts for parts in phrases if parts[0] in ids and all(part in ids for part in parts)]
    if not present or tokens.marks is None:
        return tokens
    present.sort(key=lambda parts: (ids[parts[0]], -len(parts)))
    table = np.zeros((len(present), 2 + 2 * max(map(len, present))), np.int32)
    for row, parts in zip(table, present, strict=True):
        offsets = (len(spelled(parts[: place + 1])) - len(part) for place, part in enumerate(parts))
        cells = [cell for part, offset in zip(parts, offsets, strict=True) for cell in (ids[part], offset)]
        row[: 2 + len(cells)] = ids.setdefault(spelled(parts), len(ids)), len(parts), *cells
    gap = ids.setdefault(GAP, len(ids))
    result = replace(tokens, words=list(ids), ids=tokens.ids.copy(), marks=(marks := tokens.marks.copy()))
    join(result.ids, marks, table[:, 2].searchsorted(np.arange(len(ids) + 1)).astype(np.int32), table, gap)
    return result


def learn_phrases(tokens: Tokens, originals: np.ndarray, word_filter: WordFilter, least: int) -> dict[str, list[Parts]]:
    """Return the phrases of each rule that joins words, from the documents that are no copies."""
    applies = word_filter.recipe.splitting.applies
    # A few long books must all be heard, so only a corpus of many documents is sampled.
    sample = tokens.of(originals[:: min(len(tokens.ids) // MOST_TOKENS, len(originals) // FEW_DOCUMENTS) + 1])
    found: dict[str, list[Parts]] = {}
    if applies("complaints") or applies("phrases"):
        pairs = _count_pairs(sample, word_filter)
    if applies("complaints"):
        found["complaints"] = _negated(pairs, sample.words, word_filter)
    if applies("phrases"):
        keywords = [parts for parts in tokens.keywords if not any(map(word_filter.is_own, parts))]
        terms = [parts for parts in _collocations(pairs, sample) if all(map(word_filter.may_join, parts))]
        found["phrases"] = _widespread(sample, list(dict.fromkeys([*keywords, *terms, *_chained(terms)])), least)
    return found


def _count_pairs(tokens: Tokens, word_filter: WordFilter) -> Pairs:
    from topicstudio.text.sequences import list_pairs
    from topicstudio.text.tallies import tally

    words = tokens.words
    counts = tally(tokens.ids, tokens.starts, len(words))[0]
    may_pair = counts > 1
    # Most pairs hold one of a few stop words. The other words are checked later, when few of them are left.
    for word in np.flatnonzero(counts > len(tokens.ids) / 2000).tolist():
        may_pair[word] = words[word] in NEGATIONS or word_filter.may_join(words[word])
    listed = np.empty(len(tokens.ids), np.int64)
    pairs, together = np.unique(listed[: list_pairs(tokens.ids, tokens.marks, may_pair, listed)], return_counts=True)
    first, second = pairs >> 32, pairs & 0xFFFFFFFF
    is_kept = (together > 1) & (first != second)
    return Pairs(first[is_kept], second[is_kept], together[is_kept], counts)


def _collocations(pairs: Pairs, tokens: Tokens) -> list[Parts]:
    first, second, together, counts = pairs
    size = len(tokens.ids)
    npmi = np.log(together / counts[first] * size / counts[second]) / np.log(size / together)
    shares = together / np.sort([counts[first], counts[second]], axis=0)
    least_shares = SHORT_TEXT_SHARES if are_short(tokens.starts) else LEAST_SHARES
    is_term = (together >= LEAST_COUNT) & (npmi >= LEAST_NPMI) & (least_shares <= shares.T).all(axis=1)
    words = tokens.words
    return [(words[a], words[b]) for a, b in zip(first[is_term].tolist(), second[is_term].tolist(), strict=True)]


def _chained(pairs: Sequence[Parts]) -> list[Parts]:
    """Two terms that overlap, as "federal reserve" and "reserve board" do, may be one term of three words."""
    endings = defaultdict(list)
    for first, second in pairs:
        endings[first].append(second)
    return [(first, second, third) for first, second in pairs for third in endings.get(second, ()) if third != first]


def _negated(pairs: Pairs, words: list[str], word_filter: WordFilter) -> list[Parts]:
    """A Chinese adjective always keeps its negation. Any other word keeps it if it is often negated."""
    firsts = np.unique(pairs.first).tolist()
    negations = [word for word in firsts if words[word] in NEGATIONS and not word_filter.is_own(words[word])]
    found: list[Parts] = []
    for pair in np.flatnonzero(np.isin(pairs.first, negations)).tolist():
        word = words[pairs.second[pair]]
        count = pairs.together[pair]
        is_chinese = chinese.has_chinese(word)
        is_often = count >= max(LEAST_COUNT, NEGATED_SHARES[is_chinese] * pairs.word_counts[pairs.second[pair]])
        if (is_often or (is_chinese and chinese.tag(word)[0] == "a")) and word_filter.may_join(word):
            found.append((words[pairs.first[pair]], word))
    return sorted(found)


def _widespread(tokens: Tokens, phrases: list[Parts], least: int) -> list[Parts]:
    """A phrase that would be dropped as rare is not joined, or its words would be lost with it."""
    from topicstudio.text.tallies import tally

    whole = joined(tokens, phrases)
    counts, documents = tally(whole.ids, whole.starts, len(whole.words))
    lengths = np.diff(tokens.starts)
    # A few long documents are cut into passages, of which a phrase may have several to itself.
    is_cut = len(tokens.starts) <= FEW_DOCUMENTS and 2 * np.count_nonzero(lengths >= LONG_DOCUMENT) > len(lengths)
    spread = counts // 2 if is_cut else documents
    frequent = {whole.words[word] for word in np.flatnonzero(spread >= max(least, 2)).tolist()}
    return sorted(parts for parts in phrases if spelled(parts) in frequent)
