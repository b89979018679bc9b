"""Mapping a function over items in worker processes, which never outlive the job.

A forked worker inherits all data and starts at once. A spawned one has to import fevet and
unpickle a copy, which takes seconds. Workers are therefore forked wherever that is safe.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import suppress
from functools import lru_cache
from inspect import ismethod
from io import BytesIO
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle

from fevet.errors import FevetError
from fevet.util.collecting import without_collection

#: NumPy's libraries and PyTorch read these as they are imported.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_CACHE_TYPE, _LOCK_TYPE = type(lru_cache(len)), type(threading.Lock())
#: A worker that is told to stop gets this long to finish sending a result.
_SECONDS_TO_SEND = 1
#: In a worker: the function and the items of its job, and whether it is working on an item.
_job: list[Any] = []
_computing = threading.Event()


def can_fork() -> bool:
    """Whether forking is safe now: on Linux, and with no other thread.

    A lock that another thread holds would stay locked in the child for ever. Servers and
    notebooks always have such threads. The pools of BLAS close themselves before a fork.
    """
    return sys.platform == "linux" and threading.active_count() == 1


def map_in_processes(
    count: int,
    function: Callable[[Any], Any],
    items: Sequence[Any],
    threads_each: int = 1,
    may_fork: bool = True,
) -> Generator[Any, None, None]:
    """Yield the results in order. Closing the generator stops the workers at once.

    Work with PyTorch needs `may_fork=False`, since its threads and CUDA do not survive a fork.
    """
    # Only this process keeps the pipe's writing end. When it closes that end, or is killed, the
    # workers see the pipe end, and exit.
    lifeline, writing_end = multiprocessing.Pipe(duplex=False)
    limits = dict.fromkeys(_THREAD_LIMITS, str(threads_each))
    pool: Executor
    if may_fork and can_fork():
        arguments = (function, items, lifeline, writing_end, limits)
        pool = ProcessPoolExecutor(
            count, multiprocessing.get_context("fork"), _start_forked, arguments
        )
    else:
        import loky  # Unlike Python's own spawning, it does not run the user's script again.

        job = BytesIO()
        _JobPickler(job).dump((function, items))
        pool = loky.ProcessPoolExecutor(
            count, initializer=_start_spawned, initargs=(job.getvalue(), lifeline), env=limits
        )
    with lifeline, writing_end, pool:
        try:
            pending = deque(pool.submit(_work_on, number) for number in range(len(items)))
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor as error:
            raise FevetError(
                "A worker process was killed, perhaps for lack of memory. Close other programs, "
                "or set the environment variable OMP_NUM_THREADS=1 to work in one process."
            ) from error
        except BaseException:
            writing_end.close()
            raise


def _start_forked(
    function: Callable[[Any], Any],
    items: Sequence[Any],
    lifeline: Connection,
    writing_end: Connection,
    limits: dict[str, str],
) -> None:
    writing_end.close()
    os.environ.update(limits)
    _follow_parent(lifeline)
    _job[:] = function, items


def _start_spawned(job: bytes, lifeline: Connection) -> None:
    _follow_parent(lifeline)
    with without_collection():
        _job[:] = pickle.loads(job)


def _follow_parent(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and exit as soon as its end of the pipe is closed."""

    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        _computing.wait(_SECONDS_TO_SEND)  # Half a result would leave the parent waiting.
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _work_on(number: int) -> Any:
    function, items = _job
    _computing.set()
    try:
        return function(items[number])
    finally:
        _computing.clear()


def _with_cache(size: int | None, method: Callable[..., Any]) -> Callable[..., Any]:
    return lru_cache(size)(method)


class _JobPickler(cloudpickle.Pickler):
    """Locks and cached methods cannot be pickled, so the worker gets new, empty ones."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CACHE_TYPE) and ismethod(value.__wrapped__):
            return _with_cache, (value.cache_info().maxsize, value.__wrapped__)
        if isinstance(value, _LOCK_TYPE):
            return threading.Lock, ()
        return super().reducer_override(value)
