"""What a linguist has decided about correspondence patterns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fevet.phonology.notation import Word


@dataclass(frozen=True)
class WrittenPattern:
    """What a row that fevet wrote says about its pattern, besides the reflexes."""

    number: str = ""
    count: int = 0
    #: The number of the pattern whose decision it follows, in the same table.
    follows: str = ""
    #: The IDs of the sets that had the pattern.
    sets: frozenset[str] = frozenset()
    #: Columns that the reflexes alone would give to another row, as in `12:3` for the third
    #: column of set 12.
    columns: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class DecisionRow:
    """A row of a table of decisions. It is known by its reflexes, never by its number or place."""

    #: The file and line, for messages.
    where: str
    #: By language: its sounds, the commonest first, with "-" for a loss.
    reflexes: Mapping[str, tuple[str, ...]]
    #: The proto-sound as the linguist writes it: no segment for ∅, and None if it is left open.
    segments: Word | None
    context: str = ""
    #: None if the linguist typed the row. Each of its reflexes is then a regular one, whereas
    #: in a row that fevet wrote all but the first are exceptions.
    written: WrittenPattern | None = None
    #: All its cells, by the names of their columns.
    cells: Mapping[str, str] = field(default_factory=dict, repr=False)
