"""Choosing each set's span: the columns that go back to the ancestor.

A network gives each column its odds of being inherited. A set's columns are then chosen together,
so that the proto-form has consonants, vowels and tones in an order that the daughters' words have.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fevet.comparison.columns import ABSENT, N_KINDS, ColumnTable
from fevet.comparison.lexicon import GAP
from fevet.models.reconstruction.inputs import Branches
from fevet.models.reconstruction.span_inputs import Reflexes, SpanEvidence
from fevet.models.reconstruction.weighing import span_log_odds

#: The weight of the daughters' word shapes against the network's log-odds.
SHAPE_WEIGHT = 0.3
#: A sequence of three kinds is foreign to the family if the daughters have it less often than
#: this, per word. It then costs so much in log-odds.
MIN_SEQUENCE_RATE, FOREIGN_SEQUENCE_COST = 0.005, 12.0
#: The log-odds of a column that every witness has. No word shape outweighs them.
UNANIMOUS_ODDS = 100.0


class Spans(NamedTuple):
    """What the ancestor has in each column."""

    #: The number of its kind of sound, or 0 for a column outside its set's span.
    kinds: np.ndarray
    #: The probability that it has a sound there.
    chances: np.ndarray


def _sequence_scores(reflexes: Reflexes) -> np.ndarray:
    """[kinds, kinds, kinds]: how well the third kind follows the other two. 0 is a word's edge."""
    counts = np.zeros((N_KINDS,) * 3)
    np.add.at(counts, tuple(reflexes.kinds.T), 1)
    foreign = counts < MIN_SEQUENCE_RATE * counts[0].sum()
    usual = np.log((counts + 0.5) / (counts + 0.5).max(2, keepdims=True))
    scores = SHAPE_WEIGHT * usual - FOREIGN_SEQUENCE_COST * foreign
    scores[0, 0] = 0
    return scores


def best_kinds(starts: np.ndarray, scores: np.ndarray, sequences: np.ndarray) -> np.ndarray:
    """Give each column a kind of sound, or 0 for none, so that each set's word scores best.

    `scores` [columns, kinds] are those of taking a column as each kind; leaving it out scores 0.
    This is Viterbi's algorithm, on all sets at once. A state is the last two kinds that were taken.
    """
    widths = np.diff(starts)
    best = np.full((len(widths), N_KINDS, N_KINDS), -np.inf)
    best[:, 0, 0] = 0
    steps = []
    for place in range(widths.max(initial=0)):
        sets = np.flatnonzero(widths > place)
        columns = starts[sets] + place
        extended = best[sets, :, :, None] + sequences + scores[columns, None, None, :]
        taken = extended.max(1) > best[sets]
        best[sets] = np.where(taken, extended.max(1), best[sets])
        steps.append((sets, columns, taken, extended.argmax(1)))
    best[:, 0, 0] = -np.inf  # A word has at least one sound.
    ended = (best + sequences[:, :, 0]).reshape(len(widths), -1)
    previous, last = np.divmod(ended.argmax(1), N_KINDS)
    kinds = np.zeros(len(scores), int)
    for sets, columns, taken, earlier in reversed(steps):
        state = np.arange(len(sets)), previous[sets], last[sets]
        taking = sets[taken[state]]
        kinds[columns[taken[state]]] = last[taking]
        last[taking] = previous[taking]
        previous[taking] = earlier[state][taken[state]]
    return kinds


class SpanModel:
    """Learns from a family's table, and finds the spans of its sets or of any others."""

    def __init__(self, table: ColumnTable, branches: Branches) -> None:
        self.evidence = SpanEvidence(table, branches)
        self._sequences = _sequence_scores(self.evidence.reflexes)

    def spans(self, table: ColumnTable, weights: Mapping[str, np.ndarray]) -> Spans:
        inputs, kind_shares = self.evidence.inputs(table)
        odds = span_log_odds(weights, inputs)
        witnesses = np.zeros((len(table.starts) - 1, len(table.languages)), bool)
        np.logical_or.at(witnesses, table.set_of, table.cells != ABSENT)
        unanimous = ((table.cells > GAP) == witnesses[table.set_of]).all(1)
        # A column such as i : j may be taken as either kind, the rarer one at a cost.
        with np.errstate(divide="ignore"):
            scores = np.log(kind_shares / kind_shares.max(1, keepdims=True))
        scores += np.where(unanimous, UNANIMOUS_ODDS, odds)[:, None]
        # Rounding keeps the order of the sets, which changes sums slightly, from breaking ties.
        kinds = best_kinds(np.array(table.starts), scores.round(3), self._sequences.round(3))
        return Spans(kinds, expit(odds))
