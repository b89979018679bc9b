"""Wide tables whose cognate codes stand in a row under the words, or in a column beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fevet.errors import FevetError
from fevet.io.tables.sheet import Sheet
from fevet.io.text import tidy, tidy_id
from fevet.io.wide.layout import layout
from fevet.io.wordlists.dataset import Wordlist
from fevet.io.words import is_missing
from fevet.options.reading import Reading

_CODE = re.compile(r"(-?\d+[a-z]?|[A-Z])\??(\s*[,;/ ]\s*(-?\d+[a-z]?|[A-Z])\??)*")
_CODE_COLUMN_NAME = re.compile(r"|.*(COG|CODE|CLASS|SET|#|NO|NR|ID).*|\d+|.*[._]\d+")
_HEADER = ["ID", "DOCULECT", "CONCEPT", "FORM", "COGID"]


def _are_codes(cells: Sequence[str], share: float = 0.8) -> bool:
    filled = [tidy_id(cell) for cell in cells if cell and not is_missing(cell)]
    return sum(bool(_CODE.fullmatch(cell)) for cell in filled) > share * len(filled) > 0


def _code_columns(sheet: Sheet) -> dict[int, int]:
    """Each column of words with the column of its codes."""
    sample, keys = sheet.rows[:: len(sheet.rows) // 200 + 1], sheet.keys
    coded = [_are_codes([row[i] for row in sample]) for i in range(len(keys))]
    return {
        i - 1: i
        for i in range(2, len(keys))
        if coded[i] and not coded[i - 1] and keys[i - 1]
        if _CODE_COLUMN_NAME.fullmatch(keys[i]) or keys[i].startswith(keys[i - 1])
    }


def _code_rows(sheet: Sheet) -> set[int]:
    def has_codes(row: int) -> bool:
        """A row of codes may also have a gloss or a note."""
        return _are_codes(sheet.rows[row][1:], 0.45)

    first = range(min(len(sheet.rows), 100))
    if 3 * sum(has_codes(row) and not has_codes(row - 1) for row in first[1:]) < len(first):
        return set()
    return {row for row in range(1, len(sheet.rows)) if has_codes(row) and not has_codes(row - 1)}


def _words_with_codes(word: str, code: str, where: str) -> Iterator[tuple[str, str]]:
    """A cell's words, each with its code. Several codes go with as many words, or with one."""
    words = list(filter(None, re.split(r"\s*[,;\n]\s*|\s+/\s+", word.strip())))
    codes = re.split(r"\s*[,;/ ]\s*", tidy_id(code))
    if code and not is_missing(code) and not _CODE.fullmatch(tidy_id(code)):
        raise FevetError(f"{where}: '{tidy(code)}' is no cognate code. Write a number.")
    if len(codes) > 1 and len(words) not in (1, len(codes)):
        raise FevetError(f"{where}: '{word}' has the codes {code}. Give one for all, or one each.")
    yield from (
        zip(words, codes, strict=True)
        if len(codes) == len(words) > 1
        else [(word, ",".join(codes))]
    )


def with_codes(sheet: Sheet, reading: Reading) -> Sheet | None:
    """The table as a wordlist, if it has such codes."""
    if sheet.keys[0] == "COGID":
        return None
    beside, under = _code_columns(sheet), _code_rows(sheet)
    if len(beside) < 2 and not under:
        return None
    beside = {} if under else beside
    columns = [i for i in range(len(sheet.header)) if i not in beside.values()]
    rows = [i for i in range(len(sheet.rows)) if i not in under]
    cells = [tuple(sheet.rows[row][i] for i in columns) for row in rows]
    numbers = [sheet.numbers[row] for row in rows]
    found = layout(
        replace(sheet, header=[sheet.header[i] for i in columns], rows=cells, numbers=numbers),
        reading,
    )
    label = found.concepts if found.concepts is not None else found.label
    entries, lines, concept = list[tuple[str, ...]](), [], ""
    for row, word_cells in zip(rows, cells, strict=True):
        concept = str(row + 1) if label is None else tidy(word_cells[label]) or concept
        for language, column in ((id_, columns[i]) for id_, i in found.languages.items()):
            code = sheet.rows[row + 1][column] if row + 1 in under else ""
            code = sheet.rows[row][beside[column]] if column in beside else code
            for word in _words_with_codes(sheet.rows[row][column], code, sheet.where(row)):
                if tidy(word[0]):
                    entries.append((str(len(entries) + 1), language, concept, *word))
                    lines.append(sheet.numbers[row])
    place = "the row under the words" if under else "the column beside each language"
    sheet.notes.assumed.append(f"The cognate codes are in {place}. --output writes a wordlist.")
    return replace(
        sheet, header=list(_HEADER), rows=entries, numbers=lines, preamble=[], remarks={}
    )


class CodedTable(Wordlist):
    kind = "table with cognate codes"

    def _check_rewritable(self) -> None:
        raise FevetError(
            f"{self.path} has no place for a prediction. Name a wordlist with --output."
        )
