"""A wordlist with its predictions, in the shape that LingPy and EDICTOR need."""

import re
from collections.abc import Iterator

from fevet.corpus.predictions import Prediction
from fevet.formats.alignments import Alignments
from fevet.formats.judgements import morpheme_ids
from fevet.formats.marks import DETECTION, MARKS, marked, plain_form, starred
from fevet.formats.sheets.sheet import Row, Sheet
from fevet.formats.source import Run
from fevet.formats.text import each, header_key, is_number, tidy, tidy_id
from fevet.formats.wordlists import columns
from fevet.formats.wordlists.columns import ALIGNMENT, QUINTILES, original
from fevet.formats.wordlists.edictor import quintiles
from fevet.formats.wordlists.numbers import Numbers, are_numbers
from fevet.formats.wordlists.reader import Reader
from fevet.formats.words import Tokens, Words
from fevet.phonology.notation import divided, morphemes

#: Columns such as LEXSTATID, in which LingPy wants a number and takes 0 for none.
_NUMBERED = re.compile("[A-Z]+IDS?|COGNATE_SET|DUPLICATES")
#: The names that both programs know. A column with another one gets a twin with the first.
_SHARED = (columns.LANGUAGE[:4], columns.CONCEPT[:2], columns.TOKENS[:2])
Cells = dict[str, str]


class Draft:
    """The table to write, by columns. The user's cells stay, but for IDs that are no numbers."""

    def __init__(self, reader: Reader, run: Run) -> None:
        self._reader, self._run, sheet = reader, run, reader.sheet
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
        self._aligned = self._alignments()
        if QUINTILES not in self.columns:
            self._put(QUINTILES, list(self.columns[self._tokens]))
        for name in ("VALUE", *MARKS):
            self._column(header_key(name))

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
        self._variants: dict[int, Words] = {}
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
        self._numbers: Numbers | None = None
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
            self._numbers = Numbers(ids, sets, reader.partial)
            self._put(original(numbered), ids)
            self._cognates.append(original(numbered))
            ids = each(self._numbers.cell, ids)
        self._put(numbered, ids)

    def _alignments(self) -> list[list[str]]:
        """Give a row to every word that has none, and return those of the predictions."""
        reader, cells = self._reader, self._column(ALIGNMENT)
        alignments = Alignments(reader.corpus, reader.judgements())
        self._rows, predicted = alignments.completed(self._run.predictions)
        for entry in reader.table.attested:
            if not tidy(cells[entry.row]):
                cells[entry.row] = self._alignment(entry.row, entry.tokens)
        return predicted

    def _alignment(self, row: int, tokens: Tokens) -> str:
        reader = self._reader
        parts = reader.partial and divided(tokens, len(morpheme_ids(reader.set_ids[row])))
        if not parts:
            return self._rows.get((row, None, tokens)) or " ".join(tokens)
        rows = (self._rows.get((row, i, tuple(p))) or " ".join(p) for i, p in enumerate(parts))
        return (" " if len(parts) > len(morphemes(tokens)) else " + ").join(rows)

    def _new_id(self) -> str:
        self._last_id += 1
        return str(self._last_id)

    def _predicted(self) -> Iterator[Cells]:
        """The predictions, by column key. One that replaces another keeps its ID."""
        reader, run = self._reader, self._run
        earlier = {
            key: self.columns["ID"][entry.row]
            for (key, _), entry in zip(
                reader.stored(), reader.table.predicted.values(), strict=True
            )
        }
        zeros = {
            key: "0"
            for key, cells in self.columns.items()
            if (key in columns.COGNATES or _NUMBERED.fullmatch(key)) and are_numbers(cells)
        }
        for p, alignment in zip(run.predictions, self._aligned, strict=True):
            yield {
                **zeros,
                **self._word(p),
                "ID": earlier.get((p.cognateset_id, p.concept, p.language)) or self._new_id(),
                ALIGNMENT: " ".join(alignment),
                QUINTILES: quintiles(p, alignment),
                header_key(DETECTION): reader.automatic,
                **{header_key(name): cell for name, cell in run.marks(p).items()},
            }

    def _word(self, p: Prediction) -> Cells:
        cells = {
            **dict.fromkeys(columns.IPA, starred(p)),
            "FORM": starred(p) if self._reader.table.made_segments else plain_form(p),
            "VALUE": marked(p),
            **dict.fromkeys(self._segments, " ".join(p.segments)),
            **dict.fromkeys(self._languages, p.language),
            **dict.fromkeys(self._concepts, p.concept),
            **dict.fromkeys(self._cognates, p.cognateset_id),
        }
        if self._numbers:
            cells[self._cognates[0]] = self._numbers.cell(p.cognateset_id)
        return cells

    def sheet(self) -> Sheet:
        """The table, with the predictions as its last rows."""
        old, keys = self._reader.sheet, list(self.names)
        rows: list[Row] = []
        new = Sheet(old.path, list(self.names.values()), rows, preamble=old.preamble)
        replaced = {
            e.row for e in self._reader.table.predicted.values() if e.language in self._run.targets
        }
        predicted = [tuple(cells.get(key, "") for key in keys) for cells in self._predicted()]
        for i, row in enumerate(zip(*(self.columns[key] for key in keys), strict=True)):
            if i in old.remarks:
                new.remarks.setdefault(len(rows), []).extend(old.remarks[i])
            if i not in replaced:
                rows.append(row)
            for tokens in self._variants.get(i, ()):
                own = dict.fromkeys((self._tokens, QUINTILES), " ".join(tokens))
                own |= {"ID": self._new_id(), ALIGNMENT: self._alignment(i, tokens)}
                rows.append(tuple(own.get(k, cell) for k, cell in zip(keys, row, strict=True)))
        rows += predicted
        new.remarks.setdefault(len(rows), []).extend(old.remarks.get(len(old.rows), ()))
        return new
