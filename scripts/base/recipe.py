"""The datasets behind the shipped model, as datasets.tsv lists them."""

import csv
from dataclasses import replace
from pathlib import Path

from fevet.corpus.sets import Corpus
from fevet.io import read


def _rows(*uses: str) -> dict[str, dict[str, str]]:
    """The rows for some uses, by the name of the dataset's folder.

    They are "training", "held-out", and "base only" for what overlaps a benchmark's test families.
    """
    with (Path(__file__).parent / "datasets.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["Use"] in uses]
    return {Path(row["Path"].removesuffix("/cognates.tsv")).name: row for row in rows}


def datasets(folder: Path, *uses: str) -> list[tuple[Corpus, list[str]]]:
    """Each corpus with its ancestors."""
    found = []
    for name, row in _rows(*uses).items():
        corpus = replace(read(folder / row["Path"]).corpus, name=name)
        found.append((corpus, [corpus.language(id_) for id_ in row["Ancestors"].split()]))
    return found


def ancestral(folder: Path) -> list[tuple[Corpus, str]]:
    """The held-out corpora with an ancestor, or with an old language that can stand in for one."""
    rows = _rows("held-out")
    return [
        (corpus, id_)
        for corpus, ancestors in datasets(folder, "held-out")
        for id_ in ancestors + rows[corpus.name]["Stand_In"].split()
    ]
