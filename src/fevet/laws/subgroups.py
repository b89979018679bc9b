"""The changes that several daughters share, and the subgroups that those support."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fevet.comparison.changes import ease
from fevet.comparison.lexicon import GAP
from fevet.comparison.regularity import recurs
from fevet.corpus.sets import Word
from fevet.corpus.tree import is_named
from fevet.laws.daughters import Law
from fevet.laws.family import Family
from fevet.laws.rules import Rule

#: Two daughters share a change if they have it in the same places, in this share of the cases.
MIN_OVERLAP = 0.8


class Innovation(NamedTuple):
    rule: Rule
    #: How readily such a change happens anywhere, and so how little it shows.
    ease: float


class Subgroup(NamedTuple):
    languages: tuple[str, ...]
    #: The changes that these languages have, and no others. The rarest is first.
    innovations: Sequence[Innovation]
    #: The branches of the given tree that it cuts across, each by its name or its languages.
    conflicts: Sequence[Sequence[str]]


def shared_laws(family: Family) -> list[list[Law]]:
    """The laws that are word for word the same in several daughters, each with all its owners."""
    owners = defaultdict(list)
    for daughter in family.daughters:
        for law in daughter.stated:
            if not (law.rule.line or law.layer or law.weak or law.rule.changes_nothing):
                owners[law.rule.changes, law.rule.context].append(law)
    return sorted((laws for laws in owners.values() if laws[1:]), key=lambda laws: -len(laws))


class _Change(NamedTuple):
    """One sound's change in one daughter: the places where its laws give it."""

    language: str
    rule: Rule
    places: set[tuple[int, int]]


def _changes(family: Family) -> dict[tuple[Word, Word], list[_Change]]:
    found = defaultdict(list)
    for daughter in family.daughters:
        by_change: dict[tuple[Word, Word], _Change] = {}
        for law in sorted((x for x in daughter.stated if not x.weak), key=lambda law: -law.count):
            for change in (x for x in law.rule.changes if x[0] != x[1]):
                if recurs(sum(case.source == change[0] for case in law.examples)):
                    rule = replace(law.rule, changes=(change,), names=("", ""))
                    by_change.setdefault(change, _Change(daughter.language, rule, set()))
        for w, derivation in enumerate(daughter.derivations):
            for step in derivation.steps:
                if known := by_change.get((derivation.source[step.start : step.end], step.outcome)):
                    known.places.add((w, step.start))
        for change, known in by_change.items():
            found[change].append(known)
    return found


def _alike(changes: Sequence[_Change]) -> Iterator[list[_Change]]:
    """Group the daughters that have a change in nearly the same places."""
    rest = sorted(changes, key=lambda change: (-len(change.places), change.language))
    while rest:
        first = rest[0].places
        group = [
            other
            for other in rest
            if len(other.places & first) >= MIN_OVERLAP * len(other.places | first)
        ]
        rest = [other for other in rest if other not in group]
        yield group


def _conflicts(family: Family, group: set[str]) -> Iterator[Sequence[str]]:
    tree, everyone, seen = family.corpus.tree, set(family.languages[1:]), set()
    for node in tree.children if tree else ():
        below = {id_ for id_ in everyone if tree and id_ in tree and node in tree.lineage(id_)}
        placed = {id_ for id_ in group if tree and id_ in tree}
        if below & placed and below - placed and placed - below and frozenset(below) not in seen:
            seen.add(frozenset(below))
            yield [node] if is_named(node) else sorted(below)


def subgroups(family: Family) -> list[Subgroup]:
    """The groups of daughters that share changes, those with the rarest changes first.

    A change that all daughters share supports no subgroup.
    """
    lexicon, found = family.descent.comparison.lexicon, defaultdict(list)
    readiness = ease(lexicon, family.descent.features).sum(0)
    for (source, outcome), changes in _changes(family).items():
        old, new = (lexicon.index.get(word[0], GAP) if word else GAP for word in (source, outcome))
        for sharing in _alike(changes):
            if 1 < len(sharing) < len(family.daughters):
                usual = float(readiness[old, new] if source else readiness[new, old])
                languages = frozenset(change.language for change in sharing)
                found[languages].append(Innovation(sharing[0].rule, usual))
    groups = [
        Subgroup(
            tuple(id_ for id_ in family.languages if id_ in members),
            sorted(innovations, key=lambda x: x.ease),
            list(_conflicts(family, set(members))),
        )
        for members, innovations in found.items()
    ]
    return sorted(
        groups, key=lambda x: (-sum(1 / (1 + change.ease) for change in x.innovations), x.languages)
    )
