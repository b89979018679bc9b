"""Fit the ranker, and with it the probabilities, on the held-out families."""

import pickle
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch.nn import functional
from validation import Task

from fevet.corpus.sets import Query, Word
from fevet.correspondences.measures import Measures
from fevet.correspondences.ranker import Ranker, log_softmax_by
from fevet.model.predictors.ranked import RankedPredictor
from fevet.settings import Settings
from fevet.util.progress import progress

_NONSENSE, _THINNED = 0.03, 0.15


class Block(NamedTuple):
    """A batch of shortlists with their answers."""

    dataset: str
    task: str
    measures: Measures
    words: list[list[Word]]
    gold: list[Word]
    #: Which queries are real ones, and not made-up nonsense.
    real: np.ndarray
    #: By candidate: the edit distance to the answer, plain and normalised.
    edits: np.ndarray
    distance: np.ndarray


def _varied(task: Task) -> Iterator[tuple[Query, Word, bool]]:
    """The task's items. Some lose witnesses, and a few have them scrambled into nonsense."""
    lots = random.Random(task.name)
    for query, gold in task.items:
        forms, lot = list(query.cognates.forms), lots.random()
        if lot < _THINNED:
            forms = lots.sample(forms, lots.randint(1, min(3, len(forms))))
        if lot < _NONSENSE:
            sounds = [
                s
                for other, _ in lots.choices(task.items, k=9)
                for s in other.cognates.forms[0].sounds
            ]
            forms = [
                replace(f, sounds=tuple(lots.choices(sounds, k=lots.randint(2, 8)))) for f in forms
            ]
        yield (
            Query(replace(query.cognates, forms=tuple(forms)), query.language),
            gold,
            lot >= _NONSENSE,
        )


def blocks(task: Task, settings: Settings, cache: Path) -> list[Block]:
    """Train on the task as a user would, and collect what the ranker will be shown."""
    path = cache / f"{task.name}.pickle"
    if path.exists():
        return pickle.loads(path.read_bytes())
    model = task.predictor(settings, replace(settings.training.recipe(), check=False)).model
    predictor = RankedPredictor(model, task.training.name, settings.runtime)
    items, found = list(_varied(task)), []
    for target, numbers in predictor.batches([query for query, _, _ in items]):
        queries, gold, real = zip(*(items[i] for i in numbers), strict=True)
        _, words, measures = predictor.shortlist(target, queries)
        pairs = [
            (word, answer) for options, answer in zip(words, gold, strict=True) for word in options
        ]
        found.append(
            Block(
                task.training.name,
                task.name,
                measures,
                words,
                list(gold),
                np.array(real),
                np.array([Levenshtein.distance(*pair) for pair in pairs], dtype=np.float32),
                np.array(
                    [Levenshtein.normalized_distance(*pair) for pair in pairs], dtype=np.float32
                ),
            )
        )
    cache.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(pickle.dumps(found))
    path.with_suffix(".part").rename(path)
    return found


def _loss(ranker: Ranker, block: Block) -> torch.Tensor:
    """Cross-entropy towards the nearest candidates, the expected distance, and the calibration."""
    ranks, listed = ranker(block.measures)
    query, size = torch.from_numpy(block.measures.candidate_query), len(block.gold)
    edits, real = torch.from_numpy(block.edits), torch.from_numpy(block.real)
    present = torch.zeros(size).index_add_(0, query, (edits == 0).float())
    nearest = log_softmax_by(query, -edits * (2 + 20 * present[query]), size).exp()
    weight = (real * (0.4 + 0.6 * present))[query]
    risk = real[query] * ranks.exp() * torch.from_numpy(block.distance)
    calibration = functional.binary_cross_entropy_with_logits(listed, present, reduction="sum")
    return -(weight * nearest * ranks).sum() + 3 * risk.sum() + calibration


def fit_ranker(data: Sequence[Block], epochs: int = 6, seed: int = 0, rate: float = 5e-3) -> Ranker:
    torch.manual_seed(seed)
    ranker, lots, queries_a_step = Ranker(), random.Random(seed), 128
    optimiser = torch.optim.AdamW(ranker.parameters(), rate, weight_decay=0.05, fused=True)
    order = [block for _ in range(epochs) for block in lots.sample(data, len(data))]
    waiting = 0
    with progress("ranker", len(order), "batch") as bar:
        for i, block in enumerate(order):
            (_loss(ranker, block) / queries_a_step).backward()
            waiting += len(block.gold)
            if waiting >= queries_a_step:
                optimiser.param_groups[0]["lr"] = rate * (1 - i / len(order))
                torch.nn.utils.clip_grad_norm_(ranker.parameters(), 2.0)
                optimiser.step()
                optimiser.zero_grad()
                waiting = 0
            bar.update()
    return ranker
