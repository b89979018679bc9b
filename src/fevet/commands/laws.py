"""Print the table of correspondences and the sound laws, with their exceptions."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import LAWS


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    flags.add_options(parser, LAWS)


@command(LAWS)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.laws import sound_laws

    print(sound_laws(args.data, **options).render(args.format))
