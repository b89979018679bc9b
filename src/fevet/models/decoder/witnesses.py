"""What the counts expect at each place of some queries' witnesses, before anything is written."""

from collections.abc import Mapping, Sequence

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP
from fevet.comparison.structure import MORPHEME_BITS, Role, SyllablePlace
from fevet.corpus.sets import Form
from fevet.models.decoder.count_table import Observed, condition
from fevet.models.decoder.counts import Counts
from fevet.models.decoder.places import Places, directed, each_place, places
from fevet.phonology.features import VOWEL

#: Each query has an alphabet: this many sounds that are likeliest to occur in its word. A letter is
#: a position in that alphabet, and letter 0 is the end of the word.
ALPHABET = 28


class Witnesses:
    """The witnesses of Q queries, with what the counts expect of the target at each place.

    A query has up to W witnesses, each with up to I places. Arrays by place have N rows, one for
    each place of each witness. An extra last row pads short words and missing witnesses.
    """

    def __init__(
        self, counts: Counts, queries: Sequence[Mapping[str, Form]], groups: np.ndarray
    ) -> None:
        self.counts, self.groups, lexicon = counts, groups, counts.lexicon
        self.ngrams, self.after = counts.ngrams.without(groups), counts.after.without(groups)
        step = -1 if counts.backwards else 1
        sizes = np.array([len(query) for query in queries])
        self.present = np.arange(sizes.max()) < sizes[:, None]  # [Q, W]
        query, rank = np.nonzero(self.present)
        forms = [form for witnesses in queries for form in witnesses.values()]
        words = lexicon.encode(forms)
        self.lengths = self._by_witness(words.lengths)
        self.language = self._by_witness(
            np.array(
                [counts.pairs.number(language) for witnesses in queries for language in witnesses]
            )
        )
        word, position = each_place(words.lengths)
        place = places(
            lexicon, directed(words, np.arange(len(query)), counts.backwards), word, position
        )
        self.row = np.full((words.lengths.max() + 1, *self.present.shape), len(word))  # [I, Q, W]
        self.row[position, query[word], rank[word]] = np.arange(len(word))
        self._query, self._language = query[word], self.language[self.present][word]

        # A sound that the data lacks is read as the nearest one, but has no counts of its own.
        new = [s not in lexicon.index for form in forms for s in form.sounds[::step]]
        is_unseen = np.zeros(len(word), bool)
        is_unseen[place.sound != EDGE] = new
        contexts = place._replace(sound=place.sound * ~is_unseen).contexts(self._language)
        seen = counts.in_context.without(groups)(
            np.stack([*contexts.values()]), groups[self._query]
        )
        self._choose_alphabet(seen, list(contexts).index("plain"), place)
        self._expect(seen, list(contexts), place, word)
        self._describe(words.sounds)
        self.sound = np.append(place.sound, GAP)
        self.plain = np.append(contexts["plain"], 0)
        self.packed = np.append(place.packed(), np.uint64(0))
        key = counts.sort_key(self._language, place)
        low = key >> 32 << 32
        #: For each place: where it would be sorted among the counted slots, and the start and end
        #: of the slots that have its sound: [3, N].
        self.neighbourhood = np.searchsorted(counts.sorted_keys, [key, low, low + 2**32])

    def _by_witness(self, values: np.ndarray) -> np.ndarray:
        """Values with a row for each witness as [Q, W, ...], padded with zeros."""
        spread = np.zeros((*self.present.shape, *values.shape[1:]), values.dtype)
        spread[self.present] = values
        return spread

    def _choose_alphabet(self, seen: Observed, plain: int, place: Places) -> None:
        """Give each query the likeliest of the sounds that the target or its witnesses have."""
        lexicon, queries, rows = self.counts.lexicon, len(self.groups), len(self._query)
        size = len(lexicon.sounds)

        def by_query(query: np.ndarray, sound: np.ndarray, times: np.ndarray | None) -> np.ndarray:
            return np.bincount(query * size + sound, times, queries * size).reshape(queries, size)

        unigrams = self.counts.unigrams.without(self.groups)
        usage = by_query(*unigrams(condition(self.groups * 0), self.groups))
        in_witnesses = by_query(self._query, place.sound, None)
        plain_entries = slice(*np.searchsorted(seen.asked, [plain * rows, (plain + 1) * rows]))
        row, times = seen.asked[plain_entries] - plain * rows, seen.times[plain_entries]
        shares = times / (np.bincount(row, times)[row] + 1)
        self.size = usage[:, EDGE]
        frequency = (usage + 0.5 / ALPHABET) / (usage.sum(1, keepdims=True) + 1)
        score = by_query(self._query[row], seen.outcome[plain_entries] % size, shares)
        score = (
            score
            + 0.3 * in_witnesses @ lexicon.closeness
            + 0.5 * in_witnesses.sum(1)[:, None] ** 0.5 * frequency
        )
        score = np.where(usage + in_witnesses > 0, score, -1)
        score[:, GAP], score[:, EDGE] = -1, np.inf
        best = np.argsort(-score, axis=1, kind="stable")[:, :ALPHABET]
        query = np.arange(queries)[:, None]
        #: `alphabet` has each letter's sound, or GAP if there are too few: [Q, ALPHABET]. `letter`
        #: has each sound's letter, or ALPHABET if it has none: [Q, sounds].
        self.alphabet = np.zeros((queries, ALPHABET), np.int64)
        self.alphabet[:, : best.shape[1]] = np.where(score[query, best] < 0, GAP, best)
        self.letter = np.full((queries, size), ALPHABET)
        self.letter[query, self.alphabet] = np.arange(ALPHABET)
        self.letter[:, GAP] = ALPHABET
        self.usage = usage[query, self.alphabet].astype(np.float32)
        self.unigram = (frequency[query, self.alphabet] * (self.alphabet != GAP)).astype(np.float32)

    def columns(self, query: np.ndarray, outcome: np.ndarray) -> np.ndarray:
        """The column of each outcome in a table of counts.

        There is one for each letter, one for each inserted letter, one for a loss, and a last one
        for all sounds outside the alphabet.
        """
        size = len(self.counts.lexicon.sounds)
        inserted = outcome >= size
        letter = self.letter[query, outcome - size * inserted]
        unlisted = 2 * ALPHABET + (outcome != GAP)
        return np.where(letter < ALPHABET, letter + ALPHABET * inserted, unlisted)

    def _prior(self, sound: np.ndarray, alphabet: np.ndarray) -> np.ndarray:
        """P(outcome) from features alone: [N, 2 * ALPHABET + 1]."""
        kept = self.counts.lexicon.closeness[sound[:, None], alphabet]
        kept *= np.sqrt(np.minimum(self.usage, 6) + 0.15)[self._query]
        end = (sound == EDGE)[:, None].astype(np.float32)
        kept *= (0.87 - 0.02 * end) / kept.sum(1, keepdims=True)
        inserted = (0.05 + 0.1 * end) * self.unigram[self._query]
        inserted[:, 0] = 0
        return np.concatenate([kept, inserted, 0.08 * (1 - end)], 1)

    def _expect(self, seen: Observed, names: list[str], place: Places, word: np.ndarray) -> None:
        """Estimate the target's sound at each place, and store the network's inputs.

        Each context's counts are smoothed towards the estimate of a wider context. `seen` has the
        counts of all contexts, in the order of their `names`.
        """
        counts, rows, query = self.counts, len(word), self._query
        lexicon, alphabet, sound = counts.lexicon, self.alphabet[query], place.sound[:, None]
        columns = self.columns(np.tile(query, len(names))[seen.asked], seen.outcome)
        table = seen.table(columns, len(names) * rows, 2 * ALPHABET + 1)
        counted = dict(zip(names, table.split(len(names)), strict=True))
        estimate = {"prior": self._prior(place.sound, alphabet)}
        estimate |= {
            name: counted[name].smoothed(estimate["prior"]) for name in ("pooled", "family")
        }
        estimate["plain"] = counted["plain"].smoothed(
            0.55 * estimate["prior"] + 0.25 * estimate["pooled"] + 0.2 * estimate["family"]
        )
        estimate["classes"] = counted["classes"].smoothed(estimate["plain"])
        broad = (estimate["plain"] + estimate["classes"]) / 2
        estimate |= {name: counted[name].smoothed(broad) for name in ("left", "right", "far")}
        estimate["both"] = counted["both"].smoothed((estimate["left"] + estimate["right"]) / 2)
        estimate |= {
            f"two {side}": counted[f"two {side}"].smoothed(estimate[side])
            for side in ("left", "right")
        }
        estimate |= {name: counted[name].smoothed(broad) for name in ("syllable", "morpheme")}
        by_syllable = (estimate["syllable"] + estimate["right"]) / 2
        estimate["syllable and right"] = counted["syllable and right"].smoothed(by_syllable)
        # A syllable's context counts more if stress is marked, and a morpheme's counts only if
        # boundaries are.
        syllable_place, role = np.divmod(place.syllable, len(Role))
        stress_weight = np.where(syllable_place >= SyllablePlace.INITIAL, 2, 0.5).astype(
            np.float32
        )[:, None]
        morpheme_weight = 2 * (place.morpheme > 0).astype(np.float32)[:, None]
        wide = 2 * estimate["both"] + estimate["two left"] + estimate["two right"] + estimate["far"]
        wide += (
            stress_weight * (estimate["syllable"] + estimate["syllable and right"])
            + morpheme_weight * estimate["morpheme"]
        )
        wide /= 5 + 2 * stress_weight + morpheme_weight
        estimate["word"] = counted["word"].smoothed(wide)
        blend = 0.4 * broad + 0.3 * wide + 0.25 * estimate["word"] + 0.05 * estimate["prior"]

        def inserted_or_not(outcomes: np.ndarray) -> np.ndarray:
            return outcomes[:, :ALPHABET] + outcomes[:, ALPHABET:-1]

        together = inserted_or_not(counted["plain"].times)
        languages = counts.by_language.without(self.groups)(
            condition(self.language), self.groups[:, None]
        )
        owner = languages.asked // self.present.shape[1]
        anywhere = languages.table(
            self.letter[owner, languages.outcome], self.present.size, ALPHABET
        )
        anywhere = anywhere.times[self.present.ravel()][word]
        change = counts.change(self._language[:, None], sound, alphabet)
        changes = counts.changes.without(self.groups)(change, self.groups[query, None])
        analogous = np.bincount(changes.asked, changes.times, change.size).reshape(change.shape)
        analogous = np.maximum(analogous - counted["plain"].times[:, :ALPHABET], 0) * (
            sound != EDGE
        )
        in_word = np.zeros((word[-1] + 1, ALPHABET + 1), bool)
        in_word[word, self.letter[query, place.sound]] = True

        spoken = 1 / (1 - blend[:, -1:])
        #: The inputs that are probabilities come first; the network reads their logarithms.
        inputs = {
            "blend": inserted_or_not(blend) * spoken,
            **{name: inserted_or_not(values) * spoken for name, values in estimate.items()},
            "inserted": blend[:, ALPHABET:-1] * spoken,
            "reverse": (together + 1.5 * estimate["prior"][:, :ALPHABET]) / (anywhere + 1.5),
            "analogy": analogous / (analogous.sum(1, keepdims=True) + 2),
            "times": np.log1p(together) / 2,
            "times between both": np.log1p(inserted_or_not(counted["both"].times)),
            "times in the word": np.log1p(inserted_or_not(counted["word"].times)),
            "times in the syllable": np.log1p(inserted_or_not(counted["syllable"].times)) / 2,
            "same": alphabet == sound,
            "distance": np.minimum(lexicon.distance[sound, alphabet], 12) / 6,
            "next": alphabet == place.right[:, None],
            "previous": alphabet == place.left[:, None],
            "elsewhere": in_word[word, :ALPHABET],
        }
        self.probabilities = list(inputs).index("times")
        stacked = np.empty((len(inputs), rows + 1, ALPHABET), np.float32)
        stacked[:, -1] = 0
        for i, values in enumerate(inputs.values()):
            stacked[i, :-1] = values
        #: [N, ALPHABET], and [N * ALPHABET, inputs]
        self.blend = stacked[0].copy()
        self.inputs = stacked.reshape(len(inputs), -1).T.copy()
        #: The chances that a place's sound gives each letter, and that the letter is inserted
        #: before it: [N, ALPHABET + 1]. The extra letter is any sound outside the alphabet.
        self.kept, self.inserted = np.full((2, rows + 1, ALPHABET + 1), 1e-5, np.float32)
        self.kept[:-1, :-1] += blend[:, :ALPHABET]
        self.inserted[:-1, :-1] += blend[:, ALPHABET:-1]
        self.kept[:-1][place.sound == EDGE, 1:] = 0
        self.kept[-1] = self.inserted[-1] = 0
        self.lost = np.append(blend[:, -1], np.float32(0))
        unseen = [counted[name].total[:, 0] == 0 for name in ("pooled", "plain", "classes", "left")]
        novelty = np.stack([np.bincount(word, x) / np.bincount(word) for x in unseen], 1)
        self._novelty = self._by_witness(novelty)
        amounts = [
            counted[name].total[:, 0] for name in ("pooled", "plain", "classes", "both", "word")
        ]
        remaining = self.lengths[self.present][word] - (
            np.arange(rows) - np.searchsorted(word, word)
        )
        about = [
            *np.log1p(amounts) / 2,
            np.minimum(remaining, 12) / 4,
            blend[:, -1],
            estimate["both"][:, -1],
        ]
        about += [place.left == EDGE, place.sound == EDGE, place.right == EDGE]
        about += [lexicon.kind[x] == VOWEL for x in (place.left, place.sound, place.right)]
        about += [*self._losses(place), *(place.morpheme & bit > 0 for bit in MORPHEME_BITS)]
        about += [
            syllable_place >= SyllablePlace.INITIAL,
            syllable_place == SyllablePlace.TONIC,
            role == Role.CODA,
        ]
        about += [estimate[name][:, -1] for name in ("syllable", "morpheme")]
        #: [N, inputs]
        self.about_place = np.zeros((rows + 1, len(about) + 1), np.float32)
        self.about_place[:-1] = np.stack(
            [*about, together.max(1) / (counted["plain"].total[:, 0] + 1)], 1
        )

    def _losses(self, place: Places) -> np.ndarray:
        """How often the target has lost the sound in each kind of place: [kinds, places]."""
        asked = place.loss_contexts(self._language)
        seen = self.counts.losses.without(self.groups)(asked, self.groups[self._query])
        lost, total = (
            np.bincount(seen.asked, x, asked.size) for x in (seen.times * seen.outcome, seen.times)
        )
        return 3 * ((lost + 0.3) / (total + 2)).reshape(asked.shape)

    def _describe(self, sounds: np.ndarray) -> None:
        """Store how well each witness predicts the target, and how it compares with the others."""
        regularity, identity, shared = self.counts.reliability(self.language, self.groups[:, None])
        signature = self._by_witness(self.counts.lexicon.signatures(sounds))
        a, b = signature[:, :, None], signature[:, None]
        likeness = np.bitwise_count(a & b) / np.maximum(np.bitwise_count(a | b), 1)
        number = self.present.sum(1, keepdims=True)
        self.regularity = regularity.astype(np.float32)
        about = [
            4 * regularity - 2,
            6 * (regularity - (regularity * self.present).max(1, keepdims=True)),
            2 * identity - 1,
            np.log1p(shared) / 2 - 2,
            np.clip(self.lengths - self.lengths.sum(1, keepdims=True) / number, -6, 6) / 3,
            2 * (likeness.sum(2) - 0.5) / number - 1,
            np.log(np.maximum((likeness**2).sum(2), 1)),
        ]
        self.about_witness = np.concatenate(  # [Q, W, inputs]
            [np.stack(about, -1), 3 * self._novelty], -1, dtype=np.float32
        )
        self.novelty = self._novelty.sum(1) / number
