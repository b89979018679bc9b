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
from fevet.models.reconstruction.analysis import analyse
from fevet.models.reconstruction.drafting import make_draft
from fevet.models.reconstruction.forms import ProtoForms
from fevet.phonology.notation import Word
from fevet.util.progress import progress
from fevet.util.workers import numpy_workers

#: The count tables of this many target languages stay in memory.
MAX_CACHED_TARGETS = 20


class CorrespondenceModel:
    """All that the decoder knows of a dataset."""

    def __init__(
        self, lexicon: Lexicon, family: Corpus, comparison: Comparison | None = None
    ) -> None:
        """`family` knows the tree and the ancestors. `comparison` is the lexicon's, if at hand."""
        self.lexicon, self.features, self.family = lexicon, lexicon.features, family
        self._numbers = {key: i for i, key in enumerate(lexicon.keys)}
        self._groups = np.array(near_duplicate_groups(lexicon.sets))
        self.target = lru_cache(MAX_CACHED_TARGETS)(self._target)
        self.proto_forms = lru_cache(MAX_CACHED_TARGETS)(self._proto_forms)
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
            list(team.map(lambda id_: self.target(id_).backwards, targets[:MAX_CACHED_TARGETS]))

    def _proto_forms(self, ancestor: str, hidden: frozenset[str]) -> ProtoForms:
        analysis = analyse(self.comparison, self.family, ancestor, hidden)
        return ProtoForms(make_draft(analysis, self.features))

    def _target(self, language: str) -> Target:
        """The counts for a language. An ancestor without forms is counted from its draft."""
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
        """The group of counted sets to which the query's set belongs, or NOBODY.

        A set that was counted under another ID is recognised by its words.
        """
        words = query.witnesses.items()
        number = self._numbers.get(query.cognates.key)
        if number is not None and not self.lexicon.sets[number].words.isdisjoint(words):
            return int(self._groups[number])
        first, *others = (self._sets_by_word.get(word, set()) for word in words)
        same = first.intersection(*others)
        return int(self._groups[min(same)]) if same else NOBODY

    @cached_property
    def _sets_by_word(self) -> dict[tuple[str, Word], set[int]]:
        sets = defaultdict(set)
        for number, cognates in enumerate(self.lexicon.sets):
            for word in cognates.words:
                sets[word].add(number)
        return sets

    def has(self, query: Query) -> bool:
        """Whether the query's set is among those that were counted."""
        return self.group(query) != NOBODY

    def explain(self, predictions: Sequence[Prediction]) -> list[list[Evidence]]:
        """The columns of each prediction, morpheme by morpheme if it is in several sets."""
        found = iter(
            self.explain_words(
                [
                    (part.query, part.sounds)
                    for prediction in predictions
                    for part in prediction.parts
                ]
            )
        )
        return [
            [
                replace(column, position=start + column.position)
                for start in accumulate(
                    (len(part.sounds) for part in prediction.parts[:-1]), initial=0
                )
                for column in next(found)
            ]
            for prediction in predictions
        ]

    def explain_words(self, words: Sequence[tuple[Query, Word]]) -> list[list[Evidence]]:
        """The correspondences behind each word, in the witnesses that the decoder reads."""
        numbers = defaultdict(list)
        found: dict[int, list[Evidence]] = {}
        for number, (query, _) in enumerate(words):
            numbers[query.language].append(number)
        with progress("evidence", len(words), "word") as bar:
            for language, word_numbers in numbers.items():
                target = self.target(language)
                claims = [
                    Claim(query.cognates, Form("", language, word), [*target.best(query.forms)])
                    for query, word in (words[number] for number in word_numbers)
                ]
                columns = evidence(target.pairs.comparison, claims)
                found |= dict(zip(word_numbers, columns, strict=True))
                bar.update(len(word_numbers))
        return [found[number] for number in range(len(words))]
