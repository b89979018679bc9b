"""Running words through rules. All rules read the ancestor's word, so none feeds another."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from fevet.corpus.sets import Word
from fevet.laws.rules import Context, Place, Rule
from fevet.laws.seats import Seats
from fevet.phonology.classes import EDGE, Inventory


class Step(NamedTuple):
    """What becomes of `word[start:end]`. An insertion has `start == end`."""

    start: int
    end: int
    outcome: Word
    #: The number of the rule that applied. None if the sound stayed for lack of one.
    rule: int | None


def spelled_out(steps: Iterable[Step]) -> Word:
    return tuple(sound for step in steps for sound in step.outcome)


def precedence(rules: Sequence[Rule]) -> list[int]:
    """Rules apply in their order, except that the elsewhere case of a sound comes last."""

    def is_elsewhere(number: int) -> bool:
        rule = rules[number]
        return not rule.context and all(len(source) < 2 for source, _ in rule.changes)

    return sorted(range(len(rules)), key=is_elsewhere)


class Text:
    """The ancestor's words as one string with a character a sound, for regular expressions."""

    def __init__(self, words: Sequence[Word], inventory: Inventory, seats: Sequence[Seats]) -> None:
        self.words, self.seats = words, seats
        self._letter = {sound: chr(0x100 + i) for i, sound in enumerate(inventory.sounds)}
        self._letter[EDGE] = "#"
        self._tones = inventory.tones
        self._text = "#" + "".join(self._spell(word) + "#" for word in words)
        self._reversed = self._text[::-1]
        self._starts = list(accumulate((len(word) + 1 for word in words), initial=1))
        self._owner = [0] + [w for w, word in enumerate(words) for _ in range(len(word) + 1)]
        self._found: dict[tuple[Word, Context], list[tuple[int, int]]] = {}

    def _spell(self, word: Word) -> str:
        return "".join(self._letter.get(sound, "!") for sound in word)

    def _any(self, sounds: Iterable[str]) -> str:
        return f"[{self._spell(tuple(sounds))}~]"

    def _pattern(self, places: Sequence[Place], inserting: bool = False) -> str:
        """Places from the sound outwards. A tone is passed over unless it is asked for.

        An insertion before a tone belongs to that syllable, and does not see the next.
        """
        tone = f"{self._any(self._tones)}?" if self._tones else ""
        pattern = ""
        for i, place in enumerate(places):
            if place.repeated:
                pattern += self._any(place.members) + "*"
                continue
            sounds = self._any(place.members - {EDGE})
            edge = f"|{tone}#" if EDGE in place.members else ""
            adjacent = (inserting and i == 0) or (i and places[i - 1].repeated)
            pattern += f"(?:{'' if adjacent else tone}{sounds}{edge})"
        return pattern

    def matches(self, source: Word, context: Context) -> list[tuple[int, int]]:
        """Each (word, position) at which the source stands in the context."""
        if (source, context) not in self._found:
            right = self._pattern(context.right, inserting=not source)
            left = re.compile(self._pattern(context.left[::-1]))
            # Nothing is inserted outside the words, or after a word's last tone.
            gap = f"(?<=.)(?=.)(?!(?<={self._any(self._tones)})#)"
            pattern = f"{self._spell(source[:1]) or gap}(?={self._spell(source[1:])}{right})"
            places = (
                (self._owner[at], at - self._starts[self._owner[at]])
                for match in re.finditer(pattern, self._text)
                if left.match(self._reversed, len(self._text) - (at := match.start()))
            )
            self._found[source, context] = [
                (w, at)
                for w, at in places
                if not context.seatings
                or any(x.accepts(self.seats[w][at]) for x in context.seatings)
            ]
        return self._found[source, context]

    def derive(self, rules: Sequence[Rule]) -> list[list[Step]]:
        """Each word's steps from left to right."""
        claims: list[dict[int, Step]] = [{} for _ in self.words]
        for number in precedence(rules):
            for source, outcome in rules[number].changes:
                steps: dict[int, dict[int, Step]] = {}
                for w, start in self.matches(source, rules[number].context):
                    if start not in steps:
                        step = Step(start, start + len(source), outcome, number)
                        steps[start] = dict.fromkeys(cells(step), step)
                    if claims[w].keys().isdisjoint(steps[start]):
                        claims[w].update(steps[start])
        return [list(_steps(word, own)) for word, own in zip(self.words, claims, strict=True)]


def cells(step: Step) -> range:
    """A word of n sounds has 2n + 1 cells: the odd ones are its sounds, the even ones the gaps."""
    if step.start == step.end:
        return range(2 * step.start, 2 * step.start + 1)
    return range(2 * step.start + 1, 2 * step.end)


def _steps(word: Word, claimed: dict[int, Step]) -> Iterator[Step]:
    last = None
    for cell in range(2 * len(word) + 1):
        if step := claimed.get(cell):
            if step is not last:
                yield (last := step)
        elif cell % 2:
            yield _staying(cell // 2, word[cell // 2])


@lru_cache(maxsize=2**12)
def _staying(place: int, sound: str) -> Step:
    return Step(place, place + 1, (sound,), None)
