"""Draft an orthography profile for words that are not written in IPA."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import PROFILE


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    flags.add_options(parser, PROFILE)


@command(PROFILE)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.profile import draft_profile

    draft = draft_profile(args.data, **options)
    if "output" not in options:
        print(draft.render(args.format))
