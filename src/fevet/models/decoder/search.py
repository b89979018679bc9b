"""Writing words sound by sound: a beam search, and teacher forcing for words that are given.

A hypothesis is the beginning of a word. Its options are the few sounds that may come next. Each
step extends every hypothesis by every option, and keeps the best few of each query: its beam.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP
from fevet.corpus.sets import MAX_WORD_LENGTH
from fevet.models.decoder.forward import ForwardPass, Hypotheses
from fevet.models.decoder.inputs import OPTIONS, NextSounds, inputs_for
from fevet.models.decoder.network import Weights, next_sound
from fevet.models.decoder.witnesses import Witnesses

#: A word as sound numbers, in the order of writing.
SoundNumbers = tuple[int, ...]


def search(
    weights: Weights, witnesses: Witnesses, beam: int, margin: float
) -> list[dict[SoundNumbers, float]]:
    """Each query's likeliest words with their log-probabilities, within `margin` of the best."""
    hypotheses = Hypotheses.empty(witnesses)
    found: list[dict[SoundNumbers, float]] = [{} for _ in hypotheses.query]
    limit = np.minimum(2 * witnesses.lengths.max(1) + 6, MAX_WORD_LENGTH)
    totals, written = np.zeros(len(found)), np.zeros((len(found), 0), np.int64)
    best = np.full(len(found), -np.inf)  # Of the finished words.
    while True:
        forward = ForwardPass(witnesses, hypotheses)
        step = inputs_for(forward)
        scores = totals[:, None] + next_sound(weights, step.inputs)[:, :OPTIONS]
        options, full = step.options, hypotheses.history.length >= limit[hypotheses.query]
        options[full], options[full, 0] = GAP, EDGE
        parent, option = np.nonzero(options != GAP)
        order = np.lexsort((-scores[parent, option], hypotheses.query[parent]))
        parent, option = parent[order], option[order]
        query, sound, score = (
            hypotheses.query[parent],
            options[parent, option],
            scores[parent, option],
        )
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
        hypotheses, totals = forward.then(parent[going], sound[going]), score[going]
        written = np.concatenate([written[parent[going]], sound[going, None]], 1)


class Followed(NamedTuple):
    """One step of teacher forcing.

    For each word that has not ended, it has the word's number, its hypothesis and its next sound.
    """

    step: NextSounds
    word: np.ndarray
    hypothesis: np.ndarray
    sound: np.ndarray

    @property
    def option(self) -> np.ndarray:
        """Which option each sound is, or OPTIONS for none of them."""
        hit = self.step.options[self.hypothesis] == self.sound[:, None]
        return np.where(hit.any(1), hit.argmax(1), OPTIONS)


def follow(
    witnesses: Witnesses, query: np.ndarray, words: Sequence[SoundNumbers]
) -> Iterator[Followed]:
    """Teacher forcing. Words of one query share a hypothesis for as long as they agree."""
    longest, size = max(map(len, words)), len(witnesses.counts.lexicon.sounds)
    sounds = np.array([[*word, *[EDGE] * (longest + 1 - len(word))] for word in words])
    hypotheses, word, hypothesis = Hypotheses.empty(witnesses), np.arange(len(words)), query
    for column in sounds.T:
        forward, sound = ForwardPass(witnesses, hypotheses), column[word]
        yield Followed(inputs_for(forward), word, hypothesis, sound)
        going = sound != EDGE
        if going.any():
            branches, hypothesis = np.unique(
                (hypothesis * size + sound)[going], return_inverse=True
            )
            hypotheses, word = forward.then(*np.divmod(branches, size)), word[going]


def score(
    weights: Weights, witnesses: Witnesses, query: np.ndarray, words: Sequence[SoundNumbers]
) -> np.ndarray:
    """[words, longest + 1]: the log-probability of each sound and end, and 0 after that."""
    scores = np.zeros((len(words), max(map(len, words)) + 1))
    for i, followed in enumerate(follow(witnesses, query, words)):
        (step, word, hypothesis, sound), option = followed, followed.option
        share = step.others[hypothesis, witnesses.letter[query[word], sound]]
        scores[word, i] = next_sound(weights, step.inputs)[hypothesis, option]
        scores[word, i] += np.log(np.where(option < OPTIONS, 1, share))
    return scores
