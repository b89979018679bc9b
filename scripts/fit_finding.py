"""Fit the screen and the blend by which fevet.find weighs a word, and write them into the package.

python scripts/fit_finding.py FOLDER [--output FILE]

FOLDER holds the datasets that are named below. Each hidden word is sought twice among the words of
its language: once as they are, and once with the word itself removed. A tenth of the words get
another's sounds glued on, so that parts of words are learned too, and a third of the languages
get invented words, so that large lexicons are.
"""

import argparse
import logging
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from hiding import hidden, invented, without
from safetensors.numpy import save_file

from fevet.io.words import Tokens
from fevet.phonology.notation import Word, to_word
from fevet.tasks.find.lexicon_index import LexiconIndex
from fevet.tasks.find.shortlist import Letters, Shortlist
from fevet.tasks.find.weighing import SHIPPED_BLEND, by_distances, with_scores

DATASETS = """
baf2 bowernpny cals chacolanguages chaconcolumbian chacontukanoan constenlachibchan crossandean
dhakalsouthwesttibetic dunnaslian galuciotupi gerarditupi gravinachadic leeainu leejaponic
lundgrenomagoa mattercariban mcd mixtecansubgrouping oskolskayatungusic ratcliffearabic robinsonap
savelyevturkic sidwellbahnaric sidwellvietic simsrma syrjaenenuralic zhivlovobugrian
"""
WORDS, GLUED, HIDDEN, STEPS, DECAY = 60, 0.1, 16, 600, 1e-4
#: How many invented words each of a dataset's languages gets.
PADDING = (0, 0, 4000)


class Case(NamedTuple):
    inputs: dict[str, np.ndarray]
    right: np.ndarray
    size: int


def glued(words: Sequence[Tokens], rng: random.Random) -> Iterator[Tokens]:
    for word in words:
        if rng.random() >= GLUED:
            yield word
            continue
        mark, other = (("+",) if rng.random() < 0.4 else ()), rng.choice(words)
        before, after = other[: rng.randint(2, 5)] + mark, mark + other[-rng.randint(2, 5) :]
        yield rng.choices([before + word, word + after, before + word + after], [4, 5, 1])[0]


class Padded(LexiconIndex):
    """Invented words stand in for a larger lexicon. They must not teach what is usual."""

    def __init__(self, words: list[Tokens], invented: list[Word]) -> None:
        super().__init__(words + invented)
        self.trigrams = LexiconIndex(words).trigrams


def cases(path: Path) -> Iterator[Case]:
    data, rng = hidden(path, WORDS), random.Random(0)
    predictor, letters = data.job.fitted.predictor, Letters(data.job.fitted.correspondences.lexicon)
    for (language, own), padding in zip(data.cases.items(), PADDING, strict=False):
        queries, answers = [query for query, _ in own], [f for _, forms in own for f in forms]
        proposals, rest = predictor.propose(queries), without(data.words[language], answers)
        more = invented([to_word(w.tokens) for w in rest], [f.sounds for f in answers], padding)
        for words in (data.words[language], rest):
            index = Padded(list(glued([word.tokens for word in words], rng)), more)
            pieces = list(map(Shortlist(index, letters).of, queries, proposals))
            scores = predictor.score(queries, [list(found) for found in pieces])
            for i, (query, forms) in enumerate(own):
                screen = by_distances(query, proposals[i], pieces[i], index, letters)
                blend = with_scores(screen, list(pieces[i]), scores[i], index)
                true = {n for n, w in enumerate(words) if not without([w], forms)}
                right = [any(at.word in true for at in places) for places in pieces[i].values()]
                yield Case({"screen": screen, "blend": blend}, np.array(right), index.size)


def fitted(stage: str, examples: Sequence[Case]) -> dict[str, np.ndarray]:
    """By maximum likelihood, where a word is there or not with even odds."""
    torch.manual_seed(0)
    pad = torch.nn.utils.rnn.pad_sequence
    x = torch.tensor(np.concatenate([case.inputs[stage] for case in examples])).float()
    right = pad([torch.tensor(case.right) for case in examples], batch_first=True)
    real = pad([torch.ones(len(case.right), dtype=torch.bool) for case in examples], True)
    absent = torch.tensor([[case.size] for case in examples]).log()
    mean, scale = x.mean(0), x.std(0)
    size = x.shape[1]
    shapes = {"hidden": (size, HIDDEN), "hidden_bias": (HIDDEN,), "output": (HIDDEN,)}
    shapes |= {"direct": (size,), "bias": (1,)}
    w = {name: (0.1 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    optimiser, z = torch.optim.Adam(w.values(), 0.03), (x - mean) / scale
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        inner = torch.tanh(z @ w["hidden"] + w["hidden_bias"])
        ratios = z @ w["direct"] + inner @ w["output"] + w["bias"]
        scores = torch.full(real.shape, -1e4).masked_scatter(real, ratios)
        options = torch.cat([scores, absent], 1)
        true = torch.cat([right, ~right.any(1, keepdim=True)], 1)
        loss = (options.logsumexp(1) - options.masked_fill(~true, -1e4).logsumexp(1)).mean()
        loss += DECAY * (w["hidden"].square().sum() + w["output"].square().sum())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():  # The standardising becomes a part of the weights.
        w["hidden"] /= scale[:, None]
        w["direct"] /= scale
        w["hidden_bias"] -= mean @ w["hidden"]
        w["bias"] -= mean @ w["direct"]
    return {f"{stage} {name}": tensor.detach().numpy() for name, tensor in w.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED_BLEND)
    args = parser.parse_args()
    logging.getLogger("fevet").setLevel(logging.ERROR)
    examples = [case for name in DATASETS.split() for case in cases(args.folder / name)]
    save_file(fitted("screen", examples) | fitted("blend", examples), args.output)
    listed = 2 * np.mean([case.right.any() for case in examples])
    print(f"Fitted on {len(examples) // 2} gaps. The shortlist had the word in {listed:.0%}.")


if __name__ == "__main__":
    main()
