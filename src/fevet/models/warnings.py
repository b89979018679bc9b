"""The warnings that go with a prediction, such as "a single witness".

The decoder's probability already reflects most of them. A few mark input of a kind that neither its
training nor the calibration has met, and these also lower the probability.
"""

import numpy as np

from fevet.corpus.sets import TYPED, Query
from fevet.errors import counted, listing
from fevet.models.calibration import Caution
from fevet.models.correspondence_model import CorrespondenceModel
from fevet.models.decoder.decoder import MAX_WITNESSES
from fevet.models.decoder.witnesses import Witnesses
from fevet.phonology.distance import distances_between
from fevet.phonology.features import UNKNOWN

#: The share of its probability that a word keeps if nothing known supports it.
STRONG_DISCOUNT = 0.25
MILD_DISCOUNT = 0.5
UNSUPERVISED = Caution("unsupervised: no form of this language was seen", STRONG_DISCOUNT)
#: A target with fewer forms than this gets a warning.
MIN_FORMS = 8
#: A witness is weak if it shares fewer sets with the target, or predicts it less regularly.
MIN_SHARED_SETS = 20
MIN_REGULARITY = 0.5
#: The largest shares of the witnesses' sounds that may be unseen in their language, and unseen
#: after the sound before them.
MAX_UNSEEN_SOUNDS = 0.4
MAX_UNSEEN_CONTEXTS = 0.6
#: Where the product of two witnesses' regularities reaches this, both should support the word.
REGULAR_PAIR = 0.5
#: A witness supports a word if it gives it at least these log-odds.
MIN_SUPPORT = -3.5


def _disagree(query: Query, witnesses: Witnesses, number: int) -> bool:
    """Whether no two words are alike, in languages whose words usually are."""
    words = sorted(query.witnesses.values())[:MAX_WITNESSES]
    if len(words) < 2:
        return False
    _, identity, _ = witnesses.counts.reliability(
        witnesses.language[number, :2], witnesses.groups[number]
    )
    if identity.prod() <= 0.5:
        return False
    return bool((distances_between(words, words) + np.eye(len(words))).min() >= 0.75)


def _conflict(witnesses: Witnesses, number: int, support: np.ndarray) -> bool:
    """Whether no two witnesses point to the word, in languages whose words usually do."""
    if (
        witnesses.present[number].sum() < 2
        or witnesses.regularity[number, :2].prod() < REGULAR_PAIR
    ):
        return False
    return bool(np.sort(support)[-2] < MIN_SUPPORT)


def warnings(
    correspondences: CorrespondenceModel,
    query: Query,
    witnesses: Witnesses,
    number: int,
    support: np.ndarray,
) -> tuple[Caution, ...]:
    """The warnings for a query, which has this `number` in the batch of `witnesses`.

    `support` says how well each of its witnesses accounts for the predicted word.
    """
    lexicon, found, words = correspondences.lexicon, [], query.witnesses.values()
    forms = int(witnesses.size[number])
    if query.language not in lexicon.languages:
        found.append(UNSUPERVISED)
    elif forms < MIN_FORMS:
        reason = f"only {counted(forms, 'form')} of this language to go by"
        found.append(Caution(reason, max(STRONG_DISCOUNT, forms / MIN_FORMS)))
    sounds = dict.fromkeys(sound for word in words for sound in word)
    if new := [sound for sound in sounds if sound not in lexicon.index]:
        everywhere = not any(set(new).isdisjoint(word) for word in words)
        found.append(
            Caution(
                f"sounds unseen in training: {listing(new)}", STRONG_DISCOUNT if everywhere else 1
            )
        )
    if odd := [sound for sound in sounds if correspondences.features[sound] == UNKNOWN]:
        found.append(Caution(f"rests on symbols that are no known sounds: {listing(odd)}"))
    _, unseen, _, unseen_contexts = witnesses.novelty[number]
    _, _, shared = witnesses.counts.reliability(
        witnesses.language[number, 0], witnesses.groups[number]
    )
    if unseen > MAX_UNSEEN_SOUNDS:
        found.append(Caution("many of its correspondences were never seen"))
    elif unseen_contexts > MAX_UNSEEN_CONTEXTS and shared >= MIN_SHARED_SETS:
        found.append(Caution("the witnesses look unlike the training words"))
    if _disagree(query, witnesses, number):
        found.append(Caution("the witnesses hardly resemble each other", MILD_DISCOUNT))
    elif _conflict(witnesses, number, support):
        # In a dataset's own sets such words prove as often right as claimed, so only typed
        # witnesses are discounted.
        typed = query.cognates.id == TYPED
        found.append(Caution("the witnesses do not correspond", MILD_DISCOUNT if typed else 1))
    if circular := sorted(correspondences.family.circular(query.language) & query.witnesses.keys()):
        found.append(Caution(f"rests only on a reconstruction: {listing(circular)}"))
    if len(words) == 1:
        weak = shared < MIN_SHARED_SETS or witnesses.regularity[number, 0] < MIN_REGULARITY
        found.append(Caution("a single weak witness" if weak else "a single witness"))
    return tuple(found)
