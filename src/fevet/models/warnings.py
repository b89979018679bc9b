"""Reasons for doubt, in plain words.

The decoder sees most of them in its inputs. A few kinds of input lie outside all that it and the
calibration on the user's words have met, so those discount its probability.
"""

import numpy as np

from fevet.corpus.sets import TYPED, Query
from fevet.errors import counted, listing
from fevet.models.calibration import Caution
from fevet.models.correspondence_model import CorrespondenceModel
from fevet.models.decoder.decoder import MOST_WITNESSES
from fevet.models.decoder.witnesses import Witnesses
from fevet.phonology.distance import distances_between
from fevet.phonology.features import UNKNOWN

#: What is left of a probability that rests on nothing known.
_LEAST = 0.25
UNSUPERVISED = Caution("unsupervised: no form of this language was seen", _LEAST)
_FEW_FORMS, _FEW_SETS, _IRREGULAR, _ODD, _UNSEEN = 8, 20, 0.5, 0.6, 0.4


#: Two witnesses this regular together should each give the word more than these log-odds.
_REGULAR_PAIR, _UNSUPPORTED = 0.5, -3.5


def _disagree(query: Query, read: Witnesses, number: int) -> bool:
    """Whether no two words are alike, in languages whose words usually are."""
    words = sorted(query.witnesses.values())[:MOST_WITNESSES]
    if len(words) < 2:
        return False
    _, identity, _ = read.counts.reliability(read.language[number, :2], read.groups[number])
    if identity.prod() <= 0.5:
        return False
    return bool((distances_between(words, words) + np.eye(len(words))).min() >= 0.75)


def _conflict(read: Witnesses, number: int, support: np.ndarray) -> bool:
    """Whether no two witnesses point to the word, in languages whose words usually do."""
    if read.present[number].sum() < 2 or read.regularity[number, :2].prod() < _REGULAR_PAIR:
        return False
    return bool(np.sort(support)[-2] < _UNSUPPORTED)


def warnings(
    correspondences: CorrespondenceModel,
    query: Query,
    read: Witnesses,
    number: int,
    support: np.ndarray,
) -> tuple[Caution, ...]:
    """`query` is that one of those which were read. `support` is each witness's for its word."""
    lexicon, found, words = correspondences.lexicon, [], query.witnesses.values()
    forms = int(read.size[number])
    if query.language not in lexicon.languages:
        found.append(UNSUPERVISED)
    elif forms < _FEW_FORMS:
        reason = f"only {counted(forms, 'form')} of this language to go by"
        found.append(Caution(reason, max(_LEAST, forms / _FEW_FORMS)))
    sounds = dict.fromkeys(sound for word in words for sound in word)
    if new := [sound for sound in sounds if sound not in lexicon.index]:
        everywhere = not any(set(new).isdisjoint(word) for word in words)
        found.append(
            Caution(f"sounds unseen in training: {listing(new)}", _LEAST if everywhere else 1)
        )
    if odd := [sound for sound in sounds if correspondences.features[sound] == UNKNOWN]:
        found.append(Caution(f"rests on symbols that are no known sounds: {listing(odd)}"))
    _, unseen, _, oddness = read.novelty[number]
    _, _, shared = read.counts.reliability(read.language[number, 0], read.groups[number])
    if unseen > _UNSEEN:
        found.append(Caution("many of its correspondences were never seen"))
    elif oddness > _ODD and shared >= _FEW_SETS:
        found.append(Caution("the witnesses look unlike the training words"))
    if _disagree(query, read, number):
        found.append(Caution("the witnesses hardly resemble each other", 2 * _LEAST))
    elif _conflict(read, number, support):
        # In sets that somebody has judged, the probabilities of such words prove right as they are.
        typed = query.cognates.id == TYPED
        found.append(Caution("the witnesses do not correspond", 2 * _LEAST if typed else 1))
    if circular := sorted(correspondences.family.circular(query.language) & query.witnesses.keys()):
        found.append(Caution(f"rests only on a reconstruction: {listing(circular)}"))
    if len(words) == 1:
        weak = shared < _FEW_SETS or read.regularity[number, 0] < _IRREGULAR
        found.append(Caution("a single weak witness" if weak else "a single witness"))
    return tuple(found)
