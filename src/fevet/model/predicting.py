"""Prediction: the network proposes words, and sound correspondences check them."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
import torch

from fevet.corpus.sets import Alternative, CognateSet, Corpus, Prediction, Query, Word
from fevet.correspondences.candidates import Witnesses, checking, suggestions
from fevet.correspondences.counts import Correspondences
from fevet.correspondences.evidence import Evidence, evidence
from fevet.correspondences.lexicon import Lexicon
from fevet.correspondences.measures import Measures, measure
from fevet.correspondences.ranker import Ranker
from fevet.errors import FevetError, listing, suggestion
from fevet.model.choosing import UNSUPERVISED, doubts, least_expected_distance, sound_shares
from fevet.model.trained import Model
from fevet.model.unsupervised import Weights, choose, explanations, guessed, majority
from fevet.neural.devices import resolve_device
from fevet.neural.proposing import Proposer, Scored
from fevet.neural.workers import workers
from fevet.phonology.features import UNKNOWN, Sounds
from fevet.phonology.notation import to_word
from fevet.settings import Settings
from fevet.util.progress import progress

log = logging.getLogger("fevet")
_BATCH = 48
ALTERNATIVES = 4
Case = TypeVar("Case")
Answer = TypeVar("Answer")


class Shortlist(NamedTuple):
    """The candidates for some queries with one target, ready to be ranked."""

    witnesses: list[dict[str, Word]]
    words: list[list[Word]]
    measures: Measures


class Predictor:
    """A model, applied to one of its datasets. Each query is answered from itself and the model."""

    def __init__(self, model: Model, data: Corpus, settings: Settings) -> None:
        if not model.corpora:
            raise FevetError("This is a base model, which knows no language. Give it as --base.")
        name = model.dataset(data.name, data.languages, settings.dataset)
        if name is None:
            raise FevetError(
                f"The model knows none of the languages of {data.name}. Its own are "
                f"{listing(id_ for _, id_ in model.vocabulary.languages[1:])}. Train a new one."
            )
        self.model, self.settings = model, settings
        self.languages, self.ancestors = model.languages(name), model.ancestors(name)
        self.training = next(corpus for corpus in model.corpora if corpus.name == name)
        self._spellings = (self.training.spellings, data.spellings)
        self.features = Sounds(settings.clts)
        self.lexicon = self._lexicon(self.training.informative)
        self.counts = lru_cache(16)(self._counts)
        self.unsupervised = Weights()
        self._ranking = lru_cache(None)(self.lexicon.ranking)
        self.spelling = lru_cache(None)(self._spelling)
        self._ranker = Ranker.of(model.ranker) if model.ranker else None
        self._device = device = resolve_device(settings.device)
        self.proposer = Proposer(model.networks, model.vocabulary, name, self.features, device)
        self._imputer = model.imputer and Proposer(
            [model.imputer], model.vocabulary, name, self.features, device
        )

    def _lexicon(self, sets: Sequence[CognateSet]) -> Lexicon:
        vocabulary = self.model.vocabulary
        vectors = dict(zip(vocabulary.sounds, vocabulary.vectors, strict=True))
        return Lexicon(sets, vectors, self.features)

    def _counts(self, target: str) -> Correspondences:
        """For an ancestor without forms, they are counted from guesses."""
        if target in self.lexicon.languages:
            return Correspondences(self.lexicon, target)
        return Correspondences(
            self._lexicon([guessed(s, target) for s in self.lexicon.sets]), target
        )

    def require_language(self, language: str) -> None:
        if language not in self.languages:
            raise FevetError(
                f"The model does not know the language '{language}': it had no cognate of it to "
                f"learn from. {suggestion(language, self.languages)} "
                "To reconstruct an ancestor without forms, train with --ancestor."
            )

    def witnesses(self, query: Query) -> dict[str, Word]:
        """The query's witnesses, the most informative first, whatever their order in the data."""
        rank = self._ranking(query.language)
        order = sorted(query.witnesses, key=lambda id_: (rank.get(id_, len(rank)), id_))
        return {id_: query.witnesses[id_] for id_ in order}

    def _heard(self, target: str, queries: Sequence[Query]) -> list[dict[str, Word]]:
        """What the network reads: the witnesses, and imputed ones if the model makes those."""
        attested = [self.witnesses(query) for query in queries]
        heard = [dict(witnesses) for witnesses in attested]
        if not self._imputer:
            return heard
        for language in sorted(set(self.languages) - {target, *self.ancestors}):
            if lacking := [i for i, witnesses in enumerate(attested) if language not in witnesses]:
                encoded = self._imputer.encode([attested[i] for i in lacking])
                beams = self._imputer.search(language, encoded, 1)
                for i, beam in zip(lacking, beams, strict=True):
                    heard[i][language] = next(iter(beam))
        return heard

    def batches(self, queries: Sequence[Query]) -> Iterator[tuple[str, list[int]]]:
        """The queries' numbers, in batches of one target and about one length."""
        by_target: dict[str, list[int]] = defaultdict(list)
        for i, query in enumerate(queries):
            by_target[query.language].append(i)
        for target in by_target:
            self.require_language(target)
        for target, numbers in by_target.items():
            numbers.sort(key=lambda i: sum(map(len, queries[i].witnesses.values())))
            for start in range(0, len(numbers), _BATCH):
                yield target, numbers[start : start + _BATCH]

    def predict(self, queries: Sequence[Query]) -> list[Prediction]:
        """A prediction for each query, in order."""
        for query in queries:
            if not query.witnesses:
                raise FevetError(
                    f"Set {query.cognates.id} has no witness to predict {query.language} from. "
                    "Add a word to it."
                )
        if unknown := sorted({id_ for q in queries for id_ in q.witnesses} - {*self.languages}):
            log.warning(
                "The model does not know these witness languages, so it goes by their "
                "sounds alone: %s.",
                listing(unknown),
            )
        return self.in_batches("predicting", queries, self._answer, queries)

    def in_batches(
        self,
        what: str,
        queries: Sequence[Query],
        answer: Callable[[str, list[Case]], Iterable[Answer]],
        cases: Sequence[Case],
    ) -> list[Answer]:
        """Answer each query's case, batch by batch on all cores, under a progress bar."""
        batches, found = list(self.batches(queries)), dict[int, Answer]()

        def work(target: str, numbers: list[int]) -> dict[int, Answer]:
            return dict(zip(numbers, answer(target, [cases[i] for i in numbers]), strict=True))

        with progress(what, len(queries), "word") as bar, workers(self._device) as team:
            for answers in team.map(lambda batch: work(*batch), batches):
                found |= answers
                bar.update(len(answers))
        return [found[i] for i in range(len(queries))]

    def _answer(self, target: str, queries: Sequence[Query]) -> Iterator[Prediction]:
        if not self._ranker:
            return self._unchecked(target, queries)
        attested = target in self.lexicon.languages
        return (self._checked if attested else self._unsupervised)(target, queries)

    def _candidates(
        self, target: str, queries: Sequence[Query], also: Sequence[Sequence[Word]] | None
    ) -> tuple[list[dict[str, Word]], list[Scored]]:
        """The witnesses that check, and the network's beam with the counts' suggestions."""
        counts, everyone = self.counts(target), self.proposer.encode(self._heard(target, queries))
        beams = self.proposer.search(target, everyone, self.model.beam)
        witnesses = [checking(counts, self.witnesses(query)) for query in queries]
        if target in self.lexicon.languages:
            suggested = suggestions(counts, witnesses, [next(iter(beam)) for beam in beams])
        else:
            suggested = [[*words.values(), majority([*words.values()])] for words in witnesses]
        extras = [
            [
                word
                for word in dict.fromkeys([*filter(self.proposer.sayable(target), words), *own])
                if word not in beam
            ]
            for words, beam, own in zip(suggested, beams, also or [()] * len(beams), strict=True)
        ]
        for beam, scored in zip(beams, self.proposer.score(target, everyone, extras), strict=True):
            beam.update(scored)
        return witnesses, beams

    def shortlist(
        self, target: str, queries: Sequence[Query], also: Sequence[Sequence[Word]] | None = None
    ) -> Shortlist:
        """Each query's candidates, among them its words in `also`."""
        witnesses, beams = self._candidates(target, queries, also)
        words = [list(beam) for beam in beams]
        network = np.concatenate([scores for beam in beams for scores in beam.values()])
        return Shortlist(witnesses, words, measure(self.counts(target), witnesses, words, network))

    def rank(self, shortlist: Shortlist) -> tuple[list[np.ndarray], np.ndarray]:
        """Each query's shares among its candidates, and the chance that one of them is right."""
        if self._ranker is None:
            raise FevetError("This model has no correspondence check. Use another --preset.")
        with torch.inference_mode():
            ranks, listed = self._ranker(shortlist.measures)
        starts = np.cumsum([len(words) for words in shortlist.words])[:-1]
        return np.split(ranks.double().exp().numpy(), starts), listed.sigmoid().numpy()

    def _checked(self, target: str, queries: Sequence[Query]) -> Iterator[Prediction]:
        shortlist = self.shortlist(target, queries)
        measures, start = shortlist.measures, 0
        for q, (shares, listed) in enumerate(zip(*self.rank(shortlist), strict=True)):
            words = shortlist.words[q]
            best = least_expected_distance(words, shares)
            reasons = doubts(
                self.counts(target),
                shortlist.witnesses[q],
                measures.unseen[start + best],
                measures.oddness[q],
            )
            start += len(words)
            yield self._prediction(queries[q], words, shares, best, float(listed), reasons)

    def _unsupervised(self, target: str, queries: Sequence[Query]) -> Iterator[Prediction]:
        witnesses, beams = self._candidates(target, queries, None)
        explained = explanations(self.counts(target), witnesses, [list(beam) for beam in beams])
        for query, beam, explanation in zip(queries, beams, explained, strict=True):
            words, daughters = list(beam), sorted(query.witnesses.values())
            network = np.array([scores.sum(dtype=float) for scores in beam.values()])
            shares, best = choose(words, network, explanation, daughters, self.unsupervised)
            listed = np.exp(network).sum()
            yield self._prediction(query, words, shares, best, listed, [UNSUPERVISED])

    def _unchecked(self, target: str, queries: Sequence[Query]) -> Iterator[Prediction]:
        """By the network alone, as in the paper."""
        witnesses = self.proposer.encode(self._heard(target, queries))
        beams = self.proposer.search(target, witnesses, self.model.beam, self.settings.novel_sounds)
        for query, beam in zip(queries, beams, strict=True):
            chances = np.exp([scores.sum(dtype=float) for scores in beam.values()]) + 1e-300
            words, shares = list(beam), chances / chances.sum()
            best = least_expected_distance(words, shares)
            reasons = [] if target in self.lexicon.languages else [UNSUPERVISED]
            yield self._prediction(query, words, shares, best, chances.sum(), reasons)

    def _prediction(
        self,
        query: Query,
        words: list[Word],
        shares: np.ndarray,
        best: int,
        listed: float,
        reasons: list[tuple[str, float]],
    ) -> Prediction:
        symbols = {s for word in (*query.witnesses.values(), words[best]) for s in word}
        if odd := sorted(sound for sound in symbols if self._featureless(sound)):
            reasons.append((f"rests on symbols that are no known sounds: {listing(odd)}", 1.0))
        listed = min([listed, *(most / shares.max() for _, most in reasons)])
        spelling = self.spelling(query.language)

        def spelled(word: Word) -> tuple[str, ...]:
            return tuple(spelling.get(sound, sound) for sound in word)

        others = [i for i in np.argsort(-shares, kind="stable") if i != best][:ALTERNATIVES]
        return Prediction(
            query,
            spelled(words[best]),
            float(listed * shares[best]),
            tuple(Alternative(spelled(words[i]), float(listed * shares[i])) for i in others),
            tuple(
                tuple((spelling.get(sound, sound), share) for sound, share in options)
                for options in sound_shares(words[best], words, shares)
            ),
            tuple(reason for reason, _ in reasons),
        )

    def _featureless(self, sound: str) -> bool:
        if sound in self.lexicon.index:
            return not self.lexicon.vectors[self.lexicon.index[sound]].any()
        return self.features[sound] == UNKNOWN

    def _spelling(self, language: str) -> Mapping[str, str]:
        """The language's own spellings, and plain ones from its relatives for other sounds."""
        spelling: dict[str, str] = {}
        for table in self._spellings:
            for own in table.values():
                spelling |= {s: written for s, written in own.items() if "/" not in written}
        for table in self._spellings:
            spelling |= table.get(language, {})
        return spelling

    def evidence(self, query: Query, segments: Sequence[str]) -> list[Evidence]:
        """The correspondences behind each sound of a word that answers `query`."""
        witnesses: Witnesses = self.witnesses(query)
        return evidence(self.counts(query.language), witnesses, to_word(segments))
