"""Scoring a filled-in elicitation sheet."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import Word
from fevet.errors import FevetError
from fevet.evaluation.matching import alternatives_in
from fevet.evaluation.outcomes import Outcome
from fevet.formats.flat import probability_in, read_table
from fevet.formats.text import is_number, segments_in, tidy_id
from fevet.phonology.notation import morphemes, to_word
from fevet.phonology.segmenting import typed_segments
from fevet.report.tables import Table
from fevet.tasks.sheets import PREFIX, SEALED, SHEET_VERSION, checksum

log = logging.getLogger("fevet")
_NO_SUCH_WORD = {"none", "no such word", "-", "–", "ø", "∅"}
_NEEDED = ("No", *SEALED, "Probability", "Answer", "Checksum")
_STATES = ("Right", "Wrong", "No such word", "Not asked")


def _verify(path: Path, rows: Sequence[tuple[str, Mapping[str, str]]]) -> None:
    seals = {row["CHECKSUM"] for _, row in rows}
    for where, row in rows:
        version = row["CHECKSUM"].removeprefix(PREFIX).partition(":")[0]
        if not is_number(version) or not is_number(tidy_id(row["NO"])):
            raise FevetError(f"{where} lacks its number or checksum. Remove rows that were added.")
        if int(version) > SHEET_VERSION:
            raise FevetError(f"{path} was made by a newer fevet. Upgrade fevet.")
    found = checksum(
        (
            int(tidy_id(row["NO"])),
            [tidy_id(row[name.upper()]) for name in SEALED],
            probability_in(row["PROBABILITY"], where),
        )
        for where, row in rows
    )
    if seals != {found}:
        raise FevetError(
            f"{path} does not match its checksum: predictions were changed, or rows were removed. "
            "Copy the answers into the sheet as it was written."
        )
    log.info("The predictions are those that were sealed as %s.", found)


def _answer(cell: str, predicted: Word, where: str) -> Word:
    """The answer, or its morpheme that is nearest to the prediction."""
    tokens = typed_segments(" ".join(segments_in(cell, where)))
    options = [to_word(tokens), *map(to_word, morphemes(tokens))]
    return min(options, key=lambda word: Levenshtein.distance(word, predicted))


def score_sheet(path: Path) -> tuple[list[Outcome], Table]:
    """The outcomes of the words that exist, and how many answers there are of each kind."""
    rows = read_table(path, _NEEDED)
    if not rows:
        raise FevetError(
            f"{path} is no elicitation sheet with the columns {', '.join(_NEEDED)}. "
            "Make one with fevet.predict --sheet, or give --gold for other predictions."
        )
    _verify(path, rows)
    outcomes, states = [], Counter[str]()
    for where, row in rows:
        if not row["ANSWER"] or row["ANSWER"].casefold() in _NO_SUCH_WORD:
            states["No such word" if row["ANSWER"] else "Not asked"] += 1
            continue
        predicted = to_word(row["PREDICTION"].split())
        outcomes.append(
            Outcome(
                row.get("COGNATESET_ID", ""),
                tidy_id(row["LANGUAGE_ID"]),
                predicted,
                _answer(row["ANSWER"], predicted, where),
                probability_in(row["PROBABILITY"], where),
                alternatives_in(row["ALTERNATIVES"]),
            )
        )
        states["Right" if outcomes[-1].right else "Wrong"] += 1
    if not outcomes:
        raise FevetError(
            f"{path} has no word to score ({states['No such word']} answers say that there "
            "is none). Fill in its column Answer."
        )
    return outcomes, Table("answers", "Answers", _STATES, [[states[state] for state in _STATES]])
