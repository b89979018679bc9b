"""The judgements that a dataset has about a word, and what they forbid."""

from collections import defaultdict

from fevet.corpus.sets import CognateSet, Form
from fevet.io.entries import Entry
from fevet.io.findings import Finding, Span, Unit, overlap, parts_of, place_of, spans_of
from fevet.io.judgements import PERHAPS_UNJUDGED, UNJUDGED, morpheme_ids, word_ids
from fevet.io.source import Source
from fevet.phonology.notation import to_word

_NO_SET = UNJUDGED | PERHAPS_UNJUDGED | {"0"}


class Memberships:
    def __init__(self, source: Source) -> None:
        self._source, (self.unit, self._cells) = source, source.judging
        self._sets: dict[str, list[tuple[CognateSet, Form]]] = defaultdict(list)
        for cognates in source.corpus.sets:
            for form in cognates.forms:
                self._sets[form.id].append((cognates, form))

    def has(self, cognates: CognateSet, entry: Entry) -> bool:
        return any(own is cognates for own, _ in self._sets[entry.id])

    def _cell(self, entry: Entry) -> str:
        return self._cells[entry.row] if self._cells else ""

    def widened(self, span: Span, finding: Finding) -> Span:
        """The sounds that the dataset can put into a set. A new word can be divided anywhere."""
        if self.unit is Unit.WORD:
            return 0, len(to_word(finding.tokens))
        if self.unit is Unit.MORPHEME and finding.entry:
            parts = parts_of(finding.tokens, self._cell(finding.entry))
            return spans_of(parts)[place_of(span, parts)]
        return span

    def _span(self, form: Form, entry: Entry) -> Span:
        if form.morpheme is not None and self.unit is Unit.SEGMENTS:
            start = len(to_word(entry.tokens[: form.morpheme]))
            return start, start + len(form.sounds)
        spans = spans_of(parts_of(entry.tokens, self._cell(entry)))
        return dict(enumerate(spans)).get(-1 if form.morpheme is None else form.morpheme) or (
            0,
            spans[-1][1],
        )

    def overlapping(self, entry: Entry, span: Span) -> list[CognateSet]:
        return [s for s, form in self._sets[entry.id] if overlap(self._span(form, entry), span)]

    def conflict(self, finding: Finding, cognates: CognateSet, span: Span) -> str:
        """Why these sounds cannot join the set. A set that has only this word is no judgement."""
        for link in finding.links:
            if overlap(link.span, span):
                return f"It goes into set {link.cognates.id}."
        if not (entry := finding.entry):
            return ""
        for own in self.overlapping(entry, span):
            if any(form.id != entry.id for form in own.forms):
                return f"{entry.id} is in set {own.id}. If the two sets are one, merge them."
        cell, plain = self._cell(entry), {own.id for own, _ in self._sets[entry.id]}
        ids = word_ids(cell) if self.unit is Unit.WORD else morpheme_ids(cell)
        if any(
            id_ not in plain and id_ not in _NO_SET and id_.casefold() not in _NO_SET for id_ in ids
        ):
            return f"{entry.id} is judged as '{cell}'. Change that cell yourself."
        if entry.loan:
            return f"{entry.id} is marked as a loan."
        if cognates.scope and entry.concept != cognates.scope:
            return f"{entry.id} has another concept, and the dataset's IDs restart in each."
        if entry.variants and self._source.word_a_row:
            return f"{entry.id} holds several words. Give each a row."
        return ""
