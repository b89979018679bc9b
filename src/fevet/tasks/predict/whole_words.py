"""Predicting the whole word for a concept, where cognates are judged by morpheme."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from fevet.corpus.predictions import Alternative, Prediction
from fevet.corpus.sets import CognateSet, Corpus, Form, Query, Word
from fevet.models.compounds import Compounds, Structure
from fevet.models.spelling import MAX_ALTERNATIVES, MIN_SHOWN_PROBABILITY
from fevet.phonology.distance import least_expected_distance
from fevet.phonology.notation import joined_morphemes

#: At most this many structures are spelled out for a gap.
MAX_STRUCTURES = 8
#: A structure is passed over if its probability is below this share of the best one's.
MIN_SHARE_OF_BEST = 0.05


class WordGap(NamedTuple):
    """A concept for which a language has no word, and the other languages' words for it."""

    concept: str
    language: str
    witnesses: Mapping[str, Structure]
    hidden: frozenset[str]


def by_morpheme(corpus: Corpus) -> bool:
    """Whether a dataset judges the morphemes of its words, and some words have several."""
    return any(form.morpheme for cognates in corpus.sets for form in cognates.forms)


def _constancy(occurrences: Collection[Sequence[Form]]) -> float:
    """The chance that two occurrences of a morpheme in one language have the same sounds.

    `occurrences` has the forms of each morpheme in each language. Without any, the chance is 0.8.
    """
    alike, total = 1.6, 2
    for forms in occurrences:
        if len(forms) > 1:
            counts = Counter(form.sounds for form in forms).values()
            alike += sum(count * (count - 1) for count in counts) / (len(forms) - 1)
            total += len(forms)
    return alike / total


class WholeWords:
    """Puts a word together from its likeliest morphemes, each known or else predicted."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self.compounds = corpus, Compounds(corpus)
        self._sets = {cognates.key: cognates for cognates in corpus.sets}
        self._compound_ids = {
            f.id for cognates in corpus.sets for f in cognates.forms if f.morpheme
        }
        self._constancy = _constancy(self.compounds.forms.values())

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
        """Whether a set holds only synonyms of its concept, which get a prediction of their own."""
        first = self.compounds.words.get(cognates.concept, {}).values()
        whole = all(form.id not in self._compound_ids for form in cognates.forms)
        return whole and not any(cognates.key in structure for structure in first)

    def _known(self, query: Query, forms: Sequence[Form], place: int) -> Prediction:
        """A morpheme in the shape that it has in the language's other words, its `forms`.

        A form counts twice if it is word-initial like the wanted `place`, or non-initial like it.
        """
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

    def _likeliest(self, gap: WordGap) -> dict[Structure, float]:
        """The structures that are worth spelling out, with their probabilities."""
        probabilities = self.compounds.probabilities(gap.language, gap.witnesses)
        least = MIN_SHARE_OF_BEST * max(probabilities.values())
        ranked = list(probabilities.items())[:MAX_STRUCTURES]
        return {structure: chance for structure, chance in ranked if chance >= least}

    def predict(
        self, gaps: Sequence[WordGap], answer: Callable[[Sequence[Query]], list[Prediction]]
    ) -> list[Prediction]:
        """`answer` predicts the morphemes that a language is not known to have."""
        structures = list(map(self._likeliest, gaps))
        queries = {
            (gap.language, key): Query(self._sets[key], gap.language, gap.hidden)
            for gap, candidates in zip(gaps, structures, strict=True)
            for structure in candidates
            for key in structure
        }
        new = [name for name in queries if name not in self.compounds.forms]
        predicted = dict(zip(new, answer([queries[name] for name in new]), strict=True))

        def morpheme(name: tuple[str, str], place: int) -> Prediction:
            return predicted.get(name) or self._known(
                queries[name], self.compounds.forms[name], place
            )

        def word(gap: WordGap, structure: Structure, chance: float) -> Prediction:
            parts = [morpheme((gap.language, key), i) for i, key in enumerate(structure)]
            return _joined(parts, gap.concept, chance)

        return [
            _chosen([word(gap, *item) for item in candidates.items()], list(candidates.values()))
            for gap, candidates in zip(gaps, structures, strict=True)
        ]


def _spelled(parts: Sequence[Prediction | Alternative]) -> tuple[str, ...]:
    return tuple(joined_morphemes(part.segments for part in parts))


def _joined(parts: Sequence[Prediction], concept: str, chance: float) -> Prediction:
    """Join predicted morphemes into a word. `chance` is the probability of its structure."""
    probability = chance * prod(part.probability for part in parts)
    others = (
        Alternative(
            _spelled([*parts[:i], other, *parts[i + 1 :]]),
            probability * other.probability / part.probability,
        )
        for i, part in enumerate(parts)
        for other in part.alternatives
    )
    options = [sound for part in parts for sound in ((("+", 1.0),), *part.sound_alternatives)]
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


def _chosen(words: Sequence[Prediction], chances: Sequence[float]) -> Prediction:
    """The word that is nearest to the right one on average, with the others as alternatives."""
    best = words[least_expected_distance([word.sounds for word in words], np.array(chances))]
    totals: Counter[tuple[str, ...]] = Counter()
    for word in words:
        for candidate in (Alternative(word.segments, word.probability), *word.alternatives):
            totals.update({candidate.segments: candidate.probability})
    probability = totals.pop(best.segments)
    others = (
        Alternative(segments, total)
        for segments, total in totals.most_common(MAX_ALTERNATIVES)
        if total >= MIN_SHOWN_PROBABILITY
    )
    return replace(best, probability=probability, alternatives=tuple(others))
