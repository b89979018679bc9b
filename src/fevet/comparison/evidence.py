"""The correspondences behind each sound of a word, with the sets for and against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from fevet.comparison.counts import Correspondence, LanguagePair
from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import GAP
from fevet.corpus.sets import CognateSet, Form
from fevet.phonology import notation


@dataclass(frozen=True)
class Evidence:
    """One column of a word's alignment. `sound` is "-" where only witnesses have one."""

    sound: str
    #: The position of the sound in the word, or of the one that follows the gap.
    position: int
    witnesses: tuple[Correspondence, ...]
    #: The witnesses whose sound is set aside, and so is evidence for nothing, with that sound.
    aside: tuple[tuple[str, str], ...] = ()


class Claim(NamedTuple):
    """The claim that a form belongs to a set, to be tested against the words of `witnesses`."""

    cognates: CognateSet
    form: Form
    witnesses: Sequence[str]


def evidence(comparison: Comparison, claims: Sequence[Claim]) -> Iterator[list[Evidence]]:
    """For each claim, the evidence in each column where the form or a witness has a sound.

    A sound that the data lacks is aligned as its nearest one, but has no cases.
    """
    if not claims:
        return
    sets = [
        comparison.placed(cognates, [*(cognates.witnesses[id_] for id_ in witnesses), form])
        for cognates, form, witnesses in claims
    ]
    layout = comparison.align(sets)
    pair = cache(lambda language, target: LanguagePair(comparison, language, target))
    start = 0
    for (*witnesses, form), width in zip(sets, layout.widths.tolist(), strict=True):
        end = start + width * (len(witnesses) + 1)
        cells = list(
            zip(*(values[start:end].tolist() for values in layout.in_context), strict=True)
        )
        pairs = [pair(witness.language, form.language) for witness in witnesses]
        columns = []
        for column in range(width):
            *others, (number, _, _, position) = cells[column::width]
            sound = notation.GAP if number == GAP else form.sounds[position]
            found, aside = [], []
            for counts, f, (witness_number, left, right, at) in zip(
                pairs, witnesses, others, strict=True
            ):
                if witness_number != GAP and at in f.bracketed:
                    aside.append((f.language, f.sounds[at]))
                elif witness_number != GAP or (number != GAP and at not in f.irregular_gaps):
                    witness_sound = notation.GAP if witness_number == GAP else f.sounds[at]
                    found.append(counts.correspondence(witness_sound, left, right, sound))
            columns.append(Evidence(sound, position, tuple(found), tuple(aside)))
        yield columns
        start = end


def aligned(columns: Sequence[Evidence], language: str, most: int) -> dict[str, list[str]]:
    """An alignment by language: the first `most` witnesses, and last the word itself."""
    cells = [
        {c.language: c.sound for c in column.witnesses} | {id_: f"({x})" for id_, x in column.aside}
        for column in columns
    ]
    spoken = (
        by_language
        for by_language, x in zip(cells, columns, strict=True)
        if x.sound != notation.GAP
    )
    rows = {
        id_: [by_language.get(id_, notation.GAP) for by_language in cells]
        for id_ in [*next(spoken)][:most]
    }
    return rows | {language: [column.sound for column in columns]}
