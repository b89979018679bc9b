"""Turning a proposal of normalised sounds into a prediction, spelled as its dataset spells."""

from collections.abc import Mapping, Sequence

import numpy as np

from fevet.corpus.predictions import Alternative, Prediction
from fevet.corpus.sets import Corpus, Query, Word
from fevet.models.predictor import Proposal
from fevet.phonology.distance import sound_shares

#: At most this many alternatives are shown, and only those with at least this probability.
MAX_ALTERNATIVES = 4
MIN_SHOWN_PROBABILITY = 0.01


def spelling_of(language: str, corpora: Sequence[Corpus]) -> dict[str, str]:
    """The language's own spellings, and plain ones from its relatives for other sounds."""
    spelling: dict[str, str] = {}
    for corpus in corpora:
        for _, by_sound in sorted(corpus.spellings.items()):  # The rows' order must not matter.
            spelling |= {s: written for s, written in by_sound.items() if "/" not in written}
    for corpus in corpora:
        spelling |= corpus.spellings.get(language, {})
    return spelling


def to_prediction(query: Query, proposal: Proposal, spelling: Mapping[str, str]) -> Prediction:
    words, chances, best = proposal.words, proposal.probabilities, proposal.choice

    def spelled(word: Word) -> tuple[str, ...]:
        return tuple(spelling.get(sound, sound) for sound in word)

    order = np.argsort(-chances, kind="stable")
    probable = [i for i in order if i != best and chances[i] >= MIN_SHOWN_PROBABILITY]
    others = probable[:MAX_ALTERNATIVES]
    return Prediction(
        query,
        spelled(words[best]),
        float(chances[best]),
        tuple(Alternative(spelled(words[i]), float(chances[i]), words[i]) for i in others),
        tuple(
            tuple((spelling.get(sound, sound), share) for sound, share in options)
            for options in sound_shares(words[best], words, proposal.shares)
        ),
        proposal.warnings,
        words[best],
    )
