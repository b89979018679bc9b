"""The rows that a cldfbench writer has collected, as a dataset."""

from pathlib import Path
from typing import Any

from fevet.errors import FevetError
from fevet.io.cldf.new_rows import check_language_id
from fevet.io.cldf.reader import COMPONENTS, CldfReader, Tables
from fevet.io.cldf.rows import changes
from fevet.io.cldf.tables import RawTable
from fevet.io.findings import Findings
from fevet.io.notes import Notes
from fevet.io.reconstructions import with_status
from fevet.io.source import Run, Source
from fevet.io.summary import note_conventions
from fevet.options.reading import AUTO, Reading


class WriterRows(Source):
    kind = "rows for"

    def __init__(self, writer: Any, reading: Reading) -> None:
        if reading.cognates == AUTO:
            raise FevetError(
                "Automatic cognate sets are not added to a CLDF dataset. Run fevet.predict on it "
                "with --cognates auto, which writes a wordlist."
            )
        self._writer, self.path, self.notes = writer, Path(writer.cldf.directory), Notes()
        forms, *others = map(self._table, COMPONENTS)
        if forms is None:
            raise FevetError(
                "The writer has no FormTable. Use a Wordlist, and add its forms first."
            )
        self._reader = reader = CldfReader(self.path.parent.name, Tables(forms, *others), reading)
        self.corpus, self.entries, self.stored = reader.corpus, reader.entries, reader.stored()
        self.sheet, self.edited = forms, reader.edited_places()
        self.decided = reader.table.decided
        self.corpus = with_status(self, reading)
        note_conventions(self)

    def _objects(self, component: str, table: RawTable) -> list[dict[str, Any]]:
        objects = self._writer.objects
        return objects[table.url if objects.get(table.url) else component]

    def _table(self, component: str) -> RawTable | None:
        if table := RawTable.empty(self._writer.cldf, component, self.notes):
            table.rows = [
                tuple(_text(row.get(x), table.separator(i)) for i, x in enumerate(table.header))
                for row in self._objects(component, table)
            ]
            table.numbers = range(2, len(table.rows) + 2)
        return table

    def check_new_language(self, language: str) -> None:
        check_language_id(language)

    def write(self, run: Run | Findings, output: Path, force: bool = False) -> None:
        """Add the rows to the writer, which writes them when `cmd_makecldf` ends."""
        if isinstance(run, Findings):
            raise FevetError("fevet.accept takes a dataset that is written. Name its folder.")
        new, dataset = changes(self._reader, self.keeping_edited(run)), self._writer.cldf
        dataset.add_columns("FormTable", *map(dict, new.columns[self._reader.tables.forms.url]))
        dataset.add_provenance(wasGeneratedBy=[new.provenance])
        dataset.add_sources(*(x for key, x in new.references.items() if key not in dataset.sources))
        additions = ((new.forms, "id"), (new.cognates, "formReference"), (new.languages, ""))
        for component, (rows, reference) in zip(COMPONENTS, additions, strict=False):
            if table := RawTable.empty(dataset, component, self.notes):
                objects, column = self._objects(component, table), table.find(reference)
                name = "" if column is None else table.header[column]
                objects[:] = [row for row in objects if str(row.get(name)) not in new.replaced]
                objects += [
                    {
                        c.header: c.read(cell)
                        for c, cell in zip(table.declared.values(), row, strict=True)
                    }
                    for row in rows
                ]


def _text(value: object, separator: str | None) -> str:
    items = value if isinstance(value, list | tuple) else [value]
    return (separator or " ").join(str(item) for item in items if item is not None)
