"""Hide the boundaries and brackets that datasets mark, and see which sounds fevet sets aside.

    python scripts/affix_benchmark.py DATA [DATA ...]

The right sounds are those that are set aside with the marks: bracketed ones, and the marked
morphemes that cognates lack. Reconstructed languages are left out. For NED, the words of a fifth
of the sets are predicted: with the marks, with neither marks nor a search, and with the search.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus, Query
from fevet.corpus.splits import hold_out
from fevet.io import read
from fevet.models.training import learn
from fevet.options.settings import Question, Training
from fevet.phonology.features import Sounds
from fevet.report.tables import Table


def unmarked(corpus: Corpus) -> Corpus:
    sets = (replace(s, forms=tuple(f.with_sounds(f.sounds) for f in s.forms)) for s in corpus.sets)
    return replace(corpus, sets=tuple(sets))


def aside(corpus: Corpus) -> set[tuple[int, int]]:
    forms = Comparison.of(corpus, Sounds()).rows.forms
    return {(row, position) for row, form in enumerate(forms) for position in form.bracketed}


def distance(corpus: Corpus) -> float:
    split = hold_out(corpus, 0.2, 0)
    queries = [
        Query(s, id_) for s in split.held_out for id_ in s.witnesses if s.witnesses.keys() - {id_}
    ]
    found = learn(split.training, Question(), Training("instant")).predict(queries)
    answers = (query.cognates.witnesses[query.language].sounds for query in queries)
    return fmean(map(Levenshtein.normalized_distance, (p.sounds for p in found), answers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    args = parser.parse_args()
    corpora = [
        corpus.without(corpus.reconstructions) for corpus in (read(p).corpus for p in args.data)
    ]
    rows = []
    for corpus in corpora:
        right, found = aside(corpus), aside(unmarked(corpus))
        hits = len(right & found)
        shares = hits / max(1, len(found)), hits / max(1, len(right))
        variants = corpus, replace(unmarked(corpus), affixes=frozenset()), unmarked(corpus)
        rows.append((corpus.name, len(right), *shares, *map(distance, variants)))
    header = ("Dataset", "Sounds", "Precision", "Recall", "NED: marked", "Flat", "Found")
    print(Table("", "", header, rows).render("pipe"))


if __name__ == "__main__":
    main()
