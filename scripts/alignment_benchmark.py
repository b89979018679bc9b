"""Compare multiple alignments with those of experts, beside LingPy's SCA and FeatureScorer.

python scripts/alignment_benchmark.py BDPA_FOLDER DATASET [DATASET ...]

A folder of .msa files counts as one dataset for each family in it. Every system gets the words
without gaps. Columns are the F-score of wholly right columns, pairs that of aligned sounds.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from fevet.comparison.descent import from_ancestor
from fevet.comparison.lexicon import Lexicon
from fevet.comparison.multiple import learn_alignment
from fevet.comparison.rows import Rows
from fevet.corpus.sets import CognateSet, Form
from fevet.io import read
from fevet.phonology.features import Sounds
from fevet.phonology.notation import GAP, columns_of, to_word
from fevet.phonology.scorer import FeatureScorer
from fevet.report.tables import Table
from fevet.util.quiet import import_lingpy, quiet_lingpy

#: For each word of a set, the column of each sound.
Alignment = Sequence[Sequence[int]]


def _form(language: str, row: Sequence[str]) -> Form:
    columns = columns_of(row)
    breaks = (sum(c < i for c in columns) for i, cell in enumerate(row) if cell in "_+")
    boundaries = tuple({at for at in breaks if 0 < at < len(columns)})
    sounds = tuple(to_word([row[column]])[0] for column in columns)
    return Form("", language, sounds, boundaries=boundaries, columns=columns)


def families(path: Path) -> Iterator[list[CognateSet]]:
    """The sets that an expert has aligned."""
    found = defaultdict(list)
    for file in sorted(path.glob("*.msa")):
        family, _, *lines = file.read_text("utf-8").splitlines()
        rows = [
            line.split("\t")
            for line in lines
            if line and not line.startswith(("LOCAL", "SWAPS", "#"))
        ]
        forms = (_form(name.rstrip(". "), row) for name, *row in rows)
        found[family].append(CognateSet(file.stem, tuple(form for form in forms if form.sounds)))
    if not found:
        sets = (
            replace(s, forms=tuple(f for f in s.forms if f.columns)) for s in read(path).corpus.sets
        )
        found[""] = [cognates for cognates in sets if len(cognates.forms) > 1]
    yield from found.values()


def by_fevet(sets: Sequence[CognateSet], ancestors: Sequence[str] = ()) -> list[Alignment]:
    lexicon = Lexicon(sets, Sounds())
    rows = Rows(lexicon, [[replace(form, columns=()) for form in s.forms] for s in sets])
    layout, _ = learn_alignment(lexicon, rows)
    for ancestor in [id_ for id_ in ancestors if id_ in lexicon.languages][:1]:
        layout = from_ancestor(lexicon, layout, ancestor)
    columns = iter(layout.columns.tolist())
    return [[next(columns)[: len(form.sounds)] for form in s.forms] for s in sets]


def by_lingpy(method: str, **keywords: object) -> Callable[[Sequence[CognateSet]], list[Alignment]]:
    def tokens(form: Form) -> list[str]:
        marked = (["+", s] if i in form.boundaries else [s] for i, s in enumerate(form.sounds))
        return [token for own in marked for token in own]

    def aligned(cognates: CognateSet) -> Alignment:
        multiple = import_lingpy().Multiple(list(map(tokens, cognates.forms)))
        getattr(multiple, method)(**keywords)
        return [
            [i for i, x in enumerate(row) if x not in (GAP, "+")] for row in multiple.alm_matrix
        ]

    return lambda sets: list(map(aligned, sets))


def agreement(found: Alignment, gold: Alignment) -> tuple[float, float, bool]:
    """The F-scores of the columns and of the pairs, and whether all is right."""
    sounds = [
        ((word, place), pair)
        for word, rows in enumerate(zip(found, gold, strict=True))
        for place, pair in enumerate(zip(*rows, strict=True))
    ]
    columns, pairs = [], []
    for side in (0, 1):
        members = defaultdict(set)
        for sound, pair in sounds:
            members[pair[side]].add(sound)
        columns.append({frozenset(own) for own in members.values()})
        pairs.append(sum(len(own) * (len(own) - 1) for own in members.values()))
    shared = sum(n * (n - 1) for n in Counter(pair for _, pair in sounds).values())
    same = 2 * len(columns[0] & columns[1]) / (len(columns[0]) + len(columns[1]))
    return same, 2 * shared / sum(pairs) if sum(pairs) else 1, columns[0] == columns[1]


def scores(
    data: Sequence[Sequence[CognateSet]], system: Callable[[Sequence[CognateSet]], list[Alignment]]
) -> list[float]:
    """The means over all sets."""
    found = [
        agreement(alignment, [form.columns for form in cognates.forms])
        for sets in data
        for cognates, alignment in zip(sets, system(sets), strict=True)
    ]
    return [fmean(values) for values in zip(*found, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    systems = {
        "fevet": by_fevet,
        "SCA, progressive": by_lingpy("prog_align"),
        "SCA, library": by_lingpy("lib_align"),
        "FeatureScorer": by_lingpy("prog_align", scoredict=FeatureScorer(), classes=False),
    }
    rows = []
    for path in parser.parse_args().data:
        data = list(families(path))
        ancestors = () if any(path.glob("*.msa")) else read(path).corpus.reconstructions
        systems["fevet"] = partial(by_fevet, ancestors=ancestors)
        with quiet_lingpy():
            rows += [
                (path.name, sum(map(len, data)), x, *scores(data, systems[x])) for x in systems
            ]
    header = ("Data", "Sets", "System", "Columns", "Pairs", "Wholly right")
    print(Table("", "", header, rows).render("pipe"))


if __name__ == "__main__":
    main()
