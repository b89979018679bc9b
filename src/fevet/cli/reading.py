"""The options that say how a dataset is read."""

import argparse
from argparse import ArgumentParser as Parser
from argparse import Namespace as Arguments
from pathlib import Path

from fevet.errors import FevetError
from fevet.reading import SCOPES, Reading


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COLUMN=VALUE, not '{text}'")
    return column, value


def add_reading(parser: Parser) -> None:
    group = parser.add_argument_group("reading the data")
    group.add_argument(
        "--cognates",
        metavar="COLUMN",
        help="the column or table with the judgements; 'concept' treats each concept as a set, "
        "and 'auto' judges them with LexStat",
    )
    group.add_argument(
        "--cognate-scope",
        choices=SCOPES,
        default="auto",
        help="whether cognate IDs restart in each concept",
    )
    group.add_argument(
        "--filter",
        metavar="COLUMN=VALUE",
        type=_condition,
        action="append",
        help="use only the judgements that match; may be repeated",
    )
    group.add_argument("--loans", action="store_true", help="keep words that are marked as loans")
    group.add_argument("--doubtful", action="store_true", help="keep doubtful judgements")
    group.add_argument(
        "--loan-values",
        metavar="VALUE",
        nargs="+",
        action="extend",
        help="the values that mark a loan, where they are not a plain yes",
    )
    group.add_argument("--worksheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument(
        "--language-columns",
        metavar="COLUMN",
        nargs="+",
        action="extend",
        help="the columns of a wide table that are languages",
    )
    group.add_argument(
        "--profile",
        metavar="[LANGUAGE=]FILE",
        action="append",
        help="an orthography profile, or a folder with LANGUAGE.tsv for each; may be repeated",
    )

    for name, flag in (("reconstructed", "reconstructed"), ("attested", "attested")):
        group.add_argument(
            f"--{flag}", metavar="LANGUAGE", nargs="+", action="extend", help=f"these are {name}"
        )
    group.add_argument(
        "--with-reconstructions",
        action="store_true",
        help="let a reconstructed language be a witness for its descendants",
    )


def _profiles(arguments: list[str]) -> dict[str, str]:
    profiles: dict[str, str] = {}
    for text in arguments:
        named = "=" in text and not Path(text).exists()
        language, path = text.split("=", 1) if named else ("", text)
        if profiles.setdefault(language, path) != path:
            raise FevetError(
                f"--profile: {language or 'all languages'} would have two profiles. "
                "Write LANGUAGE=FILE for each."
            )
    return profiles


def get_reading(args: Arguments) -> Reading:
    return Reading(
        args.cognates,
        args.cognate_scope,
        tuple(args.filter or ()),
        args.loans,
        args.doubtful,
        args.loan_values or (),
        args.worksheet,
        args.language_columns or (),
        _profiles(args.profile or []) or None,
        args.reconstructed or (),
        args.attested or (),
        args.with_reconstructions,
    )
