"""What the dictionary says of each cognate set, and under which ancestor it stands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fevet.corpus.sets import Word
from fevet.io.marks import ACTUAL_MEANING, DRAFTED, draft_mark
from fevet.io.text import header_key
from fevet.models.reconstruction.draft import Draft
from fevet.models.reconstruction.forms import ProtoForms
from fevet.project.ancestors import Ancestor
from fevet.project.drafts import stored_analysis, stored_draft
from fevet.project.members import AlignedSet, Member, says_yes
from fevet.project.regularity import Regularity, Verdict
from fevet.project.schema import FEVET, SETS
from fevet.project.state import State
from fevet.project.tables import Row
from fevet.report.dictionary.words import CitedWord, alphabetical, cited_word, source_spelling
from fevet.report.printing.document import plain

#: It follows a proto-form that is still fevet's.
DRAFT_SIGN = "°"
INHERITED, LOAN, DOUBTFUL = "inherited", "loan", "doubtful"


class Headword(NamedTuple):
    word: CitedWord
    is_reconstructed: bool
    is_draft: bool
    #: The cell of sources of a form that the data has.
    source: str = ""

    def __str__(self) -> str:
        word = plain(self.word.marked) if self.word.is_spelled else self.word.spelling
        return "*" * self.is_reconstructed + word + DRAFT_SIGN * self.is_draft


class Reflex(NamedTuple):
    """A word of an entry. The rows of a word with several meanings make one reflex."""

    language: str
    word_ids: Sequence[str]
    word: CitedWord
    #: INHERITED, LOAN or DOUBTFUL.
    kind: str
    verdict: Verdict | None
    meanings: Sequence[str]
    #: Its cells of sources, its notes, and what the linguist says of its irregularity.
    sources: Sequence[str]
    notes: Sequence[str]
    explanations: Sequence[str]


@dataclass
class Entry:
    set_id: str
    #: The highest ancestor that the set reaches. Empty if it reaches none.
    ancestor: str
    #: By ancestor, from the top down. The data may give a set several forms.
    headwords: Mapping[str, Sequence[Headword]]
    gloss: str
    reflexes: Sequence[Reflex]
    note: str
    is_automatic: bool
    rests_on_one_branch: bool
    number: int = field(default=0, init=False)

    @property
    def headword(self) -> Headword | None:
        return self.headwords[self.ancestor][0] if self.ancestor else None

    @property
    def anchor(self) -> str:
        return f"entry-{self.number}"


def _cited(aligned: AlignedSet, member: Member, verdict: Verdict | None = None) -> CitedWord:
    word = member.word
    spelling = source_spelling(word.get("Form", ""), word.get("Value", ""), member.segments)
    if verdict:
        return cited_word(spelling, member.segments, verdict.compared, verdict.irregular)
    form = aligned.stored_form(member)
    stem = [i for i in range(len(form.sounds)) if i not in form.bracketed] if form else []
    compared = list(map(form.in_word, stem)) if form else []
    return cited_word(spelling, member.segments, compared)


def cell_under(row: Row, name: str) -> str:
    """A cell of a column that came from the source, and has its name in that file's style."""
    return next(
        (cell for column, cell in row.items() if header_key(column) == header_key(name)), ""
    )


def _distinct(cells: Iterator[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, cells)))


class Stage:
    """An ancestor with its proto-forms, its patterns and the laws that lead from it."""

    def __init__(self, state: State, ancestor: Ancestor, forms: Mapping[str, Word] | None) -> None:
        self._state, self.ancestor = state, ancestor
        self.id, self.name = ancestor.id, state.family.full_name(ancestor.id)
        self.forms = ancestor.proto_forms() if forms is None else forms
        self.is_subgroup = ancestor.id != state.settings.ancestor
        self.star = "*" if state.family.reconstructed.get(self.id, True) else ""

    @cached_property
    def regularity(self) -> Regularity:
        return Regularity(self._state, self.ancestor, self.forms)

    @cached_property
    def draft(self) -> Draft | None:
        if not self.ancestor.tallies:
            return None
        return stored_draft(self.ancestor, stored_analysis(self._state, self.ancestor))

    @cached_property
    def on_one_branch(self) -> set[str]:
        """The sets whose witnesses all seem to be of one branch, where no tree says so."""
        if not self.draft or self.draft.analysis.has_tree:
            return set()
        sets = range(len(self.draft.analysis.comparison.sets))
        forms = map(ProtoForms(self.draft).of_set, sets)
        return {form.cognates.id for form in forms if form.one_branch}

    def _is_decided(self, aligned: AlignedSet) -> bool:
        """Whether the linguist's decisions alone spell the set's proto-form."""
        rows = [self._pattern_rows.get(site.pattern, {}) for site in self.ancestor.sites(aligned)]
        decisions = list(map(self.ancestor.decision, rows))
        return None not in decisions and any(decisions)

    @cached_property
    def _pattern_rows(self) -> Mapping[int, Mapping[str, str]]:
        return self.ancestor.pattern_rows

    @property
    def has_decisions(self) -> bool:
        return any("Decision" in row or "Comment" in row for row in self._pattern_rows.values())

    def headwords(self, aligned: AlignedSet) -> list[Headword]:
        """The forms that people gave, the one that counts first; or else the patterns' form."""
        counting = aligned.stored.witnesses.get(self.id)
        if not counting:
            segments = self.forms[aligned.id]
            word = cited_word("", segments, range(len(" ".join(segments))))
            return [Headword(word, True, not self._is_decided(aligned))]
        given = [member for member in aligned.members if member.language == self.id]
        given.sort(key=lambda member: member.word["ID"] != counting.id)
        headwords = (
            Headword(
                _cited(aligned, member),
                bool(self.star),
                draft_mark(self.id) in cell_under(member.word, DRAFTED),
                member.word.get("Source", ""),
            )
            for member in given
            if member.takes_part(self._state.settings)
        )
        distinct: dict[str, Headword] = {}
        for headword in headwords:
            distinct.setdefault(str(headword), headword)
        return list(distinct.values())


def _reflexes(
    state: State, aligned: AlignedSet, members: Sequence[Member], stage: Stage | None
) -> Iterator[Reflex]:
    alike: dict[tuple[str, object], list[Member]] = {}
    for member in members:
        is_loan, is_doubtful = says_yes(member.word, "Loan"), says_yes(member.row, "Doubt")
        kind = LOAN if is_loan else DOUBTFUL if is_doubtful else INHERITED
        word = member.language, member.word.get("Form"), tuple(member.segments), member.in_word
        alike.setdefault((kind, word), []).append(member)
    for (kind, _), same in alike.items():
        first = min(same, key=lambda member: "Explanation" not in member.row)
        verdict = stage.regularity.verdict(first) if stage and kind == INHERITED else None
        yield Reflex(
            first.language,
            [member.word["ID"] for member in same],
            _cited(aligned, first, verdict),
            kind,
            verdict,
            _distinct(_meaning(state, member) for member in same),
            _distinct(member.word.get("Source", "") for member in same),
            _distinct(member.word.get("Comment", "") for member in same),
            _distinct(member.row.get("Explanation", "") for member in same),
        )


def _meaning(state: State, member: Member) -> str:
    word = member.word
    return cell_under(word, ACTUAL_MEANING) or state.family.gloss(word.get("Parameter_ID", ""))


def _entry(state: State, aligned: AlignedSet, stages: Sequence[Stage]) -> Entry | None:
    """None for a word that has no cognate, no proto-form and no note."""
    reached = [stage for stage in stages if aligned.id in stage.forms]
    top, note = next(iter(reached), None), state[SETS][aligned.id].get("Comment", "")
    left_out = {*state.settings.without, *(stage.id for stage in stages)}
    members = [member for member in aligned.members if member.language not in left_out]
    if not members or not (top or note or len({member.language for member in members}) > 1):
        return None
    given = aligned.stored.witnesses.get(top.id) if top else None
    meant = [member for member in aligned.members if given and member.word["ID"] == given.id]
    concept = aligned.stored.without(state.settings.without).concept
    return Entry(
        aligned.id,
        top.id if top else "",
        {stage.id: stage.headwords(aligned) for stage in reached},
        "".join(_meaning(state, member) for member in meant[:1])
        or state.family.gloss(concept)
        or _meaning(state, members[0]),
        list(_reflexes(state, aligned, members, top)),
        note,
        any(member.row.get("Judged_By") == FEVET for member in members),
        bool(top and not given and aligned.id in top.on_one_branch),
    )


def numbered_entries(state: State, stages: Sequence[Stage]) -> list[Entry]:
    """Ancestor by ancestor, and in each in the order of the alphabet."""
    ranks = [*(stage.id for stage in stages), ""]

    def order(entry: Entry) -> tuple[object, ...]:
        headword = str(entry.headword or "").strip("*" + DRAFT_SIGN)
        return ranks.index(entry.ancestor), alphabetical(headword), alphabetical(entry.gloss)

    found = (_entry(state, state.set(set_id), stages) for set_id in state[SETS])
    entries = sorted(filter(None, found), key=order)
    for number, entry in enumerate(entries, 1):
        entry.number = number
    return entries
