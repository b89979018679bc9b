"""Tracking how far each witness has been read while a word is written.

Each witness is a small transducer whose sounds are kept or lost, and between which the target may
insert others. This is its forward pass, which keeps a distribution over the witness's places.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import EDGE
from fevet.models.decoder.places import History
from fevet.models.decoder.witnesses import ALPHABET, Witnesses

#: Affixes and compounds make losses and insertions come in runs. These are the chances that a run
#: continues.
_LOSS_GOES_ON = 0.3
_INSERTION_GOES_ON = 0.25


class Hypotheses(NamedTuple):
    """H unfinished words. The distributions over each witness's places are [I, H, W]."""

    query: np.ndarray
    history: History
    #: The chance that a witness is at each place, with the last written sound matched, or inserted.
    matched: np.ndarray
    inserting: np.ndarray
    #: [H, W]: the log-probability of the word so far by each witness, and of its last sound.
    fit: np.ndarray
    last_fit: np.ndarray

    @classmethod
    def empty(cls, witnesses: Witnesses) -> "Hypotheses":
        matched, inserting = np.zeros((2, *witnesses.row.shape), np.float32)
        matched[0] = witnesses.present
        queries, zero = len(witnesses.groups), inserting[0]
        return cls(np.arange(queries), History.empty(queries), matched, inserting, zero, zero)


class ForwardPass:
    """Where the witnesses stand for the next sound, after any sounds that the target has lost."""

    def __init__(self, witnesses: Witnesses, hypotheses: Hypotheses) -> None:
        self.witnesses, self.hypotheses = witnesses, hypotheses
        self.row = witnesses.row[:, hypotheses.query]
        lost = witnesses.lost[self.row]
        going_on = _LOSS_GOES_ON * (lost > 0).astype(np.float32)
        start = hypotheses.matched + (1 - _INSERTION_GOES_ON) * hypotheses.inserting
        fresh, further = start * lost, (1 - going_on) * lost + going_on
        skipped = np.zeros_like(start)
        for i in range(1, len(skipped)):
            skipped[i] = fresh[i - 1] + further[i - 1] * skipped[i - 1]
        #: The chances of reaching each place by losses, of reaching it at all, and that the next
        #: sound comes from it: [I, H, W].
        self.skipped = (1 - going_on) * skipped
        self.reached = start + self.skipped
        self.speaking = self.reached * (1 - lost)

    def then(self, parent: np.ndarray, sound: np.ndarray) -> Hypotheses:
        """The hypotheses `parent`, each with one more sound."""
        witnesses, hypotheses = self.witnesses, self.hypotheses
        query = hypotheses.query[parent]
        letter = witnesses.letter[query, sound]
        cell = self.row[:, parent] * (ALPHABET + 1) + letter[:, None]
        reached = self.reached[:, parent]
        matched = np.zeros_like(reached)
        matched[1:] = (reached * witnesses.kept.ravel()[cell])[:-1]
        frequency = witnesses.unigram[query, letter % ALPHABET] * (letter < ALPHABET)
        run = _INSERTION_GOES_ON * frequency[:, None] * hypotheses.inserting[:, parent]
        inserting = reached * witnesses.inserted.ravel()[cell] + run
        total = (matched + inserting).sum(0) + np.float32(1e-12)
        fit = np.log(total)
        return Hypotheses(
            query,
            hypotheses.history.take(parent).then(sound, witnesses.counts.lexicon),
            matched / total,
            inserting / total,
            hypotheses.fit[parent] + fit,
            fit,
        )


def support(witnesses: Witnesses, words: Sequence[Sequence[int]]) -> np.ndarray:
    """How well each witness accounts for its query's word: [Q, W].

    This is the log-odds of the word against the one that this witness alone would predict.
    """
    best = np.maximum(witnesses.kept.max(1), witnesses.lost)
    found = -np.log(np.where(best > 0, best, 1))[witnesses.row].sum(0)
    hypotheses = Hypotheses.empty(witnesses)
    for sounds in zip_longest(*([*word, EDGE] for word in words), fillvalue=EDGE):
        position, sound = ForwardPass(witnesses, hypotheses), np.array(sounds)[hypotheses.query]
        ending = (position.reached * witnesses.kept[position.row, 0]).sum(0)[sound == EDGE]
        found[hypotheses.query[sound == EDGE]] += np.log(ending + 1e-12)
        hypotheses = position.then(np.flatnonzero(sound != EDGE), sound[sound != EDGE])
        found[hypotheses.query] += hypotheses.last_fit
    return np.where(witnesses.present, found, -np.inf)
