"""Aligning each daughter's word with its ancestor's, by what becomes of each sound where it stands.

Likeness alone misleads after deep changes, in which whole syllables are lost.
"""

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP, Lexicon
from fevet.comparison.rows import UNPLACED, Layout, spread
from fevet.comparison.transducer import LONGEST_REFLEX, LONGEST_SOURCE, Transducer
from fevet.phonology.features import VOWEL

#: A daughter with fewer words is not realigned, since its counts would say less than likeness does.
MIN_WORDS = 30
#: A daughter that has lost a smaller share of the sounds is aligned better among its sisters.
MIN_LOST_SHARE = 0.25


def _sizes(lexicon: Lexicon, layout: Layout, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """The number of sounds in each reflex, as the layout has it: [pairs, ancestor's sounds].

    An inserted sound joins the next reflex if that is a vowel's or the word's first, and else the
    one before.
    """
    pair, a, b = layout.side_by_side(old, new)
    source, spoken = layout.in_context.take(a), layout.cells.sound[b] != GAP
    onwards = (source.sound != GAP) | (source.left == EDGE) | (lexicon.kind[source.right] == VOWEL)
    sizes = np.zeros((len(old), layout.rows.sounds.shape[1]), np.int64)
    np.add.at(sizes, (pair[spoken], (source.position - ~onwards)[spoken]), 1)
    return sizes


def from_ancestor(lexicon: Lexicon, layout: Layout, ancestor: str) -> Layout:
    """The layout with each heavily eroded daughter aligned anew to the ancestor.

    A word keeps its columns if a linguist gave them, or if it has affixes, marked or not.
    """
    rows, number = layout.rows, lexicon.languages[ancestor]
    simple = (rows.edges.sum(1) == 2) & ~rows.bracketed.any(1)
    simple &= np.bincount(rows.set_of, rows.given[:, 0] != UNPLACED)[rows.set_of] == 0
    origin = np.full(len(rows.sizes), -1)
    ancestor_rows = np.flatnonzero(
        simple & (rows.language == number) & (rows.words.lengths <= LONGEST_SOURCE)
    )
    origin[rows.set_of[ancestor_rows]] = ancestor_rows
    simple &= (origin[rows.set_of] >= 0) & (rows.language != number)
    # On either side of each column there is room for the other sound of a reflex.
    order = np.where(layout.columns == UNPLACED, UNPLACED, 3 * layout.columns + 1)
    for language in np.unique(rows.language[simple]):
        new = np.flatnonzero(simple & (rows.language == language))
        sizes = _sizes(lexicon, layout, origin[rows.set_of[new]], new)
        short = sizes.max(1) <= LONGEST_REFLEX
        lost = (sizes == 0)[rows.inside[origin[rows.set_of[new]]]].mean()
        if short.sum() < MIN_WORDS or lost < MIN_LOST_SHARE:
            continue
        new, sizes, old = new[short], sizes[short], origin[rows.set_of[new[short]]]
        cuts = Transducer(lexicon, rows.words, old, new)
        arcs = cuts.best(sizes)
        changed = cuts.pair[arcs][sizes[cuts.pair[arcs], cuts.position[arcs]] != cuts.size[arcs]]
        arcs = arcs[np.isin(cuts.pair[arcs], changed)]
        which, place = spread(cuts.size[arcs])
        arc = arcs[which]
        column = order[old[cuts.pair[arc]], cuts.position[arc]]
        order[new[cuts.pair[arc]], cuts.start[arc] + place] = column + place - cuts.head[arc]
    return Layout(rows, order)
