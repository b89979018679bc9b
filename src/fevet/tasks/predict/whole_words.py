"""Predicting the whole word for a concept, where cognates are judged by morpheme."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from fevet.corpus.predictions import Alternative, Prediction
from fevet.corpus.sets import CognateSet, Corpus, Form, Query, Word
from fevet.models.compounds import Chance, Compounds, Structure
from fevet.models.spelling import ALTERNATIVES, WORTH_SHOWING
from fevet.phonology.distance import least_expected_distance
from fevet.phonology.notation import joined_morphemes

#: The words of so many structures are spelled out, none less probable than this share of the best.
_SPELLED, _LEAST = 8, 0.05


class WordGap(NamedTuple):
    """A concept for which a language has no word, and the other languages' words for it."""

    concept: str
    language: str
    witnesses: Mapping[str, Structure]
    hidden: frozenset[str]


def by_morpheme(corpus: Corpus) -> bool:
    """Whether a dataset judges the morphemes of its words, and some words have several."""
    return any(form.morpheme for cognates in corpus.sets for form in cognates.forms)


class WholeWords:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self.compounds = corpus, Compounds(corpus)
        self._sets = {cognates.key: cognates for cognates in corpus.sets}
        self._complex = {f.id for cognates in corpus.sets for f in cognates.forms if f.morpheme}
        shapes = (Counter(f.sounds for f in own) for own in self.compounds.forms.values())
        pairs = [(n * (n - 1), own.total() - 1, n) for own in shapes for n in own.values()]
        #: How often two occurrences of a morpheme in one language have one shape.
        self._constancy = (sum(x[0] / x[1] for x in pairs if x[1]) + 1.6) / (
            sum(x[2] for x in pairs if x[1]) + 2
        )

    def gaps(
        self, languages: Sequence[str], min_witnesses: int, without: Collection[str] = ()
    ) -> Iterator[WordGap]:
        hidden = {id_: self._corpus.circular(id_).union(without) for id_ in languages}
        for concept in filter(None, self.compounds.words):
            for id_ in (id_ for id_ in languages if (id_, concept) not in self._corpus.filled):
                words = self.compounds.witnesses(concept, id_, hidden[id_])
                if len(words) >= min_witnesses:
                    yield WordGap(concept, id_, words, hidden[id_])

    def is_synonym(self, cognates: CognateSet) -> bool:
        """Whether a set is a second word for its concept, and so is predicted beside the first."""
        first = self.compounds.words.get(cognates.concept, {}).values()
        whole = all(form.id not in self._complex for form in cognates.forms)
        return whole and not any(cognates.key in structure for structure in first)

    def _known(self, query: Query, forms: Sequence[Form], place: int) -> Prediction:
        """A morpheme in the shape that the language gives it, above all at this place in a word."""
        votes: Counter[Word] = Counter()
        for form in forms:
            votes[form.sounds] += 2 if bool(form.morpheme) == bool(place) else 1
        unseen = 1.5 * (1 - self._constancy) / self._constancy
        shapes = [
            Alternative(
                tuple(self._corpus.spelled(forms[0].with_sounds(sounds))),
                count / (votes.total() + unseen),
            )
            for sounds, count in votes.most_common()
        ]
        best = shapes[0]
        sure = tuple(((segment, best.probability),) for segment in best.segments)
        glosses = (self._corpus.gloss(f.concept) for f in forms if f.sounds == best.sounds)
        found = Prediction(query, best.segments, best.probability, tuple(shapes[1:]), sure)
        return replace(found, known_from=tuple(dict.fromkeys(glosses)))

    def _likeliest(self, gap: WordGap) -> dict[Structure, Chance]:
        chances = self.compounds.structures(gap.concept, gap.language, gap.witnesses)
        ranked = sorted(chances.items(), key=lambda item: -item[1].weight)[:_SPELLED]
        return {own: x for own, x in ranked if x.weight >= _LEAST * ranked[0][1].weight}

    def predict(
        self, gaps: Sequence[WordGap], answer: Callable[[Sequence[Query]], list[Prediction]]
    ) -> list[Prediction]:
        """`answer` predicts the morphemes that a language is not known to have."""
        structures = list(map(self._likeliest, gaps))
        queries = {
            (gap.language, key): Query(self._sets[key], gap.language, gap.hidden)
            for gap, own in zip(gaps, structures, strict=True)
            for structure in own
            for key in structure
        }
        new = [name for name in queries if name not in self.compounds.forms]
        predicted = dict(zip(new, answer([queries[name] for name in new]), strict=True))

        def morpheme(name: tuple[str, str], place: int) -> Prediction:
            return predicted.get(name) or self._known(
                queries[name], self.compounds.forms[name], place
            )

        def word(gap: WordGap, structure: Structure, chance: Chance) -> Prediction:
            parts = [morpheme((gap.language, key), i) for i, key in enumerate(structure)]
            return _joined(parts, gap.concept, chance.probability)

        return [
            _chosen([word(gap, *candidate) for candidate in own.items()], own.values())
            for gap, own in zip(gaps, structures, strict=True)
        ]


def _spelled(parts: Sequence[Prediction | Alternative]) -> tuple[str, ...]:
    return tuple(joined_morphemes(part.segments for part in parts))


def _joined(parts: Sequence[Prediction], concept: str, chance: float) -> Prediction:
    """The word of some morphemes, whose structure has this `chance`."""
    probability = chance * prod(part.probability for part in parts)
    others = (
        Alternative(
            _spelled([*parts[:i], other, *parts[i + 1 :]]),
            probability * other.probability / part.probability,
        )
        for i, part in enumerate(parts)
        for other in part.alternatives
    )
    options = [own for part in parts for own in ((("+", 1.0),), *part.sound_alternatives)]
    return Prediction(
        max(parts, key=lambda part: (not part.known_from, len(part.query.witnesses))).query,
        _spelled(parts),
        probability,
        tuple(others),
        tuple(options[1:]),
        tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
        morphemes=tuple(parts),
        meaning=concept,
    )


def _chosen(words: Sequence[Prediction], chances: Iterable[Chance]) -> Prediction:
    """The word that is nearest to the right one on average, with the others as alternatives."""
    candidates = [
        own
        for word in words
        for own in (Alternative(word.segments, word.probability), *word.alternatives)
    ]
    weights = np.array([chance.weight for chance in chances])
    best = words[least_expected_distance([word.sounds for word in words], weights)]
    totals: Counter[tuple[str, ...]] = Counter()
    for own in candidates:
        totals.update({own.segments: own.probability})
    probability = totals.pop(best.segments)
    others = (
        Alternative(*own) for own in totals.most_common(ALTERNATIVES) if own[1] >= WORTH_SHOWING
    )
    return replace(best, probability=probability, alternatives=tuple(others))
