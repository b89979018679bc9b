"""Train a model on one or more datasets, for later use with fevet.predict --model."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading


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
    from fevet.api.opening import Options, open_source
    from fevet.tasks.train import train

    options = Options.of(None, cli.get_keywords(args))
    sources = [open_source(path, options.reading) for path in args.data]
    train(sources, options.settings, options.inputs(*sources), args.output, args.force)
