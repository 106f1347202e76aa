"""Threads for kernels that release the GIL."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tune_interpreter() -> None:
    """For our own programs; a library must not."""
    # A thread back from a kernel, or a repaint entering Python, waits this long for the GIL each time.
    sys.setswitchinterval(0.0001)
    # By default, reading spends a third of its time collecting documents that are no garbage.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)  # or the exit would spend half a second looking for garbage


class Team:
    """The calling thread and `size - 1` helpers. No result may depend on the size."""

    def __init__(self, size: int | None = None) -> None:
        self.size = min(size or available_cores(), 64)
        self._pool = ThreadPoolExecutor(self.size, "topicstudio")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def together(self, work: Callable[[int], object], threads: int) -> None:
        """Call `work(0)` to `work(threads - 1)` at once, for work that shares out its own pieces."""
        helpers = [self._pool.submit(work, thread) for thread in range(1, threads)]
        work(0)
        for helper in helpers:
            helper.result()

    def map(self, work: Callable[[Item], Result], items: list[Item]) -> Iterator[Result]:
        """Results in the order of `items`."""
        return self._pool.map(work, items) if self.size > 1 and len(items) > 1 else map(work, items)
