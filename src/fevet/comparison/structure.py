"""Where each sound stands in its word, as small numbers by which correspondences are counted."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from fevet.corpus.sets import Form
from fevet.phonology.prosody import Prosody, Stress, Syllable, syllables


class Role(IntEnum):
    """In the syllable."""

    ONSET, OPEN_NUCLEUS, CLOSED_NUCLEUS, CODA = range(4)


class Seat(IntEnum):
    """A syllable's place in a word without marks of stress, and then in one with them."""

    ONLY, FIRST, MIDDLE, LAST = range(1, 5)
    INITIAL, PRETONIC, COUNTERTONIC, TONIC, POSTTONIC, FINAL = range(5, 11)


#: The bits of a sound's place among the morphemes. One in a simple word has none.
STARTS, ENDS, AFTER_BOUNDARY, BEFORE_BOUNDARY, BRACKETED = MORPHEME_BITS = 1, 2, 4, 8, 16


def _seat(number: int, word: Sequence[Syllable]) -> Seat:
    first, last = number == 0, number == len(word) - 1
    tonic = next((i for i, own in enumerate(word) if own.stress == Stress.PRIMARY), None)
    if tonic is None:
        return (Seat.ONLY if last else Seat.FIRST) if first else Seat.LAST if last else Seat.MIDDLE
    if word[number].stress:
        return Seat.TONIC if word[number].stress == Stress.PRIMARY else Seat.COUNTERTONIC
    if number < tonic:
        return Seat.INITIAL if first else Seat.PRETONIC
    return Seat.FINAL if last else Seat.POSTTONIC


@lru_cache(maxsize=2**16)
def in_syllables(shape: str, prosody: Prosody) -> tuple[int, ...]:
    """For each sound: its syllable's seat times the number of roles, plus its role."""
    word, found = syllables(shape, prosody), []
    for number, own in enumerate(word):
        nucleus = Role.CLOSED_NUCLEUS if own.closed else Role.OPEN_NUCLEUS
        for at in range(own.start, own.end):
            role = Role.ONSET if at < own.nucleus else nucleus if shape[at] in "a¹" else Role.CODA
            found.append(_seat(number, word) * len(Role) + role)
    return tuple(found)


def in_morphemes(form: Form) -> list[int]:
    cuts = form.boundaries
    return [
        STARTS * (at in cuts)
        + ENDS * (at + 1 in cuts)
        + AFTER_BOUNDARY * any(cut <= at for cut in cuts)
        + BEFORE_BOUNDARY * any(cut > at for cut in cuts)
        + BRACKETED * (at in form.bracketed)
        for at in range(len(form.sounds))
    ]
