"""How well `--cognates auto` matches the experts, and what its sets cost in predicting.

python scripts/automatic_sets.py DATA [DATA ...]

Each dataset gives up to 10 languages, drawn by lot, and their words that are in one set. B-cubed F
compares the sets within each concept. For NED, one word is taken out of each expert set of three or
more languages, the rest is judged, and the instant preset predicts that word from the set that
has most of its cognates.
"""

import argparse
import logging
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from fevet.corpus.sets import Form, Query
from fevet.io import read
from fevet.options.reading import AUTO, BY_CONCEPT
from fevet.options.settings import Settings
from fevet.report.tables import Table
from fevet.tasks.evaluate.metrics import score
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job

LANGUAGES = 10
#: The words by a number, each with that of its expert set.
Words = dict[int, tuple[Form, int]]


def sample(path: Path) -> Words:
    corpus = read(path).corpus
    spoken = [id_ for id_ in corpus.compared if not corpus.is_reconstructed(id_)]
    languages = random.Random(0).sample(spoken, min(LANGUAGES, len(spoken)))
    times = Counter(form.id for cognates in corpus.sets for form in cognates.forms)
    words = (
        (form, n)
        for n, cognates in enumerate(corpus.sets, 1)
        for form in cognates.forms
        if form.language in languages and times[form.id] == 1
    )
    return dict(enumerate(words, 1))


def job_of(words: Words, cognates: str) -> tuple[Job, dict[int, int]]:
    """The job, and the position of each word's set in it."""
    rows = {n: [f.language, f.concept, list(f.sounds), expert] for n, (f, expert) in words.items()}
    data = {0: ["doculect", "concept", "tokens", "cogid"], **rows}
    job = open_job(data, Settings.of(cognates=cognates, cognate_scope="global", preset="instant"))
    return job, {int(f.id): i for i, s in enumerate(job.corpus.sets) for f in s.forms}


def b_cubed(words: Words, found: dict[int, int]) -> tuple[float, float, float]:
    labels = [(f.concept, expert, found.get(n, -n)) for n, (f, expert) in words.items()]
    both = Counter(labels)
    theirs, ours = (Counter((label[0], label[i]) for label in labels) for i in (1, 2))
    precision = fmean(both[c, e, a] / ours[c, a] for c, e, a in labels)
    recall = fmean(both[c, e, a] / theirs[c, e] for c, e, a in labels)
    return precision, recall, 2 * precision * recall / (precision + recall)


def held_out(words: Words) -> list[tuple[Form, list[int], list[int]]]:
    """Each word to predict, the words of its language that go with it, and its cognates."""
    members, rng, found = defaultdict(list), random.Random(0), []
    for n, (_, expert) in words.items():
        members[expert].append(n)
    for own in members.values():
        if len({words[n][0].language for n in own}) > 2:
            form = words[rng.choice(own)][0]
            hidden = [n for n in own if words[n][0].language == form.language]
            found.append((form, hidden, [n for n in own if n not in hidden]))
    return found


def ned(words: Words, cognates: str) -> float:
    items = held_out(words)
    hidden = {n for _, own, _ in items for n in own}
    job, found = job_of({n: word for n, word in words.items() if n not in hidden}, cognates)
    queries = [
        Query(job.corpus.sets[Counter(found[n] for n in rest).most_common(1)[0][0]], form.language)
        for form, _, rest in items
    ]
    job.fit()
    pairs = zip(job.answer(queries), items, strict=True)
    return score([(p.sounds, form.sounds) for p, (form, _, _) in pairs]).NED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    logging.getLogger("fevet").setLevel(logging.ERROR)
    rows: list[Sequence[object]] = []
    figures = []
    for path in parser.parse_args().data:
        job, found = job_of(words := sample(path), AUTO)
        figures.append(
            [*b_cubed(words, found), *(ned(words, c) for c in ("cogid", AUTO, BY_CONCEPT))]
        )
        method = job.source.automatic.partition("(")[2].partition(",")[0]
        rows.append((path.name, len(words), len(held_out(words)), method, *figures[-1]))
    rows.append(("Mean", "", "", "", *map(fmean, zip(*figures, strict=True))))
    header = ["Dataset", "Words", "Predicted", "Method", "Precision", "Recall", "B-cubed F"]
    header += [f"NED, {sets}" for sets in ("expert", "automatic", "by concept")]
    print(Table("", "", header, rows).render("pipe"))


if __name__ == "__main__":
    main()
