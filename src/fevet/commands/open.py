"""Open a dataset or a project in the workbench, in your browser."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.workbench import OPEN


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    flags.add_options(parser, OPEN, prints=False)


@command(OPEN)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.workbench.launching import run_workbench

    run_workbench(args.data, **options)
