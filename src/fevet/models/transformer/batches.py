"""Packing: the words of several cognate sets, end to end in rows of one length."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fevet.corpus.sets import CognateSet, Corpus
from fevet.models.transformer.network import PackedRows
from fevet.models.transformer.vocabulary import END, HIDDEN, PAD, Language, Vocabulary
from fevet.options.presets import Schedule

ROW_LENGTH = 96
#: Of a language's different forms in one set, only this many are used. More would add little but
#: noise.
SHAPES_PER_LANGUAGE = 2
#: How many drawn sets may wait for a row that they fit.
MAX_WAITING_SETS = 12


class EncodedWord(NamedTuple):
    """A word as sound numbers, END included."""

    language: int
    sounds: tuple[int, ...]


class Group(NamedTuple):
    """Words of one set that share a row."""

    members: Sequence[EncodedWord]
    hide_languages: bool = False

    @property
    def size(self) -> int:
        return sum(len(member.sounds) for member in self.members)


class Batch(NamedTuple):
    source: PackedRows
    target: PackedRows
    weight: Tensor  # [rows, length]: what each target sound counts in the loss.
    words: int

    def parts(self, count: int) -> list["Batch"]:
        """The rows in up to `count` parts, each of two rows or more. Words are not counted."""
        count = max(1, min(count, len(self.weight) // 2))
        sources, targets = (
            map(
                PackedRows._make, zip(*(tensor.tensor_split(count) for tensor in rows), strict=True)
            )
            for rows in (self.source, self.target)
        )
        weights = self.weight.tensor_split(count)
        return [Batch(*part, 0) for part in zip(sources, targets, weights, strict=True)]


def lay_out(
    rows: Sequence[Sequence[Group]],
    length: int,
    values: np.ndarray,
    device: torch.device,
) -> PackedRows:
    """The tensors for rows of groups. `values` has the feature values of each sound number."""
    words = [
        (r * length + start, member.language, group.hide_languages, g, len(member.sounds))
        for r, row in enumerate(rows)
        for start, g, group, member in _places(row)
    ]
    starts, language, hidden, cognates, sizes = np.array(words).T
    word = np.repeat(np.arange(len(words)), sizes)
    position = np.arange(len(word)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    table = np.zeros((7, len(rows) * length), dtype=np.int64)
    table[0], table[3:5] = PAD, -1
    table[:, starts[word] + position] = [
        [sound for row in rows for group in row for m in group.members for sound in m.sounds],
        language[word],
        np.where(hidden, HIDDEN, language)[word],
        cognates[word],
        word,
        position,
        sizes[word] - 1 - position,
    ]
    grid = table.reshape(7, len(rows), length)
    sound, *rest = send(grid, device)
    return PackedRows(sound, send(values[grid[0]], device), *rest)


def _places(row: Sequence[Group]) -> Iterator[tuple[int, int, Group, EncodedWord]]:
    """Each word of a row with its start, and the number of its group."""
    start = 0
    for g, group in enumerate(row):
        for member in group.members:
            yield start, g, group, member
            start += len(member.sounds)


def send(array: np.ndarray, device: torch.device) -> Tensor:
    """Copy to the device. On CUDA the host does not wait for it."""
    tensor = torch.from_numpy(array)
    if device.type == "cuda" and torch.cuda.is_available():
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


class Sampler:
    """Draws packed batches from the cognate sets of one or more datasets."""

    def __init__(
        self,
        corpora: Sequence[Corpus],
        vocabulary: Vocabulary,
        schedule: Schedule,
        targets: Collection[Language] = (),
    ) -> None:
        self.vocabulary, self.schedule = vocabulary, schedule
        index = vocabulary.language_index
        self.targets = {
            index[language]
            for language in targets
            if language in index and vocabulary.counts[index[language]].any()
        }
        self.targets_only = bool(self.targets) and schedule.target_weight == math.inf
        self.sets: list[list[EncodedWord]] = []
        shares: list[float] = []
        for corpus in corpora:
            sets = [self._members(corpus.name, cognates) for cognates in corpus.informative]
            sets = [s for s in sets if not self.targets_only or self._has_target(s)]
            shares += self._shares(sets)
            self.sets += sets
        self.draws = np.array(shares) / np.median(shares)
        self.tokens = sum(Group(members).size for members in self.sets)
        longest = max(len(member.sounds) for members in self.sets for member in members)
        self.length = max(ROW_LENGTH, 2 * longest)
        self.rows = schedule.rows
        if self.targets_only:  # The paper's batches when it fine-tunes for an ancestor.
            size = min(self.length, self.tokens / len(self.sets))
            self.rows = math.ceil((16 if len(self.sets) < 100 else 48) * size / self.length)
        self._weights = np.ones(len(vocabulary.languages), dtype=np.float32)
        if not self.targets_only:
            self._weights[list(self.targets)] = schedule.target_weight

    def identity(self) -> object:
        """Everything that the batches depend on, apart from chance."""
        roles, vectors = self.vocabulary.ancestors.tolist(), self.vocabulary.vectors.tolist()
        return self.sets, self.draws.tolist(), self.schedule, sorted(self.targets), roles, vectors

    def _members(self, dataset: str, cognates: CognateSet) -> list[EncodedWord]:
        """A set's words as numbers, with the commonest forms of each language."""
        sound, language = self.vocabulary.sound_index, self.vocabulary.language_index
        members = []
        taken: Counter[str] = Counter()
        shapes = Counter((form.language, form.sounds) for form in cognates.forms)
        for (id_, word), _ in shapes.most_common():
            taken[id_] += 1
            if taken[id_] <= SHAPES_PER_LANGUAGE:
                members.append(
                    EncodedWord(language[dataset, id_], (*(sound[s] for s in word), END))
                )
        return members

    def _has_target(self, members: Sequence[EncodedWord]) -> bool:
        return any(member.language in self.targets for member in members)

    def _shares(self, sets: Sequence[Sequence[EncodedWord]]) -> list[float]:
        """How often to draw each set of a dataset.

        A set too large for a row comes up more often, though less than in proportion, since
        its words repeat each other. So does one with a target. Among datasets, the small
        ones get more than their share.
        """
        sizes = np.array([Group(members).size for members in sets])
        shares = np.sqrt(np.maximum(1, sizes / ROW_LENGTH))
        shares *= [2 if self._has_target(members) else 1 for members in sets]
        tokens = (shares * np.minimum(sizes, ROW_LENGTH)).sum()
        return list(shares / max(tokens, 1) ** 0.3)

    def steps(self) -> int:
        """The number of training steps that the schedule asks for on this data."""
        schedule = self.schedule
        if schedule.words is None and schedule.epochs is None:
            low, high = schedule.step_range
            steps = schedule.length * (self.tokens / 10_000) ** schedule.growth
            return min(high, max(low, round(steps)))
        batches = self.batches(np.random.default_rng(0), torch.device("cpu"))
        per_step = np.mean([next(batches).words for _ in range(30)])
        per_epoch = len(self.sets) if self.targets_only else sum(map(len, self.sets))
        return math.ceil((schedule.words or (schedule.epochs or 0) * per_epoch) / per_step)

    def _group(self, members: Sequence[EncodedWord], random: np.random.Generator) -> Group:
        """A random part of a set that fits a row, with two languages or more, a target first."""
        order = [members[i] for i in random.permutation(len(members))]
        first = next((m for m in order if m.language in self.targets), order[0])
        second = next(m for m in order if m.language != first.language)
        kept = [first, second]
        room = self.length - len(first.sounds) - len(second.sounds)
        hide = random.random() * self.schedule.hide_witnesses
        for member, lot in zip(order, random.random(len(order)), strict=True):
            if member is first or member is second or len(member.sounds) > room:
                continue
            room -= len(member.sounds) if lot >= hide or len(order) > 16 else 0
            if lot >= hide:
                kept.append(member)
        return Group(kept, bool(random.random() < self.schedule.hide_languages))

    def _groups(self, random: np.random.Generator) -> Iterator[Group]:
        while True:
            times = (self.draws + random.random(len(self.draws))).astype(int)
            for i in random.permutation(np.repeat(np.arange(len(times)), times)):
                yield self._group(self.sets[i], random)

    def batches(self, random: np.random.Generator, device: torch.device) -> Iterator[Batch]:
        """An endless stream. Each row takes the first waiting sets that fit."""
        groups = self._groups(random)
        waiting: list[tuple[int, Group]] = []
        while True:
            rows = []
            for _ in range(self.rows):
                while len(waiting) < MAX_WAITING_SETS:
                    group = next(groups)
                    waiting.append((group.size, group))
                row, left, room = [], [], self.length
                for size, group in waiting:
                    if size <= room:
                        row.append(group)
                        room -= size
                    else:
                        left.append((size, group))
                rows.append(row)
                waiting = left
            yield self._batch(rows, device)

    def _batch(self, rows: list[list[Group]], device: torch.device) -> Batch:
        source = target = lay_out(rows, self.length, self.vocabulary.values, device)
        if self.targets_only:
            rows = [[group._replace(members=group.members[:1]) for group in row] for row in rows]
            longest = max(sum(group.size for group in row) for row in rows)
            target = lay_out(rows, 16 * math.ceil(longest / 16), self.vocabulary.values, device)
        weight = send(self._weights, device)[target.language] * (target.word >= 0)
        words = sum(len(group.members) for row in rows for group in row)
        return Batch(source, target, weight, words)
