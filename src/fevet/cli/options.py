"""Options and error handling that the commands share.

Every cldfbench call imports this module, so it must not import torch, numpy or lingpy.
"""

import argparse
import atexit
import ctypes
import functools
import gc
import io
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fevet.cli.catalogs import with_clts, with_glottolog
from fevet.cli.reading import get_reading
from fevet.errors import FevetError, readable
from fevet.presets import PRESETS
from fevet.settings import IMPUTATIONS, KEYWORDS, PLOT_FORMATS, Settings
from fevet.util.pytorch import require_torch

Parser = argparse.ArgumentParser
Arguments = argparse.Namespace
DATA_HELP = (
    "a CLDF Wordlist (folder, metadata, cldfbench module or ID), or a wordlist or a table with "
    "a column for each language (TSV, CSV, xlsx or ods)"
)
FORMATS = (
    "pipe",
    "simple",
    "plain",
    "github",
    "grid",
    "rst",
    "html",
    "tsv",
    "csv",
    "latex",
    "latex_booktabs",
    "latex_longtable",
)
log = logging.getLogger("fevet")


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        return level + record.getMessage()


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


def command(run: Callable[[Arguments], None]) -> Callable[[Arguments], int]:
    """Log to stderr, and turn errors and Ctrl-C into one message and an exit status.

    cldfbench itself would exit with 0 for both.
    """

    @functools.wraps(run)
    def guarded(args: Arguments) -> int:
        keep_freed_memory()
        atexit.register(gc.freeze)  # Or Python searches all of cldfbench for cycles as it exits.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")
        handler = logging.StreamHandler(sys.stderr)
        handler.setFormatter(_Plain())
        level, propagate = log.level, log.propagate
        log.setLevel(getattr(args, "log_level", logging.INFO))
        log.addHandler(handler)
        log.propagate = False
        try:
            args = Arguments(**{name: _as_text(value) for name, value in vars(args).items()})
            with with_clts(args), with_glottolog(args):
                run(args)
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
        finally:
            log.removeHandler(handler)
            log.setLevel(level)
            log.propagate = propagate

    return guarded


def add_languages(parser: Parser) -> None:
    parser.add_argument(
        "--target",
        metavar="LANGUAGE",
        nargs="+",
        action="extend",
        help="the languages to predict; all are still learned",
    )
    parser.add_argument(
        "--ancestor",
        metavar="LANGUAGE",
        help="the ancestor of the other "
        "languages, and the default target; it need not have any form",
    )
    parser.add_argument(
        "--dataset",
        metavar="NAME",
        help="which dataset of a model is meant, if it was trained on several",
    )


def add_clts(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--clts",
        metavar="PATH",
        dest="clts_folder",
        type=Path,
        help="take features from this CLTS clone, or with '-' from the built-in table "
        "(default: the clone in cldfbench's catalog configuration, if there is one)",
    )
    parser.add_argument("--clts-version", metavar="TAG", help="check this version of CLTS out")


def add_settings(parser: Parser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--preset",
        choices=list(PRESETS),
        default=argparse.SUPPRESS,
        help="instant trains nothing; default adds a Transformer; paper is the published method",
    )
    group.add_argument(
        "--base",
        metavar="MODEL",
        type=Path,
        help="start from this model, or from 'none', instead of the shipped base model",
    )
    group.add_argument(
        "--budget",
        metavar="X",
        type=float,
        default=argparse.SUPPRESS,
        help="train X times as long as the preset says (default: 1)",
    )
    group.add_argument(
        "--seed",
        metavar="N",
        type=int,
        default=argparse.SUPPRESS,
        help="one seed, one result (default: 0)",
    )
    group.add_argument("--device", default="auto", help="auto, cpu, cuda, cuda:N or mps")
    add_clts(group)
    group.add_argument(
        "--compile",
        action="store_true",
        help="compile the training step (experimental; meant for CUDA)",
    )
    group = parser.add_argument_group("the paper's variants")
    group.add_argument(
        "--ipa-only",
        action="store_true",
        default=argparse.SUPPRESS,
        help="read symbols, not features",
    )
    group.add_argument(
        "--impute",
        choices=list(IMPUTATIONS),
        default=argparse.SUPPRESS,
        help="predict missing reflexes before reconstructing",
    )
    group.add_argument(
        "--novel-sounds",
        action="store_true",
        help="with --preset paper: output the CLTS sound nearest to each predicted feature vector",
    )


def _named(args: Arguments) -> dict[str, Any]:
    renamed = {"targets": "target", "clts": "clts_folder", "glottolog": "glottolog_folder"}
    return {name: getattr(args, renamed.get(name, name), None) for name in KEYWORDS}


def get_keywords(args: Arguments) -> dict[str, Any]:
    """The options for languages, model and reading, as the public functions take them."""
    if hasattr(args, "device"):
        get_settings(args)
    return _named(args) | vars(get_reading(args)) | {"model": getattr(args, "model", None)}


def get_settings(args: Arguments) -> Settings:
    """The settings, with a named device checked before any data is read."""
    settings = Settings.of(**_named(args))
    if settings.runtime.device not in (None, "cpu"):
        require_torch("--device", "Leave that option out.")
        from fevet.models.transformer.devices import resolve_device

        resolve_device(settings.runtime.device)
    return settings


def add_witnesses(parser: Parser, least: int) -> None:
    parser.add_argument(
        "--min-witnesses",
        metavar="N",
        type=int,
        default=least,
        help="predict only from at least N other languages",
    )
    parser.add_argument(
        "--without",
        metavar="LANGUAGE",
        nargs="+",
        action="extend",
        default=[],
        help="do not use these languages as witnesses",
    )


def add_format(parser: Parser) -> None:
    parser.add_argument(
        "--format",
        choices=FORMATS,
        default="pipe",
        metavar="STYLE",
        help=f"of printed tables: {', '.join(FORMATS)}",
    )


def add_report(parser: Parser) -> None:
    parser.add_argument(
        "--report",
        metavar="FILE.html",
        type=Path,
        help="write a page with the alignments and their evidence",
    )


def add_force(parser: Parser) -> None:
    parser.add_argument("--force", action="store_true", help="replace existing output")


def add_analysis(parser: Parser) -> None:
    parser.add_argument("--errors", action="store_true", help="also print the error analysis")
    parser.add_argument(
        "--calibration",
        action="store_true",
        help="also print calibration, top-5 accuracy and accuracy by confidence",
    )
    parser.add_argument("--plot-format", choices=PLOT_FORMATS, default="svg", help="of plots")
