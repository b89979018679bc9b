"""Stress and syllables: what a word's marks say, and what a syllabifier adds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from fevet.phonology.classes import Traits
from fevet.phonology.notation import SYLLABLE_BREAK, normalise, unglue
from fevet.util.quiet import import_syllabifier

PRIMARY, SECONDARY = "ˈ", "ˌ"
#: A mark before a sound, where LingPy's apostrophe is one too, or a mark after it.
_MARK = re.compile(r"^\*?(?:[^/]*/)??([ˈˌ]|'(?=\w))|([ˈˌ])")


class Prosody(NamedTuple):
    """A word's marks, each as the number of sounds before it."""

    primary: tuple[int, ...] = ()
    secondary: tuple[int, ...] = ()
    syllables: tuple[int, ...] = ()


UNMARKED = Prosody()


def stress_mark(token: str) -> tuple[str, bool]:
    """A segment's stress mark, or "", and whether it stands before the sound."""
    if not (match := _MARK.search(token)):
        return "", True
    return (match[1] or match[2]).replace("'", PRIMARY), bool(match[1])


@lru_cache(maxsize=2**14)
def _is_marked(token: str) -> bool:
    return token == SYLLABLE_BREAK or bool(stress_mark(token)[0])


def prosody_of(tokens: Sequence[str]) -> Prosody:
    """The marks among some segments: `ˈt a`, `t ˈa`, `ˈ t a`, `t ˈa/a` and `t a . t a`."""
    if not any(map(_is_marked, tokens)):
        return UNMARKED
    found: dict[str, list[int]] = {PRIMARY: [], SECONDARY: [], SYLLABLE_BREAK: [], "": []}
    before = 0
    for token in unglue(tokens):
        mark, leads = (token, True) if token == SYLLABLE_BREAK else stress_mark(token)
        found[mark].append(before + (not leads))
        before += bool(normalise(token))
    breaks = (at for at in found[SYLLABLE_BREAK] if 0 < at < before)
    return Prosody(tuple(found[PRIMARY]), tuple(found[SECONDARY]), tuple(breaks))


class Stress(IntEnum):
    NONE, SECONDARY, PRIMARY = range(3)


class Syllable(NamedTuple):
    """The sounds from `start` to `end`. One without a vowel has its first sound as its nucleus."""

    start: int
    nucleus: int
    end: int
    closed: bool
    stress: Stress


def sonority(own: Traits) -> str:
    """A plain sound that is as sonorous. The syllabifier knows no cover symbols."""
    for trait, sound in (("T", "¹"), ("V", "a"), ("glide", "j")):
        if trait in own:
            return sound
    if "son" in own:
        return "n" if "nas" in own else "l"
    return "s" if "cont" in own else "t"


@lru_cache(maxsize=2**12)
def _first_syllable(shape: str) -> int:
    return len(next(iter(import_syllabifier().syllables(list(shape), max_vowels=1))))


def _breaks(shape: str) -> Iterator[int]:
    """One between any two vowels. The syllabifier loses count of them in a longer stretch."""
    for first, second in pairwise(at for at, sound in enumerate(shape) if sound == "a"):
        if (tone := shape.rfind("¹", first, second)) >= 0:
            yield tone + 1
        else:
            yield first + _first_syllable(shape[first : second + 1])


def _starts(shape: str, prosody: Prosody) -> Iterable[int]:
    """A stress mark before a consonant starts a syllable, and may correct the syllabifier."""
    marked = [at for at in (*prosody.primary, *prosody.secondary) if shape[at : at + 1] != "a"]
    marked = [at for at in marked if "a" in shape[at:] and "a" in shape[:at]]
    if prosody.syllables:
        return {0, *prosody.syllables, *marked}
    found = _breaks(shape)
    apart = (at for at in found if all("a" in shape[min(at, m) : max(at, m)] for m in marked))
    return {0, *marked, *apart}


@lru_cache(maxsize=2**16)
def syllables(shape: str, prosody: Prosody = UNMARKED) -> tuple[Syllable, ...]:
    """Those of a word, given the `sonority` of each of its sounds."""
    starts = sorted(_starts(shape, prosody))
    stresses = {
        vowel if (vowel := shape.find("a", at)) >= 0 else shape.rfind("a"): level
        for level, marks in (
            (Stress.SECONDARY, prosody.secondary),
            (Stress.PRIMARY, prosody.primary),
        )
        for at in marks
    }
    found = []
    for start, end in zip(starts, [*starts[1:], len(shape)], strict=True):
        nucleus = max(start, shape.find("a", start, end))
        stress = max(stresses.get(at, Stress.NONE) for at in range(start, end))
        found.append(
            Syllable(start, nucleus, end, shape[start:end].rstrip("¹")[-1:] != "a", stress)
        )
    return tuple(found)
