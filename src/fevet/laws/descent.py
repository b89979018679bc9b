"""An ancestor's words beside those of its daughters: laws are found here, and put to the test."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus, Word
from fevet.laws.applying import Step, Text, precedence
from fevet.laws.conditions import Terms
from fevet.laws.daughters import Case, Daughter, Derivation, Law
from fevet.laws.induction import induce, sites
from fevet.laws.reflexes import WordPair, reconciled, word_pairs
from fevet.laws.rules import Rule
from fevet.laws.seats import seats_of
from fevet.laws.splits import splits
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import is_legible


class Descent:
    """The laws from one language to each of the others."""

    def __init__(self, corpus: Corpus, ancestor: str, features: Sounds) -> None:
        self.ancestor, self.comparison = ancestor, Comparison.of(corpus, features)
        self.sets = [cognates for cognates in corpus.sets if ancestor in cognates.witnesses]
        self.words = words = [cognates.witnesses[ancestor].sounds for cognates in self.sets]
        self.inventory = Inventory(filter(is_legible, words), features)
        forms = [cognates.witnesses[ancestor] for cognates in self.sets]
        seats = [seats_of(form, self.inventory) for form in forms]
        marked = (own for own, form in zip(seats, forms, strict=True) if form.prosody.primary)
        #: The degrees of stress that the ancestor's words mark.
        self.stresses = {seat.stress for own in marked for seat in own if seat.stress}
        self._terms = Terms(self.inventory, words, self.stresses)
        self._text = Text(words, self.inventory, seats)

    def daughter(self, language: str, rules: Sequence[Rule] | None = None) -> Daughter:
        """The account of a language by these rules, or by those that its words suggest."""
        words, terms = self._text.words, self._terms
        aligned = word_pairs(self.comparison, self.ancestor, language, self.inventory)
        shared = [w for w, cognates in enumerate(self.sets) if cognates.key in aligned]
        pairs = list(aligned.values())
        cases = sites(pairs, terms)
        rules = self._completed(induce(pairs, cases, terms) if rules is None else rules, pairs)
        steps = self._text.derive(rules)
        own = dict(zip(shared, pairs, strict=True))
        for w, pair in own.items():
            steps[w] = [s for s in steps[w] if pair.skipped.isdisjoint(range(s.start, s.end))]
            own[w] = pair._replace(reflex=reconciled(pair.reflex, steps[w]))
        pairs = list(own.values())
        derivations = [
            Derivation(cognates, language, words[w], steps[w], own.get(w))
            for w, cognates in enumerate(self.sets)
        ]
        minor = splits(rules, pairs, [steps[w] for w in shared], cases, terms)
        laws = self._laws(language, rules, derivations)
        lesser = (self._split(rule, derivations) for rule in minor)
        return Daughter(language, laws, [law for law in lesser if _is_news(law)], derivations)

    def _completed(self, rules: Sequence[Rule], pairs: Sequence[WordPair]) -> list[Rule]:
        """That a sound stays is a claim too, with its examples and exceptions."""
        rules = [rule for rule in rules if rule.context or rule.line or not rule.changes_nothing]
        covered = {source for rule in rules if not rule.context for source, _ in rule.changes}
        sounds = self.inventory.ordered({sound for pair in pairs for sound in pair.word})
        return rules + [Rule((((s,), (s,)),)) for s in sounds if (s,) not in covered]

    def _laws(
        self, language: str, rules: Sequence[Rule], derivations: Sequence[Derivation]
    ) -> list[Law]:
        taken = defaultdict(list)
        for w, derivation in enumerate(derivations):
            for step in derivation.steps if derivation.reflex else ():
                taken[step.rule].append((w, Case.of(derivation, step)))
        rivals = defaultdict(list)
        for number in precedence(rules):
            for source, outcome in rules[number].changes:
                places = set(self._text.matches(source, rules[number].context))
                rivals[source].append((number, outcome, places))

        def otherwise(w: int, start: int, source: Word, without: int) -> Word:
            for number, outcome, places in rivals[source]:
                if number != without and (w, start) in places:
                    return outcome
            if len(source) < 2:
                return source
            return sum((otherwise(w, start + i, (s,), without) for i, s in enumerate(source)), ())

        laws = []
        for number, rule in enumerate(rules):
            wrong = [(w, case) for w, case in taken[number] if case.found != case.step.outcome]
            broken = [
                c for w, c in wrong if c.found == otherwise(w, c.step.start, c.source, number)
            ]
            if taken[number] or rule.line or not rule.changes_nothing:
                laws.append(_law(language, rule, [case for _, case in taken[number]], broken))
        return laws

    def _split(self, rule: Rule, derivations: Sequence[Derivation]) -> Law:
        cases = [
            Case.of(derivations[w], Step(start, start + len(source), outcome, None))
            for source, outcome in rule.changes
            for w, start in self._text.matches(source, rule.context)
            if (pair := derivations[w].pair) and start not in pair.skipped
        ]
        return _law(derivations[0].language, rule, cases, [])


def _is_news(split: Law) -> bool:
    """Whether most of its examples are exceptions to the laws."""
    explained = sum(
        all(map(derivation.explains, range(step.start, step.end)))
        for derivation, step, _ in split.examples
    )
    return 2 * explained < split.count


def _law(language: str, rule: Rule, cases: Sequence[Case], broken: Sequence[Case]) -> Law:
    """The first examples are regular words of middling length, and show each sound in turn.
    The first exceptions are those that recur."""

    def obscurity(case: Case) -> tuple[bool, int]:
        return not case.derivation.regular, abs(len(case.derivation.source) - 5)

    turns: dict[Word, int] = defaultdict(int)
    ranked: list[tuple[int, int, Case]] = []
    for case in sorted((c for c in cases if c.found == c.step.outcome), key=obscurity):
        turns[case.source] += 1
        ranked.append((turns[case.source], len(ranked), case))
    exceptions = [case for case in cases if case.found != case.step.outcome]
    recurring = Counter((case.source, case.found) for case in exceptions)
    exceptions.sort(key=lambda case: -recurring[case.source, case.found])
    return Law(language, rule, [case for *_, case in sorted(ranked)], exceptions, broken)
