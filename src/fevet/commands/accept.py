"""Take a filled elicitation sheet, or the ticked matches of fevet.find, into the dataset."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import ACCEPT


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    flags.add_options(parser, ACCEPT)


@command(ACCEPT)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.accept import accept

    if result := accept(args.data, **options):
        print(result.render(args.format))
