"""Scoring a benchmark run as the paper does, beside the published figures."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.flat import read_table
from fevet.models.storage import DATA
from fevet.options.reading import Reading
from fevet.phonology.notation import to_word
from fevet.report.tables import Table
from fevet.tasks.benchmark.data import ProtoData, ReflexData, WikiHanData
from fevet.tasks.benchmark.experiment import PROPORTIONS, Experiment, Part
from fevet.tasks.evaluate.matching import read_predictions
from fevet.tasks.evaluate.metrics import Scores, mean
from fevet.tasks.evaluate.outcomes import Outcome, by_language

Results = Mapping[Part, Sequence[Outcome]]


def own_outcomes(experiment: Experiment, unit: Part) -> list[Outcome]:
    """An item without a prediction counts as wrong."""
    if experiment.task == "reflex":
        answers = ReflexData(experiment.folder).answers(*unit[:2])
    elif experiment.task == "wikihan":
        answers = WikiHanData(experiment.folder).answers()
    else:
        answers = ProtoData(experiment.folder).answers(*unit)
    found = {
        (o.set_id, o.language): o for _, o in read_predictions(experiment.file(unit), Reading())
    }
    return [
        replace(found.get(key) or Outcome(*key, (), ()), gold=gold, family=unit.dataset)
        for key, gold in answers.items()
    ]


def released_outcomes(folder: Path, task: str, unit: Part) -> list[Outcome]:
    """The predictions in `results/predictions` of github.com/TGH-2020/FeVeT."""
    tag = f"{unit.proportion:.2f}" if task == "reflex" else f"{unit.proportion:.1f}_{unit.fold}"
    path = folder / task / unit.dataset / f"s2s_{task}_{tag}_predictions.tsv"
    rows = read_table(path, ("Gold",))
    if rows is None:
        raise FevetError(f"{path} has no column GOLD. Name the author's folder of predictions.")
    return [
        Outcome(
            row.get("COGID", ""),
            row.get("LANGUAGE", unit.dataset),
            to_word(row.get("PREDICTION", row.get("PREDICTIONS", "")).split()),
            to_word(row["GOLD"].split()),
            family=unit.dataset,
        )
        for _, row in rows
    ]


def _published(task: str, condition: str) -> list[tuple[object, ...]]:
    rows = read_table(DATA / "published.tsv", ("System",)) or []
    return [
        (
            condition,
            row["SYSTEM"],
            *(float(row[k]) if row[k] else None for k in ("ED", "NED", "BC", "EXACT")),
        )
        for _, row in rows
        if (row["TASK"], row["PROPORTION"]) == (task, condition)
    ]


def benchmark_tables(results: Results, task: str, zero_shot: bool = False) -> list[Table]:
    """Reflexes are averaged over languages; proto-forms over folds, and then over families."""
    parts: dict[float, dict[str, list[Scores]]] = defaultdict(lambda: defaultdict(list))
    for unit, outcomes in results.items():
        parts[unit.proportion][unit.dataset] += by_language(outcomes).values()
    details: list[tuple[object, ...]] = []
    summary: list[tuple[object, ...]] = []
    for proportion, datasets in sorted(parts.items()):
        condition = "zero-shot" if zero_shot else f"{proportion:g}"
        details += [
            (condition, name, len(scores), *mean(scores)) for name, scores in datasets.items()
        ]
        over_datasets = mean(mean(scores) for scores in datasets.values())
        if task == "reflex":
            languages = [score for scores in datasets.values() for score in scores]
            summary.append((condition, f"this run, {len(languages)} languages", *mean(languages)))
            summary.append((condition, f"this run, {len(datasets)} datasets", *over_datasets))
        else:
            folds = len({unit.fold for unit in results if unit.proportion == proportion})
            families = f" {len(datasets)} families," if task == "proto" else ""
            label = f"this run,{families} {folds} of {PROPORTIONS[task][proportion]} folds"
            summary.append((condition, label, *over_datasets))
        summary += _published(task, condition)
    counted = "Languages" if task == "reflex" else "Folds"
    return [
        Table(
            "datasets", "By dataset", ("Proportion", "Dataset", counted, *Scores._fields), details
        ),
        Table(
            "summary",
            "Beside the published figures",
            ("Proportion", "System", *Scores._fields),
            summary,
        ),
    ]
