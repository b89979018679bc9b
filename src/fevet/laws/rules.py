"""A sound law as a rule, and how it is written."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from fevet.corpus.sets import Word
from fevet.laws.seats import Seating
from fevet.phonology.classes import EDGE, SHORT, Inventory
from fevet.phonology.prosody import Stress

NOTHING = "∅"
#: Any number of consonants; anything at all, short of a tone; any one sound; the start of a
#: syllable, which a tone shows where there are tones.
CONSONANTS, STRETCH, ANY, SYLLABLE = "C₀", "…", "X", "$"
NOT = "¬"
_RESERVED = {*SHORT, ANY, CONSONANTS, "0", "zero"}
_PUNCTUATION = re.compile(r'[\s,|/>→_#$%…*"“\[\](){}=+¬]|^C[0₀]|\.\.\.|^[.!]|\.$')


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
    #: More alternatives: sounds in a syllable with some stress, the boundaries "." and "+", and
    #: anything that does not fit some place.
    stressed: tuple[tuple[frozenset[str], Stress], ...] = ()
    boundaries: frozenset[str] = frozenset()
    negated: tuple["Place", ...] = ()
    #: If there are any, the place is these in a row, or nothing.
    optional: tuple["Place", ...] = ()

    @property
    def prosodic(self) -> bool:
        """Whether it asks about more than sounds."""
        inner = (*self.negated, *self.optional)
        return bool(self.stressed or self.boundaries) or any(place.prosodic for place in inner)

    @property
    def has_sounds(self) -> bool:
        return bool(self.members - {EDGE} or self.stressed or self.negated)


@dataclass(frozen=True)
class Context:
    """What stands before and after a sound in the ancestor. Both sides read left to right."""

    left: tuple[Place, ...] = ()
    right: tuple[Place, ...] = ()
    #: Conditions on the sound's own syllable, of which one must hold.
    seatings: tuple[Seating, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.left or self.right or self.seatings)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.left + self.right

    def __str__(self) -> str:
        sides = [*in_a_row(self.left), "_", *in_a_row(self.right)] if self.places else []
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
    #: The rules of one stage apply at once, to what the earlier stages have given. From 0.
    stage: int = 0
    #: The layer of the vocabulary that it holds for, if the language has several.
    layer: str = ""

    @property
    def changes_nothing(self) -> bool:
        return all(source == outcome for source, outcome in self.changes)

    @property
    def idle(self) -> bool:
        """Whether it only says, unasked, that a sound stays where no law takes it."""
        return self.changes_nothing and not self.context and not self.line

    def source(self, star: str = "*") -> str:
        if self.names[0] and len(self.changes[0][0]) > 1:  # A run of classes, as it was typed.
            return self.names[0]
        return _named(self.names[0], [written(word, star) for word, _ in self.changes])

    def outcome(self) -> str:
        outcomes = [written(word) for _, word in self.changes]
        return outcomes[0] if len(set(outcomes)) == 1 else _named(self.names[1], outcomes)

    def text(self, star: str = "*") -> str:
        slash = "/ " if self.context.places else ""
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
    """A word as a rule spells it. After a star, *T is clearly a sound and needs no quotes."""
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
    return Place(
        terms,
        members,
        classes=tuple(dict.fromkeys(part for place in places for part in place.classes)),
        stressed=tuple(dict.fromkeys(part for place in places for part in place.stressed)),
        boundaries=frozenset().union(*(place.boundaries for place in places)),
        negated=tuple(dict.fromkeys(part for place in places for part in place.negated)),
    )


def special(term: str, inventory: Inventory) -> Place:
    """The place that one of the notation's own signs stands for."""
    if term in ".+" or (term == SYLLABLE and not inventory.tones):
        return Place((term,), frozenset({EDGE}), boundaries=frozenset(term.replace(SYLLABLE, ".")))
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
    places = (place for rule in rules for place in rule.context.places)
    return dict(
        sorted({name: sounds for place in places for name, sounds in place.classes}.items())
    )


def _named(name: str, members: Sequence[str]) -> str:
    name = f"[{name}]" if re.search(r"(^| )[+-]", name) else name
    return f"{name} ({', '.join(members)})" if name else ", ".join(members)


def in_a_row(places: Sequence[Place]) -> list[str]:
    """Each place as text. A list of alternatives gets braces if other places stand beside it."""
    return [
        "{" + text + "}" if len(place.terms) > 1 and len(places) > 1 else text
        for place in places
        for text in [", ".join(place.terms)]
    ]
