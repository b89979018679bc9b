"""What subtracting a set's counts leaves of it, beside really removing the set.

python scripts/leaving_out.py DATA [DATA ...] [--sets 100]
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from fevet.corpus.near_duplicates import near_duplicate_groups
from fevet.corpus.sets import Corpus, Query
from fevet.io import read
from fevet.models.training import learn
from fevet.options.settings import Question, Runtime, Settings
from fevet.report.tables import Table

HEADER = ("Dataset", "Words", "Same word", "Right, subtracted", "Right, removed", "Probability off")


def comparisons(corpus: Corpus, count: int) -> Iterator[tuple[bool, bool, bool, float]]:
    """For each word of some sets drawn by lot, before any calibration."""
    instant, sets = Settings.of(preset="instant").training, corpus.informative
    whole, groups = learn(corpus, Question(), instant, Runtime()), near_duplicate_groups(sets)
    for i in random.Random(0).sample(range(len(sets)), min(count, len(sets))):
        rest = tuple(s for s, group in zip(sets, groups, strict=True) if group != groups[i])
        removed = learn(replace(corpus, sets=rest), Question(), instant, Runtime())
        queries = [Query(sets[i], language) for language in sets[i].witnesses]
        found = (model.left_out.candidates(queries) for model in (whole, removed))
        for form, a, b in zip(sets[i].witnesses.values(), *found, strict=True):
            first, second = (own.words[own.decoder.argmax()] for own in (a, b))
            off = abs(np.exp(a.decoder.max()) - np.exp(b.decoder.max()))
            yield first == second, first == form.sounds, second == form.sounds, off


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--sets", type=int, default=100)
    args = parser.parse_args()
    found = {path.name: list(comparisons(read(path).corpus, args.sets)) for path in args.data}
    found["All"] = [row for rows in found.values() for row in rows]
    rows = [(name, len(own), *np.mean(own, 0).tolist()) for name, own in found.items()]
    print(Table("", "", HEADER, rows).render("pipe"))


if __name__ == "__main__":
    main()
