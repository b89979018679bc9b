"""The Lexibank datasets, all CC-BY-4.0, that base/datasets.tsv lists."""

import csv
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from fevet.corpus.sets import Corpus
from fevet.io import read

LISTING = Path(__file__).parent / "base" / "datasets.tsv"


def corpora(folder: Path, use: str, left_out: Collection[str] = ()) -> Iterator[Corpus]:
    """Those whose use is "training", or "held-out", each under its folder's name."""
    with LISTING.open(encoding="utf-8") as file:
        paths = [Path(r["Path"]) for r in csv.DictReader(file, delimiter="\t") if r["Use"] == use]
    for path in paths:
        if path.parent.name == "pretraining" and path.name not in left_out:
            yield replace(read(folder / path).corpus, name=path.name)
