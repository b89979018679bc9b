"""A dataset's training words as arrays of numbers, with what features say about its sounds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fevet.comparison.structure import in_morphemes, in_syllables
from fevet.corpus.sets import CognateSet, Form, Word
from fevet.phonology import notation
from fevet.phonology.classes import broad_class, traits
from fevet.phonology.features import FEATURES, TONE, UNKNOWN, VOWEL, Sounds, classes, distances
from fevet.phonology.odds import log_odds
from fevet.phonology.prosody import Prosody, sonority

#: The numbers of the notation's gap, and of a word's edge.
GAP, EDGE = 0, 1
#: Sounds that differ only in these features are one family, such as p, b and pʰ.
_SECONDARY = ("voi", "sg", "cg", "long", "nas", "tense", "distr", "strid")
#: The features in which sound change has a usual direction.
_TRAITS = ("syl", "son", "cont", "delrel", "voi", "nas", "sg", "long", "hi", "back", "cor", "lab")


class EncodedWords(NamedTuple):
    """Words as rows of sound numbers, with EDGE before and after each."""

    sounds: np.ndarray  # [words, longest + 2]
    #: For each sound, a distant one that may condition it: see `Lexicon._far`.
    far: np.ndarray
    #: For each sound, its place in the syllables and among the morphemes: see `structure.py`.
    syllable: np.ndarray
    morpheme: np.ndarray
    lengths: np.ndarray


def affinities(vectors: np.ndarray) -> np.ndarray:
    """Alignment scores from the distances of a lexicon's feature vectors: [sounds, sounds]."""
    kind, distance = classes(vectors), distances(vectors, vectors)
    within_kind = 1.8 - 0.3 * np.minimum(distance, 8)
    across_kinds = np.maximum(1.2 - 0.4 * distance, -2.4)
    affinity = np.where(kind[:, None] == kind, within_kind, across_kinds) + 0.4 * np.eye(len(kind))
    affinity[(kind == TONE)[:, None] != (kind == TONE)] = -5
    affinity[GAP], affinity[:, GAP] = -1, -1
    return affinity.astype(np.float32)


class Lexicon:
    """The witnesses of some sets, with their sounds and languages numbered.

    `vectors` are a stored model's feature vectors, which take the place of those from `features`.
    """

    def __init__(
        self, sets: Sequence[CognateSet], features: Sounds, vectors: Mapping[str, np.ndarray] = {}
    ) -> None:
        self.sets, self.features = sets, features
        self.keys = [cognates.key for cognates in sets]
        forms = [
            (s, form) for s, cognates in enumerate(sets) for form in cognates.witnesses.values()
        ]
        self.sounds = (
            notation.GAP,
            "#",
            *sorted({sound for _, form in forms for sound in form.sounds}),
        )
        self.index = {sound: i for i, sound in enumerate(self.sounds) if i > EDGE}
        self._nearest: dict[str, int] = {}
        self._read: dict[Word, tuple[list[int], str]] = {}
        blank = np.zeros(len(FEATURES), dtype=np.int8)
        self.vectors = np.array(
            [blank, blank, *(vectors.get(s, features[s]) for s in self.index)], np.int8
        )
        self.kind = classes(self.vectors)
        self.natural = np.array([broad_class(traits("", vector)) for vector in self.vectors])
        self._sonority = list(map(sonority, map(traits, self.sounds, self.vectors)))
        #: Whether each sound is a consonant, a vowel or a tone: "C", "V" or "T".
        self.kinds = {s: {"a": "V", "¹": "T"}.get(self.shape((s,)), "C") for s in self.index}

        words = defaultdict(list)
        for _, form in forms:
            words[form.language].append(form.sounds)
        by_words = sorted(words, key=lambda language: (sorted(words[language]), language))
        #: Languages are numbered in the order of their words, so that neither a name nor the order
        #: of the rows ever breaks a tie.
        self.languages = {language: number for number, language in enumerate(by_words)}
        self.forms = [form for _, form in forms]
        #: The languages that mark stress.
        self.stressed = {form.language for form in self.forms if form.prosody.primary}
        self.words = self.encode(self.forms)
        self.set_of = np.array([s for s, _ in forms])
        self.language_of = np.array([self.languages[form.language] for _, form in forms])

        size, sounds = len(self.sounds), self.words.sounds
        cells = (self.language_of[:, None] * size + sounds)[sounds > EDGE]
        self.counts = np.bincount(cells, minlength=len(self.languages) * size).reshape(-1, size)
        self.distance = distances(self.vectors, self.vectors)
        self.affinity = affinities(self.vectors)
        self._signatures = self.signatures(sounds)

    def of(self, sets: Sequence[CognateSet]) -> "Lexicon":
        """The lexicon of other sets, in which these sounds keep their features."""
        return Lexicon(sets, self.features, dict(zip(self.sounds, self.vectors, strict=True)))

    @cached_property
    def prior(self) -> np.ndarray:
        """P(column sound | row sound), from features and frequencies alone."""
        frequency, same_kind = np.sqrt(self.counts.sum(0)), self.kind[:, None] == self.kind
        weight = (np.exp(-0.7 * self.distance) + 0.01 * same_kind + 1e-4) * frequency
        weight[GAP] = frequency
        prior = weight / weight.sum(1, keepdims=True)
        prior[EDGE + 1 :] = 0.62 * prior[EDGE + 1 :] + 0.3 * np.eye(len(prior))[EDGE + 1 :]
        prior[EDGE + 1 :, GAP] = 0.08
        return (prior + 1e-7).astype(np.float32)

    @cached_property
    def log_odds(self) -> np.ndarray:
        """How much likelier two sounds are to correspond than to meet by chance, in any family."""
        return log_odds(self.sounds, self.vectors)

    @cached_property
    def feature_hash(self) -> np.ndarray:
        """A weighted sum of each sound's features: like changes make like differences."""
        return self.vectors @ np.random.default_rng(0).integers(2**40, size=len(FEATURES))

    @cached_property
    def family(self) -> np.ndarray:
        """A number that sounds share if they differ only in secondary features."""
        primary = self.vectors[:, [name not in _SECONDARY for name in FEATURES]]
        alone = np.arange(len(primary)) * ~self.vectors.any(1)
        return np.unique(np.c_[self.kind, alone, primary], axis=0, return_inverse=True)[1].ravel()

    @cached_property
    def traits(self) -> np.ndarray:
        """[sounds, traits]: 1 where a sound has the feature, or is a tone."""
        has = self.vectors[:, [FEATURES.index(name) for name in _TRAITS]] == 1
        return np.c_[has, self.kind == TONE].astype(np.float32)

    @cached_property
    def closeness(self) -> np.ndarray:
        """How readily the row's sound becomes the column's, by features alone, from 0 to 1."""
        same_kind = self.kind[:, None] == self.kind
        closeness = 0.4 * np.exp(-0.7 * self.distance) + 0.005 * same_kind + 1e-4
        closeness[: EDGE + 1] = closeness[:, : EDGE + 1] = 0
        np.fill_diagonal(closeness[EDGE:, EDGE:], 1)
        return closeness.astype(np.float32)

    def number(self, sound: str) -> int:
        """A sound's number. One that the data lacks gets that of the nearest it has.

        A cover symbol such as m₁ or G has no features, and goes by its letter.
        """
        if sound in self.index:
            return self.index[sound]
        if sound not in self._nearest:
            letter = "ə" if sound[0] == "V" else sound[0].lower()
            stand_in = letter if self.features[sound] == UNKNOWN and letter.isalpha() else sound
            distance = distances(self.features.matrix([stand_in]), self.vectors[EDGE + 1 :])
            self._nearest[sound] = int(distance.argmin()) + EDGE + 1
        return self._nearest[sound]

    def _numbers_and_shape(self, word: Word) -> tuple[list[int], str]:
        if word not in self._read:
            numbers = list(map(self.number, word))
            self._read[word] = numbers, "".join([self._sonority[n] for n in numbers])
        return self._read[word]

    def shape(self, word: Word) -> str:
        """A word as the syllabifier reads it."""
        return self._numbers_and_shape(word)[1]

    def encode(self, forms: Sequence[Form]) -> EncodedWords:
        """Forms as arrays. Stress is kept only for a language whose counted words mark it."""
        lengths = np.array([len(form.sounds) for form in forms])
        sounds = np.full((len(forms), lengths.max() + 2), EDGE)
        syllable, morpheme = np.zeros((2, *sounds.shape), np.int8)
        inside = np.arange(lengths.max()) < lengths[:, None]
        numbers, places = list[int](), list[int]()
        for row, form in enumerate(forms):
            (word_numbers, shape), prosody = self._numbers_and_shape(form.sounds), form.prosody
            numbers += word_numbers
            if prosody.primary and form.language not in self.stressed:
                prosody = Prosody(syllables=prosody.syllables)
            places += in_syllables(shape, prosody)
            if form.boundaries or form.bracketed:
                morpheme[row, 1 : lengths[row] + 1] = in_morphemes(form)
        sounds[:, 1:-1][inside], syllable[:, 1:-1][inside] = numbers, places
        return EncodedWords(sounds, self._far(sounds), syllable, morpheme, lengths)

    def _far(self, sounds: np.ndarray) -> np.ndarray:
        """For each sound, a more distant one that may condition it.

        For a tone, that is its syllable's onset. For another sound, it is the syllable's tone.
        Without tones, it is the second sound after a consonant, and the next or else the previous
        vowel for a vowel.
        """
        kind, width = self.kind[sounds], sounds.shape[1]
        onset, tone, before, after = (np.full_like(sounds, EDGE) for _ in range(4))
        for i in range(1, width):
            starts = (sounds[:, i - 1] == EDGE) | (kind[:, i - 1] == TONE)
            onset[:, i] = np.where(starts, sounds[:, i], onset[:, i - 1])
            before[:, i] = np.where(kind[:, i - 1] == VOWEL, sounds[:, i - 1], before[:, i - 1])
            j = width - 1 - i
            tone[:, j] = np.where(kind[:, j + 1] == TONE, sounds[:, j + 1], tone[:, j + 1])
            after[:, j] = np.where(kind[:, j + 1] == VOWEL, sounds[:, j + 1], after[:, j + 1])
        second = np.concatenate([sounds[:, 2:], np.full_like(sounds[:, :2], EDGE)], 1)
        return np.select(
            [kind == TONE, tone != EDGE, kind != VOWEL, after != EDGE],
            [onset, tone, second, after],
            np.where(before != EDGE, before, GAP),
        )

    @staticmethod
    def signatures(sounds: np.ndarray) -> np.ndarray:
        """64 bits a word that stand for its sounds and their pairs, to compare words at once."""
        pairs = (sounds[:, :-1] * 37 + sounds[:, 1:] * 11) % 61
        bits = np.where(sounds[:, 1:] > EDGE, (1 << pairs) | (1 << (sounds[:, 1:] % 63)), 0)
        return np.bitwise_or.reduce(bits, axis=1)

    def pairs(self, target: str) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of all (witness word, target word) pairs."""
        is_target = self.language_of == self.languages.get(target, -1)
        partner = np.full(len(self.sets), -1)
        partner[self.set_of[is_target]] = np.flatnonzero(is_target)
        witnesses = np.flatnonzero(~is_target & (partner[self.set_of] >= 0))
        return witnesses, partner[self.set_of[witnesses]]

    def informativeness(self, target: str) -> np.ndarray:
        """For each language, how much its words look like the target's, and how often."""
        witnesses, targets = self.pairs(target)
        a, b = self._signatures[witnesses], self._signatures[targets]
        likeness = np.bitwise_count(a & b) / np.bitwise_count(a | b)
        language, size = self.language_of[witnesses], len(self.languages)
        shared = np.bincount(language, minlength=size)
        return (np.bincount(language, likeness, size) + 0.1 * shared) / (shared + 15)

    def ranking(self, target: str) -> dict[str, int]:
        """The other languages by rank, the most informative first."""
        ids = list(self.languages)
        order = np.argsort(-self.informativeness(target), kind="stable")
        return {id_: rank for rank, id_ in enumerate(ids[i] for i in order if ids[i] != target)}
