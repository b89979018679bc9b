"""What each sound of an ancestor's word has become in a daughter's word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import GAP
from fevet.corpus.sets import Form, Word
from fevet.laws.applying import Step, Text, cells, spelled_out
from fevet.laws.seats import Seats, seats_of
from fevet.phonology.classes import Inventory
from fevet.phonology.notation import is_legible

#: The daughter's sounds in each cell of the ancestor's word: see `applying.cells`.
Outcomes = tuple[Word, ...]
#: The most cells across which two alignments of the same sounds count as one.
_WINDOW = 7


class WordPair(NamedTuple):
    word: Word
    reflex: Outcomes
    seats: Seats
    #: The positions that count for no law, such as affixes: the ancestor's, and the daughter's.
    skipped: frozenset[int]
    added: frozenset[int]


def text_of(pairs: Sequence[WordPair], inventory: Inventory) -> Text:
    return Text([pair.word for pair in pairs], inventory, [pair.seats for pair in pairs])


def _skipped(form: Form, reflex: Outcomes) -> frozenset[int]:
    """The ancestor's bracketed sounds and whole morphemes of which the daughter has nothing."""
    lost = {at for at in range(len(form.sounds)) if not reflex[2 * at + 1]}
    parts = map(range, (0, *form.boundaries), (*form.boundaries, len(form.sounds)))
    whole = (at for part in parts if form.boundaries and lost.issuperset(part) for at in part)
    return frozenset(lost.intersection(form.bracketed).union(whole))


def word_pairs(
    comparison: Comparison, ancestor: str, daughter: str, inventory: Inventory
) -> dict[str, WordPair]:
    """The two languages' legible words as the comparison aligns them, by the keys of their sets."""
    first, second = comparison.shared(ancestor, daughter)
    pair, old, new = comparison.pairwise(first, second, bracketed=True)
    forms, others = ([comparison.rows.forms[row] for row in rows] for rows in (first, second))
    reflexes: list[list[Word]] = [[()] * (2 * len(form.sounds) + 1) for form in forms]
    added: list[set[int]] = [set() for _ in forms]
    uncounted: list[set[int]] = [set() for _ in forms]
    sounds = np.stack([pair, old.position, old.sound != GAP, new.position], 1)
    for number, place, matched, position in sounds[new.sound != GAP].tolist():
        # As in the evidence, a column counts for nothing if either sound is set aside.
        aside = forms[number].bracketed if matched else forms[number].irregular_gaps
        if position in others[number].bracketed or place in aside:
            added[number].add(position)
            uncounted[number].update([place] if matched else [])
        else:
            reflexes[number][2 * place + matched] += (others[number].sounds[position],)
    for number, place, _, position in sounds[new.sound == GAP].tolist():
        if position in others[number].irregular_gaps:
            uncounted[number].add(place)
    found = {}
    for number, (row, form, other) in enumerate(zip(first, forms, others, strict=True)):
        if is_legible(form.sounds + other.sounds):
            reflex = _attached(form.sounds, reflexes[number], inventory)
            skipped = _skipped(form, reflex) | uncounted[number]
            key = comparison.lexicon.keys[comparison.rows.set_of[row]]
            found[key] = WordPair(
                form.sounds, reflex, seats_of(form, inventory), skipped, frozenset(added[number])
            )
    return found


def _attached(word: Word, reflex: list[Word], inventory: Inventory) -> Outcomes:
    """Join an inserted sound to the neighbour from which it broke off, as in *ɛ > j e."""

    def claim(new: str, at: int, edge: bool) -> int:
        """How strongly the sound in cell `at` claims the `new` sound beside it, from 0 to 3."""
        if not 0 < at < len(reflex) or len(reflex[at]) != 1:
            return 0
        old, traits = inventory.traits(word[at // 2]), inventory.traits(new)
        left = old - inventory.traits(reflex[at][0])
        shed = "round" if "round" in traits else "distr"
        if "C" in old and "glide" not in old and "glide" in traits and shed in left:
            return 3
        if "V" in old and "nas" in left & traits:
            return 3
        if "V" in old and ("V" in traits or "glide" in traits and not edge):
            return 2
        changed = reflex[at][0] != word[at // 2]
        return changed and ("C" in old & traits or ("V" in old and "glide" in traits))

    for at in range(0, len(reflex), 2):
        if len(reflex[at]) == 1:
            edge = at in (0, len(reflex) - 1)
            before, after = (claim(reflex[at][0], at + side, edge) for side in (-1, 1))
            if before > after:
                reflex[at - 1], reflex[at] = reflex[at - 1] + reflex[at], ()
            elif after:
                reflex[at], reflex[at + 1] = (), reflex[at] + reflex[at + 1]
    _free_nasals(word, reflex, inventory)
    return _geminated(word, reflex)


def _free_nasals(word: Word, reflex: list[Word], inventory: Inventory) -> None:
    """Where a nasal has merged into its vowel, count the stop that follows as inserted.

    In kumulu > kɔ̃bl, the alignment matches b with m. The law should be ∅ > b, and not *m > b.
    """

    def nasal(sounds: Word) -> bool:
        return any("nas" in inventory.traits(sound) for sound in sounds)

    for at in range(1, len(word) - 1):
        cell = 2 * at + 1
        absorbed = nasal(reflex[cell - 2]) and word[at - 1] in inventory.vowels
        if absorbed and nasal(word[at : at + 1]) and reflex[cell] and not nasal(reflex[cell]):
            hiatus = inventory.vowels.issuperset(word[at + 1 : at + 3]) and word[at + 2 :]
            if not any(reflex[cell + 1 : cell + 3]) and not nasal(word[at - 1 : at]):
                reflex[cell], reflex[cell + 1 + bool(hiatus)] = (), reflex[cell]


def _geminated(word: Word, reflex: list[Word]) -> Outcomes:
    """Of a double sound that became single, the first is the one that was lost."""
    for at in range(1, len(reflex) - 2, 2):
        if word[at // 2] == word[at // 2 + 1] and not any(reflex[at + 1 : at + 3]):
            reflex[at], reflex[at + 2] = (), reflex[at]
    return tuple(reflex)


def reconciled(reflex: Outcomes, steps: Sequence[Step]) -> Outcomes:
    """The reflex cut up as the rules cut it, wherever they give the same sounds."""
    expected: list[Word] = [()] * len(reflex)
    for step in steps:
        expected[cells(step)[0]] = step.outcome
    if sum(reflex, ()) == spelled_out(steps):
        return tuple(expected)
    result = list(reflex)
    for start in range(len(result)):
        if result[start] != expected[start]:
            for end in range(start + 2, min(start + _WINDOW, len(result)) + 1):
                if sum(result[start:end], ()) == sum(expected[start:end], ()):
                    result[start:end] = expected[start:end]
                    break
    return _with_stray_reflexes_returned(result, expected)


def _with_stray_reflexes_returned(reflex: list[Word], expected: Sequence[Word]) -> Outcomes:
    """Where several sounds in a row leave one reflex, give it to the sound that a rule turns
    into it. In sijari > ʃale the alignment may match ʃ with j, although the law is *s > ʃ."""
    spoken = [cell for cell, sounds in enumerate(reflex) if sounds]
    for before, cell, after in zip([-1, *spoken], spoken, [*spoken[1:], len(reflex)], strict=False):
        if reflex[cell] != expected[cell]:
            empty = (other for other in range(before + 1, after) if not reflex[other])
            for source in (other for other in empty if expected[other] == reflex[cell]):
                reflex[source], reflex[cell] = reflex[cell], ()
                break
    return tuple(reflex)


def found(reflex: Outcomes, step: Step) -> Word:
    """What the daughter has where the step applies."""
    if step.end - step.start < 2:
        return reflex[step.start + step.end]
    return sum(reflex[2 * step.start + 1 : 2 * step.end], ())
