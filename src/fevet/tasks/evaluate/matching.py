"""Predictions from a file, matched with the attested words of another."""

import logging
import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import Corpus, Word
from fevet.errors import FevetError
from fevet.io import read
from fevet.io.flat import probability_in, read_table
from fevet.io.text import tidy_id
from fevet.io.wide.table import CognateTable
from fevet.options.reading import Reading
from fevet.phonology.notation import to_word
from fevet.tasks.evaluate.outcomes import Outcome

log = logging.getLogger("fevet")


def alternatives_in(cell: str) -> tuple[Word, ...]:
    return tuple(to_word(re.sub(r"\([\d.]+\)\s*$", "", x).split()) for x in cell.split(" | ") if x)


def read_predictions(path: Path, reading: Reading) -> list[tuple[str, Outcome]]:
    """Each prediction's concept, and its outcome with the answer still empty."""
    flat = path.is_file() and path.suffix != ".json"
    rows = read_table(path, ("Cognateset_ID", "Language_ID", "Segments")) if flat else None
    if rows is not None and not any("ID" in row for _, row in rows):
        return [
            (
                row.get("PARAMETER_ID", ""),
                Outcome(
                    tidy_id(row["COGNATESET_ID"]),
                    tidy_id(row["LANGUAGE_ID"]),
                    to_word(row["SEGMENTS"].split()),
                    (),
                    probability_in(row["PROBABILITY"], where) if row.get("PROBABILITY") else None,
                    alternatives_in(row.get("ALTERNATIVES", "")),
                ),
            )
            for where, row in rows
        ]
    source = read(path, reading)
    # In what --results-only writes, every word is a prediction, though none is marked as one.
    if isinstance(source, CognateTable) and not (source.corpus.requests or source.stored):
        return [
            ("", Outcome(s.id, f.language, f.sounds, ()))
            for s in source.corpus.sets
            for f in s.forms
        ]
    return [
        (concept, Outcome(id_, language, word, ()))
        for (id_, concept, language), word in source.stored
    ]


def _whole_words(gold: Corpus) -> dict[tuple[str, str], list[Word]]:
    """The whole words by concept and language, where cognates are judged by morpheme."""
    parts = defaultdict(list)
    for form in (form for cognates in gold.sets for form in cognates.forms):
        if form.morpheme is not None and not gold.is_reconstructed(form.language):
            parts[form.concept, form.language, form.id].append((form.morpheme, form.sounds))
    words = defaultdict(list)
    for (concept, language, _), morphemes in parts.items():
        words[concept, language].append(sum((sounds for _, sounds in sorted(morphemes)), ()))
    return words


def against_gold(path: Path, gold: Corpus, reading: Reading) -> list[Outcome]:
    """Pair each prediction in a file with its attested word, the nearest if there are several."""
    predictions = read_predictions(path, reading)
    if not predictions:
        raise FevetError(f"{path} holds no predictions. Name what --output or --table wrote.")
    answers: dict[tuple[str, str, str], list[Word]] = defaultdict(list)
    for cognates in gold.sets:
        for form in cognates.forms:
            answers[cognates.id, cognates.scope, form.language].append(form.sounds)
    outcomes, whole = [], _whole_words(gold)
    for concept, outcome in predictions:
        words = (
            answers.get((outcome.set_id, "", outcome.language))
            or answers.get((outcome.set_id, concept, outcome.language))
            or whole.get((concept, outcome.language))
        )
        if words:
            nearest = min(words, key=partial(Levenshtein.distance, outcome.predicted))
            outcomes.append(replace(outcome, gold=nearest))
    if not outcomes:
        raise FevetError(
            f"No prediction in {path} has an attested word in {gold.name}. Check that both use "
            "the same set and language IDs."
        )
    log.info(
        "Scoring %d of the %d predictions; the gold data has %d words.",
        len(outcomes),
        len(predictions),
        len(answers),
    )
    return outcomes
