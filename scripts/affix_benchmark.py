"""Hide the boundaries and brackets that datasets mark, and see which sounds fevet sets aside.

    python scripts/affix_benchmark.py DATA [DATA ...] [--fit]

The right sounds are those that are set aside with the marks: bracketed ones, and the marked
morphemes that cognates lack. Reconstructed languages are left out. For NED, the words of a fifth
of the sets are predicted: with the marks, with neither marks nor a search, and with the search.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Levenshtein
from sklearn.linear_model import LogisticRegression

from fevet.comparison.dataset import Comparison
from fevet.comparison.endings import Endings, Supported, Traits
from fevet.comparison.unmatched import support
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


def examples(corpus: Corpus) -> Iterator[tuple[Traits, bool]]:
    """Each recurring tail, and whether the author marks it off in a third of its words."""
    bare = Comparison.of(replace(unmarked(corpus), affixes=frozenset()), Sounds())
    marked = (form for s in corpus.informative for form in s.witnesses.values())
    words = defaultdict(list)
    for form, shares in zip(marked, support(bare.layout, bare.scoring, ()), strict=True):
        word, length = Supported(form.sounds, shares), len(shares)
        inside = [i in form.bracketed for i in range(length)]
        cuts = {*form.boundaries, *(i for i in range(1, length) if inside[i] != inside[i - 1])}
        words[form.language, "end"].append((word, {length - cut for cut in cuts}))
        words[form.language, "start"].append((word.backwards(), cuts))
    for own in words.values():
        endings = Endings([word for word, _ in own], bare.lexicon.kinds.__getitem__)
        for ending, traits in endings.candidates():
            right = [len(ending) in cuts for word, cuts in own if word.tail() == ending]
            yield traits, 3 * sum(right) >= len(right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--fit", action="store_true", help="print the weights that fit best")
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
    if args.fit:
        traits, labels = zip(*(x for corpus in corpora for x in examples(corpus)), strict=True)
        fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(traits, labels)
        print(fitted.coef_[0].round(2).tolist(), f"from {sum(labels)} of {len(labels)} tails")


if __name__ == "__main__":
    main()
