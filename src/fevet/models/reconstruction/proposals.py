"""From the network's chances, and the proto-forms that the data has, to each pattern's sound."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from fevet.comparison.columns import ABSENT, ColumnTable
from fevet.comparison.lexicon import EDGE, GAP
from fevet.corpus.sets import Word
from fevet.models.reconstruction.inputs import Candidates
from fevet.phonology.classes import Inventory

#: The sounds that a pattern may go back to, with their probabilities, the likeliest first.
Chances = dict[Word, float]
#: The network counts for so many of the linguist's proto-forms.
_NETWORK = 2.0
#: Another pattern with the same proposal counts so much against the network, for conventions.
_CONVENTION = 1.0
#: A language keeps a sound if it has it so often, and in this share of a pattern's words.
_KEPT, _REGULAR = 5, 0.7
#: An affix stands inside a word in less than this share of its cases.
_INSIDE = 0.25
#: Patterns contrast if each has so many columns, and their shares of no place differ by this much.
_CONTRASTING, _SAME_PLACES = 10, 0.4
_MOST_BRANCHES = 0.55
_WEAKENED: dict[Word, str] = {("h",): "fricatives", ("ʔ",): "stops"}


def _ranked(chances: Mapping[Word, float]) -> Chances:
    return dict(sorted(chances.items(), key=lambda item: (-round(item[1], 5), item[0])))


def by_network(candidates: Candidates, scores: np.ndarray, sounds: Sequence[str]) -> list[Chances]:
    rows = zip(candidates.sounds.tolist(), np.exp(scores).tolist(), candidates.present, strict=True)
    return [
        _ranked(
            {(sounds[x],) if x != GAP else (): p for x, p, yes in zip(*row, strict=False) if yes}
        )
        for row in rows
    ]


def first(chances: Chances) -> Word:
    return next(iter(chances))


def _preferring(chances: Chances, word: Word) -> Chances:
    return _ranked(chances | {word: chances[first(chances)], first(chances): chances[word]})


def _is_kept(table: ColumnTable, columns: np.ndarray, sound: str) -> bool:
    """Whether it is the regular reflex of some languages, which together show it often."""
    cells = table.cells[columns]
    kept = (cells == table.lexicon.number(sound)).sum(0)
    regular = (kept >= _KEPT) & (kept >= _REGULAR * (cells != ABSENT).sum(0))
    return bool(kept[regular].sum() >= _CONTRASTING)


def with_direction(
    chances: Sequence[Chances], table: ColumnTable, patterns: np.ndarray, inventory: Inventory
) -> list[Chances]:
    """A fricative becomes h, and a stop ʔ, but they gain no place before all kinds of vowels."""
    found = list(chances)
    for pattern, own in enumerate(chances):
        if manner := _WEAKENED.get(first(own)):
            oral = (x for x in own if x and inventory.belongs(x[0], f"voiceless {manner}"))
            for word in (x for x in oral if _is_kept(table, patterns == pattern, x[0])):
                columns = np.flatnonzero(patterns[:-1] == pattern)
                following = Counter(first(chances[x]) for x in patterns[columns + 1])
                if sum(count > 1 for count in following.values()) > 2:
                    found[pattern] = _preferring(own, word)
                break
    return found


def without_splits(
    chances: Sequence[Chances], candidates: Candidates, sizes: np.ndarray, sounds: Sequence[str]
) -> list[Chances]:
    """A merger cannot be undone. Where most branches keep two patterns apart, in the same places,
    the sound that only they have is old, however many close dialects have lost it."""
    found, proposals = list(chances), list(map(first, chances))
    totals = Counter[Word]()
    for proposal, size in zip(proposals, sizes.tolist(), strict=True):
        totals[proposal] += size
    for pattern in np.flatnonzero(sizes >= _CONTRASTING).tolist():
        shares, old = candidates.inputs["share"][pattern], proposals[pattern]
        best = (sounds[candidates.sounds[pattern, shares.argmax()]],)
        if old and shares[1:].max() >= _MOST_BRANCHES and totals[best] < _KEPT:
            place = [sounds[x] for x in candidates.sounds[pattern]].index(old[0])
            merged = totals[old] >= sizes[pattern] + _CONTRASTING
            if merged and candidates.inputs["complementary"][pattern, place] < _SAME_PLACES:
                found[pattern] = _preferring(chances[pattern], best)
    return found


def with_contrasts(
    chances: Sequence[Chances], table: ColumnTable, patterns: np.ndarray
) -> list[Chances]:
    """No consonant comes from nowhere. It is old if daughters regularly keep it, even against
    many, unless it is an affix or they have it wherever the same kinds of sounds meet."""
    lexicon, found = table.lexicon, list(chances)
    sounds = np.array([lexicon.number(x[0]) if x else GAP for x in map(first, chances)])[patterns]
    kinds = np.array([("V", "C", "T").index(lexicon.kinds.get(x, "C")) for x in lexicon.sounds])
    kinds[EDGE] = edge = 3
    left, right = (kinds[own] for own in table.neighbours(sounds))
    junctions, spoken = 4 * left + right, sounds != GAP
    ends = (4 * kinds[sounds] + right)[spoken], (4 * edge + kinds[sounds])[spoken & (left == edge)]
    everywhere = np.bincount(np.concatenate(ends), minlength=16)
    for pattern in np.flatnonzero(np.bincount(patterns[~spoken]) >= _KEPT).tolist():
        own = patterns == pattern
        best = next(filter(None, chances[pattern]), ())
        if not best or lexicon.kinds[best[0]] != "C":
            continue
        here = np.bincount(junctions[own], minlength=16)
        inside = np.mean((left[own] != edge) & (right[own] != edge)) >= _INSIDE
        conditioned = (here**2 / np.maximum(everywhere, 1)).sum() >= _REGULAR * here.sum()
        if _is_kept(table, own, best[0]) and inside and not conditioned:
            found[pattern] = _preferring(chances[pattern], best)
    return found


def with_conventions(chances: Sequence[Chances], known: Sequence[Counter[Word]]) -> list[Chances]:
    """A linguist who writes *o where fevet proposes *u in one pattern may do so in the others."""
    written: dict[Word, dict[int, dict[Word, float]]] = defaultdict(dict)
    for pattern, (own, seen) in enumerate(zip(chances, known, strict=True)):
        if seen and first(own):
            written[first(own)][pattern] = {x: n / (seen.total() + 1) for x, n in seen.items()}
    found = []
    for pattern, own in enumerate(chances):
        mixed, total = Counter(own), 1.0
        for other, shares in written[first(own)].items():
            if other != pattern:
                mixed.update({word: _CONVENTION * share for word, share in shares.items()})
                total += _CONVENTION * sum(shares.values())
        found.append(_ranked({word: value / total for word, value in mixed.items()}))
    return found


def with_known(chances: Chances, known: Counter[Word]) -> Chances:
    total = known.total() + _NETWORK
    words = dict.fromkeys([*chances, *known])
    return _ranked({x: (known[x] + _NETWORK * chances.get(x, 0)) / total for x in words})
