"""Fit the weights by which fevet.audit ranks forms, and write them into the package.

    python scripts/fit_audit.py FOLDER

FOLDER holds the Lexibank datasets that are named below. None of them is in the audit's benchmark.
Errors are planted as in that benchmark, and a logistic regression learns to find each kind.
"""

import argparse
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from audit_benchmark import Key, plant
from sklearn.linear_model import LogisticRegression

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus
from fevet.io import read
from fevet.phonology.features import Sounds
from fevet.tasks.audit.assessment import SHIPPED_WEIGHTS, Assessment, Symptoms, shipped_weights
from fevet.tasks.audit.judges import by_decoder
from fevet.tasks.audit.judging import rank
from fevet.tasks.audit.screening import language_models, screen

DATASETS = """
chaconarawakan chaconbaniwa chaconnorthwestarawakan constenlachibchan dhakalsouthwesttibetic
galuciotupi hsiuhmongmien leeainu lionnetyotonahua lundgrenomagoa mattercariban
pharaocoracholaztecan ratcliffearabic sidwellbahnaric sidwellvietic simsrma syrjaenenuralic
"""
#: The kind of planted error that teaches each cause.
CAUSES = {"slip": "typo", "unrelated": "wrong set"}
#: What speaks against a form, and the kind of error that was planted in it, if any.
Example = tuple[Symptoms, str | None]


class Planted(NamedTuple):
    corpus: Corpus
    comparison: Comparison
    errors: dict[Key, str]

    def error_in(self, assessment: Assessment) -> str | None:
        return self.errors.get((assessment.claim.cognates.key, assessment.claim.form.id))


def planted(path: Path) -> Planted:
    corpus, errors = plant(read(path).corpus, seed=0)
    return Planted(corpus, Comparison.of(corpus, Sounds()), errors)


def screened(data: Planted) -> list[Example]:
    trigrams = language_models(data.comparison.sets)
    found = screen(data.corpus, data.comparison, data.corpus.compared, trigrams)
    return [(form.screening, data.error_in(form)) for form in found if form.differences]


def scored(data: Planted) -> list[Example]:
    judge = by_decoder(data.corpus, data.comparison)
    found = rank(data.corpus, data.comparison, data.corpus.compared, [judge])
    return [(form.symptoms, data.error_in(form)) for form in found if form.by_model is not None]


def fitted(examples: Sequence[Example], kind: str) -> dict[str, float]:
    """The weights that tell forms with this kind of error from those with none."""
    relevant = [(symptoms, error) for symptoms, error in examples if error in (kind, None)]
    regression = LogisticRegression(C=100, fit_intercept=False, max_iter=1000)
    regression.fit([symptoms for symptoms, _ in relevant], [bool(error) for _, error in relevant])
    return dict(zip(Symptoms._fields, regression.coef_[0].round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    logging.getLogger("fevet").setLevel(logging.ERROR)
    datasets = [planted(folder / name) for name in DATASETS.split()]
    weights = {}
    # The first stage's weights choose the forms that the second scores, so they are stored first.
    for stage, examples_of in (("screened", screened), ("scored", scored)):
        examples = [example for data in datasets for example in examples_of(data)]
        weights[stage] = {cause: fitted(examples, kind) for cause, kind in CAUSES.items()}
        stored = weights | {"scored": weights.get("scored", weights["screened"])}
        SHIPPED_WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
        shipped_weights.cache_clear()
        errors = sum(error is not None for _, error in examples)
        print(f"Fitted the stage '{stage}' to {len(examples)} forms, {errors} with an error.")


if __name__ == "__main__":
    main()
