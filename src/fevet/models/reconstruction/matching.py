"""Which row of a table of decisions applies to each column of the alignments.

The answer depends on the column, its context and the table, and never on the other columns.
A row fits a column if it lists every reflex that the column has in the row's languages. Where
several rows fit, the most specific one applies.

A row is `written` if fevet wrote it, and typed if the linguist did. It is undecided while its
`segments` are None.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from fevet.comparison.columns import ABSENT, ColumnTable
from fevet.comparison.lexicon import GAP
from fevet.corpus.decisions import DecisionRow, WrittenPattern
from fevet.phonology import notation

#: In a set that a row of fevet's does not name, at most this share of a column's reflexes may be
#: among the row's rarer ones.
MAX_RARER_SHARE = 0.25

#: Of two rows that fit a column, the one with the greater rank applies.
Rank = tuple[int, ...]
#: Whether each column stands in a row's context.
ContextMask = Callable[[DecisionRow], np.ndarray]


def column_names(table: ColumnTable, by_key: bool = False) -> list[str]:
    """Each column's name in a table of decisions, such as `12:3` for the third one of set 12.

    Where IDs restart in each concept, a project names a set `by_key`, as in `eel:2:3`.
    """
    ids, starts = [s.key if by_key else s.id for s in table.sets], table.starts
    return [
        f"{ids[number]}:{column - starts[number] + 1}"
        for column, number in enumerate(table.set_of.tolist())
    ]


class RowFitter:
    """Finds the columns that a row fits, and how closely."""

    def __init__(self, table: ColumnTable) -> None:
        self._table = table
        self._names = list(
            map(set, zip(column_names(table), column_names(table, True), strict=True))
        )
        self._witness_counts = (table.cells != ABSENT).sum(1)
        self._numbers = table.lexicon.index | {notation.GAP: GAP}
        self._columns_with = cache(lambda language, sound: table.cells[:, language] == sound)

    def _compared(self, row: DecisionRow) -> Iterator[tuple[int, int, int, int]]:
        """Each column whose reflexes the row lists, with three counts of the row's languages.

        They are those that the column has, those in which it has the row's first and usual reflex,
        and those in which it has a sound rather than a loss.
        """
        languages = enumerate(self._table.languages)
        named = {i: row.reflexes[id_] for i, id_ in languages if row.reflexes.get(id_)}
        fitting = np.full(len(self._table.cells), bool(named))
        for language, reflexes in named.items():
            numbers = [self._numbers[sound] for sound in reflexes if sound in self._numbers]
            masks = [self._columns_with(language, number) for number in (ABSENT, *numbers)]
            fitting &= np.any(masks, axis=0)
        columns = np.flatnonzero(fitting)
        cells = self._table.cells[columns][:, list(named)]
        unknown = len(self._table.lexicon.sounds)
        firsts = [self._numbers.get(reflexes[0], unknown) for reflexes in named.values()]
        counts = ((cells != ABSENT).sum(1), (cells == firsts).sum(1), (cells > GAP).sum(1))
        return zip(columns.tolist(), *(count.tolist() for count in counts), strict=True)

    @staticmethod
    def _naming(written: WrittenPattern, column_name: str) -> int:
        """2 if a row of fevet's names the column, 1 if it names the column's set, and else 0."""
        # An ID with a comma was split when the row's cells were read.
        *start, last = column_name.split(", ")
        if last in written.columns:
            return 2
        return int(written.sets.issuperset([*start, last.rpartition(":")[0]]))

    def ranks(self, row: DecisionRow) -> Iterator[tuple[int, Rank]]:
        """Each column that the row fits, whatever its context, with the row's rank there."""
        listed = [sound for reflexes in row.reflexes.values() for sound in reflexes]
        languages = sum(bool(row.reflexes.get(id_)) for id_ in self._table.languages)
        only_losses = set(listed) == {notation.GAP}
        alternatives = len(listed) - languages  # A typed row with fewer is more specific.
        for column, shared, usual, with_sound in self._compared(row):
            # Agreeing in losses alone, or in a single language, shows nothing.
            min_shared = min(2, languages, self._witness_counts[column])
            enough = shared >= min_shared and (with_sound or only_losses)
            if not row.written:
                if enough:
                    yield column, (bool(row.context), shared, -alternatives)
                continue
            naming = max(self._naming(row.written, name) for name in self._names[column])
            rarer = shared - usual
            if (naming and shared) or (enough and rarer <= MAX_RARER_SHARE * shared):
                yield column, (naming, bool(row.context), usual - rarer, row.written.count)

    def best(
        self, rows: Sequence[DecisionRow], in_context: ContextMask | None = None
    ) -> dict[int, list[DecisionRow]]:
        """For each column that any row fits: the rows that share the highest rank."""
        best: dict[int, tuple[Rank, list[DecisionRow]]] = {}
        for row in rows:
            inside = in_context(row) if in_context and row.context else None
            for column, rank in self.ranks(row):
                if inside is not None and not inside[column]:
                    continue
                if column not in best or rank > best[column][0]:
                    best[column] = rank, [row]
                elif rank == best[column][0]:
                    best[column][1].append(row)
        return {column: tied for column, (_, tied) in best.items()}


class Matching:
    """The row that applies to each column.

    Rows that fevet wrote compete whether they are decided or not, so that a decision stays in its
    own pattern. A row that the linguist typed applies where none of those has a decision, or where
    it alone has a context.
    """

    def __init__(
        self, rows: Sequence[DecisionRow], fitter: RowFitter, in_context: ContextMask | None = None
    ) -> None:
        #: For a row that gives a column another sound than an equally close row: that row.
        self.rivals: dict[DecisionRow, DecisionRow] = {}
        written = [row for row in rows if row.written]
        typed = [row for row in rows if not row.written and row.segments is not None]
        #: By column. The row may be undecided.
        self.rows = self._agreed(fitter.best(written, in_context))
        for column, row in self._agreed(fitter.best(typed, in_context)).items():
            other = self.rows.get(column)
            if not other or other.segments is None or (row.context and not other.context):
                self.rows[column] = row
        numbered = defaultdict(list)
        for row in written:
            if row.written and row.written.number:
                numbered[row.written.number].append(row)
        #: For an undecided row of fevet's: the decided row that it says it follows. A decision
        #: with a context holds only there, so nothing follows it.
        self.heads = {
            row: heads[0]
            for row in written
            if row.written and row.segments is None
            if len(heads := numbered[row.written.follows]) == 1
            if heads[0].segments is not None and not heads[0].context
        }

    def _agreed(self, candidates: dict[int, list[DecisionRow]]) -> dict[int, DecisionRow]:
        """One row for each column, except where equally close rows give different sounds."""
        agreed = {}
        for column, tied in candidates.items():
            decided = [row for row in tied if row.segments is not None]
            others = [row for row in decided if row.segments != decided[0].segments]
            if others:
                self.rivals |= {decided[0]: others[0], **dict.fromkeys(others, decided[0])}
            else:
                agreed[column] = (decided or tied)[0]
        return agreed

    def decision(self, column: int) -> notation.Word | None:
        """The proto-sound that the table gives a column, by its row or by that row's head."""
        row = self.rows.get(column)
        return self.heads.get(row, row).segments if row else None
