"""Measure fevet on held-out sets of a dataset, or score predictions against attested words."""

from pathlib import Path
from typing import TYPE_CHECKING

from fevet.cli import options as cli
from fevet.cli.reading import add_reading, get_reading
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


def _held_out(args: cli.Arguments) -> "Comparison":
    from fevet.corpus.splits import folds, hold_out
    from fevet.evaluation.cross_validation import cross_validate
    from fevet.formats import log_summary, read
    from fevet.tasks.job import Job

    settings = cli.get_settings(args)
    source = read(args.data, get_reading(args))
    log_summary(source)
    job = Job(source, settings)
    corpus, seed, wanted = job.corpus, job.training.seed, job.question.wanted
    if args.folds is None:
        splits = [hold_out(corpus, args.test_size, seed, wanted)]
    else:
        splits = folds(corpus, args.folds, seed, wanted)
    everyone = args.report or args.baselines is not None
    baselines = args.baselines or (list(BASELINES) if everyone else [])
    without = [job.language(name) for name in args.without]
    return cross_validate(
        splits,
        job.question,
        job.training,
        job.runtime,
        baselines,
        without,
        args.min_witnesses,
        bool(args.report),
    )


def _from_files(args: cli.Arguments) -> "Comparison":
    from fevet.evaluation.cross_validation import Comparison
    from fevet.evaluation.matching import against_gold
    from fevet.evaluation.sheets import score_sheet
    from fevet.formats import log_summary, read

    if args.baselines is not None:
        raise FevetError("The baselines need training data. Give DATA instead of predictions.")
    if args.sheet:
        outcomes, answers = score_sheet(args.sheet)
        return Comparison(outcomes, tables=[answers])
    gold = read(args.gold, get_reading(args))
    log_summary(gold)
    corpus = gold.corpus
    if named := args.target or [args.ancestor] * bool(args.ancestor):
        corpus = corpus.without(set(corpus.languages) - set(map(corpus.language, named)))
    return Comparison(against_gold(args.predictions, corpus, get_reading(args)))


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.evaluation.error_analysis import ErrorAnalysis
    from fevet.evaluation.export import earlier_export
    from fevet.evaluation.outcomes import calibration_tables, score_table
    from fevet.report.tables import render_all
    from fevet.util.outputs import check_outputs
    from fevet.util.writing import write_file

    inputs = [path for path in (args.data, args.predictions, args.sheet) if path]
    if len(inputs) != 1 or bool(args.predictions) != bool(args.gold):
        raise FevetError("Give either DATA, or --predictions with --gold, or --sheet.")
    inputs += [args.gold] if args.gold else []
    check_outputs(inputs, [args.report], args.force, args.output and {args.output: earlier_export})
    result = _held_out(args) if args.data else _from_files(args)

    scores = [score_table(result.fevet), *result.tables]
    scores += [result.table()] if result.baselines else []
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
    if args.errors or args.output or args.report:
        from fevet.evaluation.export import export, page

        errors = ErrorAnalysis(result.fevet, args.clts_folder)
        shown += errors.tables() if args.errors else []
        if args.output:
            export(args.output, scores + calibration, errors, args.plot_format, args.force)
        if args.report:
            content = page(inputs[0].resolve().name, result, scores + calibration, errors)
            write_file(args.report, content, args.force)
    print(render_all(shown, args.format))
