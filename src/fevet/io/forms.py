"""From a judged word to the forms that it puts into its set, with their parts and alignment."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from fevet.corpus.sets import MAX_WORD_LENGTH, Form
from fevet.io.brackets import bracketed
from fevet.io.entries import Entry
from fevet.io.judgements import Judgement
from fevet.io.limits import checked_word
from fevet.io.tables.sheet import Sheet
from fevet.io.words import Tokens
from fevet.phonology.notation import (
    GAP,
    IRREGULAR_GAP,
    columns_of,
    in_brackets,
    irregular_sounds,
    normalise,
    to_word,
    unglue,
)

#: An alignment is used if this share of the set's aligned rows have one length.
MIN_AGREEING_ROWS = 2 / 3


def form_of(entry: Entry, tokens: Tokens, sheet: Sheet, spelling: str = "") -> Form | None:
    """The form of a whole word, if it has a sound. Its `spelling` may have brackets."""
    form = Form.of(entry.language, tokens, entry.id, entry.concept, spelling=spelling)
    return _checked(_with_aside(form, bracketed(spelling, form.sounds)), entry, sheet)


def _checked(form: Form, entry: Entry, sheet: Sheet) -> Form | None:
    if len(form.sounds) > MAX_WORD_LENGTH:
        checked_word(form.sounds, sheet.where(entry.row))
    return form if form.sounds else None


def _with_aside(form: Form, positions: Iterable[int]) -> Form:
    aside = tuple(sorted({*form.bracketed, *positions}))
    return form if aside == form.bracketed else replace(form, bracketed=aside)


def _letters(sound: str) -> str:
    return sound.replace(".", "")


def _sounding_cells(row: Sequence[str]) -> list[tuple[str, bool]]:
    """The cells of an alignment's row that have a sound, and whether each is in brackets."""
    cells = unglue(row)
    return [pair for pair in zip(cells, in_brackets(cells), strict=True) if normalise(pair[0])]


def _same_sounds(tokens: Tokens, row: Sequence[str]) -> bool:
    """Whether a row has a word's sounds, however it groups them."""
    return _letters("".join(to_word(tokens))) == _letters("".join(to_word(row)))


def cells_of_sounds(tokens: Tokens, row: Sequence[str]) -> list[tuple[str, bool]] | None:
    """For each sound of a word: its cell in an alignment's row, and whether that is in brackets.

    The row may group the sounds in another way, or have as many in another transcription.
    Otherwise it does not fit the word, and the result is None.
    """
    cells, sounds = _sounding_cells(row), to_word(tokens)
    if not _same_sounds(tokens, row):
        return cells if len(cells) == len(sounds) else None
    by_letter = [pair for pair in cells for _ in _letters(normalise(pair[0]))]
    *starts, _ = accumulate((len(_letters(sound)) for sound in sounds), initial=0)
    return [by_letter[start] for start in starts]


def _words(judgement: Judgement) -> list[Tokens]:
    """What a judgement's alignment may be a row of."""
    return [judgement.part or (), judgement.entry.tokens, *judgement.entry.variants]


def is_stale(judgement: Judgement) -> bool:
    """Whether the alignment has other sounds than the word, as after a corrected typo."""
    entry, row = judgement.entry, judgement.alignment.split()
    if tuple(cell for cell in row if cell != GAP) == (judgement.part or entry.tokens):
        return False
    if not entry.tokens or not to_word(row):
        return False
    return not any(_same_sounds(word, row) for word in _words(judgement))


def still_fits(judgement: Judgement) -> bool:
    """Whether a stale alignment has a cell for each sound, as after a change of transcription."""
    row = judgement.alignment.split()
    return any(cells_of_sounds(word, row) for word in _words(judgement))


def has_bracketed_sound(alignment: str) -> bool:
    if "(" not in alignment and ")" not in alignment:
        return False
    row = alignment.split()
    return len(columns_of(row)) < sum(bool(normalise(cell)) for cell in row)


def narrowed(form: Form, positions: Sequence[int]) -> Form:
    """The form in which only the sounds at these positions are compared. It keeps its word."""
    if len(positions) == len(form.sounds):
        return form
    tokens, position, previous = [], 0, "+"
    for token in unglue(form.segments):
        # An irregular gap belongs to the sound before it, unless it starts a morpheme.
        follows = token == IRREGULAR_GAP and previous != "+"
        previous = previous if token == IRREGULAR_GAP else token
        if token == "+" or position - follows in positions:
            tokens.append(token)
        position += bool(normalise(token))
    part = Form.of(form.language, tokens)
    aside = tuple(i for i, position in enumerate(positions) if position in form.bracketed)
    return replace(
        form,
        sounds=part.sounds,
        boundaries=part.boundaries,
        prosody=part.prosody,
        bracketed=aside if len(aside) < len(positions) else (),
        compared=tuple(positions),
        irregular_gaps=part.irregular_gaps,
    )


def judged_form(judgement: Judgement, word: Tokens, sheet: Sheet, spelling: str) -> Form | None:
    """One word of a judgement. Other morphemes, and what its row brackets, are not compared."""
    entry = judgement.entry
    form = Form.of(entry.language, word, entry.id, entry.concept, spelling)
    positions: Sequence[int] = range(len(form.sounds))
    if judgement.part is None:
        if in_spelling := bracketed(spelling, form.sounds):
            form = _with_aside(form, in_spelling)
    else:
        form, positions = replace(form, morpheme=judgement.place), sorted(set(judgement.positions))
    if judgement.alignment and any(mark in judgement.alignment for mark in "()!"):
        row = judgement.alignment.split()
        # The row is of the judged part, or else of the whole word.
        cells = dict(zip(positions, cells_of_sounds(judgement.part or (), row) or (), strict=False))
        cells = cells or dict(enumerate(cells_of_sounds(word, row) or ()))
        form = _with_aside(form, (i for i, (cell, _) in cells.items() if irregular_sounds([cell])))
        in_row_brackets = {i for i, (_, inside) in cells.items() if inside}
        positions = [i for i in positions if i not in in_row_brackets]
    return _checked(narrowed(form, positions), entry, sheet)


def with_alignment(forms: Sequence[Form], alignments: Sequence[str]) -> list[Form]:
    """A set's forms with the columns that their rows give them, if those are aligned at all."""
    rows = [alignment.split() for alignment in alignments]
    lengths = Counter(len(row) for row in rows if row)
    width, count = max(lengths.items(), key=lambda item: item[::-1], default=(0, 0))
    copies = len(lengths) > 1 and not any(GAP in row for row in rows)
    if count < max(2, MIN_AGREEING_ROWS * lengths.total()) or copies:
        return list(forms)
    found = (columns_of(row) if len(row) == width else () for row in rows)
    return [
        replace(form, columns=columns) if len(columns) == len(form.sounds) else form
        for form, columns in zip(forms, found, strict=True)
    ]
