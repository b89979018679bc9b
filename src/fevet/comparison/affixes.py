"""Setting aside the parts of words that their cognates lack: morphemes, affixes and copies."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from fevet.comparison.endings import (
    MIN_UNMATCHED_WORDS,
    SHORTEST_STEM,
    UNMATCHED,
    Endings,
    Supported,
)
from fevet.corpus.affixes import PREFIX, REDUPLICATION, SUFFIX, Affix
from fevet.corpus.sets import Corpus, Form
from fevet.phonology.notation import Word

#: A stretch of a word, and the affix that it is.
Piece = tuple[range, Affix]
#: At most this many affixes are set aside at either end of a word.
MAX_STACKED_AFFIXES = 3
#: A marked morpheme is always an affix if it is one in so many words, and in this share of its own.
MIN_AFFIX_WORDS, MIN_AFFIX_SHARE = 3, 2 / 3


def _copies(word: Supported) -> Iterator[range]:
    """An unmatched start or end of two or more sounds that repeats what stands beside it."""
    sounds, length = word.sounds, len(word.sounds)

    def once(shares: Sequence[float]) -> bool:
        """Whether these sounds are matched about once, though they are there twice.

        The alignment may have matched either half, or a part of each.
        """
        return UNMATCHED < 2 * fmean(shares) < 1 + UNMATCHED / 2

    for size in range(length // 2, 1, -1):
        if sounds[:size] == sounds[size : 2 * size] and once(word.support[: 2 * size]):
            yield range(size, length) if 2 * size == length else range(size)
        elif sounds[-size:] == sounds[-2 * size : -size] and once(word.support[-2 * size :]):
            yield range(length - size, length)


def _morphemes(form: Form) -> list[range]:
    return [range(*ends) for ends in pairwise((0, *form.boundaries, len(form.sounds)))]


def _root(morphemes: Sequence[range], shares: Sequence[float]) -> range:
    """The morpheme with the most matched sounds, and the longest among equals."""
    return max(morphemes, key=lambda part: (sum(shares[i] for i in part), len(part)))


def roots_only(form: Form, support: Sequence[float]) -> Form:
    """A word that marks its morphemes, with all but the root set aside."""
    if not form.boundaries or form.bracketed or form.morpheme is not None:
        return form
    root = _root(_morphemes(form), support)
    return replace(form, bracketed=tuple(i for i in range(len(form.sounds)) if i not in root))


def _marked(
    form: Form, support: Sequence[float], likeness: Sequence[float], known: Collection[Affix]
) -> Iterator[Piece]:
    """The marked morphemes that are affixes. The root is never one.

    An affix is `known`, or most cognates lack it, or it is unlike what they have in its place.
    """
    morphemes = _morphemes(form)

    def affix(part: range, kind: str) -> Affix:
        return Affix(form.language, kind, form.sounds[part.start : part.stop])

    others = [
        part
        for part in morphemes
        if not (part.stop < len(form.sounds) and affix(part, PREFIX) in known)
        and not (part.start and affix(part, SUFFIX) in known)
    ]
    root = _root(others or morphemes, [a * b for a, b in zip(support, likeness, strict=True)])
    root_sounds = form.sounds[root.start : root.stop]
    least_support = min(UNMATCHED, fmean(support[i] for i in root))
    root_is_like = fmean(likeness[i] for i in root) >= UNMATCHED
    for part in (part for part in morphemes if part != root):
        found = affix(part, SUFFIX if part.start > root.start else PREFIX)
        lacking = fmean(support[i] for i in part) < least_support
        unlike = root_is_like and fmean(likeness[i] for i in part) <= UNMATCHED
        if lacking or unlike or found in known:
            copied = found.sounds in (root_sounds[: len(part)], root_sounds[-len(part) :])
            yield part, Affix(form.language, REDUPLICATION) if copied and len(part) > 1 else found


def recurring_affixes(
    forms: Sequence[Form], support: Sequence[Sequence[float]], likeness: Sequence[Sequence[float]]
) -> set[Affix]:
    """The marked morphemes that are affixes in most of their words, and so are affixes in all.

    In the other words they merely stand beside a sound of the cognates that they resemble.
    """
    as_affix, as_morpheme = Counter[Affix](), Counter[tuple[str, Word]]()
    for form, shares, like in zip(forms, support, likeness, strict=True):
        if form.boundaries and not form.bracketed and form.morpheme is None:
            as_affix.update(affix for _, affix in _marked(form, shares, like, ()))
            for part in _morphemes(form):
                as_morpheme[form.language, form.sounds[part.start : part.stop]] += 1
    return {
        affix
        for affix, count in as_affix.items()
        if count
        >= max(MIN_AFFIX_WORDS, MIN_AFFIX_SHARE * as_morpheme[affix.language, affix.sounds])
    }


def _stripped(word: Supported, endings: Collection[Word]) -> Iterator[Word]:
    """Strip `endings` off a word where they are unmatched: the last first, the longest first."""
    for _ in range(MAX_STACKED_AFFIXES):
        sizes = range(len(word.sounds) - SHORTEST_STEM, 0, -1)
        fitting = (n for n in sizes if word.sounds[-n:] in endings and word.is_unmatched(n))
        if not (size := next(fitting, 0)):
            return
        yield word.sounds[-size:]
        word = Supported(word.sounds[:-size], word.support[:-size])


class Morphology:
    """One language's affixes, which are looked for in its words that have no boundaries."""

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
    if len({word.sounds for word in words if any(_copies(word))}) >= MIN_UNMATCHED_WORDS - 1:
        found.add(Affix(language, REDUPLICATION))
    return found


def set_aside(
    forms: Sequence[Form],
    support: Sequence[Sequence[float]],
    likeness: Sequence[Sequence[float]],
    morphologies: dict[str, Morphology],
    known: Collection[Affix],
) -> tuple[list[Form], dict[Affix, list[int]]]:
    """The forms with brackets and boundaries, and the numbers of those that have each affix.

    A form stays as it is if its author has bracketed some of it.
    """
    result, having = list(forms), defaultdict(list)
    for number, (form, shares) in enumerate(zip(forms, support, strict=True)):
        if form.bracketed or form.morpheme is not None:
            continue
        if form.boundaries:
            pieces = list(_marked(form, shares, likeness[number], known))
        elif morphology := morphologies.get(form.language):
            pieces = list(morphology.pieces(Supported(form.sounds, shares)))
        else:
            continue
        if pieces:
            cuts = {end for part, _ in pieces for end in (part.start, part.stop)}
            aside = tuple(sorted(i for part, _ in pieces for i in part))
            result[number] = replace(
                form,
                boundaries=tuple(sorted({*form.boundaries, *cuts} - {0, len(form.sounds)})),
                bracketed=aside,
                marked_affixes=aside if form.boundaries else (),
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
        affixes = {language: discovered(language, found, kind) for language, found in words.items()}
    return {language: Morphology(language, found) for language, found in affixes.items() if found}
