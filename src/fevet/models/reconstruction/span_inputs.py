"""What shows whether a column goes back to the ancestor, in numbers that suit every family.

A column's keepers are the languages with a sound in it, and its lackers those with a gap. If the
column is old, the lackers have lost a sound as they do in other sets. If it is new, the keepers
have added what they add elsewhere too, such as an affix or a vowel after every final consonant.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from fevet.comparison.columns import ABSENT, N_KINDS, ColumnTable
from fevet.comparison.lexicon import EDGE, GAP
from fevet.models.reconstruction.inputs import Branches, weighted_mean
from fevet.phonology.features import FEATURES

#: These features tell the sounds that are readily lost or added.
TRAITS = ("laryngeal", "son", "nas", "hi", "cont", "long")
#: A column that this share of its set's witnesses have is part of the root.
MIN_ROOT_SHARE = 0.6


class Reflexes:
    """The sounds of a table's cells, as flat arrays, each with its neighbours in its word."""

    def __init__(self, table: ColumnTable, votes: np.ndarray) -> None:
        self.table, kinds, n_sounds = table, table.sound_kinds, len(table.lexicon.sounds)
        #: [columns, languages]: the vote of each keeper, and of each lacker.
        self.keepers, self.lackers = (table.cells > GAP) * votes, (table.cells == GAP) * votes
        #: The keepers' share of each column's votes.
        self.share = self.keepers.sum(1) / (self.keepers + self.lackers).sum(1)
        self.language, self.column = language, column = np.nonzero(table.cells.T > GAP)
        self.sound = table.cells[column, language]
        self.vote = votes[language] / self.keepers.sum(1)[column]
        same_word = (np.diff(language) == 0) & (np.diff(table.set_of[column]) == 0)
        left, right = np.full((2, len(column)), EDGE)
        left[1:][same_word] = self.sound[:-1][same_word]
        right[:-1][same_word] = self.sound[1:][same_word]
        #: [reflexes, 3]: the kinds of the sound before, of the sound itself, and of the one after.
        self.kinds = kinds[np.c_[left, self.sound, right]]
        context = self.kinds[:, 0] * N_KINDS + self.kinds[:, 2]
        letter = language * n_sounds + self.sound
        #: Four ways to tell like reflexes of one language, each with a number for every reflex.
        self.keys = {
            "sound": letter,
            "kind in context": (language * N_KINDS + self.kinds[:, 1]) * N_KINDS**2 + context,
            "sound in context": letter * N_KINDS**2 + context,
            "sound between sounds": (letter * n_sounds + left) * n_sounds + right,
        }

    def mean(self, values: np.ndarray) -> np.ndarray:
        """The mean of the reflexes' values in each column, by their languages' votes."""
        return self._by_column @ values

    @cached_property
    def _by_column(self) -> csr_array:
        shape = len(self.share), len(self.column)
        return csr_array((self.vote, (self.column, np.arange(len(self.column)))), shape)

    @cached_property
    def unmatched(self) -> np.ndarray:
        """For each reflex, the share of its set's other witnesses that have a gap."""
        others = (self.keepers + self.lackers).sum(1)[self.column]
        others -= self.keepers[self.column, self.language]
        return self.lackers.sum(1)[self.column] / (others + 1e-6)

    @cached_property
    def best_share_around(self) -> np.ndarray:
        """[columns, 2]: the greatest share before each column in its set, and after it."""
        # The offset keeps a running maximum from reaching into the next set.
        table, offset = self.table, 2 * self.table.set_of
        rising = np.maximum.accumulate(self.share + offset) - offset
        falling = np.maximum.accumulate((self.share - offset)[::-1])[::-1] + offset
        return np.c_[table.shifted(rising, -1), table.shifted(falling, 1)]


class LikeReflexes:
    """Sums a value over all the family's reflexes that have one key."""

    def __init__(self, keys: np.ndarray) -> None:
        #: The place of each counted reflex in the totals.
        self._keys, self.own_places = np.unique(keys, return_inverse=True)

    def totals(self, values: np.ndarray) -> np.ndarray:
        """The sum for each key, and then 0 for any key that the family lacks."""
        return np.bincount(self.own_places, values, len(self._keys) + 1)

    def column_totals(self, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
        """[keys + 1, languages], from each reflex's column and `values` [columns, languages]."""
        shape = len(self._keys) + 1, len(values)
        return (
            csr_array((np.ones(len(columns), np.float32), (self.own_places, columns)), shape)
            @ values
        )

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The place of each key in the totals."""
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, places, len(self._keys))


class SpanEvidence:
    """Counts a family's losses and additions, and describes any columns by those counts."""

    def __init__(self, table: ColumnTable, branches: Branches) -> None:
        self._votes, self._apart = branches.votes / branches.votes.max(), branches.apart
        self.reflexes = reflexes = Reflexes(table, self._votes)
        self._like = like = {name: LikeReflexes(keys) for name, keys in reflexes.keys.items()}
        #: [keys, languages]: how often a language has a gap beside such a reflex.
        self._loss_rates = {}
        for name in ("sound", "kind in context"):
            lost = like[name].column_totals(reflexes.column, table.cells == GAP)
            heard = like[name].column_totals(reflexes.column, table.cells != ABSENT)
            self._loss_rates[name] = (lost + 0.2) / (heard + 2)
        self._counts = {name: x.totals(np.ones(len(reflexes.sound))) for name, x in like.items()}
        self._unmatched = {name: x.totals(reflexes.unmatched) for name, x in like.items()}
        in_root = reflexes.best_share_around.min(1) > MIN_ROOT_SHARE
        self._in_root = like["sound"].totals(reflexes.unmatched * in_root[reflexes.column])
        #: [languages, kinds, kinds]: how often two kinds of sounds meet in a language's words.
        self._junctions = np.zeros((len(table.languages), N_KINDS, N_KINDS))
        before, kind, after = reflexes.kinds.T
        np.add.at(self._junctions, (reflexes.language, kind, after), 1)
        np.add.at(self._junctions[:, 0], (reflexes.language, kind), before == 0)
        predictable = self._predictability(reflexes, like["sound in context"].own_places)
        self._unpredictable_in_root = like["sound"].totals(
            reflexes.unmatched * in_root[reflexes.column] * (1 - predictable)
        )

    def _predictability(self, reflexes: Reflexes, places: np.ndarray) -> np.ndarray:
        """How regularly each reflex stands unmatched where its neighbours' kinds would meet."""
        added = self._unmatched["sound in context"][places]
        before, _, after = reflexes.kinds.T
        return added / (added + self._junctions[reflexes.language, before, after] + 1)

    def _spread(self, reflexes: Reflexes) -> list[np.ndarray]:
        """How many languages have the column or lack it, and how far apart those are."""
        n_keepers, n_lackers = (reflexes.keepers > 0).sum(1), (reflexes.lackers > 0).sum(1)
        found = [reflexes.share, n_keepers / (n_keepers + n_lackers)]
        found += [n_keepers == 1, n_lackers == 0]
        for votes in (reflexes.keepers, reflexes.lackers):
            shares = votes / (votes.sum(1, keepdims=True) + 1e-6)
            found += [np.log(votes.sum(1) + 0.1), (shares @ self._apart * shares).sum(1)]
        return [*found, reflexes.table.votes(self._votes)[:, 1:].max(1) / reflexes.share]

    def _losses(self, reflexes: Reflexes, places: dict[str, np.ndarray]) -> list[np.ndarray]:
        """How regularly the lackers lack such a reflex, and how regularly the keepers have it."""
        found = []
        for name, rates in self._loss_rates.items():
            shape = len(reflexes.share), len(rates)
            votes = csr_array((reflexes.vote, (reflexes.column, places[name])), shape)
            expected = votes @ rates
            found += [
                weighted_mean(expected, reflexes.lackers),
                weighted_mean(votes @ np.log(rates), reflexes.lackers),
                np.where(reflexes.lackers > 0, expected, 1).min(1),
                weighted_mean(expected, reflexes.keepers),
            ]
        return found

    def _additions(self, reflexes: Reflexes, places: dict[str, np.ndarray]) -> np.ndarray:
        """Whether the keepers have this very sound unmatched again and again, as an affix is, or
        any sound of its kind, and inside roots too, as when the others have lost it."""
        unmatched = {name: totals[places[name]] for name, totals in self._unmatched.items()}
        kind, sound = unmatched["kind in context"], unmatched["sound in context"]
        n_words = self._junctions[:, 0].sum(1)[reflexes.language] + 1
        in_root = self._in_root[places["sound"]]
        contrasting = self._unpredictable_in_root[places["sound"]]
        lost = unmatched["sound"] / (self._counts["sound"][places["sound"]] + 1)
        values = [
            sound / (kind + 3),
            unmatched["sound between sounds"] / (kind + 3),
            np.sqrt(kind / n_words),
            np.sqrt(sound / n_words),
            in_root / (unmatched["sound"] + 3),
            np.log1p(in_root),
            self._predictability(reflexes, places["sound in context"]),
            # A sound that contrasts inside roots, and that the others always lack, was lost.
            lost**2 * contrasting / (contrasting + 0.1 * unmatched["sound"] + 2),
            *(unmatched[name] / (self._counts[name][places[name]] + 1) for name in places),
        ]
        return reflexes.mean(np.column_stack(values))

    @staticmethod
    def _surroundings(
        reflexes: Reflexes, kinds: np.ndarray, losses: np.ndarray
    ) -> list[np.ndarray]:
        """Where the column stands in its set, and whether it goes with the columns beside it."""
        table, share = reflexes.table, reflexes.share
        found = [reflexes.best_share_around, table.shifted(share, -2), table.shifted(share, 2)]
        starts = np.array(table.starts)
        first, end = starts[table.set_of], starts[table.set_of + 1]
        for values in (share, share * kinds[:, 2]):
            sums = np.append(0, values.cumsum())
            found += [np.log1p(sums[:-1] - sums[first]), np.log1p(sums[end] - sums[1:])]
        for step in (-1, 1):
            spoken, beside = table.shifted(table.cells > GAP, step), table.shifted(share, step)
            same_kind = (table.shifted(kinds, step) * kinds).sum(1)
            with_keepers = weighted_mean(spoken, reflexes.keepers)
            with_lackers = weighted_mean(spoken, reflexes.lackers)
            found += [beside, beside * same_kind, with_keepers, with_keepers * (1 - beside)]
            found += [with_lackers, with_lackers * same_kind, table.shifted(losses, step)]
        return [*found, np.log(end - first)]

    def inputs(self, table: ColumnTable) -> tuple[np.ndarray, np.ndarray]:
        """The network's [columns, inputs], and [columns, kinds] the keepers' share of each kind.

        The table may hold other sets than were counted, in the same languages.
        """
        counted = table is self.reflexes.table
        reflexes = self.reflexes if counted else Reflexes(table, self._votes)
        places = {name: self._like[name].find(keys) for name, keys in reflexes.keys.items()}
        before, kinds, after = (reflexes.mean(np.eye(N_KINDS)[x]) for x in reflexes.kinds.T)
        traits = table.lexicon.vectors[:, [FEATURES.index(name) for name in TRAITS]] == 1
        losses = self._losses(reflexes, places)
        inputs = [
            *(before, kinds[:, 1:], after, reflexes.mean(traits[reflexes.sound])),
            *self._spread(reflexes),
            *losses,
            self._additions(reflexes, places),
            *self._surroundings(reflexes, kinds, losses[0] + (reflexes.lackers.sum(1) == 0)),
        ]
        return np.column_stack(inputs).astype(np.float32), kinds
