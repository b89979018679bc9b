"""Multiple alignment of all cognate sets at once.

Words join their sets one after another, the most typical first. Then the columns show which sounds
correspond, and each word is taken out and fitted again by those correspondences.
"""

import numpy as np

from fevet.comparison.lexicon import GAP, Lexicon
from fevet.comparison.profiles import ColumnProfiles, fit
from fevet.comparison.rows import UNPLACED, Layout, Rows, spread
from fevet.comparison.scoring import Scoring
from fevet.corpus.sets import MAX_WORD_LENGTH
from fevet.phonology.features import OTHER

#: The words of a set are added one at a time at first, and then in batches of this share of those
#: already there.
BATCH_GROWTH = 0.5
#: The correspondences are counted again this many times.
LEARNING_ROUNDS = 2
#: In each round, a set's words are refitted in this many batches, each against all the others.
REFIT_BATCHES = 4
#: The sort keys of columns are this far apart, so that a whole word can be inserted between two.
_ROOM = MAX_WORD_LENGTH + 1


def _ranks(rows: Rows) -> np.ndarray:
    """The order in which each set's rows are added: those with the commonest sounds first.

    Rows that a linguist has aligned come before all others. Identical words share a rank, so that
    they move together. Fitted one by one, each would be held in a wrong place by its copies.
    """
    set_and_sound = ((rows.set_of[:, None] << 32) + rows.sounds)[rows.inside]
    _, which, times = np.unique(set_and_sound, return_inverse=True, return_counts=True)
    typicality = np.bincount(np.nonzero(rows.inside)[0], times[which]) / (rows.words.lengths + 1)
    unaligned = rows.given[:, 0] == UNPLACED
    order = np.lexsort((rows.language, *rows.sounds.T[::-1], -typicality, unaligned, rows.set_of))
    words = np.c_[rows.set_of, unaligned, rows.sounds, rows.edges, rows.bracketed][order]
    distinct = np.cumsum(np.r_[False, (words[1:] != words[:-1]).any(1)])
    ranks = np.empty_like(order)
    ranks[order] = distinct - distinct[rows.firsts[rows.set_of]]
    return ranks


def _refitted(layout: Layout, chosen: np.ndarray, scoring: Scoring) -> Layout:
    """The layout with the `chosen` rows fitted to the columns of the others."""
    rows = layout.rows
    chosen = np.flatnonzero(chosen & (rows.given[:, 0] == UNPLACED))
    if not len(chosen):
        return layout
    order = layout.columns.copy()
    order[chosen] = UNPLACED
    others = Layout(rows, order)
    column, inserted = fit(ColumnProfiles(others), rows.set_of[chosen], rows, chosen, scoring)
    # Sounds without a column get new ones: right after the sound before them, or at the start of a
    # word right before the next. Each old column owns `_ROOM` sort keys and takes the last of
    # them, which leaves the others for a run of sounds that is inserted before it.
    positions = np.arange(column.shape[1])
    starts_run = inserted & np.c_[np.ones(len(chosen), bool), ~inserted[:, :-1]]
    offset = positions - np.maximum.accumulate(np.where(starts_run, positions, 0), 1)
    leading = (inserted & (column == 0)).sum(1, keepdims=True)
    offset = np.where(column == 0, _ROOM - 1 - leading + offset, offset)
    order = np.where(others.columns == UNPLACED, UNPLACED, others.columns * _ROOM + _ROOM - 1)
    sort_keys = column * _ROOM + np.where(inserted, offset, _ROOM - 1)
    order[chosen] = np.where(column == UNPLACED, UNPLACED, sort_keys)
    return Layout(rows, order)


def _progressive(rows: Rows, ranks: np.ndarray, scoring: Scoring) -> Layout:
    """Build each set's alignment by adding its words in the order of their `ranks`."""
    first = (ranks == 0) & (rows.given[:, 0] == UNPLACED)
    order = np.where(first[:, None] & rows.inside, np.arange(rows.sounds.shape[1]), rows.given)
    layout, joined = Layout(rows, order), 1
    while joined <= ranks.max():
        more = joined + max(1, int(BATCH_GROWTH * joined))
        layout, joined = _refitted(layout, (joined <= ranks) & (ranks < more), scoring), more
    return layout


def _refined(layout: Layout, ranks: np.ndarray, scoring: Scoring) -> Layout:
    """Take every word out of its alignment once, and fit it again."""
    set_of = layout.rows.set_of
    words_differ = np.bincount(set_of, ranks)[set_of] > 0
    for turn in reversed(range(REFIT_BATCHES)):
        layout = _refitted(layout, words_differ & (ranks % REFIT_BATCHES == turn), scoring)
    return layout


def _closed_up(layout: Layout, lexicon: Lexicon) -> Layout:
    """Merge neighbouring columns that have one kind of sound, if no word has a sound in both."""
    rows, (row, column, sound, _) = layout.rows, layout.cells
    n_columns, present = layout.widths.sum(), sound != GAP
    set_of_column, place = spread(layout.widths)
    follows_sound = present[1:] & present[:-1] & (row[1:] == row[:-1])
    joins_previous = (np.bincount(column[1:], follows_sound, n_columns) == 0) & (place > 0)
    votes = np.zeros((n_columns, OTHER + 1))
    np.add.at(votes, (column, lexicon.kind[sound]), present)
    kinds = votes.argmax(1)
    joins_previous[1:] &= kinds[1:] == kinds[:-1]
    has_affix = np.bincount(column, layout.marked_affix, n_columns) > 0
    has_stem = np.bincount(column, present & ~layout.marked_affix, n_columns) > 0
    joins_previous[1:] &= ~(has_affix[1:] & has_stem[:-1] | has_stem[1:] & has_affix[:-1])
    aligned_by_linguist = np.bincount(rows.set_of, rows.given[:, 0] != UNPLACED) > 0
    joins_previous &= ~aligned_by_linguist[set_of_column]
    # Only pairs were checked, so no three columns may become one.
    joins_previous[1:] &= ~joins_previous[:-1].copy()
    merged = np.cumsum(~joins_previous)[layout.starts[rows.set_of][:, None] + layout.columns]
    return Layout(rows, np.where(layout.columns == UNPLACED, UNPLACED, merged))


def learn_alignment(lexicon: Lexicon, rows: Rows) -> tuple[Layout, Scoring]:
    """The alignment of a dataset's sets, and the scores that it has taught."""
    ranks, scoring = _ranks(rows), Scoring(lexicon)
    layout = _progressive(rows, ranks, scoring)
    for _ in range(LEARNING_ROUNDS):
        scoring = Scoring(lexicon, layout)
        layout = _closed_up(_refined(layout, ranks, scoring), lexicon)
    return layout, scoring


def realigned(lexicon: Lexicon, rows: Rows, layout: Layout) -> tuple[Layout, Scoring]:
    """Refine an alignment and its scores once more, after affixes were set aside in its `rows`."""
    layout = Layout(rows, layout.columns)
    scoring = Scoring(lexicon, layout)
    return _closed_up(_refined(layout, _ranks(rows), scoring), lexicon), scoring


def align_sets(rows: Rows, scoring: Scoring) -> Layout:
    """The alignment of further sets, by scores that were learned from others."""
    ranks = _ranks(rows)
    return _refined(_progressive(rows, ranks, scoring), ranks, scoring)
