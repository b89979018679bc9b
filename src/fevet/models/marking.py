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
    """For each sound of `source` and for its end, the position in `word` that answers to it."""
    found = [len(word)] * (len(source) + 1)
    for block in Levenshtein.opcodes(source, word):
        for at in range(block.src_start, block.src_end):
            found[at] = min(block.dest_start + at - block.src_start, block.dest_end)
    return found


class Boundaries:
    """A boundary stands where the language's words that start or end alike mostly have one."""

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
        """The witnesses together have one vote, which is not enough by itself."""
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
    """Where a language puts its stress: by naive Bayes over its own words and their cognates."""

    def __init__(self, comparison: Comparison, language: str) -> None:
        self._shape = comparison.lexicon.shape
        #: How often a syllable with some trait is unstressed and stressed.
        self._counts: Counter[tuple[Hashable, bool]] = Counter()
        #: How many words have no mark and a mark, by whether they have several syllables.
        self._marked: Counter[tuple[bool, bool]] = Counter()
        self._on_vowel = 0
        for cognates in comparison.sets if language in comparison.lexicon.stressed else ():
            if form := cognates.witnesses.get(language):
                self._count(form, Query(cognates, language).forms)

    def _count(self, form: Form, witnesses: Mapping[str, Form]) -> None:
        own = syllables(self._shape(form.sounds), form.prosody)
        self._marked[len(own) > 1, bool(form.prosody.primary)] += 1
        for syllable, traits in zip(own, self._traits(form.sounds, own, witnesses), strict=True):
            tonic = syllable.stress == Stress.PRIMARY
            if form.prosody.primary and len(own) > 1:
                self._counts.update((trait, tonic) for trait in traits)
            if tonic and syllable.start < syllable.nucleus:
                self._on_vowel += 1 if syllable.nucleus in form.prosody.primary else -1

    def _traits(
        self, word: Word, own: Sequence[Syllable], witnesses: Mapping[str, Form]
    ) -> Iterator[list[Hashable]]:
        votes = [
            _counterparts(form.sounds, word)[syllable.nucleus]
            for form in witnesses.values()
            for syllable in (syllables(self._shape(form.sounds), form.prosody))
            if syllable.stress == Stress.PRIMARY
        ]
        penult = own[max(0, len(own) - 2)]
        for number, syllable in enumerate(own):
            from_the_end = min(len(own) - number, 4)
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
        own = syllables(self._shape(word))
        if self._marked[len(own) > 1, True] <= self._marked[len(own) > 1, False]:
            return None
        odds = [
            sum(log((self._counts[x, True] + 0.3) / (self._counts[x, False] + 0.5)) for x in traits)
            for traits in self._traits(word, own, witnesses)
        ]
        tonic = own[odds.index(max(odds))]
        return tonic.nucleus if self._on_vowel > 0 else tonic.start


class Marker:
    """One language's habits of marking."""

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

    def marked(self, p: Prediction) -> Prediction:
        segments = self._alternative(Alternative(p.segments, 1, p.sounds), p.query).segments
        alternatives = tuple(self._alternative(other, p.query) for other in p.alternatives)
        if segments == p.segments:
            return replace(p, alternatives=alternatives)
        plain, options = zip(p.segments, p.sound_alternatives, strict=True), []
        for segment in segments:
            old, own = ("+", (("+", 1.0),)) if segment == "+" else next(plain)
            options.append(tuple((segment if x == old else x, share) for x, share in own))
        return replace(
            p, segments=segments, alternatives=alternatives, sound_alternatives=tuple(options)
        )


def marked(predictions: Sequence[Prediction], comparison: Comparison) -> list[Prediction]:
    markers = {id_: Marker(comparison, id_) for id_ in {p.language for p in predictions}}
    return [markers[p.language].marked(p) for p in predictions]
