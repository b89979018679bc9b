"""A quick look at every form, column by column, by the counts of the other sets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log
from statistics import fmean
from typing import NamedTuple

import numpy as np

from fevet.comparison.dataset import Comparison
from fevet.comparison.evidence import Claim
from fevet.comparison.lexicon import GAP, Lexicon
from fevet.corpus.near_duplicates import near_duplicate_groups
from fevet.corpus.sets import CognateSet, Corpus
from fevet.phonology.trigrams import Trigrams
from fevet.tasks.audit.assessment import Assessment, Difference, Symptoms
from fevet.tasks.audit.expectation import Expectation, Expectations
from fevet.util.progress import progress

#: Leaving out or adding a sound counts as this much rarer than mistyping one, since affixes also
#: change a word's length.
INDEL_RATE = 0.05
#: A slip more often gives a common sound than a rare one. Its rate is this power of the frequency.
FREQUENCY_EXPONENT = 0.25
#: Sounds that differ in this many features count as wholly unlike.
MAX_FEATURE_DISTANCE = 8


class _Cell(NamedTuple):
    """One column of a form. The sounds are places in its language's inventory."""

    position: int
    actual: int
    expected: int
    odds: float
    rate: float
    unlikeness: float
    #: The probabilities of the two sounds.
    of_actual: float
    of_expected: float


def _cells(found: Expectation, lexicon: Lexicon) -> list[_Cell]:
    actual, chances = found.actual, found.probabilities
    right, expected = chances[np.arange(len(actual)), actual], chances.argmax(1)
    others = np.maximum(1 - right, 1e-6)
    mistyped = others - (1 - INDEL_RATE) * chances[:, GAP]
    common = (np.bincount(actual)[actual] / len(actual)) ** FREQUENCY_EXPONENT
    odds = np.maximum(np.where(actual == GAP, INDEL_RATE * others, mistyped), 1e-7) / right
    rate = np.where((actual == GAP) | (expected == GAP), INDEL_RATE, 1) * common
    distance = lexicon.distance[found.inventory[actual], found.inventory[expected]]
    unlike = np.minimum(distance / MAX_FEATURE_DISTANCE, 1)
    values = found.position, actual, expected, odds * common, rate, unlike, right, chances.max(1)
    return list(map(_Cell, *(array.tolist() for array in values)))


def _substitutions(cells: Sequence[_Cell]) -> list[_Cell]:
    """Join a missing sound and an extra sound in adjacent columns into one substitution.

    The alignment often puts a mistyped sound into a column of its own.
    """
    found = list(cells[:1])
    for cell in cells[1:]:
        lacking, extra = sorted((found[-1], cell), key=lambda c: c.actual)
        if lacking.actual == GAP == extra.expected and GAP not in (lacking.expected, extra.actual):
            found[-1] = extra._replace(
                expected=lacking.expected,
                odds=min(lacking.odds, extra.odds) / INDEL_RATE,
                rate=extra.rate / INDEL_RATE,
            )
        else:
            found.append(cell)
    return found


def _assessment(
    claim: Claim, cells: Sequence[_Cell], inventory: Sequence[str], trigrams: Trigrams
) -> Assessment:
    """Assess one form from its columns. Sounds in brackets are not judged."""
    form = claim.form
    outside = [
        c
        for c in cells
        if c.position not in (form.irregular_gaps if c.actual == GAP else form.bracketed)
    ]
    judged = _substitutions(outside or cells)
    differences = [
        Difference(
            column,
            c.position,
            inventory[GAP] if c.actual == GAP else form.sounds[c.position],
            inventory[c.expected],
            c.odds,
            c.rate,
            log(c.of_expected / c.of_actual),
        )
        for column, c in enumerate(judged)
        if c.actual != c.expected
    ]
    word = tuple(form.sounds[c.position] for c in judged if c.actual != GAP)
    _, by_chance = trigrams.by_chance(word)
    wrong = [c for c in judged if GAP != c.actual != c.expected != GAP]
    symptoms = Symptoms(
        slip=log(fmean([c.odds for c in judged])),
        unrelated=by_chance - sum(log(c.of_actual) for c in judged),
        distance=1 - fmean([c.of_actual for c in judged]),
        sureness=fmean([c.of_expected for c in judged]),
        length=log(len(judged)),
        unlikeness=max(wrong, key=lambda c: c.odds).unlikeness if wrong else 0,
    )
    if form.bracketed:
        _, by_chance = trigrams.by_chance(form.sounds)
    return Assessment(claim, sorted(differences, key=lambda d: -d.odds), symptoms, by_chance)


def _assessments(
    expectations: Expectations, found: Expectation, trigrams: Trigrams
) -> Iterator[Assessment]:
    rows, comparison = expectations.layout.rows, expectations.comparison
    cells = _cells(found, comparison.lexicon)
    inventory = [comparison.lexicon.sounds[number] for number in found.inventory]
    ends = np.cumsum(np.bincount(found.form)).tolist()
    spans = map(slice, [0, *ends], ends)
    for row, witnesses, span in zip(found.rows, found.witnesses, spans, strict=True):
        languages = [rows.forms[witness].language for witness in witnesses.tolist()]
        claim = Claim(comparison.sets[rows.set_of[row]], rows.forms[row], languages)
        yield _assessment(claim, cells[span], inventory, trigrams)


def language_models(sets: Sequence[CognateSet]) -> dict[str, Trigrams]:
    """A trigram model of each language. A word that near-duplicate sets repeat counts once."""
    words = defaultdict(set)
    for group, cognates in zip(near_duplicate_groups(sets), sets, strict=True):
        for form in cognates.forms:
            words[form.language].add((group, form.sounds))
    return {language: Trigrams(word for _, word in words[language]) for language in words}


def screen(
    corpus: Corpus,
    comparison: Comparison,
    languages: Sequence[str],
    trigrams: Mapping[str, Trigrams],
) -> list[Assessment]:
    """Assess, by the counts alone, every form of these languages that has witnesses."""
    expectations, assessments = Expectations(comparison), list[Assessment]()
    with progress("auditing", len(languages), "language") as bar:
        for language in languages:
            if found := expectations.of(language, corpus.circular(language)):
                assessments += _assessments(expectations, found, trigrams[language])
            bar.update()
    return assessments
