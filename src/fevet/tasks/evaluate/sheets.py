"""Scoring a filled-in elicitation sheet."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError
from fevet.io.answers import Answer, read_answer
from fevet.io.field_sheet import SheetLine, broken_seal, read_lines
from fevet.io.typed import Typist
from fevet.options.reading import Reading
from fevet.phonology.notation import morphemes, spellings, to_word
from fevet.report.tables import Table
from fevet.tasks.evaluate.matching import alternatives_in
from fevet.tasks.evaluate.outcomes import Outcome

log = logging.getLogger("fevet")
_STATES = ("Right", "Wrong", "No such word", "Not asked")


def _outcome(line: SheetLine, answer: Answer) -> Outcome:
    """The variant or morpheme that is nearest to a prediction of the row, with that prediction."""
    options = [to_word(part) for w in answer.words for part in (w.tokens, *morphemes(w.tokens))]
    outcomes = (
        Outcome(
            predicted.set_id,
            line.language,
            to_word(predicted.word.split()),
            word,
            predicted.probability,
            alternatives_in(predicted.alternatives),
        )
        for predicted in line.predictions
        for word in options
    )
    return min(outcomes, key=lambda o: Levenshtein.distance(o.gold, o.predicted))


def _typist(lines: Sequence[SheetLine], reading: Reading) -> Typist:
    """The predictions show which sounds each language has."""
    known = spellings((x.language, word) for x in lines for g in x.predictions for word in g.words)
    return Typist(Corpus("", tuple(known), (), spellings=known), reading)


def score_sheet(path: Path, reading: Reading) -> tuple[list[Outcome], Table]:
    """The outcomes of the words that exist, and how many answers there are of each kind."""
    lines = read_lines(path)
    if not lines:
        raise FevetError(
            f"{path} is no elicitation sheet with the columns Language_ID and Answer. "
            "Make one with fevet.predict --sheet, or give --gold for other predictions."
        )
    if problem := broken_seal(path, lines):
        raise FevetError(f"{problem} Copy the answers into the sheet as it was written.")
    log.info("The predictions are those that were sealed as %s.", lines[0]["Checksum"])
    outcomes, states, typist = [], Counter[str](), _typist(lines, reading)
    # Several speakers may have answered one row, each on a tab. Each distinct answer counts once.
    answers: dict[tuple[str, str], dict[Answer, SheetLine]] = defaultdict(dict)
    for line in lines:
        answer = read_answer(line, typist.words, typist.letters(line.language))
        answers[line["No"], line.language].setdefault(answer, line)
    for row_answers in answers.values():
        for answer in list(filter(any, row_answers)) or row_answers:
            if answer.words:
                outcomes.append(_outcome(row_answers[answer], answer))
                states["Right" if outcomes[-1].right else "Wrong"] += 1
            elif answer.unclear:
                log.warning("Not scored: %s: %s", row_answers[answer].where, answer.unclear)
                states["Unclear"] += 1
            else:
                states["No such word" if answer.absent else "Not asked"] += 1
    if not outcomes:
        raise FevetError(
            f"{path} has no word to score ({states['No such word']} answers say that there "
            "is none). Fill in its column Answer."
        )
    header = [*_STATES, "Unclear"] if states["Unclear"] else _STATES
    return outcomes, Table("answers", "Answers", header, [[states[state] for state in header]])
