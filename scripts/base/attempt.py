"""Try other settings of the default preset on the held-out families.

python scripts/base/attempt.py DATA [CHANGES ...]

Each CHANGES is one attempt, as in rows=16,rate=0.001 or members=2. "-" changes nothing.
"""

import argparse
import time
from ast import literal_eval
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from recipe import datasets
from validation import score, task

from fevet.presets import PRESETS, Preset
from fevet.settings import Settings


def changed(preset: Preset, changes: str) -> Preset:
    for change in changes.strip("-").split(","):
        name, _, value = change.partition("=")
        if hasattr(preset.fine_tuning, name):
            schedule = replace(preset.fine_tuning, **{name: literal_eval(value)})
            preset = replace(preset, fine_tuning=schedule)
        elif name:
            preset = replace(preset, **{name: literal_eval(value)})
    return preset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("changes", nargs="*", default=["-"])
    args = parser.parse_args()
    held_out = datasets(args.data, "held-out")
    reflexes = [task(corpus, 0.35, 7, seed=10, most=400) for corpus, _ in held_out[::3]]
    ancestors = [
        task(corpus, 0.6, 7, seed, ancestor)
        for corpus, names in held_out
        for ancestor in names
        for seed in (10, 11)
    ]
    print("Changes\tReflexes\tAncestors\tSeconds")
    for changes in args.changes:
        recipe, start = changed(PRESETS["default"], changes), time.process_time()
        means = [
            f"{fmean(score(t, t.predictor(Settings(), recipe)) for t in tasks):.4f}"
            for tasks in (reflexes, ancestors)
        ]
        print(changes, *means, round(time.process_time() - start), sep="\t", flush=True)


if __name__ == "__main__":
    main()
