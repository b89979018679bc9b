"""Each rule's cases in a daughter's words: its examples, its exceptions, and what it breaks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from fevet.corpus.sets import Word
from fevet.laws.applying import Step, Text, precedence
from fevet.laws.daughters import Case, Derivation, Law, Split
from fevet.laws.rules import Rule


def counted_laws(
    language: str, rules: Sequence[Rule], derivations: Mapping[int, Derivation], text: Text
) -> Iterator[Law]:
    """Each rule as a law with its cases. `derivations` are keyed by their words' numbers."""
    taken = defaultdict(list)
    for w, derivation in derivations.items():
        for step in derivation.steps:
            earlier = (n for n, _ in step.earlier if rules[n].line or not rules[n].changes_nothing)
            for number in {step.rule, *earlier}:
                taken[number].append((w, Case.of(derivation, step)))
    rivals = defaultdict(list)
    for number in (number for number in precedence(rules) if not rules[number].stage):
        for source, outcome in rules[number].changes:
            rivals[source].append(
                (number, outcome, set(text.matches(source, rules[number].context)))
            )

    def otherwise(w: int, start: int, source: Word, without: int) -> Word:
        """What the sounds would become if the rule `without` were removed."""
        for number, outcome, places in rivals[source]:
            if number != without and (w, start) in places:
                return outcome
        if len(source) < 2:
            return source
        return sum((otherwise(w, start + i, (s,), without) for i, s in enumerate(source)), ())

    def breaks(number: int, w: int, case: Case) -> bool:
        """Whether an exception would be regular without this rule."""
        if not rules[number].stage and case.step.rule == number:
            return case.found == otherwise(w, case.step.start, case.source, number)
        return case.culprit == number and case.found in (
            case.source,
            *dict(case.step.earlier).values(),
        )

    for number, rule in enumerate(rules):
        wrong = ((w, case) for w, case in taken[number] if case.found != case.step.outcome)
        broken = [case for w, case in wrong if breaks(number, w, case)]
        if taken[number] or rule.line or not rule.changes_nothing:
            yield _law(language, rule, [case for _, case in taken[number]], broken)


def counted_splits(
    language: str, rules: Iterable[Rule], derivations: Mapping[int, Derivation], text: Text
) -> Iterator[Split]:
    """The rules that mostly explain exceptions to the laws, each with those as examples."""
    for rule in rules:
        cases = [
            Case.of(derivations[w], Step(start, start + len(source), outcome, None))
            for source, outcome in rule.changes
            for w, start in text.matches(source, rule.context)
            if w in derivations and (pair := derivations[w].pair) and start not in pair.skipped
        ]
        examples = [case for case in cases if case.found == case.step.outcome]
        unexplained = [
            case
            for case in examples
            if not all(map(case.derivation.explains, range(case.step.start, case.step.end)))
        ]
        if 2 * len(unexplained) > len(examples):
            ranked = _law(language, rule, unexplained, []).examples
            yield Split(language, rule, ranked, (), places=len(cases))


def _law(language: str, rule: Rule, cases: Sequence[Case], broken: Sequence[Case]) -> Law:
    """A law with its cases in the order in which they are shown.

    The first examples are regular words of middling length, and show each source in turn. The first
    exceptions are those that recur.
    """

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
