"""What speaks for each candidate sound of each pattern, in numbers that suit every family."""

from typing import NamedTuple

import numpy as np

from fevet.comparison.changes import ease, places_of
from fevet.comparison.lexicon import GAP
from fevet.comparison.mixture import Mixture
from fevet.phonology.features import FEATURES, Sounds

#: A pattern's candidates are at most so many of its commonest sounds.
CANDIDATES = 6
_TRAITS = (
    *("syl", "son", "cont", "delrel", "nas", "voi", "sg", "cg", "long", "lat", "strid"),
    *("laryngeal", "cor", "dorsal", "lab", "ant", "hi", "lo", "front", "back", "round"),
)


class Branches(NamedTuple):
    """Each language's say on the ancestor, and [languages, languages] how far apart they are."""

    votes: np.ndarray
    apart: np.ndarray


class Candidates(NamedTuple):
    """For K patterns, each with C candidates, not all of which are `present`."""

    sounds: np.ndarray  # [K, C]
    present: np.ndarray  # [K, C]
    #: By name: [K, C], or [K, C, values].
    inputs: dict[str, np.ndarray]

    def stacked(self) -> np.ndarray:
        """[K, C, inputs]"""
        return np.dstack([*self.inputs.values()]).astype(np.float32)


def weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (values * weights).sum(-1) / (weights.sum(-1) + 1e-6)


class Weighed:
    """The patterns of a mixture, with each language's reflexes weighed by its say.

    `kinds` gives the kind of sound that the ancestor has in each column, or 0 for none. The arrays
    list the gap before a pattern's candidates, since a loss is one of the reflexes to explain.
    """

    def __init__(
        self, mixture: Mixture, patterns: np.ndarray, kinds: np.ndarray, branches: Branches
    ) -> None:
        self.mixture, self.branches, self.lexicon = mixture, branches, mixture.table.lexicon
        self.counts, self.sizes = mixture.counts(patterns), np.bincount(patterns)
        self.heard = mixture.by_language(self.counts)  # [K, languages]
        self.say = branches.votes * self.heard / (self.heard + 1)
        self.say /= self.say.sum(1, keepdims=True)
        self.chances = self.counts / np.maximum(self.heard, 1)[:, mixture.language]
        #: [K, letters] and [K, sounds], each of which adds up to 1.
        self.weights = (self.chances * self.say[:, mixture.language]).astype(np.float32)
        self.shares = mixture.by_sound(self.weights)
        table = mixture.table
        pattern_kinds = np.zeros((len(self.sizes), 1), int)
        pattern_kinds[patterns, 0] = kinds
        fitting = (self.shares > 0) & ((table.sound_kinds == pattern_kinds) | (pattern_kinds == 0))
        fitting[:, GAP] = False
        spoken = np.where(kinds > 0, (self.shares * fitting).argmax(1)[patterns], GAP)
        places = places_of(self.lexicon, *table.neighbours(spoken))
        #: [K, places]: the share of a pattern's columns that stand in each.
        self.places = (
            np.stack([np.bincount(patterns, x) for x in places.T], 1) / self.sizes[:, None]
        )
        best = (
            np.argsort(-(self.shares + fitting)[:, 1:].round(6), 1, kind="stable")[:, :CANDIDATES]
            + 1
        )
        self.sounds = np.c_[np.full(len(best), GAP), best]
        self.pattern = np.arange(len(best))[:, None]
        self.present = fitting[self.pattern, self.sounds]

    def _having(self, values: np.ndarray) -> np.ndarray:
        """From [K, letters]: [K, C, languages], the value of each candidate in each language."""
        mixture = self.mixture
        letters = np.full((len(self.lexicon.sounds), self.heard.shape[1]), -1)
        letters[mixture.sound, mixture.language] = range(len(mixture.sound))
        return np.pad(values, ((0, 0), (0, 1)))[self.pattern[:, :, None], letters[self.sounds]]

    def spread(self) -> dict[str, np.ndarray]:
        """How widely the candidate is kept, and by what kind of languages."""
        mixture, (votes, apart) = self.mixture, self.branches
        kept, heard = self._having(self.chances), (self.heard > 0)[:, None]
        keepers, others = kept * self.say[:, None], (1 - kept) * self.say[:, None]
        totals = self.counts.sum(0)
        frequency = totals / mixture.by_language(totals[None])[0, mixture.language]
        by_language = {
            "fullness": 1 - mixture.by_language((frequency * (mixture.sound == GAP))[None])[0],
            "richness": mixture.by_language(-(frequency * np.log(frequency))[None])[0],
            "centrality": apart @ votes / votes.sum(),
        }
        found = {
            "share": keepers.sum(2),
            "log share": np.log(keepers.sum(2) + 0.01),
            "languages": weighted_mean(kept, heard),
            "keepers": np.log1p((kept * heard).sum(2)),
            "regularity": self._having(self.counts / (self.heard + 1)[:, mixture.language]).max(2),
            "sureness": weighted_mean(kept, keepers),
            "widely known": (self._having(np.tile(totals > 2, (len(kept), 1))) @ votes)
            / votes.sum(),
        }
        for name, own in (("keepers", keepers), ("others", others)):
            shares = own / (own.sum(2, keepdims=True) + 1e-6)
            found[f"spread of {name}"] = (shares @ apart * shares).sum(2)
            for trait, values in by_language.items():
                found[f"{trait} of {name}"] = shares @ (3 * (values - weighted_mean(values, votes)))
        usual = self._having(np.tile(frequency, (len(kept), 1)))
        found["usual with others"] = weighted_mean(np.log(usual + 0.002), others) / 2
        found["usual with keepers"] = weighted_mean(np.log(usual + 0.002), keepers) / 2
        return found

    def mergers(self) -> dict[str, np.ndarray]:
        """A merger cannot be undone: a reflex that other patterns have too is the newer one."""
        mixture = self.mixture
        own = np.log((self.counts + 0.3) / (self.counts.sum(0) + 1))
        total, mine = (self.weights * own).sum(1)[:, None], mixture.by_sound(self.weights * own)
        share, mine = self.shares[self.pattern, self.sounds], mine[self.pattern, self.sounds]
        keepers, others = mine / (share + 1e-6), (total - mine) / np.maximum(1 - share, 1e-3)
        # The largest other pattern that mostly has the candidate, and how their places differ.
        claims = self.sizes[:, None] * self.shares**3
        first, second = np.argsort(-np.pad(claims, ((0, 1), (0, 0))), 0, kind="stable")[:2]
        rival = np.where(
            first[self.sounds] == self.pattern, second[self.sounds], first[self.sounds]
        )
        rival = np.minimum(rival, len(claims) - 1)
        claim = claims[rival, self.sounds] * (rival != self.pattern)
        sure = np.minimum(self.sizes[:, None], claim) / (np.minimum(self.sizes[:, None], claim) + 4)
        overlap = np.minimum(self.weights[:, None], self.weights[rival]).sum(2)
        return {
            "distinct in keepers": keepers / 2,
            "distinct in others": others / 2,
            "rival": np.log((claim + 1) / (self.sizes[:, None] + 1)) / 2,
            "rival's share": self.shares[rival, self.sounds] * (claim > 1),
            "like the rival": overlap * (claim > 1),
            "complementary": np.abs(self.places[:, None] - self.places[rival]).max(2) * sure,
        }

    def direction(self, features: Sounds) -> dict[str, np.ndarray]:
        """Change has a direction: how readily the candidate gives the others, or they it."""
        lexicon, table = self.lexicon, ease(self.lexicon, features)
        reflexes = self.sounds[:, None]
        others = self.shares[self.pattern, self.sounds][:, None] * (
            self.sounds[:, :, None] != reflexes
        )
        pairs = table[:, self.sounds[:, :, None], reflexes]
        here = np.einsum("pkab,kp->kab", pairs, self.places**2)
        found = {}
        for name, values in (("here", here), ("anywhere", pairs.sum(0))):
            forwards = np.log(values + 0.3)
            odds = forwards - forwards.mT
            found[f"ease {name}"] = ((forwards - 2.5) * others).sum(2)
            found[f"odds {name}"] = weighted_mean(odds, others)
            found[f"all odds {name}"] = (odds * np.sqrt(others)).sum(2)
        spoken = others * (reflexes != GAP) * (self.sounds != GAP)[:, :, None]
        distance = lexicon.distance[self.sounds[:, :, None], reflexes]
        found["distance"] = weighted_mean(np.minimum(distance, 10), spoken) / 4
        has = (lexicon.vectors[:, [FEATURES.index(name) for name in _TRAITS]] == 1)[self.sounds]
        theirs = spoken @ has / (spoken.sum(2, keepdims=True) + 1e-6)
        found["traits"] = has
        found["unlike"] = (has - theirs) * (spoken.sum(2, keepdims=True) > 0)
        return found

    def candidates(self, features: Sounds) -> Candidates:
        lexicon, sizes = self.lexicon, self.sizes
        agreement = self.mixture.by_language(self.chances**2)
        about = np.c_[
            np.log(sizes) / 2,
            np.log(sizes / sizes.sum()) / 3,
            np.log(self.heard.sum(1) / sizes),
            self.shares[:, GAP],
            self.shares.max(1),
            (agreement * self.say).sum(1),
            self.places[:, 1:],
        ]
        letters = np.array([len(sound) for sound in lexicon.sounds])
        inputs = self.spread() | self.mergers() | self.direction(features)
        inputs |= {
            "marks": np.minimum(letters[self.sounds], 4) - 1,
            "pattern": np.repeat(about[:, None], self.sounds.shape[1], 1),
        }
        without_gap = {name: values[:, 1:] for name, values in inputs.items()}
        return Candidates(self.sounds[:, 1:], self.present[:, 1:], without_gap)
