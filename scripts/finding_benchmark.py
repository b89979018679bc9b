"""How well fevet.find finds hidden words, and how fast.

python scripts/finding_benchmark.py DATA [DATA ...]
python scripts/finding_benchmark.py --speed DATA
"""

import argparse
import logging
import random
import resource
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from hiding import Hidden, hidden, invented, is_right, units, without

import fevet
from fevet.corpus.sets import Query
from fevet.io import read
from fevet.io.lexicons import Headword, words_of
from fevet.io.tables.writing import table_file
from fevet.phonology.distance import distances_between
from fevet.phonology.notation import Word, to_word
from fevet.report.tables import Table
from fevet.tasks.find.gaps import Candidate, candidates

WORDS, SURE, LARGE, GAPS, ENTRIES = 100, 0.8, 3_000, 500, 20_000


def best(data: Hidden, language: str, words: list[Headword], glosses: bool) -> list[Candidate]:
    queries = [query for query, _ in data.cases[language]]
    found = candidates(data.job, queries, {language: words}, glosses)
    by_set = {gap[0].prediction.query.cognates.key: gap[0] for gap in found}
    return [by_set[query.cognates.key] for query in queries]


def nearest(query: Query, pieces: Sequence[tuple[Word, Headword]]) -> tuple[Word, Headword]:
    distances = distances_between([*query.witnesses.values()], [sounds for sounds, _ in pieces])
    return pieces[distances.mean(0).argmin()]


def counts(data: Hidden) -> Counter[str]:
    total = Counter[str]()
    for language, cases in data.cases.items():
        words, answers = data.words[language], [forms for _, forms in cases]
        pieces = [(sounds, word) for word in words for sounds in units(word)]
        total["gaps"] += len(cases)
        total["nearest"] += sum(is_right(*nearest(q, pieces), forms) for q, forms in cases)
        gone = [f for forms in random.Random(0).sample(answers, len(cases) // 2) for f in forms]
        rest = without(words, gone)
        more = invented([to_word(word.tokens) for word in rest], [f.sounds for f in gone], LARGE)
        large = [*rest, *(Headword("", word, "", "") for word in more)]
        for name, index in (("form", words), ("gloss", words), ("half", rest), ("large", large)):
            for c, forms in zip(best(data, language, index, name == "gloss"), answers, strict=True):
                right, sure = is_right(c.sounds, c.word, forms), c.probability > SURE
                total.update({name: right, f"{name} sure": sure, f"{name} both": right and sure})
    return total


def row(name: str, n: Counter[str]) -> Sequence[object]:
    shares = (f"{n[system] / n['gaps']:.0%}" for system in ("nearest", "form", "gloss"))
    fewer = (n["form"] - n["nearest"]) / max(n["gaps"] - n["nearest"], 1)
    sure = (
        f"{n[f'{x} both'] / max(n[f'{x} sure'], 1):.0%} of {n[f'{x} sure']}"
        for x in ("half", "large")
    )
    return name, n["gaps"], *shares, f"{fewer:.0%}", *sure


def speed(path: Path) -> None:
    """The language whose gaps come nearest above GAPS, against a lexicon that is filled up."""
    source = read(path)
    corpus, everyone = source.corpus, words_of(source)
    gaps = {x: sum(x not in s.witnesses for s in corpus.informative) for x in corpus.compared}
    language = min(gaps, key=lambda id_: (gaps[id_] < GAPS, abs(gaps[id_] - GAPS)))
    own = list(dict.fromkeys(to_word(word.tokens) for word in everyone[language]))
    forms = ["".join(word) for word in (*own, *invented(own, [], ENTRIES - len(own)))]
    with TemporaryDirectory() as folder:
        lexicon, table = Path(folder, "lexicon.tsv"), Path(folder, "matches.tsv")
        lexicon.write_bytes(table_file(lexicon, [("Form", "Gloss"), *((x, "") for x in forms)]))
        start, clock = time.process_time(), time.perf_counter()
        found = fevet.find(path, language, lexicon=lexicon, table=table)
    print(
        f"{sum(match.rank == 1 for match in found)} gaps of {language} against {len(forms)} words: "
        f"{time.process_time() - start:.0f} s of CPU, {time.perf_counter() - clock:.0f} s in all, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--speed", action="store_true")
    args = parser.parse_args()
    logging.getLogger("fevet").setLevel(logging.ERROR)
    if args.speed:
        return speed(args.data[0])
    results = {path.stem: counts(hidden(path, WORDS)) for path in args.data}
    results["All"] = sum(results.values(), Counter())
    header = ("Dataset", "Gaps", "Nearest to the witnesses", "By form", "With glosses")
    rows = [row(name, n) for name, n in results.items() if n]
    print(
        Table(
            "", "", (*header, "Fewer misses", f"Right above {SURE}", "In a large lexicon"), rows
        ).render("pipe")
    )


if __name__ == "__main__":
    main()
