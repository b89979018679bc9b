"""Tasks from the held-out families, on which the settings are chosen.

python scripts/base/validation.py DATA [--preset default] [--budget X]

prints the mean NED of the preset, and of each of its parts alone.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from recipe import ancestral, datasets

from fevet.corpus.sets import Corpus, Query, Word
from fevet.corpus.splits import hold_out
from fevet.models.fitted import FittedModel
from fevet.models.predictor import Predictor
from fevet.models.predictors.decoder import DecoderPredictor
from fevet.models.training import learn
from fevet.options.settings import Question, Settings
from fevet.report.tables import Table


class Task(NamedTuple):
    kind: str
    training: Corpus
    ancestor: str | None
    items: list[tuple[Query, Word]]

    def model(self, settings: Settings) -> FittedModel:
        """Train on the task as a user would."""
        question = Question(ancestor=self.ancestor)
        return learn(self.training, question, settings.training, settings.runtime)


def score(task: Task, predictor: Predictor) -> float:
    """The mean NED of the task's items."""
    proposals = predictor.propose([query for query, _ in task.items])
    return fmean(
        Levenshtein.normalized_distance(proposal.word, gold)
        for proposal, (_, gold) in zip(proposals, task.items, strict=True)
    )


def task(corpus: Corpus, share: float, languages: int, ancestor: str | None = None) -> Task:
    """Hold out a share of the sets of some languages, and ask for up to 200 of their words."""
    rng = random.Random(f"{corpus.name} {share}")
    others = [id_ for id_ in corpus.languages if id_ != ancestor]
    rng.shuffle(others)
    wanted = [ancestor] if ancestor else []
    split = hold_out(corpus.without(others[languages:]), share, 0, wanted)
    items = split.items(wanted or split.training.compared)
    kind = "proto-forms" if ancestor else "reflexes"
    return Task(kind, split.training, ancestor, rng.sample(items, min(200, len(items))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--preset")
    parser.add_argument("--budget", type=float)
    args = parser.parse_args()
    settings = Settings.of(preset=args.preset, budget=args.budget)
    tasks = [task(corpus, 0.25, 10) for corpus, _ in datasets(args.data, "held-out")]
    tasks += [task(c, share, 7, id_) for c, id_ in ancestral(args.data) for share in (0.3, 0.8)]
    found = defaultdict(list)
    for own in tasks:
        model = own.model(settings)
        parts = {
            "the preset": model.predictor,
            "the decoder": DecoderPredictor(model.correspondences, model.calibration),
            "the Transformer": model.network,
        }
        for name, predictor in parts.items():
            if predictor:
                found[own.kind, name].append(score(own, predictor))
    rows = [(*key, fmean(values)) for key, values in found.items()]
    print(Table("", "", ("Task", "Predictor", "NED"), rows).render("pipe"))


if __name__ == "__main__":
    main()
