"""How much likelier two sounds are to correspond in cognates than to meet by chance.

A small network has learned this from the features of aligned sounds in many families, so it holds
before anything is known of the family at hand. `scripts/fit_sound_odds.py` rebuilds its weights.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from fevet.phonology.classes import traits

SHIPPED_SOUND_ODDS = Path(__file__).parent.parent / "data" / "sound-odds.safetensors"
#: The log-odds of a symbol without features, such as a cover symbol, beside itself, beside a sound
#: of its kind (consonant, vowel or tone), and beside one of another kind.
SAME_SYMBOL, SAME_KIND, OTHER_KIND = 2.0, 0.0, -4.0
#: A tone corresponds only to a tone.
TONE_WITH_SEGMENT = -8.0


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(SHIPPED_SOUND_ODDS)


def pair_inputs(first: np.ndarray, second: np.ndarray, same: np.ndarray) -> np.ndarray:
    """What the network sees of each pair of feature vectors, whichever of them comes first.

    That is the features that only one has, those that both have, and whether they are one sound.
    """
    first, second = first == 1, second == 1
    return np.column_stack([first ^ second, first & second, same]).astype(np.float32)


def log_odds(sounds: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    """The log-odds of every pair of `sounds`, whose features are `vectors`: [sounds, sounds].

    >>> from fevet.phonology.features import Sounds
    >>> odds = log_odds("pfk", Sounds().matrix("pfk"))
    >>> bool(odds[0, 1] > 0 > odds[0, 2])
    True
    """
    weights = _weights()
    same = np.array(list(sounds))[:, None] == np.array(list(sounds))
    odds = np.empty(same.shape, np.float32)
    for row, vector in enumerate(vectors):
        hidden = pair_inputs(vector, vectors, same[row]) @ weights["hidden"]
        hidden = np.maximum(hidden + weights["hidden_bias"], 0)
        odds[row] = hidden @ weights["output"] + weights["output_bias"]

    sound_traits = list(map(traits, sounds, vectors))
    is_tone = np.array(["T" in each for each in sound_traits])
    is_vowel = np.array(["V" in each for each in sound_traits])
    has_features = np.count_nonzero(vectors, axis=1) > 0
    by_kind = np.select([same, is_vowel[:, None] == is_vowel], [SAME_SYMBOL, SAME_KIND], OTHER_KIND)
    odds = np.where(has_features[:, None] & has_features, odds, by_kind)
    odds[is_tone[:, None] != is_tone] = TONE_WITH_SEGMENT
    return odds.astype(np.float32)
