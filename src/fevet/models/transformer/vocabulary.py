"""The sounds and languages that a network knows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fevet.corpus.sets import Corpus
from fevet.phonology.features import FEATURES, Sounds

#: END closes every word and also starts the decoder. NEW stands for a sound unseen in training.
PAD, END, NEW = range(3)
SPECIAL = ("<pad>", "<end>", "<new>")
#: The language whose embedding is zero: one that is unknown, or hidden in training.
HIDDEN = 0
#: A language with fewer sounds than this in the data may also use those of its relatives.
MIN_SOUNDS_FOR_INVENTORY = 120

#: A language is known by its dataset and its ID.
Language = tuple[str, str]


@dataclass(frozen=True)
class Vocabulary:
    """Row 0 of the language tables is HIDDEN; the first sounds are SPECIAL."""

    sounds: tuple[str, ...]
    vectors: np.ndarray  # int8 [sounds, 39], -1 to 1
    languages: tuple[Language, ...]
    ancestors: np.ndarray  # bool [languages]
    counts: np.ndarray  # int32 [languages, sounds]

    @classmethod
    def of(
        cls, corpora: Sequence[Corpus], ancestors: Collection[Language], features: Sounds
    ) -> "Vocabulary":
        """Everything in the sets that training sees, and no more."""
        forms = [(c.name, form) for c in corpora for s in c.informative for form in s.forms]
        sounds = (*SPECIAL, *sorted({sound for _, form in forms for sound in form.sounds}))
        attested = {(name, form.language) for name, form in forms}
        languages = (("", ""), *sorted(attested | set(ancestors)))
        row = {language: i for i, language in enumerate(languages)}
        column = {sound: i for i, sound in enumerate(sounds)}
        cells = [
            row[name, form.language] * len(sounds) + column[sound]
            for name, form in forms
            for sound in (*form.sounds, SPECIAL[END])
        ]
        counts = np.bincount(np.array(cells, dtype=int), minlength=len(languages) * len(sounds))
        vectors = features.matrix(sounds)
        vectors[: len(SPECIAL)] = 0
        return cls(
            sounds,
            vectors,
            languages,
            np.array([language in ancestors for language in languages]),
            counts.reshape(len(languages), -1).astype(np.int32),
        )

    @cached_property
    def sound_index(self) -> dict[str, int]:
        return {sound: i for i, sound in enumerate(self.sounds)}

    @cached_property
    def language_index(self) -> dict[Language, int]:
        return {language: i for i, language in enumerate(self.languages)}

    @cached_property
    def values(self) -> np.ndarray:
        """The paper's feature values: 0 absent, 1 not applicable, 2 present, 3 END, 4 PAD."""
        values = self.vectors + 1
        values[END], values[PAD] = 3, 4
        return values.reshape(-1, len(FEATURES))

    def frequencies(self) -> np.ndarray:
        """How often each language is expected to use each sound: [languages, sounds]."""
        counts = self.counts.astype(np.float32)
        datasets = np.array([dataset for dataset, _ in self.languages])
        for row in np.flatnonzero(counts.sum(1) < MIN_SOUNDS_FOR_INVENTORY)[1:]:
            relatives = self.counts[datasets == datasets[row]].sum(0)
            counts[row] += 20 * relatives / max(relatives.sum(), 1)
        counts[:, END] = np.maximum(counts[:, END], 1)
        return counts / counts.sum(1, keepdims=True)
