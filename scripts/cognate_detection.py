"""FeatureScorer.cluster beside LingPy's SCA, against the cognate judgements of real datasets.

python scripts/cognate_detection.py DATA [DATA ...] [--threshold 0.3]

Each dataset gives up to 8 languages and 150 concepts, drawn by lot. Partial cognates are left out.
"""

import argparse
import random
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from fevet import FeatureScorer
from fevet.io import read
from fevet.report.tables import Table
from fevet.util.quiet import import_lingpy, quiet_lingpy

SCA_THRESHOLD = 0.45


def sample(path: Path) -> dict[int, list[Any]]:
    corpus, rng = read(path).corpus, random.Random(0)
    judged = {
        f.id: (f, n) for n, s in enumerate(corpus.sets, 1) for f in s.forms if f.morpheme is None
    }
    languages, concepts = (
        rng.sample(
            values := sorted({getattr(f, key) for f, _ in judged.values()}), min(most, len(values))
        )
        for key, most in (("language", 8), ("concept", 150))
    )
    rows = (
        [f.language, f.concept, "".join(f.sounds), list(f.sounds), n]
        for f, n in judged.values()
        if f.language in languages and f.concept in concepts
    )
    return dict(enumerate([["doculect", "concept", "ipa", "tokens", "cogid"], *rows]))


def quality(lexstat: Any, column: str) -> tuple[float, float, float]:
    """The shares of one concept's unrelated and related pairs that were joined, and B-cubed F."""
    from lingpy.evaluate.acd import bcubes

    joined: dict[bool, list[bool]] = {True: [], False: []}
    for concept in lexstat.rows:
        for a, b in combinations(lexstat.get_list(row=concept, flat=True), 2):
            joined[lexstat[a, "cogid"] == lexstat[b, "cogid"]].append(
                lexstat[a, column] == lexstat[b, column]
            )
    if not all(joined.values()):
        raise SystemExit("Name datasets whose concepts have both related and unrelated words.")
    return (
        fmean(joined[False]),
        fmean(joined[True]),
        bcubes(lexstat, "cogid", column, pprint=False)[2],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--threshold", type=float, default=0.3)
    args, rows = parser.parse_args(), []
    for path in args.data:
        with quiet_lingpy():
            lexstat = import_lingpy().LexStat(sample(path))
            FeatureScorer().cluster(lexstat, threshold=args.threshold, ref="ours")
            lexstat.cluster(method="sca", threshold=SCA_THRESHOLD, ref="sca")
            pairs = zip(quality(lexstat, "ours"), quality(lexstat, "sca"), strict=True)
        rows.append((path.name, *(value for pair in pairs for value in pair)))
    rows.append(("mean", *(fmean(row[i] for row in rows) for i in range(1, 7))))
    header = [
        f"{what}: {who}"
        for what in ("Unrelated joined", "Cognates joined", "B-cubed F")
        for who in ("fevet", "SCA")
    ]
    print(Table("", "", ["Dataset", *header], rows).render("pipe"))


if __name__ == "__main__":
    main()
