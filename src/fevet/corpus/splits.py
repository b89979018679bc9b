"""Splitting a corpus by cognate set, so that no test word is seen in training."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from fevet.corpus.sets import CognateSet, Corpus, Query, Word
from fevet.errors import FevetError


@dataclass(frozen=True)
class Split:
    training: Corpus
    #: The held-out sets, whole.
    held_out: tuple[CognateSet, ...]

    def items(self, targets: Collection[str] = ()) -> list[tuple[Query, Word]]:
        """Each held-out word of the targets (by default of all) as a query and its answer."""
        return [
            (Query(cognates.without([language]), language), form.sounds)
            for cognates in self.held_out
            for language, form in cognates.witnesses.items()
            if not targets or language in targets
        ]


def _shuffled(corpus: Corpus, targets: Collection[str], seed: int) -> list[CognateSet]:
    sets = [s for s in corpus.informative if not targets or set(targets) & set(s.witnesses)]
    random.Random(seed).shuffle(sets)
    return sets


def _split(corpus: Corpus, held_out: Sequence[CognateSet]) -> Split:
    """A form that is in a held-out set leaves training, whatever other set it is in."""
    keys = {cognates.key for cognates in held_out}
    forms = {(f.id, f.morpheme) for cognates in held_out for f in cognates.forms if f.id}
    training = tuple(
        replace(s, forms=tuple(f for f in s.forms if (f.id, f.morpheme) not in forms))
        for s in corpus.sets
        if s.key not in keys
    )
    return Split(replace(corpus, sets=training, requests=()), tuple(held_out))


def hold_out(corpus: Corpus, share: float, seed: int, targets: Collection[str] = ()) -> Split:
    sets = _shuffled(corpus, targets, seed)
    if not 0 < share < 1:
        raise FevetError(f"--test-size must lie between 0 and 1, not {share}.")
    if len(sets) < 2:
        raise FevetError(f"{corpus.name} has fewer than two sets to test on. Add cognate sets.")
    return _split(corpus, sets[: min(len(sets) - 1, max(1, round(share * len(sets))))])


def folds(corpus: Corpus, count: int, seed: int, targets: Collection[str] = ()) -> list[Split]:
    sets = _shuffled(corpus, targets, seed)
    if not 2 <= count <= len(sets):
        raise FevetError(
            f"--folds must lie between 2 and the {len(sets)} sets to test on, not {count}."
        )
    return [_split(corpus, sets[fold::count]) for fold in range(count)]
