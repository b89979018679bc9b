"""Measure fevet on held-out sets of a dataset, or score predictions against attested words."""

from pathlib import Path
from typing import TYPE_CHECKING

from fevet import cli_util as cli
from fevet.errors import FevetError
from fevet.settings import BASELINES

if TYPE_CHECKING:
    from fevet.evaluation.cross_validation import Comparison


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", nargs="?", type=Path, help=cli.DATA_HELP)
    split = parser.add_mutually_exclusive_group()
    split.add_argument(
        "--test-size",
        metavar="P",
        type=float,
        default=0.2,
        help="the share of cognate sets to hold out",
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
    cli.add_analysis(parser)
    cli.add_force(parser)
    cli.add_format(parser)
    cli.add_languages(parser)
    cli.add_witnesses(parser, least=1)
    cli.add_settings(parser)
    cli.add_reading(parser)


def _held_out(args: cli.Arguments) -> "Comparison":
    from fevet.evaluation.cross_validation import cross_validate
    from fevet.evaluation.splits import folds, hold_out
    from fevet.formats import log_summary, read
    from fevet.job import Job

    settings = cli.get_settings(args)
    source = read(args.data, cli.get_reading(args))
    log_summary(source)
    job = Job(source, settings)
    corpus, settings = job.corpus, job.settings
    if args.folds is None:
        splits = [hold_out(corpus, args.test_size, settings.seed, settings.wanted)]
    else:
        splits = folds(corpus, args.folds, settings.seed, settings.wanted)
    baselines = [] if args.baselines is None else args.baselines or list(BASELINES)
    without = [job.language(name) for name in args.without]
    return cross_validate(splits, settings, baselines, without, args.min_witnesses)


def _from_files(args: cli.Arguments) -> "Comparison":
    from fevet.evaluation.cross_validation import Comparison
    from fevet.evaluation.matching import against_gold
    from fevet.formats import log_summary, read

    if args.baselines is not None:
        raise FevetError("The baselines need training data. Give DATA instead of --predictions.")
    gold = read(args.gold, cli.get_reading(args))
    log_summary(gold)
    corpus = gold.corpus
    if named := args.target or [args.ancestor] * bool(args.ancestor):
        corpus = corpus.without(set(corpus.languages) - set(map(corpus.language, named)))
    return Comparison(against_gold(args.predictions, corpus, cli.get_reading(args)))


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.evaluation.error_analysis import ErrorAnalysis
    from fevet.evaluation.outcomes import calibration_tables, score_table
    from fevet.outputs import check_folder
    from fevet.tables import render_all

    if bool(args.data) == bool(args.predictions) or bool(args.predictions) != bool(args.gold):
        raise FevetError("Give either DATA, or --predictions with --gold.")
    inputs = [path for path in (args.data, args.predictions, args.gold) if path]
    if args.output:
        check_folder(args.output, inputs, args.force)
    result = _held_out(args) if args.data else _from_files(args)

    scores = [score_table(result.fevet), *([result.table()] if result.baselines else [])]
    calibration = calibration_tables(result.fevet)
    shown = scores + calibration * args.calibration
    if calibration and not args.calibration:
        _, error, _, top_five = calibration[-1].rows[0]
        cli.log.info(
            "Calibration error %.3f, top-5 accuracy %.3f. --calibration shows the "
            "accuracy at each confidence.",
            error,
            top_five,
        )
    if args.errors or args.output:
        errors = ErrorAnalysis(result.fevet, args.clts_folder)
        shown += errors.tables() if args.errors else []
        if args.output:
            from fevet.evaluation.export import export

            export(args.output, scores + calibration, errors, args.plot_format, args.force)
    print(render_all(shown, args.format))
