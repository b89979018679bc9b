"""Train a model on one or more datasets, for later use with fevet.predict --model."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import TRAIN


def register(parser: flags.Parser) -> None:
    flags.add_data(parser, "+")
    flags.add_options(parser, TRAIN, prints=False)


@command(TRAIN)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.train import train

    train(args.data, **options)
