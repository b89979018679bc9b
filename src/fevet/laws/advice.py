"""Advice on a linguist's rules: the laws still missing, and orders that would mend words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import NamedTuple

from fevet.corpus.sets import CognateSet, Corpus, Word
from fevet.laws.applying import spelled_out
from fevet.laws.daughters import Daughter, Derivation, Law
from fevet.laws.descent import Descent
from fevet.laws.rules import Rule
from fevet.laws.stages import Cascade

#: With more stages than this, only neighbours are swapped.
MAX_STAGES_FOR_ALL_SWAPS = 8


class Effect(NamedTuple):
    """The words that a change of the rules makes regular, and those that it makes irregular."""

    mended: Sequence[Derivation]
    broken: Sequence[Derivation]

    @property
    def gain(self) -> int:
        return len(self.mended) - len(self.broken)


class Swap(NamedTuple):
    #: The two stages, counted from 1, each with the line of its first rule.
    stages: tuple[int, int]
    lines: tuple[int, int]
    effect: Effect


class Feeding(NamedTuple):
    """`later` would mend words if it read what `earlier` gives."""

    earlier: Rule
    later: Rule
    effect: Effect


def effect(derivations: Sequence[Derivation], words: Sequence[Word]) -> Effect:
    """The words that would be mended and broken if the rules gave `words` instead."""
    pairs = zip(derivations, words, strict=True)
    turned = [
        derivation
        for derivation, word in pairs
        if derivation.reflex
        and word != derivation.expected
        and (derivation.regular or word == sum(derivation.reflex, ()))
    ]
    return Effect(
        [derivation for derivation in turned if not derivation.regular],
        [derivation for derivation in turned if derivation.regular],
    )


def effect_of_edit(daughter: Daughter, earlier: Mapping[str, bool]) -> Effect:
    """`earlier` says which words were regular, by the keys of their sets."""
    turned = [d for d in daughter.attested if earlier.get(d.cognates.key, d.regular) != d.regular]
    return Effect([d for d in turned if d.regular], [d for d in turned if not d.regular])


class Advice:
    """Advice on one layer of a daughter. Words whose ancestor has an affix are left out."""

    def __init__(self, descent: Descent, daughter: Daughter, layer: str) -> None:
        self._descent, self._language = descent, daughter.language
        self._rules = daughter.layers[layer]
        numbered = enumerate(daughter.derivations)
        kept = {w: d for w, d in numbered if d.layer == layer and d.pair and not d.pair.skipped}
        self._derivations, self._text = list(kept.values()), descent.text.only(list(kept))
        self._cascade = Cascade(self._text, self._rules)
        self._stages = sorted({rule.stage for rule in self._rules if rule.line})

    def left_over(self) -> list[Law]:
        """The laws of one more stage, which would turn the rules' words into the attested ones."""
        so_far = f"{self._language} by the rules"
        sets = tuple(
            CognateSet(
                d.cognateset_id,
                (replace(form, language=so_far, concept=attested.concept), attested),
                d.cognates.scope,
            )
            for d, form in zip(self._derivations, self._cascade.forms(), strict=True)
            if form.sounds and (attested := d.cognates.witnesses[self._language])
        )
        if not sets or all(d.regular for d in self._derivations):
            return []
        bare = (replace(s, forms=tuple(replace(x, columns=()) for x in s.forms)) for s in sets)
        corpus = Corpus("", (so_far, self._language), tuple(bare), reconstructed={so_far: True})
        descent = Descent(corpus, so_far, self._descent.features)
        laws = descent.daughter(self._language, False).stated
        return [law for law in laws if not law.weak]

    def swaps(self) -> list[Swap]:
        """The exchanges of two stages that mend more words than they break, the best first."""
        stages, found = self._stages, []
        pairs = (
            combinations(stages, 2) if len(stages) <= MAX_STAGES_FOR_ALL_SWAPS else pairwise(stages)
        )
        lines = {rule.stage: rule.line for rule in self._rules[::-1] if rule.line}
        for a, b in (pair for pair in pairs if self._may_matter(*pair)):
            order = [{a: b, b: a}.get(stage, stage) for stage in stages]
            result = effect(self._derivations, Cascade(self._text, self._rules, order).words[-1])
            found += [Swap((a + 1, b + 1), (lines[a], lines[b]), result)] * (result.gain > 0)
        return sorted(found, key=lambda swap: -swap.effect.gain)

    def _may_matter(self, first: int, second: int) -> bool:
        """Whether one of two stages applies to an irregular word, as it must to mend it."""
        steps = (x for d in self._derivations if not d.regular for x in d.steps)
        rules = (self._rules[number] for step in steps for number, _ in step.history)
        return any(rule.line and first <= rule.stage <= second for rule in rules)

    def feedings(self) -> Iterator[Feeding]:
        """Pairs of rules of which one should feed the other, if the rules have no stages."""
        result = self._cascade.result() if len(self._stages) == 1 else None
        for later in (rule for rule in self._rules if rule.line and not rule.changes_nothing):
            steps = result.derive([later], later.stage) if result else ()
            if not steps:
                continue
            second_pass = effect(self._derivations, [*map(spelled_out, steps)])
            if second_pass.gain <= 0:
                continue
            asked = {x for source, _ in later.changes for x in source}
            asked.update(*(place.members for place in later.context.places))
            feeders = Counter(
                self._rules[step.rule]
                for d in second_pass.mended
                for step in d.steps
                if step.rule is not None and step.outcome != d.source[step.start : step.end]
                if not step.outcome or asked.intersection(step.outcome)
            )
            del feeders[later]
            yield from (
                Feeding(earlier, later, second_pass) for earlier, _ in feeders.most_common(1)
            )
