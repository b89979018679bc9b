"""Giving a predicted word the boundaries and the stress that its language would write."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import log

from rapidfuzz.distance import Levenshtein

from fevet.comparison.dataset import Comparison
from fevet.corpus.predictions import Alternative, Prediction
from fevet.corpus.sets import Form, Query
from fevet.phonology.notation import Word
from fevet.phonology.prosody import PRIMARY, Stress, Syllable, syllables


def _counterparts(source: Word, word: Word) -> list[int]:
    """For each sound of `source` and for its end, the corresponding position in `word`."""
    found = [len(word)] * (len(source) + 1)
    for block in Levenshtein.opcodes(source, word):
        for at in range(block.src_start, block.src_end):
            found[at] = min(block.dest_start + at - block.src_start, block.dest_end)
    return found


class Boundaries:
    """Predicts a language's morpheme boundaries.

    A word gets one where most of the language's words with the same start, or the same end, have
    one.
    """

    def __init__(self, forms: Sequence[Form]) -> None:
        self._seen: Counter[tuple[bool, Word]] = Counter()
        self._marked: Counter[tuple[bool, Word]] = Counter()
        for form in forms if any(form.boundaries for form in forms) else ():
            for at in range(1, len(form.sounds)):
                self._seen.update(sides := self._sides(form.sounds, at))
                self._marked.update(sides if at in form.boundaries else ())

    @staticmethod
    def _sides(word: Word, at: int) -> list[tuple[bool, Word]]:
        return [(False, word[:at]), (True, word[at:])]

    def of(self, word: Word, witnesses: Sequence[Form]) -> set[int]:
        """The positions of the word's boundaries.

        The witnesses' boundaries together count as one more word, which is never enough by itself.
        """
        votes: Counter[int] = Counter()
        for form in (form for form in witnesses if form.boundaries and self._marked):
            places = _counterparts(form.sounds, word)
            votes.update({places[at] for at in form.boundaries})
        return {
            at
            for at in range(1, len(word))
            for side in self._sides(word, at)
            if self._marked[side]
            and 2 * (self._marked[side] + votes[at] / len(witnesses)) > self._seen[side] + 1
        }


class Accent:
    """Predicts a language's stress, by naive Bayes over its own words and their cognates."""

    def __init__(self, comparison: Comparison, language: str) -> None:
        self._shape = comparison.lexicon.shape
        #: How often a syllable with some trait is unstressed and stressed.
        self._counts: Counter[tuple[Hashable, bool]] = Counter()
        #: How many words have no mark and a mark, by whether they have several syllables.
        self._marked: Counter[tuple[bool, bool]] = Counter()
        #: This is positive if the language mostly writes the mark before the vowel, and not the
        #: onset.
        self._on_vowel = 0
        for cognates in comparison.sets if language in comparison.lexicon.stressed else ():
            if form := cognates.witnesses.get(language):
                self._count(form, Query(cognates, language).forms)

    def _count(self, form: Form, witnesses: Mapping[str, Form]) -> None:
        word_syllables = syllables(self._shape(form.sounds), form.prosody)
        self._marked[len(word_syllables) > 1, bool(form.prosody.primary)] += 1
        for syllable, traits in zip(
            word_syllables, self._traits(form.sounds, word_syllables, witnesses), strict=True
        ):
            tonic = syllable.stress == Stress.PRIMARY
            if form.prosody.primary and len(word_syllables) > 1:
                self._counts.update((trait, tonic) for trait in traits)
            if tonic and syllable.start < syllable.nucleus:
                self._on_vowel += 1 if syllable.nucleus in form.prosody.primary else -1

    def _traits(
        self, word: Word, word_syllables: Sequence[Syllable], witnesses: Mapping[str, Form]
    ) -> Iterator[list[Hashable]]:
        """For each syllable of a word, the traits that may tell whether it is stressed."""
        votes = [
            _counterparts(form.sounds, word)[syllable.nucleus]
            for form in witnesses.values()
            for syllable in (syllables(self._shape(form.sounds), form.prosody))
            if syllable.stress == Stress.PRIMARY
        ]
        penult = word_syllables[max(0, len(word_syllables) - 2)]
        for number, syllable in enumerate(word_syllables):
            from_the_end = min(len(word_syllables) - number, 4)
            share = sum(syllable.start <= at < syllable.end for at in votes) / max(1, len(votes))
            yield [
                ("first", number == 0),
                ("vowel", word[syllable.nucleus]),
                ("ending", from_the_end, word[-1]),
                ("weight", from_the_end, penult.closed, word[penult.nucleus]),
                ("witnesses", round(2 * share) if votes else None),
            ]

    def of(self, word: Word, witnesses: Mapping[str, Form]) -> int | None:
        """The position of the sound that gets the mark, if the language marks such words."""
        word_syllables = syllables(self._shape(word))
        if (
            self._marked[len(word_syllables) > 1, True]
            <= self._marked[len(word_syllables) > 1, False]
        ):
            return None
        odds = [
            sum(log((self._counts[x, True] + 0.3) / (self._counts[x, False] + 0.5)) for x in traits)
            for traits in self._traits(word, word_syllables, witnesses)
        ]
        tonic = word_syllables[odds.index(max(odds))]
        return tonic.nucleus if self._on_vowel > 0 else tonic.start


class Marker:
    """Adds boundaries and stress marks to one language's predictions."""

    def __init__(self, comparison: Comparison, language: str) -> None:
        forms = [form for form in comparison.rows.forms if form.language == language]
        self._boundaries, self._accent = Boundaries(forms), Accent(comparison, language)

    def _marks(self, word: Word, query: Query) -> tuple[set[int], int | None]:
        return self._boundaries.of(word, [*query.forms.values()]), self._accent.of(
            word, query.forms
        )

    def _alternative(self, other: Alternative, query: Query) -> Alternative:
        cuts, tonic = self._marks(other.sounds, query)
        segments: list[str] = []
        for at, segment in enumerate(other.segments):
            if at in cuts:
                segments.append("+")
            segments.append(PRIMARY + segment if at == tonic else segment)
        return replace(other, segments=tuple(segments))

    def marked(self, prediction: Prediction) -> Prediction:
        segments = self._alternative(
            Alternative(prediction.segments, 1, prediction.sounds), prediction.query
        ).segments
        alternatives = tuple(
            self._alternative(other, prediction.query) for other in prediction.alternatives
        )
        if segments == prediction.segments:
            return replace(prediction, alternatives=alternatives)
        plain, options = zip(prediction.segments, prediction.sound_alternatives, strict=True), []
        for segment in segments:
            old, alternatives_here = ("+", (("+", 1.0),)) if segment == "+" else next(plain)
            options.append(
                tuple(
                    (segment if option == old else option, share)
                    for option, share in alternatives_here
                )
            )
        return replace(
            prediction,
            segments=segments,
            alternatives=alternatives,
            sound_alternatives=tuple(options),
        )


def marked(predictions: Sequence[Prediction], comparison: Comparison) -> list[Prediction]:
    markers = {id_: Marker(comparison, id_) for id_ in {p.language for p in predictions}}
    return [markers[p.language].marked(p) for p in predictions]
