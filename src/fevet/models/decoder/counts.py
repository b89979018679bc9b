"""Everything that is counted for one target, in one direction of writing."""

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP
from fevet.comparison.pairs import TargetPairs
from fevet.models.decoder.count_table import NOBODY, CountTable, condition
from fevet.models.decoder.places import Places, directed, each_place, histories, places


class Counts:
    """The count tables of one target language.

    Each column of a pairwise alignment is an event at a place in the witness's word. Its outcome is
    the target's sound, GAP where the target has lost the witness's sound, or EDGE at the end. A
    sound that the target inserts before the place has its number raised by the number of sounds.

    `groups` has a number for each set. The sets of one group are left out together.
    """

    def __init__(self, pairs: TargetPairs, groups: np.ndarray, backwards: bool) -> None:
        self.pairs, self.backwards = pairs, backwards
        self.lexicon = lexicon = pairs.lexicon
        size = len(lexicon.sounds)

        target_words = np.flatnonzero(
            lexicon.language_of == lexicon.languages.get(pairs.target, -1)
        )
        targets = directed(lexicon.words, target_words, backwards)
        word, position = each_place(targets.lengths)
        history = histories(lexicon, targets)
        #: A slot is a sound or the end of a target word. An extra last slot stands for none.
        self.slot_sound = np.append(targets.sounds[word, position + 1], GAP)
        self.slot_group = np.append(groups[lexicon.set_of[target_words]][word], NOBODY)
        self.slot_history = np.append(history.packed(), np.uint64(0))
        sound, group = self.slot_sound[:-1], self.slot_group[:-1]
        self.unigrams = CountTable(condition(np.zeros_like(sound)), sound, group)
        self.ngrams = CountTable(np.stack([*history.contexts().values()]), sound, group)

        pair, witness_position, target_position, outcome = self._events()
        witnesses = directed(lexicon.words, pairs.witnesses, backwards)
        place, language = places(lexicon, witnesses, pair, witness_position), pairs.language[pair]
        first_slots = np.flatnonzero(position == 0)[np.searchsorted(target_words, pairs.targets)]
        slot = first_slots[pair] + target_position
        group, contexts = self.slot_group[slot], place.contexts(language)
        #: The outcomes of a witness's sound, in each of its contexts.
        self.in_context = CountTable(np.stack([*contexts.values()]), outcome, group)
        #: The outcomes of a witness's sound, after each sound of the target.
        self.after = CountTable(condition(contexts["plain"], history.last[slot]), outcome, group)
        #: The target's sounds, inserted or not, by the witness's language alone.
        self.by_language = CountTable(condition(language), outcome % size, group)
        not_inserted = outcome < size
        lost = (outcome[not_inserted] == GAP).astype(np.int64)
        #: Whether the target has lost a witness's sound (1) or not (0).
        self.losses = CountTable(
            place.loss_contexts(language)[:, not_inserted], lost, group[not_inserted]
        )
        paired = (outcome > EDGE) & (outcome < size)
        change = self.change(language[paired], place.sound[paired], outcome[paired])
        #: How often each change of features occurs, including none. The outcome is always 0.
        self.changes = CountTable(change, np.zeros_like(change), group[paired])

        self._count_reliability(language, place.sound, outcome, group, groups.max(initial=0) + 1)
        spoken = outcome != GAP
        #: [slots, languages]: the packed place that each witness has there, or 0.
        self.patterns = np.zeros((len(self.slot_sound), len(pairs.kept) + 1), np.uint64)
        self.patterns[slot[spoken], language[spoken]] = place.packed()[spoken]
        keys = self.sort_key(language, place)[spoken]
        order = np.argsort(keys, kind="stable")
        #: The slots, sorted by what a witness has there, so that similar ones are adjacent.
        #: `sorted_slots` is padded with -1 at both ends.
        self.sorted_keys = keys[order]
        self.sorted_slots = np.pad(slot[spoken][order], 1, constant_values=-1)

    def _events(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each event's pair, its positions in the witness and in the target, and its outcome."""
        pairs, size = self.pairs, len(self.lexicon.sounds)
        pair, witness, target = pairs.columns
        lengths = [self.lexicon.words.lengths[words] for words in (pairs.witnesses, pairs.targets)]
        witness_position, target_position = (
            np.append(
                length[pair] - side.position - (side.sound != GAP)
                if self.backwards
                else side.position,
                length,
            )
            for side, length in zip((witness, target), lengths, strict=True)
        )
        ends = np.arange(len(pairs.targets))
        outcome = np.append(target.sound + size * (witness.sound == GAP), np.full(len(ends), EDGE))
        return np.append(pair, ends), witness_position, target_position, outcome

    def _count_reliability(
        self,
        language: np.ndarray,
        sound: np.ndarray,
        outcome: np.ndarray,
        group: np.ndarray,
        groups: int,
    ) -> None:
        """Store the sums that `reliability` needs, in all and for each group."""
        size, languages = len(self.lexicon.sounds), len(self.pairs.kept) + 1
        given = language * size + sound
        _, which, times = np.unique(
            given * 2 * size + outcome, return_inverse=True, return_counts=True
        )
        # For each event: how many others have its witness's sound and outcome, and how many
        # events have that sound at all.
        others, total = times[which] - 1, np.bincount(given)[given]
        agreeing, not_end = np.bincount(given, others)[given], sound != EDGE
        # Regularity sums each event's probability, as estimated from all the others. This is how
        # much that sum falls if one event is removed.
        fall = agreeing / total - (agreeing - 2 * others) / np.maximum(total - 1, 1)
        parts = [fall * not_end, not_end & (sound == outcome), not_end, outcome == EDGE]
        cells = group * languages + language
        by_group = np.stack(
            [np.bincount(cells, part, (groups + 1) * languages) for part in parts], -1
        )
        self._by_group = by_group.reshape(groups + 1, languages, -1)  # The last is NOBODY's.
        self._sums = self._by_group.sum(0)
        self._sums[:, 0] = np.bincount(language, not_end * others / total, languages)

    def reliability(
        self, language: np.ndarray, group: np.ndarray | int = NOBODY
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Three measures of a witness language, without the sets of `group`.

        They are how regularly it predicts the target, the share of sounds that are the same in
        both, and the number of sets that they share. With few sounds, the first two tend to 0.3.
        """
        regular, same, sounds, shared = np.moveaxis(
            self._sums[language] - self._by_group[group, language], -1, 0
        )
        return (regular + 3) / (sounds + 10), (same + 3) / (sounds + 10), shared

    def change(self, language: np.ndarray, sound: np.ndarray, other: np.ndarray) -> np.ndarray:
        """One condition for all sounds of a class that change the same features."""
        lexicon = self.lexicon
        difference = lexicon.feature_hash[other] - lexicon.feature_hash[sound] + (sound == other)
        return condition(condition(language, lexicon.natural[sound]) + difference)

    @staticmethod
    def sort_key(language: np.ndarray, place: Places) -> np.ndarray:
        """The language and sound in the high half, and the neighbours in the low one."""
        sound = (language << 26) | (place.family << 13) | place.sound
        left = (place.left_class << 8) | (place.left & 255)
        return (sound << 32) | (place.right_class << 25) | (place.right << 12) | left
