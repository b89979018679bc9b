"""Columns of other sets in which the witnesses look as they do here: whole patterns, not pairs.

An index gives a fixed number of them, and the network learns how much each kind of likeness counts.
"""

import numpy as np

from fevet.comparison.lexicon import GAP
from fevet.models.decoder.forward import ForwardPass

NEIGHBOURS = 48
#: They are sought by what so many of the best witnesses have.
_SEEKERS = 3
#: The bytes of a packed place that hold its sound and that sound's family.
_SOUND_BYTES = np.array([1, 1, 0, 0, 0, 0, 0, 0], np.uint8).view(np.uint64)[0]


def _equal_bytes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """[..., 8]"""
    return (first ^ second)[..., None].view(np.uint8) == 0


def _slots(forward: ForwardPass, rows: np.ndarray) -> np.ndarray:
    """[H, M]: the slots that are sorted nearest to the witnesses' places, or -1."""
    witnesses, query = forward.witnesses, forward.hypotheses.query
    counts, number = witnesses.counts, np.arange(NEIGHBOURS)
    seekers = np.minimum(witnesses.present[query].sum(1, keepdims=True), _SEEKERS)
    width = NEIGHBOURS // seekers
    at, low, high = witnesses.neighbourhood.take(rows[:, :_SEEKERS], 1, mode="clip")
    # The window keeps to the sound's own slots, or takes all of them and those of like sounds.
    inside = np.clip(at - width // 2, low, high - width)
    start = np.where(high - low < width, (low + high - width) // 2, inside)
    index = np.take_along_axis(start, number % seekers, 1) + number // seekers
    slots = np.sort(counts.sorted_slots[np.clip(index, -1, len(counts.sorted_keys))], axis=1)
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
    cells = slots[:, None] * counts.patterns.shape[1] + witnesses.language[query][:, :, None]
    theirs = counts.patterns.ravel()[cells] * witnesses.present[query][:, :, None]  # [H, W, M]
    equal = _equal_bytes(theirs, witnesses.packed[rows][:, :, None])
    shared = theirs != 0
    hit = equal[..., 0] & shared
    # The surroundings of another sound prove nothing.
    equal = np.where(
        hit, equal.view(np.uint64)[..., 0], equal.view(np.uint64)[..., 0] & _SOUND_BYTES
    )
    matches = weight[:, None] @ equal.view(np.uint8).astype(np.float32)
    seen = (weight[:, None] @ shared.astype(np.float32))[:, 0]
    hits, compared = (x.sum(1, dtype=np.float32) for x in (hit, shared))
    inputs = np.empty((*slots.shape, 20), np.float32)
    inputs[..., :8] = matches.reshape(*slots.shape, 8) / (seen[..., None] + np.float32(0.05))
    inputs[..., 8:16] = _equal_bytes(
        counts.slot_history[slots], hypotheses.history.packed()[:, None]
    )
    for i, values in enumerate([seen, np.log1p(hits), np.log1p(compared - hits), hit[:, 0]], 16):
        inputs[..., i] = values
    return inputs, np.where(slots < 0, GAP, counts.slot_sound[slots])
