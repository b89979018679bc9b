"""Cognate tables, as in the SIGTYP 2022 shared task: a set a row, a language a column."""

import re
from collections import Counter
from pathlib import Path

from fevet.corpus.sets import CognateSet, Corpus, Form, Query
from fevet.errors import FevetError
from fevet.formats.entries import Notes, are_unsegmented
from fevet.formats.grouping import check_limits, checked_word
from fevet.formats.source import Run, Source
from fevet.formats.text import (
    Line,
    Sheet,
    as_file,
    check_intact,
    format_row,
    header_key,
    segments_in,
    tidy,
    tidy_id,
)
from fevet.phonology.notation import spellings
from fevet.phonology.segmenting import segment
from fevet.util.writing import write_file

ASK = "?"
_NOT_LANGUAGES = re.compile("CONCEPTS?|GLOSS(ES)?|MEANINGS?|NOTES?|COMMENTS?|REMARKS?")


def is_header(keys: list[str]) -> bool:
    named = [key for key in keys if key]
    return len(named) > 1 and named[0] == "COGID"


class CognateTable(Source):
    """`?` asks for a cell, and `? t a m a` is an earlier prediction."""

    kind = "cognate table"

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.path, self.notes, self.stored = sheet, sheet.path, Notes(), []
        self._id, *columns = (i for i, cell in enumerate(sheet.header) if tidy(cell))
        others = [i for i in columns if _NOT_LANGUAGES.fullmatch(header_key(sheet.header[i]))]
        columns = [i for i in columns if i not in others]
        for i in others:
            self.notes.assumed.append(f"The column {tidy(sheet.header[i])} is no language.")
        words = [line.cells[i].split() for line in sheet.lines if line.cells for i in columns]
        words = [word for word in words if word and word[0] not in (ASK, "-")]
        self._unsegmented = bool(words) and are_unsegmented(words)
        if self._unsegmented:
            self.notes.assumed.append("There are no segments, so fevet segmented the words.")
        self._columns = {tidy_id(sheet.header[i]): i for i in columns}
        names = Counter(tidy_id(sheet.header[i]) for i in columns)
        if len(names) < len(columns):
            raise FevetError(
                f"{self.path} has two columns named {names.most_common(1)[0][0]}. Rename one."
            )
        self._written: list[tuple[str, list[str]]] = []
        self._requests: list[Query] = []
        self._rows: dict[str, Line] = {}
        sets = tuple(self._read(line, line.cells) for line in sheet.lines if line.cells)
        corpus = Corpus(
            self.path.stem,
            tuple(self._columns),
            sets,
            tuple(self._requests),
            spellings=spellings(self._written),
        )
        self.corpus = check_limits(corpus, str(self.path))

    def _read(self, line: Line, cells: list[str]) -> CognateSet:
        where, id_ = self.sheet.where(line), tidy_id(cells[self._id])
        check_intact(id_, where)
        if not id_:
            raise FevetError(f"{where} has no COGID. Give the row one.")
        if self._rows.setdefault(id_, line) is not line:
            raise FevetError(
                f"{where}: COGID {id_} is also on line {self._rows[id_].number}. "
                "Give each row its own."
            )
        if any(
            tidy(cell) and not tidy(name)
            for cell, name in zip(cells[self._id :], self.sheet.header[self._id :], strict=True)
        ):
            raise FevetError(f"{where} has a word in a column without a name. Name the language.")
        forms, asked = [], []
        for language, column in self._columns.items():
            tokens = segments_in(tidy(cells[column]), where)
            if self._unsegmented and tokens[:1] != [ASK]:
                tokens = segment(cells[column])
            if tokens[:1] == [ASK]:
                if word := checked_word(tokens[1:], where):
                    self.stored.append(((id_, "", language), word))
                asked.append(language)
            elif word := checked_word(tokens, where):
                forms.append(Form(f"{id_}/{language}", language, word))
                self._written.append((language, tokens))
        cognates = CognateSet(id_, tuple(forms))
        self._requests += [Query(cognates, language) for language in asked]
        return cognates

    def write(self, run: Run, output: Path, force: bool = False) -> None:
        header = self.sheet.header + [t for t in run.targets if t not in self._columns]
        columns = {name: header.index(name) for name in run.targets if name not in self._columns}
        columns |= self._columns
        rows = {
            line.number: line.cells + [""] * (len(header) - len(line.cells))
            for line in self.sheet.lines
            if line.cells
        }
        for (id_, _, language), _ in self.stored:
            if language in run.targets:
                rows[self._rows[id_].number][columns[language]] = ASK
        for p in run.predictions:
            cell = " ".join([ASK, *p.segments])
            rows[self._rows[p.cognateset_id].number][columns[p.language]] = cell
        delimiter = self.sheet.delimiter
        body = (
            format_row(rows[line.number], delimiter) if line.cells else line.text
            for line in self.sheet.lines
        )
        write_file(
            output, as_file([*self.sheet.preamble, format_row(header, delimiter), *body]), force
        )

    def write_results(self, run: Run, output: Path, force: bool = False) -> None:
        """The shared task's layout: the predicted cells alone, unmarked."""
        languages = list(dict.fromkeys([*self._columns, *run.targets]))
        rows: dict[str, dict[str, str]] = {}
        for p in run.predictions:
            rows.setdefault(p.cognateset_id, {})[p.language] = " ".join(p.segments)
        body = ([id_, *(cells.get(name, "") for name in languages)] for id_, cells in rows.items())
        write_file(output, as_file(map(format_row, [["COGID", *languages], *body])), force)
