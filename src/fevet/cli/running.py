"""Running a command: its log, its errors and its exit status.

Every cldfbench call imports this module, so it must not import torch, numpy or lingpy.
"""

import atexit
import ctypes
import functools
import gc
import io
import logging
import os
import sys
from argparse import Namespace as Arguments
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging.handlers import MemoryHandler
from typing import Any

from fevet.cli.catalogs import with_catalogs
from fevet.errors import FevetError, on_command_line, readable
from fevet.options.interface import Interface, given
from fevet.util.closing import closing

#: A command's work, given its arguments and its options as keywords.
Handler = Callable[[Arguments, dict[str, Any]], None]
log = logging.getLogger("fevet")
#: Python looks for reference cycles after so many. A run makes millions, and few cycles.
_NEW_OBJECTS = 100_000


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        return level + record.getMessage()


@contextmanager
def _logging(level: int) -> Iterator[None]:
    """To stderr. The result's own lines wait until all else is printed."""
    at_once = logging.StreamHandler(sys.stderr)
    at_once.setFormatter(_Plain())
    last = MemoryHandler(capacity=1000, target=at_once)
    before = log.level, log.propagate
    log.setLevel(level)
    log.addHandler(at_once)
    closing.addHandler(last)
    log.propagate = closing.propagate = False
    try:
        yield
    finally:
        last.close()
        closing.removeHandler(last)
        log.removeHandler(at_once)
        log.setLevel(before[0])
        log.propagate, closing.propagate = before[1], True


def _as_text(value: object) -> object:
    """An argument with its strings readable. Paths stay as the file system wants them."""
    if isinstance(value, list | tuple):
        return type(value)(map(_as_text, value))
    return readable(value) if isinstance(value, str) else value


def keep_freed_memory() -> None:
    """glibc hands large blocks back at once, and fetching them again slows training by a tenth."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, in MB
        for option, size in ((-1, 256), (-2, 64), (-3, 32)):
            mallopt(option, size * 2**20)


def command(interface: Interface[Any]) -> Callable[[Handler], Callable[[Arguments], int]]:
    """Make a function the `run` of a cldfbench command."""
    return functools.partial(_guarded, interface)


def _guarded(interface: Interface[Any], run: Handler) -> Callable[[Arguments], int]:
    """Log to stderr, and turn errors and Ctrl-C into one message and an exit status.

    cldfbench itself would exit with 0 for both.
    """

    @on_command_line()
    def guarded(args: Arguments) -> int:
        keep_freed_memory()
        gc.set_threshold(_NEW_OBJECTS)
        atexit.register(gc.freeze)  # Or Python searches all of cldfbench for cycles as it exits.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")
        try:
            with _logging(getattr(args, "log_level", logging.INFO)):
                args = Arguments(**{name: _as_text(value) for name, value in vars(args).items()})
                with with_catalogs(args, given(args), interface.options) as options:
                    run(args, options)
                sys.stdout.flush()
            return 0
        except BrokenPipeError:  # The reader of our output, such as `head`, has had enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except (FevetError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("Interrupted. No unfinished output was written.", file=sys.stderr)
            return 130

    return guarded
