"""Threads that share PyTorch's work among them, each using one core."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from fevet.util.workers import Workers, threads

MAX_WORKERS = 8


@contextmanager
def workers(device: torch.device) -> Iterator[Workers]:
    """As many workers as PyTorch would use threads. Its own setting is restored afterwards."""
    before = torch.get_num_threads()
    count = min(before, MAX_WORKERS) if device.type == "cpu" else 1
    torch.set_num_threads(1)
    try:
        with threads(count, lambda: torch.set_num_threads(1)) as team:
            yield team
    finally:
        torch.set_num_threads(before)
