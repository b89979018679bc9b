"""The Feature Vector Transformer of Wientzek (2025), on packed rows of words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fevet.corpus.sets import MAX_WORD_LENGTH
from fevet.models.transformer.layers import (
    BLOCKED,
    NO_DROPOUT,
    DecoderLayer,
    Dropout,
    EncoderLayer,
    FeedForward,
    KeysValues,
    as_bias,
)
from fevet.models.transformer.vocabulary import END, HIDDEN, NEW, PAD, Vocabulary
from fevet.options.presets import Architecture
from fevet.phonology.features import FEATURES

VALUES = 5
HEAD_DROPOUT = 0.5
#: The parameters with a row for each sound, and the one with a row for each language.
BY_SOUND = ("sound_in.weight", "sound_out.weight", "sound_out.bias")
BY_LANGUAGE = "language.weight"


class PackedRows(NamedTuple):
    """Words laid end to end, each closed by END. All are [rows, length] but `values`."""

    sound: Tensor
    values: Tensor  # [rows, length, 39]
    language: Tensor
    shown: Tensor  # The language whose embedding is used: `language`, or HIDDEN.
    cognates: Tensor  # Which set; -1 for padding.
    word: Tensor  # Which word; -1 for padding.
    position: Tensor
    remaining: Tensor  # The distance to the word's END.


class Output(NamedTuple):
    sounds: Tensor  # [..., inventory size]: logits over `Network.inventory[language]`.
    features: Tensor  # [..., 5, 39]


class Network(nn.Module):
    """Each word is encoded alone; the decoder attends to all the other languages' words."""

    values: Tensor
    roles: Tensor
    inventory: Tensor
    prior: Tensor

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.architecture = architecture
        width, heads, features = architecture.width, architecture.heads, len(FEATURES)
        sounds = len(vocabulary.sounds)
        self.language = nn.Embedding(len(vocabulary.languages), 2 * width, padding_idx=HIDDEN)
        self.role = nn.Embedding(2, 2 * width)
        self.position = nn.Embedding(MAX_WORD_LENGTH + 1, width)
        if architecture.inputs == "numeric":
            self.feature_in = nn.Linear(features, width)
        else:
            self.sound_in = nn.Embedding(sounds, width, padding_idx=NEW)
        if architecture.inputs == "mixed":
            self.feature_in = nn.Linear(2 * features, width, bias=False)
            self.neighbours = nn.Linear(4 * features, width, bias=False)
            self.remaining = nn.Embedding(MAX_WORD_LENGTH + 1, width)
        self.encoder = nn.ModuleList(
            EncoderLayer(width, heads) for _ in range(architecture.encoder_layers)
        )
        self.decoder = nn.ModuleList(
            DecoderLayer(width, heads) for _ in range(architecture.decoder_layers)
        )
        self.encoder_norm = nn.LayerNorm(width)
        self.decoder_norm = nn.LayerNorm(width)
        self.feature_head = nn.Linear(width, VALUES * features)
        if architecture.two_step_head:
            self.head = FeedForward(width)
            self.sound_out = nn.Linear(VALUES * features, sounds)
        else:
            self.sound_out = nn.Linear(width, sounds)
            self.feature_out = nn.Linear(2 * features, width, bias=False)
            self.prior_weight = nn.Parameter(torch.tensor(0.5))
        self._initialise()
        self._add_tables(vocabulary)

    def _initialise(self) -> None:
        nn.init.zeros_(self.role.weight)
        if self.architecture.inputs == "mixed":
            nn.init.zeros_(self.sound_in.weight)
            nn.init.zeros_(self.language.weight)
            nn.init.normal_(self.position.weight, std=0.3)
            nn.init.normal_(self.remaining.weight, std=0.2)
            nn.init.normal_(self.neighbours.weight, std=0.02)
        if not self.architecture.two_step_head:
            nn.init.zeros_(self.sound_out.weight)
            nn.init.zeros_(self.sound_out.bias)
            nn.init.normal_(self.feature_out.weight, std=0.01)

    def _add_tables(self, vocabulary: Vocabulary) -> None:
        """Store the sounds that each language may have. The paper's head allows every sound."""
        frequencies = vocabulary.frequencies()
        if self.architecture.two_step_head:
            frequencies = np.ones_like(frequencies)
            frequencies[:, [PAD, NEW]] = 0
        size = int((frequencies > 0).sum(1).max())
        inventory = np.argsort(frequencies == 0, axis=1, kind="stable")[:, :size]
        chosen = np.take_along_axis(frequencies, inventory, 1)
        tables = {
            "values": vocabulary.values,
            "roles": vocabulary.ancestors.astype(np.int64),
            "inventory": np.where(chosen > 0, inventory, PAD),
            "prior": np.log(np.where(chosen > 0, chosen, 1)).astype(np.float32),
        }
        for name, table in tables.items():
            self.register_buffer(name, torch.from_numpy(table), persistent=False)

    def embed(self, sound: Tensor, values: Tensor) -> Tensor:
        if self.architecture.inputs == "numeric":
            return self.feature_in(values.float())
        if self.architecture.inputs == "symbols":
            return self.sound_in(sound)
        return self.sound_in(sound) + self.feature_in(one_hot(values))

    def speaker(self, language: Tensor, shown: Tensor, side: int) -> Tensor:
        """The embedding of a language and its role, as a witness (side 0) or a target (1)."""
        halves = (table.weight.chunk(2, 1)[side] for table in (self.language, self.role))
        embedded = functional.embedding(shown, next(halves), padding_idx=HIDDEN)
        return embedded + functional.embedding(self.roles[language], next(halves))

    def encode(self, source: PackedRows, drop: Dropout = NO_DROPOUT) -> list[KeysValues]:
        """What each decoder layer attends to."""
        x = self.embed(source.sound, source.values) + self.position(source.position)
        x = x + self.speaker(source.language, source.shown, 0)
        if self.architecture.inputs == "mixed":
            features = one_hot(source.values)
            before = features.roll(1, 1) * (source.position > 0).unsqueeze(-1)
            after = features.roll(-1, 1) * (source.remaining > 0).unsqueeze(-1)
            x = x + self.neighbours(torch.cat([before, after], -1))
            x = x + self.remaining(source.remaining)
        x = drop(x)
        bias = as_bias(_equal(source.word, source.word))
        for layer in self.encoder:
            x = layer(x, bias, drop)
        x = self.encoder_norm(x)
        return [layer.cross.keys_values(x) for layer in self.decoder]  # type: ignore

    def forward(self, source: PackedRows, target: PackedRows, drop: Dropout = NO_DROPOUT) -> Output:
        """Teacher forcing: the logits of every sound of `target`, given those before it."""
        return self.decode(self.encode(source, drop), source, target, drop)

    def decode(
        self,
        witnesses: list[KeysValues],
        source: PackedRows,
        target: PackedRows,
        drop: Dropout = NO_DROPOUT,
    ) -> Output:
        first = target.position == 0
        sound = torch.where(first, END, target.sound.roll(1, 1))
        values = torch.where(first.unsqueeze(-1), self.values[END], target.values.roll(1, 1))
        x = self.embed(sound, values) + self.position(target.position)
        x = drop(x + self.speaker(target.language, target.shown, 1))
        earlier = target.position.unsqueeze(2) >= target.position.unsqueeze(1)
        bias = as_bias(_equal(target.word, target.word) & earlier)
        # This mask alone keeps the answer from the decoder.
        allowed = _equal(target.cognates, source.cognates) & ~_equal(
            target.language, source.language
        )
        # Padding sees everything, because a row that sees nothing is NaN in some GPU kernels.
        cross_bias = as_bias(allowed | (target.word < 0).unsqueeze(2))
        for layer, seen in zip(self.decoder, witnesses, strict=True):
            x, _ = layer(x, bias, seen, cross_bias, drop)
        return self.output(x, target.language, drop)

    def output(self, x: Tensor, language: Tensor, drop: Dropout = NO_DROPOUT) -> Output:
        inventory = self.inventory[language]
        if self.architecture.two_step_head:
            features = self.feature_head(self.decoder_norm(x + drop(self.head(x), HEAD_DROPOUT)))
            sounds = self.sound_out(features).gather(-1, inventory).float()
        else:
            x = self.decoder_norm(x)
            features = self.feature_head(x)
            table = self.sound_out.weight
            if self.architecture.inputs != "symbols":
                table = table + self.feature_out(one_hot(self.values))
            sounds = functional.linear(x, table, self.sound_out.bias).gather(-1, inventory)
            sounds = sounds.float() + self.prior_weight * self.prior[language]
        return Output(
            sounds.masked_fill(inventory == PAD, BLOCKED),
            features.float().unflatten(-1, (VALUES, -1)),
        )


def one_hot(values: Tensor) -> Tensor:
    """Two channels a feature, absent and present. Both are 0 for any other value."""
    return torch.cat([values == 0, values == 2], -1).float()


def _equal(queries: Tensor, keys: Tensor) -> Tensor:
    return queries.unsqueeze(2) == keys.unsqueeze(1)


def weights_of(network: nn.Module) -> dict[str, np.ndarray]:
    """A copy of the weights that can be stored, pickled and read without torch."""
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def network_from(
    weights: Mapping[str, np.ndarray], architecture: Architecture, vocabulary: Vocabulary
) -> Network:
    network = new_network(architecture, vocabulary, seed=0)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network


def new_network(architecture: Architecture, vocabulary: Vocabulary, seed: int) -> Network:
    """A network with random weights. The caller's random state is left as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return Network(architecture, vocabulary)
