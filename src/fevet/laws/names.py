"""What the words of a rule stand for: sounds, classes, features, and the user's own classes."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from fevet.errors import FevetError, listing, suggestion
from fevet.laws.rules import symbol
from fevet.laws.tokens import Symbols, apart, as_sound, split
from fevet.phonology.classes import (
    ADJECTIVES,
    DISTINCTIVE,
    NOUNS,
    SHORT,
    Inventory,
    class_words,
)
from fevet.phonology.prosody import PRIMARY, SECONDARY, Stress

MARKS = {PRIMARY: Stress.PRIMARY, SECONDARY: Stress.SECONDARY}
_STRESS = re.compile(r"(?<!\S)(?:([+-])stress(?:ed)?|(un)?stressed)(?!\S)")


class UnknownSound(FevetError):
    def __init__(self, message: str, sound: str = "") -> None:
        super().__init__(message)
        self.sound = sound


def with_stress(token: str) -> tuple[str, Stress | None]:
    """`[+high -stress]` as `[+high]`, and its stress. Stress alone is that of a vowel."""
    if token[0] != "[" or not (match := _STRESS.search(name := token[1:-1])):
        return token, None
    rest = " ".join(_STRESS.sub("", name, 1).split()) or "vowels"
    return f"[{rest}]", Stress.NONE if match[1] == "-" or match[2] else Stress.PRIMARY


class Names:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.defined: dict[str, tuple[str, ...]] = {}

    def define(self, items: Symbols) -> None:
        """A class of the user's own: `front = i, e`."""
        name, *rest = split(items, "=")
        label = " ".join(name).strip("[]")
        if len(rest) != 1 or not label or not rest[0]:
            raise FevetError("A class is a name, =, and sounds, as in front = i, e.")
        if as_sound(label) in self.inventory.sounds:
            raise FevetError(f"'{label}' is a sound of the ancestor. Name the class otherwise.")
        groups = self.grouped([item for item in rest[0] if item not in (",", "{", "}")])
        self.defined[label] = tuple(s for group in groups for s in self.members(group))

    def is_class(self, token: str) -> bool:
        if token[0] == "[" or token in self.defined or token in SHORT:
            return True
        named = class_words(token) or token in ("stressed", "unstressed")
        return bool(named) and as_sound(token) not in self.inventory.sounds

    def grouped(self, items: Symbols) -> Iterator[str]:
        """The tokens, with the words of a class's name joined."""
        for wordy, run in groupby(items, lambda t: t[0] != "[" and len(t) > 2 and self.is_class(t)):
            words = list(run)
            joined = wordy and not any(word in self.defined for word in words)
            yield from [f"[{' '.join(words)}]"] if joined else words

    def letters(self, items: Symbols) -> list[str]:
        """A token for each sound or class: `sCV` is `s C V`."""
        letters = {*self.inventory.sounds, "C", "V", *self.defined}
        return [letter for token in self.grouped(items) for letter in apart(token, letters)]

    def members(self, token: str) -> tuple[str, ...]:
        """The sounds that a class or a sound stands for."""
        name = token.strip("[]").strip()
        if name in self.defined:
            return self.defined[name]
        if not self.is_class(token):
            if (sound := as_sound(token)) not in self.inventory.sounds:
                hint = "Define a class as in front = i, e, and put % before a comment."
                known = listing(map(symbol, self.inventory.sounds), 80)
                message = f"The ancestor has no sound '{token}'. {hint} It has {known}."
                raise UnknownSound(message, sound)
            return (sound,)
        if not class_words(name):
            words = [*self.defined, *NOUNS, *ADJECTIVES, *(f"+{x}" for x in DISTINCTIVE)]
            unknown = next((word for word in name.split() if not class_words(word)), "")
            raise FevetError(
                f"'{name}' is no class; list sounds as {{i, e}}. {suggestion(unknown, words)}"
            )
        if not (members := self.inventory.members(name)):
            raise FevetError(f"The ancestor has no {SHORT.get(name, name)}. Remove the law.")
        return tuple(self.inventory.ordered(members))

    def reflex(self, token: str, reflexes: Collection[str]) -> list[str]:
        """The sounds of an outcome. `reflexes` are the daughter's."""
        sounds = [as_sound(piece) for piece in apart(token, reflexes)]
        if token == "+" or token.strip(".") != token:
            raise FevetError(f"'{token}' has a boundary, which no law can make. Remove it.")
        if sounds[0] in (*reflexes, *self.inventory.sounds):
            return sounds
        if token == "ø":
            raise FevetError('The daughter has no vowel ø. Write ∅ or 0 for a loss, or else "ø".')
        if "known" not in self.inventory.traits(sounds[0]):
            raise FevetError(
                f"'{token}' is no known sound. Put spaces between sounds, and % before a comment."
            )
        return sounds
