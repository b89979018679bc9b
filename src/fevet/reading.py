"""The choices in reading a dataset. Every cldfbench call imports this, so it stays light."""

from dataclasses import dataclass

from fevet.errors import require_choice

SCOPES = ("auto", "global", "concept")


@dataclass(frozen=True)
class Reading:
    """How to read cognate judgements where the data leaves a choice."""

    #: The column or table with the judgements; "concept" makes each concept a set.
    cognates: str | None = None
    #: "global" or "concept" (IDs restart in each concept); "auto" decides from the data.
    cognate_scope: str = "auto"
    #: (column, value) pairs that a judgement must match.
    filters: tuple[tuple[str, str], ...] = ()
    loans: bool = False
    doubtful: bool = False

    def __post_init__(self) -> None:
        require_choice("cognate scope", self.cognate_scope, SCOPES)
