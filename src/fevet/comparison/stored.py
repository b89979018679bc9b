"""A comparison whose alignments are given, as those of a project are."""

from collections.abc import Sequence

from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import Lexicon
from fevet.comparison.multiple import align_sets
from fevet.comparison.rows import Rows
from fevet.comparison.scoring import Scoring
from fevet.corpus.sets import CognateSet
from fevet.phonology.features import Sounds


class StoredComparison(Comparison):
    """Forms keep their columns and brackets. Only the scores are learned, from those."""

    def __init__(self, sets: Sequence[CognateSet], features: Sounds) -> None:
        self.lexicon, self.sets, self.affixes = Lexicon(sets, features), sets, {}
        self.rows = Rows(self.lexicon, [list(cognates.witnesses.values()) for cognates in sets])
        self._first_rows = self.rows.firsts.tolist()
        self.layout = align_sets(self.rows, Scoring(self.lexicon))
        self.scoring = Scoring(self.lexicon, self.layout)
