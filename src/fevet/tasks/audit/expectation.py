"""The sound that each form is expected to have in each column, by all other sets.

Each witness gives a distribution, from its own sound and that sound's neighbours. The distributions
are multiplied, and the product is flattened, since related witnesses repeat each other's evidence.
A cell is one column of one form.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import GAP
from fevet.comparison.rows import spread
from fevet.corpus.near_duplicates import near_duplicate_groups

#: This many of a form's most informative witnesses are read.
MAX_WITNESSES = 8
#: Each estimate is smoothed towards a more general one, which counts as this many columns.
SMOOTHING = 10.0
#: With n witnesses, the evidence of each is multiplied by n to this power.
WITNESS_EXPONENT = -0.6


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
    """Computes each language's `Expectation`.

    Its `layout` aligns all forms of the comparison's sets, also a language's second forms.
    """

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, sets = comparison, comparison.sets
        self.layout = comparison.align([comparison.placed(s, s.forms) for s in sets])
        self._counted = np.array([s.witnesses[f.language] is f for s in sets for f in s.forms])
        self._groups = np.array(near_duplicate_groups(sets))[self.layout.rows.set_of]

    def _witnesses(self, language: str, hidden: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a row of the language and the row of one of its best witnesses."""
        rows, lexicon = self.layout.rows, self.comparison.lexicon
        ranking = lexicon.ranking(language)
        rank = np.array(
            [
                -1 if other_language in hidden else ranking.get(other_language, -1)
                for other_language in lexicon.languages
            ]
        )
        language_rows = np.flatnonzero(rows.language == lexicon.languages[language])
        form, place = spread(rows.sizes[rows.set_of[language_rows]])
        other = (np.cumsum(rows.sizes) - rows.sizes)[rows.set_of[language_rows]][form] + place
        usable = self._counted[other] & (rank[rows.language[other]] >= 0)
        form, other = form[usable], other[usable]
        other = other[np.lexsort((rank[rows.language[other]], form))]
        best = spread(np.bincount(form))[1] < MAX_WITNESSES
        return language_rows[form[best]], other[best]

    def of(self, language: str, hidden: Collection[str]) -> Expectation | None:
        """The expectation for a language's forms that have witnesses outside `hidden`, if any."""
        layout, cells = self.layout, self.layout.in_context
        targets, witnesses = self._witnesses(language, hidden)
        if not len(targets):
            return None
        pair, target_cells, other = layout.side_by_side(targets, witnesses)
        spoken = (cells.sound[target_cells] != GAP) | (
            (cells.sound[other] != GAP) & ~layout.aside[other]
        )
        judged = np.unique(target_cells[spoken])
        read = np.isin(target_cells, judged) & ~layout.aside[other]
        order = np.argsort(target_cells[read], kind="stable")
        cell, other = np.searchsorted(judged, target_cells[read][order]), other[read][order]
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
        """Each judged cell's distribution over the inventory: [judged, inventory].

        `cell` and `other` run in parallel: the judged cell number `cell[k]` has the witness
        `other[k]`. The estimates go from general to specific: by features, by the witness's sound
        in any language, in its own language, and beside each neighbour.
        """
        lexicon, cells = self.comparison.lexicon, self.layout.in_context
        size, each = len(lexicon.sounds), np.arange(len(judged))
        usual = counts.smoothed(
            each, each * 0, np.full(len(inventory), 1 / len(inventory), np.float32), SMOOTHING
        )
        witness = cells.take(other)
        prior = lexicon.prior[:, inventory].copy()
        prior[GAP, 0] = prior[GAP].sum()
        prior /= prior.sum(1, keepdims=True)
        letter = self.layout.rows.language[self.layout.cells.row[other]] * size + witness.sound
        family = counts.smoothed(cell, witness.sound, prior[witness.sound], SMOOTHING)
        anywhere = counts.smoothed(cell, letter, family, SMOOTHING)
        left, right = (
            counts.smoothed(cell, letter * size + x, anywhere, SMOOTHING) for x in witness[1:3]
        )
        read, starts, number = np.unique(cell, return_index=True, return_counts=True)
        gains = np.log(np.sqrt(left * right) / usual[cell])
        scores = np.log(usual)
        scores[read] += np.add.reduceat(gains, starts) * number[:, None] ** WITNESS_EXPONENT
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)


class _Counts(NamedTuple):
    """For each judged cell: what it has, its group of sets, and whether it counts for others."""

    outcome: np.ndarray
    group: np.ndarray
    counted: np.ndarray

    def smoothed(
        self, cell: np.ndarray, condition: np.ndarray, towards: np.ndarray, weight: float
    ) -> np.ndarray:
        """P(outcome | condition) for each item, counted in the other groups of sets.

        The estimate is smoothed `towards` a fallback, which counts as `weight` columns.
        """
        size = towards.shape[-1]

        def table(keys: np.ndarray) -> np.ndarray:
            distinct, which = np.unique(keys, return_inverse=True)
            totals = np.bincount(
                which * size + self.outcome[cell], self.counted[cell], len(distinct) * size
            )
            return totals.astype(np.float32).reshape(-1, size)[which]

        seen = table(condition) - table(condition * (self.group.max() + 1) + self.group[cell])
        return (seen + weight * towards) / (seen.sum(1, keepdims=True) + weight)
