"""A proto-sound for each pattern: proposed, shown by the linguist's proto-forms, or decided."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fevet.comparison.columns import ColumnTable
from fevet.comparison.patterns import Pattern
from fevet.corpus.decisions import DecisionRow, WrittenPattern
from fevet.corpus.sets import CognateSet, Word
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.contexts import Contexts
from fevet.models.reconstruction.proposals import Chances, first
from fevet.phonology.features import Sounds
from fevet.phonology.notation import glued, is_tone, normalise, to_word

#: The share of a decided pattern's columns that are taken to be right.
_DECIDED = 0.95
#: The chance that a linguist writes another symbol for a sound of which the network is sure. It
#: grows by the second figure as the daughters depart from that sound.
CONVENTION_CHANCE, CONVENTION_CHANCE_IF_CHANGED = 0.015, 0.15
#: Where all daughters agree, a decision can only respell their sound, so it counts this much.
#: Tones are excepted, since specialists mostly write them as categories.
AGREEMENT_DISCOUNT = 0.4
#: A variant's worth counts this much for its undecided head, and this much for itself.
HEADS_SHARE, VARIANTS_SHARE = 0.8, 0.5
#: A pattern's row in a table of decisions names so many of its sets.
MAX_SETS_NAMED = 1000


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
    #: The linguist's proto-sound, as they write it. It has no segment for ∅.
    decision: Word | None = None
    #: Its row in a table of decisions.
    row: DecisionRow | None = None
    #: The larger pattern of whose sound it is a variant, and any context that conditions it.
    head: "ProtoPattern | None" = field(default=None, repr=False)
    condition: str = ""
    #: The linguist's note, in a project.
    note: str = ""

    @property
    def proposal(self) -> Word:
        return first(self.chances)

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
        if self.decider or self.known or not total:
            return 0
        return 1 - self._reflexes[glued(self.proposal)] / total

    @cached_property
    def _reflexes(self) -> Counter[str]:
        return Counter(glued(to_word([reflex])) for reflex in self.pattern.sounds.values())

    @property
    def worth(self) -> float:
        """How many sounds a decision may mend."""
        if self.decision is not None:
            return 0
        if self.decider or self.known:
            return len(self.columns) * (1 - self.confidence)
        # Some of its columns may be old and others new, which no decision mends. So a doubt about
        # the span counts only as it nears one half.
        no_sound = self.chances.get((), 0)
        doubt = 2 * min(no_sound, 1 - no_sound) ** 2
        if self.proposal:
            doubt += 1 - self.confidence / (1 - no_sound)
            doubt += CONVENTION_CHANCE + CONVENTION_CHANCE_IF_CHANGED * self.changed
            if not self.changed and not is_tone(self.proposal[0]):
                doubt *= AGREEMENT_DISCOUNT
        return len(self.columns) * doubt

    def as_row(self) -> DecisionRow:
        """The row that it has in a table of decisions."""
        reflexes = {
            language: tuple(sound for sound, _ in counted)
            for language, counted in self.pattern.reflexes.items()
        }
        ids = [cognates.id for cognates in self.pattern.sets]
        # Of a longer list, the last ID runs into the words "and 20 more".
        named = ids if len(ids) <= MAX_SETS_NAMED else ids[: MAX_SETS_NAMED - 1]
        written = WrittenPattern(
            str(self.number),
            len(self.columns),
            str(self.head.number) if self.head else "",
            frozenset(", ".join(named).split(", ")),
        )
        return DecisionRow(f"Pattern {self.number}", reflexes, self.decision, self.context, written)


def lone_pattern(chances: Chances) -> ProtoPattern:
    """For a column of a set that was not compared, if it fits no pattern. Its number is 0."""
    return ProtoPattern(0, np.zeros(0, int), Pattern({}, []), chances, Counter())


@dataclass(eq=False)
class Draft:
    """The patterns of an analysis, each with its proto-sound. Every column is in one of them."""

    analysis: Analysis
    features: Sounds
    patterns: Sequence[ProtoPattern]
    weights: Mapping[str, np.ndarray]
    #: For a row of the decisions that gives a column another sound than an equally close row:
    #: that row. Such a column keeps its proposal.
    rivals: Mapping[DecisionRow, DecisionRow] = field(default_factory=dict)

    @cached_property
    def contexts(self) -> Contexts:
        proposals = [pattern.proposal for pattern in self.of_columns()]
        return Contexts(self.analysis.table, proposals, self.features)

    @property
    def decided_spellings(self) -> dict[str, str]:
        """How the linguist writes each sound of the decisions."""
        segments = (segment for pattern in self.patterns for segment in pattern.decision or ())
        return {normalise(segment): segment for segment in segments}

    def showing(self, pattern: ProtoPattern, sounds: Word) -> list[CognateSet]:
        """The sets whose proto-forms in the data have these sounds for a pattern."""
        columns = zip(pattern.columns.tolist(), pattern.pattern.sets, strict=True)
        known = self.analysis.known_sounds
        return [cognates for column, cognates in columns if known.get(column) == sounds]

    def by_worth(self) -> list[ProtoPattern]:
        """The pattern most worth deciding comes first. A decision counts for its variants too."""
        worth = {pattern: pattern.worth for pattern in self.patterns}
        for pattern in self.patterns:
            if pattern.head and pattern.head.decision is None:
                worth[pattern.head] += HEADS_SHARE * pattern.worth
                worth[pattern] -= (1 - VARIANTS_SHARE) * pattern.worth
        return sorted(self.patterns, key=lambda x: (-round(worth[x], 4), x.number))

    @cached_property
    def _owners(self) -> np.ndarray:
        """For each column, its pattern's place in the list."""
        owners = np.zeros(len(self.analysis.table.cells), int)
        for place, pattern in enumerate(self.patterns):
            owners[pattern.columns] = place
        return owners

    def of_columns(self) -> list[ProtoPattern]:
        """Each column's pattern."""
        return [self.patterns[place] for place in self._owners.tolist()]

    @cached_property
    def _kinds(self) -> np.ndarray:
        """The kind of sound that the spans give most columns of each pattern, or 0 for none."""
        kinds = self.analysis.span_model.spans(self.analysis.table, self.weights).kinds
        return np.array(
            [np.bincount(kinds[x.columns], minlength=1).argmax() for x in self.patterns]
        )

    def likeliest_patterns(self, table: ColumnTable) -> list[ProtoPattern]:
        """The pattern of each column of some other sets, once their spans are chosen.

        If no pattern lies outside the spans, such a column gets an empty one with the number 0.
        """
        kinds = self.analysis.span_model.spans(table, self.weights).kinds
        places = self.analysis.mixture.likeliest(self._owners, table.cells, (self._kinds, kinds))
        empty = lone_pattern({(): _DECIDED})
        return [
            self.patterns[place] if kind or not self._kinds[place] else empty
            for place, kind in zip(places.tolist(), kinds.tolist(), strict=True)
        ]
