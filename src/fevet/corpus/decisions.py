"""What a linguist has decided about correspondence patterns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fevet.phonology.notation import Word


@dataclass(frozen=True, eq=False)
class Decided:
    """A row of a table of decisions. It is known by its reflexes, never by its number or place."""

    where: str
    #: By language: its sounds, the commonest first, with "-" for a loss.
    reflexes: Mapping[str, tuple[str, ...]]
    #: The proto-sound as the linguist writes it: no segment for ∅, and None if it is left open.
    segments: Word | None
    context: str = ""
    #: The size of the pattern, if fevet wrote the row. Its rarer reflexes are then exceptions,
    #: whereas in a handbook's row each reflex is a regular one.
    count: int | None = None
    #: All its cells, by the names of their columns.
    cells: Mapping[str, str] = field(default_factory=dict, repr=False)
