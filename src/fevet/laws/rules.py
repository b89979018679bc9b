"""A sound law as a rule, and how it is written."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from fevet.corpus.sets import Word
from fevet.laws.seats import Seating
from fevet.phonology.classes import EDGE, SHORT, Inventory

NOTHING = "∅"
#: Any number of consonants; anything at all, short of a tone; any one sound; the start of a
#: syllable in a language with tones.
CONSONANTS, STRETCH, ANY, SYLLABLE = "C₀", "…", "X", "$"
_RESERVED = {*SHORT, ANY, CONSONANTS, "0", "zero"}
_PUNCTUATION = re.compile(r'[\s,|/>→_#$%…*"“\[\](){}=]|^C[0₀]|\.\.\.')


@dataclass(frozen=True)
class Place:
    """One place in a context."""

    #: The alternatives as they are written.
    terms: tuple[str, ...]
    #: The sounds that may stand here, with EDGE if the word may end here.
    members: frozenset[str]
    #: Whether it stands for any number of them.
    repeated: bool = False
    #: The named classes among the terms.
    classes: tuple[tuple[str, frozenset[str]], ...] = ()


@dataclass(frozen=True)
class Context:
    """What stands before and after a sound in the ancestor. Both sides read left to right."""

    left: tuple[Place, ...] = ()
    right: tuple[Place, ...] = ()
    #: Conditions on the sound's own syllable, of which one must hold.
    seatings: tuple[Seating, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.left or self.right or self.seatings)

    def __str__(self) -> str:
        sides = [*_side(self.left), "_", *_side(self.right)] if self.left or self.right else []
        return " ".join([*sides, " or ".join(map(str, self.seatings))]).strip()


@dataclass(frozen=True)
class Rule:
    #: Each source with its outcome. The empty word is the source of an insertion, and the
    #: outcome of a loss.
    changes: tuple[tuple[Word, Word], ...]
    context: Context = Context()
    #: The classes that the sources and the outcomes form, if they have a name.
    names: tuple[str, str] = ("", "")
    #: Where it stands in a file of rules.
    line: int = field(default=0, compare=False)

    @property
    def changes_nothing(self) -> bool:
        return all(source == outcome for source, outcome in self.changes)

    def source(self, star: str = "*") -> str:
        if self.names[0] and len(self.changes[0][0]) > 1:  # A run of classes, as it was typed.
            return self.names[0]
        return _named(self.names[0], [written(word, star) for word, _ in self.changes])

    def outcome(self) -> str:
        outcomes = [written(word) for _, word in self.changes]
        return outcomes[0] if len(set(outcomes)) == 1 else _named(self.names[1], outcomes)

    def text(self, star: str = "*") -> str:
        slash = "/ " if self.context.left or self.context.right else ""
        return f"{self.source(star)} > {self.outcome()} {slash}{self.context}".rstrip()


def symbol(sound: str) -> str:
    """A sound as a rule spells it: in quotes if it could be taken for the notation's own."""
    text = unicodedata.normalize("NFC", sound)
    return (
        '"' + text.replace('"', '""') + '"'
        if text in _RESERVED or _PUNCTUATION.search(text)
        else text
    )


def written(word: Word, star: str = "") -> str:
    """A star shows well enough that *T is a sound, and not the class of tones."""
    symbols = [
        s if star and not i and s in _RESERVED - {CONSONANTS} else symbol(s)
        for i, s in enumerate(word)
    ]
    return star + " ".join(symbols) if word else NOTHING


def sound_place(sound: str) -> Place:
    return Place((symbol(sound),), frozenset({sound}))


def class_place(name: str, members: Iterable[str]) -> Place:
    sounds = frozenset(members)
    if name in SHORT:
        return Place((name,), sounds)
    return Place((f"[{name}]",), sounds, classes=((name, sounds),))


def either(places: Sequence[Place]) -> Place:
    terms = tuple(dict.fromkeys(term for place in places for term in place.terms))
    members = frozenset().union(*(place.members for place in places))
    return Place(terms, members, classes=sum((place.classes for place in places), ()))


def special(term: str, inventory: Inventory) -> Place:
    """The place that one of the notation's own signs stands for."""
    sounds = inventory.vowels | inventory.consonants
    members = {
        "#": frozenset({EDGE}),
        SYLLABLE: inventory.tones | {EDGE},
        CONSONANTS: inventory.consonants | inventory.tones,
        STRETCH: sounds,
        ANY: sounds,
    }
    return Place((term,), members[term], repeated=term in (CONSONANTS, STRETCH))


def classes_in(rules: Iterable[Rule]) -> dict[str, frozenset[str]]:
    """The named classes that the rules' contexts use, with their sounds."""
    places = (place for rule in rules for place in (*rule.context.left, *rule.context.right))
    return dict(
        sorted({name: sounds for place in places for name, sounds in place.classes}.items())
    )


def _named(name: str, members: Sequence[str]) -> str:
    return f"{name} ({', '.join(members)})" if name else ", ".join(members)


def _side(places: Sequence[Place]) -> list[str]:
    """Alternatives need braces only beside another place."""
    return [
        "{" + text + "}" if len(place.terms) > 1 and len(places) > 1 else text
        for place in places
        for text in [", ".join(place.terms)]
    ]
