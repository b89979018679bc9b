"""Which proto-forms differ from those of an earlier result, and why."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import CognateSet, Word
from fevet.errors import FevetError, listing
from fevet.io import read
from fevet.io.flat import read_table
from fevet.io.source import StoredPrediction
from fevet.io.text import tidy_id
from fevet.models.reconstruction.forms import ProtoForm
from fevet.options.commands import ReconstructOptions
from fevet.phonology.notation import to_word
from fevet.tasks.reconstruct.drafting import Drafted
from fevet.util.quiet import silenced

#: Proto-forms by the ID of their set and by their concept.
Earlier = Mapping[tuple[str, str], Word]


@dataclass(frozen=True)
class ChangedForm:
    cognateset_id: str
    gloss: str
    #: No segments if the set had no form, or has none any more.
    before: tuple[str, ...]
    after: tuple[str, ...]
    reason: str


def _stored(predictions: Iterable[StoredPrediction], ancestor: str) -> Earlier:
    return {(id_, concept): word for (id_, concept, own), word in predictions if own == ancestor}


def _in_table(path: Path, ancestor: str) -> Earlier:
    rows = read_table(path, ("Cognateset_ID", "Language_ID", "Segments")) or ()
    return {
        (tidy_id(row["COGNATESET_ID"]), tidy_id(row.get("PARAMETER_ID", ""))): to_word(
            row["SEGMENTS"].split()
        )
        for _, row in rows
        if tidy_id(row["LANGUAGE_ID"]) == ancestor
    }


def earlier_result(drafted: Drafted, options: ReconstructOptions) -> tuple[str, Earlier]:
    """The forms that this run replaces, or else those without the decisions, and what they are."""
    ancestor, table, output = drafted.ancestor, options.table, options.output
    with suppress(FevetError), silenced():
        if table and table.is_file() and (found := _in_table(table, ancestor)):
            return f"the earlier {table}", found
    with suppress(FevetError), silenced():
        if output and output.exists() and (found := _stored(read(output).stored, ancestor)):
            return f"the earlier {output}", found
    if found := _stored(drafted.job.source.stored, ancestor):
        return "the draft in the data", found
    if not any(pattern.decider for pattern in drafted.draft.patterns):
        return "", {}
    proposed = (
        sum((x.proposal for x in own.patterns), ()) or own.stand_in for own in drafted.forms
    )
    keys = ((own.cognates.id, own.cognates.concept) for own in drafted.forms)
    return "fevet's proposals", dict(zip(keys, proposed, strict=True))


def _reason(drafted: Drafted, form: ProtoForm, before: Word) -> str:
    """The patterns whose sounds differ from what the earlier form has in their places."""
    edits = Levenshtein.editops(before, form.sounds)
    changed = {edit.dest_pos for edit in edits if edit.tag != "delete"}
    dropped = {edit.dest_pos for edit in edits if edit.tag == "delete"}
    reasons, at = [], 0
    for pattern in form.patterns:
        end, decider = at + len(pattern.sounds), pattern.decider
        if changed.intersection(range(at, end)) or (at == end and at in dropped):
            sound = drafted.written(pattern.sounds, "*")
            if decider is pattern:
                reasons.append(f"pattern {pattern.number} is decided as {sound}")
            elif decider:
                reasons.append(
                    f"pattern {pattern.number} follows {decider.number}, decided as {sound}"
                )
            elif sets := drafted.draft.showing(pattern, pattern.sounds):
                given = listing((cognates.id for cognates in sets), 3)
                reasons.append(
                    f"pattern {pattern.number} has {sound}, as the proto-form of {given}"
                )
            else:
                reasons.append(f"pattern {pattern.number} is undecided, with the proposal {sound}")
        at = end
    return "; ".join(dict.fromkeys(reasons)) or "its words, or their alignment, have changed"


def changed_forms(drafted: Drafted, earlier: Earlier) -> Iterator[ChangedForm]:
    """A set is known by its ID, and by its concept where that tells sets apart."""

    def key(cognates: CognateSet) -> tuple[str, str]:
        return cognates.id, cognates.scope

    local = any(cognates.scope for cognates in drafted.corpus.sets)
    before = {(id_, concept if local else ""): word for (id_, concept), word in earlier.items()}
    for form in drafted.forms if before else ():
        cognates, old = form.cognates, before.pop(key(form.cognates), ())
        if old != form.sounds:
            reason = _reason(drafted, form, old) if old else "it had no form"
            words = drafted.spelled(old), drafted.spelled(form.sounds)
            yield ChangedForm(cognates.id, drafted.corpus.gloss(cognates.concept), *words, reason)
    for cognates in drafted.corpus.sets if before else ():
        given = cognates.witnesses.get(drafted.ancestor)
        if given and (old := before.pop(key(cognates), given.sounds)) != given.sounds:
            words = drafted.spelled(old), drafted.spelled(given.sounds)
            gloss = drafted.corpus.gloss(cognates.concept)
            yield ChangedForm(cognates.id, gloss, *words, "it has a proto-form of yours now")
    for (id_, _), old in before.items():
        reason = "the set is gone, or has too few witnesses"
        yield ChangedForm(id_, "", drafted.spelled(old), (), reason)
