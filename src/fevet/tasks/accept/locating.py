"""Finding the set that a row was about, though the data may have been sorted or renumbered."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import CognateSet, Corpus
from fevet.io.text import tidy_id
from fevet.phonology.notation import Word, composed, normalise


class Reference(NamedTuple):
    """What a row of a sheet or of a table of matches says about its set."""

    set_id: str
    concept: str
    gloss: str
    #: Languages with their words, written without spaces.
    witnesses: Sequence[tuple[str, str]]
    predicted: Word


def _witness_key(language: str, word: str) -> tuple[str, str]:
    return composed(language), normalise(re.sub("[()-]", "", word))


class SetFinder:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._sets_by_word: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._sets_by_concept: dict[str, set[int]] = defaultdict(set)
        for number, cognates in enumerate(corpus.sets):
            for form in cognates.forms:
                # Sheets of earlier releases cite only the compared sounds.
                spelled = "".join(sound.rpartition("/")[2] for sound in corpus.spelled(form))
                for word in (corpus.cited(form), spelled, "".join(form.sounds)):
                    self._sets_by_word[_witness_key(form.language, word)].add(number)
                for name in (form.concept, corpus.gloss(form.concept)):
                    self._sets_by_concept[composed(name)].add(number)

    def find(self, row: Reference) -> CognateSet | None:
        """The set, or None if no set is plainly the one."""
        names = {composed(tidy_id(row.concept)), composed(row.gloss)} - {""}
        of_concept = set().union(*(self._sets_by_concept.get(name, ()) for name in names))
        if row.witnesses:
            found = self._by_witnesses(row, of_concept)
        else:
            found = self._by_prediction(
                row, of_concept if names else set(range(len(self._corpus.sets)))
            )
        return self._corpus.sets[found[0]] if len(found) == 1 else None

    def _has_id(self, number: int, row: Reference) -> bool:
        return self._corpus.sets[number].id == tidy_id(row.set_id)

    def _by_witnesses(self, row: Reference, of_concept: set[int]) -> list[int]:
        """The set with most of the words. Its concept, and then its ID, tell equals apart."""
        sets_of_witnesses = [
            self._sets_by_word.get(_witness_key(language, word), set())
            for language, word in row.witnesses
        ]
        counts = Counter(number for numbers in sets_of_witnesses for number in numbers)
        most = max(counts.values(), default=0)
        found = [number for number, count in counts.items() if count == most]
        found = [number for number in found if number in of_concept] or found
        with_id = [number for number in found if self._has_id(number, row)]
        if most == len(row.witnesses):
            return found if len(found) == 1 else with_id
        # A witness may have been corrected. One that is now in a rival set shows a split.
        split = any(
            numbers & of_concept and not numbers >= set(found) for numbers in sets_of_witnesses
        )
        if split or 2 * most < len(row.witnesses):
            return []
        found = found if 2 * most > len(row.witnesses) else with_id
        return [number for number in found if number in of_concept or not of_concept]

    def _by_prediction(self, row: Reference, of_concept: set[int]) -> list[int]:
        """Older blind sheets list no witnesses. Their ID holds if no other set fits better."""

        def distance(number: int) -> float:
            forms = self._corpus.sets[number].forms
            return min(
                (Levenshtein.normalized_distance(f.sounds, row.predicted) for f in forms), default=1
            )

        found = [number for number in of_concept if self._has_id(number, row)]
        rivals = [number for number in of_concept if len(self._corpus.sets[number].witnesses) > 1]
        if row.predicted and len(found) == 1:
            return [] if any(distance(n) < distance(found[0]) for n in rivals) else found
        return found
