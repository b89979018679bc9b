"""Predict missing cognates or proto-forms, and write them back as flagged rows."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.catalogs import configured
from fevet.cli.reading import add_reading
from fevet.cli.trees import add_tree
from fevet.errors import FevetError
from fevet.settings import GAPS, SHEET_ORDERS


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
        metavar="FILE",
        type=Path,
        help="write an elicitation sheet as TSV or xlsx, and beside it a page to print",
    )
    group.add_argument(
        "--order",
        choices=SHEET_ORDERS,
        help="of the sheet: the surest words first (default), by semantic field, or as in DATA",
    )
    group.add_argument(
        "--blind", action="store_true", help="hide the sheet's predictions from the speaker"
    )
    group.add_argument(
        "--concepticon",
        metavar="PATH",
        dest="concepticon_folder",  # cldfbench intercepts any argument named concepticon.
        type=Path,
        help="a clone of Concepticon, for --order field (default: the configured one)",
    )
    cli.add_report(parser)
    cli.add_force(parser)
    cli.add_format(parser)
    add_tree(parser, all_ancestors=True)
    cli.add_settings(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.api.opening import open_job
    from fevet.report.items import explained
    from fevet.report.predictions import evidence_table, prediction_list
    from fevet.tasks.predict import Outputs, predict_gaps
    from fevet.tasks.sheets import FieldSheet
    from fevet.tasks.suggest import advice_table, suggestions

    if (args.order or args.blind) and not args.sheet:
        raise FevetError("--order and --blind are for a sheet. Name one with --sheet.")
    clone = args.concepticon_folder
    if args.order == "field" and not clone:
        clone = configured("concepticon", args)
    outputs = Outputs(
        args.output,
        args.in_place,
        args.results_only,
        args.table,
        args.report,
        args.sheet and FieldSheet(args.sheet, args.order or SHEET_ORDERS[0], args.blind, clone),
        args.force,
    )
    if args.suggest is not None and (outputs or args.evidence):
        raise FevetError("--suggest only prints a list. Run it without an output option.")
    job = open_job(args.data, **cli.get_keywords(args))
    if args.suggest is not None:
        print(advice_table(suggestions(job, args.suggest, args.min_witnesses)).render(args.format))
        return
    found = predict_gaps(
        job, outputs, args.gaps, args.min_witnesses, args.without, args.min_probability
    )
    if args.evidence:
        items = explained(found, job.applied.predictor, job.corpus) if found else []
        print(evidence_table(found, items).render(args.format))
    elif not outputs:
        print(prediction_list(found, job.corpus).render(args.format))
