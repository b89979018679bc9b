"""Reconstruct families whose proto-forms are hidden, and compare the forms with the experts'.

    python scripts/base/reconstruction_benchmark.py DATA [--rhymes | --group GROUP]

Up to 500 sets of a family are used. For a decided pattern, the experts' commonest sound stands in
for the linguist. Sets whose proto-forms are given are not scored. A family whose relatives the
shipped weights have seen gets weights that are trained anew without them.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from recipe import datasets
from reconstruction import FEATURES, Family, Trainer, reconstructed

from fevet.corpus.sets import Form, Word
from fevet.models.reconstruction.weighing import shipped_weighing
from fevet.phonology.classes import Inventory
from fevet.phonology.notation import is_tone
from fevet.report.tables import Table
from fevet.tasks.benchmark.data import ProtoData
from fevet.tasks.evaluate.metrics import score

#: The numbers of decided patterns and of given proto-forms.
HELP = {"No help": (0, 0), "20 patterns": (20, 0), "Ten forms": (0, 10), "Both": (20, 10)}
#: The daughters lack a sequence of kinds if less than this share of their words have it.
MIN_USUAL_SHARE = 0.005


def benchmark_families(folder: Path) -> Iterator[Family]:
    data = ProtoData(folder / "benchmark")
    for name in data.datasets:
        ancestor, answers = data.ancestor(name, 0.1, 1), data.answers(name, 0.1, 1)
        training = data.training(name, 0.1, 1)
        tested = (
            replace(s, forms=(*s.forms, Form("", ancestor, answers[s.id, ancestor])))
            for s in data.daughters(name, 0.1, 1)
        )
        yield Family.of(replace(training, sets=(*training.sets, *tested)), ancestor)


def foreign_share(family: Family, drafts: Sequence[Word]) -> float:
    """The share of drafts with three kinds in a row (C, V, tone, edge) that the daughters lack."""
    kind = Inventory([], FEATURES).kind

    def sequences(word: Word) -> set[str]:
        shape = f"#{''.join(map(kind, word))}#"
        return {shape[i : i + 3] for i in range(len(shape) - 2)}

    forms = (form for cognates in family.corpus.sets for form in cognates.forms)
    words = [form.sounds for form in forms if form.language != family.ancestor]
    seen = Counter(sequence for word in words for sequence in sequences(word))
    usual = {sequence for sequence, count in seen.items() if count >= MIN_USUAL_SHARE * len(words)}
    return fmean(not sequences(word) <= usual for word in drafts)


def measured(
    family: Family, weights: Mapping[str, np.ndarray]
) -> tuple[list[float], list[tuple[float, bool]]]:
    """The family's row of the table, and each unhelped form's probability and truth."""
    drafts = list(reconstructed(family, HELP.values(), weights))
    unhelped, *helped = (score([(form.sounds, word) for form, word in x]) for x in drafts)
    claims = [
        (form.proposal(weights["calibration"]).probabilities[0], form.sounds == word)
        for form, word in drafts[0]
    ]
    row = [unhelped.NED, unhelped.BC, *(scores.NED for scores in helped)]
    row += map(fmean, zip(*claims, strict=True))
    return [*row, foreign_share(family, [form.sounds for form, _ in drafts[0]])], claims


def calibration_error(claims: Sequence[tuple[float, bool]]) -> float:
    claimed, right = np.array(claims, float).T
    bins = np.minimum(10 * claimed, 9).astype(int)
    return float(np.abs(np.bincount(bins, claimed - right)).sum() / len(claims))


def report(benchmark: Iterable[Family], trainer: Trainer) -> str:
    groups = {row.group for row in trainer.listed if row.use == "test"}
    weights = {group: trainer.weights_without(group) for group in groups}
    shipped = shipped_weighing()
    tested = [row for row in trainer.listed if row.use.startswith("test")]
    rows, claims = [], []
    for part in (
        {own.corpus.name: measured(own, shipped) for own in benchmark},
        {x.family.ancestor: measured(x.family, weights.get(x.group, shipped)) for x in tested},
    ):
        rows += [(name, *row) for name, (row, _) in part.items()]
        rows.append(("Mean", *np.mean([row for row, _ in part.values()], 0).tolist()))
        claims += [claim for _, own in part.values() for claim in own]
    header = ("Family", "No help", "B-cubed", *list(HELP)[1:], "Claimed", "Right", "Foreign")
    table = Table("", "", header, rows).render("pipe")
    return f"{table}\nCalibration error: {calibration_error(claims):.3f}"


def group_report(trainer: Trainer, group: str) -> str:
    """A group's validation families, by weights that have not seen it and by the shipped ones."""
    both, rows = (trainer.weights_without(group), shipped_weighing()), []
    for family in (x.family for x in trainer.listed if (x.use, x.group) == ("validation", group)):
        rows.append((family.ancestor, *(measured(family, weights)[0][0] for weights in both)))
    return Table("", "", ("Ancestor", "Unseen", "Shipped"), rows).render("pipe")


def rhymes_report(benchmark: Iterable[Family]) -> str:
    """The families with tones, compared by single sounds and by initials, rhymes and tones."""
    rows, helps = [], [(count, 0) for count in (0, 20, 40, 80)] + [(0, 10)]
    for family in benchmark:
        if not any(is_tone(sound) for word in family.answers.values() for sound in word):
            continue
        for rhymes in (False, True):
            chosen = family._replace(corpus=replace(family.corpus, rhymes=rhymes))
            drafts = reconstructed(chosen, helps, None)
            scores = (score([(form.sounds, word) for form, word in x]).NED for x in drafts)
            rows.append((family.corpus.name, "Rhymes" if rhymes else "Sounds", *scores))
    header = ("Family", "Units", "No help", "20 patterns", "40", "80", "Ten forms")
    return Table("", "", header, rows).render("pipe")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rhymes", action="store_true", help="only compare sounds with rhymes")
    parser.add_argument("--group", help="only the validation families of a group in ancestors.tsv")
    arguments = parser.parse_args()
    folder = arguments.data
    if arguments.rhymes:
        print(rhymes_report(benchmark_families(folder)))
        return
    corpora = [corpus for corpus, _ in datasets(folder, "training", "held-out")]
    trainer = Trainer.of(folder, corpora)
    if arguments.group:
        print(group_report(trainer, arguments.group))
    else:
        print(report(benchmark_families(folder), trainer))


if __name__ == "__main__":
    main()
