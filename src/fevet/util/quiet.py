"""Importing LingPy without its side effects on logging."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType


@contextmanager
def silenced() -> Iterator[None]:
    """Log nothing inside the block."""
    before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        yield
    finally:
        logging.disable(before)


@contextmanager
def quiet_lingpy() -> Iterator[None]:
    """Silence LingPy inside the block, and leave the logging set-up as it was.

    Its first import logs thousands of lines, and every import reconfigures the root logger.
    """
    manager = logging.root.manager
    loggers = [
        logging.root,
        *(x for x in manager.loggerDict.values() if isinstance(x, logging.Logger)),
    ]
    before = [(x, x.level, x.handlers[:], x.disabled, x.propagate) for x in loggers]
    filters = warnings.filters[:]
    try:
        with silenced():
            yield
    finally:
        warnings.filters = filters
        for logger, level, handlers, disabled, propagate in before:
            logger.setLevel(level)
            logger.handlers, logger.disabled, logger.propagate = handlers, disabled, propagate


@cache
def import_lingpy() -> ModuleType:
    with quiet_lingpy():
        import lingpy
    return lingpy
