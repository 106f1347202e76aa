"""The sweep for many topics, which weighs only those that a token's passage and word both have: two or three.

    (n_dk + alpha_k) (n_wk + beta) = n_dk n_wk + beta n_dk + alpha_k n_wk + alpha_k beta

Masks find the topics of the first term. The other terms are drawn by rejection, under bounds on their sums: a random
token of the passage has topic k in proportion to `n_dk`, and one of the word in proportion to `n_wk`. So a draw has
the same distribution as if every topic had been weighed. The token's old topic is weighed apart, in full.
"""

from typing import NamedTuple

import numpy as np

from topicstudio.models.kernels import Index, inlined, kernel
from topicstudio.models.kernels.masks import (
    BIT,
    BITS,
    Rows,
    index_rows,
    lowest_bit,
    move,
    overlapping_parts,
    size,
    topic_of,
)
from topicstudio.models.kernels.tiles import Tiles
from topicstudio.models.kernels.turns import FINISHED, Counts, Turns, finish_tile, take_tile, token_at
from topicstudio.models.kernels.vectors import LANES, prefetch, uniform

TRIES = 64  # random numbers for each token; the last is for weighing every topic after all
# A token's row of `Scratch.spans`: its first draw, where each span of a draw ends, and its new topic.
DRAW, OLD, SHARED, PASSAGE, WORD, ANY, NEW = range(7)


class Scratch(NamedTuple):
    """For one group of tokens."""

    inverse: np.ndarray  # 1 / (n_k + V beta)
    topics: np.ndarray  # the shared topics of one token after another, from entry 1 on
    sums: np.ndarray  # their running weight
    lasts: np.ndarray  # token `t` has the entries after `lasts[t]`, through `lasts[t + 1]`
    spans: np.ndarray
    leavers: np.ndarray  # the tokens whose first draw misses their old topic


class Workspace(NamedTuple):
    passages: Rows
    words: Rows
    scratch: Scratch  # with a first axis for the blocks of passages


class Priors(NamedTuple):
    alpha: np.ndarray
    beta: float
    smoothing: float  # V beta


class Bounds(NamedTuple):
    inverse: float
    alpha_inverse: float


def workspace(tiles: Tiles, counts: Counts) -> Workspace:
    grid, topics = tiles.grid, len(counts.totals)
    entries = LANES * topics + 64  # spaced, so that threads share no cache line
    scratch = Scratch(
        inverse=np.zeros((grid, topics + 64)),
        topics=np.zeros((grid, entries), np.uint16),
        sums=np.zeros((grid, entries)),
        lasts=np.zeros((grid, LANES + 64), np.uint64),
        spans=np.zeros((grid, LANES + 8, 8)),
        leavers=np.zeros((grid, LANES + 64), np.int64),
    )
    passages = index_rows(tiles.passages, counts.assignments, counts.passage_topic)
    return Workspace(passages, index_rows(tiles.words, counts.assignments, counts.word_topic), scratch)


@kernel
def sweep(
    tiles: Tiles, counts: Counts, turns: Turns, work: Workspace, alpha: np.ndarray, beta: float, seed: int, home: int
) -> bool:
    """As `dense.sweep`."""
    inverse, topics, sums, lasts, spans, leavers = work.scratch
    priors = Priors(alpha, beta, beta * len(counts.word_topic))
    while True:
        tile = take_tile(turns, counts.totals, home)
        if tile < 0:
            return tile == FINISHED
        block = tile // tiles.grid
        own = Counts(counts.assignments, counts.passage_topic, counts.word_topic, turns.totals[block])
        scratch = Scratch(inverse[block], topics[block], sums[block], lasts[block], spans[block], leavers[block])
        _sample_tile(tiles, tile, own, Workspace(work.passages, work.words, scratch), priors, seed)
        finish_tile(turns, counts.totals)


@inlined
def _sample_tile(tiles: Tiles, tile: int, counts: Counts, work: Workspace, priors: Priors, seed: int) -> None:
    """Each stage takes the whole group, so that the processor has fewer branches to guess."""
    scratch, bounds = work.scratch, Bounds(0.0, 0.0)
    for topic in range(len(priors.alpha)):
        bounds = _refresh(counts, scratch, priors, bounds, topic)
    for group in range(tiles.tile_starts[tile], tiles.tile_starts[tile + 1]):
        first, end = tiles.group_starts[Index(group)], tiles.group_starts[Index(group + 1)]
        for token in range(end, min(end + LANES, len(tiles.words))):
            _prefetch(tiles, counts, work, token)
        _weigh_shared(tiles, counts, work, first, end)
        leaving = 0
        for token in range(first, end):
            spans = scratch.spans[token - first]
            _measure_spans(tiles, counts, work, priors, bounds, token, token - first)
            spans[DRAW] = uniform(seed, token * TRIES) * spans[ANY]
            scratch.leavers[Index(leaving)] = token
            leaving += spans[DRAW] >= spans[OLD]
        for token in scratch.leavers[:leaving]:
            scratch.spans[token - first, NEW] = _draw(tiles, counts, work, priors, bounds, seed, token, token - first)
        for token in scratch.leavers[:leaving]:
            passage, word, old = token_at(tiles, counts, token)
            counts.assignments[Index(token)] = new = np.uint16(scratch.spans[token - first, NEW])
            move(work.passages, counts.passage_topic, passage, token, old, new)
            move(work.words, counts.word_topic, word, token, old, new)
            counts.totals[old] -= 1
            counts.totals[new] += 1
            bounds = _refresh(counts, scratch, priors, _refresh(counts, scratch, priors, bounds, old), new)


@inlined
def _refresh(counts: Counts, scratch: Scratch, priors: Priors, bounds: Bounds, topic: int | np.uint16) -> Bounds:
    scratch.inverse[topic] = inverse = 1 / (counts.totals[topic] + priors.smoothing)
    return Bounds(max(bounds.inverse, inverse), max(bounds.alpha_inverse, priors.alpha[topic] * inverse))


@inlined
def _prefetch(tiles: Tiles, counts: Counts, work: Workspace, token: int) -> None:
    passage, word, old = token_at(tiles, counts, token)
    for index, matrix, row in ((work.passages, counts.passage_topic, passage), (work.words, counts.word_topic, word)):
        prefetch(matrix, row, old)
        prefetch(index.masks, row, 0)
        prefetch(index.masks, row, index.masks.shape[1] - 1)


@inlined
def _weigh_shared(tiles: Tiles, counts: Counts, work: Workspace, first: int, end: int) -> None:
    scratch, entry, running = work.scratch, Index(0), 0.0
    for token in range(first, end):
        passage, word, old = token_at(tiles, counts, token)
        in_passage, in_word = counts.passage_topic[passage], counts.word_topic[word]
        passage_mask, word_mask = work.passages.masks[passage], work.words.masks[word]
        parts = overlapping_parts(work.passages, passage, work.words, word)
        while parts:
            part = lowest_bit(parts)
            bits = passage_mask[part] & word_mask[part]
            while True:
                topic, entry = part * Index(BITS) + lowest_bit(bits), entry + BIT
                running += np.int64(in_passage[topic]) * in_word[topic] * (topic != old) * scratch.inverse[topic]
                scratch.topics[entry], scratch.sums[entry] = topic, running
                bits &= bits - BIT
                if not bits:
                    break
            parts &= parts - BIT
        scratch.lasts[Index(token - first + 1)] = entry


@inlined
def _measure_spans(
    tiles: Tiles, counts: Counts, work: Workspace, priors: Priors, bounds: Bounds, token: int, member: int
) -> None:
    passage, word, old = token_at(tiles, counts, token)
    spans, sums, lasts = work.scratch.spans[Index(member)], work.scratch.sums, work.scratch.lasts
    spans[OLD] = (
        (counts.passage_topic[passage, old] - 1 + priors.alpha[old])
        * (counts.word_topic[word, old] - 1 + priors.beta)
        / (counts.totals[old] - 1 + priors.smoothing)
    )
    spans[SHARED] = spans[OLD] + (sums[lasts[Index(member + 1)]] - sums[lasts[Index(member)]])
    spans[PASSAGE] = spans[SHARED] + priors.beta * bounds.inverse * size(work.passages, passage)
    spans[WORD] = spans[PASSAGE] + bounds.alpha_inverse * size(work.words, word)
    spans[ANY] = spans[WORD] + bounds.alpha_inverse * priors.beta * len(priors.alpha)


@inlined
def _draw(
    tiles: Tiles, counts: Counts, work: Workspace, priors: Priors, bounds: Bounds, seed: int, token: int, member: int
) -> np.uint16:
    """Within a span, the whole part of `place` proposes a topic, and its fraction accepts or rejects it."""
    passage, word, old = token_at(tiles, counts, token)
    scratch, spans = work.scratch, work.scratch.spans[Index(member)]
    draw = spans[DRAW]
    for attempt in range(1, TRIES):
        if draw < spans[OLD]:
            return old
        if draw < spans[SHARED]:
            entry, last = scratch.lasts[Index(member)], scratch.lasts[Index(member + 1)]
            target = draw - spans[OLD] + scratch.sums[entry]
            while entry < last and scratch.sums[entry] <= target:
                entry += BIT
            return scratch.topics[entry]
        if draw < spans[PASSAGE]:
            place = (draw - spans[SHARED]) / (priors.beta * bounds.inverse)
            topic = topic_of(work.passages, passage, place)
            accepted = (place - int(place)) * bounds.inverse < scratch.inverse[topic]
        else:
            if draw < spans[WORD]:
                place = (draw - spans[PASSAGE]) / bounds.alpha_inverse
                topic = topic_of(work.words, word, place)
            else:
                place = (draw - spans[WORD]) / (bounds.alpha_inverse * priors.beta)
                topic = np.uint16(min(int(place), len(priors.alpha) - 1))
            accepted = (place - int(place)) * bounds.alpha_inverse < priors.alpha[topic] * scratch.inverse[topic]
        if accepted & (topic != old):
            return topic
        fraction = uniform(seed, token * TRIES + attempt)
        draw = fraction * spans[ANY]
    return _draw_from_all(
        counts.passage_topic[passage], counts.word_topic[word], scratch.inverse, priors, old, spans[OLD], fraction
    )


@inlined
def _draw_from_all(
    in_passage: np.ndarray,
    in_word: np.ndarray,
    inverse: np.ndarray,
    priors: Priors,
    old: np.uint16,
    old_weight: float,
    fraction: float,
) -> np.uint16:
    """For when the bounds are too loose, as they are beside an empty topic with a tiny beta."""
    target = np.inf
    for _round in range(2):  # the first finds the sum
        running = 0.0
        for topic in range(len(priors.alpha)):
            weight = (in_passage[topic] + priors.alpha[topic]) * (in_word[topic] + priors.beta) * inverse[topic]
            running += old_weight if topic == old else weight
            if running > target:
                return np.uint16(topic)
        target = running * fraction
    return old
