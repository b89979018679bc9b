"""Workers for PyTorch, each of which has one thread."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from fevet.util.workers import Workers, threads

_MOST = 8


@contextmanager
def workers(device: torch.device) -> Iterator[Workers]:
    """As many as PyTorch would use threads. Its setting is restored afterwards."""
    before = torch.get_num_threads()
    count = min(before, _MOST) if device.type == "cpu" else 1
    torch.set_num_threads(1)
    try:
        with threads(count, lambda: torch.set_num_threads(1)) as team:
            yield team
    finally:
        torch.set_num_threads(before)
