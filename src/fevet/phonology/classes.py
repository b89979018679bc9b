"""Natural classes under the names that handbooks give them, such as "voiceless stops"."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import combinations

from fevet.phonology.features import FEATURES, Sounds, distances
from fevet.phonology.notation import Word

#: The edge of a word, among the sounds that a condition accepts.
EDGE = ""
#: The features that a sound has, and its kind: "C", "V" or "T" (a tone).
Traits = frozenset[str]
Test = Callable[[Traits], bool]


def _test(wanted: str, unwanted: str = "") -> Test:
    has, lacks = set(wanted.split()), set(unwanted.split())
    return lambda traits: has <= traits and not lacks & traits


def _either(*tests: Test) -> Test:
    return lambda traits: any(test(traits) for test in tests)


NOUNS: dict[str, Test] = {
    "vowels": _test("V"),
    "consonants": _test("C"),
    "tones": _test("T"),
    "stops": _test("C known", "son cont delrel laryngeal"),
    "affricates": _test("C delrel", "son"),
    "fricatives": _test("C cont", "son laryngeal"),
    "nasals": _test("C son nas"),
    "liquids": _test("C son cor", "nas glide"),
    "glides": _test("C glide"),
    "obstruents": _test("C known", "son"),
    "sonorants": _test("C son"),
    "sibilants": _test("C strid cor"),
    "labials": _either(_test("C lab"), _test("C glide round")),
    "coronals": _test("C cor", "glide"),
    "dentals": _test("C cor ant"),
    "palatals": _test("C cor distr", "ant"),
    "velars": _test("C dorsal", "cor glide lo"),
    "uvulars": _test("C dorsal lo"),
    "glottals": _test("C laryngeal"),
    "diphthongs": _test("V gliding"),
}
ADJECTIVES: dict[str, Test] = {
    "voiced": _test("C voi"),
    "voiceless": _test("C known", "voi"),
    "aspirated": _test("C sg"),
    "unaspirated": _test("C known", "sg"),
    "glottalised": _test("cg", "laryngeal"),
    "labialised": _test("C round", "glide"),
    "prenasalised": _test("C nas", "son"),
    "long": _test("long"),
    "short": _test("known", "long gliding T"),
    "high": _test("V hi"),
    "mid": _test("V known", "hi lo"),
    "low": _test("V lo"),
    "non-high": _test("V known", "hi"),
    "non-low": _test("V known", "lo"),
    "front": _test("V front", "lo"),
    "back": _test("V back"),
    "non-front": _either(_test("V known", "front"), _test("V lo")),
    "rounded": _test("V round"),
    "unrounded": _test("V known", "round"),
    "tense": _test("V tense"),
    "lax": _test("V known", "tense"),
    "nasalised": _test("V nas"),
    "oral": _test("V known", "nas"),
}
SHORT = {"V": "vowels", "C": "consonants", "T": "tones"}
#: The features that handbooks name: each with its trait, and a class that it decides about.
DISTINCTIVE = {
    "consonantal": ("cons", "stops"),
    "syllabic": ("syl", "stops"),
    "sonorant": ("son", "nasals"),
    "continuant": ("cont", "stops"),
    "delrel": ("delrel", "stops"),
    "strident": ("strid", "stops"),
    "lateral": ("lat", "stops"),
    "nasal": ("nas", "nasals"),
    "voice": ("voi", "voiced"),
    "aspirated": ("sg", "aspirated"),
    "labial": ("lab", "labials"),
    "coronal": ("cor", "labials"),
    "dorsal": ("dorsal", "labials"),
    "anterior": ("ant", "labials"),
    "high": ("hi", "high"),
    "low": ("lo", "high"),
    "back": ("back", "back"),
    "front": ("front", "back"),
    "round": ("round", "rounded"),
    "tense": ("tense", "tense"),
    "long": ("long", "long"),
}
_FEATURE_NAMES = {trait: name for name, (trait, _) in DISTINCTIVE.items()} | {
    "voiced": "voice",
    "rounded": "round",
    "atr": "tense",
}
#: A class that has only these features is one of vowels.
_OF_VOWELS = {"high", "low", "back", "front", "round", "tense"}
_NAMED = NOUNS | ADJECTIVES
_TESTS = _NAMED | {
    sign + name: _test(trait) if sign == "+" else _test("known", f"{trait} T")
    for name, (trait, _) in DISTINCTIVE.items()
    for sign in "+-"
}
_TESTS |= {
    "+front": _test("front", "lo"),
    "-front": _either(_test("known", "front T"), _test("lo")),
}
_GLIDING = {"backshift", "frontshift", "opening", "closing", "centering"}
#: Two changes are alike if they switch the same of these, at whatever place of articulation.
_MANNER = {"V", "C", "son", "cont", "delrel", "nas", "voi", "sg", "cg", "long", "round", "gliding"}
_QUALITY = {"hi", "lo", "front", "back", "tense"}
_CONSONANT_ORDER = [
    ["stops", "affricates", "fricatives", "glottals", "nasals", "liquids", "glides"],
    ["voiceless"],
    ["labials", "dentals", "coronals", "velars"],
]
_VOWEL_ORDER = [["short", "long"], ["front", "low", "unrounded"], ["high", "mid"]]
#: A change to a class leaves a sound as it is in each of these that the class does not name.
_DIMENSIONS = [
    ["stops", "affricates", "fricatives", "nasals", "liquids", "glides"],
    ["voiced", "voiceless", "nasals", "liquids", "glides"],
    ["labials", "dentals", "palatals", "velars", "uvulars", "glottals"],
    ["high", "mid", "low", "non-high", "non-low"],
    ["front", "back", "non-front"],
    ["rounded", "unrounded"],
    ["long", "short"],
]
_PLAIN_SOUNDS = "pbtdcɟkgqɢɸβfvθðszʃʒxɣmnɲŋiyeøɛɨəauoɔ"


#: The few classes by which contexts are counted. A sound is in the first that it fits.
_BROAD = (
    *(_test("T"), _test("V front", "lo"), _test("V round"), _test("V")),
    *(_test("nas"), _test("son"), _test("voi"), _test("C")),
)


def traits(sound: str, vector: Iterable[int]) -> Traits:
    """The features that a sound has. One without any is a vowel if it looks like one."""
    values = dict(zip(FEATURES, vector, strict=True))
    has, known = {name for name, value in values.items() if value == 1}, any(values.values())
    vowel = "syl" in has if known else sound == "V" or sound[:1].lower() in {*"aeiou"}
    has.add("T" if values["hitone"] or sound.isdigit() else "V" if vowel else "C")
    has |= {"known"} if known else set()
    has |= {"gliding"} if has & _GLIDING else set()
    has |= {"glide"} if {"C", "son"} <= has and not has & {"cons", "ant"} else set()
    return frozenset(has)


def broad_class(sound_traits: Traits) -> int:
    """The number of a sound's broad class, from 1. An unknown sound has 0."""
    return (
        next(i for i, test in enumerate(_BROAD, 1) if test(sound_traits))
        if "known" in sound_traits
        else 0
    )


def class_words(name: str) -> list[str] | None:
    """The adjectives, nouns and features of a class's name. None if it is no such name."""
    words = SHORT.get(name, name).casefold().replace("ized", "ised").split()
    words = [re.sub(r"(?<=^[+-]).*", lambda x: _FEATURE_NAMES.get(x[0], x[0]), w) for w in words]
    if words and all(word[0] in "+-" and word[1:] in _OF_VOWELS for word in words):
        words.append("vowels")
    nasal = "nasalised" if words[-1:] in (["vowel"], ["vowels"]) else "nasals"
    words = [{"nasal": nasal, "geminate": "long", "geminates": "long"}.get(w, w) for w in words]
    found = [word if word in _TESTS else f"{word}s" for word in words]
    return found if found and all(word in _TESTS for word in found) else None


class Inventory:
    """The sounds of one language, and the classes that they form."""

    def __init__(self, words: Iterable[Word], features: Sounds) -> None:
        self.sounds = tuple(sorted({sound for word in words for sound in word}))
        self._features = features
        self._traits: dict[str, Traits] = {}
        self._ranks: dict[str, tuple[object, ...]] = {}
        self.vowels, self.consonants, self.tones = map(self.members, "VCT")

    def with_sounds(self, words: Iterable[Word]) -> "Inventory":
        sounds = set(self.sounds).union(*words)
        return self if len(sounds) == len(self.sounds) else Inventory([(*sounds,)], self._features)

    def traits(self, sound: str) -> Traits:
        if sound not in self._traits:
            self._traits[sound] = traits(sound, self._features[sound])
        return self._traits[sound]

    def kind(self, sound: str) -> str:
        """One of "C", "V" and "T"."""
        (kind,) = self.traits(sound).intersection(SHORT)
        return kind

    def rank(self, sound: str) -> tuple[object, ...]:
        """Its place in a handbook's table: by manner and place, then the vowels, then the tones."""
        if sound not in self._ranks:
            sound_traits = self.traits(sound)
            order = _VOWEL_ORDER if "V" in sound_traits else _CONSONANT_ORDER
            rows = [
                next((i for i, w in enumerate(r) if _TESTS[w](sound_traits)), len(r)) for r in order
            ]
            lax = "V" in sound_traits and "tense" not in sound_traits
            self._ranks[sound] = "CVT".index(self.kind(sound)), *rows, lax, sound
        return self._ranks[sound]

    def ordered(self, sounds: Iterable[str]) -> list[str]:
        return sorted(sounds, key=self.rank)

    def remoteness(self, source: Word, outcome: Word) -> float:
        """How much a change alters: 0 if nothing."""
        if len(source) != 1 or len(outcome) != 1:
            return 0 if source == outcome else 100
        return (source != outcome) + len(self.traits(source[0]) ^ self.traits(outcome[0]))

    def belongs(self, sound: str, name: str) -> bool:
        return all(_TESTS[word](self.traits(sound)) for word in class_words(name) or ())

    def members(self, name: str) -> frozenset[str]:
        if not (tests := [_TESTS[word] for word in class_words(name) or ()]):
            return frozenset()
        return frozenset(s for s in self.sounds if all(test(self.traits(s)) for test in tests))

    @cached_property
    def classes(self) -> dict[str, frozenset[str]]:
        """Every class of two or more sounds, under its simplest name, the simplest first."""
        simple = {word: self.members(word) for word in _NAMED}
        names = {members: short for short in SHORT if len(members := self.members(short))}
        for count in range(3):
            for adjectives in combinations(ADJECTIVES, count):
                for noun in NOUNS if count < 2 else ("vowels", "stops"):
                    members = simple[noun].intersection(*(simple[word] for word in adjectives))
                    if len(members) > 1:
                        ordered = sorted(adjectives, key=lambda word: word not in ("long", "short"))
                        names.setdefault(members, " ".join([*ordered, noun]))
        return {name: members for members, name in names.items()}

    def shift(self, source: Word, outcome: Word) -> tuple[str, ...] | None:
        """The features that a change of one sound switches, if it switches any."""
        if len(source) != 1 or len(outcome) != 1:
            return None
        before, after = self.traits(source[0]), self.traits(outcome[0])
        if "T" in before or "known" not in before & after:
            return None
        switched = (before ^ after) & (_MANNER | _QUALITY if "V" in before else _MANNER)
        if "long" in switched and switched <= {"long", "tense"}:
            switched = frozenset({"long"})
        signs = sorted(("+" if name in after else "-") + name for name in switched)
        return (self.kind(source[0]), *signs) if signs else None

    def nearest(self, sound: str, name: str, among: Collection[str]) -> str | None:
        """What a sound becomes by joining a class, with all else kept: p by "voiced" is b, not m.

        It is one of `among` if possible.
        """
        if self.belongs(sound, name):
            return sound
        named = {DISTINCTIVE[x[1:]][1] if x[0] in "+-" else x for x in class_words(name) or ()}
        kept = [word for group in _DIMENSIONS if named.isdisjoint(group) for word in group]
        marked = [sound + mark for mark in "ːʰʷ\u0303"] + [sound.rstrip("ːʰʷ\u0303")]
        marked += [plain + sound[1:] for plain in _PLAIN_SOUNDS]
        for pool in (among, marked):
            fitting = [
                other
                for other in sorted(set(pool))
                if self.belongs(other, name)
                and all(self.belongs(other, word) == self.belongs(sound, word) for word in kept)
            ]
            if fitting:
                apart = distances(self._features.matrix([sound]), self._features.matrix(fitting))[0]
                return fitting[apart.argmin()] if sum(apart == apart.min()) == 1 else None
        return None
