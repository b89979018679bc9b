"""Take a filled elicitation sheet, or the ticked matches of fevet.find, into the dataset."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=cli.DATA_HELP)
    parser.add_argument(
        "--sheet",
        metavar="FILE",
        type=Path,
        action="append",
        required=True,
        help="a sheet with answers, or a table of matches with ticks; may be repeated",
    )
    parser.add_argument(
        "--source",
        metavar="KEY",
        help="the source that the new rows cite (default: the name of the sheet or lexicon)",
    )
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--output", metavar="OUT", type=Path, help="write DATA with the new words")
    where.add_argument("--in-place", action="store_true", help="add them to DATA itself")
    cli.add_force(parser)
    cli.add_format(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.api.accepting import accept

    own = {name: getattr(args, name) for name in ("output", "in_place", "source", "force")}
    if result := accept(args.data, args.sheet, **own, **cli.get_keywords(args)):
        print(result.render(args.format))
