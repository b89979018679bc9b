"""Using several cores: each gets a large piece of work, and does it on one thread.

PyTorch's own threads meet after every operation. With a network this small that gains little, and
when another program needs one of the cores, training becomes forty times slower.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import torch

_MOST = 8


class Workers(NamedTuple):
    cores: int = 1
    #: Like the built-in: the results come in order.
    map: Callable[..., Iterator] = map


@contextmanager
def workers(device: torch.device) -> Iterator[Workers]:
    """As many as PyTorch would use threads. Its setting is restored afterwards."""
    threads = torch.get_num_threads()
    if device.type != "cpu" or threads == 1:
        yield Workers()
        return
    count = min(threads, _MOST)
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield Workers(count, pool.map)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
