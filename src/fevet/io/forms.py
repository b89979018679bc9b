"""From a judged word to the forms that it puts into its set, with their parts and alignment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from fevet.corpus.sets import MAX_WORD_LENGTH, Form
from fevet.io.brackets import bracketed
from fevet.io.entries import Entry
from fevet.io.limits import checked_word
from fevet.io.tables.sheet import Sheet
from fevet.io.words import Tokens
from fevet.phonology.notation import GAP, columns_of

#: An alignment is used if this share of the set's aligned rows have one length.
_AGREEING = 2 / 3


def form_of(
    entry: Entry, tokens: Tokens, sheet: Sheet, written: str = "", morpheme: int | None = None
) -> Form | None:
    """The form that some segments make, if they have a sound. `written` may have brackets."""
    form = Form.of(entry.language, tokens, entry.id, entry.concept, morpheme)
    if len(form.sounds) > MAX_WORD_LENGTH:
        checked_word(tokens, sheet.where(entry.row))
    if not form.sounds:
        return None
    aside = bracketed(written, form.sounds)
    return replace(form, bracketed=aside) if aside else form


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
