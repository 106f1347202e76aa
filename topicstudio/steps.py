"""Slow work is a generator that yields its progress, can be cancelled between yields, and returns its result."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any

# Sending True asks the work to end early with what it has. Work with no partial result ignores it.
type Steps[Result] = Generator[Any, bool | None, Result]


@dataclass(frozen=True)
class Stage:
    """Progress through one part of a job; a `total` of 0 means that its length is unknown."""

    title: str
    done: int = 0
    total: int = 0


def finish[Result](steps: Steps[Result], watch: Callable[[Any], bool | None] = lambda progress: None) -> Result:
    """Run the work to its end. `watch` sees each progress report, and returns True to stop early."""
    stop = None
    try:
        while True:
            try:
                progress = steps.send(stop)
            except StopIteration as end:
                return end.value
            stop = watch(progress)
    finally:
        steps.close()


def watched[Result](steps: Steps[Result], watch: Callable[[Any], bool | None]) -> Steps[Result]:
    """Pass the work on unchanged, but show each progress report to `watch` first, which may stop it."""
    stop = None
    with closing(steps):
        while True:
            try:
                progress = steps.send(stop)
            except StopIteration as end:
                return end.value
            stop = any([watch(progress), (yield progress)])


def shown_as[Result](stage: Stage, steps: Steps[Result]) -> Steps[Result]:
    """Run work as one part of a larger job. It reports `stage` in place of its own progress, and cannot end early."""
    return _reported(repeat(stage), steps)


def counted[Result](title: str, expected: int, steps: Steps[Result]) -> Steps[Result]:
    """Report each step of some work as progress towards an `expected` number of them. It cannot end early."""
    return _reported((Stage(title, done, max(expected, done + 1)) for done in count()), steps)


def _reported[Result](stages: Iterator[Stage], steps: Steps[Result]) -> Steps[Result]:
    with closing(steps):
        while True:
            yield next(stages)
            try:
                next(steps)
            except StopIteration as end:
                return end.value
