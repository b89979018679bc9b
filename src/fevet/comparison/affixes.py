"""Setting aside the parts of words that their cognates lack: morphemes, affixes and copies."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from fevet.comparison.endings import FEWEST, SHORTEST_STEM, UNMATCHED, Endings, Supported
from fevet.corpus.affixes import PREFIX, REDUPLICATION, SUFFIX, Affix
from fevet.corpus.sets import Corpus, Form
from fevet.phonology.notation import Word

#: A stretch of a word, and the affix that it is.
Piece = tuple[range, Affix]
#: A word loses at most so many affixes at either end.
_STACKED = 3


def _copies(word: Supported) -> Iterator[range]:
    """An unmatched start or end of two or more sounds that repeats what stands beside it."""
    sounds, length = word.sounds, len(word.sounds)

    def once(shares: Sequence[float]) -> bool:
        """The alignment may have matched either half, or a part of each."""
        return UNMATCHED < 2 * fmean(shares) < 1 + UNMATCHED / 2

    for size in range(length // 2, 1, -1):
        if sounds[:size] == sounds[size : 2 * size] and once(word.support[: 2 * size]):
            yield range(size, length) if 2 * size == length else range(size)
        elif sounds[-size:] == sounds[-2 * size : -size] and once(word.support[-2 * size :]):
            yield range(length - size, length)


def _marked(form: Form, support: Sequence[float]) -> Iterator[Piece]:
    """The morphemes that are unmatched, though never the best matched one."""
    parts = [range(*ends) for ends in pairwise((0, *form.boundaries, len(form.sounds)))]
    shares = [fmean(support[i] for i in part) for part in parts]
    root = max(range(len(parts)), key=lambda i: shares[i] * len(parts[i]))
    words = [form.sounds[part.start : part.stop] for part in parts]
    for i, part in enumerate(parts):
        if i != root and shares[i] < min(UNMATCHED, shares[root]):
            if len(part) > 1 and words[i] in (words[root][: len(part)], words[root][-len(part) :]):
                yield part, Affix(form.language, REDUPLICATION)
            else:
                yield part, Affix(form.language, SUFFIX if i > root else PREFIX, words[i])


def _stripped(word: Supported, endings: Collection[Word]) -> Iterator[Word]:
    """The unmatched endings that a word has, from the last inwards, each as long as can be."""
    for _ in range(_STACKED):
        sizes = range(len(word.sounds) - SHORTEST_STEM, 0, -1)
        fitting = (n for n in sizes if word.sounds[-n:] in endings and word.is_unmatched(n))
        if not (size := next(fitting, 0)):
            return
        yield word.sounds[-size:]
        word = Supported(word.sounds[:-size], word.support[:-size])


class Morphology:
    """One language's affixes."""

    def __init__(self, language: str, affixes: Collection[Affix]) -> None:
        self._language, self._copies = language, Affix(language, REDUPLICATION) in affixes
        self._suffixes = {a.sounds for a in affixes if a.kind == SUFFIX}
        self._prefixes = {a.sounds[::-1] for a in affixes if a.kind == PREFIX}

    def pieces(self, word: Supported) -> Iterator[Piece]:
        """What to set aside of a word that marks no boundary."""
        if self._copies and (copy := next(_copies(word), None)):
            yield copy, Affix(self._language, REDUPLICATION)
            return
        start, end = 0, len(word.sounds)
        for ending in _stripped(word, self._suffixes) if self._suffixes else ():
            yield range(end - len(ending), end), Affix(self._language, SUFFIX, ending)
            end -= len(ending)
        rest = Supported(word.sounds[:end], word.support[:end]).backwards()
        for ending in _stripped(rest, self._prefixes) if self._prefixes else ():
            yield range(start, start + len(ending)), Affix(self._language, PREFIX, ending[::-1])
            start += len(ending)


def discovered(language: str, words: Sequence[Supported], kind: Callable[[str], str]) -> set[Affix]:
    """A language's recurring affixes and reduplication."""
    backwards = Endings([word.backwards() for word in words], kind)
    found = {Affix(language, SUFFIX, ending) for ending in Endings(words, kind).affixes()}
    found |= {Affix(language, PREFIX, ending[::-1]) for ending in backwards.affixes()}
    if len({word.sounds for word in words if any(_copies(word))}) >= FEWEST - 1:
        found.add(Affix(language, REDUPLICATION))
    return found


def set_aside(
    forms: Sequence[Form],
    support: Sequence[Sequence[float]],
    morphologies: dict[str, Morphology],
) -> tuple[list[Form], dict[Affix, list[int]]]:
    """The forms with brackets and boundaries, and the numbers of those that have each affix.

    A form stays as it is if its author has bracketed some of it.
    """
    result, having = list(forms), defaultdict(list)
    for number, (form, shares) in enumerate(zip(forms, support, strict=True)):
        if form.bracketed or form.morpheme is not None:
            continue
        if form.boundaries:
            pieces = list(_marked(form, shares))
        elif own := morphologies.get(form.language):
            pieces = list(own.pieces(Supported(form.sounds, shares)))
        else:
            continue
        if pieces:
            cuts = {end for part, _ in pieces for end in (part.start, part.stop)}
            result[number] = replace(
                form,
                boundaries=tuple(sorted({*form.boundaries, *cuts} - {0, len(form.sounds)})),
                bracketed=tuple(sorted(i for part, _ in pieces for i in part)),
            )
        for affix in dict.fromkeys(affix for _, affix in pieces):
            having[affix].append(number)
    return result, dict(having)


def morphologies(
    forms: Sequence[Form],
    support: Sequence[Sequence[float]],
    kind: Callable[[str], str],
    family: Corpus,
) -> dict[str, Morphology]:
    """By language: the affixes that the user has declared, or else those that its words show.

    What an ancestor has and its daughters lack was lost, so nothing is sought in an ancestor.
    """
    affixes: dict[str, set[Affix]] = defaultdict(set)
    for affix in family.affixes or ():
        affixes[affix.language].add(affix)
    if family.affixes is None:
        words = defaultdict(list)
        for form, shares in zip(forms, support, strict=True):
            if form.morpheme is None and form.language not in family.ancestors:
                words[form.language].append(Supported(form.sounds, shares))
        affixes = {id_: discovered(id_, own, kind) for id_, own in words.items()}
    return {id_: Morphology(id_, own) for id_, own in affixes.items() if own}
