"""The tables of a reconstruction: its patterns, its forms, and its sounds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from fevet.corpus.predictions import shown
from fevet.corpus.sets import Word
from fevet.errors import FevetError, listing
from fevet.io.decisions import AFTER, BEFORE, PART
from fevet.io.flat import DRAFT_COLUMNS
from fevet.io.text import header_key
from fevet.models.reconstruction.contexts import ContextTest
from fevet.models.reconstruction.draft import MAX_SETS_NAMED, ProtoPattern
from fevet.models.reconstruction.forms import DRAFT
from fevet.models.reconstruction.matching import RowFitter, column_names
from fevet.phonology.classes import Inventory
from fevet.project.edits.decisions import kept_decisions
from fevet.report.predictions import prediction_table
from fevet.report.tables import Table
from fevet.tasks.reconstruct.drafting import Drafted
from fevet.tasks.reconstruct.listing import NOTHING

#: A row of forms names so many witnesses, by which `accept` finds its set again.
_WITNESSES = 8


class Tables:
    def __init__(self, drafted: Drafted) -> None:
        self.drafted, self.reasons, self.listed = drafted, drafted.reasons, drafted.listed
        project = drafted.job.project
        #: The rows and the columns of notes that the written table has to keep.
        self._decisions = (
            kept_decisions(project.state, drafted.ancestor)
            if project and not drafted.decisions.rows
            else drafted.decisions
        )

    @cached_property
    def _loose_contexts(self) -> set[ProtoPattern]:
        """A project's patterns whose contexts a table can only describe. As a condition, such a
        context would lose the pattern a column that stands outside it, or one that follows it."""
        draft = self.drafted.draft
        conditioned = [pattern for pattern in draft.patterns if pattern.context]
        if not self.drafted.job.project or not conditioned:
            return set()
        proposals = [pattern.proposal for pattern in draft.of_columns()]
        test = ContextTest(draft.analysis.table.starts, [proposals], draft.features)
        heads = {pattern.head for pattern in draft.patterns}

        def holds(pattern: ProtoPattern) -> bool:
            try:
                return bool(test.mask(pattern.context)[pattern.columns].all())
            except FevetError:  # It names a sound that only a decision has.
                return False

        return {pattern for pattern in conditioned if pattern in heads or not holds(pattern)}

    def _ambiguous_columns(self) -> dict[ProtoPattern, list[str]]:
        """The columns that the written table must name, to be read back with the same effect."""
        draft, ambiguous = self.drafted.draft, defaultdict(list)
        rows = {pattern: pattern.as_row() for pattern in draft.patterns}
        rows |= {pattern: replace(rows[pattern], context="") for pattern in self._loose_contexts}
        best = RowFitter(draft.analysis.table).best(list(rows.values()))
        names = column_names(draft.analysis.table)
        for column, pattern in enumerate(draft.of_columns()):
            if best.get(column) != [rows[pattern]]:
                ambiguous[pattern].append(names[column])
        return ambiguous

    def _pattern_rows(self) -> Iterator[Sequence[object]]:
        languages, more = self.drafted.languages, self._decisions.more
        ambiguous, rhymes = self._ambiguous_columns(), self.drafted.corpus.rhymes
        for pattern, x in self.listed.items():
            decision = "" if x.decision is None else " ".join(x.decision) or NOTHING
            context = x.context
            if pattern in self._loose_contexts:
                context = f"({context.replace('(', '').replace(')', '')})"
            counts = (f"{id_} {counted_reflexes(own)}" for id_, own in x.reflexes.items())
            yield (
                *(x.number, " ".join(x.proposal) or NOTHING, decision, context, x.count),
                *[x.part] * rhymes,
                *(", ".join(sound for sound, _ in x.reflexes.get(id_, ())) for id_ in languages),
                *(x.reason, x.follows, "; ".join(counts), listing(x.sets, MAX_SETS_NAMED)),
                ", ".join(ambiguous.get(pattern, ())),
                *(
                    pattern.row.cells.get(name, "") if pattern.row else pattern.note
                    for name in more
                ),
            )
        used = {pattern.row for pattern in self.listed}
        for row in (row for row in self._decisions.rows if row not in used):
            if row.segments is not None or any(row.cells.get(name) for name in more):
                cells = {header_key(name): cell for name, cell in row.cells.items()}
                yield (
                    *("", *(cells.get(header_key(name), "") for name in BEFORE[1:])),
                    *[cells.get(header_key(PART), "")] * rhymes,
                    *(row.cells.get(id_, "") for id_ in languages),
                    *("This row of yours is in force for no pattern", None, "", "", ""),
                    *(row.cells.get(name, "") for name in more),
                )

    def patterns(self) -> Table:
        """To fill in. It has every row of the decisions that came in, and their notes."""
        part = [PART] * self.drafted.corpus.rhymes
        header = (*BEFORE, *part, *self.drafted.languages, *AFTER, *self._decisions.more)
        return Table("patterns", "Patterns", header, list(self._pattern_rows()))

    def next_patterns(self, most: int) -> Table:
        drafted = self.drafted
        open_ = [x for x in self.listed.values() if x.decision is None]
        rows = [
            (
                x.number,
                shown(x.proposal) if x.proposal else NOTHING,
                x.context,
                x.count,
                " : ".join(
                    x.reflexes[id_][0][0] if id_ in x.reflexes else "·" for id_ in drafted.languages
                ),
                x.reason,
            )
            for x in open_[:most]
        ]
        order = " : ".join(map(drafted.name, drafted.languages))
        title = (
            f"The patterns most worth deciding, of {len(open_)} that are open. Reflexes are {order}"
        )
        return Table(
            "patterns",
            title,
            ("Pattern", "Proposal", "Context", "Count", "Reflexes", "Reason"),
            rows,
        )

    def forms(self, method: str) -> Table:
        """Those of `fevet.predict`, with each column's pattern, to tick for `fevet.accept`."""
        drafted, corpus = self.drafted, self.drafted.corpus
        table, rows = prediction_table(drafted.predictions, method), []
        for row, form, query in zip(table.rows, drafted.forms, drafted.queries, strict=True):
            cited = (
                f"{id_} {corpus.cited(query.forms[id_])}"
                for id_ in sorted(query.forms)[:_WITNESSES]
            )
            more = (
                " ".join(str(pattern.number) for pattern in form.patterns),
                " ".join(drafted.written(pattern.sounds, between=".") for pattern in form.patterns),
                corpus.gloss(form.cognates.concept),
                "; ".join(cited),
            )
            rows.append((*row, *more, ""))
        return Table("forms", "Proto-forms", (*table.header, *DRAFT_COLUMNS), rows)

    def printed_forms(self) -> Table:
        corpus = self.drafted.corpus
        rows = [
            (
                p.cognateset_id,
                corpus.gloss(p.concept),
                shown(p.segments),
                p.probability,
                "; ".join(w for w in p.warnings if w != DRAFT),
            )
            for p in self.drafted.predictions
        ]
        header = ("Set", "Concept", "Proto-form", "Probability", "Warnings")
        return Table("forms", f"{self.drafted.name(self.drafted.ancestor)}: {DRAFT}", header, rows)

    @cached_property
    def by_sound(self) -> dict[Word, list[ProtoPattern]]:
        """Each proto-sound, in a handbook's order, with its patterns by size."""
        found = defaultdict(list)
        for x in sorted(self.drafted.draft.patterns, key=lambda x: -len(x.columns)):
            found[x.sounds].append(x)
        rank = Inventory(found, self.drafted.draft.features).rank
        return {
            own: found[own] for own in sorted(found, key=lambda own: (not own, [*map(rank, own)]))
        }

    @cached_property
    def inventory(self) -> Counter[str]:
        """How often each sound occurs in the draft and in the data's own proto-forms."""
        words = [form.sounds for form in self.drafted.forms]
        return Counter(
            x for word in (*words, *self.drafted.draft.analysis.known_words.values()) for x in word
        )


def counted_reflexes(reflexes: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{sound} {count}" for sound, count in reflexes)
