"""The arguments that only commands have: their data, and how they print."""

import argparse
from pathlib import Path
from typing import Any

from fevet.cli.catalogs import VERSIONED
from fevet.options.interface import Interface

Parser = argparse.ArgumentParser
Arguments = argparse.Namespace
ArgumentGroup = argparse._ArgumentGroup

DATA_HELP = (
    "a CLDF Wordlist (folder, metadata, cldfbench module or ID), or a wordlist or a table with "
    "a column for each language (TSV, CSV, xlsx or ods)"
)
STYLES = (
    *("pipe", "simple", "plain", "github", "grid", "rst", "html", "tsv", "csv"),
    *("latex", "latex_booktabs", "latex_longtable"),
)


def add_data(parser: Parser, nargs: str | None = None) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, nargs=nargs, help=DATA_HELP)


def add_options(parser: Parser, interface: Interface[Any], prints: bool = True) -> ArgumentGroup:
    """Give a command its interface's flags. The group that is returned takes any more."""
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    group = interface.add_to(parser)
    if prints:
        help = f"of printed tables: {', '.join(STYLES)}"
        group.add_argument("--format", choices=STYLES, default="pipe", metavar="STYLE", help=help)
    for name in VERSIONED:
        if name in interface.options:
            help = f"check this version of --{name} out"
            group.add_argument(f"--{name}-version", metavar="TAG", help=help)
    return group


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def add_top(group: ArgumentGroup, what: str) -> None:
    group.add_argument("--top", metavar="N", type=positive, default=20, help=f"print the N {what}")


def add_evidence(group: ArgumentGroup) -> None:
    help = "print the sound correspondences behind each predicted sound"
    group.add_argument("--evidence", action="store_true", help=help)


def add_analysis(group: ArgumentGroup) -> None:
    group.add_argument("--errors", action="store_true", help="also print the error analysis")
    help = "also print calibration, top-5 accuracy and accuracy by confidence"
    group.add_argument("--calibration", action="store_true", help=help)
