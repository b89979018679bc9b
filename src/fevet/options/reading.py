"""The choices in reading a dataset."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fevet.errors import FevetError, WrongType
from fevet.options.declaring import FLAG, NAME, NAMES, PATH, Kind, option
from fevet.options.values import File, as_name, as_names, as_path

#: The values of `cognates` that name no column: a set for each concept, and automatic sets.
BY_CONCEPT, AUTO = "concept", "auto"


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COLUMN=VALUE, not '{text}'")
    return column, value


def _conditions(name: str, filters: Any) -> tuple[tuple[str, str], ...]:
    try:
        pairs = filters.items() if isinstance(filters, Mapping) else filters
        return tuple((as_name("column", column), str(value)) for column, value in pairs)
    except (TypeError, ValueError):
        raise WrongType(name, "a dictionary of columns and values", filters) from None


def _worksheet(name: str, value: object) -> str | int:
    if not isinstance(value, str | int):
        raise WrongType(name, "a sheet's name or number", value)
    return value


def _profiles(name: str, given: Any) -> Any:
    """The command line gives a list of FILE and LANGUAGE=FILE."""
    if not isinstance(given, list):
        return given
    profiles: dict[str, str] = {}
    for text in map(str, given):
        named = "=" in text and not Path(text).exists()
        language, path = text.split("=", 1) if named else ("", text)
        if profiles.setdefault(language, path) != path:
            raise FevetError(
                f"--profile: {language or 'all languages'} would have two profiles. "
                "Write LANGUAGE=FILE for each."
            )
    return profiles


@dataclass(frozen=True)
class Reading:
    """How to read a dataset where it leaves a choice."""

    cognates: str | None = option(
        NAME,
        "the column or table with the judgements; 'concept' treats each concept as a set, and "
        "'auto' lets fevet judge them",
        metavar="COLUMN",
        words=(BY_CONCEPT, AUTO),
    )
    cognate_scope: str = option(
        NAME,
        "whether cognate IDs restart in each concept",
        AUTO,
        choices=(AUTO, "global", "concept"),
    )
    filters: tuple[tuple[str, str], ...] = option(
        Kind(_conditions, {"type": _condition, "action": "append"}),
        "use only the judgements whose column has this value",
        (),
        "COLUMN=VALUE",
        flag="--filter",
    )
    loans: bool = option(FLAG, "keep words that are marked as loans")
    doubtful: bool = option(FLAG, "keep doubtful judgements")
    loan_values: Sequence[str] = option(
        NAMES, "the values that mark a loan, where they are not a plain yes", metavar="VALUE"
    )
    worksheet: str | int | None = option(
        Kind(_worksheet), "the sheet of a workbook, by its name or number", metavar="NAME"
    )
    language_columns: Sequence[str] = option(
        NAMES, "the columns of a wide table that are languages", metavar="COLUMN"
    )
    profile: File | Mapping[str, File] | None = option(
        Kind(_profiles, {"action": "append"}),
        "an orthography profile for all languages or one, or a folder with LANGUAGE.tsv for each",
        metavar="[LANGUAGE=]FILE",
    )
    affixes: Path | None = option(
        PATH, "take each language's affixes from this table, and seek no others", metavar="FILE"
    )
    reconstructed: Sequence[str] = option(
        NAMES, "these languages are reconstructed, whatever their names say", metavar="LANGUAGE"
    )
    attested: Sequence[str] = option(NAMES, "these languages are attested", metavar="LANGUAGE")
    with_reconstructions: bool = option(
        FLAG, "let a reconstructed language be a witness for its descendants"
    )

    def __post_init__(self) -> None:
        for name in ("loan_values", "language_columns", "reconstructed", "attested"):
            object.__setattr__(self, name, as_names(name, getattr(self, name)))

    @property
    def profiles(self) -> list[tuple[str, Path]]:
        """Each profile with its language, which is "" for all that have none of their own."""
        given = self.profile if isinstance(self.profile, Mapping) else {"": self.profile}
        return [(language, as_path("profile", path)) for language, path in given.items() if path]
