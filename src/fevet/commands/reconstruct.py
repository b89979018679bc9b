"""Reconstruct an ancestor: a proto-sound for each correspondence pattern, which you can decide."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import RECONSTRUCT


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    flags.add_options(parser, RECONSTRUCT)


@command(RECONSTRUCT)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.reconstruct import reconstruct

    own, _ = RECONSTRUCT.parse(options)
    written = own.table or own.report or own.appendix or own.output or own.in_place
    print(reconstruct(args.data, **options).render(args.format, forms=not written))
