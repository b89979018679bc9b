"""Measure fevet on held-out sets of a dataset, or score predictions against attested words."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading
from fevet.settings import BASELINES


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", nargs="?", type=Path, help=cli.DATA_HELP)
    split = parser.add_mutually_exclusive_group()
    split.add_argument(
        "--test-size",
        metavar="P",
        type=float,
        help="the share of sets to hold out: a fifth; with --preset instant, each in turn",
    )
    split.add_argument("--folds", metavar="K", type=int, help="cross-validate over K folds")
    parser.add_argument(
        "--baselines",
        nargs="*",
        choices=list(BASELINES),
        help="compare with these systems on the same split, or with all",
    )
    parser.add_argument(
        "--predictions",
        metavar="FILE",
        type=Path,
        help="score this output of fevet.predict instead of training",
    )
    parser.add_argument("--gold", metavar="FILE", type=Path, help="the attested words to score by")
    parser.add_argument(
        "--output",
        metavar="DIR",
        type=Path,
        help="write all tables (text, TSV, LaTeX) and plots into this folder",
    )
    parser.add_argument(
        "--sheet", metavar="FILE", type=Path, help="score a filled-in elicitation sheet"
    )
    cli.add_report(parser)
    cli.add_analysis(parser)
    cli.add_force(parser)
    cli.add_format(parser)
    cli.add_languages(parser)
    cli.add_witnesses(parser, least=1)
    cli.add_settings(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.api.evaluating import evaluate

    result = evaluate(
        args.data,
        test_size=args.test_size,
        folds=args.folds,
        baselines=args.baselines or args.baselines is not None,
        without=args.without,
        min_witnesses=args.min_witnesses,
        predictions=args.predictions,
        gold=args.gold,
        sheet=args.sheet,
        output=args.output,
        report=args.report,
        plot_format=args.plot_format,
        force=args.force,
        **cli.get_keywords(args),
    )
    if result.top_five is not None and not args.calibration:
        cli.log.info(
            "Calibration error %.3f, top-5 accuracy %.3f. --calibration shows the "
            "accuracy at each confidence.",
            result.calibration_error,
            result.top_five,
        )
    print(result.render(args.format, args.calibration, args.errors))
