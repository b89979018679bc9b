"""Columns of other sets in which the witnesses look as they do here: whole patterns, not pairs.

An index gives a fixed number of them, and the network learns how much each kind of likeness counts.
"""

import numpy as np

from fevet.models.decoder.forward import ForwardPass

NEIGHBOURS = 48
#: They are sought by what so many of the best witnesses have.
_SEEKERS = 3
#: [2, seekers - 1, M]: they take turns, so each neighbour is some step in some seeker's window.
_TURNS = np.array(np.divmod(np.arange(NEIGHBOURS), np.arange(1, _SEEKERS + 1)[:, None]))
#: The bytes of a packed place that hold neither its sound nor that sound's family.
_SURROUNDINGS = np.array([0, 0, 1, 1, 1, 1, 1, 1], np.uint8).view(np.uint64)[0]


def _equal_bytes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """[..., 8]"""
    return (first ^ second)[..., None].view(np.uint8) == 0


def _slots(forward: ForwardPass, rows: np.ndarray) -> np.ndarray:
    """[H, M]: the slots that are sorted nearest to the witnesses' places, or -1."""
    witnesses, query = forward.witnesses, forward.hypotheses.query
    counts = witnesses.counts
    seekers = np.minimum(witnesses.present[query].sum(1, keepdims=True), _SEEKERS)
    width = NEIGHBOURS // seekers
    at, low, high = witnesses.neighbourhood.take(rows[:, :_SEEKERS], 1, mode="clip")
    # The window keeps to the sound's own slots, or takes all of them and those of like sounds.
    inside = np.minimum(np.maximum(at - width // 2, low), high - width)
    start = np.where(high - low < width, (low + high - width) // 2, inside)
    step, seeker = _TURNS.take(seekers[:, 0] - 1, 1)
    index = start.take(seeker + start.shape[1] * np.arange(len(start))[:, None]) + step
    slots = counts.sorted_slots.take(index + 1, mode="clip")
    slots.sort()
    slots[:, 1:][slots[:, 1:] == slots[:, :-1]] = -1
    slots[counts.slot_group[slots] == witnesses.groups[query, None]] = -1
    return slots


def nearest_neighbours(
    forward: ForwardPass, rows: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How each is like the hypothesis [H, M, inputs], and its target sound [H, M] or GAP for none.

    `rows` has each witness's likeliest place, and `weight` how much it counts: [H, W].
    """
    witnesses, hypotheses = forward.witnesses, forward.hypotheses
    counts, slots, query = witnesses.counts, _slots(forward, rows), hypotheses.query
    width = counts.patterns.shape[1]
    language = np.where(witnesses.present, witnesses.language, width - 1)[query]
    theirs = counts.patterns.ravel()[(slots * width)[:, None] + language[:, :, None]]  # [H, W, M]
    equal = _equal_bytes(theirs, witnesses.packed[rows][:, :, None])
    shared = theirs != 0
    hit = equal[..., 0] & shared
    # The surroundings of another sound prove nothing.
    equal.view(np.uint64)[..., 0] &= hit * _SURROUNDINGS | ~_SURROUNDINGS
    matches = weight[:, None] @ equal.reshape(*rows.shape, -1).astype(np.float32)
    seen = weight[:, None] @ shared.astype(np.float32)
    hits, compared = (x.view(np.uint8).sum(1, np.uint8).astype(np.float32) for x in (hit, shared))
    history = _equal_bytes(counts.slot_history[slots], hypotheses.history.packed()[:, None])
    inputs = np.empty((len(slots), 20, NEIGHBOURS), np.float32)
    np.divide(matches.reshape(*slots.shape, 8).mT, seen + np.float32(0.05), out=inputs[:, :8])
    inputs[:, 8:16] = history.mT
    for i, own in enumerate([seen[:, 0], np.log1p(hits), np.log1p(compared - hits), hit[:, 0]], 16):
        inputs[:, i] = own
    return inputs.mT, counts.slot_sound[slots]
