"""Running words through the rules of one stage. All read the same word, so none feeds another."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Word
from fevet.laws.matching import Script
from fevet.laws.rules import Context, Rule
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
    return tuple([sound for step in steps for sound in step.outcome])


def precedence(rules: Sequence[Rule]) -> list[int]:
    """The rules' numbers as they are tried: in order, but with the elsewhere cases last."""

    def is_elsewhere(number: int) -> bool:
        rule = rules[number]
        return not rule.context and all(len(source) < 2 for source, _ in rule.changes)

    return sorted(range(len(rules)), key=is_elsewhere)


class Text:
    """The words that one stage reads, each with the seats of its sounds."""

    def __init__(self, words: Sequence[Word], inventory: Inventory, seats: Sequence[Seats]) -> None:
        self.words, self.inventory, self.seats = words, inventory, seats
        self._script = Script(words, inventory, seats)
        self._find = cache(self._script.find)

    def only(self, numbers: Sequence[int], inventory: Inventory | None = None) -> "Text":
        words, seats = [self.words[w] for w in numbers], [self.seats[w] for w in numbers]
        return Text(words, inventory or self.inventory, seats)

    def matches(self, source: Word, context: Context) -> list[tuple[int, int]]:
        """Each (word, position) at which the source stands in the context."""
        script, at = self._script, self._find(source, context)
        return [*zip(script.word[at].tolist(), script.position[at].tolist(), strict=True)]

    def derive(self, rules: Sequence[Rule], stage: int = 0) -> list[list[Step]]:
        """Each word's steps from left to right, by those of the rules that are of this stage."""
        script = self._script
        changes: list[tuple[Word, Word, int | None]] = [
            (*change, number)
            for number in precedence(rules)
            if rules[number].stage == stage
            for change in rules[number].changes
        ]
        changes += [((sound,), (sound,), None) for sound in script.sounds.offsets]
        #: By cell of the script: whether it is taken, and the change that starts there.
        taken, starting = np.zeros(2 * len(script.word), bool), np.full(2 * len(script.word), -1)
        for change, (source, _, number) in enumerate(changes):
            at = self._find(source, Context() if number is None else rules[number].context)
            spans = 2 * at[:, None] + cells(Step(0, len(source), (), None))
            spans = spans[~taken[spans].any(1)]
            spans = spans[_apart(spans)] if len(source) > 1 else spans
            taken[spans], starting[spans[:, 0]] = True, change

        def step(key: int) -> Step:
            start, change = divmod(key, len(changes))
            source, outcome, number = changes[change]
            return Step(start, start + len(source), outcome, number)

        cell = np.flatnonzero(starting >= 0)
        keys = script.position[cell // 2] * len(changes) + starting[cell]
        steps = list(map(cache(step), keys.tolist()))
        ends = np.searchsorted(script.word[cell // 2], np.arange(len(self.words) + 1))
        return [steps[start:end] for start, end in pairwise(ends.tolist())]


def cells(step: Step) -> range:
    """A word of n sounds has 2n + 1 cells: the odd ones are its sounds, the even ones the gaps."""
    if step.start == step.end:
        return range(2 * step.start, 2 * step.start + 1)
    return range(2 * step.start + 1, 2 * step.end)


def _apart(spans: np.ndarray) -> list[int]:
    """Which of these runs of cells are kept, if the left one of two that overlap wins."""
    kept, last = [], -1
    for number, span in enumerate(spans.tolist()):
        if span[0] > last:
            kept.append(number)
            last = span[-1]
    return kept
