"""Progress bars on stderr."""

import logging
import sys
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

#: If there are any, they are told what is being done, how much is done and how much there is, and
#: no bar is printed.
listeners: list[Callable[[str, int, int], None]] = []


class _Bar(tqdm):
    #: tqdm's monitor is a thread that never ends, and a process with threads cannot fork.
    monitor_interval = 0

    def display(self, *args: Any, **keywords: Any) -> bool:
        for listener in listeners:
            listener(self.desc, self.n, self.total)
        return not listeners and super().display(*args, **keywords)


def progress(what: str, total: int, unit: str, done: int = 0) -> tqdm:
    """A bar that appears after a second of work, unless fevet's log is set to warnings only."""
    quiet = logging.getLogger("fevet").level > logging.INFO
    return _Bar(
        desc=what,
        total=total,
        unit=unit,
        initial=done,
        delay=1,
        disable=quiet,
        leave=False,
        miniters=1,
        mininterval=0.2 if listeners or sys.stderr.isatty() else 10,
    )
