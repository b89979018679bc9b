"""Where a sound stands in the chart of an inventory."""

from collections.abc import Iterable
from typing import NamedTuple

from fevet.phonology.classes import Inventory

#: For consonants and for vowels: the rows and the columns, each as the class that it holds.
_CONSONANTS = (
    ("stops", "affricates", "fricatives", "nasals", "liquids", "glides"),
    ("labials", "dentals", "palatals", "velars", "uvulars", "glottals"),
)
_VOWELS = ("high", "mid", "low", "diphthongs"), ("front", "central", "back")
_SECONDARY_ARTICULATIONS = "ˀˤˁʲˠʷ"
CONSONANTS, VOWELS, OTHERS = "Consonants", "Vowels", "Others"
#: Each chart's rows and columns.
CHARTS = {CONSONANTS: _CONSONANTS, VOWELS: _VOWELS, OTHERS: (("tones", "symbols"), ("",))}


class Cell(NamedTuple):
    chart: str
    row: str
    column: str


def cell_of(sound: str, inventory: Inventory) -> Cell:
    """A sound stands beside its plain counterpart, so that ˀk and kʲ are velars.

    >>> from fevet.phonology.features import Sounds
    >>> {cell_of(sound, Inventory([], Sounds())).column for sound in ("k", "ˀk", "kʲ")}
    {'velars'}
    """
    sound = sound.strip(_SECONDARY_ARTICULATIONS) or sound
    traits = inventory.traits(sound)

    def first(classes: Iterable[str], otherwise: str) -> str:
        return next((name for name in classes if inventory.belongs(sound, name)), otherwise)

    if "T" in traits or "known" not in traits:
        return Cell(OTHERS, "tones" if "T" in traits else "symbols", "")
    if "V" in traits:
        column = "front" if "front" in traits else "back" if "back" in traits else "central"
        return Cell(
            VOWELS,
            first(("diphthongs", "high", "low"), "mid"),
            "central" if sound[0] == "a" else column,
        )
    rows, columns = _CONSONANTS
    manner = first(rows, "fricatives" if "cont" in traits else "stops")
    place = "palatals" if "glide" in traits else "dentals" if "cor" in traits else "glottals"
    return Cell(CONSONANTS, manner, first(columns, place))
