"""Made-up families: a real language's words, changed along the branches of a random tree."""

import random
from collections.abc import Iterator, Sequence
from functools import cache

from fevet.comparison.changes import PLACES, common_changes
from fevet.corpus.sets import CognateSet, Corpus, Form, Word
from fevet.phonology.classes import Traits, traits
from fevet.phonology.features import Sounds, distances
from fevet.phonology.notation import GAP

ANCESTOR = "Proto"
#: The shares of changes that are no common ones, and that add a sound.
_ARBITRARY, _ADDING = 0.17, 0.03
_FEATURES = Sounds()


@cache
def _traits(sound: str) -> Traits:
    return traits(sound, _FEATURES[sound]) if sound else frozenset()


def _kind(sound: str) -> Traits:
    return _traits(sound) & {"C", "V", "T"}


def _applied(words: Sequence[Word], outcomes: dict[str, str], place: str) -> list[Word]:
    def changed(word: Word) -> Word:
        around = zip(("", *word), word, (*word[1:], ""), strict=False)
        new = (
            outcomes[x] if x in outcomes and PLACES[place](_traits(a), _traits(b)) else x
            for a, x, b in around
        )
        kept = tuple(sound for sound in new if sound != GAP)
        return kept if any("V" in _traits(sound) for sound in kept) else word

    return [changed(word) if not outcomes.keys().isdisjoint(word) else word for word in words]


def _added(words: Sequence[Word], vowel: str, rng: random.Random) -> list[Word]:
    """A vowel after a final consonant, or a glottal sound or a glide beside a vowel at an edge."""
    at, kind = rng.choice([(-1, "C"), (-1, "V"), (0, "V"), (0, "V")])
    new = (vowel if kind == "C" else rng.choice("ʔh" if at else "ʔʔhjw"),)
    return [(w + new if at else new + w) if kind in _traits(w[at]) else w for w in words]


def _changed(words: Sequence[Word], rng: random.Random) -> list[Word]:
    sounds, draw = sorted({sound for word in words for sound in word}), rng.random()
    if draw < _ADDING:
        return _added(words, rng.choice([x for x in sounds if "V" in _traits(x)] or "a"), rng)
    fitting = [x for x in common_changes() if any(source in sounds for source, _ in x.pairs)]
    if draw < _ARBITRARY or not fitting:
        source = rng.choice(rng.choice(words))
        known = {outcome for change in common_changes() for _, outcome in change.pairs} - {GAP}
        pool = [
            x for x in rng.choice([sounds, sorted(known)]) if _kind(x) == _kind(source)
        ] or sounds
        near = 0.55 ** distances(_FEATURES.matrix([source]), _FEATURES.matrix(pool))[0]
        weights = [1e-9 + weight * (x != source) for x, weight in zip(pool, near, strict=True)]
        place = "anywhere" if rng.random() < 0.6 else rng.choice(list(PLACES))
        return _applied(words, {source: rng.choices(pool, weights)[0]}, place)
    (change,) = rng.choices(fitting, [x.weight for x in fitting])
    share = rng.choice([1, 1, 0.5])
    pairs = [pair for pair in rng.sample(change.pairs, len(change.pairs)) if rng.random() < share]
    return _applied(words, dict(pairs), rng.choice(change.places))


def _disturbed(
    words: Sequence[Word], slips: float, affixed: float, rng: random.Random
) -> list[Word]:
    """Irregular changes, and affixes."""
    sounds = [sound for word in words for sound in word]
    affixes = [rng.choice(words)[: rng.randint(1, 3)] for _ in range(rng.choice([1, 3, 8, 30]))]
    before, share = rng.random() < 0.3, affixed * rng.random()

    def slipped(sound: str) -> str:
        return next((x for x in rng.sample(sounds, 5) if _kind(x) == _kind(sound)), GAP)

    def disturbed(word: Word) -> Word:
        new = (slipped(sound) if rng.random() < slips else sound for sound in word)
        word = tuple(sound for sound in new if sound != GAP) or word
        if rng.random() < share and len(word) < 9:
            return rng.choice(affixes) + word if before else word + rng.choice(affixes)
        return word

    return list(map(disturbed, words))


def family(source: Sequence[Word], rng: random.Random) -> Corpus:
    protos = rng.sample(source, min(len(source), rng.choice([70, 120, 200, 350])))
    pace, slips = rng.choice([1.5, 2.5, 4, 7]), rng.choice([0.003, 0.01, 0.025])
    affixed = rng.choice([0, 0.05, 0.15, 0.3])

    def leaves(words: Sequence[Word], count: int) -> Iterator[Sequence[Word]]:
        if count == 1:
            yield words
            return
        cuts = sorted(rng.sample(range(1, count), min(count - 1, rng.choice([1, 1, 2, 3, 6]))))
        for start, end in zip([0, *cuts], [*cuts, count], strict=True):
            own = words
            for _ in range(round(rng.expovariate(1 / pace) + 0.4)):
                own = _changed(own, rng)
            yield from leaves(_disturbed(own, slips, affixed, rng), end - start)

    daughters = list(leaves(protos, rng.choice([2, 2, 3, 3, 4, 5, 6, 8, 11, 15])))
    kept = {f"L{i}": rng.uniform(0.3, 1) for i in range(len(daughters))}
    sets = []
    for number, proto in enumerate(protos):
        own = zip(kept, daughters, strict=True)
        forms = [Form("", id_, words[number]) for id_, words in own if rng.random() < kept[id_]]
        if len(forms) > 1:
            sets.append(CognateSet(str(number), (*forms, Form("", ANCESTOR, proto))))
    return Corpus("made up", (ANCESTOR, *kept), tuple(sets))
