"""Using several cores: each gets a large piece of work, and does it on one thread.

The threads of PyTorch and of BLAS meet after every operation. With networks this small that gains
little, and when another program needs one of the cores, work becomes forty times slower.
"""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from fevet.util.processes import can_fork, map_in_processes

#: More threads than this only wait for Python's global lock in work with NumPy.
_MAX_NUMPY_THREADS = 2
#: A job is forked if it takes one core this long.
_MIN_SECONDS_TO_FORK = 0.5
#: A spawned process is slow to start, and so needs at least this much work.
_MIN_SECONDS_PER_SPAWNED = 4.0
#: Each spawned process has its own copy of the data.
_MAX_SPAWNED = 8


class Workers(NamedTuple):
    cores: int = 1
    #: Like the built-in: the results come in order.
    map: Callable[..., Iterator] = map


def cores() -> int:
    """How many this process may use: all that it has, or fewer if OMP_NUM_THREADS says so."""
    if hasattr(os, "sched_getaffinity"):
        available = len(os.sched_getaffinity(0))
    else:
        available = os.cpu_count() or 1
    allowed = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
    return min(available, int(allowed) or available) if allowed.isdecimal() else available


@contextmanager
def threads(count: int, start: Callable[[], None] | None = None) -> Iterator[Workers]:
    if count == 1:
        yield Workers()
        return
    pool = ThreadPoolExecutor(count, initializer=start)
    try:
        yield Workers(count, pool.map)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def process_workers(seconds: float) -> Iterator[Workers]:
    """As many processes as pay for a job that takes one core about so long. Else one worker."""
    if multiprocessing.current_process().daemon:  # Python allows it no children.
        count = 1
    elif can_fork():
        count = cores() if seconds >= _MIN_SECONDS_TO_FORK else 1
    else:
        count = min(cores(), _MAX_SPAWNED, int(seconds / _MIN_SECONDS_PER_SPAWNED))

    def parallel_map(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        items = list(items)
        if len(items) < 2:
            return map(function, items)
        results = map_in_processes(min(count, len(items)), function, items)
        return running.enter_context(closing(results))

    with threadpool_limits(1, "blas"), ExitStack() as running:
        yield Workers(count, parallel_map) if count > 1 else Workers()


@contextmanager
def numpy_workers(seconds: float = 0) -> Iterator[Workers]:
    """Processes where they pay, and otherwise threads."""
    with process_workers(seconds) as team:
        if team.cores > (1 if can_fork() else _MAX_NUMPY_THREADS):
            yield team
        else:
            with threads(min(cores(), _MAX_NUMPY_THREADS)) as team:
                yield team
