"""List each language's affixes: the recurring parts of its words that their cognates lack."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import AFFIXES


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    flags.add_options(parser, AFFIXES)


@command(AFFIXES)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.affixes import find_affixes

    print(find_affixes(args.data, **options).render(args.format))
