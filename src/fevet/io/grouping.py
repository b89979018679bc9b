"""From judgements to cognate sets: which IDs mean what, and which forms stay out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from fevet.corpus.sets import NOBODY, CognateSet, Corpus, Form
from fevet.errors import counted, listing
from fevet.io.entries import Entries, Entry
from fevet.io.forms import has_bracketed_sound, is_stale, judged_form, still_fits, with_alignment
from fevet.io.judgements import UNJUDGED, Judgement, Membership, membership
from fevet.io.limits import MAX_FORMS, check_count
from fevet.io.marks import written_forms
from fevet.io.notes import Notes, Skip
from fevet.io.set_ids import conventions
from fevet.io.tables.sheet import Sheet
from fevet.io.text import check_intact
from fevet.options.reading import Reading
from fevet.phonology.notation import GAP, composed, spellings


def _forms(judgement: Judgement, sheet: Sheet, written: str) -> list[Form]:
    """The forms that a judgement puts into its set: one for each word of its cell."""
    entry = judgement.entry
    words = [entry.tokens, *entry.variants]
    if judgement.part is not None:
        words = [judgement.word or entry.tokens]
    spelling = "" if entry.variants else written or entry.written
    forms = (judged_form(judgement, word, sheet, spelling) for word in words)
    return [form for form in forms if form]


def _why_no_word(entry: Entry) -> Skip:
    if not entry.recorded:
        return Skip.UNRECORDED
    return Skip.ABSENT if entry.written == "-" else Skip.UNSEGMENTED


def _reason_to_skip(judgement: Judgement, member: Membership, reading: Reading) -> Skip | None:
    if (judgement.entry.loan or member.loan) and not reading.loans:
        return Skip.LOAN
    if (judgement.doubt or member.doubt) and not reading.doubtful:
        return Skip.DOUBT
    return None


class _Claims:
    """The judgements in their order: each form with its entry and set, and what keeps it out."""

    def __init__(self, judgements: Iterable[Judgement], table: Entries, reading: Reading) -> None:
        sheet, attested = table.sheet, ((x.row, x.tokens) for x in table.attested)
        written = written_forms(sheet, table.form_column, attested)
        self.entries: list[Entry] = []
        self.ids: list[str] = []
        self.forms: list[Form | None] = []
        self.reasons: dict[int, Skip] = {}
        #: The forms that show what the IDs mean.
        self.by_id: dict[str, list[Form]] = defaultdict(list)
        #: By the form's number: its row of an alignment, and whether a linguist made that.
        self.aligned: dict[int, tuple[str, bool]] = {}
        #: By row: the IDs of the words whose alignments have more or fewer sounds, or other ones.
        self.stale: dict[int, str] = {}
        self.respelled: dict[int, str] = {}
        #: The IDs of the words of which an alignment has a sound in brackets.
        self.with_brackets: set[str] = set()
        #: By the form's number: the forms of a judgement whose row has every sound in brackets.
        self.in_brackets: dict[int, list[Form]] = {}
        meanings: dict[str, Membership] = {}
        for judgement in judgements:
            entry, id_ = judgement.entry, judgement.set_id
            if id_ in UNJUDGED or not entry.recorded:
                continue
            if (member := meanings.get(id_)) is None:
                check_intact(id_, sheet.where(entry.row))
                member = Membership(id_) if judgement.by_concept else membership(id_)
                member = meanings[id_] = meanings.setdefault(composed(id_), member)
            if judgement.alignment and is_stale(judgement):
                if still_fits(judgement):
                    self.respelled[entry.row] = entry.id
                else:
                    self.stale[entry.row] = entry.id
            if judgement.alignment and entry.row not in self.stale:
                self.aligned[len(self.forms)] = judgement.alignment, not judgement.by_program
                if has_bracketed_sound(judgement.alignment):
                    self.with_brackets.add(entry.id)
            reason = _reason_to_skip(judgement, member, reading)
            for form in _forms(judgement, sheet, written[entry.row]) or (None,):
                if form is None and not entry.tokens:
                    reason = _why_no_word(entry)
                elif form is None:
                    if not reason:
                        unaligned = replace(judgement, alignment="")
                        whole = _forms(unaligned, sheet, written[entry.row])
                        self.in_brackets[len(self.forms)] = whole
                    reason = reason or Skip.NO_SOUND
                elif not member.loan:
                    self.by_id[member.set_id].append(form)
                if reason:
                    self.reasons[len(self.forms)] = reason
                self.entries.append(entry)
                self.ids.append(member.set_id)
                self.forms.append(form)
            if len(self.forms) > MAX_FORMS:
                check_count(sheet.path, len(self.forms), MAX_FORMS, "forms in cognate sets")


def group(
    name: str,
    table: Entries,
    judgements: Iterable[Judgement],
    reading: Reading,
    zero_is_unjudged: bool = False,
) -> Corpus:
    """The corpus that a table's entries and the judgements about them make."""
    entries, sheet, notes = table.attested, table.sheet, table.notes
    claims = _Claims(judgements, table, reading)
    local, unjudged = conventions(claims.by_id, reading, notes, zero_is_unjudged)
    claims.by_id.clear()
    members: dict[tuple[str, str], list[Form]] = defaultdict(list)
    withheld: dict[tuple[str, str], set[str]] = defaultdict(set)
    aligned: dict[tuple[str, str], dict[int, tuple[str, bool]]] = defaultdict(dict)
    judged = bytearray(len(sheet.rows))
    for i, (entry, id_, form) in enumerate(
        zip(claims.entries, claims.ids, claims.forms, strict=True)
    ):
        if id_ not in unjudged:
            judged[entry.row], key = 1, (id_, entry.concept if local else "")
            if form is None or i in claims.reasons:
                notes.skip(claims.reasons[i], entry.id)
                withheld[key].add(entry.language)
                for whole in claims.in_brackets.get(i, ()):
                    notes.in_brackets.setdefault(key, []).append(whole)
            else:
                if i in claims.aligned:
                    aligned[key][len(members[key])] = claims.aligned[i]
                members[key].append(form)
    _take_alignments(members, aligned, notes)
    _note_alignments(claims, sheet, notes)
    for entry in entries:
        if not judged[entry.row] and not notes.mentions(entry.id):
            reason = Skip.UNJUDGED if entry.tokens else _why_no_word(entry)
            notes.skip(reason, entry.id)
    for entry, id_ in table.lacking.items():
        withheld[id_, entry.concept if local else ""].add(entry.language)
    sets = tuple(
        CognateSet(id_, _distinct(own), scope, frozenset(withheld.get((id_, scope), ())) or NOBODY)
        for (id_, scope), own in members.items()
    )
    if len(claims.forms) > judged.count(1):
        _warn_of_competing_sets(sets, notes)
    del claims, members
    return Corpus(
        name,
        tuple(dict.fromkeys(entry.language for entry in entries)),
        sets,
        filled={(entry.language, entry.concept) for entry in entries if entry.recorded},
        spellings=spelled(entries),
    )


def spelled(entries: Iterable[Entry]) -> dict[str, dict[str, str]]:
    return spellings((e.language, tokens) for e in entries for tokens in (e.tokens, *e.variants))


def _distinct(forms: list[Form]) -> tuple[Form, ...]:
    repeated = len({form.id for form in forms}) < len(forms)
    return tuple(dict.fromkeys(forms) if repeated else forms)


def _warn_of_competing_sets(sets: Sequence[CognateSet], notes: Notes) -> None:
    members = (dict.fromkeys((form.id, form.morpheme) for form in s.forms) for s in sets)
    memberships = Counter(member for own in members if len(own) > 1 for member in own)
    if ids := list(dict.fromkeys(id_ for (id_, _), count in memberships.items() if count > 1)):
        notes.warnings.append(
            f"{len(ids)} forms are in more than one set and count in each: {listing(ids, 3)}. "
            "If those are competing analyses, choose one with --filter COLUMN=VALUE."
        )


def _take_alignments(
    members: dict[tuple[str, str], list[Form]],
    aligned: Mapping[tuple[str, str], Mapping[int, tuple[str, bool]]],
    notes: Notes,
) -> None:
    """Give the forms of each set that a linguist has aligned their columns.

    A column of alignments without a single gap only repeats the segments.
    """
    rows = [row for own in aligned.values() for row, _ in own.values()]
    used = 0
    for key, own in aligned.items() if any(GAP in row.split() for row in rows) else ():
        if any(by_linguist for _, by_linguist in own.values()):
            given = [own[i][0] if i in own else "" for i in range(len(members[key]))]
            members[key] = with_alignment(members[key], given)
            used += any(form.columns for form in members[key])
    if used:
        notes.assumed.append(f"The alignments of {counted(used, 'set')} are used as they stand.")
    elif rows:
        notes.assumed.append("The alignments are not used: they are a program's, or have no gaps.")


def _note_alignments(claims: _Claims, sheet: Sheet, notes: Notes) -> None:
    if claims.with_brackets:
        forms = counted(len(claims.with_brackets), "form")
        notes.assumed.append(
            f"Brackets in the alignments leave sounds of {forms} out of the comparison."
        )
    for ids, fault, effect in (
        (claims.stale, "more or fewer sounds", "are aligned anew"),
        (claims.respelled, "other sounds", "take the row's columns"),
    ):
        if ids:
            notes.warnings.append(
                f"In {counted(len(ids), 'form')} the alignment has {fault} than the segments: ID "
                f"{listing(ids.values(), 20)} (first at {sheet.where(min(ids))}). The segments "
                f"are the word, and {effect}. Correct whichever is wrong."
            )
