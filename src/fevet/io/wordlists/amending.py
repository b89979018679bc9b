"""A wordlist with words that were found."""

from fevet.io.alignments import Alignments
from fevet.io.findings import Finding, Findings, as_cells
from fevet.io.marks import ACTUAL_MEANING, DETECTION, LACKS
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key
from fevet.io.wordlists import columns
from fevet.io.wordlists.columns import ALIGNMENT, NOTE_COLUMNS, QUINTILES
from fevet.io.wordlists.draft import Draft, NamedValues
from fevet.io.wordlists.reader import WordlistReader


class Amended(Draft):
    def __init__(self, reader: WordlistReader, findings: Findings) -> None:
        super().__init__(reader)
        self._findings, self._alignments = findings, Alignments(reader.corpus, reader.judgements())

    def _judged(self, finding: Finding) -> NamedValues:
        reader, entry, cell, aligned = self._reader, finding.entry, "", ""
        if entry:
            cell, aligned = reader.set_ids[entry.row], self._cell(ALIGNMENT, entry.row)
        if not finding.tokens:
            return self._set_cells("0")
        ids, aligned = as_cells(finding, cell, aligned, reader.partial, self._alignments)
        return self._set_cells(" ".join(id_ or "0" for id_ in ids)) | {
            ALIGNMENT: aligned,
            QUINTILES: aligned,
            header_key(DETECTION): finding.links[0].method if finding.links else "",
        }

    def _cell(self, key: str, row: int) -> str:
        return self.columns[key][row] if key in self.columns else ""

    def _new_row(self, finding: Finding) -> NamedValues:
        segments = " ".join(finding.tokens)
        about = {
            "SOURCE": finding.source,
            header_key(ACTUAL_MEANING): finding.meaning,
            next(
                (key for key in NOTE_COLUMNS if key in self.columns), NOTE_COLUMNS[0]
            ): finding.note,
            header_key(LACKS): finding.lacking.id if finding.lacking else "",
        }
        for key in filter(about.get, about):
            self._column(key)
        return {
            **{header_key(name): value for name, value in self._findings.filters},
            "ID": self._new_id(),
            **dict.fromkeys(columns.IPA, finding.form),
            "VALUE": finding.value or finding.form,
            **dict.fromkeys(self._segments, segments or finding.form),
            **dict.fromkeys(self._languages, finding.language),
            **dict.fromkeys(self._concepts, finding.concept),
            **self._judged(finding),
            **{key: cell for key, cell in about.items() if cell},
        }

    def sheet(self) -> Sheet:
        """The table, with the new words as its last rows."""
        reader, items = self._reader, self._findings.items
        for finding in items:
            if finding.entry:
                cells = self._judged(finding)
                for key in cells.keys() & self.columns.keys():
                    self.columns[key][finding.entry.row] = cells[key]
        stored = zip(reader.stored(), reader.table.predicted.values(), strict=True)
        replaced = {entry.row for (key, _), entry in stored if key in self._findings.replaced}
        replaced = replaced - reader.edited | {entry.row for entry in self._findings.retracted}
        return self._sheet(replaced, [self._new_row(f) for f in items if not f.entry])
