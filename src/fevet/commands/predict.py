"""Predict missing cognates or proto-forms, and write them back as flagged rows."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading, get_reading
from fevet.errors import FevetError
from fevet.settings import GAPS


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=cli.DATA_HELP)
    parser.add_argument("--model", type=Path, help="use this model instead of training on DATA")
    cli.add_languages(parser)
    parser.add_argument(
        "--gaps",
        choices=GAPS,
        default="open",
        help="'open': only where the "
        "language has no word for the concept; 'all': every set that it lacks",
    )
    cli.add_witnesses(parser, least=2)
    parser.add_argument(
        "--min-probability",
        metavar="P",
        type=float,
        default=0.0,
        help="keep only predictions that are at least this probable",
    )
    parser.add_argument(
        "--suggest",
        metavar="N",
        type=int,
        help="instead of predicting, list the N sets whose proto-forms would teach fevet most",
    )
    group = parser.add_argument_group("output")
    where = group.add_mutually_exclusive_group()
    where.add_argument("--output", metavar="OUT", type=Path, help="write DATA with the predictions")
    where.add_argument("--in-place", action="store_true", help="add the predictions to DATA itself")
    group.add_argument(
        "--results-only",
        action="store_true",
        help="for a cognate table: write "
        "only the predicted cells to OUT, unmarked, as the shared task does",
    )
    group.add_argument("--table", metavar="FILE", type=Path, help="write the predictions as TSV")
    group.add_argument(
        "--evidence",
        action="store_true",
        help="print the sound correspondences behind each predicted sound",
    )
    group.add_argument(
        "--sheet",
        metavar="FILE.tsv",
        type=Path,
        help="write an elicitation sheet, and beside it a page to print",
    )
    cli.add_report(parser)
    cli.add_force(parser)
    cli.add_format(parser)
    cli.add_settings(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.formats import log_summary, read
    from fevet.formats.flat import prediction_table
    from fevet.formats.table import CognateTable
    from fevet.model.storage import load_model
    from fevet.report.items import explained
    from fevet.report.page import render, report
    from fevet.report.terminal import evidence_table, prediction_list
    from fevet.tasks.job import Job
    from fevet.tasks.outputs import check_outputs
    from fevet.tasks.sheets import sheet_file, sheet_rows, spoken
    from fevet.tasks.suggest import advice_table
    from fevet.util.writing import write_file

    settings = cli.get_settings(args)
    if not 0 <= args.min_probability <= 1:
        raise FevetError(f"--min-probability must lie between 0 and 1, not {args.min_probability}.")
    source = read(args.data, get_reading(args))
    if args.results_only and not (args.output and isinstance(source, CognateTable)):
        raise FevetError(
            "--results-only needs a cognate table and --output. Otherwise use --table."
        )
    page = args.sheet and args.sheet.parent / f"{args.sheet.stem}.html"
    files = [args.table, args.report, args.sheet, page]
    check_outputs(source, args.output, files, args.force, [args.model])
    log_summary(source)

    job = Job(source, settings, args.model and load_model(args.model))
    if args.suggest is not None:
        if args.output or args.in_place or args.evidence or any(files):
            raise FevetError("--suggest only prints a list. Run it without an output option.")
        print(advice_table(job, args.suggest, args.min_witnesses).render(args.format))
        return
    targets = spoken(job, job.targets()) if args.sheet else job.targets()
    queries = job.queries(targets, args.gaps, args.min_witnesses, args.without)
    predictions = job.predict(queries, args.min_probability)
    result = job.run(predictions, targets)

    explain = predictions and (args.report or args.evidence)
    items = explained(predictions, job.applied.predictor, source.corpus) if explain else []
    contents = {}
    if args.table:
        contents[args.table] = prediction_table(predictions, result.method)
    if args.report:
        contents[args.report] = report("predict", source.corpus.name, items)
    if args.sheet:
        rows = sheet_rows(job, predictions)
        contents[args.sheet] = sheet_file(rows)
        contents[page] = render("sheet.html", dataset=source.corpus.name, rows=rows)

    if args.results_only and isinstance(source, CognateTable):
        source.write_results(result, args.output, args.force)
    elif args.output:
        source.write(result, args.output, args.force)
    elif args.in_place:
        source.write_in_place(result)
    for path, content in contents.items():
        write_file(path, content, args.force)
    written = [str(path) for path in (args.output, args.in_place and args.data, *files) if path]
    if written:
        cli.log.info("Wrote %d predictions to %s.", len(predictions), ", ".join(written))
    if args.evidence:
        print(evidence_table(predictions, items).render(args.format))
    elif not written:
        print(prediction_list(predictions, source.corpus).render(args.format))
