"""How well the laws give a daughter's word from the ancestor's, in sets that they have not seen.

python scripts/laws_held_out.py --benchmark DATA/benchmark
python scripts/laws_held_out.py DATA/pretraining/mcd:protomicronesian ...
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Levenshtein
from tabulate import tabulate

from fevet.corpus.sets import CognateSet, Corpus, Form, Query, Word
from fevet.corpus.splits import Split, hold_out
from fevet.io import read
from fevet.laws.descent import Descent
from fevet.laws.reflexes import word_pairs
from fevet.models.training import learn
from fevet.options.settings import Question, Training
from fevet.phonology.features import Sounds
from fevet.tasks.benchmark.data import ProtoData

#: A daughter is measured if it shares so many of the training sets with the ancestor.
LEAST_SETS = 20


def benchmark(folder: Path) -> Iterator[tuple[Split, str]]:
    """The benchmark's own halves, in its first fold."""
    data = ProtoData(folder)
    for family in data.datasets:
        ancestor, answers = data.ancestor(family, 0.5, 1), data.answers(family, 0.5, 1)
        held_out = [
            replace(s, forms=(*s.forms, Form("", ancestor, answers[s.id, ancestor])))
            for s in data.daughters(family, 0.5, 1)
        ]
        yield Split(data.training(family, 0.5, 1), tuple(held_out)), ancestor


def every_fifth(corpus: Corpus) -> Split:
    kept = tuple(cognates for i, cognates in enumerate(corpus.sets) if i % 5)
    return Split(replace(corpus, sets=kept), corpus.sets[::5])


def commonest(descent: Descent, language: str) -> dict[str, Word]:
    """Each sound's commonest reflex."""
    seen: dict[str, Counter[Word]] = defaultdict(Counter)
    pairs = word_pairs(descent.comparison, descent.ancestor, language, descent.inventory)
    for word, reflex, *_ in pairs.values():
        for sound, outcome in zip(word, reflex[1::2], strict=True):
            seen[sound][outcome] += 1
    return {sound: outcomes.most_common(1)[0][0] for sound, outcomes in seen.items()}


def measured(split: Split, ancestor: str, decoder: bool) -> dict[str, float]:
    """The NED of each method, as the mean over the daughters."""
    corpus = replace(split.training, ancestor=ancestor)
    held_out = [s for s in split.held_out if ancestor in s.witnesses]
    bare = [CognateSet(s.id, (s.witnesses[ancestor],)) for s in held_out]
    descent = Descent(replace(corpus, sets=(*corpus.sets, *bare)), ancestor, Sounds())
    model = learn(corpus, Question(), Training("instant")) if decoder else None
    scores = defaultdict(list)
    for language in corpus.languages:
        tested = [i for i, s in enumerate(held_out) if language in s.witnesses]
        shared = sum(language in s.witnesses for s in descent.sets)
        if language == ancestor or shared < LEAST_SETS or not tested:
            continue
        derived = descent.daughter(language).derivations[-len(bare) :]
        table, sources = commonest(descent, language), [derived[i].source for i in tested]
        words = {
            "Copy": sources,
            "Commonest": [sum((table.get(s, (s,)) for s in word), ()) for word in sources],
            "Laws": [derived[i].expected for i in tested],
        }
        if model:
            words["Decoder"] = [
                p.sounds for p in model.predict([Query(bare[i], language) for i in tested])
            ]
        answers = [held_out[i].witnesses[language].sounds for i in tested]
        for method, guesses in words.items():
            scores[method].append(fmean(map(Levenshtein.normalized_distance, guesses, answers)))
    return {method: fmean(values) for method, values in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", metavar="PATH:ANCESTOR", nargs="*")
    parser.add_argument("--fifth", action="store_true", help="hold out every fifth set, not half")
    parser.add_argument("--benchmark", type=Path)
    parser.add_argument("--no-decoder", action="store_true")
    args = parser.parse_args()
    tasks = list(benchmark(args.benchmark)) if args.benchmark else []
    for path, ancestor in (dataset.rsplit(":", 1) for dataset in args.datasets):
        corpus = read(Path(path)).corpus
        split = every_fifth(corpus) if args.fifth else hold_out(corpus, 0.5, 0, [ancestor])
        tasks.append((split, ancestor))
    rows = {s.training.name: measured(s, ancestor, not args.no_decoder) for s, ancestor in tasks}
    methods = list(next(iter(rows.values())))
    rows["Mean"] = mean = {
        method: fmean(row[method] for row in rows.values()) for method in methods
    }
    table = [[name, *row.values()] for name, row in rows.items()]
    print(tabulate(table, ["Family", *methods], "pipe", floatfmt=".3f"))
    if "Decoder" in mean:
        closed = (mean["Commonest"] - mean["Laws"]) / (mean["Commonest"] - mean["Decoder"])
        print(f"\nThe laws close {closed:.0%} of the gap.")


if __name__ == "__main__":
    main()
