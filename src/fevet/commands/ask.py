"""Give a few words, and get the word that every other language would have."""

from pathlib import Path

from fevet.cli import options as cli
from fevet.cli.reading import add_reading
from fevet.cli.trees import add_tree
from fevet.errors import FevetError


def register(parser: cli.Parser) -> None:
    parser.add_argument(
        "data", metavar="DATA_OR_MODEL", type=Path, help=f"{cli.DATA_HELP}, or a model file"
    )
    parser.add_argument("words", metavar="LANGUAGE=WORD", nargs="+", help="such as Maori=taŋata")
    parser.add_argument("--model", type=Path, help="answer by this model")
    parser.add_argument(
        "--evidence",
        action="store_true",
        help="also print the sound correspondences behind each predicted sound",
    )
    cli.add_format(parser)
    cli.add_languages(parser)
    add_tree(parser)
    cli.add_settings(parser)
    add_reading(parser)


@cli.command
def run(args: cli.Arguments) -> None:
    from fevet.api.asking import ask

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
    print(ask(args.data, words, **cli.get_keywords(args)).render(args.format, args.evidence))
