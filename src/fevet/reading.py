"""The choices in reading a dataset. Every cldfbench call imports this, so it stays light."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fevet.errors import WrongType, require_choice
from fevet.values import File, as_names, as_path

#: The values of `cognates` that name no column: a set for each concept, and sets by LexStat.
BY_CONCEPT, AUTO = "concept", "auto"
SCOPES = (AUTO, "global", "concept")


@dataclass(frozen=True)
class Reading:
    """How to read a dataset where it leaves a choice."""

    #: The column or table with the judgements, BY_CONCEPT or AUTO.
    cognates: str | None = None
    #: "global" or "concept" (IDs restart in each concept). None, or "auto", decides from the data.
    cognate_scope: str | None = None
    #: (column, value) pairs that a judgement must match.
    filters: tuple[tuple[str, str], ...] = ()
    loans: bool = False
    doubtful: bool = False
    #: The values that mark a loan, where they are not a plain yes.
    loan_values: Sequence[str] = ()
    #: The sheet of a workbook: its name, or its number from 1.
    worksheet: str | int | None = None
    #: The columns of a wide table that are languages.
    language_columns: Sequence[str] = ()
    #: An orthography profile or a folder of them, or one for each language ("" for the rest).
    profile: File | Mapping[str, File] | None = None

    #: The languages that are reconstructed, or attested, whatever their names and stars say.
    reconstructed: Sequence[str] = ()
    attested: Sequence[str] = ()
    with_reconstructions: bool = False

    def __post_init__(self) -> None:
        require_choice("cognate scope", self.cognate_scope or AUTO, SCOPES)
        if self.cognate_scope == AUTO:
            object.__setattr__(self, "cognate_scope", None)
        for name in ("loan_values", "language_columns", "reconstructed", "attested"):
            object.__setattr__(self, name, as_names(name, getattr(self, name)))
        if not isinstance(self.worksheet, str | int | None):
            raise WrongType("worksheet", "a sheet's name or number", self.worksheet)

    @property
    def profiles(self) -> list[tuple[str, Path]]:
        given = self.profile if isinstance(self.profile, Mapping) else {"": self.profile}
        return [(language, as_path("profile", path)) for language, path in given.items() if path]
