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
from fevet.tasks.audit.assessment import Assessment, Difference, Signs
from fevet.tasks.audit.expectation import Expectation, Expectations
from fevet.util.progress import progress

#: A sound is left out or added so many times as often as it is mistyped. Affixes do both.
_WRONG_LENGTH = 0.05
#: A slip is likelier to write a common sound than a rare one, by this power of its frequency.
_COMMON = 0.25
#: Sounds that differ in so many features are as unlike as any.
_MOST_UNLIKE = 8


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
    mistyped = others - (1 - _WRONG_LENGTH) * chances[:, GAP]
    common = (np.bincount(actual)[actual] / len(actual)) ** _COMMON
    odds = np.maximum(np.where(actual == GAP, _WRONG_LENGTH * others, mistyped), 1e-7) / right
    rate = np.where((actual == GAP) | (expected == GAP), _WRONG_LENGTH, 1) * common
    distance = lexicon.distance[found.inventory[actual], found.inventory[expected]]
    unlike = np.minimum(distance / _MOST_UNLIKE, 1)
    values = found.position, actual, expected, odds * common, rate, unlike, right, chances.max(1)
    return list(map(_Cell, *(own.tolist() for own in values)))


def _substitutions(cells: Sequence[_Cell]) -> list[_Cell]:
    """A wrong sound often gets a column of its own, beside that of the sound which it replaced."""
    found = list(cells[:1])
    for cell in cells[1:]:
        lacking, extra = sorted((found[-1], cell), key=lambda c: c.actual)
        if lacking.actual == GAP == extra.expected and GAP not in (lacking.expected, extra.actual):
            found[-1] = extra._replace(
                expected=lacking.expected,
                odds=min(lacking.odds, extra.odds) / _WRONG_LENGTH,
                rate=extra.rate / _WRONG_LENGTH,
            )
        else:
            found.append(cell)
    return found


def _assessment(
    claim: Claim, cells: Sequence[_Cell], inventory: Sequence[str], trigrams: Trigrams
) -> Assessment:
    """Sounds in brackets are not judged."""
    form = claim.form
    outside = [c for c in cells if c.actual == GAP or c.position not in form.bracketed]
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
    signs = Signs(
        slip=log(fmean([c.odds for c in judged])),
        unrelated=by_chance - sum(log(c.of_actual) for c in judged),
        distance=1 - fmean([c.of_actual for c in judged]),
        sureness=fmean([c.of_expected for c in judged]),
        length=log(len(judged)),
        unlikeness=max(wrong, key=lambda c: c.odds).unlikeness if wrong else 0,
    )
    if form.bracketed:
        _, by_chance = trigrams.by_chance(form.sounds)
    return Assessment(claim, sorted(differences, key=lambda d: -d.odds), signs, by_chance)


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
    """Of each language's words. One that near-duplicate sets repeat counts once."""
    words = defaultdict(set)
    for group, cognates in zip(near_duplicate_groups(sets), sets, strict=True):
        for form in cognates.forms:
            words[form.language].add((group, form.sounds))
    return {id_: Trigrams(word for _, word in own) for id_, own in words.items()}


def screen(
    corpus: Corpus,
    comparison: Comparison,
    languages: Sequence[str],
    trigrams: Mapping[str, Trigrams],
) -> list[Assessment]:
    """Every form of these languages that has witnesses."""
    expectations, assessments = Expectations(comparison), list[Assessment]()
    with progress("auditing", len(languages), "language") as bar:
        for language in languages:
            if found := expectations.of(language, corpus.circular(language)):
                assessments += _assessments(expectations, found, trigrams[language])
            bar.update()
    return assessments
