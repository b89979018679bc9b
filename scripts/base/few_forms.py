"""Accuracy after a few proto-forms, chosen by fevet or at random, on the held-out families.

python scripts/base/few_forms.py DATA [--seeds 3] [--preset instant]
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from recipe import ancestral
from validation import Task, score

from fevet.corpus.sets import CognateSet, Corpus
from fevet.corpus.splits import hold_out
from fevet.options.settings import Settings
from fevet.report.tables import Table
from fevet.tasks.predict.suggest import most_instructive

COUNTS = (10, 25, 50)
#: So many proto-forms are known before any is chosen.
START = 5


def knowing(corpus: Corpus, ancestor: str, known: list[CognateSet]) -> Corpus:
    """All the daughters' words, and only these sets' proto-forms."""
    keys = {cognates.key for cognates in known}
    return replace(
        corpus, sets=tuple(s if s.key in keys else s.without([ancestor]) for s in corpus.sets)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--preset", default="instant")
    args = parser.parse_args()
    settings, found = Settings.of(preset=args.preset), defaultdict(list)
    for corpus, ancestor in ancestral(args.data):
        for seed in range(args.seeds):
            split = hold_out(corpus, 0.3, seed, [ancestor])
            items = split.items([ancestor])
            pool = [s for s in split.training.informative if ancestor in s.witnesses]
            random.Random(seed).shuffle(pool)
            start = knowing(corpus, ancestor, pool[:START])
            advised = most_instructive(start, ancestor, pool[START:], max(COUNTS))
            orders = {"random": pool, "chosen": pool[:START] + [s for s, _ in advised]}
            for count in COUNTS:
                for name, order in orders.items():
                    task = Task("", knowing(corpus, ancestor, order[:count]), ancestor, items)
                    distance = score(task, task.model(settings).predictor)
                    for group in (ancestor, "mean"):
                        found[group, name, count].append(distance)
    rows = [
        (group, name, *(fmean(found[group, name, count]) for count in COUNTS))
        for group, name in sorted({key[:2] for key in found}, key=lambda k: (k[0] == "mean", k))
    ]
    print(Table("", "", ("Ancestor", "Sets", *map(str, COUNTS)), rows).render("pipe"))


if __name__ == "__main__":
    main()
