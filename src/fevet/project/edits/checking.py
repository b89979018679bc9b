"""Finding what an edit names, and refusing what it cannot use."""

from collections.abc import Sequence

from fevet.errors import FevetError, WrongType, listing
from fevet.io.limits import checked_word
from fevet.io.text import segments_in, tidy
from fevet.phonology.notation import normalise, spellings, unglue
from fevet.phonology.segmenting import is_segmented, is_syllabic, segment
from fevet.phonology.variants import without_remarks
from fevet.project.members import LAYOUT_MARKS, Member, is_prediction
from fevet.project.schema import CONCEPTS, MEMBERS, SETS, WORDS, YES
from fevet.project.state import State
from fevet.project.tables import Row

#: Whole numbers are taken for their digits.
ID = str | int
#: A word as segments, with or without spaces between them, or as a list.
Segments = str | Sequence[str]
#: A cell of a spreadsheet holds no more, and CSV readers have limits too.
MAX_TEXT_LENGTH = 32_000


def text_of(name: str, value: object) -> str:
    """Text that a table can hold."""
    if not isinstance(value, str):
        raise WrongType(name, "text", value)
    if len(value) > MAX_TEXT_LENGTH:
        raise FevetError(f"The {name} has over {MAX_TEXT_LENGTH:,} characters. Shorten it.")
    if "\0" in value or value.encode("utf-8", "replace").decode() != value:
        raise FevetError(f"The {name} has a character that is no text. Type it again.")
    return value.strip()


def given_cells(**values: str | bool | None) -> dict[str, str]:
    """The cells for those values that are not None, by their columns."""
    return {
        column: YES * value if isinstance(value, bool) else text_of(column.lower(), value)
        for column, value in values.items()
        if value is not None
    }


def word_row(state: State, form_id: ID) -> Row:
    if str(form_id) not in state[WORDS]:
        raise FevetError(f"The project has no word with the ID '{form_id}'.")
    return state[WORDS][str(form_id)]


def attested_row(state: State, form_id: ID) -> Row:
    word = word_row(state, form_id)
    if is_prediction(word):
        raise FevetError(
            f"The word {form_id} is a prediction, and cannot be edited. If you have found the "
            "word, add it as a new one."
        )
    return word


def set_id_of(state: State, cognateset_id: ID) -> str:
    if str(cognateset_id) not in state[SETS]:
        raise FevetError(f"The project has no cognate set '{cognateset_id}'.")
    return str(cognateset_id)


def members_of(state: State, word: Row) -> list[Member]:
    return [Member(row, word) for row in state[MEMBERS].where("Form_ID", word["ID"])]


def member_in(state: State, form_id: ID, cognateset_id: ID, morpheme: int | None = None) -> Member:
    """A word's membership of a set. `morpheme`, from 1, chooses if it is there twice."""
    set_id = set_id_of(state, cognateset_id)
    members = [
        member
        for member in members_of(state, attested_row(state, form_id))
        if member.row["Cognateset_ID"] == set_id
        if morpheme is None or not member.morphemes or morpheme - 1 in member.morphemes
    ]
    if not members:
        raise FevetError(f"The word {form_id} is not in set {set_id}.")
    if members[1:]:
        raise FevetError(f"The word {form_id} is in set {set_id} twice. Name the morpheme.")
    return members[0]


def _check_no_remark(tokens: Sequence[str], where: str) -> None:
    """Among segments, brackets may also hold an uncertain sound, as in `t a (C)`."""
    text = " ".join(tokens)
    remark = [token for token in tokens if token not in without_remarks(text).split()]
    if remark and tokens[1:] and (not is_segmented(text) or any(map(is_syllabic, remark))):
        raise FevetError(
            f"{where}: {' '.join(remark)} looks like a remark. Give the word alone, and put the "
            "remark into its note."
        )


def segments_of(state: State, language: str, word: Segments, where: str) -> list[str]:
    """The segments of a typed word. One without spaces is divided as its language's words are."""
    if not isinstance(word, str) and isinstance(word, Sequence):
        word = " ".join(text_of("segment", item) for item in word)
    tokens = segments_in(tidy(text_of("word", word)).lstrip("*"), where)
    _check_no_remark(tokens, where)
    if len(tokens) == 1:
        rows = state[WORDS].where("Language_ID", language)
        known = spellings((language, row.get("Segments", "").split()) for row in rows)
        tokens = list(segment(tokens[0], known.get(language, ())))
    if marks := [token for token in tokens if token in (*LAYOUT_MARKS, ",", ";", "~", "/", "?")]:
        raise FevetError(
            f"{where}: {listing(dict.fromkeys(marks))} cannot be a segment. Give one word, with + "
            "between its morphemes."
        )
    if not any(map(normalise, unglue(tokens))):
        raise FevetError(f"{where}: the word has no sound. Write it as in 't a p u'.")
    checked_word(tokens, where)
    return tokens


def concept_of(state: State, gloss: str) -> str:
    """The ID of a concept, given that or its gloss. A new gloss becomes a new concept."""
    gloss = tidy(text_of("gloss", gloss))
    if named := state[CONCEPTS].where("Name", gloss):
        return named[0]["ID"]
    if gloss and gloss not in state[CONCEPTS]:
        state.put(CONCEPTS, gloss, {"Name": gloss})
    return gloss


def named(state: State, word: Row) -> str:
    """A word as the history cites it."""
    family, language = state.family, word["Language_ID"]
    gloss = family.gloss(word.get("Parameter_ID", ""))
    cited = f"{family.full_name(language)} {word.get('Form', '')}"
    return f"{cited} ‘{gloss}’" if gloss else cited
