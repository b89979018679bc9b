"""Progress bars on stderr."""

import logging
import sys

from tqdm import tqdm


class _Bar(tqdm):
    #: tqdm's monitor is a thread that never ends, and a process with threads cannot fork.
    monitor_interval = 0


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
        mininterval=0.2 if sys.stderr.isatty() else 10,
    )
