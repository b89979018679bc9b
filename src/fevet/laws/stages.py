"""Ordered rules: each stage reads what the one before it has given."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from fevet.corpus.sets import Form, Word
from fevet.laws.applying import Step, Text, spelled_out
from fevet.laws.rules import Rule
from fevet.laws.seats import Seats, seats_of
from fevet.phonology.classes import Inventory
from fevet.phonology.prosody import Prosody, Stress


def follows_boundary(rule: Rule) -> bool:
    """Whether an insertion goes after a boundary. It does only if its context says so."""
    return any(place.boundaries for place in rule.context.left[-1:])


def changed_form(
    seats: Seats, steps: Sequence[Step], rules: Sequence[Rule], inventory: Inventory
) -> Form:
    """A word after a stage, with its stress and boundaries.

    Stress stays on the first vowel of the stressed vowel's outcome. If that has none, it moves to
    the next vowel.
    """
    word, offsets = spelled_out(steps), dict[int, int]()
    before = dict[int, int]()
    for step, at in zip(
        steps, accumulate((len(x.outcome) for x in steps), initial=0), strict=False
    ):
        offsets |= dict.fromkeys(range(step.start, step.end), at)
        if step.start == step.end and step.rule is not None and follows_boundary(rules[step.rule]):
            before[step.start] = at
    vowels = [at for at, sound in enumerate(word) if inventory.kind(sound) == "V"]

    def stressed(level: Stress) -> tuple[int, ...]:
        positions = (
            offsets[i]
            for i, seat in enumerate(seats)
            if seat.stress == level and seat.closed is not None
        )
        return tuple(next((v for v in vowels if v >= at), vowels[-1]) for at in positions if vowels)

    cuts = {before.get(i, offsets[i]) for i, seat in enumerate(seats) if "+" in seat.opens}
    prosody = Prosody(stressed(Stress.PRIMARY), stressed(Stress.SECONDARY))
    return Form("", "", word, boundaries=tuple(sorted(cuts - {0, len(word)})), prosody=prosody)


def _composed(steps: Sequence[Step], later: Sequence[Step]) -> list[Step]:
    """The steps from the ancestor's sounds to what a `later` stage makes of their outcomes."""
    owners = [i for i, step in enumerate(steps) for _ in step.outcome]
    outcomes, applied = [list[str]() for _ in steps], [list[int]() for _ in steps]
    joined, inserted = set[int](), dict[int, Step]()
    for later_step in later:
        if later_step.start < later_step.end:
            owner = owners[later_step.start]
            joined.update(range(owner + 1, owners[later_step.end - 1] + 1))
        else:
            owner = owners[later_step.start - 1] if later_step.start else -1
            inside = owner in owners[later_step.start : later_step.start + 1]
            beside = (i for i in (owner, owner + 1) if 0 <= i < len(steps))
            gaps = [i for i in beside if steps[i].start == steps[i].end]
            if not inside and not gaps:
                at = steps[owner].end if later_step.start else 0
                inserted[owner + 1] = later_step._replace(start=at, end=at)
                continue
            owner = owner if inside else gaps[0]
        outcomes[owner] += later_step.outcome
        applied[owner] += [] if later_step.rule is None else [later_step.rule]
    found, first = [], 0
    for last in (i for i in range(len(steps)) if i + 1 not in joined):
        parts, step = range(first, last + 1), steps[first]
        found += [inserted[first]] if first in inserted else []
        if numbers := [number for i in parts for number in applied[i]]:
            outcome = tuple(sound for i in parts for sound in outcomes[i])
            earlier = [entry for i in parts for entry in steps[i].history]
            earlier += [(number, outcome) for number in numbers[:-1]]
            step = Step(step.start, steps[last].end, outcome, numbers[-1], tuple(earlier))
        found.append(step)
        first = last + 1
    return found + ([inserted[first]] if first in inserted else [])


class Cascade:
    """Words run through all stages of some rules, in the rules' order or in the given `order`."""

    def __init__(self, text: Text, rules: Sequence[Rule], order: Iterable[int] = ()) -> None:
        self._rules, order = rules, list(order) or sorted({0, *(rule.stage for rule in rules)})
        if order[1:]:
            new = (outcome for rule in rules for _, outcome in rule.changes)
            text = text.only(range(len(text.words)), text.inventory.with_sounds(new))
        self._text, self._last = text, text.derive(rules, order[0])
        #: Each word's steps, from the ancestor's sounds to their last outcomes.
        self.steps = list(self._last)
        #: The words after each stage: [stages, words].
        self.words: list[list[Word]] = [list(map(spelled_out, self._last))]
        for stage in order[1:]:
            self._text = self.result()
            self._last = self._text.derive(rules, stage)
            for w, later in enumerate(self._last):
                if any(step.rule is not None for step in later):
                    self.steps[w] = _composed(self.steps[w], later)
            self.words.append(list(map(spelled_out, self._last)))

    def forms(self) -> list[Form]:
        """The words so far, with their stress and boundaries."""
        text = self._text
        words = zip(text.seats, self._last, strict=True)
        return [changed_form(seats, steps, self._rules, text.inventory) for seats, steps in words]

    def result(self) -> Text:
        """What another stage would read."""
        forms, text = self.forms(), self._text
        inventory = text.inventory.with_sounds(form.sounds for form in forms)
        seats = [seats_of(form, inventory) for form in forms]
        return Text([form.sounds for form in forms], inventory, seats)
