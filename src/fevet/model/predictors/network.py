"""The Transformer alone, as in the paper."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from fevet.corpus.sets import CognateSet, Query, Word
from fevet.correspondences.candidates import checking, suggestions
from fevet.correspondences.counts import Correspondences
from fevet.correspondences.evidence import Evidence, evidence
from fevet.correspondences.lexicon import Lexicon
from fevet.errors import listing
from fevet.model.choosing import UNSUPERVISED, least_expected_distance
from fevet.model.networks import built
from fevet.model.predictor import Proposal
from fevet.model.trained import Model, Weights
from fevet.model.unsupervised import guessed, majority
from fevet.neural.devices import resolve_device
from fevet.neural.proposing import Proposer, Scored
from fevet.neural.workers import workers
from fevet.phonology.features import UNKNOWN, Sounds
from fevet.settings import Runtime
from fevet.util.progress import progress

_BATCH = 48
Case = TypeVar("Case")
Answer = TypeVar("Answer")


class NetworkPredictor:
    """A model's networks, for one of its datasets. Counts only explain their words."""

    def __init__(
        self, model: Model, dataset: str, runtime: Runtime, novel_sounds: bool = False
    ) -> None:
        self.model, self._novel_sounds = model, novel_sounds
        self.languages, self.ancestors = model.languages(dataset), model.ancestors(dataset)
        self.features = Sounds(runtime.clts)
        self.lexicon = self._lexicon(model.corpus(dataset).informative)
        self.counts = lru_cache(16)(self._counts)
        self._ranking = lru_cache(None)(self.lexicon.ranking)
        self._device = resolve_device(runtime.device)

        def proposer(members: Sequence[Weights]) -> Proposer:
            networks = [built(model, weights) for weights in members]
            return Proposer(networks, model.vocabulary, dataset, self.features, self._device)

        self.proposer = proposer(model.networks)
        self._imputer = proposer([model.imputer]) if model.imputer else None

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        return self._in_batches("predicting", queries, self._propose, queries)

    def score(self, queries: Sequence[Query], words: Sequence[Sequence[Word]]) -> list[np.ndarray]:
        def scores(target: str, cases: list[tuple[Query, Sequence[Word]]]) -> Iterable[np.ndarray]:
            return self._score(target, [query for query, _ in cases], [own for _, own in cases])

        return self._in_batches("scoring", queries, scores, list(zip(queries, words, strict=True)))

    def explain(self, query: Query, word: Word) -> list[Evidence]:
        return evidence(self.counts(query.language), self.witnesses(query), word)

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
        for target, numbers in by_target.items():
            numbers.sort(key=lambda i: sum(map(len, queries[i].witnesses.values())))
            for start in range(0, len(numbers), _BATCH):
                yield target, numbers[start : start + _BATCH]

    def _in_batches(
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

    def _score(
        self, target: str, queries: Sequence[Query], words: Sequence[Sequence[Word]]
    ) -> Iterator[np.ndarray]:
        found = self.proposer.score(
            target,
            self.proposer.encode(self._heard(target, queries)),
            [list(dict.fromkeys(own)) for own in words],
        )
        for scored, own in zip(found, words, strict=True):
            yield np.array([scored[word].sum(dtype=float) for word in own])

    def _propose(self, target: str, queries: Sequence[Query]) -> Iterator[Proposal]:
        witnesses = self.proposer.encode(self._heard(target, queries))
        beams = self.proposer.search(target, witnesses, self.model.beam, self._novel_sounds)
        for query, beam in zip(queries, beams, strict=True):
            chances = np.exp([scores.sum(dtype=float) for scores in beam.values()]) + 1e-300
            words, shares = list(beam), chances / chances.sum()
            best = least_expected_distance(words, shares)
            reasons = [] if target in self.lexicon.languages else [UNSUPERVISED]
            yield self._proposal(query, words, shares, best, chances.sum(), reasons)

    def _proposal(
        self,
        query: Query,
        words: list[Word],
        shares: np.ndarray,
        best: int,
        listed: float,
        reasons: list[tuple[str, float]],
    ) -> Proposal:
        symbols = {s for word in (*query.witnesses.values(), words[best]) for s in word}
        if odd := sorted(sound for sound in symbols if self._featureless(sound)):
            reasons.append((f"rests on symbols that are no known sounds: {listing(odd)}", 1.0))
        listed = min([listed, *(most / shares.max() for _, most in reasons)])
        return Proposal(words, listed * shares, best, tuple(reason for reason, _ in reasons))

    def _featureless(self, sound: str) -> bool:
        if sound in self.lexicon.index:
            return not self.lexicon.vectors[self.lexicon.index[sound]].any()
        return self.features[sound] == UNKNOWN
