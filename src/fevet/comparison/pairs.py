"""The words of one target language, each beside its cognates in some other languages."""

import numpy as np

from fevet.comparison.dataset import Comparison

#: Only so many witness languages are counted for a target, however many the dataset has.
KEPT_WITNESSES = 24


class TargetPairs:
    """The most informative languages each have a number. The next stands for any other."""

    def __init__(self, comparison: Comparison, target: str) -> None:
        self.comparison, self.target = comparison, target
        self.lexicon = lexicon = comparison.lexicon
        self.kept = {id_: k for id_, k in lexicon.ranking(target).items() if k < KEPT_WITNESSES}
        numbers = np.array([self.kept.get(id_, -1) for id_ in lexicon.languages])
        witnesses, targets = lexicon.pairs(target)
        counted = numbers[lexicon.language_of[witnesses]] >= 0
        #: By pair: its two words in the lexicon, and the number of the witness's language.
        self.witnesses, self.targets = witnesses[counted], targets[counted]
        self.language = numbers[lexicon.language_of[self.witnesses]]
        #: The witness is first, and the target second. Affixes stay, since whole words are wanted.
        self.columns = comparison.pairwise(self.witnesses, self.targets, bracketed=True)

    def number(self, language: str) -> int:
        return self.kept.get(language, len(self.kept))
