"""A daughter's column in the table of correspondences, and the laws behind each of its counts.

The counts are those of the comparison, and so are the same as in the evidence and the audit.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from fevet.comparison.lexicon import GAP
from fevet.corpus.sets import Word
from fevet.laws.daughters import Case, Daughter, Law
from fevet.laws.descent import Descent
from fevet.phonology.notation import is_legible

#: The ancestor's sounds, and what the daughter has for them. Either may be empty.
Change = tuple[Word, Word]


class Account(NamedTuple):
    """The law that applies to a case, if any does, and whether the case follows it."""

    regular: bool
    law: Law | None


@dataclass(frozen=True, eq=False)
class Reflex:
    sounds: Word
    #: For each case, the number of its set among those of the descent.
    sets: Sequence[int]
    #: How many of the cases each law has.
    shares: Counter[Account]
    #: The law that gives it, or its split, or the law to which most of its cases are exceptions.
    law: Law | None
    regular: bool
    #: Whether it is pointed out as an unexplained split.
    split: bool
    #: Whether it joins several columns, as *k t > tʃ and *ɛ > j e do. Each counts alone as well.
    joint: bool

    @property
    def count(self) -> int:
        return len(self.sets)


def _accounted(daughter: Daughter) -> Iterator[tuple[Case, Account]]:
    """Each case with the last law that applies to it."""
    for law in daughter.laws:
        rules = daughter.layers[law.layer]
        for regular, cases in ((True, law.examples), (False, law.exceptions)):
            account = Account(regular, law)
            yield from ((x, account) for x in cases if rules[x.step.rule or 0] is law.rule)


def _is_joint(change: Change) -> bool:
    return len(change[0]) > 1 or len(change[1]) > 1


def _cases(daughter: Daughter, descent: Descent) -> Iterator[tuple[Change, int, Account]]:
    """Each aligned pair of sounds, and each case of a law that joins several."""
    numbers = {cognates.key: number for number, cognates in enumerate(descent.sets)}
    # By set, position in the ancestor's word, and whether that has a sound there or a gap.
    accounts: dict[tuple[int, int, bool], Account] = {}
    for case, account in _accounted(daughter):
        number, step = numbers[case.derivation.cognates.key], case.step
        for position in range(step.start, step.end) or [step.start]:
            accounts[number, position, step.start < step.end] = account
        if _is_joint((case.source, case.found)):
            yield (case.source, case.found), number, account
    comparison = descent.comparison
    first, second = comparison.shared(descent.ancestor, daughter.language)
    pair, old, new = comparison.pairwise(first, second)
    sets = comparison.rows.set_of[first][pair]

    @cache
    def change_of(*pair: int) -> Change | None:
        """Two of the lexicon's sounds as a change. None if either is not legible."""
        source, outcome = (() if x == GAP else (comparison.lexicon.sounds[x],) for x in pair)
        return (source, outcome) if is_legible(source + outcome) else None

    keys, lawless = comparison.lexicon.keys, Account(False, None)
    columns = (values.tolist() for values in (sets, old.position, old.sound, new.sound))
    for compared_set, position, source, outcome in zip(*columns, strict=True):
        if change := change_of(source, outcome):
            number = numbers[keys[compared_set]]
            yield change, number, accounts.get((number, position, source != GAP), lawless)


def reflexes_of(daughter: Daughter, descent: Descent) -> Iterator[tuple[Word, Reflex]]:
    """The ancestor's sounds with their reflexes, the commonest first and the joint ones last."""
    sets: dict[Change, list[int]] = defaultdict(list)
    shares: dict[Change, Counter[Account]] = defaultdict(Counter)
    for change, number, account in _cases(daughter, descent):
        sets[change].append(number)
        shares[change][account] += 1
    splits = {change: law for law in daughter.splits for change in law.rule.changes}
    for change in sorted(sets, key=lambda change: (_is_joint(change), -len(sets[change]))):
        accounts = shares[change]
        regular, law = max(accounts, key=lambda key: (key.regular, bool(key.law), accounts[key]))
        split = None if regular else splits.get(change)
        source, outcome = change
        cases = sorted(sets[change])
        yield (
            source,
            Reflex(outcome, cases, accounts, split or law, regular, bool(split), _is_joint(change)),
        )
