"""Which part of a word a cognate ID means, where the word has more or fewer IDs than morphemes."""

from collections.abc import Collection, Sequence
from functools import cache

from rapidfuzz.distance import Levenshtein

from fevet.phonology.classes import broad_class, traits
from fevet.phonology.features import Sounds
from fevet.phonology.notation import Word

#: The positions of some sounds that follow each other. It is empty for an ID that fits nowhere.
Span = range
#: A part is worth its likeness to its set, from 0 to 1, and this for being placed at all.
PLACED = 0.5
#: What it costs if a part starts, or ends, where the word has no boundary.
CUT = 0.3
#: Where morphemes are cut, each sound of a part is worth this, so that few are left over.
COVERED = 0.05


def place(
    sounds: Word, boundaries: Sequence[int], cognates: Sequence[Collection[Word]]
) -> tuple[Span, ...]:
    """A part of the word for each ID, in their order, given the `cognates` in each ID's set.

    Morphemes are cut only if there are too few. Where the sets decide nothing, the first ID goes
    with the first morpheme, as in LingPy, and an only ID with the whole word.

    >>> place(tuple("kujham"), [], [[tuple("kui")], [tuple("ham")]])
    (range(0, 3), range(3, 6))
    """
    if len(cognates) == 1 and not cognates[0]:
        return (range(len(sounds)),)
    edges = [0, *boundaries, len(sounds)]
    is_cut = len(cognates) >= len(edges)
    cuts = range(len(sounds) + 1) if is_cut else edges

    def worth(number: int, span: Span) -> float:
        part = sounds[span.start : span.stop]
        likeness = (_likeness(part, word) for word in cognates[number])
        new_edges = (span.start not in edges) + (span.stop not in edges)
        return PLACED + max(likeness, default=0) - CUT * new_edges + COVERED * len(span) * is_cut

    spans = [range(start, end) for start in cuts for end in cuts if start < end]
    worths = [{span: worth(number, span) for span in spans} for number in range(len(cognates))]

    @cache
    def best(number: int, start: int) -> tuple[float, tuple[Span, ...]]:
        """The worth and the parts of the IDs from `number` on, in the sounds from `start` on."""
        if number == len(cognates):
            return 0, ()
        choices = []
        for span in [*(span for span in spans if span.start >= start), range(start, start)]:
            total, later = best(number + 1, span.stop)
            choices.append((round(worths[number].get(span, 0) + total, 6), (span, *later)))
        return max(choices, key=lambda choice: choice[0])

    return best(0, 0)[1]


def _likeness(first: Word, second: Word) -> float:
    """From 0 to 1: half by the sounds themselves, and half by their broad classes."""
    classes = [list(map(_class_of, word)) for word in (first, second)]
    by_sounds = Levenshtein.normalized_similarity(first, second)
    return (by_sounds + Levenshtein.normalized_similarity(classes[0], classes[1])) / 2


@cache
def _class_of(sound: str) -> int:
    return broad_class(traits(sound, Sounds()[sound]))
