"""From a judged word to the forms that it puts into its set, with their parts and alignment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from fevet.corpus.sets import MAX_WORD_LENGTH, Form
from fevet.io.brackets import bracketed
from fevet.io.entries import Entry
from fevet.io.limits import checked_word
from fevet.io.tables.sheet import Sheet
from fevet.io.words import Tokens
from fevet.phonology.notation import GAP, columns_of, morphemes, to_word

#: An alignment is used if this share of the set's aligned rows have one length.
_AGREEING = 2 / 3


def form_of(
    entry: Entry, tokens: Tokens, sheet: Sheet, written: str = "", morpheme: int | None = None
) -> Form | None:
    """The form that some segments make, if they have a sound. `written` may have brackets."""
    sounds = to_word(tokens)
    if len(sounds) > MAX_WORD_LENGTH:
        checked_word(tokens, sheet.where(entry.row))
    if not sounds:
        return None
    boundaries: tuple[int, ...] = ()
    if sounds is not tokens:
        ends = accumulate(len(to_word(part)) for part in morphemes(tokens))
        boundaries = tuple(dict.fromkeys(end for end in ends if 0 < end < len(sounds)))
    aside = bracketed(written, sounds)
    return Form(entry.id, entry.language, sounds, entry.concept, morpheme, boundaries, aside)


def with_alignment(forms: Sequence[Form], alignments: Sequence[str]) -> list[Form]:
    """A set's forms with the columns that their rows give them, if those are aligned at all."""
    rows = [alignment.split() for alignment in alignments]
    lengths = Counter(len(row) for row in rows if row)
    width, count = max(lengths.items(), key=lambda item: item[::-1], default=(0, 0))
    copies = len(lengths) > 1 and not any(GAP in row for row in rows)
    if count < max(2, _AGREEING * lengths.total()) or copies:
        return list(forms)
    found = (columns_of(row) if len(row) == width else () for row in rows)
    return [
        replace(form, columns=columns) if len(columns) == len(form.sounds) else form
        for form, columns in zip(forms, found, strict=True)
    ]
