"""From the probabilities of pairs to cognate sets."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from fevet.comparison.cognates.rounds import ConceptPairs
from fevet.comparison.cognates.words import NO_SET, Morphemes, PlainWord
from fevet.phonology.features import Sounds

#: Two groups become one set if their pairs are on average more probable than this. It is below
#: a half, since a cognate that is missed costs a prediction more than a stranger that is let in.
THRESHOLD = 0.4


def cognate_sets(
    words: Sequence[PlainWord], features: Sounds | None = None
) -> list[tuple[str, ...]]:
    """For each word, the set of each of its morphemes. Only words of one concept are compared.

    Known sets stay as they are, teach the correspondences, and may gain members. New sets are
    numbered from 1, concept by concept. A morpheme without a sound is in the set "".

    >>> cognate_sets([
    ...     PlainWord("A", "water", ("h", "a", "m")),
    ...     PlainWord("B", "water", ("k", "u", "j", "+", "h", "a", "m")),
    ... ])
    [('1',), ('2', '1')]
    """
    morphemes = Morphemes(words, features or Sounds())
    #: For each morpheme, the one that stands for its set.
    head = np.arange(len(morphemes))
    if len(set(morphemes.concept)) < len(morphemes):
        pairs = ConceptPairs(morphemes)
        for concept, cognacy in zip(pairs.concepts, pairs.matrices(pairs.cognacy()), strict=True):
            head[concept] = concept[_linked(cognacy, morphemes.known_set[concept])]

    known = {word.known_set for word in words}
    unused = (id_ for id_ in map(str, count(1)) if id_ not in known)
    heads = sorted(set(head.tolist()), key=lambda number: (morphemes.words[number].concept, number))
    ids = {number: morphemes.words[number].known_set or next(unused) for number in heads}
    set_of = {place: ids[head[number]] for place, number in morphemes.numbers.items()}
    return [
        tuple(set_of.get((word, position), word.known_set) for position in range(len(word.parts)))
        for word in words
    ]


def _linked(cognacy: np.ndarray, known_set: np.ndarray) -> np.ndarray:
    """Average linkage that keeps each known set whole, and apart from the other known sets.

    It returns, for each morpheme, the one that stands for its group: a judged one if there is any.
    """
    head, size = np.arange(len(cognacy)), np.ones(len(cognacy))
    is_known = known_set != NO_SET
    #: The mean probability between two groups, by their heads. Infinities force or forbid a link.
    link = cognacy.copy()
    both_known = is_known[:, None] & is_known
    link[both_known] = np.where(known_set[:, None] == known_set, np.inf, -np.inf)[both_known]
    np.fill_diagonal(link, -np.inf)
    while True:
        kept, joined = divmod(int(link.argmax()), len(link))
        if link[kept, joined] <= THRESHOLD:
            return head
        if is_known[joined] and not is_known[kept]:
            kept, joined = joined, kept
        link[kept, joined] = link[joined, kept] = -np.inf
        total = size[kept] * link[kept] + size[joined] * link[joined]
        size[kept] += size[joined]
        link[kept] = link[:, kept] = total / size[kept]
        link[joined] = link[:, joined] = -np.inf
        head[head == joined] = kept
