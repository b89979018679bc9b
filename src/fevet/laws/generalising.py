"""Joining the rules for single sounds into general laws, and dropping what is superfluous."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from fevet.corpus.sets import Word
from fevet.laws.applying import Text, precedence
from fevet.laws.rules import Context, Rule, class_place, either, sound_place, special
from fevet.phonology.classes import ADJECTIVES, EDGE, NOUNS, SHORT, Inventory

#: A law is named after a class of sounds if it covers this share of that class's cases.
MIN_CLASS_COVERAGE = 0.85
_MANNERS = (
    "stops",
    "affricates",
    "fricatives",
    "glottals",
    "nasals",
    "liquids",
    "glides",
    "V",
    "T",
)


def needed(rules: Sequence[Rule], text: Text) -> list[Rule]:
    """The rules without those whose outcome the elsewhere case would give anyway."""
    elsewhere = {rule.changes[0][0]: rule.changes[0][1] for rule in rules if not rule.context}
    others: dict[Word, set[tuple[int, int]]] = defaultdict(set)
    kept = []
    for rule in reversed(rules):
        ((source, outcome),) = rule.changes
        places = text.matches(source, rule.context)
        if outcome != elsewhere.get(source, source):
            others[source].update(places)
        elif rule.context.places and len(source) == 1 and others[source].isdisjoint(places):
            continue
        kept.append(rule)
    return kept[::-1]


def trimmed(rules: Sequence[Rule], text: Text, inventory: Inventory) -> list[Rule]:
    """The rules, with a class replaced by its sounds where only one or two of them occur."""
    taken = defaultdict(set)
    for w, steps in enumerate(text.derive(rules)):
        for step in steps:
            taken[step.rule].add((w, step.start))
    return [narrowed(rule, taken[i], text, inventory) for i, rule in enumerate(rules)]


def narrowed(rule: Rule, cases: set[tuple[int, int]], text: Text, inventory: Inventory) -> Rule:
    """A rule whose context names only what occurs in its `cases`, each a word and a position."""
    places, cut = [*rule.context.left, *rule.context.right], len(rule.context.left)

    def occurs(sound: str, i: int) -> bool:
        only = [*places[:i], sound_place(sound), *places[i + 1 :]]
        context = Context(tuple(only[:cut]), tuple(only[cut:]), rule.context.seatings)
        return any(not cases.isdisjoint(text.matches(s, context)) for s, _ in rule.changes)

    for i, place in enumerate(places):
        if place.classes:
            seen = [s for s in inventory.ordered(place.members - {EDGE}) if occurs(s, i)]
            kept = [
                class_place(n, sounds) for n, sounds in place.classes if len(sounds & {*seen}) > 2
            ]
            kept += [class_place(t, inventory.members(t)) for t in place.terms if t in SHORT]
            kept += [sound_place(s) for s in seen if not any(s in other.members for other in kept)]
            places[i] = either(kept + ([special("#", inventory)] if EDGE in place.members else []))
    context = Context(tuple(places[:cut]), tuple(places[cut:]), rule.context.seatings)
    return replace(rule, context=context)


def grouped(
    rules: Sequence[Rule], weak: Collection[Rule], text: Text, inventory: Inventory
) -> list[Rule]:
    """Merge similar changes under one condition into one rule, wherever the order allows it.

    A `weak` rule, which fails in most of its cases, is never merged with one that holds.
    """
    rules = [rules[number] for number in precedence(rules)]
    taken = [_cells(rule, text) for rule in rules]
    #: For each rule, the earlier ones that take some of its cases.
    earlier = {j: {i for i in range(j) if taken[i] & taken[j]} for j in range(len(rules))}
    groups = {j: [j] for j in range(len(rules))}
    for members in _alike(rules, text, inventory):
        single = [j for j in members if groups.get(j) == [j] and rules[j] not in weak]
        for j in single[1:]:
            head = single[0]
            if head not in _preceding(j, earlier) and j not in _preceding(head, earlier):
                groups[head] += groups.pop(j)
                earlier[head] |= earlier.pop(j)
                earlier = {k: {head if i == j else i for i in v} for k, v in earlier.items()}
    joined = {j: merged([rules[i] for i in groups[j]], text, inventory) for j in groups}
    sorter, ready, order = TopologicalSorter(earlier), list[int](), []
    sorter.prepare()
    while sorter.is_active():
        ready += sorter.get_ready()
        ready.remove(first := min(ready, key=lambda j: (_rank(joined[j], inventory), j)))
        order.append(joined[first])
        sorter.done(first)
    return order


def _rank(rule: Rule, inventory: Inventory) -> tuple[object, ...]:
    source = rule.changes[0][0]
    return (not source, [inventory.rank(sound) for sound in source[:1]], not rule.context)


def _cells(rule: Rule, text: Text) -> set[tuple[int, float]]:
    source = rule.changes[0][0]
    offsets = range(len(source)) or [-0.5]
    return {(w, at + i) for w, at in text.matches(source, rule.context) for i in offsets}


def _preceding(rule: int, earlier: dict[int, set[int]]) -> set[int]:
    """All rules that must come before this one, directly or through others."""
    found: set[int] = set()
    waiting = [rule]
    while waiting:
        new = earlier[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def _alike(rules: Sequence[Rule], text: Text, inventory: Inventory) -> Iterator[list[int]]:
    """Groups of rules that could be merged: first by their shift of features, then by outcome.

    Changes are grouped only if their sounds have one manner, or have one outcome in one context.
    """
    shifts: dict[Hashable, list[int]] = defaultdict(list)
    outcomes: dict[Hashable, list[int]] = defaultdict(list)
    for j, rule in enumerate(rules):
        source, outcome = rule.changes[0]
        manner = [x for x in _MANNERS for sound in source if inventory.belongs(sound, x)]
        if shift := inventory.shift(source, outcome):
            weakened = inventory.belongs(outcome[0], "glottals")
            shifts[rule.context, shift, *manner, weakened].append(j)
        recurs = len(text.matches(source, rule.context)) > 1
        if source and recurs and (rule.context or source != outcome):
            result = outcome if source != outcome else None
            kinds = [*map(inventory.kind, source)] if rule.context.places else manner
            outcomes[rule.context, len(source), result, *kinds].append(j)
    yield from shifts.values()
    yield from outcomes.values()


def merged(rules: Sequence[Rule], text: Text, inventory: Inventory) -> Rule:
    """One rule for the changes of several, with names for the classes that they form."""
    changes = sorted(
        (rule.changes[0] for rule in rules), key=lambda change: [*map(inventory.rank, change[0])]
    )
    rule = replace(rules[0], changes=tuple(changes))
    if len(changes) == 1 or len(changes[0][0]) != 1:
        return rule
    name = _source_name({source[0] for source, _ in changes}, rule.context, text, inventory)
    return replace(rule, names=(name, _outcome_name(changes, inventory) if name else ""))


def _source_name(sounds: set[str], context: Context, text: Text, inventory: Inventory) -> str:
    """The simplest class whose other members hardly occur in the context."""

    def cases(members: set[str] | frozenset[str]) -> int:
        return sum(len(text.matches((sound,), context)) for sound in members)

    for name, members in inventory.classes.items():
        fits = sounds <= members and len(members) < 2 * len(sounds)
        if fits and cases(sounds) >= MIN_CLASS_COVERAGE * cases(members):
            return SHORT.get(name, name)
    return ""


def _outcome_name(changes: Sequence[tuple[Word, Word]], inventory: Inventory) -> str:
    """A name for the features that all outcomes have and no source had, such as "voiced"."""
    if any(len(outcome) != 1 for _, outcome in changes):
        return ""
    if all(inventory.shift(*change) == ("V", "-long") for change in changes):
        return "short"
    new = [
        word
        for word in (*ADJECTIVES, *NOUNS)
        if all(
            inventory.belongs(b, word) and not inventory.belongs(a, word) for (a,), (b,) in changes
        )
    ]
    adjectives = [word for word in new if word in ADJECTIVES and not word.startswith("non-")]
    return " ".join([*adjectives[:2], *[word for word in new if word in NOUNS][:1]])
