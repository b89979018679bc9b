"""What fevet makes of a project's cognates, taught by the judgements that people have made."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from fevet.comparison.cognates.sets import cognate_sets
from fevet.comparison.cognates.suggestions import suggest
from fevet.comparison.cognates.words import PlainWord
from fevet.corpus.sets import Form
from fevet.io.marks import ALIGNED_BY, AUTOMATIC, DETECTION
from fevet.phonology.notation import to_word
from fevet.project.members import AlignedSet, Member, is_prediction, says_yes
from fevet.project.schema import FEVET, LINGUIST, MEMBERS, SETS, WORDS
from fevet.project.state import State
from fevet.project.tables import Row


class SuggestedMember(NamedTuple):
    form_id: str
    #: From 1, where the project judges morphemes. None for the whole word.
    morpheme: int | None
    cognateset_id: str
    probability: float


class SuggestedMerger(NamedTuple):
    cognateset_id: str
    other_id: str
    probability: float


class Suggestions(NamedTuple):
    """Words that may belong to a set, and sets that may be one. The most probable come first."""

    members: list[SuggestedMember]
    mergers: list[SuggestedMerger]


def _words_in_no_set(state: State) -> Iterator[Form]:
    for id_, word in state[WORDS].items():
        if not (
            state[MEMBERS].where("Form_ID", id_) or is_prediction(word) or says_yes(word, "Loan")
        ):
            segments = word.get("Segments", "").split()
            if to_word(segments):
                yield Form.of(word["Language_ID"], segments, id_, word.get("Parameter_ID", ""))


def suggestions(state: State, min_probability: float) -> Suggestions:
    unjudged = list(_words_in_no_set(state))
    members, mergers = suggest(state.corpus(), unjudged, min_probability=min_probability)
    return Suggestions(
        [
            SuggestedMember(form.id, None if part is None else part + 1, set_id, probability)
            for form, part, set_id, probability in members
        ],
        [SuggestedMerger(*merger) for merger in mergers],
    )


def is_automatic(member: Row) -> bool:
    """Whether a row of `cognates.csv` is a guess that nobody has confirmed."""
    return member.get("Judged_By") == FEVET and member.get(DETECTION, "").startswith(AUTOMATIC)


def _is_fevets_alone(state: State, aligned: AlignedSet) -> bool:
    """Whether a set is automatic, and the linguist has neither judged nor annotated any of it."""
    rows = state[MEMBERS].where("Cognateset_ID", aligned.id)
    worked_on = (row.get(ALIGNED_BY) == LINGUIST or "Explanation" in row for row in rows)
    placed = ("Placed_By_Linguist" in row for row in aligned.column_rows.values())
    is_plain = state[SETS][aligned.id].keys() == {"ID"} and not any(worked_on) and not any(placed)
    return is_plain and all(map(is_automatic, rows))


def new_set(state: State, used_ids: Iterable[str]) -> str:
    """A set gets a number that no set has had, so that an old citation never means a new set."""
    last = max((int(id_) for id_ in used_ids if id_.isdecimal()), default=0)
    set_id = str(max(state[SETS].next_number(), last + 1))
    state.put(SETS, set_id, {})
    return set_id


def judge_again(state: State, used_ids: Iterable[str], kept: Collection[str] = ()) -> None:
    """Regroup the automatic sets, by what the other sets teach. Those stay, and may gain members.

    So do the sets that are `kept`. A group keeps the ID of the set that most of it comes from.
    """
    sets, used_ids = list(map(state.set, state[SETS])), list(used_ids)
    free = {aligned.id for aligned in sets if _is_fevets_alone(state, aligned)}.difference(kept)
    if not free or len(free) == len(sets):
        return  # There is nothing to regroup, or nothing new to learn from.
    members = [
        member
        for aligned in sets
        for member in aligned.members
        if member.in_word and member.takes_part(state.settings)
    ]
    words = [
        PlainWord(
            member.language,
            member.word.get("Parameter_ID", ""),
            to_word(member.tokens),
            "" if member.row["Cognateset_ID"] in free else member.row["Cognateset_ID"],
        )
        for member in members
    ]
    groups: dict[str, list[Member]] = defaultdict(list)
    for member, word, (group,) in zip(members, words, cognate_sets(words), strict=True):
        if not word.known_set:
            groups[group].append(member)
    known = {word.known_set for word in words}
    for group, joining in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        origins = Counter(member.row["Cognateset_ID"] for member in joining).most_common()
        old = group if group in known else next((id_ for id_, _ in origins if id_ in free), None)
        set_id = old or new_set(state, used_ids)
        free.discard(set_id)
        for member in joining:
            if member.row["Cognateset_ID"] != set_id:
                state.put(MEMBERS, member.id, {"Cognateset_ID": set_id, ALIGNED_BY: ""})
