"""One dataset's training sets as counts, made for each target when it is first asked for."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from fevet.comparison.evidence import Cases, Evidence, evidence
from fevet.comparison.lexicon import Lexicon
from fevet.comparison.pairs import Pairs
from fevet.corpus.sets import Corpus, Query
from fevet.corpus.twins import twin_groups
from fevet.models.decoder.decoder import Target
from fevet.models.decoder.guesses import with_guesses
from fevet.models.decoder.tally import NOBODY
from fevet.phonology.features import Sounds
from fevet.phonology.notation import Word

#: The counts of so many targets are kept.
_KEPT = 20


class Counted:
    def __init__(
        self,
        corpus: Corpus,
        vectors: Mapping[str, np.ndarray],
        features: Sounds,
        family: Corpus | None = None,
    ) -> None:
        """`family` knows the tree and the reconstructed languages, if `corpus` is a stored one."""
        self.corpus, self.features = corpus, features
        self._vectors, self.family = vectors, family or corpus
        self.lexicon = Lexicon(corpus.informative, vectors, features)
        self._numbers = {cognates.key: i for i, cognates in enumerate(corpus.informative)}
        self._groups = np.array(twin_groups(corpus.informative))
        self.target = lru_cache(_KEPT)(self._target)
        self._cases = lru_cache(2)(self._no_cases_yet)

    def _target(self, language: str) -> Target:
        """An ancestor without forms is counted from guesses."""
        lexicon, guessed = self.lexicon, language not in self.lexicon.languages
        if guessed:
            sets = with_guesses(
                lexicon.sets, language, self.family.tree, self.family.circular(language)
            )
            lexicon = Lexicon(sets, self._vectors, self.features)
        return Target(Pairs(lexicon, language), self._groups, guessed)

    def group(self, query: Query) -> int:
        """The group of the query's own set and its twins, if that was counted under any ID."""
        words = query.witnesses.items()
        number = self._numbers.get(query.cognates.key)
        if number is not None and not self.lexicon.sets[number].words.isdisjoint(words):
            return int(self._groups[number])
        first, *others = (self._having.get(word, set()) for word in words)
        same = first.intersection(*others)
        return int(self._groups[min(same)]) if same else NOBODY

    @cached_property
    def _having(self) -> dict[tuple[str, Word], set[int]]:
        sets = defaultdict(set)
        for number, cognates in enumerate(self.lexicon.sets):
            for word in cognates.words:
                sets[word].add(number)
        return sets

    def has(self, query: Query) -> bool:
        return self.group(query) != NOBODY

    def _no_cases_yet(self, target: str) -> dict[str, Cases]:
        return {}

    def explain(self, query: Query, word: Word, everyone: bool = False) -> list[Evidence]:
        target, cases = self.target(query.language), self._cases(query.language)
        pairs, witnesses = target.pairs, target.best(query.witnesses)
        witnesses |= query.witnesses if everyone else {}
        new = [id_ for id_ in witnesses if id_ not in cases]
        beyond = [id_ for id_ in new if id_ not in pairs.kept]
        more = Pairs(pairs.lexicon, query.language, beyond) if beyond else pairs
        cases |= {id_: Cases(more if id_ in beyond else pairs, id_) for id_ in new}
        return evidence(pairs.lexicon, {cases[id_]: w for id_, w in witnesses.items()}, word)
