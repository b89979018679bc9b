"""What the counts expect at each place of some queries' witnesses, before anything is written."""

from collections.abc import Mapping, Sequence

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP
from fevet.comparison.structure import MORPHEME_BITS, Role, Seat
from fevet.corpus.sets import Form
from fevet.models.decoder.count_table import Observed, condition
from fevet.models.decoder.counts import Counts
from fevet.models.decoder.places import Places, directed, each_place, places
from fevet.phonology.features import VOWEL

#: A query's word is written in this many sounds, its alphabet. The first is the end.
ALPHABET = 28


class Witnesses:
    """Q queries with up to W witnesses of up to I places. All their places are N rows.

    The last row stands for the places that a short word or a missing witness lacks.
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
        forms = [form for own in queries for form in own.values()]
        words = lexicon.encode(forms)
        self.lengths = self._by_witness(words.lengths)
        self.language = self._by_witness(
            np.array([counts.pairs.number(id_) for own in queries for id_ in own])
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
        stranger = np.zeros(len(word), bool)
        stranger[place.sound != EDGE] = new
        contexts = place._replace(sound=place.sound * ~stranger).contexts(self._language)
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
        #: [3, N]: where the place would stand among the sorted slots, and those of its sound.
        self.neighbourhood = np.searchsorted(counts.sorted_keys, [key, low, low + 2**32])

    def _by_witness(self, values: np.ndarray) -> np.ndarray:
        spread = np.zeros((*self.present.shape, *values.shape[1:]), values.dtype)
        spread[self.present] = values
        return spread

    def _choose_alphabet(self, seen: Observed, plain: int, place: Places) -> None:
        """The likeliest of the sounds that the target or one of the query's witnesses has."""
        lexicon, queries, rows = self.counts.lexicon, len(self.groups), len(self._query)
        size = len(lexicon.sounds)

        def by_query(query: np.ndarray, sound: np.ndarray, times: np.ndarray | None) -> np.ndarray:
            return np.bincount(query * size + sound, times, queries * size).reshape(queries, size)

        unigrams = self.counts.unigrams.without(self.groups)
        usage = by_query(*unigrams(condition(self.groups * 0), self.groups))
        heard = by_query(self._query, place.sound, None)
        own = slice(*np.searchsorted(seen.asked, [plain * rows, (plain + 1) * rows]))
        row, times = seen.asked[own] - plain * rows, seen.times[own]
        shares = times / (np.bincount(row, times)[row] + 1)
        self.size = usage[:, EDGE]
        frequency = (usage + 0.5 / ALPHABET) / (usage.sum(1, keepdims=True) + 1)
        worth = by_query(self._query[row], seen.outcome[own] % size, shares)
        worth = (
            worth + 0.3 * heard @ lexicon.closeness + 0.5 * heard.sum(1)[:, None] ** 0.5 * frequency
        )
        worth = np.where(usage + heard > 0, worth, -1)
        worth[:, GAP], worth[:, EDGE] = -1, np.inf
        best = np.argsort(-worth, axis=1, kind="stable")[:, :ALPHABET]
        query = np.arange(queries)[:, None]
        #: [Q, ALPHABET] sounds, with GAP where there are too few; and [Q, sounds] their letters.
        self.alphabet = np.zeros((queries, ALPHABET), np.int64)
        self.alphabet[:, : best.shape[1]] = np.where(worth[query, best] < 0, GAP, best)
        self.letter = np.full((queries, size), ALPHABET)
        self.letter[query, self.alphabet] = np.arange(ALPHABET)
        self.letter[:, GAP] = ALPHABET
        self.usage = usage[query, self.alphabet].astype(np.float32)
        self.unigram = (frequency[query, self.alphabet] * (self.alphabet != GAP)).astype(np.float32)

    def columns(self, query: np.ndarray, outcome: np.ndarray) -> np.ndarray:
        """Outcomes as columns: a letter, an inserted letter, a loss, or one outside all these."""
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
        counts, rows, query = self.counts, len(word), self._query
        lexicon, alphabet, sound = counts.lexicon, self.alphabet[query], place.sound[:, None]
        columns = self.columns(np.tile(query, len(names))[seen.asked], seen.outcome)
        table = seen.table(columns, len(names) * rows, 2 * ALPHABET + 1)
        n = dict(zip(names, table.split(len(names)), strict=True))
        p = {"prior": self._prior(place.sound, alphabet)}
        p |= {name: n[name].smoothed(p["prior"]) for name in ("pooled", "family")}
        p["plain"] = n["plain"].smoothed(0.55 * p["prior"] + 0.25 * p["pooled"] + 0.2 * p["family"])
        p["classes"] = n["classes"].smoothed(p["plain"])
        broad = (p["plain"] + p["classes"]) / 2
        p |= {name: n[name].smoothed(broad) for name in ("left", "right", "far")}
        p["both"] = n["both"].smoothed((p["left"] + p["right"]) / 2)
        p |= {f"two {side}": n[f"two {side}"].smoothed(p[side]) for side in ("left", "right")}
        p |= {name: n[name].smoothed(broad) for name in ("syllable", "morpheme")}
        seated = (p["syllable"] + p["right"]) / 2
        p["syllable and right"] = n["syllable and right"].smoothed(seated)
        # Marks of stress and of morphemes say more than the places that any word has.
        seat, role = np.divmod(place.syllable, len(Role))
        marked = np.where(seat >= Seat.INITIAL, 2, 0.5).astype(np.float32)[:, None]
        complex_ = 2 * (place.morpheme > 0).astype(np.float32)[:, None]
        wide = 2 * p["both"] + p["two left"] + p["two right"] + p["far"]
        wide += marked * (p["syllable"] + p["syllable and right"]) + complex_ * p["morpheme"]
        wide /= 5 + 2 * marked + complex_
        p["word"] = n["word"].smoothed(wide)
        blend = 0.4 * broad + 0.3 * wide + 0.25 * p["word"] + 0.05 * p["prior"]

        def said(outcomes: np.ndarray) -> np.ndarray:
            return outcomes[:, :ALPHABET] + outcomes[:, ALPHABET:-1]

        together = said(n["plain"].times)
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
        alike = np.bincount(changes.asked, changes.times, change.size).reshape(change.shape)
        alike = np.maximum(alike - n["plain"].times[:, :ALPHABET], 0) * (sound != EDGE)
        in_word = np.zeros((word[-1] + 1, ALPHABET + 1), bool)
        in_word[word, self.letter[query, place.sound]] = True

        spoken = 1 / (1 - blend[:, -1:])
        #: The inputs that are probabilities come first; the network reads their logarithms.
        inputs = {
            "blend": said(blend) * spoken,
            **{name: said(values) * spoken for name, values in p.items()},
            "inserted": blend[:, ALPHABET:-1] * spoken,
            "reverse": (together + 1.5 * p["prior"][:, :ALPHABET]) / (anywhere + 1.5),
            "analogy": alike / (alike.sum(1, keepdims=True) + 2),
            "times": np.log1p(together) / 2,
            "times between both": np.log1p(said(n["both"].times)),
            "times in the word": np.log1p(said(n["word"].times)),
            "times in the syllable": np.log1p(said(n["syllable"].times)) / 2,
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
        #: [N, outcomes]: what moves a witness on. The extra letter is any outside the alphabet.
        self.kept, self.inserted = np.full((2, rows + 1, ALPHABET + 1), 1e-5, np.float32)
        self.kept[:-1, :-1] += blend[:, :ALPHABET]
        self.inserted[:-1, :-1] += blend[:, ALPHABET:-1]
        self.kept[:-1][place.sound == EDGE, 1:] = 0
        self.kept[-1] = self.inserted[-1] = 0
        self.lost = np.append(blend[:, -1], np.float32(0))
        unseen = [n[name].total[:, 0] == 0 for name in ("pooled", "plain", "classes", "left")]
        novelty = np.stack([np.bincount(word, x) / np.bincount(word) for x in unseen], 1)
        self._novelty = self._by_witness(novelty)
        amounts = [n[name].total[:, 0] for name in ("pooled", "plain", "classes", "both", "word")]
        left = self.lengths[self.present][word] - (np.arange(rows) - np.searchsorted(word, word))
        about = [*np.log1p(amounts) / 2, np.minimum(left, 12) / 4, blend[:, -1], p["both"][:, -1]]
        about += [place.left == EDGE, place.sound == EDGE, place.right == EDGE]
        about += [lexicon.kind[x] == VOWEL for x in (place.left, place.sound, place.right)]
        about += [*self._losses(place), *(place.morpheme & bit > 0 for bit in MORPHEME_BITS)]
        about += [seat >= Seat.INITIAL, seat == Seat.TONIC, role == Role.CODA]
        about += [p[name][:, -1] for name in ("syllable", "morpheme")]
        #: [N, inputs]
        self.about_place = np.zeros((rows + 1, len(about) + 1), np.float32)
        self.about_place[:-1] = np.stack(
            [*about, together.max(1) / (n["plain"].total[:, 0] + 1)], 1
        )

    def _losses(self, place: Places) -> np.ndarray:
        """[kinds, places]: how often the target lacks what stands in such a place."""
        asked = place.loss_contexts(self._language)
        seen = self.counts.losses.without(self.groups)(asked, self.groups[self._query])
        lost, total = (
            np.bincount(seen.asked, x, asked.size) for x in (seen.times * seen.outcome, seen.times)
        )
        return 3 * ((lost + 0.3) / (total + 2)).reshape(asked.shape)

    def _describe(self, sounds: np.ndarray) -> None:
        """Each witness's record with the target, and how it stands among the query's others."""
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
