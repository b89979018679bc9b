"""Running words through the rules of one stage. All read the same word, so none feeds another."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from fevet.corpus.sets import Word
from fevet.laws.matching import Script
from fevet.laws.rules import Rule
from fevet.laws.seats import Seats
from fevet.phonology.classes import Inventory


class Step(NamedTuple):
    """What becomes of `word[start:end]`. An insertion has `start == end`."""

    start: int
    end: int
    outcome: Word
    #: The number of the rule that applied. None if the sound stayed for lack of one.
    rule: int | None
    #: The rules of earlier stages that it went through, each with what it gave.
    earlier: tuple[tuple[int, Word], ...] = ()

    @property
    def history(self) -> tuple[tuple[int, Word], ...]:
        return self.earlier if self.rule is None else (*self.earlier, (self.rule, self.outcome))


def spelled_out(steps: Iterable[Step]) -> Word:
    return tuple(sound for step in steps for sound in step.outcome)


def precedence(rules: Sequence[Rule]) -> list[int]:
    """Rules apply in their order, except that the elsewhere case of a sound comes last."""

    def is_elsewhere(number: int) -> bool:
        rule = rules[number]
        return not rule.context and all(len(source) < 2 for source, _ in rule.changes)

    return sorted(range(len(rules)), key=is_elsewhere)


class Text:
    """The words that one stage reads, each with the seats of its sounds."""

    def __init__(self, words: Sequence[Word], inventory: Inventory, seats: Sequence[Seats]) -> None:
        self.words, self.inventory, self.seats = words, inventory, seats
        #: Each (word, position) at which a source stands in a context.
        self.matches = cache(Script(words, inventory, seats).find)

    def only(self, numbers: Sequence[int], inventory: Inventory | None = None) -> "Text":
        words, seats = [self.words[w] for w in numbers], [self.seats[w] for w in numbers]
        return Text(words, inventory or self.inventory, seats)

    def derive(self, rules: Sequence[Rule], stage: int = 0) -> list[list[Step]]:
        """Each word's steps from left to right, by those of the rules that are of this stage."""
        claims: list[dict[int, Step]] = [{} for _ in self.words]
        for number in precedence(rules):
            for source, outcome in rules[number].changes if rules[number].stage == stage else ():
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
