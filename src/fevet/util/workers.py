"""Using several cores: each gets a large piece of work, and does it on one thread.

The threads of PyTorch and of BLAS meet after every operation. With networks this small that gains
little, and when another program needs one of the cores, work becomes forty times slower.
"""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from fevet.util.processes import forked, spawned

#: Beyond this, NumPy's threads only wait for the interpreter.
_MOST_FOR_NUMPY = 2
_FORKS = sys.platform == "linux"
#: The seconds of work that are worth forking for, and that each spawned process should get.
_TO_FORK, _TO_SPAWN = 0.5, 4.0
#: Each spawned process has its own copy of the data.
_MOST_SPAWNED = 8


class Workers(NamedTuple):
    cores: int = 1
    #: Like the built-in: the results come in order.
    map: Callable[..., Iterator] = map


def cores() -> int:
    """How many this process may use: all that it has, or fewer if OMP_NUM_THREADS says so."""
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    allowed = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
    return min(own, int(allowed) or own) if allowed.isdecimal() else own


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
    if _FORKS:
        count, start = cores() if seconds >= _TO_FORK else 1, forked
    else:
        count, start = min(cores(), _MOST_SPAWNED, int(seconds / _TO_SPAWN)), spawned

    def apart(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        own = list(items)
        return start(min(count, len(own)), function, own) if own[1:] else map(function, own)

    several = count > 1 and not multiprocessing.current_process().daemon
    with threadpool_limits(1, "blas"):
        yield Workers(count, apart) if several else Workers()


@contextmanager
def numpy_workers(seconds: float = 0) -> Iterator[Workers]:
    """Processes where they pay, and otherwise threads."""
    with process_workers(seconds) as team:
        if team.cores > (1 if _FORKS else _MOST_FOR_NUMPY):
            yield team
        else:
            with threads(min(cores(), _MOST_FOR_NUMPY)) as team:
                yield team
