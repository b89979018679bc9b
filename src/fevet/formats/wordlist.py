"""LingPy and EDICTOR wordlists: a word a row, with COGID or COGIDS."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from pathlib import Path

from fevet.corpus.predictions import Prediction
from fevet.errors import FevetError
from fevet.formats.entries import (
    BY_CONCEPT,
    Entry,
    Judgement,
    Notes,
    choose_source,
    column_judgements,
    column_pairs,
    concept_judgements,
    ensure_segments,
    mark_loans,
    row_filter,
)
from fevet.formats.grouping import check_limits, group
from fevet.formats.source import MARKS, METHOD, Run, Source, plain_form, starred
from fevet.formats.text import (
    Line,
    Sheet,
    as_file,
    format_row,
    header_key,
    is_number,
    segments_in,
    tidy,
    tidy_id,
)
from fevet.phonology.notation import to_word
from fevet.reading import Reading
from fevet.util.writing import write_file

# LingPy's names for each column.
LANGUAGE = ("DOCULECT", "LANGUAGE", "TAXON", "TAXA", "DOCULECTS", "LANGUAGES", "LANGUAGE_ID")
CONCEPT = ("CONCEPT", "GLOSS", "CONCEPTS", "MEANING", "PARAMETER_ID")
TOKENS = ("TOKENS", "SEGMENTS", "IPATOKENS", "TOKENIZED_COUNTERPART", "SEGMENTED")
IPA = ("IPA", "FORM", "COUNTERPART", "ORTHOGRAPHY", "WORD", "WORDS", "ENTRY", "VALUE")
COGNATES = (
    "COGIDS",
    "PARTIALIDS",
    "PARTIAL_IDS",
    "PARTIAL_COGNACY",
    "COGID",
    "COGNATESET_ID",
    "COGNACY",
)
QUINTILES = "QUINTILES"
#: Columns such as LEXSTATID, in which LingPy wants a number and takes 0 for none.
_NUMBERED = re.compile("[A-Z]+IDS?|COGNATE_SET|DUPLICATES")


def is_header(keys: list[str]) -> bool:
    return any(key in LANGUAGE for key in keys) and any(key in (*TOKENS, *IPA) for key in keys)


def quintiles(prediction: Prediction) -> str:
    """Each sound as five choices, such as `p|p|p|b|b`, which EDICTOR draws as a bar."""
    cells = []
    for own, choices in zip(prediction.segments, prediction.sound_alternatives, strict=True):
        seats = Counter([own])
        while seats.total() < 5:  # By Sainte-Laguë, after a first seat for the predicted sound.
            claims = {sound: share / (2 * seats[sound] + 1) for sound, share in choices}
            seats[max(claims, key=claims.__getitem__)] += 1
        cells.append("|".join(seats.elements()))
    return " ".join(cells)


class Wordlist(Source):
    kind = "LingPy wordlist"

    def __init__(self, sheet: Sheet, reading: Reading) -> None:
        self.sheet, self.path, self.notes = sheet, sheet.path, Notes()
        self._language, self._concept = self._key(*LANGUAGE), self._key(*CONCEPT)
        self._tokens, self._id = self._key(*TOKENS), self._key("ID")
        self._cognates: str | None = None
        self._predicted: dict[int, Entry] = {}
        self._largest_id = 0
        self.entries = entries = list(self._entries())
        ensure_segments(entries, self._key(*IPA), self.notes)
        mark_loans(entries)
        judgements = self._judgements(entries, reading)
        corpus = group(self.path.stem, entries, judgements, reading, self.notes, True)
        self.corpus = check_limits(corpus, str(self.path))
        self.stored = [
            (
                (
                    tidy_id(e.cells[self._cognates]) if self._cognates else e.concept,
                    e.concept,
                    e.language,
                ),
                to_word(e.tokens),
            )
            for e in self._predicted.values()
        ]

    def _key(self, *names: str) -> str:
        column = self.sheet.column(*names)
        return "" if column is None else header_key(self.sheet.header[column])

    def _entries(self) -> Iterator[Entry]:
        keys = [header_key(cell) for cell in self.sheet.header]
        ids: dict[str, int] = {}
        for line in self.sheet.lines:
            if line.cells is None:
                continue
            cells, where = dict(zip(keys, line.cells, strict=True)), self.sheet.where(line)
            id_ = tidy_id(cells[self._id]) if self._id else str(len(ids) + 1)
            language = tidy_id(cells[self._language])
            if not id_ or not language:
                raise FevetError(f"{where} has no {self._language if id_ else 'ID'}. Fill it in.")
            if ids.setdefault(id_, line.number) != line.number:
                raise FevetError(f"{where}: the ID {id_} is also on line {ids[id_]}. Change one.")
            self._largest_id = max(self._largest_id, int(id_) if is_number(id_) else len(ids))
            tokens = segments_in(tidy(cells[self._tokens]), where) if self._tokens else []
            concept = tidy_id(cells[self._concept]) if self._concept else ""
            entry = Entry(id_, language, concept, tokens, where, cells)
            if tidy(cells.get(header_key(METHOD), "")):
                self._predicted[line.number] = entry
                self.notes.skip("that were predicted earlier", id_)
            else:
                yield entry

    def _judgements(self, entries: list[Entry], reading: Reading) -> list[Judgement]:
        columns = [tidy(cell) for cell in self.sheet.header if tidy(cell)]
        passes = row_filter(reading, columns)
        sources = {key: column_pairs(entries, key) for key in COGNATES if self._key(key)}
        chosen = choose_source(sources, columns, reading, self.notes)
        entries = [entry for entry in entries if passes(entry.cells)]
        if chosen is None:
            return []
        if header_key(chosen) == header_key(BY_CONCEPT):
            return concept_judgements(entries, self.notes)
        self._cognates = header_key(chosen)
        self.notes.assumed.insert(0, f"Cognate sets come from the column {self._cognates}.")
        return column_judgements(entries, self._cognates, self.notes)

    def new_rows(self, run: Run) -> list[dict[str, str]]:
        """The predictions as rows, by column key. A replaced prediction keeps its ID."""
        earlier = {
            key: entry.id
            for (key, _), entry in zip(self.stored, self._predicted.values(), strict=True)
        }
        numbered = [
            key
            for key in filter(_NUMBERED.fullmatch, map(header_key, self.sheet.header))
            if all(re.fullmatch(r"[-\d ]*", entry.cells[key]) for entry in self.entries)
        ]
        rows, last = [], self._largest_id
        for p in run.predictions:
            id_ = earlier.get((p.cognateset_id, p.concept, p.language))
            last += id_ is None
            segments = " ".join(p.segments)
            rows.append(
                {
                    **dict.fromkeys([*COGNATES, *numbered], "0"),
                    **dict.fromkeys(IPA, starred(p)),
                    "FORM": starred(p) if not self._tokens else plain_form(p),
                    "ID": id_ or str(last),
                    "ALIGNMENT": segments,
                    self._tokens or TOKENS[0]: segments,
                    self._language: p.language,
                    self._concept: p.concept,
                    **({self._cognates: p.cognateset_id} if self._cognates else {}),
                    QUINTILES: quintiles(p),
                    **{header_key(name): cell for name, cell in run.marks(p).items()},
                    "": "",
                }
            )
        return rows

    def with_predictions(self, run: Run) -> Sheet:
        """The table with the predictions as its last rows."""
        header = list(self.sheet.header)
        header += [name.upper() for name in (*MARKS, QUINTILES) if not self._key(name)]
        header += [] if self._tokens else [TOKENS[0]]
        keys = [header_key(cell) for cell in header]
        lines = []
        for line in self.sheet.lines:
            earlier = self._predicted.get(line.number)
            if earlier is None or earlier.language not in run.targets:
                cells = line.cells and line.cells + [""] * (len(header) - len(line.cells))
                if cells and self._tokens and not self._key(QUINTILES):
                    cells[keys.index(QUINTILES)] = tidy(cells[keys.index(self._tokens)])
                lines.append(replace(line, cells=cells))
        lines += [Line(0, "", [row.get(key, "") for key in keys]) for row in self.new_rows(run)]
        return replace(self.sheet, header=header, lines=lines)

    def write(self, run: Run, output: Path, force: bool = False) -> None:
        """Write as LingPy reads: UTF-8, tabs, whole-number IDs and titles as comments."""
        sheet = self.with_predictions(run)
        keys = [header_key(cell) for cell in sheet.header]
        # LingPy cannot read the empty columns that a spreadsheet leaves at the sides.
        rows = [line.cells for line in sheet.lines if line.cells]
        used = [bool(key) or any(tidy(row[i]) for row in rows) for i, key in enumerate(keys)]
        numeric = {"ID", self._cognates, *COGNATES}
        structural = {self._tokens, self._language, self._concept}

        def cleaned(cells: list[str]) -> str:
            return format_row(
                [
                    tidy_id(cell) if key in numeric else tidy(cell) if key in structural else cell
                    for key, cell in compress(zip(keys, cells, strict=True), used)
                ]
            )

        def remark(text: str) -> str:
            blank = not text.strip(sheet.delimiter + ' "')
            return "" if blank else text if text.startswith(("#", "@")) else f"# {text}"

        body = (cleaned(line.cells) if line.cells else remark(line.text) for line in sheet.lines)
        header = format_row([tidy(cell) for cell in compress(sheet.header, used)])
        write_file(output, as_file([*map(remark, sheet.preamble), header, *body]), force)
