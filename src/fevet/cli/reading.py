"""The options that say how a dataset is read."""

import argparse
from argparse import ArgumentParser as Parser
from argparse import Namespace as Arguments

from fevet.reading import SCOPES, Reading


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COLUMN=VALUE, not '{text}'")
    return column, value


def add_reading(parser: Parser) -> None:
    group = parser.add_argument_group("reading cognates")
    group.add_argument(
        "--cognates",
        metavar="COLUMN",
        help="the column or table with the judgements; 'concept' treats each concept as a set",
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


def get_reading(args: Arguments) -> Reading:
    filters = tuple(args.filter or ())
    return Reading(args.cognates, args.cognate_scope, filters, args.loans, args.doubtful)
