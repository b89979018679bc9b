"""Where each sound stands in its word, as small numbers by which correspondences are counted."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from fevet.corpus.sets import Form
from fevet.phonology.prosody import Prosody, Stress, Syllable, syllables


class Role(IntEnum):
    """What a sound is in its syllable."""

    ONSET, OPEN_NUCLEUS, CLOSED_NUCLEUS, CODA = range(4)


class SyllablePlace(IntEnum):
    """A syllable's place in its word. The first four are for words without marks of stress."""

    ONLY, FIRST, MIDDLE, LAST = range(1, 5)
    INITIAL, PRETONIC, COUNTERTONIC, TONIC, POSTTONIC, FINAL = range(5, 11)


#: These bits describe a sound's place among the morphemes. In a word of one morpheme, none is set.
STARTS, ENDS, AFTER_BOUNDARY, BEFORE_BOUNDARY, BRACKETED = MORPHEME_BITS = 1, 2, 4, 8, 16


def _syllable_place(number: int, word: Sequence[Syllable]) -> SyllablePlace:
    first, last = number == 0, number == len(word) - 1
    tonic = next((i for i, syllable in enumerate(word) if syllable.stress == Stress.PRIMARY), None)
    if tonic is None and first:
        return SyllablePlace.ONLY if last else SyllablePlace.FIRST
    if tonic is None:
        return SyllablePlace.LAST if last else SyllablePlace.MIDDLE
    if word[number].stress == Stress.PRIMARY:
        return SyllablePlace.TONIC
    if word[number].stress:
        return SyllablePlace.COUNTERTONIC
    if number < tonic:
        return SyllablePlace.INITIAL if first else SyllablePlace.PRETONIC
    return SyllablePlace.FINAL if last else SyllablePlace.POSTTONIC


@lru_cache(maxsize=2**16)
def in_syllables(shape: str, prosody: Prosody) -> tuple[int, ...]:
    """A number for each sound, which combines its syllable's place with its role there."""
    word, found = syllables(shape, prosody), []
    for number, syllable in enumerate(word):
        nucleus = Role.CLOSED_NUCLEUS if syllable.closed else Role.OPEN_NUCLEUS
        for at in range(syllable.start, syllable.end):
            role = (
                Role.ONSET if at < syllable.nucleus else nucleus if shape[at] in "a¹" else Role.CODA
            )
            found.append(_syllable_place(number, word) * len(Role) + role)
    return tuple(found)


def in_morphemes(form: Form) -> list[int]:
    """For each sound, the `MORPHEME_BITS` that apply to it."""
    cuts = form.boundaries
    return [
        STARTS * (at in cuts)
        + ENDS * (at + 1 in cuts)
        + AFTER_BOUNDARY * any(cut <= at for cut in cuts)
        + BEFORE_BOUNDARY * any(cut > at for cut in cuts)
        + BRACKETED * (at in form.bracketed)
        for at in range(len(form.sounds))
    ]
