"""The nearest neighbours of a hypothesis: columns of other sets with similar witnesses.

The count tables look at one witness at a time, and neighbours show whole correspondence patterns. A
sorted index finds a fixed number of them. The network learns how much each kind of similarity
counts. A slot is a sound or the end of one of the target's attested words.
"""

import numpy as np

from fevet.models.decoder.forward import ForwardPass

NEIGHBOURS = 48
#: Neighbours are looked up by the sounds of this many of the best witnesses.
KEY_WITNESSES = 3
#: The key witnesses supply the neighbours in turn. For each number of key witnesses, this gives
#: each neighbour's step into a window of slots, and whose window it is: [2, KEY_WITNESSES, M].
_STEP_AND_WITNESS = np.array(
    np.divmod(np.arange(NEIGHBOURS), np.arange(1, KEY_WITNESSES + 1)[:, None])
)
#: The bytes of a packed place that hold neither its sound nor that sound's family.
_CONTEXT_BYTES = np.array([0, 0, 1, 1, 1, 1, 1, 1], np.uint8).view(np.uint64)[0]


def _equal_bytes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Which of the eight bytes of two packed places are equal: [..., 8]."""
    return (first ^ second)[..., None].view(np.uint8) == 0


def _slots(forward: ForwardPass, rows: np.ndarray) -> np.ndarray:
    """The slots that are sorted nearest to the key witnesses' places: [H, M].

    A slot that is repeated, or that belongs to the query's own group, becomes -1.
    """
    witnesses, query = forward.witnesses, forward.hypotheses.query
    counts = witnesses.counts
    key_count = np.minimum(witnesses.present[query].sum(1, keepdims=True), KEY_WITNESSES)
    width = NEIGHBOURS // key_count
    at, low, high = witnesses.neighbourhood.take(rows[:, :KEY_WITNESSES], 1, mode="clip")
    # A window stays within the slots of the witness's sound. If those are too few, it takes all of
    # them, and adds those of similar sounds.
    inside = np.minimum(np.maximum(at - width // 2, low), high - width)
    start = np.where(high - low < width, (low + high - width) // 2, inside)
    step, witness = _STEP_AND_WITNESS.take(key_count[:, 0] - 1, 1)
    index = start.take(witness + start.shape[1] * np.arange(len(start))[:, None]) + step
    slots = counts.sorted_slots.take(index + 1, mode="clip")
    slots.sort()
    slots[:, 1:][slots[:, 1:] == slots[:, :-1]] = -1
    slots[counts.slot_group[slots] == witnesses.groups[query, None]] = -1
    return slots


def nearest_neighbours(
    forward: ForwardPass, rows: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How each neighbour resembles the hypothesis [H, M, inputs], and its target sound [H, M].

    The sound is GAP where there is no neighbour. `rows` has each witness's likeliest place, and
    `weight` says how much the witness counts. Both are [H, W].
    """
    witnesses, hypotheses = forward.witnesses, forward.hypotheses
    counts, slots, query = witnesses.counts, _slots(forward, rows), hypotheses.query
    width = counts.patterns.shape[1]
    language = np.where(witnesses.present, witnesses.language, width - 1)[query]
    neighbour_places = counts.patterns.ravel()[
        (slots * width)[:, None] + language[:, :, None]
    ]  # [H, W, M]
    equal = _equal_bytes(neighbour_places, witnesses.packed[rows][:, :, None])
    shared = neighbour_places != 0
    same_sound = equal[..., 0] & shared
    # A matching context counts only where the sound itself matches.
    equal.view(np.uint64)[..., 0] &= same_sound * _CONTEXT_BYTES | ~_CONTEXT_BYTES
    matches = weight[:, None] @ equal.reshape(*rows.shape, -1).astype(np.float32)
    seen = weight[:, None] @ shared.astype(np.float32)
    agreeing, compared = (
        x.view(np.uint8).sum(1, np.uint8).astype(np.float32) for x in (same_sound, shared)
    )
    history = _equal_bytes(counts.slot_history[slots], hypotheses.history.packed()[:, None])
    inputs = np.empty((len(slots), 20, NEIGHBOURS), np.float32)
    np.divide(matches.reshape(*slots.shape, 8).mT, seen + np.float32(0.05), out=inputs[:, :8])
    inputs[:, 8:16] = history.mT
    for i, values in enumerate(
        [seen[:, 0], np.log1p(agreeing), np.log1p(compared - agreeing), same_sound[:, 0]], 16
    ):
        inputs[:, i] = values
    return inputs.mT, counts.slot_sound[slots]
