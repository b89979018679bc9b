"""Which rows are marked as loans, and what other yes-or-no cells say."""

import re
from collections import Counter

from fevet.errors import FevetError, listing
from fevet.io.tables.sheet import Sheet
from fevet.io.text import each, tidy_id
from fevet.options.reading import Reading

_COLUMNS = ("LOAN", "BORROWING", "BORROWED", "LOANWORD", "LOAN_WORD", "IS_LOAN", "LOANS")
ABOUT_LOANS = re.compile("loan|borrow", re.IGNORECASE)
_YES = re.compile(
    "1|t|y|x|[+✓✔]|true|yes|ja|oui|s[ií]|sim|да|wahr|vrai|verdadero|loan(word)?|borrow(ed|ing)"
    r"|(\d\. )?(clearly|probably) borrowed"
)
_NO = re.compile(
    "|0|f|n|[-–—]|false|no|nein|non|não|nee|нет|falsch|faux|falso|none|null|na|nan|#?n/a|inherited"
    r"|native|not? (a )?(loan|borrow).*|(\d\. )?(no|very little) evidence.*"
)


def answer(cell: str) -> bool | None:
    """What a cell says in a column of yes and no, or None if that is not clear."""
    value = tidy_id(cell).casefold()
    return False if _NO.fullmatch(value) else True if _YES.fullmatch(value) else None


def loan_rows(sheet: Sheet, reading: Reading) -> set[int]:
    """A column with other numbers than 0 and 1 holds IDs of borrowing sets, and marks nothing."""
    rows: set[int] = set()
    for column, key in enumerate(sheet.keys):
        if not ABOUT_LOANS.search(key):
            continue
        cells = each(tidy_id, sheet.values(column))
        counts = Counter(cells)
        if key in _COLUMNS and reading.loan_values:
            wanted = {value.casefold() for value in reading.loan_values}
            loans = {cell for cell in counts if cell.casefold() in wanted or answer(cell)}
        elif key in _COLUMNS and not any(cell.isdecimal() and cell not in "01" for cell in counts):
            loans = {cell for cell in counts if answer(cell) is not False}
            unclear = Counter(
                {cell: counts[cell] for cell in sorted(loans) if answer(cell) is None}
            )
            if unclear and not reading.loans:
                _report(sheet, sheet.name(column), unclear)
        else:
            loans = set()
            if any(answer(cell) is not False for cell in counts) and not reading.loans:
                sheet.notes.assumed.append(
                    f"The column {sheet.name(column)} seems to be about loans, but is not read. "
                    "A column Loan with yes and no marks them."
                )
        rows.update(i for i, cell in enumerate(cells) if cell in loans)
    return rows


def _report(sheet: Sheet, name: str, unclear: Counter[str]) -> None:
    values = listing(f"'{cell}' ({count})" for cell, count in unclear.most_common())
    remedy = "--loan-values names the values that mark a loan, and --loans keeps all words."
    if unclear.total() > len(sheet.rows) / 2:
        raise FevetError(f"{sheet.path}: {name} says neither yes nor no with {values}. {remedy}")
    sheet.notes.warnings.append(
        f"{name} says neither yes nor no with {values}, so those words count as loans. {remedy}"
    )
