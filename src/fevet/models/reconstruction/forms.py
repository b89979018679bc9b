"""From the sounds of a draft's patterns to whole proto-forms, with their probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, fsum, log
from typing import NamedTuple

import numpy as np

from fevet.comparison.columns import ABSENT, ColumnTable
from fevet.comparison.rhymes import RhymeTable
from fevet.comparison.rows import Layout
from fevet.corpus.sets import CognateSet, Query, Word
from fevet.models.predictor import Proposal
from fevet.models.reconstruction.analysis import RhymeAnalysis
from fevet.models.reconstruction.draft import Draft, ProtoPattern, lone_pattern
from fevet.models.reconstruction.drafting import make_draft
from fevet.models.reconstruction.proposals import first
from fevet.models.reconstruction.rhymes import closest_pattern, unit_chances

#: Witnesses are of one branch if no two are farther apart than this, where distant ones have 1.
_ONE_BRANCH = 0.62
#: An alternative has another sound in one column, which is at least this probable there.
_WORTH_LISTING = 0.08
DRAFT = "a draft from sound correspondences"
ONE_BRANCH = "rests on one branch"
NO_SOUND = "no pattern gives it a sound, so this is a daughter's word"


class Signs(NamedTuple):
    """What may show that a whole proto-form is right."""

    #: The summed logarithms of the confidence in its sounds, and the number of its columns.
    confidence: float
    columns: float
    #: The share of the columns that are decided, or that the linguist's proto-forms show.
    settled: float
    witnesses: float
    #: How many reflexes of a witness are not the commonest of their patterns, on average.
    irregular: float
    #: The share of the patterns' reflexes that are not their proto-sounds: the family's depth.
    changed: float
    constant: float = 1.0


@dataclass(frozen=True, eq=False)
class ProtoForm:
    """A set's columns, each with its pattern."""

    cognates: CognateSet
    table: ColumnTable
    columns: range
    patterns: Sequence[ProtoPattern]
    #: Whether its witnesses all seem to be of one branch. With a tree, that is never asked for.
    one_branch: bool

    @cached_property
    def irregular(self) -> list[tuple[str, int]]:
        """Each language whose reflex is not its pattern's commonest, with that column's place."""
        return [
            (language, place)
            for place, (column, own) in enumerate(zip(self.columns, self.patterns, strict=True))
            for language, sound in self.table.cell_of(column).items()
            if own.pattern.sounds.get(language, sound) != sound
        ]

    @cached_property
    def stand_in(self) -> Word:
        """The shortest stem of a witness."""
        forms = [x for id_, x in self.cognates.witnesses.items() if id_ in self.table.languages]
        return min((x.stem for x in forms or self.cognates.forms), key=lambda x: (len(x), x))

    @property
    def sounds(self) -> Word:
        return sum((pattern.sounds for pattern in self.patterns), ()) or self.stand_in

    @property
    def signs(self) -> Signs:
        witnesses = max(1, len(self.cognates.witnesses.keys() & set(self.table.languages)))
        settled = sum(bool(x.decider or x.known) for x in self.patterns)
        return Signs(
            fsum(log(pattern.confidence) for pattern in self.patterns),
            len(self.patterns),
            settled / max(1, len(self.patterns)),
            log(witnesses),
            len(self.irregular) / witnesses,
            fsum(pattern.changed for pattern in self.patterns) / max(1, len(self.patterns)),
        )

    def proposal(self, calibration: np.ndarray) -> Proposal:
        parts, best = [pattern.sounds for pattern in self.patterns], self.sounds
        right = 1 / (1 + exp(min(30, -float(calibration @ self.signs)))) if any(parts) else 0.01
        chances = {best: right}
        for i, pattern in enumerate(self.patterns):
            for sounds, chance in () if pattern.decider else pattern.chances.items():
                word = sum((*parts[:i], sounds, *parts[i + 1 :]), ())
                if word and chance >= _WORTH_LISTING:
                    chances.setdefault(word, right * chance / pattern.confidence)
        values = np.array([*chances.values()])
        values[1:] *= min(1, (1 - right) / max(values[1:].sum(), 1e-9))
        warnings = {DRAFT: True, ONE_BRANCH: self.one_branch, NO_SOUND: not any(parts)}
        return Proposal(list(chances), values, 0, tuple(filter(warnings.get, warnings)))


class ProtoForms:
    """Those that a draft gives its sets, and any others."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self._analysis = draft, draft.analysis
        self._of_columns = draft.of_columns()

    def _form(
        self,
        cognates: CognateSet,
        table: ColumnTable,
        number: int,
        patterns: Sequence[ProtoPattern],
    ) -> ProtoForm:
        start, end = table.starts[number : number + 2]
        heard = np.flatnonzero((table.cells[start:end] != ABSENT).any(0))
        farthest = self._analysis.branches.apart[np.ix_(heard, heard)].max(initial=0)
        one_branch = farthest < _ONE_BRANCH and not self._analysis.has_tree
        return ProtoForm(cognates, table, range(start, end), patterns[start:end], one_branch)

    def of_set(self, number: int) -> ProtoForm:
        analysis = self._analysis
        return self._form(
            analysis.comparison.sets[number], analysis.table, number, self._of_columns
        )

    def _in_units(
        self, analysis: RhymeAnalysis, layout: Layout
    ) -> tuple[ColumnTable, list[ProtoPattern]]:
        """The units of other sets with their patterns. One that fits none goes by its sounds."""
        draft, lexicon = self.draft, analysis.sounds.table.lexicon
        table = RhymeTable(ColumnTable(lexicon, layout, analysis.table.languages))
        of_sounds = make_draft(analysis.sounds, draft.features, weights=draft.weights)
        by_column = [x.chances for x in of_sounds.likeliest_patterns(table.sounds)]
        found = []
        for column, chances in enumerate(unit_chances(table, by_column)):
            pattern = (
                closest_pattern(draft.patterns, table.units[column]) if first(chances) else None
            )
            found.append(pattern or lone_pattern(chances))
        return table, found

    def _of_others(self, queries: Sequence[Query]) -> list[ProtoForm]:
        """The columns of sets that were not compared go to the patterns that they fit best."""
        analysis = self._analysis
        layout = analysis.comparison.align([list(query.forms.values()) for query in queries])
        if isinstance(analysis, RhymeAnalysis):
            table, found = self._in_units(analysis, layout)
        else:
            table = ColumnTable(analysis.table.lexicon, layout, analysis.table.languages)
            found = self.draft.likeliest_patterns(table)
        return [self._form(query.cognates, table, i, found) for i, query in enumerate(queries)]

    def of(self, queries: Sequence[Query]) -> list[ProtoForm]:
        comparison = self._analysis.comparison

        def number(query: Query) -> int | None:
            found = comparison.numbers.get(query.cognates.key)
            words = query.cognates.without(self._analysis.hidden).words
            return found if found is not None and comparison.sets[found].words == words else None

        numbers = list(map(number, queries))
        new = [query for query, own in zip(queries, numbers, strict=True) if own is None]
        others = iter(self._of_others(new) if new else ())
        return [next(others) if own is None else self.of_set(own) for own in numbers]

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        return [form.proposal(self.draft.weights["calibration"]) for form in self.of(queries)]
