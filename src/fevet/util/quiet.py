"""Importing LingPy without its side effects on logging."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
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
    known = [logging.root, *logging.root.manager.loggerDict.values()]
    before = [
        (logger, logger.level, logger.handlers[:], logger.disabled, logger.propagate)
        for logger in known
        if isinstance(logger, logging.Logger)
    ]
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


@cache
def import_syllabifier() -> ModuleType:
    """On import, linse reads a table in the locale's encoding, which fails unless it is UTF-8."""
    import linse.util

    lines = linse.util.data_path("normalize.tsv").read_text("utf-8").splitlines()
    table = dict(line.strip().split("\t") for line in lines)
    original = linse.util.get_NORMALIZE
    linse.util.get_NORMALIZE = table.copy
    try:
        return import_module("linse.transform")
    finally:
        linse.util.get_NORMALIZE = original
