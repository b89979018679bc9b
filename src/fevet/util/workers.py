"""Using several cores: each gets a large piece of work, and does it on one thread.

The threads of PyTorch and of BLAS meet after every operation. With networks this small that gains
little, and when another program needs one of the cores, work becomes forty times slower.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

#: Beyond this, NumPy's threads only wait for the interpreter.
_MOST_FOR_NUMPY = 2
#: In a forked process: its work, and the items that it may be asked for.
_inherited: list[Any] = []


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


def _inherit(*work: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports it.
    os.environ["OMP_NUM_THREADS"] = "1"  # The other cores are taken.
    _inherited[:] = work


def _done(number: int) -> Any:
    function, items = _inherited
    return function(items[number])


def _forked(count: int, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """The processes inherit all data, so only their results are copied."""
    own = list(items)
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(count, len(own) or 1), context, _inherit, (function, own))
    try:
        yield from pool.map(_done, range(len(own)))
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def process_workers(large: bool = True) -> Iterator[Workers]:
    """A process for each core, for a `large` job on Linux, where forking is safe. Else one."""
    forks = large and sys.platform == "linux" and not multiprocessing.current_process().daemon
    with threadpool_limits(1, "blas"):
        yield Workers(cores(), partial(_forked, cores())) if forks and cores() > 1 else Workers()


@contextmanager
def numpy_workers(large: bool = False) -> Iterator[Workers]:
    """Processes for a `large` job, if there can be any, and otherwise threads."""
    with process_workers(large) as team:
        if team.cores > 1:
            yield team
        else:
            with threads(min(cores(), _MOST_FOR_NUMPY)) as team:
                yield team
