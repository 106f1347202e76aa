"""What the threads of a sweep share: the counts, and turns at the tiles.

A diagonal opens once the one before has been merged into the topic totals.
"""

from typing import NamedTuple

import numpy as np

from topicstudio.models.kernels import Index, inlined
from topicstudio.models.kernels.atomics import atomic_add, atomic_claim, atomic_read
from topicstudio.models.kernels.tiles import Tiles

PATIENCE = 50_000  # looks for a free tile before a waiting thread gives up its core
FINISHED, WAITING = -1, -2


class Counts(NamedTuple):
    """What a sweep changes. The matrices are padded to whole vectors."""

    assignments: np.ndarray  # in the order of the tiles
    passage_topic: np.ndarray
    word_topic: np.ndarray
    totals: np.ndarray


class Turns(NamedTuple):
    taken: np.ndarray  # how many tiles of each block of passages; zero at the start
    finished: np.ndarray  # the number of tiles, and of diagonals; zero at the start
    totals: np.ndarray  # each block's own copy, while one of its tiles is sampled


@inlined
def token_at(tiles: Tiles, counts: Counts, token: int) -> tuple[np.uint32, np.uint32, np.uint16]:
    return tiles.passages[Index(token)], tiles.words[Index(token)], counts.assignments[Index(token)]


@inlined
def take_tile(turns: Turns, totals: np.ndarray, home: int) -> int:
    """A free tile, of the `home` block if possible; or FINISHED; or WAITING, for a thread that may need this core."""
    grid = len(turns.taken)
    for _look in range(PATIENCE):
        turn = atomic_read(turns.finished, 1)
        if turn == grid:
            return FINISHED
        for step in range(grid):
            block = (home + step) % grid
            if atomic_read(turns.taken, block) == turn and atomic_claim(turns.taken, block, turn):
                for topic in range(len(totals)):
                    turns.totals[block, topic] = totals[topic]
                return block * grid + (block + turn) % grid
    return WAITING


@inlined
def finish_tile(turns: Turns, totals: np.ndarray) -> None:
    grid = len(turns.taken)
    if atomic_add(turns.finished, 0, 1) % grid == grid - 1:
        for topic in range(len(totals)):
            before = totals[topic]
            for block in range(grid):
                totals[topic] += turns.totals[block, topic] - before
        atomic_add(turns.finished, 1, 1)
