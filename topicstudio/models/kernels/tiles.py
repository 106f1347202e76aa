"""The order in which tokens are sampled. It depends on the corpus and K, never on the number of threads.

Passages and words are each dealt into `grid` blocks. The tiles on one diagonal share no row of counts, so threads
can take them at once. Within a tile, tokens come in groups that hold no passage and no word twice, so all of a
group can be drawn before any is written.
"""

from typing import NamedTuple

import numpy as np

from topicstudio.models.kernels import kernel
from topicstudio.models.kernels.vectors import LANES
from topicstudio.text.corpus import Passages

LARGEST_GRID = 32
SMALLEST_TILE = 8000  # tokens; below this, threads would wait more than they work
LONGEST_LAG = 512
CAREFULLY_DEALT = 50  # items for each block
LOOK_AHEAD = 32  # tokens tried in place of one that does not fit into a group


class Tiles(NamedTuple):
    """Tile `t` is groups `tile_starts[t]` up to the next, and group `g` is tokens `group_starts[g]` up to the next."""

    grid: int
    lag: int  # tokens drawn before the topic totals are read again
    tile_starts: np.ndarray
    group_starts: np.ndarray
    passages: np.ndarray  # each token's row of the passage counts
    words: np.ndarray  # and of the word counts


class Layout(NamedTuple):
    tiles: Tiles
    positions: np.ndarray  # of the tiles' tokens in the corpus
    word_rows: np.ndarray  # by word id; a block's rows lie together, so that threads share no cache line


def lay_out(passages: Passages, topics: int) -> Layout:
    """Groups, lag and grid all leave the topic totals a little stale.

    They shrink with the size of an average topic, so that a tiny corpus is sampled exactly.
    """
    tokens = len(passages.words)
    lag = min(max(tokens // (50 * topics), 1), LONGEST_LAG)
    grid = 1
    while 2 * grid <= min(LARGEST_GRID, lag, len(passages) // 8) and tokens >= (2 * grid) ** 2 * SMALLEST_TILE:
        grid *= 2
    # In short runs: a corpus sorted by subject would otherwise crowd a few words into each tile.
    run = max(len(passages) // (grid * CAREFULLY_DEALT), 2)
    runs = np.add.reduceat(passages.lengths, np.arange(0, len(passages), run))
    passage_blocks = np.repeat(_deal(runs, grid), run)[: len(passages)]
    word_blocks = _deal(np.bincount(passages.words, minlength=passages.n_words), grid)
    word_rows = np.argsort(np.argsort(word_blocks, kind="stable")).astype(np.uint32)
    tile_of = np.repeat(passage_blocks * grid, passages.lengths) + word_blocks[passages.words]
    order = np.argsort(tile_of, kind="stable").astype(np.uint32)  # a radix sort
    bounds = np.r_[0, np.bincount(tile_of, minlength=grid * grid).cumsum()]

    owners, words = np.repeat(np.arange(len(passages), dtype=np.uint32), passages.lengths), word_rows[passages.words]
    positions, group_starts = np.empty(tokens, np.uint32), np.empty(tokens + 1, np.int32)
    tile_starts = np.empty(grid * grid + 1, np.int64)
    seen = np.full(len(passages), -1, np.int32), np.full(passages.n_words, -1, np.int32)
    _form_groups(order, bounds, min(lag, LANES), owners, words, *seen, positions, group_starts, tile_starts)
    group_starts = group_starts[: tile_starts[-1] + 1].copy()
    return Layout(
        Tiles(grid, lag, tile_starts, group_starts, owners[positions], words[positions]), positions, word_rows
    )


def _deal(counts: np.ndarray, grid: int) -> np.ndarray:
    """Each item's block. Those with the most tokens go to the lightest block so far, and the rest go round in turn."""
    by_size = np.argsort(-counts, kind="stable")
    blocks, loads = np.empty(len(counts), np.uint16), np.zeros(grid, np.int64)
    blocks[by_size] = np.arange(len(counts)) % grid
    for item in by_size[: CAREFULLY_DEALT * grid]:
        blocks[item] = loads.argmin()
        loads[blocks[item]] += counts[item]
    return blocks


@kernel
def _form_groups(
    order: np.ndarray,
    bounds: np.ndarray,
    size: int,
    passages: np.ndarray,
    words: np.ndarray,
    passage_seen: np.ndarray,
    word_seen: np.ndarray,
    positions: np.ndarray,
    group_starts: np.ndarray,
    tile_starts: np.ndarray,
) -> None:
    """Fill the last three from `order`, in which tile `t` is `bounds[t]:bounds[t + 1]`."""
    group = 0
    for tile in range(len(bounds) - 1):
        first, end = bounds[tile], bounds[tile + 1]
        # Read the tile from many places at once, so that a group and the next come from different passages.
        stride, token = (end - first) // (2 * size) + 1, first
        for offset in range(stride):
            for source in range(first + offset, end, stride):
                positions[token] = order[source]
                token += 1
        tile_starts[tile], token = group, first
        while token < end:
            group_starts[group], full = token, token + size
            for candidate in range(token, min(full + LOOK_AHEAD, end)):
                position = positions[candidate]
                if passage_seen[passages[position]] != group and word_seen[words[position]] != group:
                    passage_seen[passages[position]] = word_seen[words[position]] = group
                    positions[candidate], positions[token] = positions[token], position
                    token += 1
                    if token == full:
                        break
            group += 1
    tile_starts[-1], group_starts[group] = group, len(order)
