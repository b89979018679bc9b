"""How the sounds of one target language correspond to those of its best witnesses."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Word
from fevet.correspondences.alignment import Columns, Side, align
from fevet.correspondences.lexicon import EDGE, GAP, NATURAL_CLASSES, Lexicon, Words

#: Only so many witness languages are counted for a target, however many the dataset has.
KEPT_WITNESSES = 24
#: The sets in which the target has a certain sound, and the others with what it has there.
Cases = tuple[tuple[str, ...], tuple[tuple[str, str], ...]]


class Seen(NamedTuple):
    """How often an outcome and its condition were seen, and how many outcomes the latter had."""

    together: np.ndarray
    total: np.ndarray
    kinds: np.ndarray

    def smoothed(self, fallback: np.ndarray) -> np.ndarray:
        """The Witten-Bell estimate of P(outcome | condition)."""
        kinds = np.maximum(self.kinds, 1)
        return (self.together + kinds * fallback) / (self.total + kinds)


class Tally:
    """Counts of outcomes by condition, both given as numbers."""

    def __init__(self, conditions: np.ndarray, outcomes: np.ndarray, size: int) -> None:
        self._size = size
        events, counts = np.unique(conditions * size + outcomes, return_counts=True)
        known, which, kinds = np.unique(events // size, return_inverse=True, return_counts=True)
        # A last entry that nothing matches keeps every search inside the arrays.
        self._events, self._conditions = (np.append(keys, 2**62) for keys in (events, known))
        self._counts, self._totals, self._kinds = (
            np.append(values, 0).astype(np.float32)
            for values in (counts, np.bincount(which, counts), kinds)
        )

    def __call__(self, conditions: np.ndarray, outcomes: np.ndarray) -> Seen:
        events = conditions * self._size + outcomes
        e, c = np.searchsorted(self._events, events), np.searchsorted(self._conditions, conditions)
        known = self._conditions[c] == conditions
        together = self._counts[e] * (self._events[e] == events)
        return Seen(together, self._totals[c] * known, self._kinds[c] * known)


def conditions(
    lexicon: Lexicon, witness: np.ndarray, given: Side, other: Side
) -> dict[str, np.ndarray]:
    """Everything that the other side's sound is conditioned on: a sound, and a context."""
    size, natural = len(lexicon.sounds), lexicon.natural
    plain = witness * size + given.sound
    around = natural[given.left] * NATURAL_CLASSES + natural[given.right]
    return {
        "pooled": given.sound,
        "plain": plain,
        "classes": plain * NATURAL_CLASSES**2 + around,
        "left": plain * size + given.left,
        "right": plain * size + given.right,
        "far": plain * size + given.far,
        "far class": plain * NATURAL_CLASSES + natural[given.far],
        "both": (plain * size + given.left) * size + given.right,
        "other left": plain * size + other.left,
        "other right": plain * size + other.right,
    }


class Direction:
    """P(sound on one side | sound and context on the other), for every kept witness."""

    def __init__(self, lexicon: Lexicon, witness: np.ndarray, given: Side, other: Side) -> None:
        self._lexicon = lexicon
        self._tallies = {
            name: Tally(keys, other.sound, len(lexicon.sounds))
            for name, keys in conditions(lexicon, witness, given, other).items()
        }

    def __call__(self, witness: np.ndarray, given: Side, other: Side) -> dict[str, Seen]:
        keys = conditions(self._lexicon, witness, given, other)
        return {name: tally(keys[name], other.sound) for name, tally in self._tallies.items()}

    def plain(self, witness: np.ndarray, given: np.ndarray, other: np.ndarray) -> Seen:
        """The counts without context."""
        return self._tallies["plain"](witness * len(self._lexicon.sounds) + given, other)


class Correspondences:
    """The counts for one target. Witness number `len(kept)` is any language without counts."""

    def __init__(self, lexicon: Lexicon, target: str) -> None:
        self.lexicon, self.target = lexicon, target
        self.kept = {id_: k for id_, k in lexicon.ranking(target).items() if k < KEPT_WITNESSES}
        number = np.array([self.kept.get(id_, -1) for id_ in lexicon.languages])
        witnesses, targets = lexicon.pairs(target)
        counted = number[lexicon.language_of[witnesses]] >= 0
        self._pairs = witnesses, targets = witnesses[counted], targets[counted]
        self._tables = tables = number[lexicon.language_of[witnesses]]
        words = lexicon.words

        by_features = align(words, witnesses, words, targets, lexicon.affinity[None], tables * 0)
        self.scores = self._alignment_scores(tables[by_features.pair], by_features)
        #: The training alignments: witness first, target second.
        self.columns = columns = align(words, witnesses, words, targets, self.scores, tables)
        self.witness = witness = tables[columns.pair]
        self.set_of = lexicon.set_of[targets][columns.pair]
        self.forward = Direction(lexicon, witness, columns.first, columns.second)
        self.backward = Direction(lexicon, witness, columns.second, columns.first)

        slots = len(self.kept) + 1
        #: For each witness: the sets it shares with the target, and how regular they are.
        self.shared = np.bincount(tables, minlength=slots)
        self.regularity = self._mean(self._held_out(self.forward, columns.first, columns.second))
        self.regularity_back = self._mean(
            self._held_out(self.backward, columns.second, columns.first)
        )
        self.identity = self._mean(columns.first.sound == columns.second.sound)

        own = np.flatnonzero(lexicon.language_of == lexicon.languages.get(target, -1))
        self.vocabulary = {lexicon.spoken[word] for word in own}
        self._ngrams = [
            Tally(history, sound, len(lexicon.sounds))
            for history, sound in self._histories(Words(*(part[own] for part in words)))
        ]
        self.size = len(own)
        self._cases: dict[tuple[str, int, int], Cases] = {}

    def _alignment_scores(self, witness: np.ndarray, columns: Columns) -> np.ndarray:
        """Pointwise mutual information, drawn towards the scores that features give."""
        affinity, size = self.lexicon.affinity, len(self.lexicon.sounds)
        scores = np.repeat(affinity[None], len(self.kept) + 1, 0)
        for k in np.unique(witness):
            a, b = (side.sound[witness == k] for side in (columns.first, columns.second))
            block = np.ix_(np.unique(a), np.unique(b))
            counts = np.bincount(a * size + b, minlength=size * size).reshape(size, size)[block]
            expected = counts.sum(1, keepdims=True) * counts.sum(0) / len(a)
            # The discount keeps a column that was seen once from vouching for itself.
            seen = np.maximum(counts - 0.7, 0) + 0.5 * np.exp(affinity[block])
            scores[k][block] = 0.7 * np.log(seen / (expected + 0.5)) + 0.3 * affinity[block]
        scores[:, GAP] = np.clip(0.6 * scores[:, GAP] - 0.7, -1.8, -0.1)
        scores[:, 1:, GAP] = np.clip(0.6 * scores[:, 1:, GAP] - 0.7, -1.8, -0.1)
        return scores

    def _held_out(self, direction: Direction, given: Side, other: Side) -> np.ndarray:
        """Each training column's probability according to all the others."""
        seen = direction.plain(self.witness, given.sound, other.sound)
        return (seen.together - 1) / seen.total

    def _mean(self, values: np.ndarray) -> np.ndarray:
        slots = len(self.kept) + 1
        totals = np.bincount(self.witness, values, slots)
        return (totals + 3) / (np.bincount(self.witness, minlength=slots) + 10)

    def _histories(self, words: Words) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each sound and word end with no, one and two sounds before it."""
        sounds = np.concatenate([np.full_like(words.sounds[:, :1], EDGE), words.sounds], 1)
        inside = np.arange(sounds.shape[1] - 2) <= words.lengths[:, None]
        first, second, sound = (
            sounds[:, :-2][inside],
            sounds[:, 1:-1][inside],
            sounds[:, 2:][inside],
        )
        histories = (sound * 0, second, first * len(self.lexicon.sounds) + second)
        return [(history, sound) for history in histories]

    def phonotactics(self, words: Words) -> list[np.ndarray]:
        """The unigram, bigram and trigram probability of each sound and word end."""
        estimates = [np.array(1 / len(self.lexicon.sounds), dtype=np.float32)]
        for tally, (history, sound) in zip(self._ngrams, self._histories(words), strict=True):
            estimates.append(tally(history, sound).smoothed(estimates[-1]))
        return estimates[1:]

    def number(self, language: str) -> int:
        return self.kept.get(language, len(self.kept))

    def cases(self, level: str, condition: int, sound: int) -> Cases:
        """The sets behind a forward count. They are kept, since many words share one count."""
        if (level, condition, sound) not in self._cases:
            rows = np.flatnonzero(self._conditions[level] == condition)
            sets, sounds = self.set_of[rows].tolist(), self.columns.second.sound[rows].tolist()
            found = [
                (self.lexicon.sets[s].key, own)
                for s, own in dict.fromkeys(zip(sets, sounds, strict=True))
            ]
            self._cases[level, condition, sound] = (
                tuple(id_ for id_, own in found if own == sound),
                tuple((id_, self.lexicon.sounds[own]) for id_, own in found if own != sound),
            )
        return self._cases[level, condition, sound]

    @cached_property
    def _conditions(self) -> dict[str, np.ndarray]:
        return conditions(self.lexicon, self.witness, self.columns.first, self.columns.second)

    @cached_property
    def precedents(self) -> dict[tuple[int, Word], Counter[Word]]:
        """What the target says where a witness has exactly this word."""
        found: dict[tuple[int, Word], Counter[Word]] = defaultdict(Counter)
        spoken = self.lexicon.spoken
        for k, witness, target in zip(
            *(x.tolist() for x in (self._tables, *self._pairs)), strict=True
        ):
            found[k, spoken[witness]][spoken[target]] += 1
        return dict(found)
