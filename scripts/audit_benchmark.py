"""Plant errors in 2% of a dataset's forms, and see how many reach the top tenth of the audit.

python scripts/audit_benchmark.py DATA [DATA ...] [--seeds N ...]
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus, Form
from fevet.io import read
from fevet.io.wordlists.objects import as_rows
from fevet.phonology.features import Sounds, classes
from fevet.report.tables import Table
from fevet.tasks.audit.judges import by_decoder
from fevet.tasks.audit.judging import rank
from fevet.util.quiet import import_lingpy, quiet_lingpy

KINDS = ("wrong set", "typo")
#: A form is known by its set and its ID.
Key = tuple[str, str]


def plant(corpus: Corpus, seed: int) -> tuple[Corpus, dict[Key, str]]:
    """Give forms another word of their language, or another of its sounds of the same class."""
    rng, features = random.Random(seed), Sounds()
    forms = [(cognates.key, form) for cognates in corpus.informative for form in cognates.forms]
    words = defaultdict(list)
    for _, form in forms:
        words[form.language].append(form.sounds)
    planted: dict[Key, str] = {}
    changed: dict[Key, Form] = {}
    for key, form in rng.sample(forms, len(forms)):
        kind, word = KINDS[len(planted) % 2], form.sounds
        options = [other for other in words[form.language] if other != word]
        if kind == "typo":
            at = rng.randrange(len(word))
            sounds = sorted({sound for other in options for sound in other} - {word[at]})
            own, *kinds = classes(features.matrix([word[at], *sounds]))
            options = [
                (*word[:at], s, *word[at + 1 :])
                for s, k in zip(sounds, kinds, strict=True)
                if k == own
            ]
        if options and len(planted) < 0.02 * len(forms):
            planted[key, form.id] = kind
            marks = form if kind == "typo" else Form("", "", ())
            changed[key, form.id] = replace(
                form,
                sounds=rng.choice(options),
                boundaries=marks.boundaries,
                bracketed=marks.bracketed,
                columns=marks.columns,
            )
    sets = (
        replace(s, forms=tuple(changed.get((s.key, f.id), f) for f in s.forms))
        for s in corpus.informative
    )
    return replace(corpus, sets=tuple(sets)), planted


def lingrex_patterns(corpus: Corpus) -> Any:
    """LingRex's correspondence patterns, from LingPy's alignments."""
    rows, numbers = (
        as_rows(replace(corpus, spellings={})),
        {s.key: n for n, s in enumerate(corpus.sets, 1)},
    )
    for row in list(rows.values())[1:]:
        row[3] = numbers[row[3]]
    with quiet_lingpy():
        from lingrex.copar import CoPaR
        from lingrex.util import add_structure

        aligned = import_lingpy().Alignments(rows, ref="cogid", transcription="tokens")
        aligned.align()
        add_structure(aligned, model="cv")
        copar = CoPaR(aligned, ref="cogid", fuzzy=False, transcription="tokens", minrefs=2)
        copar.get_sites()
        copar.cluster_sites()
        copar.sites_to_pattern()
    return copar


def lingrex_ranking(corpus: Corpus) -> list[Key]:
    """Forms by how many of their sounds LingRex's `irregular_patterns` marks.

    Ties go to the form whose sounds stand in the rarest patterns.
    """
    keys = [(cognates.key, form.id) for cognates in corpus.sets for form in cognates.forms]
    copar = lingrex_patterns(corpus)
    with quiet_lingpy():
        copar.irregular_patterns()
        copar.add_patterns(irregular_patterns=True)
    sizes = Counter(site for n in copar for site in {*copar[n, "patterns"]})

    def suspicion(n: int) -> tuple[int, float]:
        sites = [str(site) for site in copar[n, "patterns"]]
        marked = sum("!" in str(sound) for sound in copar[n, "alignment"])
        return marked, sum(1 / max(1, sizes[site]) for site in sites) / max(1, len(sites))

    return [keys[n - 1] for n in sorted(copar, key=suspicion, reverse=True)]


def found(ranking: Sequence[Key], planted: dict[Key, str], size: int) -> list[int]:
    top = Counter(planted.get(key) for key in ranking[: size // 10])
    return [top[kind] for kind in KINDS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument(
        "--without-lingrex", action="store_true", help="which takes most of the time"
    )
    args = parser.parse_args()
    names, counts = [], []
    for path, seed in product(args.data, args.seeds):
        corpus, planted = plant(read(path).corpus, seed)
        size = sum(len(cognates.forms) for cognates in corpus.sets)
        comparison = Comparison.of(corpus, Sounds())
        assessments = rank(corpus, comparison, corpus.compared, [by_decoder(corpus, comparison)])
        ours = [
            (assessment.claim.cognates.key, assessment.claim.form.id) for assessment in assessments
        ]
        names.append(corpus.name)
        counts.append(
            [
                size,
                *found(list(planted), planted, 10 * size),
                *found(ours, planted, size),
                *found([] if args.without_lingrex else lingrex_ranking(corpus), planted, size),
            ]
        )
    counts.append([sum(column) for column in zip(*counts, strict=True)])
    header = [
        "Dataset",
        "Forms",
        *(f"{who}: {kind}" for who in ("planted", "fevet", "LingRex") for kind in KINDS),
    ]
    rows = [(name, *row) for name, row in zip([*names, "all"], counts, strict=True)]
    print(Table("", "", header, rows).render("pipe"))


if __name__ == "__main__":
    main()
