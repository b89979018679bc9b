"""LingPy's Wordlist objects and dictionaries, in and out."""

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError
from fevet.io.cldf.dataset import CldfWordlist
from fevet.io.judgements import Judgement
from fevet.io.source import Run, Source
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key, is_number, tidy, tidy_id
from fevet.io.wordlists import columns as names
from fevet.io.wordlists.converting import Converted
from fevet.io.wordlists.dataset import Wordlist
from fevet.options.reading import Reading
from fevet.util.quiet import import_lingpy, quiet_lingpy


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    return "" if value is None else str(value)


def _value(column: str, cell: str) -> object:
    """A cell with the type that LingPy gives to its column in a file."""
    types = import_lingpy().basictypes
    if column in (*names.TOKENS, "ALIGNMENT"):
        return types.lists(cell.split())
    numbers = [tidy_id(item) for item in cell.split()]
    if column in names.COGNATES and all(is_number(item.removeprefix("-")) for item in numbers):
        if column.endswith("IDS"):
            return types.ints(numbers)
        if column == "COGID" and len(numbers) < 2:
            return int(numbers[0]) if numbers else 0
    return cell


class WordlistInMemory(Wordlist):
    """A copy of a Wordlist, or of LingPy's `{0: columns, id: row}`. The original is not touched."""

    def __init__(self, data: Any, reading: Reading) -> None:
        if isinstance(data, Mapping):
            rows = {key: row for key, row in data.items() if isinstance(key, int)}
        else:
            rows = {0: data.columns, **{key: data[key] for key in data}}
        self.rows = {key: [copy.copy(cell) for cell in row] for key, row in rows.items()}
        header = ["ID", *(str(name).upper() for name in self.rows.pop(0, ()))]
        if not names.is_header([header_key(name) for name in header]):
            raise FevetError("The wordlist needs the columns doculect and tokens, named in row 0.")
        cells = [(str(key), *map(_text, row)) for key, row in self.rows.items()]
        for row in cells:
            if len(row) != len(header):
                raise FevetError(f"Row {row[0]} does not have one value for each column.")
        super().__init__(Sheet(Path("wordlist"), header, cells, list(self.rows)), reading)

    @property
    def files(self) -> list[Path]:
        return []

    def __getstate__(self) -> dict[str, Any]:
        """LingPy's own list types can be pickled, but not unpickled."""
        rows = {
            key: [[*cell] if isinstance(cell, list) else cell for cell in row]
            for key, row in self.rows.items()
        }
        return vars(self) | {"rows": rows}


def as_rows(corpus: Corpus) -> dict[int, list[Any]]:
    """A corpus as LingPy's dictionary, with each set for a concept."""
    rows = (
        [form.language, cognates.key, corpus.spelled(form), cognates.key]
        for cognates in corpus.sets
        for form in cognates.forms
    )
    return dict(enumerate([["doculect", "concept", "tokens", "cogid"], *rows]))


def _converted(source: Source) -> Converted:
    if isinstance(source, CldfWordlist):
        return source.as_wordlist()
    if isinstance(source, Wordlist):
        return Converted(source, source.reader.judgements(), source.reader.table.predicted.values())
    ids = {form.id: cognates.id for cognates in source.corpus.sets for form in cognates.forms}
    return Converted(
        source, (Judgement(entry, ids[entry.id]) for entry in source.entries if entry.id in ids)
    )


def to_lingpy(source: Source, run: Run) -> Any:
    """A new `lingpy.Wordlist` with the attested rows, and the predicted ones last."""
    ids = [entry.id for entry in source.entries] + [cognates.id for cognates in source.corpus.sets]
    if isinstance(source, Wordlist) and all(map(is_number, ids)):
        listed = source
    else:
        converted = _converted(source)
        listed, run = converted.wordlist, converted.renumbered(run)
    sheet = listed.with_predictions(run)
    keys, rows = sheet.keys, sheet.rows
    columns = [i for i, key in enumerate(keys) if key not in ("ID", "")]
    data: dict[int, list[Any]] = {0: [keys[i].lower() for i in columns]}
    attested = {int(entry.id) for entry in listed.entries}
    for cells in rows:
        id_ = int(cells[0])
        data[id_] = [_value(keys[i], tidy(cells[i])) for i in columns]
        if isinstance(source, WordlistInMemory) and listed is source and id_ in attested:
            data[id_][: len(source.rows[id_])] = map(copy.copy, source.rows[id_])
    with quiet_lingpy():
        return import_lingpy().Wordlist(data)
