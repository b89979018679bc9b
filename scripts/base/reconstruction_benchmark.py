"""Reconstruct families whose proto-forms are hidden, and compare the forms with the experts'.

    python scripts/base/reconstruction_benchmark.py DATA

Up to 500 sets of a family are used. For a decided pattern, the experts' commonest sound stands in
for the linguist. Sets whose proto-forms are given are not scored. A family whose relatives the
shipped weights have seen gets weights that are trained anew without them.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from recipe import datasets
from reconstruction import Family, Trainer, reconstructed

from fevet.corpus.sets import Form
from fevet.report.tables import Table
from fevet.tasks.benchmark.data import ProtoData
from fevet.tasks.evaluate.metrics import score

#: The numbers of decided patterns and of given proto-forms.
HELP = {"No help": (0, 0), "20 patterns": (20, 0), "Ten forms": (0, 10), "Both": (20, 10)}


def benchmark_families(folder: Path) -> Iterator[Family]:
    data = ProtoData(folder / "benchmark")
    for name in data.datasets:
        ancestor, answers = data.ancestor(name, 0.1, 1), data.answers(name, 0.1, 1)
        training = data.training(name, 0.1, 1)
        tested = (
            replace(s, forms=(*s.forms, Form("", ancestor, answers[s.id, ancestor])))
            for s in data.daughters(name, 0.1, 1)
        )
        yield Family.of(replace(training, sets=(*training.sets, *tested)), ancestor)


def measured(
    family: Family, weights: Mapping[str, np.ndarray] | None = None
) -> tuple[list[float], list[tuple[float, bool]]]:
    """The NED with each kind of help and B-cubed without, and each unhelped form's probability."""
    row, claims = [], []
    for decisions, forms in HELP.values():
        found, calibration = reconstructed(family, decisions, forms, weights)
        scores = score([(form.sounds, right) for form, right in found])
        row.append(scores.NED)
        if not decisions and not forms:
            row.append(scores.BC)
            claims = [(x.proposal(calibration).probabilities[0], x.sounds == y) for x, y in found]
    return [*row, *map(fmean, zip(*claims, strict=True))], claims


def calibration_error(claims: Sequence[tuple[float, bool]]) -> float:
    claimed, right = np.array(claims, float).T
    bins = np.minimum(10 * claimed, 9).astype(int)
    return float(np.abs(np.bincount(bins, claimed - right)).sum() / len(claims))


def report(folder: Path, trainer: Trainer) -> str:
    groups = {row.group for row in trainer.listed if row.use == "test"}
    weights = {group: trainer.weights(without=group) for group in sorted(groups)}
    tested = [row for row in trainer.listed if row.use.startswith("test")]
    rows, claims = [], []
    for part in (
        {own.corpus.name: measured(own) for own in benchmark_families(folder)},
        {x.family.ancestor: measured(x.family, weights.get(x.group)) for x in tested},
    ):
        rows += [(name, *row) for name, (row, _) in part.items()]
        rows.append(("Mean", *np.mean([row for row, _ in part.values()], 0).tolist()))
        claims += [claim for _, own in part.values() for claim in own]
    header = ("Family", "No help", "B-cubed", *list(HELP)[1:], "Claimed", "Right")
    table = Table("", "", header, rows).render("pipe")
    return f"{table}\nCalibration error: {calibration_error(claims):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    corpora = [corpus for corpus, _ in datasets(folder, "training", "held-out")]
    print(report(folder, Trainer(folder, corpora)))


if __name__ == "__main__":
    main()
