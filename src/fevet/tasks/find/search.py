"""Finding each gap's matches in a lexicon, with probabilities that allow for chance.

There are three possibilities for a gap's word: the lexicon lacks it, it is any word there, or it is
one of the words with a similar gloss. How often each holds is estimated from all gaps of a kind.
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

#: The prior counts of the three possibilities, in the order above.
PRIOR_COUNTS = np.array([2.0, 1.0, 1.0])
#: A homophone or a loan fits as well as the cognate, so form and gloss never make a match certain.
MAX_PROBABILITY = 0.99
BATCH_SIZE = 200
#: This rough cost decides whether worker processes are worth starting.
SECONDS_PER_GAP = 0.0025


class Gap(NamedTuple):
    query: Query
    #: The words whose gloss resembles the set's, by number, each with its similarity from 0 to 1.
    favoured: Mapping[int, float] = {}
    #: Gaps of one kind are taken to have their words in the lexicon equally often.
    kind: Hashable = None


class Hit(NamedTuple):
    """A word of the lexicon, or a part of one, that may fill a gap."""

    place: Occurrence
    probability: float
    #: The other words that have the same sounds.
    also: tuple[int, ...]


class Found(NamedTuple):
    """The predicted word for a gap, and the lexicon's words that may fill it."""

    proposal: Proposal
    #: One for each word, the most probable first.
    hits: list[Hit]


def _rates(likelihoods: np.ndarray) -> np.ndarray:
    """How often each possibility holds, by EM from each gap's likelihoods: [gaps, 3]."""
    before = PRIOR_COUNTS * likelihoods.any(0)
    rates = before / before.sum()
    for _ in range(50):
        shares = likelihoods * rates
        counts = (shares / shares.sum(1, keepdims=True)).sum(0) + before
        rates = counts / counts.sum()
    return rates


def _glosses(gap: Gap, pieces: Pieces) -> np.ndarray:
    """For each piece, the greatest similarity of its words' glosses to the set's."""
    return np.array(
        [max(gap.favoured.get(at.word, 0) for at in places) for places in pieces.values()]
    )


def _likelihoods(gap: Gap, pieces: Pieces, ratios: np.ndarray, index: LexiconIndex) -> np.ndarray:
    """Each piece's likelihood as any word, and as a word with a similar gloss: [pieces, 2].

    Both are relative to the likelihood that the lexicon lacks the word.
    """
    like = _glosses(gap, pieces)
    # Homophones count once, with the most similar of their glosses.
    by_similarity = sorted(gap.favoured.items(), key=lambda item: item[1])
    rivals = {index.sounds[n]: weight for n, weight in by_similarity}
    return np.c_[ratios / index.size, ratios * like / max(sum(rivals.values()), 1)]


def _hits(
    gap: Gap, pieces: Pieces, chances: np.ndarray, index: LexiconIndex, preferred: Sequence[bool]
) -> list[Hit]:
    """The pieces as hits, the most probable first.

    Homophones make one hit. So do several parts of one word, of which the best is shown.
    """

    def rank(at: Occurrence) -> tuple[bool, float, int, bool]:
        """A whole word comes before a compound that contains it, whatever their glosses are."""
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
    """Search a lexicon for some gaps of its language.

    Among homophones, a word that is `preferred` stands for all.
    """
    queries, letters = [gap.query for gap in gaps], Letters(model.correspondences.lexicon)
    proposals, shortlist = model.predictor.propose(queries), Shortlist(index, letters)

    def screened(_: str, numbers: list[int]) -> Iterator[tuple[Pieces, Weighing]]:
        for gap, proposal in ((gaps[i], proposals[i]) for i in numbers):
            shortlisted = shortlist.of(gap.query, proposal, gap.favoured)
            inputs = by_distances(gap.query, proposal, shortlisted, index, letters)
            yield (
                shortlisted,
                Weighing(shortlisted, inputs, _glosses(gap, shortlisted) > 0, index.size),
            )

    with process_workers(SECONDS_PER_GAP * len(gaps)) as team:
        pieces, weighings = zip(
            *in_batches("comparing", queries, screened, BATCH_SIZE, team), strict=True
        )
    scores = model.predictor.score(queries, [weighing.words for weighing in weighings])
    likelihoods = [
        _likelihoods(gaps[i], pieces[i], weighings[i].ratios(gap_scores, index), index)
        for i, gap_scores in enumerate(scores)
    ]
    kinds: dict[Hashable, list[int]] = defaultdict(list)
    for i, gap in enumerate(gaps):
        kinds[gap.kind, bool(gap.favoured)].append(i)
    found: dict[int, Found] = {}
    for numbers in kinds.values():
        rates = _rates(np.array([[1, *likelihoods[i].sum(0)] for i in numbers]))
        for i in numbers:
            odds = likelihoods[i] @ rates[1:]
            chances = MAX_PROBABILITY * odds / (odds.sum() + rates[0])
            found[i] = Found(proposals[i], _hits(gaps[i], pieces[i], chances, index, preferred))
    return [found[i] for i in range(len(gaps))]
