"""What each language should have in each column, by the correspondences of all other sets.

Each witness gives a distribution from its sound and neighbours. Their product is tempered, since
related witnesses repeat each other. The cost is that of a few counts for each sound of the data.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import GAP
from fevet.comparison.rows import spread
from fevet.corpus.near_duplicates import near_duplicate_groups

#: So many of a form's witnesses are read, the most informative.
WITNESSES = 8
#: The weight, in columns, of the features for all witnesses, of those for one, and of a sound in
#: any context for one context.
_FEATURES, _FAMILY, _ANYWHERE = 10.0, 10.0, 10.0
#: Each of n witnesses counts as n to this power.
_TEMPER = -0.6


class Expectation(NamedTuple):
    """The judged cells of one language's forms, form by form."""

    #: The rows that have witnesses, and for each the rows of those.
    rows: np.ndarray
    witnesses: list[np.ndarray]
    #: For each cell: its form among `rows`, and the number of sounds before it.
    form: np.ndarray
    position: np.ndarray
    #: The lexicon's numbers of the gap and of the language's sounds.
    inventory: np.ndarray
    #: For each cell: what it has, as a place in the inventory.
    actual: np.ndarray
    #: [cells, inventory]: what it should have.
    probabilities: np.ndarray


class Expectations:
    """`layout` aligns all forms of the comparison's sets, those that are no witnesses too."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, sets = comparison, comparison.sets
        self.layout = comparison.align([comparison.placed(s, s.forms) for s in sets])
        self._counted = np.array([s.witnesses[f.language] is f for s in sets for f in s.forms])
        self._groups = np.array(near_duplicate_groups(sets))[self.layout.rows.set_of]

    def _witnesses(self, language: str, hidden: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a row of the language and the row of one of its best witnesses."""
        rows, lexicon = self.layout.rows, self.comparison.lexicon
        ranking = lexicon.ranking(language)
        rank = np.array([-1 if x in hidden else ranking.get(x, -1) for x in lexicon.languages])
        own = np.flatnonzero(rows.language == lexicon.languages[language])
        form, place = spread(rows.sizes[rows.set_of[own]])
        other = (np.cumsum(rows.sizes) - rows.sizes)[rows.set_of[own]][form] + place
        usable = self._counted[other] & (rank[rows.language[other]] >= 0)
        form, other = form[usable], other[usable]
        other = other[np.lexsort((rank[rows.language[other]], form))]
        best = spread(np.bincount(form))[1] < WITNESSES
        return own[form[best]], other[best]

    def of(self, language: str, hidden: Collection[str]) -> Expectation | None:
        """For the forms of a language that have witnesses which are not `hidden`, if any do."""
        layout, cells = self.layout, self.layout.in_context
        targets, witnesses = self._witnesses(language, hidden)
        if not len(targets):
            return None
        pair, own, other = layout.side_by_side(targets, witnesses)
        spoken = (cells.sound[own] != GAP) | ((cells.sound[other] != GAP) & ~layout.aside[other])
        judged = np.unique(own[spoken])
        read = np.isin(own, judged) & ~layout.aside[other]
        order = np.argsort(own[read], kind="stable")
        cell, other = np.searchsorted(judged, own[read][order]), other[read][order]
        inventory, actual = np.unique(np.append(cells.sound[judged], GAP), return_inverse=True)
        row = layout.cells.row[judged]
        counts = _Counts(actual[:-1], self._groups[row], self._counted[row] & ~layout.aside[judged])
        probabilities = self._probabilities(counts, inventory, judged, cell, other)
        rows, starts = np.unique(targets, return_index=True)
        form, position = np.searchsorted(rows, row), cells.position[judged]
        found = form, position, inventory, actual[:-1], probabilities
        return Expectation(rows, np.split(witnesses, starts[1:]), *found)

    def _probabilities(
        self,
        counts: "_Counts",
        inventory: np.ndarray,
        judged: np.ndarray,
        cell: np.ndarray,
        other: np.ndarray,
    ) -> np.ndarray:
        """The `judged` cell number `cell[k]` has the cell `other[k]` as a witness."""
        lexicon, cells = self.comparison.lexicon, self.layout.in_context
        size, each = len(lexicon.sounds), np.arange(len(judged))
        usual = counts.drawn(
            each, each * 0, np.full(len(inventory), 1 / len(inventory), np.float32), _FEATURES
        )
        witness = cells.take(other)
        prior = lexicon.prior[:, inventory].copy()
        prior[GAP, 0] = prior[GAP].sum()
        prior /= prior.sum(1, keepdims=True)
        letter = self.layout.rows.language[self.layout.cells.row[other]] * size + witness.sound
        family = counts.drawn(cell, witness.sound, prior[witness.sound], _FEATURES)
        anywhere = counts.drawn(cell, letter, family, _FAMILY)
        left, right = (
            counts.drawn(cell, letter * size + x, anywhere, _ANYWHERE) for x in witness[1:3]
        )
        read, starts, number = np.unique(cell, return_index=True, return_counts=True)
        gains = np.log(np.sqrt(left * right) / usual[cell])
        scores = np.log(usual)
        scores[read] += np.add.reduceat(gains, starts) * number[:, None] ** _TEMPER
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)


class _Counts(NamedTuple):
    """For each judged cell: what it has, its group of sets, and whether it counts for others."""

    outcome: np.ndarray
    group: np.ndarray
    counted: np.ndarray

    def drawn(
        self, cell: np.ndarray, condition: np.ndarray, towards: np.ndarray, weight: float
    ) -> np.ndarray:
        """P(outcome | condition) for each item, by the other groups and a weighted fallback."""
        size = towards.shape[-1]

        def table(keys: np.ndarray) -> np.ndarray:
            distinct, which = np.unique(keys, return_inverse=True)
            totals = np.bincount(
                which * size + self.outcome[cell], self.counted[cell], len(distinct) * size
            )
            return totals.astype(np.float32).reshape(-1, size)[which]

        seen = table(condition) - table(condition * (self.group.max() + 1) + self.group[cell])
        return (seen + weight * towards) / (seen.sum(1, keepdims=True) + weight)
