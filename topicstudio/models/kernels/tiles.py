"""The order in which tokens are sampled. It depends on the corpus and K, never on the number of threads.

Passages and words are each dealt into `grid` blocks. The tiles on one diagonal share no row of counts, so threads
can take them at once. Within a tile, tokens come in groups that hold no passage and no word twice, so all of a
group can be drawn before any is written.
"""

from typing import NamedTuple

import numpy as np

from topicstudio.models.kernels import inlined, kernel
from topicstudio.models.kernels.vectors import LANES
from topicstudio.text.corpus import Passages

LARGEST_GRID = 16  # a finer one leaves too few tokens in a tile for each row that it loads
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


class Tokens(NamedTuple):
    positions: np.ndarray
    passages: np.ndarray
    words: np.ndarray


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
    word_blocks = _deal(passages.word_counts, grid)
    word_rows = np.argsort(np.argsort(word_blocks, kind="stable")).astype(np.uint32)
    bounds, scattered = np.zeros(grid * grid + 1, np.int64), Tokens(*np.empty((3, tokens), np.uint32))
    _scatter(passages.words, passages.starts, passage_blocks * grid, word_blocks, word_rows, bounds, scattered)
    group_starts, tile_starts = np.empty(tokens + 1, np.int32), np.empty(grid * grid + 1, np.int64)
    seen = np.full(len(passages), -1, np.int32), np.full(passages.n_words, -1, np.int32)
    spare = np.empty(np.diff(bounds).max(), np.uint32)
    _form_groups(scattered, bounds, min(lag, LANES), *seen, spare, group_starts, tile_starts)
    tiles = Tiles(
        grid, lag, tile_starts, group_starts[: tile_starts[-1] + 1].copy(), scattered.passages, scattered.words
    )
    return Layout(tiles, scattered.positions, word_rows)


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
def _scatter(
    words: np.ndarray,
    starts: np.ndarray,
    first_tiles: np.ndarray,
    word_blocks: np.ndarray,
    word_rows: np.ndarray,
    bounds: np.ndarray,
    tokens: Tokens,
) -> None:
    """A counting sort by tile, after which tile `t` is `bounds[t]:bounds[t + 1]` of `tokens`."""
    for passage in range(len(first_tiles)):
        for position in range(starts[passage], starts[passage + 1]):
            bounds[first_tiles[passage] + word_blocks[words[position]]] += 1
    for tile in range(1, len(bounds)):
        bounds[tile] += bounds[tile - 1]
    for passage in range(len(first_tiles) - 1, -1, -1):
        for position in range(starts[passage + 1] - 1, starts[passage] - 1, -1):
            tile = first_tiles[passage] + word_blocks[words[position]]
            bounds[tile] = token = bounds[tile] - 1
            tokens.positions[token], tokens.passages[token] = position, passage
            tokens.words[token] = word_rows[words[position]]


@inlined
def _interleave(values: np.ndarray, stride: int, spare: np.ndarray) -> None:
    token = 0
    for offset in range(stride):
        for source in range(offset, len(values), stride):
            spare[token] = values[source]
            token += 1
    for token in range(len(values)):
        values[token] = spare[token]


@kernel
def _form_groups(
    tokens: Tokens,
    bounds: np.ndarray,
    size: int,
    passage_seen: np.ndarray,
    word_seen: np.ndarray,
    spare: np.ndarray,
    group_starts: np.ndarray,
    tile_starts: np.ndarray,
) -> None:
    """Reorder `tokens` within each tile, and fill the last two."""
    group = 0
    for tile in range(len(bounds) - 1):
        token, end = bounds[tile], bounds[tile + 1]
        # Read the tile from many places at once, so that a group and the next come from different passages.
        for values in tokens:
            _interleave(values[token:end], (end - token) // (2 * size) + 1, spare)
        tile_starts[tile] = group
        while token < end:
            group_starts[group], full = token, token + size
            for candidate in range(token, min(full + LOOK_AHEAD, end)):
                passage, word = tokens.passages[candidate], tokens.words[candidate]
                if passage_seen[passage] != group and word_seen[word] != group:
                    passage_seen[passage] = word_seen[word] = group
                    for values in tokens:
                        values[candidate], values[token] = values[token], values[candidate]
                    token += 1
                    if token == full:
                        break
            group += 1
    tile_starts[-1], group_starts[group] = group, bounds[-1]
