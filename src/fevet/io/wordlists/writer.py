"""A wordlist with its predictions, aligned and marked for EDICTOR."""

from collections.abc import Iterator
from itertools import islice

from fevet.corpus.predictions import Prediction
from fevet.io.alignments import Alignments
from fevet.io.judgements import morpheme_ids
from fevet.io.marks import ALIGNED_BY, DETECTION, MARKS, marked, plain_form, starred
from fevet.io.source import Run
from fevet.io.stamps import alignment_stamp
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key, tidy
from fevet.io.wordlists import columns
from fevet.io.wordlists.columns import ALIGNMENT, QUINTILES
from fevet.io.wordlists.draft import NamedValues, OutputTable
from fevet.io.wordlists.edictor import quintiles
from fevet.io.wordlists.reader import WordlistReader
from fevet.io.words import Tokens
from fevet.phonology.notation import divided, joined_morphemes, morphemes


class Predicted(OutputTable):
    def __init__(self, reader: WordlistReader, run: Run) -> None:
        super().__init__(reader)
        self._run = run
        self._aligned = self._alignments()
        self._column(header_key(ALIGNED_BY))
        if QUINTILES not in self.columns:
            self._put(QUINTILES, list(self.columns[self._tokens]))
        for name in ("VALUE", *MARKS):
            self._column(header_key(name))

    def _alignments(self) -> list[list[str]]:
        """Give a row to every word that has none, and return those of the predictions."""
        reader, cells = self._reader, self._column(ALIGNMENT)
        alignments = Alignments(reader.corpus, reader.judgements())
        parts = [part for prediction in self._run.predictions for part in prediction.parts]
        completed = alignments.completed(parts)
        self._rows = {name: " ".join(row) for name, row in completed.items()}
        for entry in reader.table.attested:
            if not tidy(cells[entry.row]):
                cells[entry.row] = self._alignment(entry.row, entry.tokens)
                stamps = self._column(header_key(ALIGNED_BY))
                stamps[entry.row] = alignment_stamp(cells[entry.row])
        rows = (completed.get(i) or [*part.segments] for i, part in enumerate(parts))
        return [
            joined_morphemes(islice(rows, len(prediction.parts)))
            for prediction in self._run.predictions
        ]

    def _alignment(self, row: int, tokens: Tokens) -> str:
        reader = self._reader
        parts = reader.partial and divided(tokens, len(morpheme_ids(reader.set_ids[row])))
        if not parts:
            return self._rows.get((row, None, tokens)) or " ".join(tokens)
        rows = (
            self._rows.get((row, i, tuple(part))) or " ".join(part) for i, part in enumerate(parts)
        )
        return (" " if len(parts) > len(morphemes(tokens)) else " + ").join(rows)

    def _variant(self, row: int, tokens: Tokens) -> NamedValues:
        aligned = self._alignment(row, tokens)
        cells = {ALIGNMENT: aligned, header_key(ALIGNED_BY): alignment_stamp(aligned)}
        return super()._variant(row, tokens) | cells

    def _predicted(self) -> Iterator[NamedValues]:
        """The predictions, by column key. One that replaces another keeps its ID."""
        reader, run = self._reader, self._run
        earlier = {
            key: self.columns["ID"][entry.row]
            for (key, _), entry in zip(
                reader.stored(), reader.table.predicted.values(), strict=True
            )
        }
        for prediction, alignment in zip(run.predictions, self._aligned, strict=True):
            gap = prediction.cognateset_id, prediction.concept, prediction.language
            yield {
                **self._word(prediction),
                "ID": earlier.get(gap) or self._new_id(),
                ALIGNMENT: " ".join(alignment),
                header_key(ALIGNED_BY): alignment_stamp(" ".join(alignment)),
                QUINTILES: quintiles(prediction, alignment),
                header_key(DETECTION): reader.automatic,
                **{header_key(name): cell for name, cell in run.marks(prediction).items()},
            }

    def _word(self, prediction: Prediction) -> NamedValues:
        form = starred(prediction) if self._reader.table.made_segments else plain_form(prediction)
        return {
            **dict.fromkeys(columns.IPA, starred(prediction)),
            "FORM": form,
            "VALUE": marked(prediction),
            **dict.fromkeys(self._segments, " ".join(prediction.segments)),
            **dict.fromkeys(self._languages, prediction.language),
            **dict.fromkeys(self._concepts, prediction.concept),
            **self._run.set_cells.get(prediction.cognateset_id, {}),
            **self._set_cells(prediction.cognateset_id),
        }

    def sheet(self) -> Sheet:
        """The table, with the predictions as its last rows."""
        earlier = self._reader.table.predicted.values()
        replaced = {entry.row for entry in earlier if entry.language in self._run.targets}
        return self._sheet(replaced - self._reader.edited, list(self._predicted()))
