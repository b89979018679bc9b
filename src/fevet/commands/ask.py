"""Give a few words, and get the word that every other language would have."""

from pathlib import Path
from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.errors import FevetError
from fevet.options.commands import ASK


def register(parser: flags.Parser) -> None:
    help = f"{flags.DATA_HELP}, or a model file"
    parser.add_argument("data", metavar="DATA_OR_MODEL", type=Path, help=help)
    parser.add_argument("words", metavar="LANGUAGE=WORD", nargs="+", help="such as Maori=mata")
    flags.add_evidence(flags.add_options(parser, ASK))


@command(ASK)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.ask import ask

    words: dict[str, str] = {}
    for argument in args.words:
        language, _, word = (part.strip() for part in argument.partition("="))
        if not language or not word:
            raise FevetError(
                f"'{argument}' is not LANGUAGE=WORD. Put a word with spaces in quotes, as in "
                '"Maori=m a t a".'
            )
        if words.setdefault(language, word) != word:
            raise FevetError(f"{language} has two words. Ask for one at a time.")
    print(ask(args.data, words, **options).render(args.format, args.evidence))
