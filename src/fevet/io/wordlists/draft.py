"""A wordlist in the shape that LingPy and EDICTOR need."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from fevet.io.marks import ALIGNED_BY, METHOD
from fevet.io.stamps import stamped
from fevet.io.tables.sheet import Row, Sheet
from fevet.io.text import each, header_key, is_number, tidy, tidy_id
from fevet.io.wordlists import columns
from fevet.io.wordlists.columns import ALIGNMENT, QUINTILES, original
from fevet.io.wordlists.numbers import SetNumbers, are_numbers
from fevet.io.wordlists.reader import WordlistReader
from fevet.io.wordlists.structure import Structures
from fevet.io.words import Tokens, Variants

#: Columns such as LEXSTATID, in which LingPy wants a number and takes 0 for none.
_NUMBERED = re.compile("[A-Z]+IDS?|COGNATE_SET|DUPLICATES")
#: The names that both programs know. A column with another one gets a twin with the first.
_SHARED = (columns.LANGUAGE[:4], columns.CONCEPT[:2], columns.TOKENS[:2])
_STRUCTURE = "STRUCTURE"
NamedValues = dict[str, str]


class OutputTable:
    """The table to write, by columns. The user's cells stay, but for IDs that are no numbers."""

    def __init__(self, reader: WordlistReader) -> None:
        self._reader, sheet = reader, reader.sheet
        self.names: dict[str, str] = {"ID": "ID"}
        self.columns: dict[str, list[str]] = {}
        for i, key in enumerate(sheet.keys):
            if key or any(map(tidy, sheet.values(i))):
                key = key if key and key not in self.columns else f"{key or 'COLUMN'}_{i + 1}"
                self.names.setdefault(key, sheet.name(i) if key == sheet.keys[i] else key)
                self.columns[key] = list(sheet.values(i))
        self._ids()
        self._words()
        self._sets()
        if any(reader.aligned_by):  # A file of fevet 0.2.0 gains this column.
            self._put(header_key(ALIGNED_BY), list(reader.aligned_by))

    def _put(self, key: str, cells: list[str]) -> None:
        self.names.setdefault(key, key)
        self.columns[key] = cells

    def _column(self, key: str) -> list[str]:
        if key not in self.columns:
            self._put(key, [""] * len(self._reader.sheet.rows))
        return self.columns[key]

    def _ids(self) -> None:
        rows = len(self._reader.sheet.rows)
        ids = [tidy_id(cell) for cell in self.columns.get("ID", ())]
        if not all(is_number(id_) and id_[0] != "0" for id_ in ids):
            kept = "ID"
            while kept in self.columns:
                kept = original(kept)
            self._put(kept, ids)
            ids = []
        self._put("ID", ids or [str(n) for n in range(1, rows + 1)])
        self._last_id = max(map(int, self.columns["ID"]), default=0)

    def _words(self) -> None:
        reader, keys = self._reader, self._reader.sheet.keys
        known = []
        for column, names in zip(
            (reader.language, reader.concept, reader.tokens), _SHARED, strict=True
        ):
            key = "" if column is None else keys[column]
            known.append([key] if key in names else [names[0], key] if key else [])
            for name in known[-1]:
                self._put(name, each(tidy, self.columns[key]))
        self._languages, self._concepts, self._segments = known
        self._concepts = self._concepts or [columns.CONCEPT[0]]  # LingPy cannot do without.
        concepts = self._column(self._concepts[0])
        self._segments = self._segments or [columns.TOKENS[0]]
        self._tokens = self._segments[0]
        tokens, languages = self._column(self._tokens), self.columns[self._languages[0]]
        #: A row for each further word of a cell that fevet segmented, by the cell's row.
        self._variants: dict[int, Variants] = {}
        for entry in (*reader.table.attested, *reader.table.predicted.values()):
            languages[entry.row] = entry.language
            if tidy_id(concepts[entry.row]) != entry.concept:
                concepts[entry.row] = entry.concept
            if not tokens[entry.row]:
                tokens[entry.row] = " ".join(entry.tokens)
                if entry.variants:
                    self._variants[entry.row] = entry.variants

    def _sets(self) -> None:
        reader = self._reader
        self._numbers: SetNumbers | None = None
        self._cognates: list[str] = []
        if reader.cognates is None:
            return
        key = reader.sheet.keys[reader.cognates]
        shared = "COGIDS" if reader.partial else "COGID"
        numbered = key if {"COGID", "COGIDS"} & set(self.columns) else shared
        self._cognates = list(dict.fromkeys([numbered, key]))
        ids = each(tidy_id, reader.set_ids)
        if not are_numbers(ids) or original(numbered) in self.columns:
            sets = [cognates.id for cognates in reader.corpus.sets]
            self._numbers = SetNumbers(ids, sets, reader.partial)
            self._put(original(numbered), ids)
            self._cognates.append(original(numbered))
            ids = each(self._numbers.cell, ids)
        self._put(numbered, ids)

    def _new_id(self) -> str:
        self._last_id += 1
        return str(self._last_id)

    def _set_cells(self, ids: str) -> NamedValues:
        """The cells that put a word into these sets."""
        cells = dict.fromkeys(self._cognates, ids)
        if self._numbers:
            cells[self._cognates[0]] = self._numbers.cell(ids)
        return cells

    def _variant(self, row: int, tokens: Tokens) -> NamedValues:
        """The cells in which a further word of a cell differs from the cell's row."""
        segmented = (self._tokens, QUINTILES, ALIGNMENT)
        return dict.fromkeys(segmented, " ".join(tokens)) | {"ID": self._new_id()}

    @property
    def _structure_sources(self) -> tuple[str, str, str]:
        return self._tokens, ALIGNMENT, next(iter(self._cognates), "")

    @cached_property
    def _structures(self) -> Structures:
        empty = [""] * len(self._reader.sheet.rows)
        cells = (self.columns.get(key, empty) for key in (*self._structure_sources, _STRUCTURE))
        return Structures(zip(*cells, strict=True))

    def _with_structure(self, cells: NamedValues) -> NamedValues:
        """A new row's cells. If the table has structures, LingRex fails on a row without one."""
        if _STRUCTURE not in self.columns:
            return cells
        sources = (cells.get(key, "") for key in self._structure_sources)
        return cells | {_STRUCTURE: self._structures.of(*sources)}

    def _sheet(self, replaced: Collection[int], added: Sequence[NamedValues]) -> Sheet:
        """The table without some of its rows, and with others at its end.

        fevet's own rows are stamped again, as they may have gained cells. Edited ones stay.
        """
        unedited = self._reader.own_rows - self._reader.edited
        old, keys = self._reader.sheet, list(self.names)
        rows: list[Row] = []
        new = Sheet(old.path, list(self.names.values()), rows, preamble=old.preamble)
        for i, row in enumerate(zip(*(self.columns[key] for key in keys), strict=True)):
            if i in old.remarks:
                new.remarks.setdefault(len(rows), []).extend(old.remarks[i])
            if i not in replaced:
                rows.append(stamped(keys, row) if i in unedited else row)
            for tokens in self._variants.get(i, ()):
                cells = dict(zip(keys, row, strict=True)) | self._variant(i, tokens)
                rows.append(tuple(map(self._with_structure(cells).__getitem__, keys)))
        zeros = {
            key: "0"
            for key, cells in self.columns.items()
            if (key in columns.COGNATES or _NUMBERED.fullmatch(key)) and are_numbers(cells)
        }
        for cells in map(self._with_structure, added):
            row = tuple(cells.get(key, zeros.get(key, "")) for key in keys)
            rows.append(stamped(keys, row) if header_key(METHOD) in cells else row)
        new.remarks.setdefault(len(rows), []).extend(old.remarks.get(len(old.rows), ()))
        return new
