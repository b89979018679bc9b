"""How well `fevet.accept` tells a cognate answer from an unrelated one, at each threshold.

python scripts/accept_threshold.py DATA [DATA ...]

Words are taken out of their sets and given back as answers. As many answers are the language's
other word for the concept, which the dataset's authors judged to be unrelated.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from hiding import hidden

from fevet.corpus.gaps import find_gaps
from fevet.io.typed import Typed
from fevet.report.tables import Table
from fevet.tasks.accept.candidates import CandidateWord
from fevet.tasks.accept.fitting import fit

THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95)
WORDS = 60


def answers(path: Path, share: float) -> list[tuple[bool, float]]:
    """Whether each answer is cognate, and its probability. `share` of them are unrelated."""
    data, rng, found = hidden(path, WORDS), random.Random(0), []
    job = data.job
    job.source.entries = [
        entry
        for entry in job.source.entries
        if not any(f.id == entry.id for own in data.cases.values() for _, fs in own for f in fs)
    ]
    judged = {form.id for cognates in job.corpus.sets for form in cognates.forms}
    for language, cases in data.cases.items():
        words = {word.id: word for word in data.words[language]}
        others = {word.concept: word for word in words.values() if word.id in judged}
        keys = {query.cognates.key for query, _ in cases}
        gaps = find_gaps(job.corpus, [language], which="all")
        gaps = [q for q in gaps if q.cognates.concept in others and q.cognates.key not in keys]
        gaps = rng.sample(gaps, min(len(gaps), round(len(cases) * share / (1 - share))))
        given = [(True, query, words[forms[0].id]) for query, forms in cases]
        given += [(False, query, others[query.cognates.concept]) for query in gaps]
        candidates = [
            CandidateWord("", language, q.cognates, Typed(w.form, w.tokens), "")
            for _, q, w in given
        ]
        fit(job, candidates)
        found += [
            (case[0], candidate.probability)
            for case, candidate in zip(given, candidates, strict=True)
        ]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--unrelated", type=float, default=0.25, help="their share of the answers")
    args = parser.parse_args()
    found = np.array([case for path in args.data for case in answers(path, args.unrelated)])
    cognate, strangers = (found[found[:, 0] == kind, 1] for kind in (True, False))
    rows = [(t, int((cognate >= t).sum()), int((strangers >= t).sum())) for t in THRESHOLDS]
    header = ("Threshold", f"Of {len(cognate)} cognates", f"Of {len(strangers)} unrelated")
    print(Table("", "", header, rows).render("pipe"))


if __name__ == "__main__":
    main()
