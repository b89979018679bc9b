"""The evidence that a known set is cognate with another, or with a morpheme that is in no set."""

from collections import defaultdict
from itertools import product

import numpy as np

from fevet.comparison.cognates.alignments import Alignments
from fevet.comparison.cognates.correspondences import Correspondences
from fevet.comparison.cognates.words import (
    NO_SET,
    NO_SOUND,
    Morphemes,
    Pairs,
    members,
    pairs_within,
)

#: The name of the network that weighs this evidence.
LINKS = "links"
#: So many sets are tried beside those of the same concept.
SHORTLIST = 8
#: So many members stand for a set when it is compared, and so many when it teaches.
COMPARED_MEMBERS, TEACHING_MEMBERS = 5, 30
#: The shortlist compares the first three consonants and the first two other sounds, each in a slot.
CONSONANT_SLOTS, VOWEL_SLOTS = (0, 1, 2), (3, 4)
#: So many groups are screened at a time, which bounds the memory.
CHUNK = 500


class Links:
    """The pairs of groups that are worth comparing. A group is a known set, or a lone morpheme."""

    def __init__(self, morphemes: Morphemes) -> None:
        self.morphemes = morphemes
        is_known = morphemes.known_set != NO_SET
        self.set_count = morphemes.known_set.max() + 1
        #: The morphemes of each group. The known sets come first.
        self.groups = [group for group in members(morphemes.known_set) if is_known[group[0]]]
        self.groups += list(np.flatnonzero(~is_known)[:, None])
        self._concepts = [set(morphemes.concept[group].tolist()) for group in self.groups]
        tried = self._of_one_concept() | self._alike()
        #: The two groups of each link. The second is a known set, and the earlier group.
        self.ends = sorted({(max(ends), min(ends)) for ends in tried if ends[0] != ends[1]})

    def _of_one_concept(self) -> set[tuple[int, int]]:
        sets = defaultdict(list)
        for group in range(self.set_count):
            for concept in self._concepts[group]:
                sets[concept].append(group)
        return {
            (group, known)
            for group, concepts in enumerate(self._concepts)
            for concept in concepts
            for known in sets[concept]
        }

    def _alike(self) -> set[tuple[int, int]]:
        """Each group with the sets whose first consonants and vowels are most like its own."""
        sounds, odds = self.morphemes.sounds, self.morphemes.feature_odds.clip(min=-1)
        is_consonant = self.morphemes.is_consonant[sounds]
        is_other = ~is_consonant & (sounds != NO_SOUND)
        #: [groups, slots, sounds]: the share of a group's members with each sound in each slot.
        profiles = np.zeros((len(self.groups), VOWEL_SLOTS[-1] + 1, len(odds)), np.float32)
        group = np.empty(len(sounds), int)
        for number, morphemes in enumerate(self.groups):
            group[morphemes] = number
        share = 1 / np.bincount(group)[group]
        for kind, slots in ((is_consonant, CONSONANT_SLOTS), (is_other, VOWEL_SLOTS)):
            for rank, slot in enumerate(slots, 1):
                morpheme, position = np.nonzero(kind & (kind.cumsum(1) == rank))
                cells = group[morpheme], sounds[morpheme, position]
                np.add.at(profiles[:, slot], cells, share[morpheme])
        of_sets = (profiles[: self.set_count] @ odds).reshape(self.set_count, -1)
        found: set[tuple[int, int]] = set()
        for start in range(0, len(profiles), CHUNK):
            chunk = profiles[start : start + CHUNK]
            likeness = chunk.reshape(len(chunk), -1) @ of_sets.T
            best = np.argsort(-likeness, 1, kind="stable")[:, :SHORTLIST].tolist()
            found.update((start + row, known) for row, sets in enumerate(best) for known in sets)
        return found

    def evidence(self) -> np.ndarray:
        """[links, measures]"""
        morphemes = self.morphemes
        taught = pairs_within(_spread(group, TEACHING_MEMBERS) for group in self.groups)
        learned = Correspondences(Alignments(morphemes, taught), np.ones(len(taught.first)))
        compared = [_spread(group, COMPARED_MEMBERS).tolist() for group in self.groups]
        pairs = [pair for a, b in self.ends for pair in product(compared[a], compared[b])]
        aligned = Alignments(morphemes, Pairs(*np.sort(pairs).T))
        by_pair = np.hstack([learned.evidence(aligned), aligned.evidence()])
        counts = np.array([len(compared[a]) * len(compared[b]) for a, b in self.ends])
        starts = np.cumsum(counts) - counts
        mean = np.add.reduceat(by_pair, starts) / counts[:, None]
        best = np.maximum.reduceat(by_pair, starts)

        ends = Pairs(*np.array(self.ends).T)
        # A link is less likely if one of its groups has a better one.
        best_of_group = np.full(len(self.groups), -np.inf)
        for side in ends:
            np.maximum.at(best_of_group, side, mean[:, 0])
        languages = [set(morphemes.language[group].tolist()) for group in self.groups]
        language_count = np.array(list(map(len, languages)))
        shared_languages = np.array([len(languages[a] & languages[b]) for a, b in self.ends])
        measures = [
            mean,
            best,
            *(score - mean[:, 0] for score in ends.in_order(best_of_group)),
            *ends.in_order(1 / language_count),
            shared_languages / ends.in_order(language_count)[0],
            [not self._concepts[a].isdisjoint(self._concepts[b]) for a, b in self.ends],
            ends.first < self.set_count,
        ]
        return np.column_stack(measures).astype(np.float32)


def _spread(group: np.ndarray, most: int) -> np.ndarray:
    """At most so many members, evenly spaced, and so of as many languages as may be."""
    return group if len(group) <= most else group[np.arange(most) * len(group) // most]
