"""The options that give a family tree."""

from pathlib import Path

from fevet.cli.catalogs import CONFIGURED
from fevet.cli.options import Parser


def add_tree(parser: Parser, all_ancestors: bool = False) -> None:
    group = parser.add_argument_group("family tree (by default that of a CLDF TreeTable)")
    group.add_argument("--tree", metavar="FILE", type=Path, help="a Newick file, or 'none'")
    group.add_argument(
        "--glottolog",
        metavar="PATH",
        dest="glottolog_folder",  # cldfbench intercepts any argument named glottolog.
        type=Path,
        nargs="?",
        const=CONFIGURED,
        help="place the languages by their Glottocodes, in this clone of Glottolog or in the one "
        "of cldfbench's catalog configuration",
    )
    group.add_argument("--glottolog-version", metavar="TAG", help="check this version of it out")
    group.add_argument(
        "--descendants",
        metavar="LANGUAGE",
        nargs="+",
        action="extend",
        help="the daughters of --ancestor; other languages without a place are outsiders",
    )
    if all_ancestors:
        group.add_argument(
            "--all-ancestors", action="store_true", help="reconstruct every named node of the tree"
        )
