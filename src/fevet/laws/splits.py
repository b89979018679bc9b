"""Outcomes that recur among the exceptions, although no condition makes them the rule."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Word
from fevet.laws.applying import Step, Text, cells
from fevet.laws.clusters import coalesce
from fevet.laws.conditions import ALWAYS, Terms
from fevet.laws.generalising import merged, narrowed
from fevet.laws.reflexes import WordPair, text_of
from fevet.laws.rules import Rule
from fevet.laws.search import Demands, Search
from fevet.laws.sites import Sites
from fevet.phonology.classes import Inventory

#: A split needs this share of the cases under its condition, or of all cases if it has none.
MIN_SHARE = 0.12
MIN_UNCONDITIONED_SHARE = 0.2
#: These stand for the outcomes in a search that only tells a split's cases from the rest.
_OTHER, _MINOR = ("other",), ("minor",)


class _Pool(NamedTuple):
    """The cases in which a change could have happened, and whether it has."""

    surroundings: np.ndarray
    changed: np.ndarray


def splits(
    rules: Sequence[Rule],
    pairs: Sequence[WordPair],
    steps: Sequence[Sequence[Step]],
    cases: dict[Word, Sites],
    terms: Terms,
) -> list[Rule]:
    """The recurring minor outcomes, each as a rule, with a context that favours it if one does.

    The `pairs` must already be reconciled with the `steps` that the laws take.
    """
    demands, inventory = Demands.of(len(pairs)), terms.inventory
    text = text_of(pairs, inventory)
    expected = [{cells(step)[0]: step.outcome for step in word} for word in steps]
    found, settled = _clusters(pairs, expected, terms, demands)
    settled |= {
        (p, cell)
        for p, word in enumerate(steps)
        for step in word
        for cell in cells(step)
        if step.end - step.start > 1
    }
    settled |= set(_morphemes(pairs))
    elsewhere = dict(change for rule in rules[::-1] if not rule.context for change in rule.changes)
    alike: dict[Hashable, dict[tuple[Word, Word], _Pool]] = defaultdict(dict)
    for source in sorted(elsewhere.keys() & cases.keys() - {()}):
        sites, usual = cases[source], elsewhere[source]
        #: The numbers of the sites, by what the laws give there and what the daughter has.
        seen = defaultdict(list)
        for number, (p, cell) in enumerate(
            zip(sites.pair.tolist(), sites.cell.tolist(), strict=True)
        ):
            if (p, cell) not in settled:
                seen[expected[p][cell], pairs[p].reflex[cell]].append(number)
        # A sound's lesser outcomes where a condition holds are the exceptions of that law.
        plain = {outcome: len(at) for (given, outcome), at in seen.items() if given == usual}
        for outcome, count in plain.items():
            if count >= demands.min_cases - 1 and outcome not in (source, usual):
                pool = [
                    n for (given, _), at in seen.items() if given in (outcome, usual) for n in at
                ]
                changed = [*seen[usual, outcome], *seen.get((outcome, outcome), ())]
                if 5 * count > len(changed):
                    cases_of = _Pool(sites.surroundings[pool], np.isin(pool, changed))
                    alike[_kind(source, outcome, inventory)][source, outcome] = cases_of
    for group in alike.values():
        found += _favoured(group, terms, demands, text)
    for i, rule in enumerate(found):
        places = {place for s, _ in rule.changes for place in text.matches(s, rule.context)}
        found[i] = narrowed(rule, places, text, inventory)
    found = [rule for rule in found if rule not in rules]
    return sorted(found, key=lambda rule: inventory.rank(rule.changes[0][0][0]))


def _kind(source: Word, outcome: Word, inventory: Inventory) -> Hashable:
    """A key that similar changes share, such as *ɛ > j e and *ɔ > w e."""
    broken = len(outcome) == 2 and inventory.belongs(outcome[0], "glides")
    if broken and inventory.kind(source[0]) == inventory.kind(outcome[1]) == "V":
        return "breaking", outcome[1]
    return inventory.shift(source, outcome) or (source, outcome)


def _morphemes(pairs: Sequence[WordPair]) -> Iterator[tuple[int, int]]:
    """The cells of sounds that are missing together with a neighbour, as an affix would be."""
    for p, (_, reflex, *_) in enumerate(pairs):
        for cell in range(1, len(reflex) - 2, 2):
            if not any(reflex[cell : cell + 3]):
                yield from ((p, cell), (p, cell + 2))


def _clusters(
    pairs: Sequence[WordPair], expected: Sequence[dict[int, Word]], terms: Terms, demands: Demands
) -> tuple[list[Rule], set[tuple[int, int]]]:
    """Two sounds that become one in part of the words, and the cells where they do."""
    totals: Counter[Word] = Counter()
    places = defaultdict(list)
    for (word, reflex, *_), p in {pair: i for i, pair in enumerate(pairs)}.items():
        for cell in range(1, len(reflex) - 2, 2):
            cluster, outcome = word[cell // 2 : cell // 2 + 2], sum(reflex[cell : cell + 3], ())
            totals[cluster] += 1
            new = len(outcome) == 1 and all(expected[p].get(cell + i) != outcome for i in (0, 2))
            if new and coalesce(cluster, outcome, terms.inventory):
                places[cluster, outcome].append((p, cell))
    kept = {
        change: where
        for change, where in places.items()
        if len(where) >= max(demands.min_cases + 1, MIN_SHARE * totals[change[0]])
    }
    taken = {(p, cell + i) for where in kept.values() for p, cell in where for i in (0, 2)}
    return [Rule((change,)) for change in kept], taken


def _favoured(
    group: dict[tuple[Word, Word], _Pool], terms: Terms, demands: Demands, text: Text
) -> list[Rule]:
    """Search for a context that favours a group of similar changes, and return their rules.

    Changes that the shared context does not suit are tried again alone.
    """
    changes = list(group)
    owner = np.repeat(range(len(group)), [len(pool.changed) for pool in group.values()])
    values, minor = map(np.concatenate, zip(*group.values(), strict=True))
    outcomes = [_MINOR if changed else _OTHER for changed in minor.tolist()]
    search = Search(terms, values, outcomes, demands, _OTHER)
    condition = ALWAYS
    if not minor.all():
        rest = search.outcomes.index(_OTHER)
        condition = search.best(ALWAYS, search.mask(ALWAYS), rest, decisive=False) or ALWAYS
    inside = search.mask(condition)
    hits, totals = (np.bincount(owner[m], minlength=len(group)) for m in (inside & minor, inside))
    fits = (hits > demands.min_cases) & (
        hits >= (MIN_SHARE if condition else MIN_UNCONDITIONED_SHARE) * totals
    )
    # A few cases are worth a look if nothing else stands in their context.
    fits |= bool(condition) & (hits >= demands.min_cases - 1) & (hits == totals)
    rules = [
        Rule((c,), terms.context(condition)) for c, fit in zip(changes, fits, strict=True) if fit
    ]
    if len(group) > 1 and len({rule.changes[0][0] for rule in rules}) != len(rules):
        rules, fits = [], np.zeros_like(fits)
    alone = [c for c, fit in zip(changes, fits, strict=True) if not fit and len(group) > 1]
    found = [merged(rules, text, terms.inventory)] if rules else []
    return found + [r for c in alone for r in _favoured({c: group[c]}, terms, demands, text)]
