"""Hide whole words where cognates are judged by morpheme, and predict them.

    python scripts/compound_benchmark.py DATA [DATA ...]

A tenth of the concepts of each language lose their words. The baseline copies the structure of the
language that agrees most with the target, and gives its morphemes the same shapes as fevet does.
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import Corpus, Word
from fevet.io import read
from fevet.models.compounds import Structure
from fevet.models.training import learn
from fevet.options.settings import Training
from fevet.report.tables import Table
from fevet.tasks.predict.whole_words import WholeWords, WordGap


def hidden(corpus: Corpus) -> tuple[Corpus, dict[tuple[str, str], list[Word]]]:
    """The corpus without some words, and those by language and concept."""
    parts = defaultdict(list)
    for form in (form for cognates in corpus.sets for form in cognates.forms):
        parts[form.language, form.concept, form.id].append((form.morpheme or 0, form.sounds))
    slots = sorted({key[:2] for key in parts if not corpus.is_reconstructed(key[0])})
    answers = {slot: list[Word]() for slot in random.Random(0).sample(slots, len(slots) // 10)}
    for key, own in parts.items():
        if key[:2] in answers:
            answers[key[:2]].append(sum((sounds for _, sounds in sorted(own)), ()))
    sets = (
        replace(s, forms=tuple(f for f in s.forms if (f.language, f.concept) not in answers))
        for s in corpus.sets
    )
    kept = tuple(cognates for cognates in sets if cognates.forms)
    return replace(corpus, sets=kept, filled=set(corpus.filled) - answers.keys()), answers


class Copying(WholeWords):
    def _likeliest(self, gap: WordGap) -> dict[Structure, float]:
        return {next(iter(gap.witnesses.values())): 1.0}


def measured(path: Path) -> list[object]:
    corpus, answers = hidden(read(path).corpus)
    model, spoken = learn(corpus, training=Training("instant")), defaultdict(set)
    for language, concept in corpus.filled:
        if not corpus.is_reconstructed(language):
            spoken[concept].add(language)
    gaps = WholeWords(corpus).gaps(sorted({language for language, _ in answers}), 2)
    asked = [gap for gap in gaps if (gap.language, gap.concept) in answers]
    possible = sum(len(spoken[concept]) > 1 for _, concept in answers)
    row: list[object] = [path.parent.name if path.suffix else path.name, possible, len(asked)]
    for system in (WholeWords, Copying):
        found = system(corpus).predict(asked, model.predict)
        distances = [
            min(
                Levenshtein.normalized_distance(p.sounds, x) for x in answers[p.language, p.concept]
            )
            for p in found
        ]
        row += [fmean(distances), fmean(not distance for distance in distances)]
        if system is WholeWords:
            row.append(fmean(p.probability for p in found))
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    header = ("Dataset", "With two witnesses", "Predicted", "NED", "Right", "Claimed")
    rows = list(map(measured, parser.parse_args().data))
    print(Table("", "", (*header, "Copying: NED", "Right"), rows).render("pipe"))


if __name__ == "__main__":
    main()
