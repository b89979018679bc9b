"""How far the cognates in a set match each sound of a word."""

from collections.abc import Collection

import numpy as np

from fevet.comparison.lexicon import GAP
from fevet.comparison.rows import Layout, spread
from fevet.comparison.scoring import Scoring

#: Two sounds of one column match if they score more than this. Affixes often meet by accident.
_MATCHING = 0.0


def _matches(layout: Layout, scoring: Scoring) -> tuple[np.ndarray, np.ndarray]:
    """For each cell: how many other words match its sound, and how many have a sound there."""
    row, column, sound, _ = layout.cells
    size = scoring.matches.shape[1]
    entries, times = np.unique(column * size + sound, return_counts=True)
    kinds = np.bincount(entries // size)
    cell, place = spread(kinds[column])
    entry = (np.cumsum(kinds) - kinds)[column[cell]] + place
    other, letter = entries[entry] % size, scoring.letters(layout.rows.language[row], sound)
    same = other == sound[cell]
    matching = same | (scoring.matches[letter[cell], other] > _MATCHING)
    words = (other != GAP) * (times[entry] - same)
    return np.bincount(cell, matching * words), np.bincount(cell, words)


def _by_form(layout: Layout, shares: np.ndarray) -> list[list[float]]:
    """From a value for each cell to one for each sound of each form."""
    rows, (row, _, sound, position) = layout.rows, layout.cells
    found = np.zeros(rows.sounds.shape)
    found[row[sound != GAP], position[sound != GAP]] = shares[sound != GAP]
    return [found[i, : len(form.sounds)].tolist() for i, form in enumerate(rows.forms)]


def likeness(layout: Layout, scoring: Scoring) -> list[list[float]]:
    """For each sound of each row: the share of the other sounds in its column that match it."""
    matching, present = _matches(layout, scoring)
    return _by_form(layout, matching / np.maximum(present, 1))


def support(layout: Layout, scoring: Scoring, ancestors: Collection[str]) -> list[list[float]]:
    """For each sound of each row: the share of the set's other words that match it.

    Whatever one of the `ancestors` has is inherited, and whatever they all lack is not.
    """
    rows, (row, column, sound, _) = layout.rows, layout.cells
    width, others = layout.widths.sum(), np.bincount(column)[column] - 1
    shares = _matches(layout, scoring)[0] / np.maximum(others, 1)
    old = np.array([form.language in ancestors for form in rows.forms])[row]
    known, kept = (np.bincount(column, x, width)[column] > 0 for x in (old, old & (sound != GAP)))
    return _by_form(layout, np.where(others == 0, 1, np.where(known & ~old, kept, shares)))
