"""What speaks against a form: a slip in one sound, or a word that is no cognate."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import exp, fsum, log
from operator import mul
from pathlib import Path
from typing import NamedTuple

from fevet.comparison.evidence import Claim
from fevet.phonology.notation import GAP, Word

#: `scripts/fit_audit.py` writes this file.
SHIPPED_WEIGHTS = Path(__file__).parents[2] / "data" / "audit.json"
#: No form with a difference has a lower suspicion. A form without one is ranked below this.
MIN_SUSPICION = -10.0
#: This is added to odds, so that their logarithm is finite.
MIN_ODDS = 0.01


class Symptoms(NamedTuple):
    """The inputs of the logistic regressions that say whether a form is wrong."""

    #: The log-odds of a slip in some sound, and of an unrelated word, against a regular reflex.
    slip: float
    unrelated: float
    #: Averaged over the columns: the chance of any sound but the form's own, and that of the
    #: likeliest sound.
    distance: float
    sureness: float
    #: The logarithm of the number of columns.
    length: float
    #: How unlike the expected sound the form's most suspect sound is, from 0 to 1.
    unlikeness: float
    constant: float = 1.0
    #: `slip` and `unrelated` by a model of whole words. They are 0 unless it has scored the form.
    model_slip: float = 0.0
    model_unrelated: float = 0.0


@cache
def shipped_weights() -> dict[str, list[Symptoms]]:
    """The weights for a slip and for an unrelated word, at each stage of the audit.

    The stage "screened" has only the counts' evidence, and "scored" also a model's.
    """
    stages = json.loads(SHIPPED_WEIGHTS.read_text("utf-8"))
    return {
        stage: [Symptoms(**causes[cause]) for cause in ("slip", "unrelated")]
        for stage, causes in stages.items()
    }


class Difference(NamedTuple):
    """A column in which a form does not have the expected sound. "-" stands for no sound."""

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
    #: Whether the form's own sound is rare but regular, since other sets have the same pattern.
    regular: bool = False

    @property
    def model_odds(self) -> float:
        """The odds of a slip there by a model, or 0 if none has scored it."""
        if self.model_surprise is None:
            return 0
        return self.rate * exp(min(self.model_surprise, 0) if self.regular else self.model_surprise)

    def mended(self, word: Word) -> Word:
        """The word with the expected sound in this column, unless that would leave no sound."""
        after = self.position + (self.actual != GAP)
        sounds = (*word[: self.position], self.expected, *word[after:])
        return tuple(sound for sound in sounds if sound != GAP) or word


@dataclass(frozen=True)
class Assessment:
    """One form, with its differences from the word that its cognates lead one to expect."""

    claim: Claim
    #: The most suspect comes first. There are none if the form is the expected word.
    differences: Sequence[Difference]
    #: What the counts say, before any difference is excused as regular.
    screening: Symptoms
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
    def symptoms(self) -> Symptoms:
        """A regular difference counts as if its sound were as likely as the expected one."""
        symptoms, regular = self.screening, [d for d in self.differences if d.regular]
        if self.by_model is None:
            return symptoms
        columns = exp(symptoms.length)
        excess = fsum(d.odds * (1 - exp(-d.surprise)) for d in regular) / columns
        odds = fsum(d.model_odds for d in self.differences)
        excused = max([0, *(d.model_surprise or 0 for d in regular)])
        return symptoms._replace(
            slip=log(max(exp(symptoms.slip) - excess, 1e-6)),
            unrelated=symptoms.unrelated - fsum(d.surprise for d in regular),
            model_slip=log(odds / columns + MIN_ODDS),
            model_unrelated=self.by_chance - self.by_model - excused,
        )

    @cached_property
    def causes(self) -> tuple[float, float]:
        """The log-odds that the form has a slip, and that it is an unrelated word."""
        symptoms, stage = self.symptoms, "screened" if self.by_model is None else "scored"
        slip, unrelated = (fsum(map(mul, symptoms, row)) for row in shipped_weights()[stage])
        return slip, unrelated

    @property
    def suspicion(self) -> float:
        """The log-odds that the form is wrong, for either cause."""
        if not self.differences:
            return MIN_SUSPICION - 1
        low, high = sorted(self.causes)
        return max(high + log(1 + exp(low - high)), MIN_SUSPICION)
