"""Tasks from the held-out families, on which every setting is chosen and the ranker is fitted."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from recipe import datasets

from fevet.corpus.sets import Corpus, Query, Word
from fevet.corpus.splits import hold_out
from fevet.model.applied import AppliedModel
from fevet.model.networks import fit_networks
from fevet.presets import Preset
from fevet.settings import Question, Settings


class Task(NamedTuple):
    name: str
    training: Corpus
    ancestor: str | None
    items: list[tuple[Query, Word]]

    def predictor(self, settings: Settings, recipe: Preset) -> AppliedModel:
        """Train on the task as a user would."""
        question = Question(ancestor=self.ancestor)
        ancestors = {(self.training.name, self.ancestor)} if self.ancestor else set()
        model = fit_networks(
            [self.training], recipe, question, settings.training, settings.runtime, ancestors
        )
        return AppliedModel(model, self.training, settings.runtime)


def score(task: Task, predictor: AppliedModel) -> float:
    """The mean NED of the task's items."""
    predictions = predictor.predict([query for query, _ in task.items])
    return fmean(
        Levenshtein.normalized_distance(prediction.sounds, gold)
        for prediction, (_, gold) in zip(predictions, task.items, strict=True)
    )


def task(
    corpus: Corpus,
    share: float,
    languages: int,
    seed: int,
    ancestor: str | None = None,
    most: int = 600,
) -> Task:
    """Hold out a share of the sets of some languages, and ask for their words."""
    lots = random.Random(f"{corpus.name} {seed}")
    others = [id_ for id_ in corpus.languages if id_ != ancestor]
    lots.shuffle(others)
    split = hold_out(
        corpus.without(others[languages:]), share, seed, [ancestor] if ancestor else []
    )
    known = {id_ for cognates in split.training.informative for id_ in cognates.witnesses}
    items = [
        item for item in split.items([ancestor] if ancestor else []) if item[0].language in known
    ]
    name = f"{corpus.name}-{ancestor or 'reflex'}-{share}-{languages}-{seed}"
    training = replace(split.training, name=corpus.name)
    return Task(name, training, ancestor, lots.sample(items, min(most, len(items))))


def tasks(folder: Path) -> Iterator[Task]:
    """Much and little training data, many and few languages, reflexes and ancestors."""
    for corpus, ancestors in datasets(folder, "held-out"):
        # Larger datasets have more to teach the ranker.
        most = min(2000, sum(len(cognates.witnesses) for cognates in corpus.informative) // 3)
        for seed, (share, languages) in enumerate([(0.25, 16), (0.5, 7), (0.8, 10), (0.35, 4)]):
            yield task(corpus, share, languages, seed, most=most)
        for ancestor in ancestors:
            for seed, share in enumerate([0.3, 0.5, 0.5, 0.8, 0.8, 0.9]):
                yield task(corpus, share, (14, 5)[seed % 2], seed, ancestor)
