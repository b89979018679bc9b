"""How far the cognates in a set match each sound of a word."""

from collections.abc import Collection

import numpy as np

from fevet.comparison.lexicon import GAP
from fevet.comparison.rows import Layout, spread
from fevet.comparison.scoring import Scoring

#: Two sounds of one column match if they score more than this. Affixes often meet by accident.
_MATCHING = 0.0


def support(layout: Layout, scoring: Scoring, ancestors: Collection[str]) -> list[list[float]]:
    """For each sound of each row: the share of the set's other words that match it.

    Whatever one of the `ancestors` has is inherited, and whatever they all lack is not.
    """
    rows, (row, column, sound, position) = layout.rows, layout.cells
    size, width = scoring.matches.shape[1], layout.widths.sum()
    entries, times = np.unique(column * size + sound, return_counts=True)
    kinds = np.bincount(entries // size)
    cell, place = spread(kinds[column])
    entry = (np.cumsum(kinds) - kinds)[column[cell]] + place
    other, letter = entries[entry] % size, scoring.letters(rows.language[row], sound)
    same = other == sound[cell]
    matching = (other != GAP) & (same | (scoring.matches[letter[cell], other] > _MATCHING))
    others = np.bincount(column)[column] - 1
    shares = np.bincount(cell, matching * (times[entry] - same)) / np.maximum(others, 1)
    old = np.array([form.language in ancestors for form in rows.forms])[row]
    known, kept = (np.bincount(column, x, width)[column] > 0 for x in (old, old & (sound != GAP)))
    shares = np.where(others == 0, 1, np.where(known & ~old, kept, shares))
    found = np.zeros(rows.sounds.shape)
    found[row[sound != GAP], position[sound != GAP]] = shares[sound != GAP]
    return [found[i, : len(form.sounds)].tolist() for i, form in enumerate(rows.forms)]
