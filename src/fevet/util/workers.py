"""Using several cores: each gets a large piece of work, and does it on one thread.

The threads of PyTorch and of BLAS meet after every operation. With networks this small that gains
little, and when another program needs one of the cores, work becomes forty times slower.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from threadpoolctl import threadpool_limits

#: Beyond this, NumPy's threads only wait for the interpreter.
_MOST_FOR_NUMPY = 2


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
def numpy_workers() -> Iterator[Workers]:
    with threadpool_limits(1, "blas"), threads(min(cores(), _MOST_FOR_NUMPY)) as team:
        yield team
