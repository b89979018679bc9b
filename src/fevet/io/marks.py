"""How a row shows that it is a prediction, and how such a row is recognised again."""

import re
from collections.abc import Iterable, Sequence

from fevet.corpus.predictions import Prediction
from fevet.errors import counted, listing
from fevet.io.notes import Notes
from fevet.io.tables.sheet import Sheet
from fevet.io.text import each, tidy
from fevet.io.typed import joined

METHOD, PROBABILITY, ALTERNATIVES, CHECK = MARKS = (
    "Prediction_Method",
    "Prediction_Probability",
    "Prediction_Alternatives",
    "Prediction_Check",
)
#: Other programs drop the columns above, and keep `Value`. A star alone could be a proto-form.
IN_VALUE = "[predicted by fevet]"
#: The column that says how a row's set was judged, and how it starts where a program did it.
DETECTION, AUTOMATIC = "Cognate_Detection_Method", "automatic"
#: How it starts where `fevet.accept` wrote the judgement, and the columns that it adds to a word.
ACCEPTED, ACTUAL_MEANING = "fevet.accept", "Actual_Meaning"
#: The column that says who aligned a row. fevet's own rows have its name and a stamp there.
ALIGNED_BY = "Alignment_Method"
#: The column that names the languages whose forms in a row were accepted from fevet's draft.
#: It ends in "Notes", so that no wide table takes it for a language.
DRAFTED = "Draft_Notes"
#: The column in which a row without a word names the set that its language lacks.
LACKS = "No_Word_In_Set"


def plain_form(prediction: Prediction) -> str:
    """The word without spaces, as its source would spell it."""
    return joined(prediction.segments)


def starred(prediction: Prediction) -> str:
    return "*" + plain_form(prediction)


def marked(prediction: Prediction) -> str:
    return f"{starred(prediction)} {IN_VALUE}"


def method_of(prediction: Prediction, method: str) -> str:
    """The run's method, and the other predictions that this one rests on."""
    lower = " and ".join(prediction.rests_on)
    return f"{method}, from predicted {lower}" if lower else method


def draft_mark(language: str) -> str:
    """What a cell of the column DRAFTED says of a language's form."""
    return f"[{language} drafted by fevet]"


def is_decided_draft(method: str) -> bool:
    """Whether a prediction's method says that a linguist's decisions went into it."""
    return bool(re.search(r"\(draft, [1-9]\d* decision", method))


def is_marked(cell: str) -> bool:
    return "[" in cell and IN_VALUE in tidy(cell).casefold()


def predicted_rows(
    sheet: Sheet, ids: Sequence[str], words: Sequence[int], notes: Notes
) -> set[int]:
    """The rows that name a method, or have the mark in one of the columns `words`."""
    column = sheet.column(METHOD)
    methods = [] if column is None else each(_is_filled, sheet.values(column))
    named = {i for i, method in enumerate(methods) if method}
    rows = {i for c in words for i, cell in enumerate(sheet.values(c)) if is_marked(cell)}
    if column is not None and (bare := sorted(rows - named)):
        notes.warnings.append(
            f"A row that says {IN_VALUE} counts as predicted, even without a {METHOD}. That "
            f"holds for {counted(len(bare), 'row')}: {listing((ids[i] for i in bare), 3)}. If a "
            "word is confirmed, remove the mark."
        )
    return named | rows


def written_forms(
    sheet: Sheet, column: int | None, attested: Iterable[tuple[int, Sequence[str]]]
) -> Sequence[str]:
    """The cells of a column of whole words. `attested` are the rows of words with their segments.

    A person who confirms a prediction may correct only its segments. The spelling that fevet wrote
    is then a guess that was wrong, so the segments stand in for it.
    """
    forms, probabilities = sheet.values(column), sheet.values(sheet.column(PROBABILITY))
    if column is None or not any(probabilities):
        return forms
    mended = list(forms)
    for row, segments in attested:
        guess = "*" + tidy(forms[row]).lstrip("*")
        if _is_filled(probabilities[row]) and guess in map(tidy, sheet.rows[row]):
            mended[row] = joined(segments)
    return mended


def _is_filled(cell: str) -> bool:
    """R and pandas fill the empty cells of attested rows."""
    return tidy(cell).casefold() not in ("", "na", "nan", "none", "null", "n/a", "-", "?")


def automatic_method(methods: Sequence[str], notes: Notes) -> str:
    """How a program judged the sets, if the rows still say so."""
    method = next((cell for cell in methods if cell.startswith(AUTOMATIC)), "")
    if method:
        notes.warnings.append(
            f"The cognate sets are {method}, so some are wrong. Once you have checked them, "
            f"empty the column {DETECTION.upper()}."
        )
    return method
