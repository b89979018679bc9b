"""The probability that two morphemes of one concept are cognate, found in a few rounds.

The first round knows only the features of the sounds. Each later one learns the correspondences
from the pairs that the round before found likely, and asks what the concept's other pairs say.
"""

import numpy as np
from scipy.spatial.distance import squareform
from scipy.special import logit

from fevet.comparison.cognates.alignments import Alignments
from fevet.comparison.cognates.correspondences import Correspondences
from fevet.comparison.cognates.networks import weigh
from fevet.comparison.cognates.words import NO_SET, Morphemes, Pairs, members, pairs_within

#: The name of each round's network.
ROUNDS = ("features", "learned once", "learned twice")
#: At most so many pairs of strangers show how alike two languages' words are by chance.
MAX_STRANGERS = 100_000
#: In a mean for two languages, the mean of all languages counts as much as so many pairs.
POOLING = 10


class ConceptPairs:
    """The pairs of morphemes that stand under one concept, and the evidence for their cognacy."""

    def __init__(self, morphemes: Morphemes) -> None:
        self.morphemes = morphemes
        #: The morphemes of each concept that has several.
        self.concepts = [group for group in members(morphemes.concept) if len(group) > 1]
        self.pairs = pairs_within(self.concepts)
        self._aligned = Alignments(morphemes, self.pairs)
        self._strangers = Alignments(morphemes, _strangers(morphemes, self.pairs))
        self._by_features = self._aligned.evidence()

    def cognacy(self) -> np.ndarray:
        """The probability of each pair. Where both morphemes are in known sets, it is 1 or 0."""
        lesser, greater = self.pairs.in_order(self.morphemes.known_set)
        cognacy = None
        for network in ROUNDS:
            estimate = weigh(network, self.evidence(cognacy))
            cognacy = np.where(lesser == NO_SET, estimate, lesser == greater)
        return np.asarray(cognacy)

    def evidence(self, cognacy: np.ndarray | None) -> np.ndarray:
        """[pairs, measures], given the probabilities of the round before, if there was one."""
        if cognacy is None:
            return self._by_features
        learned = Correspondences(self._aligned, cognacy)
        by_correspondences = learned.evidence(self._aligned)
        languages = self.morphemes.language_pair(self.pairs)
        measures = [
            self._by_features,
            by_correspondences,
            self._above_chance(by_correspondences[:, 0], learned),
            cognacy,
            logit(cognacy.clip(0.001, 0.999)),
            _pooled_means(languages, cognacy, languages.max())[languages],
            np.vstack(list(map(self._by_third_words, self.concepts, self.matrices(cognacy)))),
        ]
        return np.column_stack([measure.astype(np.float32) for measure in measures])

    def matrices(self, cognacy: np.ndarray) -> list[np.ndarray]:
        """The probabilities of each concept as a square matrix, with 0 on its diagonal."""
        ends = np.cumsum([len(group) * (len(group) - 1) // 2 for group in self.concepts])
        return list(map(squareform, np.split(cognacy, ends)[:-1]))

    def _above_chance(self, scores: np.ndarray, learned: Correspondences) -> np.ndarray:
        """How far each score is above those of its languages' strangers, in standard deviations."""
        by_chance = self._strangers.score(learned.odds(self._strangers)[1])
        languages = self.morphemes.language_pair(self.pairs)
        of_strangers = self.morphemes.language_pair(self._strangers.pairs)
        mean = _pooled_means(of_strangers, by_chance, languages.max())
        deviations = by_chance - mean[of_strangers]
        variance = _pooled_means(of_strangers, deviations**2, languages.max())
        return (scores - mean[languages]) / np.sqrt(variance[languages] + 1)

    def _by_third_words(self, concept: np.ndarray, cognacy: np.ndarray) -> np.ndarray:
        """What a concept's other pairs say of each pair, given its matrix: [pairs, measures]."""
        pairs = first, second = Pairs(*np.triu_indices(len(concept), 1))
        direct = cognacy[first, second]
        shared_cognates = (cognacy @ cognacy)[first, second]
        fewer, more = (cognates - direct for cognates in pairs.in_order(cognacy.sum(1)))
        # A morpheme with another cognate in the partner's language is less likely to have two.
        language = self.morphemes.language[concept]
        rivals = cognacy @ (language[:, None] == language) - cognacy
        measures = [
            np.full(len(first), direct.mean()),
            np.full(len(first), 1 / len(concept)),
            shared_cognates / (fewer + 0.5),
            shared_cognates / (more + 0.5),
            fewer / (fewer + 2),
            more / (more + 2),
            *pairs.in_order(cognacy.max(1)),
            np.maximum(rivals[first, second], rivals[second, first]).clip(max=1),
        ]
        return np.array(measures, np.float32).T


def _pooled_means(groups: np.ndarray, values: np.ndarray, last_group: int) -> np.ndarray:
    """The mean of each group, drawn towards the mean of all."""
    sums = np.bincount(groups, values, last_group + 1) + POOLING * values.mean()
    return sums / (np.bincount(groups, minlength=last_group + 1) + POOLING)


def _strangers(morphemes: Morphemes, pairs: Pairs) -> Pairs:
    """Pairs like these, in which the second morpheme is drawn by lot from its language."""
    rng = np.random.default_rng(0)
    chosen = rng.permutation(len(pairs.first))[:MAX_STRANGERS]
    language = morphemes.language[pairs.second[chosen]]
    start = np.searchsorted(morphemes.language, language, "left")
    end = np.searchsorted(morphemes.language, language, "right")
    return Pairs(pairs.first[chosen], rng.integers(start, end))
