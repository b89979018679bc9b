"""How well `--cognates auto` matches the experts, beside LingPy, and what it costs in predicting.

python scripts/automatic_sets.py DATA [DATA ...]

Each dataset gives up to 10 languages, drawn by lot. B-cubed F compares the sets within each
concept. If the experts judged words, the boundaries are removed, and the peer is LingPy's LexStat.
If they judged morphemes, it is LingPy's Partial. Each peer runs with sound classes alone (SCA) too.

For NED, one word is taken out of each expert set of three or more languages, the rest is judged,
and the instant preset predicts that word from the set that has most of its cognates.
"""

import argparse
import logging
import random
import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from fevet.comparison.cognates.sets import cognate_sets
from fevet.comparison.cognates.words import PlainWord
from fevet.corpus.sets import Corpus, Query
from fevet.io import read
from fevet.options.reading import AUTO, BY_CONCEPT
from fevet.options.settings import Settings
from fevet.phonology.notation import joined_morphemes
from fevet.report.tables import Table
from fevet.tasks.evaluate.metrics import score
from fevet.tasks.setup.opening import open_job
from fevet.util.quiet import import_lingpy, quiet_lingpy

#: Those of List, Greenhill and Gray (2017), and for morphemes of List, Lopez and Bapteste (2016).
WORD_THRESHOLDS, MORPHEME_THRESHOLDS = {"lexstat": 0.6, "sca": 0.45}, {"lexstat": 0.55, "sca": 0.45}


class JudgedWord(NamedTuple):
    word: PlainWord
    #: The experts' set of each of its morphemes.
    sets: tuple[int, ...]


def judged_words(
    corpus: Corpus, languages: int = 10, concepts: int | None = None, seed: int = 0
) -> list[JudgedWord]:
    """The words of some languages and concepts. Whole words that are in two sets are left out."""
    rng = random.Random(seed)
    spoken = [id_ for id_ in corpus.compared if not corpus.is_reconstructed(id_)]
    chosen = rng.sample(spoken, min(languages, len(spoken)))
    judgements = defaultdict(list)
    for number, cognates in enumerate(corpus.sets, 1):
        for form in cognates.forms:
            if form.language in chosen:
                judgements[form.id].append((form, number))
    words = []
    for parts in judgements.values():
        if len(parts) == 1 or all(form.morpheme is not None for form, _ in parts):
            forms, sets = zip(*sorted(parts, key=lambda part: part[0].morpheme or 0), strict=True)
            segments = tuple(joined_morphemes(form.sounds for form in forms))
            words.append(JudgedWord(PlainWord(forms[0].language, forms[0].concept, segments), sets))
    sizes = Counter(word.concept for word, _ in words)
    shared = sorted(concept for concept in sizes if sizes[concept] > 1)
    kept = set(rng.sample(shared, min(concepts, len(shared))) if concepts else sizes)
    return [judged for judged in words if judged.word.concept in kept]


def b_cubed(
    words: Sequence[JudgedWord], found: Sequence[Sequence[Hashable]]
) -> tuple[float, float, float]:
    """Precision, recall and F, given the set that was found for each morpheme."""
    labels = [
        ((word.concept, expert), (word.concept, automatic))
        for (word, expert_sets), automatic_sets in zip(words, found, strict=True)
        for expert, automatic in zip(expert_sets, automatic_sets, strict=True)
    ]
    both = Counter(labels)
    by_experts, by_program = map(Counter, zip(*labels, strict=True))
    precision = fmean(both[label] / by_program[label[1]] for label in labels)
    recall = fmean(both[label] / by_experts[label[0]] for label in labels)
    return precision, recall, 2 * precision * recall / (precision + recall)


def has_morphemes(words: Sequence[JudgedWord]) -> bool:
    return any(len(sets) > 1 for _, sets in words)


def by_fevet(words: Sequence[JudgedWord]) -> Sequence[Sequence[Hashable]]:
    return cognate_sets([word for word, _ in words])


def by_lingpy(method: str, words: Sequence[JudgedWord]) -> Sequence[Sequence[Hashable]]:
    lingpy = import_lingpy()
    from lingpy.compare.partial import Partial

    rows = ([word.language, word.concept, list(word.segments)] for word, _ in words)
    data = dict(enumerate([["doculect", "concept", "tokens"], *rows]))
    numbers = range(1, len(data))
    random.seed(0)
    with quiet_lingpy():
        if not has_morphemes(words):
            lexstat = lingpy.LexStat(data)
            if method == "lexstat":
                lexstat.get_scorer(runs=1000)
            lexstat.cluster(method, threshold=WORD_THRESHOLDS[method], ref="found")
            return [[lexstat[n, "found"]] for n in numbers]
        judged = Partial(data, split_on_tones=False)
        if method == "lexstat":
            judged.get_partial_scorer(runs=1000, split_on_tones=False)
        options = {"cluster_method": "upgma", "split_on_tones": False, "ref": "found"}
        judged.partial_cluster(method, threshold=MORPHEME_THRESHOLDS[method], **options)
        return [judged[n, "found"] for n in numbers]


def held_out(words: Sequence[JudgedWord]) -> list[tuple[PlainWord, list[int], list[int]]]:
    """Each word to predict, the words of its language that go with it, and its cognates."""
    members, rng, found = defaultdict(list), random.Random(0), []
    for n, (_, sets) in enumerate(words):
        members[sets].append(n)
    for cognates in members.values():
        if len({words[n].word.language for n in cognates}) > 2:
            word = words[rng.choice(cognates)].word
            hidden = [n for n in cognates if words[n].word.language == word.language]
            found.append((word, hidden, [n for n in cognates if n not in hidden]))
    return found


def ned(words: Sequence[JudgedWord], cognates: str) -> float:
    items = held_out(words)
    hidden = {n for _, numbers, _ in items for n in numbers}
    data: dict[int, list[object]] = {0: ["doculect", "concept", "tokens", "cogid"]}
    for n, (word, sets) in enumerate(words):
        if n not in hidden:
            data[n + 1] = [word.language, word.concept, list(word.segments), sets[0]]
    job = open_job(data, Settings.of(cognates=cognates, cognate_scope="global", preset="instant"))
    set_of = {int(f.id) - 1: i for i, s in enumerate(job.corpus.sets) for f in s.forms}
    queries = []
    for word, _, witnesses in items:
        fullest = Counter(set_of[n] for n in witnesses).most_common(1)[0][0]
        queries.append(Query(job.corpus.sets[fullest], word.language))
    job.fit()
    pairs = zip(job.answer(queries), items, strict=True)
    return score([(p.sounds, word.segments) for p, (word, _, _) in pairs]).NED


def figures(words: Sequence[JudgedWord]) -> dict[str, float]:
    found = {}
    systems = {"fevet": by_fevet} | {name: partial(by_lingpy, name) for name in WORD_THRESHOLDS}
    for name, system in systems.items():
        started = time.process_time()
        sets = system(words)
        found[f"CPU s, {name}"] = time.process_time() - started
        found[f"F, {name}"] = b_cubed(words, sets)[2]
        if name == "fevet":
            found["Precision"], found["Recall"], _ = b_cubed(words, sets)
    if not has_morphemes(words):
        found |= {f"NED, {sets}": ned(words, sets) for sets in ("cogid", AUTO, BY_CONCEPT)}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    logging.getLogger("fevet").setLevel(logging.ERROR)
    import_lingpy()
    tables = defaultdict(list)
    for path in parser.parse_args().data:
        found = figures(judged_words(read(path).corpus))
        tables[tuple(found)].append((path.name, *found.values()))
    for header, rows in tables.items():
        means = map(fmean, list(zip(*rows, strict=True))[1:])
        print(Table("", "", ["Dataset", *header], [*rows, ("Mean", *means)]).render("pipe"))


if __name__ == "__main__":
    main()
