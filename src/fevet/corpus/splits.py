"""Splitting a corpus by cognate set, so that no test word is seen in training."""

import logging
import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from fevet.corpus.near_duplicates import near_duplicate_groups
from fevet.corpus.sets import CognateSet, Corpus, Query, Word
from fevet.errors import FevetError, listing

log = logging.getLogger("fevet")


@dataclass(frozen=True)
class Split:
    training: Corpus
    #: The held-out sets, whole.
    held_out: tuple[CognateSet, ...]

    def items(
        self, targets: Collection[str] = (), without: Collection[str] = (), min_witnesses: int = 1
    ) -> list[tuple[Query, Word]]:
        """Each held-out word of the targets (by default of all) as a query and its answer."""
        return [
            (query, form.sounds)
            for cognates in self.held_out
            for language, form in cognates.witnesses.items()
            if not targets or language in targets
            for query in [self.training.query(cognates.without([language]), language, without)]
            if len(query.witnesses) >= max(1, min_witnesses)
        ]


def _with_near_duplicates(corpus: Corpus, targets: Collection[str]) -> list[list[CognateSet]]:
    """The sets that can be tested, each with its near-duplicates."""
    together = defaultdict(list)
    for cognates, number in zip(
        corpus.informative, near_duplicate_groups(corpus.informative), strict=True
    ):
        together[number].append(cognates)
    return [
        group
        for group in together.values()
        if not targets or any(set(targets) & set(s.witnesses) for s in group)
    ]


def warn_of_near_duplicates(corpus: Corpus, targets: Collection[str] = ()) -> None:
    if repeated := [group for group in _with_near_duplicates(corpus, targets) if len(group) > 1]:
        log.warning(
            "%d sets have the same words as another. They stay on one side of a split: %s.",
            sum(map(len, repeated)),
            listing((" = ".join(s.id for s in group[:3]) for group in repeated), 3),
        )


def _shuffled(corpus: Corpus, targets: Collection[str], seed: int) -> list[list[CognateSet]]:
    warn_of_near_duplicates(corpus, targets)
    groups = _with_near_duplicates(corpus, targets)
    random.Random(seed).shuffle(groups)
    return groups


def _split(corpus: Corpus, groups: Sequence[Sequence[CognateSet]]) -> Split:
    """A form that is in a held-out set leaves training, whatever other set it is in."""
    held_out = [cognates for group in groups for cognates in group]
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
        raise FevetError(
            f"{corpus.name} has fewer than two distinct sets to test on. Add cognate sets."
        )
    return _split(corpus, sets[: min(len(sets) - 1, max(1, round(share * len(sets))))])


def folds(corpus: Corpus, count: int, seed: int, targets: Collection[str] = ()) -> list[Split]:
    sets = _shuffled(corpus, targets, seed)
    if not 2 <= count <= len(sets):
        raise FevetError(
            f"--folds must lie between 2 and the {len(sets)} distinct sets to test on, not {count}."
        )
    return [_split(corpus, sets[fold::count]) for fold in range(count)]
