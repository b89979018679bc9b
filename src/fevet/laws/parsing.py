"""Reading rules as linguists type them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise, product
from math import prod
from operator import contains

from fevet.corpus.sets import Word
from fevet.errors import FevetError, listing, suggestion
from fevet.laws.rules import (
    ANY,
    CONSONANTS,
    NOTHING,
    STRETCH,
    SYLLABLE,
    Context,
    Place,
    Rule,
    class_place,
    either,
    sound_place,
    special,
    symbol,
)
from fevet.laws.tokens import Symbols, apart, as_sound, split, unbraced
from fevet.phonology.classes import ADJECTIVES, NOUNS, SHORT, Inventory, class_words

_ZEROS = {NOTHING, "Ø", "0", "-", "zero"}
#: So many combinations of classes can each be given an outcome.
_MOST_LISTED = 100
_EXAMPLE = "as in *k > tʃ / _ i, e"


class RuleParser:
    """Rules about one ancestor. Errors say what is wrong, and leave the place to the caller."""

    def __init__(self, inventory: Inventory, words: Sequence[Word]) -> None:
        self.inventory, self._words = inventory, words
        self._defined: dict[str, tuple[str, ...]] = {}

    def define(self, items: Symbols) -> None:
        """A class of the user's own: `front = i, e`."""
        name, *rest = split(items, "=")
        label = " ".join(name).strip("[]")
        if len(rest) != 1 or not label or not rest[0]:
            raise FevetError("A class is a name, =, and sounds, as in front = i, e.")
        if as_sound(label) in self.inventory.sounds:
            raise FevetError(f"'{label}' is a sound of the ancestor. Name the class otherwise.")
        groups = self._groups([item for item in rest[0] if item not in (",", "{", "}")])
        self._defined[label] = tuple(s for group in groups for s in self._members(group))

    def rule(self, items: Symbols, reflexes: Collection[str], line: int) -> Rule:
        """`reflexes` are the daughter's sounds."""
        if items[-1] == "elsewhere":
            items = items[: -2 if items[-2] == "/" else -1]
        items = unbraced(items)
        change, *contexts = split(items, "/")
        sides = split(change, ">")
        if len(sides) != 2 or not all(sides) or len(contexts) > 1 or ">" in items[len(change) :]:
            raise FevetError(f"A law has one > between two sounds, and at most one /, {_EXAMPLE}.")
        if "_" in change:
            raise FevetError(f"Put a / before the context, {_EXAMPLE}.")
        source_name, sources = self._sources(sides[0], parallel="," in sides[1])
        outcome_name, outcomes = self._outcomes(sides[1], sources, reflexes)
        context = self.context(contexts[0]) if contexts else Context()
        if () in sources and (len(sources) > 1 or not context):
            raise FevetError("An insertion stands alone and has a context, as in ∅ > e / # _ s C.")
        if len(set(sources)) < len(sources):
            raise FevetError("A sound stands twice before the >. Remove one.")
        changes = tuple(zip(sources, outcomes, strict=True))
        return Rule(changes, context, (source_name, outcome_name), line)

    def _is_class(self, token: str) -> bool:
        if token[0] == "[" or token in self._defined or token in SHORT:
            return True
        return bool(class_words(token)) and as_sound(token) not in self.inventory.sounds

    def _groups(self, items: Symbols) -> Iterator[str]:
        """The tokens, with the words of a class's name joined."""
        for wordy, run in groupby(
            items, lambda t: t[0] != "[" and len(t) > 2 and self._is_class(t)
        ):
            words = list(run)
            joined = wordy and not any(word in self._defined for word in words)
            yield from [f"[{' '.join(words)}]"] if joined else words

    def _members(self, token: str) -> tuple[str, ...]:
        """The ancestor's sounds that a class or a sound stands for."""
        name = token.strip("[]").strip()
        if name in self._defined:
            return self._defined[name]
        if not self._is_class(token):
            if as_sound(token) not in self.inventory.sounds:
                hint = "Define a class as in front = i, e, and put % before a comment."
                known = listing(map(symbol, self.inventory.sounds), 80)
                raise FevetError(f"The ancestor has no sound '{token}'. {hint} It has {known}.")
            return (as_sound(token),)
        if not class_words(name):
            known = suggestion(
                name.split()[-1] if name else "", [*self._defined, *NOUNS, *ADJECTIVES]
            )
            raise FevetError(f"'{name}' is no class; list sounds as {{i, e}}. {known}")
        if not (members := self.inventory.members(name)):
            raise FevetError(f"The ancestor has no {SHORT.get(name, name)}. Remove the law.")
        return tuple(self.inventory.ordered(members))

    def _labelled(self, items: Symbols) -> tuple[str, list[list[str]]]:
        """Split `voiceless stops (*p, *t)` into its name and its list."""
        name = ""
        if "(" in items:
            opening = items.index("(")
            name = " ".join(items[:opening]).strip("[]")
            if items[-1] != ")" or not (class_words(name) or name in self._defined):
                raise FevetError("Round brackets list a class, as in voiceless stops (*p, *t).")
            items = items[opening + 1 : -1]
        parts = split(items, ",")
        if not all(parts):
            raise FevetError("A sound is missing from a list. Write ∅ for none.")
        return name, [list(self._groups(part)) for part in parts]

    def _check_label(self, name: str, words: Sequence[Word]) -> None:
        for sound in (sound for word in words for sound in word if class_words(name)):
            if not self.inventory.belongs(sound, name):
                raise FevetError(
                    f"{symbol(sound)} is not in the class '{name}'. Correct one of them."
                )

    def _clusters(self, places: Sequence[Sequence[str]], parallel: bool) -> list[Word]:
        """The runs of sounds that fit these places.

        Several classes have too many combinations to list, so only those that occur are taken.
        """
        if sum(len(members) > 1 for members in places) < 2 or (
            parallel and prod(map(len, places)) <= _MOST_LISTED
        ):
            return list(product(*places))
        runs = (
            w[i : i + len(places)] for w in self._words for i in range(len(w) - len(places) + 1)
        )
        found = [run for run in dict.fromkeys(runs) if all(map(contains, places, run))]
        return found or [tuple(members[0] for members in places)]

    def _sources(self, items: Symbols, parallel: bool) -> tuple[str, list[Word]]:
        name, parts = self._labelled([item for item in items if item != "*"])
        sources: list[Word] = []
        for part in parts:
            if sum(token[0] == "*" for token in part) > 1:
                raise FevetError("List sounds with commas, *p, *t, and a cluster as *p t.")
            letters = self._letters(part) if part[0] not in _ZEROS or len(part) > 1 else []
            places = [self._members(token) for token in letters]
            sources += self._clusters(places, parallel)
            if len(parts) == 1 and sum(len(members) > 1 for members in places) > 1:
                return " ".join(letters), sources
        self._check_label(name, sources)
        if len(parts) == len(parts[0]) == 1 and self._is_class(parts[0][0]):
            name = SHORT.get(parts[0][0], parts[0][0].strip("[]"))
        return name, sources

    def _outcomes(
        self, items: Symbols, sources: Sequence[Word], reflexes: Collection[str]
    ) -> tuple[str, list[Word]]:
        name, parts = self._labelled(items)
        if len(parts) == len(parts[0]) == 1 and len(first := parts[0][0]) > 2 and first[0] == "[":
            return first[1:-1], [self._shifted(word, first[1:-1], reflexes) for word in sources]
        outcomes = [
            tuple(s for token in part if token not in _ZEROS for s in self._reflex(token, reflexes))
            for part in parts
        ]
        if len(outcomes) not in (1, len(sources)):
            raise FevetError(
                f"{len(sources)} before the > cannot have {len(outcomes)} outcomes. "
                "Give one for all, or one for each."
            )
        if name and len(outcomes) > 1 and name != "short":
            self._check_label(name, outcomes)
        return name, outcomes * (len(sources) // len(outcomes))

    def _reflex(self, token: str, reflexes: Collection[str]) -> list[str]:
        sounds = [as_sound(piece) for piece in apart(token, reflexes)]
        if sounds[0] in (*reflexes, *self.inventory.sounds):
            return sounds
        if token == "ø":
            raise FevetError('The daughter has no vowel ø. Write ∅ or 0 for a loss, or else "ø".')
        if "known" not in self.inventory.traits(sounds[0]):
            raise FevetError(
                f"'{token}' is no known sound. Put spaces between sounds, and % before a comment."
            )
        return sounds

    def _shifted(self, source: Word, name: str, reflexes: Collection[str]) -> Word:
        known = len(source) == 1 and class_words(name)
        if known and (outcome := self.inventory.nearest(source[0], name, reflexes)):
            return (outcome,)
        sound = " ".join(map(symbol, source)) or NOTHING
        raise FevetError(
            f"It is unclear which sound of the class '{name}' {sound} becomes. "
            "List the sounds, as in *p, *t > b, d."
        )

    def context(self, items: Symbols) -> Context:
        """What follows the slash of a rule."""
        sides = split(items := unbraced(items), "_")
        if len(sides) != 2:
            raise FevetError(f"A context has one _ for the sound that changes, {_EXAMPLE}.")
        if "(" in items:
            raise FevetError("Write alternatives as {i, e}, and an optional sound as two laws.")
        left, right = map(self._side, sides)
        if any(place.terms == ("#",) for place in (*left[1:], *right[:-1])):
            raise FevetError("Nothing lies beyond the edge of a word. Put the # at the outer end.")
        if any(a.repeated and a == b for side in (left, right) for a, b in pairwise(side)):
            raise FevetError(
                f"One {CONSONANTS} or {STRETCH} stands for any number. Remove the second."
            )
        return Context(left, right)

    def _side(self, items: Symbols) -> tuple[Place, ...]:
        """A comma joins the places on both sides of it."""
        places: list[Place] = []
        for i, part in enumerate(split(items, ",") if items else ()):
            terms = self._letters(list(self._groups(part)))
            new = [self._place(term) for term in terms]
            if not new or (i and (new[0].repeated or places[-1].repeated)):
                raise FevetError(f"A comma stands between two sounds or classes, {_EXAMPLE}.")
            if i:
                new[0] = either([places.pop(), new[0]])
            places += new
        return tuple(places)

    def _letters(self, items: Symbols) -> list[str]:
        """`sCV` is `s C V`."""
        letters = {*self.inventory.sounds, "C", "V", *self._defined}
        return [letter for token in items for letter in apart(token, letters)]

    def _place(self, token: str) -> Place:
        if token in ("#", SYLLABLE, CONSONANTS, STRETCH, ANY) and token not in self._defined:
            if token == SYLLABLE and not self.inventory.tones:
                raise FevetError("Only tones show where a syllable starts. Use C, V and # instead.")
            return special(token, self.inventory)
        members = self._members(token)
        if self._is_class(token):
            return class_place(token.strip("[]").strip(), members)
        return sound_place(members[0])
