"""Where a word's sounds and morphemes are after a correction, so that judgements follow them."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from fevet.phonology.notation import morphemes, to_word


def moved_sounds(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """The new position of each sound that was not deleted."""
    return {
        block.src_start + step: block.dest_start + step
        for block in Levenshtein.opcodes(to_word(before), to_word(after))
        if block.tag in ("equal", "replace")
        for step in range(block.src_end - block.src_start)
    }


def followed_morphemes(
    chosen: Iterable[int], before: Sequence[str], after: Sequence[str]
) -> list[int]:
    """The morphemes of the corrected word that continue the `chosen` ones. They count from 0.

    A morpheme that is unchanged is found wherever it stands. The others are paired in order if
    there are as many as before, and else go where their sounds have gone.

    >>> followed_morphemes([0], "t a + k u".split(), "m a + t a + k o".split())
    [1]
    """
    old, new = (list(map(to_word, morphemes(word))) for word in (before, after))
    successors: dict[int, set[int]] = {}
    free = list(range(len(new)))
    pairs = ((i, j) for i in range(len(old)) for j in range(len(new)) if old[i] == new[j])
    for i, j in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1])):
        if i not in successors and j in free:
            successors[i] = {j}
            free.remove(j)
    changed = [i for i in range(len(old)) if i not in successors]
    if len(changed) == len(free):
        successors |= {i: {j} for i, j in zip(changed, free, strict=True)}
    else:
        old_owners = [i for i in changed for _ in old[i]]
        new_owners = [j for j in free for _ in new[j]]
        moved = moved_sounds(sum((old[i] for i in changed), ()), sum((new[j] for j in free), ()))
        for position, new_position in moved.items():
            successors.setdefault(old_owners[position], set()).add(new_owners[new_position])
    return sorted({j for i in chosen for j in successors.get(i, ())})
