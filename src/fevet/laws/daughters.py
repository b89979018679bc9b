"""What a daughter's laws explain: their cases and exceptions, derivations, mergers and splits."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fevet.comparison.regularity import prevails, recurs
from fevet.corpus.sets import CognateSet, Word
from fevet.laws.applying import Step, spelled_out
from fevet.laws.reflexes import Outcomes, WordPair, found
from fevet.laws.rules import Rule
from fevet.phonology.notation import morphemes


@dataclass(frozen=True, eq=False)
class Derivation:
    """A word of the ancestor, run down to a daughter by the laws alone."""

    cognates: CognateSet = field(repr=False)
    language: str
    #: The ancestor's word.
    source: Word
    steps: Sequence[Step] = field(repr=False)
    #: The daughter's word, aligned. None if it has none, or if either word is illegible.
    pair: WordPair | None = field(repr=False)
    #: The word after each stage of the rules.
    stages: Sequence[Word] = ()
    #: Its layer of the vocabulary, if the language has several. The probability is there if fevet
    #: found the layers itself.
    layer: str = ""
    layer_probability: float | None = None

    @property
    def reflex(self) -> Outcomes | None:
        return self.pair.reflex if self.pair else None

    @property
    def cognateset_id(self) -> str:
        return self.cognates.id

    @cached_property
    def expected(self) -> Word:
        return spelled_out(self.steps)

    @cached_property
    def attested(self) -> Word | None:
        form = self.cognates.witnesses.get(self.language)
        return form.sounds if form else None

    @cached_property
    def regular(self) -> bool:
        """Whether the laws give the word, apart from affixes."""
        return self.reflex is not None and self.expected == sum(self.reflex, ())

    @property
    def status(self) -> str:
        if self.reflex is None:
            return "gap" if self.attested is None else "illegible"
        return "regular" if self.regular else "irregular"

    @property
    def errors(self) -> list[Step]:
        """The steps whose outcomes the daughter does not have."""
        return [
            step for step in self.steps if self.reflex and found(self.reflex, step) != step.outcome
        ]

    def explains(self, place: int) -> bool:
        """Whether the daughter has what the laws give for this sound of the ancestor's word."""
        steps = (step for step in self.steps if step.start <= place < step.end)
        return self.reflex is not None and all(found(self.reflex, x) == x.outcome for x in steps)

    def supported(self) -> set[int]:
        """The places in the ancestor's word of which the daughter has the regular reflex."""
        return {
            place
            for step in self.steps
            if self.reflex and step.outcome and found(self.reflex, step) == step.outcome
            for place in range(step.start, step.end)
        }


class Case(NamedTuple):
    """A place in an attested word at which a law applies."""

    derivation: Derivation
    step: Step
    #: What the daughter has there.
    found: Word

    @classmethod
    def of(cls, derivation: Derivation, step: Step) -> "Case":
        return cls(derivation, step, found(derivation.reflex or (), step))

    @property
    def source(self) -> Word:
        return self.derivation.source[self.step.start : self.step.end]

    @property
    def culprit(self) -> int | None:
        """The rule that leads away from what the daughter has, or else the last that applied."""
        states = [self.source, *(outcome for _, outcome in self.step.history)]
        last = max((i for i, state in enumerate(states[:-1]) if state == self.found), default=-1)
        return self.step.history[last][0] if self.step.history else None


@dataclass(frozen=True, eq=False)
class Law:
    """A rule together with its cases in one daughter."""

    language: str
    rule: Rule
    #: The cases in which it holds, the clearest first, and those in which it does not.
    examples: Sequence[Case] = field(repr=False)
    exceptions: Sequence[Case] = field(repr=False)
    #: The exceptions that would be regular without it.
    broken: Sequence[Case] = field(default=(), repr=False)

    def __str__(self) -> str:
        return self.rule.text()

    @property
    def layer(self) -> str:
        return self.rule.layer

    @property
    def idle(self) -> bool:
        """Whether it only says that a sound stays where no law takes it."""
        return self.rule.idle

    @cached_property
    def lone(self) -> bool:
        """Whether it was found in a single word. That makes no law, but derivations use it."""
        # A word that stands in several sets is listed under each, but is still a single word.
        places = {(c.derivation.source, c.derivation.attested, c.step.start) for c in self.examples}
        return not recurs(len(places)) and not (self.rule.changes_nothing or self.rule.line)

    @property
    def weak(self) -> bool:
        """Whether it gives no more than the commonest of several reflexes."""
        return not prevails(self.count, self.total) and not (
            self.rule.changes_nothing or self.rule.line
        )

    @property
    def count(self) -> int:
        return len(self.examples)

    @property
    def total(self) -> int:
        return len(self.examples) + len(self.exceptions)


@dataclass(frozen=True, eq=False)
class Split(Law):
    """A reflex that recurs beside the regular one. It claims no rule, and so has no exceptions."""

    #: How often the ancestor's sound stands in the split's context, whatever its reflex.
    places: int = 0

    @property
    def total(self) -> int:
        return self.places


class Merger(NamedTuple):
    outcome: Word
    #: The sounds that have this outcome as their elsewhere case, and those that have it only under
    #: a condition.
    whole: tuple[Word, ...]
    partial: tuple[Word, ...]


@dataclass(frozen=True, eq=False)
class Daughter:
    """One language's laws, with the derivation of each of the ancestor's words."""

    language: str
    #: In their order of precedence, with the sounds that stay as they are.
    laws: Sequence[Law] = field(repr=False)
    #: Outcomes that recur without being the rule. Derivations do not use them.
    splits: Sequence[Law] = field(repr=False)
    derivations: Sequence[Derivation] = field(repr=False)
    #: By layer, the rules whose numbers the steps have. A language with one layer calls it "".
    layers: Mapping[str, Sequence[Rule]] = field(repr=False)

    @cached_property
    def stated(self) -> list[Law]:
        """The laws, without the sounds that merely stay and the changes seen once."""
        return [law for law in self.laws if not (law.idle or law.lone)]

    @cached_property
    def attested(self) -> list[Derivation]:
        return [derivation for derivation in self.derivations if derivation.reflex is not None]

    @cached_property
    def unit(self) -> str:
        """What its derivations are of. Sets of morphemes count a compound once for each part."""
        forms = (x.cognates.witnesses[self.language] for x in self.attested)
        is_part = (
            form.morpheme is not None and len(morphemes(form.segments)) > 1 for form in forms
        )
        return "morpheme" if any(is_part) else "word"

    @cached_property
    def mergers(self) -> list[Merger]:
        """Sounds that fall together, where each is seen to do so at least twice."""
        sources: dict[Word, dict[Word, bool]] = defaultdict(dict)
        for law in self.laws:
            changes = Counter((case.source, case.found) for case in law.examples)
            for (source, outcome), count in changes.items():
                if len(source) == 1 and outcome and recurs(count):
                    sources[outcome][source] = sources[outcome].get(source) or not law.rule.context
        return [
            Merger(
                outcome,
                tuple(s for s in is_whole if is_whole[s]),
                tuple(s for s in is_whole if not is_whole[s]),
            )
            for outcome, is_whole in sources.items()
            if len(is_whole) > 1
        ]
