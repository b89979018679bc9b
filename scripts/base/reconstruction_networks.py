"""Training the two networks of reconstruction: one for spans, and one for patterns' sounds."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from fevet.comparison.clustering import Clustering
from fevet.comparison.lexicon import GAP
from fevet.corpus.sets import Word
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.inputs import Weighed
from fevet.models.reconstruction.weighing import log_chances, span_log_odds
from fevet.util.progress import progress

#: Where no daughter has the ancestor's sound, the nearest candidate is this much right.
NEAREST_CREDIT = 0.5
#: A column without a gap teaches little, so it is drawn only this often.
GAPLESS_WEIGHT = 0.3
STEPS, BATCH_SIZE = 2000, 512


class Recipe(NamedTuple):
    n_hidden: int
    #: The real families' share of the examples that are drawn.
    real_share: float
    #: The inputs are blurred by this share of their spread, so that no family is learned by heart.
    noise: float
    weight_decay: float


SOUND_RECIPE, SPAN_RECIPE = Recipe(48, 0.4, 0.7, 1.0), Recipe(32, 0.15, 0.4, 0.3)


class Examples(NamedTuple):
    """What one family teaches."""

    #: For each pattern: its candidates, and the share of the family's columns that have each.
    inputs: np.ndarray
    present: np.ndarray
    shares: np.ndarray
    #: For each column: its inputs, whether the ancestor has it, and how often to draw it.
    column_inputs: np.ndarray
    inherited: np.ndarray
    column_weights: np.ndarray


def examples(analysis: Analysis, labels: Mapping[int, Word]) -> Examples:
    """`labels` are the ancestor's sounds in every column. The patterns follow its true spans."""
    table, lexicon = analysis.table, analysis.table.lexicon
    column_inputs, kind_shares = analysis.span_model.evidence.inputs(table)
    inherited = np.array([bool(labels[column]) for column in range(len(table.cells))])
    kinds = kind_shares.argmax(1) * inherited
    patterns = Clustering(analysis.mixture, kinds).patterns()
    weighed = Weighed(analysis.mixture, patterns, kinds, analysis.branches)
    candidates = weighed.candidates(lexicon.features)
    counts = np.zeros((len(candidates.sounds), candidates.sounds.shape[1] + 1), np.float32)
    cases = Counter((patterns[column], word) for column, word in labels.items() if word)
    for (pattern, word), count in cases.items():
        sounds, present = candidates.sounds[pattern], candidates.present[pattern]
        right = [lexicon.sounds[x] in word for x in sounds] & present
        if right.any():
            counts[pattern, right.argmax()] += count
        else:
            distance = np.min([lexicon.distance[lexicon.number(x), sounds] for x in word], 0)
            counts[pattern, np.where(present, distance, np.inf).argmin()] += NEAREST_CREDIT * count
            counts[pattern, -1] += (1 - NEAREST_CREDIT) * count
    used = counts.any(1)
    return Examples(
        candidates.stacked()[used],
        candidates.present[used],
        counts[used] / counts.sum(),
        column_inputs,
        inherited.astype(np.float32),
        np.where((table.cells == GAP).any(1), 1, GAPLESS_WEIGHT) / len(inherited),
    )


def _first_weights(shapes: Mapping[str, tuple[int, int]]) -> dict[str, torch.Tensor]:
    return {name: 0.3 * torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}


def _family_weights(sizes: Sequence[int], n_made_up: int, recipe: Recipe) -> torch.Tensor:
    """The weight of each example's family. The made-up families come first in `sizes`."""
    n_real = len(sizes) - n_made_up
    shares = [(1 - recipe.real_share) / n_made_up] * n_made_up
    shares += [recipe.real_share / n_real] * n_real
    return torch.tensor(np.repeat(shares, sizes))


def _fit(
    weights: Mapping[str, torch.Tensor],
    loss: Callable[[torch.Tensor], torch.Tensor],
    odds: torch.Tensor,
    recipe: Recipe,
) -> None:
    """Lower the `loss` of batches of examples, which are drawn by their `odds`."""
    parameters = [x.requires_grad_() for x in weights.values()]
    optimiser = torch.optim.AdamW(parameters, weight_decay=recipe.weight_decay)
    batches = torch.multinomial(odds, STEPS * BATCH_SIZE, replacement=True).reshape(STEPS, -1)
    with progress("weighing", STEPS, "step") as bar:
        for step, rows in enumerate(batches):
            optimiser.param_groups[0]["lr"] = 6e-3 * min((step + 1) / 50, 1 - step / STEPS)
            loss(rows).backward()
            optimiser.step()
            optimiser.zero_grad()
            bar.update()


def _joined(families: Sequence[Examples], *fields: str) -> list[torch.Tensor]:
    return [torch.from_numpy(np.concatenate([getattr(x, y) for x in families])) for y in fields]


def train_sounds(
    families: Sequence[Examples], n_made_up: int, recipe: Recipe = SOUND_RECIPE
) -> dict[str, torch.Tensor]:
    inputs, present, shares = _joined(families, "inputs", "present", "shares")
    sizes, spread = shares.sum(1, keepdim=True), inputs[present].std(0)
    width, n_hidden = len(spread), recipe.n_hidden
    weights = _first_weights(
        {
            "hidden": (width, n_hidden),
            "score": (n_hidden, 1),
            "direct": (width, 1),
            "other": (n_hidden, 1),
        }
    )
    weights |= {"hidden+": torch.zeros(n_hidden), "other+": torch.full((1,), -3.0)}

    def loss(rows: torch.Tensor) -> torch.Tensor:
        noise = recipe.noise * spread * torch.randn(BATCH_SIZE, 1, width)
        scores = log_chances(weights, inputs[rows] + noise, present[rows], torch)
        return -(scores * shares[rows] / sizes[rows]).sum(1).mean()

    odds = _family_weights([len(x.shares) for x in families], n_made_up, recipe)
    _fit(weights, loss, odds * sizes[:, 0] ** 0.75, recipe)
    return weights


def train_spans(
    families: Sequence[Examples], n_made_up: int, recipe: Recipe = SPAN_RECIPE
) -> dict[str, torch.Tensor]:
    inputs, inherited, odds = _joined(families, "column_inputs", "inherited", "column_weights")
    mean, spread = inputs.mean(0), inputs.std(0) + 1e-3
    width, n_hidden = len(spread), recipe.n_hidden
    weights = _first_weights(
        {"span hidden": (width, n_hidden), "span score": (n_hidden, 1), "span direct": (width, 1)}
    )
    weights |= {"span hidden+": torch.zeros(n_hidden), "span direct+": torch.zeros(1)}

    def loss(rows: torch.Tensor) -> torch.Tensor:
        standardised = (inputs[rows] - mean) / spread
        noise = recipe.noise * torch.randn(BATCH_SIZE, width)
        log_odds = span_log_odds(weights, standardised + noise, torch)
        return torch.nn.functional.binary_cross_entropy_with_logits(log_odds, inherited[rows])

    odds *= _family_weights([len(x.inherited) for x in families], n_made_up, recipe)
    _fit(weights, loss, odds, recipe)
    # The first layers take over the standardising, so that the network reads plain inputs.
    for name in ("span hidden", "span direct"):
        weights[name] = weights[name] / spread[:, None]
        weights[f"{name}+"] = weights[f"{name}+"] - mean @ weights[name]
    return weights


def train(made_up: Sequence[Examples], real: Sequence[Examples]) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    families = [*made_up, *real]
    weights = train_sounds(families, len(made_up)) | train_spans(families, len(made_up))
    return {name: x.detach().numpy() for name, x in weights.items()}
