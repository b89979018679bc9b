"""A project's stored alignments and patterns as a `Draft`, which tables, laws and pages read."""

import json
from dataclasses import replace

import numpy as np

from fevet.comparison.patterns import pattern_of
from fevet.comparison.rows import UNPLACED
from fevet.comparison.stored import StoredComparison
from fevet.models.reconstruction.analysis import Analysis, analyse
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.models.reconstruction.proposals import Chances
from fevet.models.reconstruction.weighing import shipped_weighing
from fevet.phonology.features import Sounds
from fevet.phonology.notation import to_word
from fevet.project.ancestors import Ancestor, sounds_in
from fevet.project.state import State
from fevet.project.tables import Row

#: The chance of a proposal that rests on one column and was never weighed.
UNWEIGHED_CHANCE = 0.5


def stored_analysis(state: State, ancestor: Ancestor) -> Analysis:
    """The sets that are compared for an ancestor, in the alignments that the project has."""
    corpus = replace(state.corpus(as_stored=True), ancestor=ancestor.id)
    sets = [
        cognates.without(ancestor.hidden) if ancestor.hidden else cognates
        for cognates in corpus.sets
        if ancestor.is_compared(state.set(cognates.id))
    ]
    return analyse(StoredComparison(sets, Sounds()), corpus, ancestor.id, ancestor.hidden)


def stored_columns(analysis: Analysis) -> list[tuple[str, int]]:
    """For each column of an analysis: its set's ID, and its position in the stored alignment."""
    table, layout = analysis.table, analysis.table.layout
    row, position = np.nonzero(layout.columns != UNPLACED)
    stored = np.zeros(layout.widths.sum(), int)
    numbers = layout.starts[layout.rows.set_of[row]] + layout.columns[row, position]
    stored[numbers] = layout.rows.given[row, position]
    ids = (analysis.comparison.sets[number].id for number in table.set_of.tolist())
    return list(zip(ids, stored[table.numbers].tolist(), strict=True))


def _chances(row: Row) -> Chances:
    """The proposal comes first, even if somebody has changed it by hand."""
    try:
        cells = json.loads(row.get("Chances", "{}")).items()
        chances = {to_word(sounds_in(cell)): float(chance) for cell, chance in cells}
    except (ValueError, AttributeError, TypeError):
        chances = {}
    proposal = to_word(sounds_in(row.get("Proposal", "")))
    return {proposal: chances.pop(proposal, 0) or UNWEIGHED_CHANCE, **chances}


def stored_draft(ancestor: Ancestor, analysis: Analysis) -> Draft:
    """The patterns that have sites, given the `stored_analysis` of the present words."""
    column_of = {place: column for column, place in enumerate(stored_columns(analysis))}
    rows, patterns = ancestor.pattern_rows, {}
    for number, tally in sorted(ancestor.tallies.items()):
        row, columns = rows[number], np.array(sorted(map(column_of.__getitem__, tally.sites)))
        patterns[number] = ProtoPattern(
            number,
            columns,
            pattern_of(analysis.table, analysis.comparison.sets, columns),
            _chances(row),
            analysis.known_in(columns),
            row.get("Context", ""),
            sounds_in(row["Decision"]) if "Decision" in row else None,
            note=row.get("Comment", ""),
        )
    by_id = {str(number): pattern for number, pattern in patterns.items()}
    draft = Draft(analysis, Sounds(), list(patterns.values()), shipped_weighing())
    for number, pattern in patterns.items():
        row = rows[number]
        pattern.head = by_id.get(row.get("Follows", ""))
        if not pattern.head:  # A head that has lost its sites still passes its decision on.
            pattern.decision = ancestor.decision(row)
        elif row.get("Condition") in draft.contexts.masks:
            pattern.condition = row["Condition"]
    return draft
