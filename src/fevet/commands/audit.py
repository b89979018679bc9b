"""Rank a dataset's forms by how badly they fit their cognate sets."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading
from fevet.errors import FevetError


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=cli.DATA_HELP)
    parser.add_argument("--model", type=Path, help="judge by this model, trained on other sets")
    parser.add_argument(
        "--folds",
        metavar="K",
        type=int,
        default=3,
        help="with a --preset that trains: judge each Kth part by a model of the others",
    )
    parser.add_argument("--top", metavar="N", type=int, default=20, help="print the N worst forms")
    parser.add_argument("--table", metavar="FILE", type=Path, help="write the whole ranking as TSV")
    cli.add_report(parser)
    cli.add_force(parser)
    cli.add_format(parser)
    cli.add_languages(parser)
    cli.add_settings(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.api.auditing import audit

    if args.top < 1:
        raise FevetError(f"--top must be at least 1, not {args.top}.")
    result = audit(
        args.data,
        folds=args.folds,
        table=args.table,
        report=args.report,
        force=args.force,
        **cli.get_keywords(args),
    )
    print(result.render(args.format, args.top))
