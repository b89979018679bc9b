"""Taking a table of decisions into a project."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fevet.corpus.decisions import DecisionRow
from fevet.corpus.sets import Word
from fevet.errors import FevetError, counted
from fevet.io.decisions import Decisions, read_decisions
from fevet.io.text import header_key, read_bytes
from fevet.io.wordlists.columns import NOTE_COLUMNS
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.draft import ProtoPattern
from fevet.models.reconstruction.drafting import make_draft
from fevet.options.values import File, as_path
from fevet.phonology.features import Sounds
from fevet.project.ancestors import Ancestor, Site, cell_of, sounds_in
from fevet.project.drafts import stored_columns
from fevet.project.editor import Editor, edit
from fevet.project.edits.patterns import split_off
from fevet.project.exchange.editions import Sources, free_folder
from fevet.project.history import Conflict
from fevet.project.schema import LINGUIST, PATTERNS, SOURCES
from fevet.project.state import State

#: The column of a written table that has the notes.
NOTES = "Notes"
#: Some sites, each with the pattern that the table gives it.
_Claims = Sequence[tuple[Site, ProtoPattern]]


def _notes(row: DecisionRow | None, columns: Iterable[str]) -> list[str]:
    """The lines that a row has in the linguist's own columns."""
    cells = ((name, row.cells.get(name, "")) for name in columns if row)
    return [
        cell if header_key(name) in NOTE_COLUMNS else f"{name}: {cell}"
        for name, cell in cells
        if cell
    ]


def _kept_cells(row: DecisionRow, note_columns: Iterable[str]) -> dict[str, str]:
    """What a row says, without what fevet had written about its pattern."""
    cells = {
        "Decision": "" if row.segments is None else cell_of(row.segments),
        "Context": row.context,
        **{language: row.cells[language] for language in row.reflexes},
        NOTES: "; ".join(_notes(row, note_columns)),
    }
    return {name: cell for name, cell in cells.items() if cell}


def _decision(pattern: ProtoPattern) -> Word | None:
    return pattern.decider.decision if pattern.decider else None


def _source_set_id(set_id: str, concept: str) -> str:
    """Where IDs restart in each concept, a table names the project's set `eel:2` as `2`."""
    return set_id.removeprefix(f"{concept}:")


def _naming_project_sets(rows: Iterable[DecisionRow], analysis: Analysis) -> list[DecisionRow]:
    """The rows, which also name their sets and columns by the project's IDs."""
    by_source_id = defaultdict(list)
    for cognates in analysis.comparison.sets:
        by_source_id[_source_set_id(cognates.id, cognates.concept)].append(cognates.id)

    def naming(row: DecisionRow) -> DecisionRow:
        if not row.written:
            return row
        ids = (id_ for name in row.written.sets for id_ in by_source_id.get(name, ()))
        sets = row.written.sets.union(part for id_ in ids for part in id_.split(", "))
        columns = row.written.columns.union(
            f"{id_}:{position}".rpartition(", ")[2]
            for name, _, position in (column.rpartition(":") for column in row.written.columns)
            for id_ in by_source_id.get(name, ())
        )
        return replace(row, written=replace(row.written, sets=sets, columns=columns))

    return list(map(naming, rows))


def kept_decisions(state: State, ancestor: str) -> Decisions:
    """The rows of earlier tables that applied to no pattern, for writing them out again."""
    rows = [
        DecisionRow(
            SOURCES, {}, sounds_in(cells["Decision"]) if "Decision" in cells else None, cells=cells
        )
        for cells in Sources.of(state).unused_decisions.get(ancestor, ())
    ]
    return Decisions(rows, [NOTES])


class _Taker:
    """Gives each of an ancestor's sites the sound that a table gives it."""

    def __init__(
        self, state: State, ancestor: Ancestor, analysis: Analysis, table: Decisions
    ) -> None:
        self._state, self._ancestor, self._note_columns = state, ancestor, table.more
        self._rows = _naming_project_sets(table.rows, analysis)
        self._draft = make_draft(analysis, Sounds(), self._rows)
        sites = {
            place: x for tally in ancestor.tallies.values() for place, x in tally.sites.items()
        }
        self._claims: dict[int, list[tuple[Site, ProtoPattern]]] = defaultdict(list)
        for place, pattern in zip(stored_columns(analysis), self._draft.of_columns(), strict=True):
            self._claims[sites[place].pattern].append((sites[place], pattern))
        #: The decision that each pattern had, by itself or by its head.
        self._earlier = {n: ancestor.decision(row) for n, row in ancestor.pattern_rows.items()}

    def _parts(self) -> dict[int, _Claims]:
        """Split each pattern whose sites get several sounds. The largest part keeps the number."""
        state, parts = self._state, dict[int, _Claims]()
        for number, claims in sorted(self._claims.items()):
            by_sound = defaultdict(list)
            for site, pattern in claims:
                decision = _decision(pattern)
                by_sound[self._earlier[number] if decision is None else decision].append(
                    (site, pattern)
                )
            parts[number], *others = sorted(by_sound.values(), key=len, reverse=True)
            for part in others:
                new = split_off(state, state[PATTERNS][str(number)], [site for site, _ in part])
                parts[new], self._earlier[new] = part, self._earlier[number]
                state.put(PATTERNS, str(number), {"Grouped_By": LINGUIST})
        return parts

    def _decide(self, number: int, claims: _Claims, numbers: Mapping[ProtoPattern, int]) -> None:
        """`numbers` has the project's pattern for each that the table decides by its own row."""
        row, patterns = self._state[PATTERNS][str(number)], dict.fromkeys(x for _, x in claims)
        deciders = [pattern.decider for pattern in patterns if pattern.decider]
        notes = [line for x in patterns for line in _notes(x.row, self._note_columns)]
        known = " ".join(row.get("Comment", "").split())
        new_notes = [line for line in dict.fromkeys(notes) if line not in known]
        cells = {"Comment": "\n".join(filter(None, [row.get("Comment"), *new_notes]))}
        if deciders:
            decision, earlier = _decision(deciders[0]) or (), self._earlier[number]
            if number in numbers.values() or deciders[0] not in numbers:
                cells["Decision"] = cell_of(decision)
            elif decision != earlier or "Decision" not in row:
                cells |= {"Decision": "", "Follows": str(numbers[deciders[0]])}
            if len(contexts := {pattern.context for pattern in patterns}) == 1 and any(contexts):
                cells["Context"] = min(contexts)
            if "Decision" in row and decision != earlier:
                was, now = row["Decision"], cell_of(decision)
                message = f"Pattern {number} was decided as {was}. The table makes it {now}."
                self._state.conflicts.append(Conflict(message))
        self._state.put(PATTERNS, row["ID"], cells)

    def _release(self, number: int) -> None:
        """Only the table says what follows a decision that it makes."""
        row, earlier = self._state[PATTERNS][str(number)], self._earlier[number]
        if self._ancestor.decision(row) != earlier:
            decision = "" if earlier is None else cell_of(earlier)
            self._state.put(
                PATTERNS, row["ID"], {"Follows": "", "Condition": "", "Decision": decision}
            )

    def run(self) -> int:
        """The result is the number of patterns that the table decides."""
        parts = self._parts()
        sizes = Counter(
            (x, n) for n, claims in parts.items() for _, x in claims if x.decision is not None
        )
        numbers = {pattern: number for (pattern, number), _ in reversed(sizes.most_common())}
        for number, claims in parts.items():
            decided_here = {x: number for _, x in claims if x.decision is not None}
            self._decide(number, claims, numbers | decided_here)
        undecided = [n for n, claims in parts.items() if not any(x.decider for _, x in claims)]
        for number in undecided:
            self._release(number)
        return len(parts) - len(undecided)

    @property
    def unused(self) -> list[DecisionRow]:
        """The rows with a decision or a note that apply to no pattern."""
        used = {pattern.row for pattern in self._draft.patterns}
        rows = (row for row in self._rows if row not in used)
        return [row for row in rows if row.segments is not None or _notes(row, self._note_columns)]

    def why_unused(self, row: DecisionRow) -> str:
        rival = self._draft.rivals.get(row)
        cause = f"contradicts {rival.where}" if rival else "applies to no pattern"
        return f"{row.where} {cause}. The project keeps the row, and write_decisions writes it."


def take_table(state: State, analysis: Analysis, file: Path, project: Path | None) -> int:
    """Decide an analysed ancestor's patterns by a table, and count them. The file is kept."""
    table = read_decisions(file, analysis.family, analysis.table.languages)
    taker = _Taker(state, state.ancestor(analysis.ancestor), analysis, table)
    decided, sources = taker.run(), Sources.of(state)
    kept = list(sources.unused_decisions.get(analysis.ancestor, ()))
    for row in taker.unused:
        state.conflicts.append(Conflict(taker.why_unused(row)))
        cells = _kept_cells(row, table.more)
        kept += [cells] if cells not in kept else []
    if kept:
        unused = {**sources.unused_decisions, analysis.ancestor: kept}
        state.put_text(SOURCES, replace(sources, unused_decisions=unused).text())
    state.attachments[f"{free_folder(state, project)}/{file.name}"] = read_bytes(file)
    return decided


class DecisionEdits(Editor):
    @edit
    def take_decisions(self, path: File, ancestor: str | None = None) -> str:
        """Take in a table of decisions, with the effect that `fevet.reconstruct --decisions` has.

        A pattern is split where a row takes only some of its columns. The edit's `conflicts` list
        the rows that apply to no pattern, and your earlier decisions that the table replaces.
        """
        state, file = self.state, as_path("path", path)
        chosen = state.ancestor(ancestor)
        if not chosen.tallies:
            raise FevetError(f"{chosen.id} has no patterns to decide. Judge some cognates first.")
        decided = take_table(state, self.draft(ancestor).analysis, file, self.folder)
        return f"Took in the decisions of {file.name}, for {counted(decided, 'pattern')}"
