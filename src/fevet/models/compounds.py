"""Which morphemes a language's word for a concept has, where cognates are judged by morpheme.

A structure is the keys of a word's sets, in order. The candidates come from the other languages'
words. A conditional logit chooses among them, fitted to the dataset's own words, each left out.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import combinations, permutations
from math import log, log1p
from statistics import fmean
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Corpus, Form

Structure = tuple[str, ...]
#: The words of so many languages are read, and so many morphemes are combined anew.
_WITNESSES, _COMBINED = 12, 4
#: The weights are fitted to so many words, and drawn towards the usual ones with this strength.
_EXAMPLES, _PULL = 800, 1.0
#: A witness's vote grows with its agreement, by this rate.
_SHARPNESS = 12.0


class Traits(NamedTuple):
    """What speaks for a structure. Witnesses count as far as they agree with the language."""

    #: The share of witnesses that have just this structure, and how alike the nearest of them is.
    copied: float = 0
    nearest: float = 0
    #: If the very nearest witness has it: by how much that is nearer than the first to differ.
    lead: float = 0
    #: The summed shares of witnesses for its morphemes, and the shares for those that it lacks.
    included: float = 0
    omitted: float = 0
    length: float = 0
    #: Its morphemes that the language has in other words, and how often it has them there.
    known: float = 0
    productive: float = 0
    #: How often the witnesses use those morphemes that the language is never seen to have.
    foreign: float = 0
    #: Whether the language has the structure for another concept, where a witness has too, or not.
    shared_homonym: float = 0
    homonym: float = 0
    #: Whether no witness has it, and how far its number of sounds is from that of their words.
    novel: float = 0
    misfit: float = 0
    #: The answer that stands for all others, and how much the witnesses vary.
    other: float = 0
    variety: float = 0


_USUAL = np.array(Traits(2, 1, 2, 1, -1, -1.5, 0.5, 0.2, -0.5, 2, -1, -1, -1, 0, 1))


class Chance(NamedTuple):
    probability: float
    #: The same, with a share of what is left over. Unforeseen words are like the witnesses' own.
    weight: float


class Compounds:
    """The words of a dataset as structures."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        parts: dict[tuple[str, str, str], dict[int, str]] = defaultdict(dict)
        #: Each language's forms in each set.
        self.forms: dict[tuple[str, str], list[Form]] = defaultdict(list)
        for cognates in corpus.sets:
            for form in cognates.forms:
                parts[form.concept, form.language, form.id][form.morpheme or 0] = cognates.key
                self.forms[form.language, cognates.key].append(form)
        #: By concept and language: the structure of its first word.
        self.words: dict[str, dict[str, Structure]] = defaultdict(dict)
        self._concepts: dict[tuple[str, Structure], set[str]] = defaultdict(set)
        for (concept, language, _), own in sorted(parts.items()):
            structure = tuple(own[place] for place in sorted(own))
            self.words[concept].setdefault(language, structure)
            self._concepts[language, structure].add(concept)
        self._agreement: dict[str, dict[str, float]] = {}
        self._sizes = {s.key: fmean(len(f.sounds) for f in s.forms) for s in corpus.sets if s.forms}

    def agreement(self, language: str) -> Mapping[str, float]:
        """For each other language, the share of concepts for which both have one structure."""
        if language not in self._agreement:
            same, shared = Counter[str](), Counter[str]()
            for words in (words for words in self.words.values() if language in words):
                shared.update(words.keys())
                same.update(id_ for id_, own in words.items() if own == words[language])
            others = self._corpus.languages
            self._agreement[language] = {x: (same[x] + 1) / (shared[x] + 5) for x in others}
        return self._agreement[language]

    def witnesses(
        self, concept: str, language: str, hidden: Collection[str]
    ) -> dict[str, Structure]:
        """The other languages' words, those that agree most with the language first."""
        words, agreement = self.words.get(concept, {}), self.agreement(language)
        others = (id_ for id_ in words if id_ != language and id_ not in hidden)
        ranked = sorted(others, key=lambda id_: (-agreement[id_], words[id_]))
        return {id_: words[id_] for id_ in ranked[:_WITNESSES]}

    def _uses(self, language: str, key: str, concept: str) -> int:
        """For how many other concepts a language uses a morpheme."""
        return len({form.concept for form in self.forms.get((language, key), ())} - {concept})

    def _candidates(
        self, concept: str, language: str, words: Mapping[str, Structure]
    ) -> tuple[list[Structure], np.ndarray]:
        """The structures, and their traits with those of all others as a last row."""
        agreement = self.agreement(language)
        votes = _softmax(_SHARPNESS * np.array([agreement[id_] for id_ in words])).tolist()
        copied, shares = Counter[Structure](), Counter[str]()
        for own, vote in zip(words.values(), votes, strict=True):
            copied.update({own: vote})
            shares.update(dict.fromkeys(own, vote))
        (closest, first), *_ = words.items()
        rival = max((agreement[id_] for id_, own in words.items() if own != first), default=0)
        best = [key for key, _ in shares.most_common(_COMBINED)]
        parts = (part for own in copied for part in combinations(own, len(own) - 1) if part)
        structures = [*dict.fromkeys([*copied, *parts, *((key,) for key in best)])]
        structures += [pair for pair in permutations(best, 2) if pair not in structures]
        uses = {key: self._uses(language, key, concept) for key in shares}
        abroad = {k: sum(self._uses(id_, k, concept) for id_ in words) / len(words) for k in shares}

        def size(own: Structure) -> float:
            return log(sum(self._sizes[key] for key in own))

        usual = sum(size(own) * share for own, share in copied.items())

        def traits(own: Structure) -> Traits:
            others = self._concepts.get((language, own), set()) - {concept}
            shared = any(self.words[c].get(id_) == words[id_] for c in others for id_ in words)
            included = sum(shares[key] for key in set(own))
            return Traits(
                copied[own],
                max((agreement[id_] for id_ in words if words[id_] == own), default=0),
                agreement[closest] - rival if own == first else 0,
                included,
                sum(share**2 for key, share in shares.items() if key not in own),
                len(own),
                sum(uses[key] > 0 for key in own),
                sum(log1p(uses[key]) for key in own),
                sum(log1p(abroad[key]) for key in own if not uses[key]),
                shared,
                bool(others) and not shared,
                own not in copied,
                abs(size(own) - usual),
            )

        rest = Traits(other=1, variety=1 - max(copied.values()))
        return structures, np.array([*map(traits, structures), rest], float)

    @cached_property
    def _weights(self) -> np.ndarray:
        """By Newton's method."""
        known = [(concept, id_) for concept, words in self.words.items() for id_ in words]
        examples = []
        for concept, id_ in random.Random(0).sample(known, min(_EXAMPLES, len(known))):
            if words := self.witnesses(concept, id_, self._corpus.circular(id_)):
                structures, traits = self._candidates(concept, id_, words)
                right = self.words[concept][id_]
                examples.append((traits, structures.index(right) if right in structures else -1))
        weights = _USUAL.copy()
        for _ in range(8):
            slope, curvature = _PULL * (_USUAL - weights), _PULL * np.eye(len(weights))
            for traits, answer in examples:
                chances = _softmax(traits @ weights)
                centred = traits - chances @ traits
                slope += centred[answer]
                curvature += centred.T * chances @ centred
            step = np.linalg.solve(curvature, slope)
            weights += step / max(1, np.abs(step).max() / 2)
        return weights

    def structures(
        self, concept: str, language: str, words: Mapping[str, Structure]
    ) -> dict[Structure, Chance]:
        """The candidates, given the witnesses' `words`. Some probability is left over."""
        structures, traits = self._candidates(concept, language, words)
        *chances, rest = _softmax(traits @ self._weights).tolist()
        found = zip(structures, chances, traits[:-1, 0].tolist(), strict=True)
        return {own: Chance(chance, chance + rest * copied) for own, chance, copied in found}


def _softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores - np.logaddexp.reduce(scores))
