"""One sweep of collapsed Gibbs sampling: `p(z = k) ~ (n_dk + alpha_k) (n_wk + beta) / (n_k + V beta)`.

A group of tokens goes through three stages. Weighing has one topic in each lane of a vector, picking has one token
in each lane, and moving writes the counts.
"""

from typing import NamedTuple

import numpy as np

from topicstudio.models.kernels import inlined, kernel
from topicstudio.models.kernels.atomics import atomic_add, atomic_claim, atomic_read
from topicstudio.models.kernels.tiles import Tiles
from topicstudio.models.kernels.vectors import (
    LANES,
    gather,
    if_at_most,
    load,
    prefetch,
    store,
    transpose,
    uniforms,
    with_column,
    with_known_width,
    zeros,
)

PATIENCE = 50_000  # looks for a free tile before a waiting thread gives up its core
# Rows of a tile's scratch matrix. The first 16 hold the weights of a group's tokens.
ALPHA, INVERSE, INVERSE_WITHOUT, PICKS, LANE_SUMS = range(LANES, LANES + 5)
SCRATCH_ROWS = LANE_SUMS + LANES
ONE = np.float32(1)
Index = np.uint64  # spares numba's test for a negative index


class Counts(NamedTuple):
    """What a sweep changes. The matrices are padded to whole vectors."""

    assignments: np.ndarray  # in the order of the tiles
    passage_topic: np.ndarray
    word_topic: np.ndarray
    totals: np.ndarray


class Workspace(NamedTuple):
    """What the threads of a sweep share. `turns`, `totals` and `scratch` have an entry for each block of passages."""

    turns: np.ndarray  # how many of the block's tiles have been taken; zero at the start
    finished: np.ndarray  # the number of finished tiles, and of finished diagonals; zero at the start
    totals: np.ndarray
    scratch: np.ndarray
    vectors: tuple  # see `with_known_width`


@kernel
def sweep(tiles: Tiles, counts: Counts, work: Workspace, alpha: np.ndarray, beta: float, seed: int, home: int) -> bool:
    """Take tiles until none is left. Any number of threads may do so at once, each starting at its `home` block.

    A diagonal opens when the one before has been merged into the topic totals. Returns False, to be called again,
    if that takes long, since the thread that it waits for may need this core.
    """
    grid, waited = tiles.grid, 0
    while waited < PATIENCE:
        turn = atomic_read(work.finished, 1)
        if turn == grid:
            return True
        waited += 1
        for step in range(grid):
            block = (home + step) % grid
            if atomic_read(work.turns, block) != turn or not atomic_claim(work.turns, block, turn):
                continue
            scratch, totals = with_known_width(work.scratch[block], work.vectors), work.totals[block]
            for topic in range(len(alpha)):
                scratch[ALPHA, topic], totals[topic] = alpha[topic], counts.totals[topic]
            passage_topic = with_known_width(counts.passage_topic, work.vectors)
            own = Counts(counts.assignments, passage_topic, with_known_width(counts.word_topic, work.vectors), totals)
            _sample_tile(tiles, block * grid + (block + turn) % grid, own, scratch, len(alpha), beta, seed)
            if atomic_add(work.finished, 0, 1) % grid == grid - 1:
                _merge(work.totals, counts.totals)
                atomic_add(work.finished, 1, 1)
            waited = 0
    return False


@inlined
def _merge(tile_totals: np.ndarray, totals: np.ndarray) -> None:
    for topic in range(len(totals)):
        before = totals[topic]
        for block in range(len(tile_totals)):
            totals[topic] += tile_totals[block, topic] - before


@inlined
def _sample_tile(
    tiles: Tiles, tile: int, counts: Counts, scratch: np.ndarray, topics: int, beta: float, seed: int
) -> None:
    smoothing, refresh_at = np.float32(beta * len(counts.word_topic)), 0
    for group in range(tiles.tile_starts[tile], tiles.tile_starts[tile + 1]):
        first = tiles.group_starts[Index(group)]
        size = tiles.group_starts[Index(group + 1)] - first
        if first >= refresh_at:
            refresh_at = first + tiles.lag
            for topic in range(topics):
                total = np.float32(counts.totals[topic])
                scratch[INVERSE, topic] = ONE / (total + smoothing)
                scratch[INVERSE_WITHOUT, topic] = ONE / (total - ONE + smoothing)
        for member in range(size):
            _weigh(tiles, counts, scratch, first + member, member, np.float32(beta))
        _pick(scratch, topics, seed, first)
        for member in range(size):
            _move(tiles, counts, first + member, np.uint16(scratch[PICKS, member]))


@inlined
def _token(tiles: Tiles, counts: Counts, token: int) -> tuple[np.uint32, np.uint32, np.uint16]:
    return tiles.passages[Index(token)], tiles.words[Index(token)], counts.assignments[Index(token)]


@inlined
def _weigh(tiles: Tiles, counts: Counts, scratch: np.ndarray, token: int, row: int, beta: np.float32) -> None:
    """Write the token's weights to `scratch[row]`, each added to those of the same lane in earlier vectors."""
    passage, word, old = _token(tiles, counts, token)
    next_passage, next_word, _topic = _token(tiles, counts, min(token + LANES, len(tiles.words) - 1))
    # The token leaves the counts in a register: writing them here would stall the loads below.
    own_weight = (
        (np.float32(counts.passage_topic[passage, old]) - ONE + scratch[ALPHA, old])
        * scratch[INVERSE_WITHOUT, old]
        * (np.float32(counts.word_topic[word, old]) - ONE + beta)
    )
    sums = zeros()
    for vector in range(scratch.shape[1] // LANES):
        column = vector * LANES
        prefetch(counts.word_topic, next_word, column)
        prefetch(counts.passage_topic, next_passage, column)  # short passages come up once or twice in a tile
        in_passage = load(counts.passage_topic, passage, column) + load(scratch, ALPHA, column)
        weights = in_passage * load(scratch, INVERSE, column) * (load(counts.word_topic, word, column) + beta)
        sums = sums + with_column(weights, column, old, own_weight)
        store(scratch, row, column, sums)


@inlined
def _pick(scratch: np.ndarray, topics: int, seed: int, first: int) -> None:
    """For 16 tokens at once, draw a lane by the lane sums, then a vector by bisecting that lane's partial sums."""
    transpose(scratch, scratch.shape[1] - LANES, scratch[LANE_SUMS:])
    running = zeros()
    for lane in range(LANE_SUMS, SCRATCH_ROWS):
        running = running + load(scratch, lane, 0)
        store(scratch, lane, 0, running)
    target = running * uniforms(seed, first)
    picks = passed = zeros()
    for lane in range(LANE_SUMS, SCRATCH_ROWS - 1):
        running = load(scratch, lane, 0)
        picks = if_at_most(running, target, picks + ONE, picks)
        passed = if_at_most(running, target, running, passed)
    vectors = scratch.shape[1] // LANES
    while vectors > 1:
        further = picks + np.float32(vectors // 2 * LANES)
        picks = if_at_most(gather(scratch, further - np.float32(LANES)), target - passed, further, picks)
        vectors -= vectors // 2
    last = zeros() + np.float32(topics - 1)  # rounding can, very rarely, land in the padding
    store(scratch, PICKS, 0, if_at_most(picks, last, picks, last))


@inlined
def _move(tiles: Tiles, counts: Counts, token: int, new: np.uint16) -> None:
    passage, word, old = _token(tiles, counts, token)
    counts.assignments[Index(token)] = new
    counts.passage_topic[passage, old] -= 1
    counts.passage_topic[passage, new] += 1
    counts.word_topic[word, old] -= 1
    counts.word_topic[word, new] += 1
    counts.totals[old] -= 1
    counts.totals[new] += 1
