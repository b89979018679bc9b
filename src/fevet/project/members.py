"""A cognate set as the project's tables have it: its members, and their alignment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from fevet.comparison.rhymes import Unit, units
from fevet.corpus.sets import NOBODY, CognateSet, Form
from fevet.errors import FevetError
from fevet.io.brackets import bracketed
from fevet.io.forms import narrowed
from fevet.io.loans import answer
from fevet.io.marks import CHECK, METHOD, is_marked
from fevet.io.stamps import stamp
from fevet.phonology.notation import (
    GAP,
    in_brackets,
    is_legible,
    joined_morphemes,
    morphemes,
    normalise,
    sound_positions,
)
from fevet.project.schema import LINGUIST, MEMBERS, SOURCE
from fevet.project.settings import ProjectSettings
from fevet.project.tables import Row

#: The cells of an alignment that are no part of a word.
LAYOUT_MARKS = (GAP, "(", ")")
#: The cells of a predicted word that its stamp covers.
_STAMPED = ("Value", "Form", "Segments", "Comment", "Source")
#: One sound of a member: the member's ID, and the sound's position in it.
Occupant = tuple[str, int]


def says_yes(row: Row, column: str) -> bool:
    return column in row and bool(answer(row[column]))


def is_prediction(word: Row) -> bool:
    return METHOD in word or is_marked(word.get("Value", ""))


def prediction_stamp(word: Row) -> str:
    return stamp(f"{column}={word.get(column, '')}" for column in _STAMPED)


def was_edited(word: Row) -> bool:
    """Whether somebody has changed a predicted word by hand, so that it is never replaced."""
    return word[CHECK] != prediction_stamp(word) if CHECK in word else "Comment" in word


def positions_in(row: Row, column: str, file: str) -> list[int]:
    """The numbers in a cell. The files count from 1, and the result counts from 0."""
    items = row.get(column, "").split()
    if not all(item.isdecimal() and int(item) for item in items):
        raise FevetError(
            f"{file}, row {row['ID']}: {column} must hold numbers from 1, with spaces between them."
        )
    return [int(item) - 1 for item in items]


def as_cell(positions: Sequence[int]) -> str:
    return " ".join(str(position + 1) for position in sorted(positions))


class Member:
    """A word, or some of its morphemes, in a set. Positions count the sounds of that part."""

    def __init__(self, row: Row, word: Row) -> None:
        self.row, self.word = row, word
        self.id, self.language = row["ID"], word["Language_ID"]
        self.segments = word.get("Segments", "").split()
        parts = morphemes(self.segments)
        #: Which of the word's morphemes it is. Empty for the whole word.
        self.morphemes = positions_in(row, "Morpheme_Index", MEMBERS)
        if self.morphemes and max(self.morphemes) >= len(parts):
            raise FevetError(
                f"{MEMBERS}, row {self.id}: the word {word['ID']} has no morpheme "
                f"{max(self.morphemes) + 1}. Correct Morpheme_Index, or the word's boundaries."
            )
        chosen = self.morphemes or range(len(parts))
        tokens = joined_morphemes([parts[i] for i in chosen])
        #: The segments of the part that is in the set, with its boundaries.
        self.tokens = [token for token in tokens if token not in LAYOUT_MARKS]
        #: Where each of its sounds stands among those of the whole word.
        self.in_word = sound_positions(parts, chosen)
        self.cells = row.get("Alignment", "").split()
        #: Whether its row of the alignment has just its segments, as after any edit in fevet.
        self.is_current = [cell for cell in self.cells if cell not in LAYOUT_MARKS] == self.tokens
        #: Who aligned it. Empty if the row says only what is in brackets.
        self.aligned_by = row.get("Alignment_Method", "")

    @cached_property
    def columns(self) -> list[int]:
        """The column of each sound in its row."""
        return [i for i, cell in enumerate(self.cells) if cell != GAP and normalise(cell)]

    @cached_property
    def compared(self) -> list[int]:
        """The positions of the sounds that its row does not have in brackets."""
        if not self.is_current or "(" not in self.cells:
            return list(range(len(self.in_word)))
        inside = in_brackets(self.cells)
        return [i for i, column in enumerate(self.columns) if not inside[column]]

    def form(self, with_columns: bool, with_set_aside: bool) -> Form | None:
        """The member as it is compared, if it has any sound to compare."""
        if not self.compared:
            return None
        word, spelling = self.word, self.word.get("Form", "")
        form = Form.of(
            self.language, self.segments, word["ID"], word.get("Parameter_ID", ""), spelling
        )
        aside = {*form.bracketed, *(() if self.morphemes else bracketed(spelling, form.sounds))}
        if with_set_aside:
            positions = positions_in(self.row, "Set_Aside", MEMBERS)
            aside.update(self.in_word[i] for i in positions if i < len(self.in_word))
        form = narrowed(
            replace(form, bracketed=tuple(sorted(aside))), [self.in_word[i] for i in self.compared]
        )
        columns = tuple(self.columns[i] for i in self.compared) if with_columns else ()
        return replace(form, morpheme=min(self.morphemes, default=None), columns=columns)

    def takes_part(self, settings: ProjectSettings) -> bool:
        """Whether it is evidence. Loans and doubtful members are only shown."""
        if says_yes(self.word, "Loan") and not settings.loans:
            return False
        return settings.doubtful or not says_yes(self.row, "Doubt")


class AlignedSet:
    """The attested members of a set. `column_rows` are its rows of `columns.csv`, by ancestor."""

    def __init__(
        self,
        id_: str,
        members: Sequence[Member],
        column_rows: Mapping[str, Row],
        settings: ProjectSettings,
    ) -> None:
        self.id, self.members, self.column_rows = id_, members, column_rows
        self.settings = settings
        self._units: dict[frozenset[str], list[Unit]] = {}
        widths = Counter(len(m.cells) for m in members if m.is_current and m.aligned_by and m.cells)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)

    def is_placed(self, member: Member) -> bool:
        """Whether a member has a row that fits both its word and the other rows."""
        return member.is_current and bool(member.aligned_by) and len(member.cells) == self.width

    @property
    def is_aligned(self) -> bool:
        return all(self.is_placed(member) for member in self.members if member.in_word)

    def stored_form(self, member: Member) -> Form | None:
        """A member with its columns and with what is set aside, whoever judged those."""
        return member.form(self.is_placed(member), True)

    def judged_form(self, member: Member) -> Form | None:
        """A member with only what people have judged of it, for fevet to compare anew."""
        by_people = self.is_placed(member) and member.aligned_by in (SOURCE, LINGUIST)
        return member.form(by_people, member.aligned_by == LINGUIST)

    def _cognates(self, forms: Sequence[Form | None]) -> CognateSet:
        kept, withheld = [], set()
        for member, form in zip(self.members, forms, strict=True):
            if form and member.takes_part(self.settings):
                kept.append(form)
            else:
                withheld.add(member.language)
        return CognateSet(self.id, tuple(kept), withheld=frozenset(withheld) or NOBODY)

    @cached_property
    def stored(self) -> CognateSet:
        return self._cognates(list(map(self.stored_form, self.members)))

    @cached_property
    def judged(self) -> CognateSet:
        return self._cognates(list(map(self.judged_form, self.members)))

    @cached_property
    def reflexes(self) -> list[dict[str, str]]:
        """For each column: what each language's witness has there, with "-" for a loss.

        A sound that is set aside or illegible is no evidence, and nor is an irregular gap, so its
        language is left out.
        """
        placed = {id_: form for id_, form in self.stored.witnesses.items() if form.columns}
        columns = [dict.fromkeys(placed, GAP) for _ in range(self.width)]
        for language, form in placed.items():
            for position, (column, sound) in enumerate(zip(form.columns, form.sounds, strict=True)):
                if position in form.bracketed or not is_legible((sound,)):
                    del columns[column][language]
                else:
                    columns[column][language] = sound
            edges = (-1, *form.columns, self.width)
            for position in set(form.irregular_gaps):
                for column in range(edges[position] + 1, edges[position + 1]):
                    del columns[column][language]
        return columns

    def units(self, languages: frozenset[str]) -> list[Unit]:
        """Its initials, rhymes and tones, as the witnesses of these languages show them."""
        if languages not in self._units:
            forms = self.stored.witnesses.values()
            placed = [form for form in forms if form.columns and form.language in languages]
            self._units[languages] = units(placed)
        return self._units[languages]

    @cached_property
    def occupants(self) -> dict[Occupant, int]:
        """The column of each sound of the members that are placed."""
        return {
            (member.id, position): column
            for member in filter(self.is_placed, self.members)
            for position, column in enumerate(member.columns)
        }
