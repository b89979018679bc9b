"""Rebuild the shipped base model and ranker.

python scripts/base/build.py DATA WORK

DATA holds the datasets that datasets.tsv lists. WORK keeps checkpoints, so that an interrupted
build goes on where it stopped; use a new folder after changing the code.
"""

import argparse
import shutil
from pathlib import Path

import torch
from assessment import assess
from pretrain import pretrain
from ranking import blocks, fit_ranker
from recipe import families
from safetensors.torch import save
from validation import tasks

from fevet.model.storage import SHIPPED_BASE, SHIPPED_RANKER
from fevet.report.tables import render_all
from fevet.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--device", default="auto")
    args = parser.parse_args()
    torch.set_num_threads(1)  # The shipped files were made so; other counts round differently.
    base = args.work / "base.fevet"
    if not base.exists():
        pretrain(args.data, base, args.work / "base", Settings.of(device=args.device))
    settings = Settings.of(base=base, device=args.device)
    data = [b for task in tasks(args.data) for b in blocks(task, settings, args.work / "tasks")]
    SHIPPED_RANKER.write_bytes(save(fit_ranker(data).state_dict()))
    shutil.copyfile(base, SHIPPED_BASE)
    print(render_all(assess(data, families("held-out"), fit_ranker), "pipe"))


if __name__ == "__main__":
    main()
