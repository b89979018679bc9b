"""The judgements that a dataset has about a word, and what they forbid."""

from collections import defaultdict

from fevet.corpus.sets import CognateSet, Form
from fevet.io.entries import Entry
from fevet.io.findings import Finding, Span, Unit, overlap, parts_of, place_of, spans_of
from fevet.io.judgements import PERHAPS_UNJUDGED, UNJUDGED, morpheme_ids, word_ids
from fevet.io.source import Source
from fevet.phonology.notation import to_word
from fevet.tasks.accept.candidates import CandidateWord

_NO_SET = UNJUDGED | PERHAPS_UNJUDGED | {"0"}


class Memberships:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.unit, self._cells, self._doubtful = source.judging
        self._sets: dict[str, list[tuple[CognateSet, Form]]] = defaultdict(list)
        for cognates in source.corpus.sets:
            for form in cognates.forms:
                self._sets[form.id].append((cognates, form))

    def has(self, cognates: CognateSet, entry: Entry) -> bool:
        return any(found is cognates for found, _ in self._sets[entry.id])

    def is_doubtful(self, cognates: CognateSet, entry: Entry) -> bool:
        return (entry.id, cognates.id) in self._doubtful

    def has_cognates(self, entry: Entry) -> bool:
        return any(form.id != entry.id for found, _ in self._sets[entry.id] for form in found.forms)

    def _cell(self, entry: Entry) -> str:
        return self._cells[entry.row] if self._cells else ""

    def span_to_link(self, candidate: CandidateWord, finding: Finding) -> Span:
        """The sounds that join the set.

        Only a part that the user ticked may cut a word where it has no boundary. A part that
        fevet found is widened to the morphemes that it touches.
        """
        whole = 0, len(to_word(finding.tokens))
        if self.unit is Unit.WORD or not candidate.span:
            return whole
        if candidate.ticked and not (finding.entry and self.unit is Unit.MORPHEME):
            return candidate.span
        parts = parts_of(finding.tokens, self._cell(finding.entry) if finding.entry else "")
        if self.unit is Unit.MORPHEME and finding.entry:
            return spans_of(parts)[place_of(candidate.span, parts)]
        touched = [span for span in spans_of(parts) if overlap(span, candidate.span)]
        return touched[0][0], touched[-1][1]

    def _span(self, form: Form, entry: Entry) -> Span:
        if form.morpheme is not None and self.unit is Unit.SEGMENTS:
            start = len(to_word(entry.tokens[: form.morpheme]))
            return start, start + len(form.sounds)
        spans = spans_of(parts_of(entry.tokens, self._cell(entry)))
        return dict(enumerate(spans)).get(-1 if form.morpheme is None else form.morpheme) or (
            0,
            spans[-1][1],
        )

    def span_in(self, cognates: CognateSet, entry: Entry) -> Span:
        """The sounds with which a member is in its set."""
        return next(
            self._span(form, entry) for found, form in self._sets[entry.id] if found is cognates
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
        for other in self.overlapping(entry, span):
            if any(form.id != entry.id for form in other.forms):
                return f"{entry.id} is in set {other.id}. If the two sets are one, merge them."
        cell, plain_ids = self._cell(entry), {other.id for other, _ in self._sets[entry.id]}
        ids = word_ids(cell) if self.unit is Unit.WORD else morpheme_ids(cell)
        if any(
            id_ not in plain_ids and id_ not in _NO_SET and id_.casefold() not in _NO_SET
            for id_ in ids
        ):
            return f"{entry.id} is judged as '{cell}'. Change that cell yourself."
        if entry.loan:
            return f"{entry.id} is marked as a loan."
        if cognates.scope and entry.concept != cognates.scope:
            return f"{entry.id} has another concept, and the dataset's IDs restart in each."
        if entry.variants and self._source.word_a_row:
            return f"{entry.id} holds several words. Give each a row."
        return ""
