"""The result of `fevet.accept`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from fevet.report.result import Listing
from fevet.report.tables import Table

#: What can become of an answer, those that need the user first.
UNCLEAR, CONFLICT, UNJUDGED, DOUBTFUL, ADDED, LINKED, ABSENT, UNCHANGED = OUTCOMES = (
    *("unclear", "conflict", "unjudged", "doubtful"),
    *("added", "linked", "no such word", "unchanged"),
)


@dataclass(frozen=True)
class Decision:
    """What became of an answer or a match."""

    cognateset_id: str
    language: str
    gloss: str
    segments: tuple[str, ...]
    outcome: str
    reason: str


class Accepted(Listing[Decision]):
    def __init__(self, decisions: Sequence[Decision]) -> None:
        self._items = sorted(decisions, key=lambda decision: OUTCOMES.index(decision.outcome))

    def _tables(self) -> list[Table]:
        rows = [(*row[:3], " ".join(row[3]), *row[4:]) for row in map(astuple, self)]
        header = ("Set", "Language", "Gloss", "Word", "Outcome", "Reason")
        return [Table("accepted", "Answers and matches", header, rows)]

    @property
    def summary(self) -> str:
        counts = Counter(decision.outcome for decision in self)
        return (
            ", ".join(f"{name}: {count}" for name, count in counts.items()) or "nothing to accept"
        )
