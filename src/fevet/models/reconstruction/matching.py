"""Which patterns the rows of a table of decisions are about, as the data stands today."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from fevet.comparison.clustering import Mixture
from fevet.comparison.columns import ABSENT
from fevet.comparison.lexicon import GAP
from fevet.corpus.decisions import Decided
from fevet.phonology import notation

#: A row that fevet wrote follows a pattern whose commonest reflexes are this share the same, and
#: whose size differs by at most this factor.
_STILL_ALIKE, _GROWTH = 0.7, 6


class Row:
    """A row's reflexes as numbers."""

    def __init__(self, decided: Decided, mixture: Mixture) -> None:
        self.decided, table = decided, mixture.table
        index = table.lexicon.index | {notation.GAP: GAP}
        #: [languages, sounds + 1]: 2 for its first reflex and 1 for the others. The last is ABSENT.
        self._listed = np.zeros((len(table.languages), len(table.lexicon.sounds) + 1), np.int8)
        self.named = np.array([bool(decided.reflexes.get(id_)) for id_ in table.languages])
        for own, id_ in zip(self._listed, table.languages, strict=True):
            for place, sound in reversed(list(enumerate(decided.reflexes.get(id_, ())))):
                if sound in index:
                    own[index[sound]] = 1 if place else 2

    def compared(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For [items, languages]: the languages that both have, the listed and the first reflexes.

        Agreeing in losses alone shows nothing.
        """
        listed = self._listed[np.arange(len(self.named)), cells]
        listed *= ((listed > 0) & (cells > GAP)).any(1, keepdims=True) | (
            not self._listed[:, 1:].any()
        )
        return ((cells != ABSENT) & self.named).sum(1), (listed > 0).sum(1), (listed > 1).sum(1)

    def fits(self, cells: np.ndarray, strict: bool) -> np.ndarray:
        shared, listed, first = self.compared(cells)
        enough = np.minimum(min(2, self.named.sum()), (cells != ABSENT).sum(1))
        return (shared >= np.maximum(enough, 1)) & ((first if strict else listed) == shared)

    def closeness(self, usual: np.ndarray) -> tuple[int, ...]:
        """Of two rows that fit a pattern with the commonest reflexes `usual`, the greater wins."""
        shared, listed, first = (int(own[0]) for own in self.compared(usual[None]))
        heard, named = usual != ABSENT, int(self.named.sum())
        if self.decided.count is None:
            return 1, first - shared, shared, listed - int((self._listed[heard] > 0).sum())
        exact = first == heard.sum() == named and self.decided.segments is not None
        return 2 if exact else 0, first - shared, shared, -named


def matched(
    rows: Sequence[Row], mixture: Mixture, patterns: np.ndarray
) -> tuple[np.ndarray, dict[int, list[Row]]]:
    """The patterns, with a new one for each decision that fits only some columns; their rows."""
    usual, sizes = mixture.commonest(mixture.counts(patterns)), np.bincount(patterns)
    found: dict[int, list[Row]] = defaultdict(list)
    homeless = []
    for row in rows:
        own = np.flatnonzero(row.fits(usual, strict=row.decided.count is not None)).tolist()
        for pattern in own:
            found[pattern].append(row)
        if not own and row.decided.segments is not None:
            homeless.append(row)
    patterns, cells = patterns.copy(), mixture.table.cells
    # A column that has just its pattern's commonest reflexes never leaves it.
    irregular = ((cells != usual[patterns]) & (cells != ABSENT)).any(1)
    for row in homeless:
        count, (shared, listed, first) = row.decided.count, row.compared(usual)
        likeness = (first + listed) / np.maximum(2 * shared, 1) * (shared > 1)
        likeness[[*found]] = 0
        likeness[(sizes > _GROWTH * (count or 0)) | (sizes < (count or 0) / 2)] = 0
        if likeness.max() >= _STILL_ALIKE:
            found[int(likeness.argmax())].append(row)
        elif (own := irregular & row.fits(cells, strict=count is not None)).any():
            patterns[own] = new = max(patterns.max(), len(sizes) - 1) + 1
            found[int(new)].append(row)
            irregular &= ~own
        else:  # It may repeat or contradict a row that has just made a pattern.
            for new in range(len(sizes), patterns.max() + 1):
                if row.fits(cells[patterns == new], strict=count is not None).all():
                    found[new].append(row)
    return patterns, dict(found)
