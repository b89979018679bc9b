"""The datasets behind the shipped model, as datasets.tsv lists them."""

import csv
from dataclasses import replace
from pathlib import Path

from fevet.cognates import Corpus
from fevet.formats import read


def datasets(folder: Path, use: str) -> list[tuple[Corpus, list[str]]]:
    """The corpora for one use, "training" or "held-out", each with its ancestors."""
    with (Path(__file__).parent / "datasets.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["Use"] == use]
    found = []
    for row in rows:
        path = folder / row["Path"]
        corpus = replace(read(path).corpus, name=path.name if path.is_dir() else path.parent.name)
        found.append((corpus, [corpus.language(name) for name in row["Ancestors"].split()]))
    return found
