"""Batched beam search with cached keys and values, and scoring of given words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fevet.corpus.sets import MAX_WORD_LENGTH
from fevet.models.transformer.batches import EncodedWord, Group, lay_out
from fevet.models.transformer.layers import BLOCKED, NO_DROPOUT, KeysValues, as_bias
from fevet.models.transformer.network import Network, Output, PackedRows
from fevet.models.transformer.vocabulary import END, NEW

#: An unfinished word is given up when its log-probability is this far below a finished one's.
BEAM_MARGIN = 4.0
#: How often a search asks whether all words have ended. On a GPU, asking makes the host wait.
CPU_CHECK_INTERVAL = 1
GPU_CHECK_INTERVAL = 4


class Hypothesis(NamedTuple):
    """A word as sound numbers, without END."""

    sounds: tuple[int, ...]
    #: The log-probability of each sound, and last that of END.
    scores: np.ndarray
    #: The predicted feature values of each sound: [sounds, 39].
    values: np.ndarray


def rows_of(
    words: Sequence[Sequence[EncodedWord]], values: np.ndarray, network: Network
) -> PackedRows:
    """A row for each list of words. Sounds beyond the network's keep only their features."""
    groups = [Group(members) for members in words]
    length = max(group.size for group in groups)
    rows = lay_out([[group] for group in groups], length, values, network.values.device)
    return rows._replace(sound=rows.sound.masked_fill(rows.sound >= len(network.values), NEW))


class Encoded(NamedTuple):
    """A row of witnesses for each query, and what each network has made of them."""

    source: PackedRows
    networks: Sequence[Network]
    witnesses: Sequence[list[KeysValues]]


@torch.inference_mode()
def encode(networks: Sequence[Network], source: PackedRows) -> Encoded:
    return Encoded(source, networks, [network.encode(source) for network in networks])


def _pooled(logits: Sequence[Tensor]) -> Tensor:
    """The log-probabilities of an ensemble: the mean of its members' probabilities."""
    each = torch.stack([x.log_softmax(-1) for x in logits])
    return each[0] if len(logits) == 1 else each.logsumexp(0) - np.log(len(logits))


class _Cursor:
    """One network's state during a search: the keys and values of the sounds written so far."""

    def __init__(
        self, network: Network, source: PackedRows, witnesses: list[KeysValues], language: int
    ) -> None:
        self.network, self.witnesses = network, witnesses
        self.language = source.language.new_full((1, 1), language)
        self.bias = as_bias((source.word >= 0).unsqueeze(1))
        self.speaker = network.speaker(self.language, self.language, 1)
        self.past: list[KeysValues | None] = [None] * len(network.decoder)

    def step(self, sound: Tensor, values: Tensor, position: int) -> Output:
        """What follows each word, given its last sound."""
        network = self.network
        x = network.embed(sound, values).unsqueeze(1) + network.position.weight[position]
        x = x + self.speaker
        for i, (layer, seen) in enumerate(zip(network.decoder, self.witnesses, strict=True)):
            x, self.past[i] = layer(x, None, seen, self.bias, NO_DROPOUT, self.past[i])
        return network.output(x, self.language.expand(len(x), 1))

    def keep(self, words: Tensor) -> None:
        self.past = [
            past and (past[0].index_select(0, words), past[1].index_select(0, words))
            for past in self.past
        ]


def search(encoded: Encoded, language: int, beam: int) -> list[list[Hypothesis]]:
    """The best words in `language` for each row of witnesses, the likeliest first."""
    longest = 2 * int(encoded.source.position.max()) + 6
    found = beams(encoded, language, beam, min(longest, MAX_WORD_LENGTH))
    return [_hypotheses(*arrays) for arrays in zip(*(x.cpu().numpy() for x in found), strict=True)]


@torch.inference_mode()
def beams(encoded: Encoded, language: int, beam: int, longest: int) -> list[Tensor]:
    """Search for words, and return their sounds, scores and features: [queries, beams, steps, ...].

    No tensor's shape depends on a computed value, so the host waits for a GPU only to ask whether
    all words have ended.
    """
    source, first, device = encoded.source, encoded.networks[0], encoded.source.sound.device
    cursors = [
        _Cursor(network, source, witnesses, language)
        for network, witnesses in zip(encoded.networks, encoded.witnesses, strict=True)
    ]
    inventory = first.inventory[language]
    is_end = inventory == END
    after_end = (~is_end) * BLOCKED
    # Each row has its own limit, so that no result depends on the rest of the batch.
    limit = (2 * source.position.amax(1) + 6).clamp(max=longest)
    queries = torch.arange(len(limit), device=device)[:, None]
    total = torch.zeros(len(limit), 1, device=device)
    sounds = torch.full((len(limit), 1), END, device=device)  # [queries * beams, steps + 1]
    values = first.values[sounds[:, 0]]  # What the decoder reads next.
    features = values.unsqueeze(1)[:, :0]  # The feature values predicted so far.
    scores = torch.zeros(len(limit), 0, device=device)
    check_interval = CPU_CHECK_INTERVAL if device.type == "cpu" else GPU_CHECK_INTERVAL
    for position in range(longest + 1):
        steps = [cursor.step(sounds[:, -1], values, position) for cursor in cursors]
        options = _pooled([step.sounds[:, 0] for step in steps])
        if position == 0:
            options = options.masked_fill(is_end, BLOCKED)
        else:
            options = torch.where(sounds[:, -1:] == END, after_end, options)
        options = options.unflatten(0, total.shape) + (limit <= position)[:, None, None] * after_end
        joint, width = (total.unsqueeze(-1) + options).flatten(1), total.shape[1]
        total, choice = joint.topk(min(beam, joint.shape[1]))
        parent = (choice // len(inventory) + width * queries).flatten()
        sound = inventory[choice % len(inventory)]
        best_whole = total.masked_fill(sound != END, BLOCKED).amax(1, keepdim=True)
        dead = (total < BLOCKED / 2) | ((sound != END) & (total < best_whole - BEAM_MARGIN))
        total, sound = total.masked_fill(dead, BLOCKED), sound.masked_fill(dead, END)
        gained = options.flatten(1).gather(1, choice).masked_fill(dead, BLOCKED)
        predicted = steps[0].features[:, 0].max(-2).indices[parent].to(values.dtype)
        sounds = torch.cat([sounds[parent], sound.reshape(-1, 1)], 1)
        scores = torch.cat([scores[parent], gained.reshape(-1, 1)], 1)
        features = torch.cat([features[parent], predicted.unsqueeze(1)], 1)
        # The paper feeds its predicted feature vector back, not that of the chosen sound.
        values = predicted if first.architecture.two_step_head else first.values[sounds[:, -1]]
        if (position + 1) % check_interval == 0 and (sound == END).all():
            break
        for cursor in cursors:
            cursor.keep(parent)
    return [x.unflatten(0, total.shape) for x in (sounds, scores, features)]


def _hypotheses(sounds: np.ndarray, scores: np.ndarray, values: np.ndarray) -> list[Hypothesis]:
    """One query's finished words, from the arrays of `beams`."""
    lengths = (sounds[:, 1:] == END).argmax(1)
    return [
        Hypothesis(tuple(sounds[i, 1 : n + 1].tolist()), scores[i, : n + 1], values[i, :n])
        for i, n in enumerate(lengths)
        if scores[i].sum() > BLOCKED / 2
    ]


@torch.inference_mode()
def score(encoded: Encoded, target: PackedRows) -> list[np.ndarray]:
    """By teacher forcing, the log-probability of each sound and END of each word in `target`."""
    source, networks, witnesses = encoded
    options = _pooled(
        [
            network.decode(seen, source, target).sounds
            for network, seen in zip(networks, witnesses, strict=True)
        ]
    )
    is_written = networks[0].inventory[target.language] == target.sound.unsqueeze(-1)
    scores = options.masked_fill(~is_written, BLOCKED).amax(-1)
    real = target.word >= 0
    starts = (target.position[real] == 0).nonzero().flatten().tolist()
    return np.split(scores[real].cpu().numpy(), starts[1:])
