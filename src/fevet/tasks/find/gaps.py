"""From a job's gaps to the words that may fill each."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fevet.corpus.gaps import is_open
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import CognateSet, Query
from fevet.errors import FevetError
from fevet.io.lexicons import Headword, Headwords, words_of
from fevet.models.spelling import spelling_of, to_prediction
from fevet.phonology.notation import Word, to_word
from fevet.tasks.find.lexicon_index import LexiconIndex
from fevet.tasks.find.meanings import Meanings
from fevet.tasks.find.search import Gap, Hit, search
from fevet.tasks.setup.job import Job
from fevet.util.progress import progress

log = logging.getLogger("fevet")
MAX_GAPS = 100_000
#: A gap's best match is always listed, and a few more if they are at least this probable.
MAX_LISTED = 5
MIN_LISTED_PROBABILITY = 0.02


@dataclass(frozen=True)
class Candidate:
    """A word that may fill a gap, with its sounds from `start` to `end`."""

    prediction: Prediction
    word: Headword
    start: int
    end: int
    probability: float
    #: The sets that the word is in, and the other words with the same sounds.
    sets: Sequence[CognateSet]
    also: Sequence[Headword]

    @property
    def sounds(self) -> Word:
        return to_word(self.word.tokens)[self.start : self.end]


def _sets_by_form(job: Job) -> dict[str, list[CognateSet]]:
    sets = defaultdict(list)
    for cognates in job.corpus.sets:
        for id_ in dict.fromkeys(form.id for form in cognates.forms):
            sets[id_].append(cognates)
    return sets


class _LanguageSearch:
    """Searches one language's `words`. `judged` has the sets of each word in any, by its ID."""

    def __init__(
        self,
        job: Job,
        words: Sequence[Headword],
        others: Sequence[Headword],
        judged: dict[str, list[CognateSet]],
    ) -> None:
        self._job, self._words = job, words
        self._sets = [judged.get(word.id, []) for word in words]
        self._index = LexiconIndex([w.tokens for w in words], (to_word(w.tokens) for w in others))
        self._meanings = Meanings([word.gloss for word in words])

    def _gap(self, query: Query, by_gloss: bool) -> Gap:
        """A query with the words that its gloss favours.

        A word for the same concept that is in another set is not favoured, since the linguist has
        already compared it and judged it unrelated.
        """
        corpus, concepts = self._job.corpus, {form.concept for form in query.cognates.forms}
        like = self._meanings.like(map(corpus.gloss, concepts)) if by_gloss else {}
        favoured = {
            n: weight
            for n, weight in like.items()
            if not (self._sets[n] and self._words[n].concept in concepts)
        }
        return Gap(query, favoured, is_open(corpus, query))

    def _candidate(self, prediction: Prediction, hit: Hit) -> Candidate:
        (number, start, end), words = hit.place, self._words
        also = [words[n] for n in hit.also]
        return Candidate(
            prediction, words[number], start, end, hit.probability, self._sets[number], also
        )

    def search(self, queries: Sequence[Query], by_gloss: bool) -> Iterator[list[Candidate]]:
        model, gaps = self._job.fitted, [self._gap(query, by_gloss) for query in queries]
        spelling = spelling_of(queries[0].language, [model.training, model.data])
        is_unjudged = [all(len(cognates.witnesses) < 2 for cognates in sets) for sets in self._sets]
        for query, found in zip(
            queries, search(model, gaps, self._index, is_unjudged), strict=True
        ):
            best, *rest = found.hits[:MAX_LISTED]
            prediction = to_prediction(query, found.proposal, spelling)
            hits = [best, *(hit for hit in rest if hit.probability >= MIN_LISTED_PROBABILITY)]
            yield [self._candidate(prediction, hit) for hit in hits]


def candidates(
    job: Job, queries: Sequence[Query], lexicon: Headwords | None = None, by_gloss: bool = True
) -> list[list[Candidate]]:
    """Each gap's candidates, the best first, from a lexicon or else from the dataset itself."""
    dataset_words = words_of(job.source)
    words, judged = (dataset_words, _sets_by_form(job)) if lexicon is None else (lexicon, {})
    by_language = defaultdict(list)
    for query in queries:
        if words.get(query.language):
            by_language[query.language].append(query)
    if (count := sum(map(len, by_language.values()))) > MAX_GAPS:
        raise FevetError(
            f"There are {count:,} gaps to search for, and the limit is {MAX_GAPS:,}. Choose fewer "
            "with --target, --gaps open or --min-witnesses."
        )
    if not count:
        log.warning("There is no gap to search for. --min-witnesses 1 may find some.")
        return []
    job.fit_on_request()
    found: list[list[Candidate]] = []
    with progress("searching", count, "gap") as bar:
        for language, wanted in by_language.items():
            found += _LanguageSearch(job, words[language], dataset_words[language], judged).search(
                wanted, by_gloss
            )
            bar.update(len(wanted))
    return sorted(found, key=lambda candidates: -candidates[0].probability)
