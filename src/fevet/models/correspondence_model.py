"""One dataset's training sets as counts, made for each target when it is first asked for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate
from threading import Lock

import numpy as np

from fevet.comparison.dataset import Comparison
from fevet.comparison.evidence import Claim, Evidence, evidence
from fevet.comparison.lexicon import Lexicon
from fevet.comparison.pairs import TargetPairs
from fevet.corpus.near_duplicates import near_duplicate_groups
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Form, Query
from fevet.models.decoder.count_table import NOBODY
from fevet.models.decoder.decoder import Target
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.drafting import make_draft
from fevet.models.reconstruction.forms import ProtoForms
from fevet.phonology.notation import Word
from fevet.util.progress import progress
from fevet.util.workers import numpy_workers

#: The counts of so many targets are kept.
_KEPT = 20


class CorrespondenceModel:
    """All that the decoder knows of a dataset."""

    def __init__(
        self, lexicon: Lexicon, family: Corpus, comparison: Comparison | None = None
    ) -> None:
        """`family` knows the tree and the ancestors. `comparison` is the lexicon's, if at hand."""
        self.lexicon, self.features, self.family = lexicon, lexicon.features, family
        self._numbers = {key: i for i, key in enumerate(lexicon.keys)}
        self._groups = np.array(near_duplicate_groups(lexicon.sets))
        self.target = lru_cache(_KEPT)(self._target)
        self.proto_forms = lru_cache(_KEPT)(self._proto_forms)
        self._comparison, self._lock = comparison, Lock()

    @property
    def comparison(self) -> Comparison:
        with self._lock:  # Threads that ask for several targets share one.
            self._comparison = self._comparison or Comparison(self.lexicon, self.family)
        return self._comparison

    def prepare(self, targets: Sequence[str]) -> None:
        """Align the sets, and count for these targets, so that no worker has to do it again."""
        _ = self.comparison
        with numpy_workers() as team:
            list(team.map(lambda id_: self.target(id_).backwards, targets[:_KEPT]))

    def _proto_forms(self, ancestor: str, hidden: frozenset[str]) -> ProtoForms:
        analysis = Analysis(self.comparison, self.family, ancestor, hidden)
        return ProtoForms(make_draft(analysis, self.features))

    def _target(self, language: str) -> Target:
        """An ancestor without forms is counted from its draft."""
        comparison = self.comparison
        if language not in self.lexicon.languages:
            hidden = self.family.circular(language)
            queries = [q for s in self.lexicon.sets if (q := Query(s, language, hidden)).witnesses]
            forms = zip(queries, self.proto_forms(language, hidden).of(queries), strict=True)
            drafts = {q.cognates.key: [Form("", language, form.sounds)] for q, form in forms}
            sets = [replace(s, forms=(*s.forms, *drafts.get(s.key, ()))) for s in self.lexicon.sets]
            comparison = Comparison(self.lexicon.of(sets), self.family)
        return Target(TargetPairs(comparison, language), self._groups)

    def group(self, query: Query) -> int:
        """The group of near-duplicates with the query's set, if that was counted under any ID."""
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

    def explain(self, predictions: Sequence[Prediction]) -> list[list[Evidence]]:
        """The columns of each prediction, morpheme by morpheme if it is in several sets."""
        found = iter(
            self.explain_words([(x.query, x.sounds) for p in predictions for x in p.parts])
        )
        return [
            [
                replace(column, position=start + column.position)
                for start in accumulate((len(x.sounds) for x in p.parts[:-1]), initial=0)
                for column in next(found)
            ]
            for p in predictions
        ]

    def explain_words(self, words: Sequence[tuple[Query, Word]]) -> list[list[Evidence]]:
        """The correspondences behind each word, in the witnesses that the decoder reads."""
        numbers = defaultdict(list)
        found: dict[int, list[Evidence]] = {}
        for number, (query, _) in enumerate(words):
            numbers[query.language].append(number)
        with progress("evidence", len(words), "word") as bar:
            for language, own in numbers.items():
                target = self.target(language)
                claims = [
                    Claim(query.cognates, Form("", language, word), [*target.best(query.forms)])
                    for query, word in (words[number] for number in own)
                ]
                columns = evidence(target.pairs.comparison, claims)
                found |= dict(zip(own, columns, strict=True))
                bar.update(len(own))
        return [found[number] for number in range(len(words))]
