"""Aligning a word with a profile: the columns that the other words of its set have made."""

from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import GAP
from fevet.comparison.paths import FIRST, SECOND, MoveScores, best_paths
from fevet.comparison.rows import UNPLACED, Layout, Rows, spread
from fevet.comparison.scoring import Scoring

#: A profile keeps this many of each column's commonest sounds.
SOUNDS_PER_COLUMN = 4
#: A gap costs only this share at the edge of a morpheme, where affixes come and go.
EDGE_GAP_FACTOR = 0.3
#: The bonus if a sound starts or ends its morpheme, and so do those of the column.
SHARED_EDGE_BONUS = 0.2
#: The scores of a bracketed sound are multiplied by this.
BRACKETED_WEIGHT = 0.3
#: What it is worth if an affix shares a column with the same sound or with another affix, and what
#: it costs otherwise. Both are small, so that the stems alone decide how the stems are aligned.
AFFIX_AGREES, AFFIX_CLASHES = 0.2, 0.02


class ColumnProfiles:
    """What the placed words of each set have in each column. The last column is padding."""

    def __init__(self, layout: Layout) -> None:
        self.layout, rows = layout, layout.rows
        row, column, sound, position = layout.cells
        # To the stems of other words, a marked affix is a gap at the edge of a morpheme.
        affix = layout.marked_affix
        size, present = layout.widths.sum() + 1, (sound != GAP) & ~affix
        voters = np.maximum(np.bincount(column, minlength=size), 1)

        def share(cells: np.ndarray) -> np.ndarray:
            return (np.bincount(column, cells, size) / voters).astype(np.float32)

        before, after = rows.edges[row, position], rows.edges[row, position + present]
        #: [columns]: what a gap costs before each column and in it, as a share of the full cost.
        self.opening = 1 - (1 - EDGE_GAP_FACTOR) * share(before)
        self.gaps = share(~present * np.where(before | affix, EDGE_GAP_FACTOR, 1))
        self.starting, self.ending = share(present & before), share(present & after)
        #: [columns, SOUNDS_PER_COLUMN]: the commonest sounds and their shares.
        weights = np.where(layout.aside, BRACKETED_WEIGHT, 1)[present]
        self.sounds, self.shares = _commonest(column[present], sound[present], weights, size)
        self.shares /= voters[:, None]
        #: [columns]: the sound of one of the column's marked affixes, or GAP if it has none.
        self.affix = np.full(size, GAP)
        np.maximum.at(self.affix, column[affix], sound[affix])


def _commonest(
    column: np.ndarray, sound: np.ndarray, weights: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each column's commonest sounds, which share the weight of the rarer ones too."""
    keys, which = np.unique((column << 32) + sound, return_inverse=True)
    counts = np.bincount(which, weights)
    order = np.lexsort((-counts, keys >> 32))
    owner, rank = spread(np.bincount(keys >> 32, minlength=size))
    kept = rank < SOUNDS_PER_COLUMN
    sounds, totals = (
        np.zeros((size, SOUNDS_PER_COLUMN), int),
        np.zeros((size, SOUNDS_PER_COLUMN), np.float32),
    )
    sounds[owner[kept], rank[kept]] = keys[order][kept] & (2**32 - 1)
    totals[owner[kept], rank[kept]] = counts[order][kept]
    totals *= (np.bincount(column, weights, size) / np.maximum(totals.sum(1), 1e-9))[:, None]
    return sounds, totals


class Fit(NamedTuple):
    """Where the sounds of some words belong: [words, longest], with UNPLACED as padding."""

    #: The sound's column, or for one that finds none, the column that follows it.
    column: np.ndarray
    inserted: np.ndarray


def _affixes_apart(
    scores: MoveScores,
    profiles: ColumnProfiles,
    column: np.ndarray,
    sounds: np.ndarray,
    is_affix: np.ndarray,
) -> MoveScores:
    """Scores by which a marked affix shares a column with a stem only if their sounds are the same.

    `column` is [columns, words]. `sounds` and `is_affix` are [sounds, words].
    """
    sounds, is_affix = sounds[:, None], is_affix[:, None]
    stem_sound, affix_sound = profiles.sounds[column, 0], profiles.affix[column]
    has_stem, has_affix = profiles.shares[column, 0] > 0, affix_sound != GAP
    # What it is worth to give the sound a new column, before or after the one that it passes.
    apart = np.maximum(
        scores.first[:, :-1] + scores.second[1:], scores.first[:, 1:] + scores.second[:-1]
    )
    same = sounds == np.where(has_stem, stem_sound, affix_sound)
    agreement = np.where(same, AFFIX_AGREES, -AFFIX_CLASHES)
    agreement += np.where(is_affix & ~has_stem, AFFIX_AGREES, 0)
    with_affix = is_affix | (has_affix & ~has_stem)
    both = np.where(with_affix, apart + agreement, scores.both)
    return scores._replace(both=both.astype(np.float32))


def fit(
    profiles: ColumnProfiles, sets: np.ndarray, rows: Rows, chosen: np.ndarray, scoring: Scoring
) -> Fit:
    """Align each of the `chosen` rows with the profile of its set, whose number is in `sets`."""
    layout, padding = profiles.layout, len(profiles.gaps) - 1

    def worth(pairs: np.ndarray, length: int, width: int) -> MoveScores:
        row, set_numbers = chosen[pairs], sets[pairs]
        places = np.arange(width + 1)[:, None]
        column = np.where(
            places < layout.widths[set_numbers], layout.starts[set_numbers] + places, padding
        )
        opening = np.where(column == padding, np.float32(EDGE_GAP_FACTOR), profiles.opening[column])
        column, edges = column[:-1], rows.edges[row, : length + 1].T
        letter = scoring.letters(rows.language[row], rows.sounds[row, :length].T)
        weight = np.where(rows.bracketed[row, :length].T, BRACKETED_WEIGHT, 1).astype(np.float32)
        alone, cells = scoring.matches[letter, GAP], letter[:, None] * scoring.matches.shape[1]
        both = np.zeros((length, *column.shape), np.float32)
        lost = np.zeros(column.shape, np.float32)
        for sound, share in zip(profiles.sounds.T, profiles.shares.T, strict=True):
            if (part := share[column]).any():
                both += scoring.matches.take(cells + sound[column]) * part
                lost += scoring.losses[rows.language[row], sound[column]] * part
        both += alone[:, None] * profiles.gaps[column]
        both += np.float32(SHARED_EDGE_BONUS) * (
            edges[:-1, None] * profiles.starting[column] + edges[1:, None] * profiles.ending[column]
        )
        gap_factors = np.where(edges, np.float32(EDGE_GAP_FACTOR), np.float32(1))
        scores = MoveScores(
            both * weight[:, None], (alone * weight)[:, None] * opening, gap_factors[:, None] * lost
        )
        is_affix = rows.marked_affix[row, :length].T
        if is_affix.any() or (profiles.affix[column] != GAP).any():
            return _affixes_apart(scores, profiles, column, rows.sounds[row, :length].T, is_affix)
        return scores

    pair, position, place, move = best_paths(rows.words.lengths[chosen], layout.widths[sets], worth)
    column = np.full((len(chosen), rows.sounds.shape[1]), UNPLACED)
    inserted, has_sound = np.zeros(column.shape, bool), move != SECOND
    column[pair[has_sound], position[has_sound]] = place[has_sound]
    inserted[pair[has_sound], position[has_sound]] = move[has_sound] == FIRST
    return Fit(column, inserted)
