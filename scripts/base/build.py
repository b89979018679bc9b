"""Rebuild the shipped weights.

python scripts/base/build.py DATA WORK [--only base|decoder|reconstruction]

DATA holds the datasets that datasets.tsv lists. WORK keeps the base model's checkpoints, so that
an interrupted build goes on where it stopped; use a new folder after changing the code.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import torch
from decoder import first_weights, train
from fingerprints import write_fingerprints
from pretrain import pretrain
from recipe import datasets
from reconstruction import Trainer
from safetensors.numpy import save_file
from safetensors.torch import save

from examples import examples
from fevet.cli.running import keep_freed_memory
from fevet.models.reconstruction.weighing import SHIPPED_WEIGHING
from fevet.models.storage import SHIPPED_BASE, SHIPPED_DECODER
from fevet.options.settings import Settings

#: The examples are held in memory, about 13 GB of them.
STEPS_OF_WRITING, EPOCHS = 1_460_000, 2


def build_base(data: Path, work: Path, device: str) -> None:
    base = work / "base.fevet"
    if not base.exists():
        pretrain(data, base, work / "base", Settings.of(device=device))
    shutil.copyfile(base, SHIPPED_BASE)
    write_fingerprints(data)


def build_decoder(data: Path) -> None:
    """The settings were chosen on the held-out datasets, so these are trained on too."""
    torch.manual_seed(0)
    steps = examples(datasets(data, "training", "held-out"), STEPS_OF_WRITING, seed=0)
    weights = first_weights(steps[0][0])
    train(weights, steps, EPOCHS, seed=0)
    SHIPPED_DECODER.write_bytes(save({name: x.detach() for name, x in weights.items()}))
    # The weighing of matches is fitted to the decoder's probabilities.
    script = Path(__file__).parent.parent / "fit_finding.py"
    subprocess.run([sys.executable, script, data / "pretraining"], check=True)


def build_reconstruction(data: Path) -> None:
    corpora = [corpus for corpus, _ in datasets(data, "training", "held-out")]
    save_file(Trainer.of(data, corpora).weights(), SHIPPED_WEIGHING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "--only", choices=("base", "decoder", "reconstruction"), help="none needs another"
    )
    parser.add_argument("--device", default="auto", help="for the base model")
    args = parser.parse_args()
    keep_freed_memory()
    torch.set_num_threads(1)  # The shipped files were made so; other counts round differently.
    if args.only in (None, "reconstruction"):
        build_reconstruction(args.data)
    if args.only in (None, "decoder"):
        build_decoder(args.data)
    if args.only in (None, "base"):
        build_base(args.data, args.work, args.device)


if __name__ == "__main__":
    main()
