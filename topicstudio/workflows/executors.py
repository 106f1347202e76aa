"""Where independent runs go: to this computer's cores, or to a Dask cluster."""

import logging
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from typing import Any

from topicstudio.memory import available_memory
from topicstudio.messages import InputError, _
from topicstudio.threads import available_cores

CONNECT_SECONDS = 5
WORKER_SECONDS = 60  # for which a cluster may be without any worker
POLL_SECONDS = 0.02

Job = Callable[[Any, Any, int, Callable[[Any], Any]], Any]  # of the shared data, a task, its threads, and a watcher
Results = Generator[tuple[Any, Any] | None, None, None]  # a task with its result, or None while waiting


def run_all(
    job: Job, data: Any, tasks: Sequence[Any], memory: int, threads: int | None = None, scheduler: str | None = None
) -> Results:
    """In the order in which they end. Each needs so much `memory`. Closing the generator gives up the rest."""
    if not tasks:
        return
    at_once = max(min(len(tasks), available_memory() // memory), 1)
    with (
        _cluster(scheduler, job, data) if scheduler else _cores(threads or available_cores(), at_once, job, data) as (
            submit,
            check,
        )
    ):
        pending = [(task, submit(task)) for task in tasks]
        while pending:
            ended = next((entry for entry in pending if entry[1].done()), None)
            if ended:
                pending.remove(ended)
                yield ended[0], ended[1].result()
            else:
                check()
                time.sleep(POLL_SECONDS)
                yield None


@contextmanager
def _cores(cores: int, at_once: int, job: Job, data: Any) -> Iterator[tuple[Callable, Callable]]:
    """Whole runs side by side, since they need not wait for each other as the threads of one run do."""
    abandoned, workers = threading.Event(), min(cores, at_once)

    def watch(_progress: object) -> None:
        if abandoned.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(workers, "topicstudio")
    try:
        yield lambda task: pool.submit(job, data, task, cores // workers, watch), tuple
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def _unwatched(_progress: object) -> None:
    pass


@contextmanager
def _cluster(address: str, job: Job, data: Any) -> Iterator[tuple[Callable, Callable]]:
    client, staffed = _connect(address), time.monotonic()

    def check() -> None:
        nonlocal staffed
        if time.monotonic() - staffed > 1 and client.nthreads():
            staffed = time.monotonic()
        if time.monotonic() - staffed > WORKER_SECONDS:
            raise TimeoutError(_("it has no workers"))

    try:
        # As a task, which the scheduler keeps: scattered data would be lost with its worker, and have to go out again.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the task is large
            shared = client.submit(copy, data, pure=False)
        yield lambda task: client.submit(job, shared, task, 1, _unwatched, pure=False), check
    except InputError:
        raise
    except Exception as error:  # whatever a worker or the connection raised
        cause = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise InputError(
            _(
                "The cluster at {address} failed: {cause}. Its workers need this version of Topic Studio. "
                "Finished runs are kept.",
                address=address,
                cause=cause,
            )
        ) from error
    finally:
        client.close()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError as error:
        raise InputError(_("A cluster needs Dask. Install Topic Studio with its extra “cluster”.")) from error
    for name in ("distributed", "distributed.client"):  # their errors reach the user as ours
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        get_address_host_port(address)
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False, direct_to_workers=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            _(
                "Cannot reach a Dask scheduler at {address}. "
                "Check that it is running, and the address, such as tcp://host:8786.",
                address=address,
            )
        ) from error
