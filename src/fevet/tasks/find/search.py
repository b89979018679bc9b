"""From gaps and a lexicon to matches, with probabilities that allow for chance.

A gap's word is not in the lexicon, or is any of its words, or is one of those with a like gloss.
How often each is so is estimated from all the gaps of a kind together.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Query
from fevet.models.fitted import FittedModel
from fevet.models.predictor import Proposal
from fevet.models.predictors.batches import in_batches
from fevet.tasks.find.lexicon_index import LexiconIndex, Occurrence
from fevet.tasks.find.shortlist import Letters, Pieces, Shortlist
from fevet.tasks.find.weighing import Weighing, by_distances
from fevet.util.workers import process_workers

#: Before any gap is seen, so many count as absent, as any word, and as one with a like gloss.
_BEFORE = np.array([2.0, 1.0, 1.0])
#: A homophone or a loan fits as well as the cognate, so form and gloss never make a match certain.
_SUREST = 0.99
_BATCH, _SECONDS_A_GAP = 200, 0.0025


class Gap(NamedTuple):
    query: Query
    #: By number: how like the set's gloss that of a word is, where it is like at all.
    favoured: Mapping[int, float] = {}
    #: Gaps of one kind are taken to have their words in the lexicon equally often.
    kind: Hashable = None


class Hit(NamedTuple):
    place: Occurrence
    probability: float
    #: The other words that have the same sounds.
    also: tuple[int, ...]


class Found(NamedTuple):
    proposal: Proposal
    #: One for each word, the most probable first.
    hits: list[Hit]


def _rates(likelihoods: np.ndarray) -> np.ndarray:
    """The mixture that explains [gaps, 3] best, by expectation-maximisation."""
    before = _BEFORE * likelihoods.any(0)
    rates = before / before.sum()
    for _ in range(50):
        shares = likelihoods * rates
        counts = (shares / shares.sum(1, keepdims=True)).sum(0) + before
        rates = counts / counts.sum()
    return rates


def _glosses(gap: Gap, pieces: Pieces) -> np.ndarray:
    """[pieces]: how like the set's gloss that of each is."""
    return np.array([max(gap.favoured.get(at.word, 0) for at in own) for own in pieces.values()])


def _likelihoods(gap: Gap, pieces: Pieces, ratios: np.ndarray, index: LexiconIndex) -> np.ndarray:
    """[pieces, 2]: as any word and as one with a like gloss, where absence has 1."""
    like = _glosses(gap, pieces)
    rivals = {index.sounds[n]: weight for n, weight in sorted(gap.favoured.items(), key=_second)}
    return np.c_[ratios / index.size, ratios * like / max(sum(rivals.values()), 1)]


def _second(pair: tuple[int, float]) -> float:
    return pair[1]


def _hits(
    gap: Gap, pieces: Pieces, chances: np.ndarray, index: LexiconIndex, preferred: Sequence[bool]
) -> list[Hit]:
    """Homophones are one hit. So are several parts of one word, of which the best is shown."""

    def rank(at: Occurrence) -> tuple[bool, float, int, bool]:
        """A whole word comes before a compound that has it, however well that one's gloss fits."""
        length = len(index.sounds[at.word])
        is_part = at.end - at.start < length
        return is_part, -gap.favoured.get(at.word, 0), length, not preferred[at.word]

    hits: dict[int, Hit] = {}
    for places, chance in sorted(zip(pieces.values(), chances, strict=True), key=lambda x: -x[1]):
        best, *others = sorted(places, key=rank)
        also = tuple(dict.fromkeys(at.word for at in others if at.word != best.word))
        hit = hits.get(best.word, Hit(best, 0.0, also))
        hits[best.word] = hit._replace(probability=hit.probability + float(chance))
    return sorted(hits.values(), key=lambda hit: -hit.probability)


def search(
    model: FittedModel, gaps: Sequence[Gap], index: LexiconIndex, preferred: Sequence[bool]
) -> list[Found]:
    """The gaps are one language's. Of homophones, a word that is `preferred` stands for all."""
    queries, letters = [gap.query for gap in gaps], Letters(model.correspondences.lexicon)
    proposals, shortlist = model.predictor.propose(queries), Shortlist(index, letters)

    def screened(_: str, numbers: list[int]) -> Iterator[tuple[Pieces, Weighing]]:
        for gap, proposal in ((gaps[i], proposals[i]) for i in numbers):
            own = shortlist.of(gap.query, proposal, gap.favoured)
            inputs = by_distances(gap.query, proposal, own, index, letters)
            yield own, Weighing(own, inputs, _glosses(gap, own) > 0, index.size)

    with process_workers(_SECONDS_A_GAP * len(gaps)) as team:
        pieces, weighings = zip(
            *in_batches("comparing", queries, screened, _BATCH, team), strict=True
        )
    scores = model.predictor.score(queries, [weighing.words for weighing in weighings])
    likelihoods = [
        _likelihoods(gaps[i], pieces[i], weighings[i].ratios(own, index), index)
        for i, own in enumerate(scores)
    ]
    kinds: dict[Hashable, list[int]] = defaultdict(list)
    for i, gap in enumerate(gaps):
        kinds[gap.kind, bool(gap.favoured)].append(i)
    found: dict[int, Found] = {}
    for numbers in kinds.values():
        rates = _rates(np.array([[1, *likelihoods[i].sum(0)] for i in numbers]))
        for i in numbers:
            odds = likelihoods[i] @ rates[1:]
            chances = _SUREST * odds / (odds.sum() + rates[0])
            found[i] = Found(proposals[i], _hits(gaps[i], pieces[i], chances, index, preferred))
    return [found[i] for i in range(len(gaps))]
