"""Laying the members of a set out as rows, and fitting a changed member to the others."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Form
from fevet.phonology.notation import GAP, IRREGULAR_GAP, in_brackets, normalise, to_word
from fevet.project.members import AlignedSet, Member
from fevet.project.schema import FEVET

#: The column of each sound of a member. A sound that is not compared may have none.
Placement = Sequence[int | None]
#: A cell's place: a column; its rank among the sounds without a column after that; and its rank
#: among the boundaries and silent letters after that sound.
_Place = tuple[int, int, int]


def _places(tokens: Sequence[str], placement: Placement) -> Iterator[_Place]:
    columns, place = iter(placement), (-1, 0, 0)
    for token in tokens:
        if token == IRREGULAR_GAP and not place[1] and place[0] + 1 not in placement:
            place = (place[0] + 1, 0, 0)  # It stands for the gap in the next column.
        elif not normalise(token):
            place = (place[0], place[1], place[2] + 1)
        elif (column := next(columns)) is None:
            place = (place[0], place[1] + 1, 0)
        else:
            place = (column, 0, 0)
        yield place


def laid_out(
    words: Sequence[tuple[Sequence[str], Placement]], bracketed: Collection[int] = ()
) -> list[list[str]]:
    """Rows of one length. Brackets enclose the `bracketed` columns, and sounds without a column.

    >>> rows = laid_out([("t a + k u".split(), [0, 1, None, None]), (["a"], [1])])
    >>> [" ".join(row) for row in rows]
    ['t a + ( k u )', '- a - ( - - )']
    """
    by_place = [dict(zip(_places(*word), word[0], strict=True)) for word in words]
    rows: list[list[str]] = [[] for _ in words]
    was_inside = False
    for place in sorted({place for cells in by_place for place in cells}):
        inside = place[0] in bracketed or place[1] > 0
        bracket = [] if inside == was_inside else ["(" if inside else ")"]
        for row, cells in zip(rows, by_place, strict=True):
            row += [*bracket, cells.get(place, GAP)]
        was_inside = inside
    return [[*row, ")"] for row in rows] if was_inside else rows


def columns_by(aligner: Comparison, sets: Sequence[Sequence[Form]]) -> list[list[list[int]]]:
    """For each set: the columns of each form. Forms that have columns keep their alignment."""
    filled = [forms for forms in sets if forms]
    rows = iter(aligner.align(filled).columns.tolist() if filled else ())
    return [[next(rows)[: len(form.sounds)] for form in forms] for forms in sets]


def placement(member: Member, positions: Sequence[int], columns: Sequence[int]) -> Placement:
    """The placement of a member whose sounds at some positions have these columns."""
    by_position = dict(zip(positions, columns, strict=True))
    return [by_position.get(position) for position in range(len(member.in_word))]


def _keeps_columns(aligned: AlignedSet, member: Member) -> bool:
    """Whether a member stays where it is. So does a word in which one sound was corrected."""
    if aligned.is_placed(member):
        return True
    if not member.aligned_by or len(member.cells) != aligned.width:
        return False
    before, after = to_word(member.cells), to_word(member.tokens)
    same_length = len(before) == len(after) == len(member.columns)
    return same_length and Levenshtein.distance(before, after) <= 1


def needs_fitting(aligned: AlignedSet) -> bool:
    """Whether a member lacks its row, or a column has lost its last sound."""
    columns = zip(*(member.cells for member in aligned.members if member.in_word), strict=False)
    return not aligned.is_aligned or any(set(column) == {GAP} for column in columns)


def _to_fit(aligned: AlignedSet, member: Member) -> tuple[Form, Sequence[int]]:
    """A member as the aligner gets it, and the positions of that form's sounds.

    Sounds in brackets are handed over too, so that a new word's affix can join them there.
    """
    whole = Form.of(member.language, member.tokens)
    everything = range(len(whole.sounds))
    if _keeps_columns(aligned, member):
        return replace(whole, columns=tuple(member.columns)), everything
    form = aligned.stored_form(member)
    return (form, member.compared) if form else (whole, everything)


def fitted(aligner: Comparison, sets: Sequence[AlignedSet]) -> Iterator[tuple[Member, str, str]]:
    """Each member with its new row and who aligned it. Only those without a row are moved."""
    members = [[member for member in aligned.members if member.in_word] for aligned in sets]
    forms = [
        [_to_fit(aligned, member) for member in spoken]
        for aligned, spoken in zip(sets, members, strict=True)
    ]
    columns = columns_by(aligner, [[form for form, _ in pairs] for pairs in forms])
    for spoken, pairs, new_columns in zip(members, forms, columns, strict=True):
        words, bracketed = [], set[int]()
        for member, (form, positions), new in zip(spoken, pairs, new_columns, strict=True):
            words.append((member.tokens, placement(member, positions, new)))
            inside = in_brackets(member.cells)
            bracketed.update(
                column for old, column in zip(form.columns, new, strict=False) if inside[old]
            )
        for member, (form, _), row in zip(spoken, pairs, laid_out(words, bracketed), strict=True):
            yield member, " ".join(row), member.aligned_by if form.columns else FEVET
