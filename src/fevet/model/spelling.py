"""The way out: a proposal becomes a prediction, spelled as its dataset spells."""

from collections.abc import Mapping, Sequence

import numpy as np

from fevet.corpus.predictions import Alternative, Prediction
from fevet.corpus.sets import Corpus, Query, Word
from fevet.model.choosing import sound_shares
from fevet.model.predictor import Proposal

ALTERNATIVES = 4


def spelling_of(language: str, corpora: Sequence[Corpus]) -> dict[str, str]:
    """The language's own spellings, and plain ones from its relatives for other sounds."""
    spelling: dict[str, str] = {}
    for corpus in corpora:
        for own in corpus.spellings.values():
            spelling |= {s: written for s, written in own.items() if "/" not in written}
    for corpus in corpora:
        spelling |= corpus.spellings.get(language, {})
    return spelling


def to_prediction(query: Query, proposal: Proposal, spelling: Mapping[str, str]) -> Prediction:
    words, chances, best = proposal.words, proposal.probabilities, proposal.choice

    def spelled(word: Word) -> tuple[str, ...]:
        return tuple(spelling.get(sound, sound) for sound in word)

    others = [i for i in np.argsort(-chances, kind="stable") if i != best][:ALTERNATIVES]
    return Prediction(
        query,
        spelled(words[best]),
        float(chances[best]),
        tuple(Alternative(spelled(words[i]), float(chances[i]), words[i]) for i in others),
        tuple(
            tuple((spelling.get(sound, sound), share) for sound, share in options)
            for options in sound_shares(words[best], words, proposal.shares)
        ),
        proposal.doubts,
        words[best],
    )
