"""Train a model on one or more datasets, for later use with fevet.predict --model."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading, get_reading


def register(parser: cli.Parser) -> None:
    parser.add_argument("data", metavar="DATA", nargs="+", type=Path, help=cli.DATA_HELP)
    parser.add_argument(
        "--output", metavar="MODEL", type=Path, required=True, help="the model file"
    )
    cli.add_force(parser)
    cli.add_languages(parser)
    cli.add_settings(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.formats import log_summary, read
    from fevet.model.storage import save_model
    from fevet.model.training import fit
    from fevet.phonology.features import Sounds
    from fevet.tasks.checks import distinctly_named, report_symbols, require_cognates, resolved
    from fevet.util.files import beside, remove
    from fevet.util.outputs import check_outputs

    settings = cli.get_settings(args)
    sources = [read(path, get_reading(args)) for path in args.data]
    inputs = [path for source in sources for path in source.belongings]
    check_outputs([*inputs, args.base, args.clts_folder], [args.output], args.force)
    features = Sounds(settings.runtime.clts)
    for source in sources:
        log_summary(source)
        require_cognates(source)
        report_symbols(source.corpus, features)
    corpora = distinctly_named(sources)
    checkpoint = beside(args.output, "checkpoint")
    save_model(
        fit(
            corpora,
            resolved(settings.question, corpora),
            settings.training,
            settings.runtime,
            checkpoint,
        ),
        args.output,
        args.force,
    )
    remove(checkpoint)
    cli.log.info("Wrote the model %s, of %s.", args.output, ", ".join(c.name for c in corpora))
