"""Writing words sound by sound: a beam search, and following words that are given."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP
from fevet.corpus.sets import MAX_WORD_LENGTH
from fevet.models.decoder.following import Drafts, Position
from fevet.models.decoder.measures import OPTIONS, Step, measure
from fevet.models.decoder.network import Weights, next_sound
from fevet.models.decoder.witnesses import Witnesses

#: A word as sound numbers, in the order of writing.
Numbers = tuple[int, ...]


def search(
    weights: Weights, witnesses: Witnesses, beam: int, margin: float
) -> list[dict[Numbers, float]]:
    """Each query's likeliest words with their log-probabilities, within `margin` of the best."""
    drafts = Drafts.empty(witnesses)
    found: list[dict[Numbers, float]] = [{} for _ in drafts.query]
    limit = np.minimum(2 * witnesses.lengths.max(1) + 6, MAX_WORD_LENGTH)
    totals, written = np.zeros(len(found)), np.zeros((len(found), 0), np.int64)
    best = np.full(len(found), -np.inf)  # Of the finished words.
    while True:
        position = Position(witnesses, drafts)
        step = measure(position)
        scores = totals[:, None] + next_sound(weights, step.measures)[:, :OPTIONS]
        options, full = step.options, drafts.history.length >= limit[drafts.query]
        options[full], options[full, 0] = GAP, EDGE
        parent, option = np.nonzero(options != GAP)
        order = np.lexsort((-scores[parent, option], drafts.query[parent]))
        parent, option = parent[order], option[order]
        query, sound, score = drafts.query[parent], options[parent, option], scores[parent, option]
        first = np.searchsorted(query, query)
        kept = score > np.maximum(best[query], score[first]) - margin
        kept &= np.arange(len(query)) - first < beam
        ended, going = kept & (sound == EDGE), kept & (sound != EDGE)
        np.maximum.at(best, query[ended], score[ended])
        for q, word, value in zip(
            query[ended].tolist(),
            written[parent[ended]].tolist(),
            score[ended].tolist(),
            strict=True,
        ):
            found[q][tuple(word)] = value
        if not going.any():
            return [
                {word: value for word, value in words.items() if value > top - margin}
                for words, top in zip(found, best.tolist(), strict=True)
            ]
        drafts, totals = position.then(parent[going], sound[going]), score[going]
        written = np.concatenate([written[parent[going]], sound[going, None]], 1)


class Followed(NamedTuple):
    """One step, and for each word that has come so far: its number, draft and next sound."""

    step: Step
    word: np.ndarray
    draft: np.ndarray
    sound: np.ndarray

    @property
    def option(self) -> np.ndarray:
        """Which option each sound is, or OPTIONS for none of them."""
        hit = self.step.options[self.draft] == self.sound[:, None]
        return np.where(hit.any(1), hit.argmax(1), OPTIONS)


def follow(witnesses: Witnesses, query: np.ndarray, words: Sequence[Numbers]) -> Iterator[Followed]:
    """Teacher forcing. Words of one query share a draft for as long as they agree."""
    longest, size = max(map(len, words)), len(witnesses.counts.lexicon.sounds)
    sounds = np.array([[*word, *[EDGE] * (longest + 1 - len(word))] for word in words])
    drafts, word, draft = Drafts.empty(witnesses), np.arange(len(words)), query
    for column in sounds.T:
        position, sound = Position(witnesses, drafts), column[word]
        yield Followed(measure(position), word, draft, sound)
        going = sound != EDGE
        if going.any():
            branches, draft = np.unique((draft * size + sound)[going], return_inverse=True)
            drafts, word = position.then(*np.divmod(branches, size)), word[going]


def score(
    weights: Weights, witnesses: Witnesses, query: np.ndarray, words: Sequence[Numbers]
) -> np.ndarray:
    """[words, longest + 1]: the log-probability of each sound and end, and 0 after that."""
    scores = np.zeros((len(words), max(map(len, words)) + 1))
    for i, followed in enumerate(follow(witnesses, query, words)):
        (step, word, draft, sound), option = followed, followed.option
        share = step.others[draft, witnesses.letter[query[word], sound]]
        scores[word, i] = next_sound(weights, step.measures)[draft, option]
        scores[word, i] += np.log(np.where(option < OPTIONS, 1, share))
    return scores
