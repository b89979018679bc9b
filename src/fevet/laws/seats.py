"""Conditions on the changing sound's own syllable: its stress, and whether it is open."""

import re
from itertools import product
from typing import NamedTuple

from fevet.corpus.sets import Form
from fevet.phonology.classes import Inventory
from fevet.phonology.prosody import Stress, sonority, syllables

STRESSES = {
    "when stressed": {Stress.PRIMARY},
    "when unstressed": {Stress.NONE},
    "under secondary stress": {Stress.SECONDARY},
    "without main stress": {Stress.NONE, Stress.SECONDARY},
}
SYLLABLES = {"in an open syllable": False, "in a closed syllable": True}


class Seat(NamedTuple):
    """What is known about a sound's syllable.

    `stress` is None if the word marks none. `closed` is None for any sound but a vowel.
    """

    stress: Stress | None
    closed: bool | None
    #: The boundaries before the sound and after it: "." of a syllable, and "+" of a morpheme.
    opens: str = ""
    closes: str = ""


SEATS = [Seat(stress, closed) for stress, closed in product((*Stress, None), (False, True, None))]
Seats = tuple[Seat, ...]


def seats_of(form: Form, inventory: Inventory) -> Seats:
    """The seat of each sound. A word of one syllable is stressed, unless marked otherwise."""
    shape = "".join(sonority(inventory.traits(sound)) for sound in form.sounds)
    word_syllables = syllables(shape, form.prosody) if shape else ()
    marked = form.prosody.primary or form.prosody.secondary
    unmarked = Stress.PRIMARY if len(word_syllables) == 1 else None
    starts = {syllable.start for syllable in word_syllables}
    signs = ["." * (at in starts) + "+" * (at in form.boundaries) for at in range(len(shape) + 1)]
    return tuple(
        Seat(
            syllable.stress if marked else unmarked,
            syllable.closed if shape[at] == "a" else None,
            *signs[at : at + 2],
        )
        for syllable in word_syllables
        for at in range(syllable.start, syllable.end)
    )


class Seating(NamedTuple):
    """A rule's condition on the seat: a key of STRESSES, one of SYLLABLES, or both."""

    stress: str = ""
    syllable: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self))

    def accepts(self, seat: Seat) -> bool:
        stress = not self.stress or seat.stress in STRESSES[self.stress]
        return stress and (not self.syllable or seat.closed == SYLLABLES[self.syllable])


_PHRASE = re.compile(
    r"\s+(?:(?:when|if)\s+)?"
    r"(?:(?P<stress>(?:un)?stressed|under secondary stress|without main stress)"
    r"(?:,|\s+and)?\s*)?(?:in\s+(?:an?\s+)?(?P<syllable>open|closed)\s+syllables?)?\s*$",
    re.IGNORECASE,
)


def split_seatings(line: str) -> tuple[str, tuple[Seating, ...]]:
    """Split closing words such as `when stressed in an open syllable` off a typed rule."""
    match = _PHRASE.search(line := line.rstrip())
    if not match or not (match["stress"] or match["syllable"]):
        return line, ()
    stress, syllable = ((match[name] or "").lower() for name in ("stress", "syllable"))
    seating = Seating(
        next((key for key in STRESSES if key.removeprefix("when ") == stress), ""),
        next((key for key in SYLLABLES if syllable and syllable in key), ""),
    )
    rest = line[: match.start()]
    if rest.endswith(" or"):
        rest, others = split_seatings(rest.removesuffix(" or"))
        return rest, (*others, seating)
    return rest.rstrip(" ,/"), (seating,)
