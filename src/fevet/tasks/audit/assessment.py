"""What speaks against a form: a slip in one sound, or a word that is no cognate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, fsum, log
from operator import mul
from typing import NamedTuple

from fevet.comparison.evidence import Claim
from fevet.phonology.notation import GAP, Word

#: The suspicion of a form that is the expected word is below this, and that of any other above.
_BEYOND_SUSPICION = -10.0
_LEAST_ODDS = 0.01


class Signs(NamedTuple):
    """What may show that a form is wrong."""

    #: The log-odds of a slip in some sound, and of an unrelated word, against a regular reflex.
    slip: float
    unrelated: float
    #: The mean chance of a column's having something else, and of its likeliest sound.
    distance: float
    sureness: float
    #: The logarithm of the number of columns.
    length: float
    #: How unlike the expected one its most suspect wrong sound is, from 0 to 1.
    unlikeness: float
    constant: float = 1.0
    #: The first two once more, by a model of whole words. Only a form on the shortlist has them.
    model_slip: float = 0.0
    model_unrelated: float = 0.0


#: The weights for a slip and for a stranger, without and with a model. They are logistic fits to
#: errors planted in training datasets. `scripts/audit_benchmark.py --fit` makes such a fit.
_SCREENED = (
    Signs(0.23, -0.05, -0.05, 2.63, -1.04, 0.94, -5.81),
    Signs(-0.22, 0.24, -0.02, 0.1, -2.54, 1.76, -0.75),
)
_SCORED = (
    Signs(0.08, 0.0, -0.37, 0.71, -0.35, 0.47, -4.51, 0.38, 0.01),
    Signs(-0.07, 0.13, 1.56, 3.44, -1.53, 1.12, -6.07, -0.51, 0.46),
)


class Difference(NamedTuple):
    """A column in which a form has not what it should. "-" stands for nothing."""

    column: int
    #: How many of the form's sounds come before it.
    position: int
    actual: str
    expected: str
    #: The odds of a slip there, and how common slips of its kind are.
    odds: float
    rate: float
    #: How much likelier the expected sound is, as a logarithm: by the counts, and by a model.
    surprise: float
    model_surprise: float | None = None
    #: Whether the pattern recurs in other sets all the same.
    regular: bool = False

    @property
    def model_odds(self) -> float:
        """The odds of a slip there by a model, or 0 if none has scored it."""
        if self.model_surprise is None:
            return 0
        return self.rate * exp(min(self.model_surprise, 0) if self.regular else self.model_surprise)

    def mended(self, word: Word) -> Word:
        after = self.position + (self.actual != GAP)
        sounds = (*word[: self.position], self.expected, *word[after:])
        return tuple(sound for sound in sounds if sound != GAP) or word


@dataclass(frozen=True)
class Assessment:
    claim: Claim
    #: The most suspect first. There are none if the form is the expected word.
    differences: Sequence[Difference]
    #: What the counts say, before any difference is excused as regular.
    screening: Signs
    #: The log-probability of the word in its language, whatever its cognates, and by a model.
    by_chance: float
    by_model: float | None = None

    @property
    def expected(self) -> Word:
        word = self.claim.form.sounds
        for difference in sorted(self.differences, reverse=True):
            word = difference.mended(word)
        return word

    @property
    def signs(self) -> Signs:
        """A regular difference counts as if its sound were as likely as the expected one."""
        signs, regular = self.screening, [d for d in self.differences if d.regular]
        if self.by_model is None:
            return signs
        columns = exp(signs.length)
        excess = fsum(d.odds * (1 - exp(-d.surprise)) for d in regular) / columns
        odds = fsum(d.model_odds for d in self.differences)
        excused = max([0, *(d.model_surprise or 0 for d in regular)])
        return signs._replace(
            slip=log(max(exp(signs.slip) - excess, 1e-6)),
            unrelated=signs.unrelated - fsum(d.surprise for d in regular),
            model_slip=log(odds / columns + _LEAST_ODDS),
            model_unrelated=self.by_chance - self.by_model - excused,
        )

    @cached_property
    def causes(self) -> tuple[float, float]:
        """The log-odds of a slip, and of a stranger."""
        signs, weights = self.signs, _SCREENED if self.by_model is None else _SCORED
        slip, stranger = (fsum(map(mul, signs, own)) for own in weights)
        return slip, stranger

    @property
    def suspicion(self) -> float:
        if not self.differences:
            return _BEYOND_SUSPICION - 1
        low, high = sorted(self.causes)
        return max(high + log(1 + exp(low - high)), _BEYOND_SUSPICION)
