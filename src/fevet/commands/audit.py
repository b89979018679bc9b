"""Rank a dataset's forms by how badly they fit their cognate sets."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import AUDIT


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    flags.add_top(flags.add_options(parser, AUDIT), "worst forms")


@command(AUDIT)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.audit import audit

    print(audit(args.data, **options).render(args.format, args.top))
