"""The 39 SoundVectors features of a sound, from linse's table or from a CLTS clone."""

import unicodedata
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from linse.util import get_CLTS
from soundvectors import FeatureBundle, SoundVectors

from fevet.errors import FevetError
from fevet.phonology.notation import is_tone, normalise, parts

FEATURES = tuple(field.name for field in FeatureBundle.fields())
#: Values are 1 (present), -1 (absent) and 0 (not applicable).
Vector = tuple[int, ...]
#: The vector of a symbol that is no known sound.
UNKNOWN: Vector = (0,) * len(FEATURES)
CONSONANT, VOWEL, TONE, OTHER = range(4)

# The word that CLTS adds to a sound's name for each mark. "" marks carry no feature.
_AFTER = {
    "ː": "long",
    "ˑ": "mid-long",
    "ʰ": "aspirated",
    "ʱ": "breathy",
    "ʷ": "labialized",
    "ʲ": "palatalized",
    "ˠ": "velarized",
    "ˤ": "pharyngealized",
    "ˁ": "pharyngealized",
    "ˀ": "glottalized",
    "ʼ": "ejective",
    "ᶣ": "labio-palatalized",
    "˞": "rhotacized",
    "ⁿ": "with-nasal-release",
    "ˡ": "with-lateral-release",
    "\u0303": "nasalized",
    "\u0325": "devoiced",
    "\u030a": "devoiced",
    "\u032c": "revoiced",
    "\u0324": "breathy",
    "\u0330": "creaky",
    "\u0329": "syllabic",
    "\u030d": "syllabic",
    "\u032f": "non-syllabic",
    "\u0311": "non-syllabic",
    "\u031a": "unreleased",
    "\u0306": "ultra-short",
    "\u0308": "centralized",
    "\u033d": "mid-centralized",
    "\u031d": "raised",
    "\u031e": "lowered",
    "\u031f": "advanced",
    "\u0320": "retracted",
    "\u0331": "retracted",
    "\u0318": "advanced-tongue-root",
    "\u0319": "retracted-tongue-root",
    "\u0339": "more-rounded",
    "\u031c": "less-rounded",
    "\u033a": "apical",
    "\u033b": "laminal",
    "\u0348": "strong",
    "\u0353": "with-frication",
    **dict.fromkeys("\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u032a\u0323\u0349", ""),
}
_BEFORE = {
    "ˀ": "pre-glottalized",
    "ʰ": "pre-aspirated",
    "ʱ": "pre-aspirated",
    "ʷ": "pre-labialized",
    "ʲ": "pre-palatalized",
    **dict.fromkeys("ⁿᵐᵑᶮᶯᶬ", "pre-nasalized"),
}
_PITCHES = str.maketrans("˩˨˧˦˥12345₁₂₃₄₅", "¹²³⁴⁵" * 3)
# Apostrophes of practical spellings, and the Chinese tone classes: level, rising, falling, short.
_STAND_INS = {**dict.fromkeys("'’‘ʻʼ", "ʔ"), "平": "³³", "上": "³⁵", "去": "⁵¹", "入": "³"}


@cache
def sound_names() -> dict[str, str]:
    """CLTS names by normalised grapheme. Capitals are cover symbols here, never sounds."""
    names: dict[str, str] = {}
    for grapheme, name in get_CLTS()[1].items():
        sound = normalise(grapheme)
        if sound and name and not any(c.isupper() for c in sound) and "unspecified" not in name:
            exact = sound == unicodedata.normalize("NFD", grapheme)
            if exact or sound not in names:
                names[sound] = name
    return names


def _name(sound: str) -> str | None:
    """A CLTS name: from the table, as a diphthong, or by peeling off one mark."""
    if sound in sound_names():
        return sound_names()[sound]
    if not 1 < len(sound) <= 12:
        return None
    letters = [i for i, c in enumerate(sound) if c not in _AFTER and c not in _BEFORE]
    if len(letters) == 2:
        halves = [_name(sound[: letters[1]]) or "", _name(sound[letters[1] :]) or ""]
        if all(half.endswith(" vowel") for half in halves):
            first, second = (half.removesuffix(" vowel") for half in halves)
            return f"from {first} to {second} diphthong"
    marks = [(0, _BEFORE[sound[0]])] if sound[0] in _BEFORE else []
    marks += [(i, _AFTER[c]) for i, c in reversed(list(enumerate(sound))) if i and c in _AFTER]
    for i, word in marks[:1]:
        if rest := _name(sound[:i] + sound[i + 1 :]):
            if rest.startswith("from "):
                return f"from {word} {rest[5:]}" if word else rest
            return f"{word} {rest}".strip()
    return None


def _known_ways(sound: str) -> list[str]:
    """The CLTS sounds that together describe one that CLTS cannot name."""
    if sound in _STAND_INS:
        return [_STAND_INS[sound]]
    tone = sound.translate(_PITCHES)
    if tone.isdigit() or is_tone(tone):
        if tone.strip("¹²³⁴⁵"):  # The name of a tone class says nothing of its pitch.
            return ["⁰"]
        return [tone if len(tone) < 4 else tone[:2] + tone[-1]]
    half = sound[: len(sound) // 2]
    if half * 2 == sound:
        return [half + "ː"]
    letters = [i for i, c in enumerate(sound) if c not in _AFTER and c not in _BEFORE]
    if len(letters) == 3:
        glides = [sound[: letters[2]], sound[letters[1] :]]
        if all((_name(glide) or "").endswith("diphthong") for glide in glides):
            return glides
    return []


@cache
def _of_name(name: str) -> Vector:
    return tuple(SoundVectors().get_vec(name))


def _merge(vectors: Sequence[Vector]) -> Vector:
    """A group has every feature that one of its parts has."""
    return tuple(1 if 1 in values else min(values) for values in zip(*vectors, strict=True))


class Sounds:
    """Feature vectors for any segment. With `clts`, pyclts names the sounds instead of linse."""

    def __init__(self, clts: str | Path | None = None) -> None:
        self._clts, self._bipa = clts, _load_bipa(Path(clts)) if clts else None
        self._cache: dict[str, Vector] = {}
        self.origin = "pyclts" if clts else "linse"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy loads CLTS anew, which cannot be pickled."""
        return type(self), (self._clts,), {"_cache": self._cache}

    def __getitem__(self, segment: str) -> Vector:
        if segment not in self._cache:
            vectors = [self._vector(part) for part in parts(normalise(segment))]
            self._cache[segment] = UNKNOWN if UNKNOWN in vectors else _merge(vectors)
        return self._cache[segment]

    def with_stand_ins(self, stand_ins: Mapping[str, Vector]) -> "Sounds":
        """A copy in which some symbols have other features."""
        other = copy(self)
        other._cache = {**self._cache, **stand_ins}
        return other

    def matrix(self, segments: Sequence[str]) -> np.ndarray:
        """The vectors as rows: int8 [segments, 39]."""
        return np.array([self[s] for s in segments], dtype=np.int8).reshape(-1, len(FEATURES))

    def nearest(self, vector: np.ndarray, preferred: str) -> str:
        """The CLTS sound nearest to a vector: `preferred` if none is nearer, else the simplest."""
        sounds, matrix = self._catalogue
        vector = np.where(np.abs(vector) > 1, 0, vector)[None]
        distance = distances(vector, matrix)[0]
        tied = distances(vector, self.matrix([preferred]))[0, 0] <= distance.min()
        return preferred if tied else sounds[distance.argmin()]

    @cached_property
    def _catalogue(self) -> tuple[list[str], np.ndarray]:
        by_name: dict[str, str] = {}
        for sound in sorted(sound_names(), key=len):
            by_name.setdefault(sound_names()[sound], sound)
        sounds = [sound for sound in by_name.values() if self[sound] != UNKNOWN]
        return sounds, self.matrix(sounds)

    def _vector(self, sound: str) -> Vector:
        if not sound or any(c.isupper() for c in sound):
            return UNKNOWN
        if (vector := self._named(sound)) != UNKNOWN:
            return vector
        vectors = [self._named(way) for way in _known_ways(sound)]
        return _merge(vectors) if vectors and UNKNOWN not in vectors else UNKNOWN

    def _named(self, sound: str) -> Vector:
        try:
            name = (self._bipa is not None and self._bipa[sound].name) or _name(sound)
            return _of_name(name) if name else UNKNOWN
        except (ValueError, KeyError):
            return UNKNOWN


def _load_bipa(path: Path) -> Any:
    from pyclts import CLTS

    try:
        return CLTS(path).bipa
    except Exception as error:  # pyclts has no error class of its own.
        raise FevetError(
            f"{path} is not a CLTS folder ({error}). Give --clts a clone of "
            "github.com/cldf-clts/clts, or leave the option out."
        ) from error


def distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The paper's distance between all rows of two feature matrices.

    Plus against minus costs 1, and either against "not applicable" costs 2.
    """
    plus, minus, neither = (np.equal(first, v).astype(np.float32) for v in (1, -1, 0))
    plus2, minus2, neither2 = (np.equal(second.T, v).astype(np.float32) for v in (1, -1, 0))
    return plus @ minus2 + minus @ plus2 + 2 * (neither @ (1 - neither2) + (1 - neither) @ neither2)


def classes(vectors: np.ndarray) -> np.ndarray:
    """CONSONANT, VOWEL, TONE or OTHER for each row of a feature matrix."""
    syllabic, tone = (vectors[:, FEATURES.index(name)] for name in ("syl", "hitone"))
    return np.select([tone != 0, syllabic == 1, syllabic == -1], [TONE, VOWEL, CONSONANT], OTHER)
