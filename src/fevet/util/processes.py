"""Mapping a function over items in other processes, each of which gets all the data once."""

import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from inspect import ismethod
from io import BytesIO
from threading import Lock
from typing import Any

import cloudpickle

from fevet.util.collecting import without_collection

#: The libraries under NumPy read these as they are imported.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_CACHE, _LOCK = type(lru_cache(len)), type(Lock())
#: In a worker: its function, and the items that it may be asked for.
_work: list[Any] = []


def _start(*work: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports it.
    os.environ.update(_ONE_THREAD)  # The other cores are taken.
    _work[:] = work


def _done(number: int) -> Any:
    function, items = _work
    return function(items[number])


def forked(count: int, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    """The processes inherit all data, so only their results are copied. It is safe on Linux."""
    pool = ProcessPoolExecutor(
        count, multiprocessing.get_context("fork"), _start, (function, items)
    )
    try:
        yield from pool.map(_done, range(len(items)))
    finally:
        pool.shutdown(cancel_futures=True)


def _cached(size: int | None, method: Callable[..., Any]) -> Callable[..., Any]:
    return lru_cache(size)(method)


class _Copier(cloudpickle.Pickler):
    """An object's locks and cached methods arrive as new."""

    def reducer_override(self, own: Any) -> Any:
        if isinstance(own, _CACHE) and ismethod(own.__wrapped__):
            return _cached, (own.cache_info().maxsize, own.__wrapped__)
        return (Lock, ()) if isinstance(own, _LOCK) else super().reducer_override(own)


def _start_with_copy(copy: bytes) -> None:
    with without_collection():
        _start(*pickle.loads(copy))


def spawned(count: int, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    """New processes get a copy of the data. Unlike Python's own, they rerun no user's script."""
    import loky

    copy = BytesIO()
    _Copier(copy).dump((function, items))
    pool = loky.ProcessPoolExecutor(
        count, initializer=_start_with_copy, initargs=(copy.getvalue(),), env=_ONE_THREAD
    )
    try:
        yield from pool.map(_done, range(len(items)))
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()
