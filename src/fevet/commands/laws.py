"""Print the table of correspondences and the sound laws, with their exceptions."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading
from fevet.cli.trees import add_tree

_FILES = {
    "table": "write the laws",
    "derivations": "write every proto-form's expected and attested reflexes",
    "correspondences": "write the table of correspondences",
    "patterns": "write the patterns that recur across the languages",
    "write_rules": "write the laws as a file to edit",
    "report": "write a page (FILE.html) or a LaTeX document (FILE.tex)",
}


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=cli.DATA_HELP)
    parser.add_argument("--ancestor", metavar="LANGUAGE", help="the language to start from")
    parser.add_argument(
        "--from",
        metavar="LANGUAGE",
        dest="reference",
        help="start from this sister instead, where there is no ancestor",
    )
    parser.add_argument(
        "--target", metavar="LANGUAGE", nargs="+", action="extend", help="only these daughters"
    )
    parser.add_argument("--rules", metavar="FILE", type=Path, help="test the laws in this file")
    group = parser.add_argument_group("output (a table is TSV, or .csv, .xlsx or .tex by its name)")
    for name, text in _FILES.items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar="FILE", type=Path, help=text)
    cli.add_force(parser)
    cli.add_format(parser)
    cli.add_clts(parser)
    add_tree(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.api.comparing import sound_laws

    own = {name: getattr(args, name) for name in (*_FILES, "reference", "rules", "force")}
    print(sound_laws(args.data, **own, **cli.get_keywords(args)).render(args.format))
