"""Predictions for a cldfbench dataset, added inside `cmd_makecldf`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fevet.api.opening import Options
from fevet.corpus.predictions import Prediction
from fevet.errors import FevetError, WrongType
from fevet.formats import log_summary
from fevet.formats.cldf.reader import COMPONENTS, Reader, Tables
from fevet.formats.cldf.rows import changes, check_language_id, missing_columns, provenance
from fevet.formats.cldf.tables import RawTable
from fevet.formats.source import Run, Source
from fevet.formats.text import header_key
from fevet.reading import Reading
from fevet.values import as_number, as_whole_number


class _WriterRows(Source):
    """The rows that a `CLDFWriter` has collected so far."""

    kind = "rows for"

    def __init__(self, writer: Any, reading: Reading) -> None:
        self._writer, self.path = writer, Path(writer.cldf.directory)
        forms, *others = map(self._table, COMPONENTS)
        if forms is None:
            raise FevetError(
                "The writer has no FormTable. Use a Wordlist, and add its forms first."
            )
        self._reader = reader = Reader(self.path.parent.name, Tables(forms, *others), reading)
        self.corpus, self.notes, self.entries = reader.corpus, reader.notes, reader.entries
        self.stored = reader.stored()

    def _objects(self, component: str, table: RawTable) -> list[dict[str, Any]]:
        objects = self._writer.objects
        return objects[table.url if objects.get(table.url) else component]

    def _table(self, component: str) -> RawTable | None:
        if table := RawTable.described(self._writer.cldf, component):
            for number, row in enumerate(self._objects(component, table), 2):
                cells = dict.fromkeys(table.columns, "")
                for name, value in row.items():
                    items = value if isinstance(value, list | tuple) else [value]
                    separator = table.separators.get(header_key(name), " ")
                    cells[header_key(name)] = separator.join(str(x) for x in items if x is not None)
                table.rows.append(cells)
                table.lines.append(number)
        return table

    def check_new_language(self, language: str) -> None:
        check_language_id(language)

    def write(self, run: Run, output: Path, force: bool = False) -> None:
        """Add the rows to the writer, which writes them when `cmd_makecldf` ends."""
        new, dataset = changes(self._reader, run), self._writer.cldf
        dataset.add_columns("FormTable", *map(dict, missing_columns(self._reader.tables.forms)))
        dataset.add_provenance(wasGeneratedBy=[provenance(run)])
        additions = ((new.forms, "id"), (new.cognates, "formReference"), (new.languages, ""))
        for component, (rows, reference) in zip(COMPONENTS, additions, strict=False):
            if table := RawTable.described(dataset, component):
                objects = self._objects(component, table)
                name = table.columns.get(table.key(reference) or "")
                objects[:] = [row for row in objects if row.get(name or "") not in new.replaced]
                objects += [_typed(table, row) for row in rows]


def _typed(table: RawTable, row: dict[str, str]) -> dict[str, Any]:
    """A row as a writer takes it: by column name, with lists where the column has a separator."""
    return {
        name: table.items(row, key)
        if key in table.separators and key in row
        else []
        if key in table.separators
        else row.get(key) or None
        for key, name in table.columns.items()
    }


def add_predictions(
    writer: Any,
    target: str | Sequence[str] | None = None,
    *,
    gaps: str = "open",
    min_witnesses: int = 2,
    min_probability: float = 0.0,
    model: str | Path | None = None,
    **settings: Any,
) -> list[Prediction]:
    """Predict the gaps among a cldfbench or pylexibank writer's rows, and add them to it."""
    if not hasattr(writer, "cldf") or not hasattr(writer, "objects"):
        raise WrongType("writer", "the CLDFWriter of cmd_makecldf, `args.writer`", writer)
    options = Options.of(target, settings | {"model": model})
    source = _WriterRows(writer, options.reading)
    log_summary(source)
    job = options.job(source)
    targets = job.targets()
    queries = job.queries(targets, gaps, as_whole_number("min_witnesses", min_witnesses))
    predictions = job.predict(queries, as_number("min_probability", min_probability))
    source.write(job.run(predictions, targets), source.path)
    return predictions
