"""A proto-sound for each pattern: proposed, shown by the linguist's proto-forms, or decided."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fevet.comparison.lexicon import GAP
from fevet.comparison.patterns import Pattern, pattern_of
from fevet.comparison.regularity import prevails, recurs
from fevet.corpus.decisions import Decided
from fevet.corpus.sets import CognateSet, Word
from fevet.errors import FevetError
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.contexts import FINAL, INITIAL, Contexts, ContextTest
from fevet.models.reconstruction.matching import Row, matched
from fevet.models.reconstruction.proposals import (
    Chances,
    by_network,
    first,
    with_contrasts,
    with_conventions,
    with_direction,
    with_known,
    without_splits,
)
from fevet.models.reconstruction.weighing import log_chances, shipped_weighing
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import to_word

#: The share of a decided pattern's columns that are taken to be right.
_DECIDED = 0.95
#: The chance that a linguist writes otherwise a sound of which the network is sure.
_CONVENTIONS = 0.04
#: A pattern is a variant of a larger one with its proposal if it has this share of its reflexes.
_VARIANT, _CONDITIONED = 0.6, 0.3


@dataclass(eq=False)
class ProtoPattern:
    """A pattern with its proto-sound."""

    #: From 1, by size. One that was split off another comes after all those.
    number: int
    columns: np.ndarray
    pattern: Pattern
    chances: Chances
    #: What the linguist's own proto-forms have in its columns.
    known: Counter[Word]
    #: The context that sets it apart from another pattern with the same reflexes.
    context: str = ""
    #: Its row among the decisions.
    row: Decided | None = None
    #: The larger pattern of whose sound it is a variant, and any context that conditions it.
    head: "ProtoPattern | None" = field(default=None, repr=False)
    condition: str = ""

    @property
    def proposal(self) -> Word:
        return first(self.chances)

    @property
    def decision(self) -> Word | None:
        """As the linguist writes it."""
        return self.row.segments if self.row else None

    @property
    def decider(self) -> "ProtoPattern | None":
        """The pattern whose decision it has: itself, or else its head."""
        return next((x for x in (self, self.head) if x and x.decision is not None), None)

    @property
    def sounds(self) -> Word:
        return to_word(self.decider.decision or ()) if self.decider else self.proposal

    @property
    def confidence(self) -> float:
        return _DECIDED if self.decider else self.chances[self.proposal]

    @property
    def changed(self) -> float:
        """The share of the languages whose reflex is not the proposal, unless that is settled."""
        total = self._reflexes.total()
        return 0 if self.decider or self.known else (total - self._reflexes[self.proposal]) / total

    @cached_property
    def _reflexes(self) -> Counter[Word]:
        return Counter(to_word([reflex]) for reflex in self.pattern.sounds.values())

    @property
    def worth(self) -> float:
        """How many sounds a decision may mend. Conventions make any proposal somewhat doubtful."""
        if self.decision is not None:
            return 0
        doubt = 1 - self.confidence + (0 if self.decider or self.known else _CONVENTIONS)
        return len(self.columns) * doubt


class Draft:
    """The patterns of an analysis, each with its proto-sound."""

    def __init__(
        self,
        analysis: Analysis,
        features: Sounds,
        decisions: Sequence[Decided] = (),
        weights: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        self.analysis, self.features = analysis, features
        self.weights = weights or shipped_weighing()
        rows = [Row(decided, analysis.mixture) for decided in decisions]
        patterns, claims = matched(rows, analysis.mixture, analysis.patterns)
        numbers, patterns = np.unique(patterns, return_inverse=True)
        self._labels = analysis.labels(analysis.known_words)
        self.patterns = self._proposed(patterns, (numbers + 1).tolist())
        #: The pairs of rows that give one pattern different sounds. It keeps its proposal.
        self.contradictions: dict[tuple[Decided, Decided], ProtoPattern] = {}
        #: For a row that fits a pattern less closely than another does: that pattern.
        self.overruled: dict[Decided, ProtoPattern] = {}
        own_rows = {pattern: claims.get(pattern.number - 1, []) for pattern in self.patterns}
        families = {pattern: [pattern] for pattern in self.patterns}
        if self._labels:
            self._split_by_known(families)
        self.contexts = Contexts(analysis.table, self._first_sounds(), features)
        self._decide(families, own_rows)
        self._find_variants()

    def _known(self, columns: np.ndarray) -> Counter[Word]:
        return Counter(self._labels[c] for c in columns.tolist() if c in self._labels)

    def _new(self, number: int, columns: np.ndarray, prior: Chances) -> ProtoPattern:
        known = self._known(columns) if self._labels else Counter()
        pattern = pattern_of(self.analysis.table, self.analysis.comparison.sets, columns)
        return ProtoPattern(number, columns, pattern, with_known(prior, known), known)

    def _proposed(self, patterns: np.ndarray, numbers: Sequence[int]) -> list[ProtoPattern]:
        self.candidates = candidates = self.analysis.candidates(patterns, self.features)
        scores = log_chances(self.weights, candidates.stacked(), candidates.present)
        sounds = self.analysis.table.lexicon.sounds
        chances = by_network(candidates, scores, sounds)
        chances = without_splits(chances, candidates, np.bincount(patterns), sounds)
        table, inventory = self.analysis.table, Inventory([], self.features)
        chances = with_direction(
            with_contrasts(chances, table, patterns), table, patterns, inventory
        )
        columns = np.split(np.argsort(patterns, kind="stable"), np.bincount(patterns).cumsum()[:-1])
        priors = with_conventions(chances, list(map(self._known, columns)))
        self._priors = dict(zip(numbers, priors, strict=True))
        return list(map(self._new, numbers, columns, priors))

    def _split(self, parent: ProtoPattern, inside: np.ndarray, context: str) -> ProtoPattern:
        """Make a pattern of those of the parent's columns that are `inside` a context."""
        prior, number = self._priors[parent.number], self.patterns[-1].number + 1
        child = self._new(number, parent.columns[inside], prior)
        rest = self._new(parent.number, parent.columns[~inside], prior)
        parent.columns, parent.pattern = rest.columns, rest.pattern
        parent.chances, parent.known = rest.chances, rest.known
        child.context, self._priors[number] = context, prior
        self.patterns.append(child)
        return child

    def showing(self, pattern: ProtoPattern, sounds: Word) -> list[CognateSet]:
        """The sets whose own proto-forms have these sounds for a pattern."""
        own = zip(pattern.columns.tolist(), pattern.pattern.sets, strict=True)
        return [cognates for column, cognates in own if self._labels.get(column) == sounds]

    def by_worth(self) -> list[ProtoPattern]:
        """The pattern most worth deciding comes first. A decision counts for its variants too."""
        worth = {pattern: pattern.worth for pattern in self.patterns}
        for pattern in self.patterns:
            if pattern.head and pattern.head.decision is None:
                worth[pattern.head] += pattern.worth / 2
        return sorted(self.patterns, key=lambda x: (-round(worth[x], 4), x.number))

    def of_columns(self) -> list[ProtoPattern]:
        """Each column's pattern."""
        owners = np.zeros(len(self.analysis.patterns), int)
        for i, pattern in enumerate(self.patterns):
            owners[pattern.columns] = i
        return [self.patterns[i] for i in owners.tolist()]

    def _first_sounds(self) -> np.ndarray:
        number = self.analysis.table.lexicon.number
        return np.array([number(x.proposal[0]) if x.proposal else GAP for x in self.of_columns()])

    def _split_by_known(self, families: dict[ProtoPattern, list[ProtoPattern]]) -> None:
        """The linguist's forms may have another sound, or one more, at the edge of a word."""
        masks = Contexts(self.analysis.table, self._first_sounds(), self.features).masks
        for parent, family in families.items():
            for context in (FINAL, INITIAL) if recurs(parent.known.total()) else ():
                inside = masks[context][parent.columns]
                here, elsewhere = (self._known(parent.columns[x]) for x in (inside, ~inside))
                usual = first(with_known(self._priors[parent.number], elsewhere))
                for word, count in here.most_common(1) if not inside.all() else ():
                    if word != usual and recurs(count) and prevails(count, here.total()):
                        family.append(self._split(parent, inside, context))

    def _choose(self, pattern: ProtoPattern, rows: Sequence[Row]) -> None:
        usual = self.analysis.usual(pattern.columns)
        closeness = {row: row.closeness(usual) for row in rows}
        best = [row.decided for row in rows if closeness[row] == max(closeness.values())]
        self.overruled.update(dict.fromkeys((row.decided for row in rows), pattern))
        said = [row for row in best if row.segments is not None]
        for other in (row for row in said if row.segments != said[0].segments):
            self.contradictions[said[0], other] = pattern
            return
        pattern.row = next(iter(said + best), None)

    def _decide(
        self,
        families: Mapping[ProtoPattern, list[ProtoPattern]],
        rows: Mapping[ProtoPattern, Sequence[Row]],
    ) -> None:
        """Rows without a context first, so that the others can name the sounds that those gave."""
        for parent, family in families.items():
            for pattern in family if rows[parent] else ():
                self._choose(pattern, [row for row in rows[parent] if not row.decided.context])
        for parent, family in families.items():
            for context in dict.fromkeys(row.decided.context for row in rows[parent]):
                own = [row for row in rows[parent] if row.decided.context == context]
                if context and (part := self._in_context(family, own)):
                    self._choose(part, own)

    @cached_property
    def _test(self) -> ContextTest:
        columns = self.of_columns()
        drafts = [x.proposal for x in columns], [x.sounds for x in columns]
        return ContextTest(self.analysis.table, drafts, self.features)

    def _in_context(self, family: list[ProtoPattern], rows: Sequence[Row]) -> ProtoPattern | None:
        """The part of a family's first pattern that stands in the context of some rows."""
        parent, row = family[0], rows[0].decided
        if same := [pattern for pattern in family if pattern.context == row.context]:
            return same[0]
        if all(own.decided.segments is None for own in rows):
            return None
        try:
            inside = self._test.mask(row.context)[parent.columns]
        except FevetError as error:
            raise FevetError(f"{row.where}, Context: {error}") from None
        if inside.all():
            parent.context = parent.context or row.context
            return parent
        return self._split(parent, inside, row.context) if inside.any() else None

    def _find_variants(self) -> None:
        """A rare pattern, or one in a context of its own, may be a variant of a larger one."""
        heads: dict[Word, list[tuple[ProtoPattern, np.ndarray]]] = {}
        for pattern in sorted(self.patterns, key=lambda x: (-len(x.columns), x.number)):
            shares, size = self.contexts.shares(pattern.columns), len(pattern.columns)
            for head, theirs in heads.get(pattern.proposal, ()) if pattern.proposal else ():
                likeness = pattern.pattern.likeness(head.pattern)
                apart = likeness >= _CONDITIONED and self.contexts.apart(shares, size, theirs)
                if apart or (likeness >= _VARIANT and 8 * size <= len(head.columns)):
                    pattern.head, pattern.condition = head, apart.text if apart else ""
                    break
            else:
                heads.setdefault(pattern.proposal, []).append((pattern, shares))
