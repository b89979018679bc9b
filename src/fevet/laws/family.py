"""What the daughters say together: the table of correspondences, and the unsupported sounds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fevet.comparison.patterns import Pattern, patterns, patterns_of_rhymes
from fevet.corpus.sets import CognateSet, Corpus, Word
from fevet.laws.correspondences import Reflex, reflexes_of
from fevet.laws.daughters import Daughter, Derivation
from fevet.laws.descent import Descent
from fevet.laws.rules import Rule


class Unsupported(NamedTuple):
    """Sounds of a proto-form that every daughter with a word has lost or treats irregularly."""

    cognates: CognateSet
    word: Word
    places: tuple[int, ...]


@dataclass(frozen=True)
class Family:
    """An ancestor with the laws of its daughters."""

    corpus: Corpus
    descent: Descent
    daughters: Sequence[Daughter]
    #: False if the laws start from a mere sister, and so describe correspondences, not changes.
    descended: bool
    #: The daughters that were not asked for, whose words support a proto-sound all the same.
    unasked: Callable[[], Iterable[Daughter]] = tuple
    #: Whether the ancestor's forms are fevet's own.
    draft: bool = False
    #: The classes that a file of rules defines.
    defined: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @property
    def ancestor(self) -> str:
        return self.descent.ancestor

    def star(self, language: str) -> str:
        """The star for a language's words. The ancestor has one unless it is attested."""
        if self.descended and language == self.ancestor:
            return "*" if self.corpus.reconstructed.get(language, True) else ""
        return self.corpus.star(language)

    def rules(self, derivation: Derivation) -> Sequence[Rule]:
        """The rules to which the numbers in a derivation's steps refer."""
        daughter = next(x for x in self.daughters if x.language == derivation.language)
        return daughter.layers[derivation.layer]

    @cached_property
    def staged(self) -> bool:
        return any(law.rule.stage for daughter in self.daughters for law in daughter.laws)

    @cached_property
    def languages(self) -> list[str]:
        return [self.ancestor, *(daughter.language for daughter in self.daughters)]

    @cached_property
    def correspondences(self) -> dict[Word, dict[str, list[Reflex]]]:
        """For each sound and daughter, the reflexes by frequency."""
        table: dict[Word, dict[str, list[Reflex]]] = defaultdict(dict)
        for daughter in self.daughters:
            for source, reflex in reflexes_of(daughter, self.descent):
                table[source].setdefault(daughter.language, []).append(reflex)
        rank = self.descent.inventory.rank
        return {s: table[s] for s in sorted(table, key=lambda s: (not s, [*map(rank, s)]))}

    @cached_property
    def unsupported(self) -> list[Unsupported]:
        found = []
        everyone = (daughter.derivations for daughter in (*self.daughters, *self.unasked()))
        for derivations in zip(*everyone, strict=True):
            first = derivations[0]
            lacking = set(range(len(first.source))).difference(
                *(d.supported() for d in derivations)
            )
            if lacking and any(derivation.reflex for derivation in derivations):
                found.append(Unsupported(first.cognates, first.source, tuple(sorted(lacking))))
        return found

    @property
    def by_rhymes(self) -> bool:
        """Whether its patterns are the ancestor's initials, rhymes and tones."""
        return self.corpus.rhymes and self.descended

    @cached_property
    def patterns(self) -> list[Pattern]:
        if self.by_rhymes:
            return patterns_of_rhymes(self.descent.comparison, self.languages, self.ancestor)
        return patterns(self.descent.comparison, self.languages, self.corpus.rhymes)
