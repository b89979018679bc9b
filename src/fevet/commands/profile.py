"""Draft an orthography profile for words that are not written in IPA."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=cli.DATA_HELP)
    parser.add_argument(
        "--output", metavar="FILE", type=Path, help="write the draft as TSV or xlsx"
    )
    parser.add_argument(
        "--target", metavar="LANGUAGE", nargs="+", action="extend", help="only for these languages"
    )
    cli.add_force(parser)
    cli.add_format(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.api.profiling import draft_profile

    draft = draft_profile(args.data, output=args.output, force=args.force, **cli.get_keywords(args))
    if not args.output:
        print(draft.render(args.format))
