"""Look for each gap's word among the language's other words, or in a dictionary."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import FIND


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    flags.add_top(flags.add_options(parser, FIND), "best gaps")


@command(FIND)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.find import find

    print(find(args.data, **options).render(args.format, args.top))
