"""The file of an elicitation sheet: its columns, its checksum, and reading it again."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fevet.errors import FevetError
from fevet.io.flat import probability_in, read_table
from fevet.io.text import is_number, tidy_id

#: The checksum starts with this and the sheet's format version.
PREFIX, SHEET_VERSION = "fevet-sheet-", 3
#: What the user fills in. Version 1 has only the first.
FILLED_IN = ("Answer", "Meaning", "Notes", "Cognate")
#: The columns of a `SheetPrediction`. A blind sheet has them in its column Sealed.
GUESSED = ("Cognateset_ID", "Prediction", "Whole_Word", "Alternatives", "Probability")
#: Between the witnesses of one morpheme and those of the next.
BETWEEN_PARTS = " || "
_GLOSS = re.compile(r" ‘.*?’(?=; |$)")


class SheetPrediction(NamedTuple):
    """A prediction, as the sheet has it."""

    set_id: str
    word: str
    #: In versions 1 and 2, where a row is one morpheme: the word that it is part of.
    whole_word: str
    alternatives: str
    probability: float
    #: As in `Maori ruru ‘owl’; Samoan lulu ‘owl’`. Blind sheets have them from version 3 on.
    witnesses: str = ""

    @property
    def witness_words(self) -> list[tuple[str, str]]:
        """Each witness's language and word."""
        cited = (text.rpartition(" ") for text in _GLOSS.sub("", self.witnesses).split("; "))
        return [(language, word) for language, _, word in cited if language]

    @property
    def morphemes(self) -> list["SheetPrediction"]:
        """Those of a word that is in a set with each of them, or else the word itself."""
        cells = self.set_id.split(), self.word.split(" + "), self.witnesses.split(BETWEEN_PARTS)
        if len({len(own) for own in cells}) > 1 or len(cells[0]) < 2:
            return [self]
        return [
            SheetPrediction(id_, word, "", "", self.probability, witnesses)
            for id_, word, witnesses in zip(*cells, strict=True)
        ]

    @property
    def words(self) -> list[list[str]]:
        """The segments of the prediction, its whole word and its alternatives."""
        cells = (self.word, self.whole_word, *self.alternatives.split(" | "))
        return [cell.removeprefix("*").split() for cell in cells if cell]


@dataclass(frozen=True)
class SheetLine:
    where: str
    language: str
    #: One, or on a blind sheet all those for the gloss.
    predictions: Sequence[SheetPrediction]
    #: By upper-case column name.
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column.upper(), "")


def checksum(rows: Iterable[tuple[int, str, SheetPrediction]], version: int = SHEET_VERSION) -> str:
    """A hash of each prediction with its row's number and language.

    It survives sorting and copying rows. IDs and glosses stay out, as spreadsheets alter them.
    """
    distinct = {(number, language, predicted[:5]) for number, language, predicted in rows}
    ordered = sorted((number, language, *predicted[1:]) for number, language, predicted in distinct)
    lines = ("\t".join([*map(str, cells), f"{p:.2f}"]) for *cells, p in ordered)
    return f"{PREFIX}{version}:" + hashlib.sha256("\n".join(lines).encode()).hexdigest()


def sealed(predictions: Sequence[SheetPrediction]) -> str:
    """Unreadable at a glance, and no secret."""
    return base64.urlsafe_b64encode(json.dumps(predictions, ensure_ascii=False).encode()).decode()


def _guesses(cells: Mapping[str, str], where: str) -> list[SheetPrediction]:
    if "SEALED" not in cells:
        id_, *words, p = (cells.get(name.upper(), "") for name in GUESSED)
        probability, witnesses = probability_in(p or "0", where), cells.get("WITNESSES", "")
        return [SheetPrediction._make((tidy_id(id_), *words, probability, witnesses))]
    try:
        stored = json.loads(base64.urlsafe_b64decode(cells["SEALED"] + "=="))
        predictions = [
            SheetPrediction._make((*map(str, x[:4]), float(x[4]), "".join(x[5:]))) for x in stored
        ]
    except (ValueError, TypeError, LookupError):
        predictions = []
    if not predictions:
        raise FevetError(f"{where}: the cell Sealed was changed. Copy it from the original sheet.")
    return predictions


def _version(cells: Mapping[str, str]) -> int:
    """0 where a row has no checksum."""
    version = cells.get("CHECKSUM", "").removeprefix(PREFIX).partition(":")[0]
    return int(version) if is_number(version) else 0


def read_lines(path: Path) -> list[SheetLine] | None:
    """None if the file is no sheet. Answers keep their line breaks as `;`."""
    rows = read_table(path, ("Language_ID", "Answer"), line_break=" ; ")
    if rows is None:
        return None
    if any(_version(cells) > SHEET_VERSION for _, cells in rows):
        raise FevetError(f"{path} was made by a newer fevet. Upgrade fevet.")
    return [
        SheetLine(where, tidy_id(cells["LANGUAGE_ID"]), _guesses(cells, where), cells)
        for where, cells in rows
    ]


def broken_seal(path: Path, lines: Sequence[SheetLine]) -> str:
    """Why the predictions are not provably those that were sealed, if they are not."""
    for line in lines:
        if not _version(line.cells) or not is_number(tidy_id(line["No"])):
            return f"{line.where} lacks its number or checksum."
    rows = [
        (int(tidy_id(x["No"])), x.language, predicted) for x in lines for predicted in x.predictions
    ]
    if lines and {x["Checksum"] for x in lines} != {checksum(rows, _version(lines[0].cells))}:
        return (
            f"{path} does not match its checksum: predictions were changed, or rows were removed."
        )
    return ""
