"""Made-up families: a real language's words, changed along the branches of a random tree."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from fevet.comparison.changes import PLACES, common_changes
from fevet.corpus.sets import CognateSet, Corpus, Form, Word
from fevet.phonology.classes import Traits, traits
from fevet.phonology.features import Sounds, distances
from fevet.phonology.notation import GAP

ANCESTOR = "Proto"
#: The shares of changes that are no common ones, and that add a sound.
_ARBITRARY, _ADDING = 0.17, 0.04
#: The shares of branches in which like vowels contract, and that follow one of the family's drifts.
_CONTRACTING, _DRIFTING = 0.15, 0.45
_FEATURES = Sounds()


@cache
def _traits(sound: str) -> Traits:
    return traits(sound, _FEATURES[sound]) if sound else frozenset()


@cache
def _kind(sound: str) -> str:
    return "".join(sorted(_traits(sound) & {"C", "V", "T"}))


def _syllables(word: Word) -> list[Word]:
    """Roughly: a syllable starts after a tone, or with the consonant before a later vowel."""
    shape = "".join(_kind(sound) or "C" for sound in word)
    found = re.finditer(r"[^T]*T|[^V]*V+(?:C*$|C*?(?=CV))|.+", shape)
    return [word[match.start() : match.end()] for match in found]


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
    """Insert a sound wherever two kinds of sounds meet. The edge of a word has no kind."""
    before, after, sounds = rng.choice(
        [
            ("C", "", (vowel,)),
            ("C", "C", (vowel,)),
            ("V", "", "ʔh"),
            ("V", "V", "ʔjw"),
            ("", "V", "ʔʔhjw"),
            ("", "V", "ʔʔhjw"),
        ]
    )
    added = rng.choice(sounds)

    def changed(word: Word) -> Iterator[str]:
        for left, right in pairwise(("", *word, "")):
            if (_kind(left), _kind(right)) == (before, after):
                yield added
            if right:
                yield right

    return [tuple(changed(word)) for word in words]


def _contracted(word: Word) -> Word:
    """Two like vowels become a long one."""
    sounds: list[str] = []
    for sound in word:
        if sounds[-1:] == [sound] and _kind(sound) == "V" and len(sound) == 1:
            sounds[-1] += "ː"
        else:
            sounds.append(sound)
    return tuple(sounds)


def _common_change(words: Sequence[Word], rng: random.Random) -> tuple[dict[str, str], str]:
    """The outcomes and the place of a listed change that these words can undergo."""
    sounds = {sound for word in words for sound in word}
    fitting = [x for x in common_changes() if any(source in sounds for source, _ in x.pairs)]
    if not fitting:
        return {}, "anywhere"
    (change,) = rng.choices(fitting, [x.weight for x in fitting])
    share = rng.choice([1, 1, 0.5])
    pairs = [pair for pair in rng.sample(change.pairs, len(change.pairs)) if rng.random() < share]
    return dict(pairs), rng.choice(change.places)


def _changed(words: Sequence[Word], rng: random.Random) -> list[Word]:
    sounds, draw = sorted({sound for word in words for sound in word}), rng.random()
    if draw < _ADDING:
        return _added(words, rng.choice([x for x in sounds if "V" in _traits(x)] or "a"), rng)
    if draw < _ARBITRARY:
        source = rng.choice(rng.choice(words))
        known = {outcome for change in common_changes() for _, outcome in change.pairs} - {GAP}
        pool = [
            x for x in rng.choice([sounds, sorted(known)]) if _kind(x) == _kind(source)
        ] or sounds
        near = 0.55 ** distances(_FEATURES.matrix([source]), _FEATURES.matrix(pool))[0]
        weights = [1e-9 + weight * (x != source) for x, weight in zip(pool, near, strict=True)]
        place = "anywhere" if rng.random() < 0.6 else rng.choice(list(PLACES))
        return _applied(words, {source: rng.choices(pool, weights)[0]}, place)
    return _applied(words, *_common_change(words, rng))


def _slipped(words: Sequence[Word], rate: float, rng: random.Random) -> list[Word]:
    """Irregular changes: a sound is replaced or lost, or a whole word is no true cognate."""
    sounds = [sound for word in words for sound in word]

    def slip(sound: str) -> str:
        if rng.random() < 0.25:
            return GAP
        return next((x for x in rng.sample(sounds, 5) if _kind(x) == _kind(sound)), GAP)

    def changed(word: Word) -> Word:
        if rng.random() < rate / 2:
            return rng.choice(words)
        new = (slip(sound) if rng.random() < rate else sound for sound in word)
        return tuple(sound for sound in new if sound != GAP) or word

    return list(map(changed, words))


def _reshaped(words: Sequence[Word], rate: float, rng: random.Random) -> list[Word]:
    """Some words gain an affix, are compounded or reduplicated, or lose a syllable."""

    def affix() -> Word:
        word = rng.choice(words)
        syllables = _syllables(word)
        if rng.random() < 0.3 and _kind(word[-1]) != "T":
            return word[-rng.randint(1, 2) :]
        return rng.choice(syllables)

    affixes = [affix() for _ in range(rng.choice([1, 3, 8, 30]))]
    prefixing, share = rng.choice([0, 0, 0.2, 0.5, 1]), rate * rng.random()

    def changed(word: Word) -> Word:
        syllables = _syllables(word)
        how = rng.choices(("affix", "compound", "copy", "clip"), (6, 1, 1, 2))[0]
        at_start = rng.random() < (prefixing if how == "affix" else 0.5)
        if how == "clip":
            rest = sum(syllables[1:] if at_start else syllables[:-1], ())
            return rest if len(rest) > 2 else word
        added = {
            "affix": rng.choice(affixes),
            "compound": rng.choice(words),
            "copy": syllables[0] if at_start else word,
        }[how]
        if len(word + added) > 12:
            return word
        return added + word if at_start else word + added

    return [changed(word) if rng.random() < share else word for word in words]


def family(source: Sequence[Word], rng: random.Random) -> Corpus:
    protos = rng.sample(source, min(len(source), rng.choice([70, 120, 200, 350])))
    pace, slips = rng.choice([1.5, 2.5, 4, 7]), rng.choice([0.003, 0.01, 0.025])
    affixed = rng.choice([0.02, 0.08, 0.2, 0.4])
    # Related languages drift alike, so that a single one may be left with the old sound.
    drifts = [_common_change(protos, rng) for _ in range(rng.choice([1, 3, 6]))]

    def leaves(words: Sequence[Word], count: int) -> Iterator[Sequence[Word]]:
        if count == 1:
            yield words
            return
        cuts = sorted(rng.sample(range(1, count), min(count - 1, rng.choice([1, 1, 2, 3, 6]))))
        for start, end in zip([0, *cuts], [*cuts, count], strict=True):
            own = words
            for outcomes, place in drifts:
                if rng.random() < _DRIFTING:
                    own = _applied(own, outcomes, place)
            for _ in range(round(rng.expovariate(1 / pace) + 0.4)):
                own = _changed(own, rng)
            if rng.random() < _CONTRACTING:
                own = list(map(_contracted, own))
            yield from leaves(_reshaped(_slipped(own, slips, rng), affixed, rng), end - start)

    daughters = list(leaves(protos, rng.choice([2, 2, 3, 3, 4, 5, 6, 8, 11, 15])))
    kept = {f"L{i}": rng.uniform(0.3, 1) for i in range(len(daughters))}
    sets = []
    for number, proto in enumerate(protos):
        own = zip(kept, daughters, strict=True)
        forms = [Form("", id_, words[number]) for id_, words in own if rng.random() < kept[id_]]
        if len(forms) > 1:
            sets.append(CognateSet(str(number), (*forms, Form("", ANCESTOR, proto))))
    return Corpus("made up", (ANCESTOR, *kept), tuple(sets))
