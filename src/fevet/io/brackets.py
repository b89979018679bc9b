"""The sounds that an author bracketed off in a form, as in `ma(k)a`, `ta-[ri]` or `a[sS]a`."""

import unicodedata
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from fevet.phonology.notation import Word

_OPENING, _CLOSING = "([{⟨", ")]}⟩"
_BRACKETS = frozenset(_OPENING + _CLOSING)


def _letters(text: str) -> list[str]:
    return [x for x in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(x)]


def _inside(letters: Sequence[str]) -> list[bool]:
    depth, inside = 0, []
    for letter in letters:
        depth += letter in _OPENING
        inside.append(depth > 0)
        depth = max(0, depth - (letter in _CLOSING))
    return inside


def bracketed(written: str, word: Word) -> tuple[int, ...]:
    """The positions of the sounds in brackets, among the segments or in the written form."""
    if _BRACKETS.isdisjoint(written) and _BRACKETS.isdisjoint("".join(word)):
        return ()
    flags = _flags(written, word)
    return () if all(flags) else tuple(i for i, flag in enumerate(flags) if flag)


def _flags(written: str, word: Word) -> list[bool]:
    bare = [sound.strip("<>") for sound in word]  # Lexibank writes an unknown symbol as <<[>>.
    if not _BRACKETS.isdisjoint(bare):
        return _inside([sound if sound in _BRACKETS else "." for sound in bare])
    if not written:
        return [False] * len(word)
    letters = _letters(written)
    kept = [(x, inside) for x, inside in zip(letters, _inside(letters), strict=True) if x.isalpha()]
    spelling, inside = [x for x, _ in kept], [flag for _, flag in kept]
    owners = [i for i, sound in enumerate(word) for _ in _letters(sound)]
    spoken = [letter for sound in word for letter in _letters(sound)]
    outside = [letter for letter, flag in kept if not flag]
    if Levenshtein.distance(outside, spoken) <= Levenshtein.distance(spelling, spoken):
        return [False] * len(word)  # The segments leave that material out already.
    flags = [False] * len(word)
    for block in Levenshtein.opcodes(spelling, spoken):
        if block.tag in ("equal", "replace"):
            for step in range(block.dest_end - block.dest_start):
                flags[owners[block.dest_start + step]] |= inside[block.src_start + step]
    return flags
