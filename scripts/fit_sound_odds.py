"""Fit the odds that two sounds correspond, by their features, and write them into the package.

python scripts/fit_sound_odds.py DATA [--output FILE]

DATA holds the training datasets of base/datasets.tsv. Their cognate sets are aligned, and a network
learns to tell two sounds of one column from two that were drawn apart.
"""

import argparse
import logging
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import csr_array
from sklearn.neural_network import MLPClassifier
from training_data import corpora

from fevet.comparison.lexicon import Lexicon
from fevet.comparison.multiple import learn_alignment
from fevet.comparison.rows import Rows
from fevet.corpus.sets import Corpus
from fevet.phonology.features import Sounds
from fevet.phonology.odds import SHIPPED_SOUND_ODDS, pair_inputs

#: Each dataset gives about so many pairs of either kind, whatever its size.
PAIRS = 8000
#: A sound is drawn by its frequency to the power of 1 less this, so that rare ones are learned too.
FLATTENING = 0.25
HIDDEN_UNITS, EPOCHS = 16, 10


def aligned_pairs(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The feature vectors of a dataset's sounds, and how often each two share a column."""
    lexicon = Lexicon(corpus.informative, Sounds())
    rows = Rows(lexicon, [list(cognates.witnesses.values()) for cognates in lexicon.sets])
    cells = learn_alignment(lexicon, rows)[0].cells
    known = np.flatnonzero(lexicon.vectors.any(1))
    counts = csr_array((np.ones(len(cells.sound)), (cells.column, cells.sound)))[:, known]
    # Twenty dialects that agree are far fewer than twenty cases.
    counts = counts.sqrt()
    return lexicon.vectors[known], (counts.T @ counts).toarray() - np.diag(counts.sum(0))


def examples(corpus: Corpus, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """The inputs and labels of pairs that were aligned, and of pairs that chance makes."""
    vectors, aligned = aligned_pairs(corpus)
    aligned = aligned / aligned.sum()
    frequency = aligned.sum(1)
    chance = np.outer(frequency, frequency)
    boost = (frequency + 1 / 300) ** -FLATTENING
    weight = np.outer(boost, boost)
    found = []
    for label, shares in enumerate([chance * weight, aligned * weight]):
        count = int(PAIRS * shares.sum() / (chance * weight).sum())
        drawn = rng.choice(shares.size, count, p=shares.ravel() / shares.sum())
        first, second = np.divmod(drawn, len(vectors))
        inputs = pair_inputs(vectors[first], vectors[second], first == second)
        found.append((inputs, np.full(count, label)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED_SOUND_ODDS)
    args = parser.parse_args()
    logging.getLogger("fevet").setLevel(logging.ERROR)
    rng = np.random.default_rng(0)
    training = corpora(args.data, "training")
    batches = [batch for corpus in training for batch in examples(corpus, rng)]
    inputs, labels = map(np.concatenate, zip(*batches, strict=True))
    network = MLPClassifier(
        [HIDDEN_UNITS], alpha=0.02, batch_size=512, learning_rate_init=0.003, random_state=0
    )
    for _ in range(EPOCHS):
        network.partial_fit(inputs, labels, classes=[0, 1])
    weights = {
        "hidden": network.coefs_[0],
        "hidden_bias": network.intercepts_[0],
        "output": network.coefs_[1].ravel(),
        "output_bias": network.intercepts_[1],
    }
    save_file(weights, args.output)
    print(f"{len(labels):,} pairs from {len(batches) // 2} datasets; loss {network.loss_:.3f}")


if __name__ == "__main__":
    main()
