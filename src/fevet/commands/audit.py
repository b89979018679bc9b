"""Rank attested forms by how badly they fit their cognate sets."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading, get_reading
from fevet.errors import FevetError


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=cli.DATA_HELP)
    parser.add_argument("--model", type=Path, help="judge by this model, trained on other sets")
    parser.add_argument(
        "--folds",
        metavar="K",
        type=int,
        default=3,
        help="without --model: judge each Kth part by a model of the others",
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
    from fevet.formats import log_summary, read
    from fevet.model.storage import load_model
    from fevet.report.page import report
    from fevet.tasks.audit import audit, audit_table, explained
    from fevet.tasks.checks import require_cognates
    from fevet.tasks.job import Job
    from fevet.tasks.outputs import check_outputs
    from fevet.util.writing import write_file

    settings = cli.get_settings(args)
    if args.top < 1:
        raise FevetError(f"--top must be at least 1, not {args.top}.")
    source = read(args.data, get_reading(args))
    check_outputs(source, None, [args.table, args.report], args.force, [args.model])
    log_summary(source)
    require_cognates(source)
    findings = audit(Job(source, settings, args.model and load_model(args.model)), args.folds)
    everything = args.table or args.report
    items = explained(findings if everything else findings[: args.top], source.corpus)
    table = audit_table(findings, items)
    cli.log.info("Judged %d forms.", len(findings))
    if args.table:
        write_file(args.table, (table.render("tsv") + "\n").encode(), args.force)
    if args.report:
        write_file(args.report, report("audit", source.corpus.name, items), args.force)
    print(table._replace(rows=table.rows[: args.top]).render(args.format))
