"""Wordlists on disk."""

from collections.abc import Sequence
from pathlib import Path

from fevet.io.findings import Findings, Judging, Unit, doubtful_members
from fevet.io.saving.staging import write_file
from fevet.io.source import Run, Source
from fevet.io.tables.sheet import Sheet
from fevet.io.tables.writing import dataset_file, delimiter_for
from fevet.io.text import tidy
from fevet.io.wordlists.amending import Amended
from fevet.io.wordlists.edictor import with_settings
from fevet.io.wordlists.reader import WordlistReader
from fevet.io.wordlists.writer import Predicted
from fevet.options.reading import Reading


class Wordlist(Source):
    kind = "LingPy wordlist"

    def __init__(self, sheet: Sheet, reading: Reading) -> None:
        self.sheet, self.path, self.notes = sheet, sheet.path, sheet.notes
        self.reader = reader = WordlistReader(sheet, reading)
        self.corpus, self.entries, self.stored = (
            reader.corpus,
            reader.table.attested,
            reader.stored(),
        )
        self.automatic, self.profiles = reader.automatic, reader.table.profiles.files
        self.form_column, self.lacking = reader.table.form_column, reader.table.lacking
        self.predicted = list(reader.table.predicted.values())
        self.decided = reader.table.decided
        stored = zip(self.stored, reader.table.predicted.values(), strict=True)
        self.edited = {
            key: f"ID {entry.id}" for (key, _), entry in stored if entry.row in reader.edited
        }
        read = (reader.id, reader.language, reader.concept, reader.tokens)
        self.other_columns = [i for i in range(len(sheet.header)) if i not in read]

    @property
    def judging(self) -> Judging:
        unit = Unit.MORPHEME if self.reader.partial else Unit.WORD
        return Judging(unit, self.reader.set_ids, doubtful_members(self.reader.judgements()))

    def with_predictions(self, run: Run) -> Sheet:
        """The table with the predictions as its last rows."""
        return Predicted(self.reader, self.keeping_edited(run)).sheet()

    def write(self, run: Run | Findings, output: Path, force: bool = False) -> None:
        """Write as LingPy reads: UTF-8, a row a line, and titles as comments."""
        if isinstance(run, Run):
            sheet = self.with_predictions(run)
        else:
            sheet = Amended(self.reader, run).sheet()
        if output.suffix.lower() != ".xlsx":
            sheet.preamble = [self._comment(cells) for cells in sheet.preamble]
            sheet.remarks = {i: list(map(self._comment, own)) for i, own in sheet.remarks.items()}
            sheet.rows = list(map(_in_one_line, sheet.rows))
            if isinstance(run, Run) and delimiter_for(output, self.sheet, "\t") == "\t":
                known = set(self.corpus.languages)
                new = [p.language for p in run.predictions if p.language not in known]
                with_settings(sheet, list(dict.fromkeys(new)))
        write_file(output, dataset_file(output, sheet, self.sheet, "\t"), force)

    def _comment(self, cells: Sequence[str]) -> list[str]:
        if not tidy("".join(cells)):
            return []
        text = self.sheet.delimiter.join(cells).rstrip(self.sheet.delimiter).lstrip("\ufeff")
        text = " ".join(text.splitlines())
        return (text if text.startswith(("#", "@")) else f"# {text}").split("\t")


def _in_one_line(row: tuple[str, ...]) -> tuple[str, ...]:
    text = "".join(row)
    if "\t" in text or "\n" in text or "\r" in text:
        return tuple("; ".join(map(tidy, cell.strip().splitlines())) for cell in row)
    return row
