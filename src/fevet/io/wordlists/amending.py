"""A wordlist with words that were found."""

from collections.abc import Sequence

from fevet.io.alignments import Alignments
from fevet.io.findings import Finding, Findings, as_cells, joined_notes
from fevet.io.marks import ACTUAL_MEANING, ALIGNED_BY, DETECTION, DRAFTED, LACKS, draft_mark
from fevet.io.stamps import alignment_stamp
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key
from fevet.io.wordlists import columns
from fevet.io.wordlists.columns import ALIGNMENT, DOUBT_COLUMNS, NOTE_COLUMNS, QUINTILES
from fevet.io.wordlists.draft import NamedValues, OutputTable
from fevet.io.wordlists.reader import WordlistReader


class Amended(OutputTable):
    def __init__(self, reader: WordlistReader, findings: Findings) -> None:
        super().__init__(reader)
        self._findings, self._alignments = findings, Alignments(reader.corpus, reader.judgements())

    def _judged(self, finding: Finding) -> NamedValues:
        """The cells that put a word into its sets, and say who did so."""
        reader, entry, set_ids, old_alignment = self._reader, finding.entry, "", ""
        if not finding.tokens:
            return self._set_cells("0")
        if entry:
            set_ids, old_alignment = reader.set_ids[entry.row], self._cell(ALIGNMENT, entry.row)
        ids, aligned = as_cells(finding, set_ids, old_alignment, reader.partial, self._alignments)
        cells = self._set_cells(" ".join(id_ or "0" for id_ in ids))
        # In the other morphemes of a word, a linguist's alignment stays theirs.
        by_linguist = entry and reader.partial and reader.is_aligned_by_linguist(entry.row)
        if ALIGNMENT in self.columns:
            cells[ALIGNMENT] = aligned
            if not by_linguist:
                cells[header_key(ALIGNED_BY)] = alignment_stamp(aligned)
        if QUINTILES in self.columns:
            cells[QUINTILES] = aligned
        if finding.links:
            cells[header_key(DETECTION)] = joined_notes(*(link.method for link in finding.links))
        if finding.doubtful or any(link.confirms for link in finding.links):
            cells[self._key_among(DOUBT_COLUMNS)] = "yes" if finding.doubtful else ""
        return cells

    def _key_among(self, keys: Sequence[str]) -> str:
        """The first of these columns that the table has, or else the first."""
        return next((key for key in keys if key in self.columns), keys[0])

    def _cell(self, key: str, row: int) -> str:
        return self.columns[key][row] if key in self.columns else ""

    def _amend_row(self, finding: Finding, row: int) -> None:
        cells = self._judged(finding)
        if finding.note:
            key = self._key_among(NOTE_COLUMNS)
            cells[key] = joined_notes(self._cell(key, row), finding.note)
        for key, cell in cells.items():
            self._column(key)[row] = cell

    def _new_row(self, finding: Finding) -> NamedValues:
        segments = " ".join(finding.tokens)
        about = {
            "SOURCE": finding.source,
            header_key(ACTUAL_MEANING): finding.meaning,
            self._key_among(NOTE_COLUMNS): finding.note,
            header_key(DRAFTED): draft_mark(finding.language) if finding.drafted else "",
            header_key(LACKS): finding.lacking.id if finding.lacking else "",
        }
        about = {key: cell for key, cell in about.items() if cell} | self._judged(finding)
        for key in about:
            self._column(key)
        return {
            **{header_key(name): value for name, value in self._findings.filters},
            "ID": self._new_id(),
            **dict.fromkeys(columns.IPA, finding.form),
            "VALUE": finding.value or finding.form,
            **dict.fromkeys(self._segments, segments or finding.form),
            **dict.fromkeys(self._languages, finding.language),
            **dict.fromkeys(self._concepts, finding.concept),
            **about,
        }

    def sheet(self) -> Sheet:
        """The table, with the new words as its last rows."""
        reader, items = self._reader, self._findings.items
        for finding in items:
            if finding.entry:
                self._amend_row(finding, finding.entry.row)
        stored = zip(reader.stored(), reader.table.predicted.values(), strict=True)
        replaced = {entry.row for (key, _), entry in stored if key in self._findings.replaced}
        replaced = replaced - reader.edited | {entry.row for entry in self._findings.retracted}
        return self._sheet(replaced, [self._new_row(f) for f in items if not f.entry])
