"""Ways to reconstruct an ancestor that has no forms, on the held-out families.

python scripts/base/zero_shot.py DATA
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Levenshtein
from recipe import ancestral
from validation import Task, score

from fevet.corpus.splits import Split
from fevet.evaluation.baselines import typical_witness
from fevet.model.predictors.formless import FormlessPredictor
from fevet.model.unsupervised import Weights
from fevet.report.tables import Table
from fevet.settings import Settings

WAYS = {
    "the network alone": Weights(1, 0, 0),
    "correspondences alone": Weights(0, 1, 0),
    "both": Weights(daughters=0),
    "the network and nearness to the daughters": Weights(explanation=0),
    "all three (fevet)": Weights(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    settings = Settings()
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for whole, ancestor in ancestral(parser.parse_args().data):
        for seed, daughters in enumerate((14, 5)):
            others = [id_ for id_ in whole.languages if id_ != ancestor]
            random.Random(seed).shuffle(others)
            corpus = whole.without(others[daughters:])
            asked = Split(corpus, tuple(s for s in corpus.sets if len(s.witnesses) > 2))
            task = Task("", corpus.without([ancestor]), ancestor, asked.items([ancestor]))
            found["the most typical daughter"][ancestor].append(
                fmean(Levenshtein.normalized_distance(typical_witness(q), w) for q, w in task.items)
            )
            predictor = task.predictor(settings, settings.training.recipe())
            for way, weights in WAYS.items():
                FormlessPredictor.unsupervised = weights
                found[way][ancestor].append(score(task, predictor))
    means = {way: [*map(fmean, results.values())] for way, results in found.items()}
    rows = [(way, *values, fmean(values)) for way, values in means.items()]
    print(Table("", "", ("NED", *found[next(iter(WAYS))], "Mean"), rows).render("pipe"))


if __name__ == "__main__":
    main()
