"""Reading rules as linguists type them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import prod
from operator import contains

from fevet.corpus.sets import Word
from fevet.errors import FevetError
from fevet.laws.grammar import EXAMPLE, Item, Side, Sides, parse_context, parse_rule
from fevet.laws.names import MARKS, Names, with_stress
from fevet.laws.rules import (
    ANY,
    CONSONANTS,
    NOT,
    NOTHING,
    STRETCH,
    SYLLABLE,
    Context,
    Place,
    Rule,
    class_place,
    either,
    in_a_row,
    sound_place,
    special,
    symbol,
)
from fevet.laws.seats import STRESSES, Seating, split_seatings
from fevet.laws.tokens import Symbols, split, tokens, without_comment
from fevet.phonology.classes import SHORT, Inventory, class_words
from fevet.phonology.prosody import Stress

_ZEROS = {NOTHING, "Ø", "0", "-", "zero"}
_SIGNS = {"#", ".", "+", SYLLABLE, CONSONANTS, STRETCH, ANY}
#: A source of several classes stands for all their combinations. At most this many can each be
#: given an outcome of their own, and at most this many be the source in a later stage.
MAX_LISTED_COMBINATIONS = 100
MAX_COMBINATIONS = 2000
#: These limit the size of one rule.
MAX_TOKENS = 400
MAX_OPTIONAL_PARTS = 6


def _stress(item: Item) -> Stress | None:
    return MARKS[item.stress] if item.stress else with_stress(item.name or " ")[1]


class RuleParser:
    """Rules about one ancestor. Errors say what is wrong, and leave the place to the caller.

    `words` are those that the rules will read, if they are known, and `stresses` what they mark.
    """

    def __init__(
        self, inventory: Inventory, words: Sequence[Word] | None, stresses: Collection[Stress] = ()
    ) -> None:
        self.inventory, self.names = inventory, Names(inventory)
        self.words, self._stresses = words, stresses

    def rule(self, line: str, reflexes: Collection[str]) -> Rule:
        """Parse one line as a rule. `reflexes` are the daughter's sounds."""
        line, seatings = split_seatings(without_comment(line))
        before, after, sides = parse_rule(self._symbols(tokens(line)))
        source_name, sources = self._sources(before, self._is_list(after))
        outcome_name, outcomes = self._outcomes(after, sources, reflexes)
        seatings = self._seatings(before, after, seatings)
        context = replace(self._context(sides) if sides else Context(), seatings=seatings)
        if () in sources and seatings:
            raise FevetError("An inserted sound has no syllable yet. Use its neighbours instead.")
        if () in sources and (len(sources) > 1 or not context):
            raise FevetError("An insertion stands alone and has a context, as in ∅ > e / # _ s C.")
        if len(set(sources)) < len(sources):
            raise FevetError("A sound stands twice before the >. Remove one.")
        (source, outcome), words = (sources[0], outcomes[0]), self.words or ()
        alike = len(source) == len(outcome) > 2 and len({*map(self.inventory.kind, source)}) == 1
        if alike and words and not any(" ".join(source) in " ".join(word) for word in words):
            listed = (", ".join(map(symbol, side)) for side in (source, outcome))
            raise FevetError("No word has this cluster. For a list, write {} > {}.".format(*listed))
        names = source_name, outcome_name if len(set(outcomes)) > 1 else ""
        return Rule(tuple(zip(sources, outcomes, strict=True)), context, names)

    def context(self, text: str) -> Context:
        """What follows the slash of a rule."""
        return self._context(parse_context(self.names.letters(tokens(text))))

    def _symbols(self, items: Symbols) -> list[str]:
        """A rule's tokens, with runs such as `kt` split into the ancestor's sounds.

        The outcome is left whole, since it is split later by the daughter's sounds.
        """
        if len(items) > MAX_TOKENS:
            raise FevetError(f"A law has at most {MAX_TOKENS} signs. Define a class.")
        if items[-1] == "elsewhere":
            items = items[: -2 if items[-2] == "/" else -1]
        arrow = items.index(">") if ">" in items else 0
        slash = items.index("/", arrow) if "/" in items[arrow:] else len(items)
        if any(sum(x[0] == "*" for x in run) > 1 for run in split(items[:arrow], ",")):
            raise FevetError("List sounds with commas, *p, *t, and a cluster as *p t.")
        return [
            *self.names.letters([item for item in items[:arrow] if item != "*"]),
            *self.names.grouped(items[arrow:slash]),
            *self.names.letters(items[slash:]),
        ]

    def _require_stress(self) -> None:
        if not self._stresses:
            raise FevetError("The ancestor's words mark no stress. Mark it in the data, as in ˈta.")

    def _seatings(
        self, before: Side, after: Side, seatings: tuple[Seating, ...]
    ) -> tuple[Seating, ...]:
        """The rule's conditions on the syllable, with a stress mark on its source made into one.

        `*ˈa` means `*a when stressed`. The outcome keeps the stress, and may repeat the mark.
        """

        def stresses(runs: Sequence[Sequence[Item]]) -> set[Stress | None]:
            return {_stress(x) for run in runs for item in run for x in item.parts or [item]}

        source_stress, *others = stresses([run[:1] for run in before.runs])
        later = stresses([run[1:] for run in before.runs]) | stresses(after.runs) - {source_stress}
        if others or later - {None}:
            raise FevetError(
                "A law has a stress mark on the first sound of all its sources, or of none, and "
                "cannot move the stress. Put other stressed sounds into the context."
            )
        if source_stress is not None:
            if any(seating.stress for seating in seatings):
                raise FevetError("The law says its stress twice. Remove the mark or the words.")
            words = next(key for key, levels in STRESSES.items() if levels == {source_stress})
            seatings = tuple(x._replace(stress=words) for x in seatings or [Seating()])
        if any(seating.stress for seating in seatings):
            self._require_stress()
        return seatings

    @staticmethod
    def _is_list(side: Side) -> bool:
        return len(side.runs) > 1 or any(item.parts for item in side.runs[0])

    def _check_label(self, name: str, words: Sequence[Word]) -> None:
        if name and not (class_words(name) or name in self.names.defined):
            raise FevetError("Round brackets list a class, as in voiceless stops (*p, *t).")
        for sound in (sound for word in words for sound in word if class_words(name)):
            if not self.inventory.belongs(sound, name):
                raise FevetError(
                    f"{symbol(sound)} is not in the class '{name}'. Correct one of them."
                )

    @staticmethod
    def _alternatives(item: Item) -> list[str]:
        items = item.parts if item.kind == "either" else [item]
        if any(x.kind != "name" for x in items):
            raise FevetError(f"{NOT} belongs in the context. Before the /, name a class.")
        return [with_stress(x.name)[0] for x in items]

    def _runs(self, places: Sequence[Sequence[str]], parallel: bool) -> list[Word]:
        """The runs of sounds that fit these places.

        Several classes have too many combinations to list, so only those that occur are taken.
        """
        size = prod(map(len, places))
        if sum(len(members) > 1 for members in places) < 2 or (
            parallel and size <= MAX_LISTED_COMBINATIONS
        ):
            return list(product(*places))
        if self.words is None:
            if size > MAX_COMBINATIONS:
                raise FevetError("The source has too many classes. Put some into the context.")
            return list(product(*places))
        runs = (w[i : i + len(places)] for w in self.words for i in range(len(w) - len(places) + 1))
        found = [run for run in dict.fromkeys(runs) if all(map(contains, places, run))]
        return found or [tuple(members[0] for members in places)]

    def _sources(self, side: Side, parallel: bool) -> tuple[str, list[Word]]:
        sources: list[Word] = []
        for run in side.runs:
            terms = list(map(self._alternatives, run))
            if any(term in ".+" for alternatives in terms for term in alternatives):
                raise FevetError("The source has a boundary. Put it into the context, as in _ +.")
            places = [
                [sound for term in alternatives for sound in self.names.members(term)]
                for alternatives in terms
                if alternatives[0] not in _ZEROS or len(run) > 1
            ]
            sources += self._runs(places, parallel)
            if len(side.runs) == 1 and sum(len(members) > 1 for members in places) > 1:
                return " ".join(
                    x[0] if len(x) == 1 else f"{{{', '.join(x)}}}" for x in terms
                ), sources
        self._check_label(side.label, sources)
        if len(side.runs) == len(terms) == len(terms[0]) == 1 and self.names.is_class(terms[0][0]):
            return SHORT.get(terms[0][0], terms[0][0].strip("[]")), sources
        return side.label, sources

    def _outcomes(
        self, side: Side, sources: Sequence[Word], reflexes: Collection[str]
    ) -> tuple[str, list[Word]]:
        runs = [choice for run in side.runs for choice in product(*map(self._alternatives, run))]
        if len(runs) == len(runs[0]) == 1 and len(first := runs[0][0]) > 2 and first[0] == "[":
            return first[1:-1], [self._shifted(word, first[1:-1], reflexes) for word in sources]
        outcomes = [
            tuple(s for x in run if x not in _ZEROS for s in self.names.reflex(x, reflexes))
            for run in runs
        ]
        if len(outcomes) not in (1, len(sources)):
            raise FevetError(
                f"{len(sources)} before the > cannot have {len(outcomes)} outcomes. "
                "Give one for all, or one for each."
            )
        self._check_label(side.label, outcomes if outcomes[1:] and side.label != "short" else ())
        return side.label, outcomes * (len(sources) // len(outcomes))

    def _shifted(self, source: Word, name: str, reflexes: Collection[str]) -> Word:
        known = len(source) == 1 and class_words(name)
        if known and (outcome := self.inventory.nearest(source[0], name, reflexes)):
            return (outcome,)
        sound = " ".join(map(symbol, source)) or NOTHING
        raise FevetError(
            f"It is unclear which sound of the class '{name}' {sound} becomes. "
            "List the sounds, as in *p, *t > b, d."
        )

    def _context(self, sides: Sides) -> Context:
        left, right = (tuple(map(self._place, side)) for side in sides)
        if any(place.terms == ("#",) for place in (*left[1:], *right[:-1])):
            raise FevetError("Nothing lies beyond the edge of a word. Put the # at the outer end.")
        if any(a.repeated and a == b for side in (left, right) for a, b in pairwise(side)):
            raise FevetError(
                f"One {CONSONANTS} or {STRETCH} stands for any number. Remove the second."
            )
        if (context := Context(left, right)) and str(context).count("(") > MAX_OPTIONAL_PARTS:
            raise FevetError(
                f"A law has at most {MAX_OPTIONAL_PARTS} optional parts. Use {CONSONANTS}."
            )
        return context

    def _place(self, item: Item) -> Place:
        parts = tuple(map(self._place, item.parts))
        if item.kind == "name":
            return self._named(item)
        if not parts:
            raise FevetError("The round brackets are empty. Write an optional sound as (C).")
        if item.kind == "optional":
            return Place((f"({' '.join(in_a_row(parts))})",), frozenset(), optional=parts)
        if any(part.repeated for part in parts):
            raise FevetError(f"A comma or {NOT} goes with a sound or a class, {EXAMPLE}.")
        if item.kind == "either":
            return either(parts)
        (inner,) = parts
        text = f"{{{', '.join(inner.terms)}}}" if inner.terms[1:] else inner.terms[0]
        return Place((NOT + text,), frozenset(), classes=inner.classes, negated=parts)

    def _named(self, item: Item) -> Place:
        token, stress = with_stress(item.name)[0], _stress(item)
        if token in _SIGNS and token not in self.names.defined:
            place = special(token, self.inventory)
        else:
            members, is_class = self.names.members(token), self.names.is_class(token)
            place = class_place(token.strip("[]"), members) if is_class else sound_place(members[0])
        if stress is None:
            return place
        self._require_stress()
        if place.repeated or not place.has_sounds:
            raise FevetError(f"'{token}' has a stress mark, which only a sound can have.")
        term = item.stress + (item.name if item.name[0] == "[" else place.terms[0])
        return Place(
            (term,), frozenset(), classes=place.classes, stressed=((place.members, stress),)
        )
