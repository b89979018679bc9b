"""Look for each gap's word among the language's other words, or in a dictionary."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading
from fevet.errors import FevetError
from fevet.settings import GAPS


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=cli.DATA_HELP)
    parser.add_argument(
        "--lexicon",
        metavar="FILE",
        type=Path,
        help="search this table or CLDF Wordlist of forms and glosses, and not DATA itself",
    )
    parser.add_argument("--lexicon-column", metavar="COLUMN", help="its column of words")
    parser.add_argument("--model", type=Path, help="predict by this model")
    cli.add_languages(parser)
    parser.add_argument(
        "--gaps",
        choices=GAPS,
        default="all",
        help="'all': every set that the language lacks; 'open': only where it has no word for "
        "the concept",
    )
    cli.add_witnesses(parser, least=2)
    parser.add_argument("--by-form", action="store_true", help="take no notice of the glosses")
    parser.add_argument("--top", metavar="N", type=int, default=20, help="print the N best gaps")
    parser.add_argument(
        "--table",
        metavar="FILE",
        type=Path,
        help="write all matches as TSV or xlsx, to tick for fevet.accept",
    )
    cli.add_report(parser)
    cli.add_force(parser)
    cli.add_format(parser)
    cli.add_settings(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.api.finding import find

    if args.top < 1:
        raise FevetError(f"--top must be at least 1, not {args.top}.")
    own = (
        "lexicon",
        "lexicon_column",
        "gaps",
        "min_witnesses",
        "without",
        "by_form",
        "table",
        "report",
        "force",
    )
    result = find(
        args.data, **{name: getattr(args, name) for name in own}, **cli.get_keywords(args)
    )
    print(result.render(args.format, args.top))
