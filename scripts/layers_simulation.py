"""Plant laws that turn on stress and syllables, or a second layer of words, and see what is found.

    python scripts/layers_simulation.py [--families 40] [--seed 1000]

The planted laws are plain Python functions, which share no code with fevet's rules.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from laws_simulation import CODAS, CONSONANTS, VOWELS, history, noisy, proto_word, spoken

from fevet.corpus.sets import CognateSet, Corpus, Form, Word
from fevet.laws.daughters import Daughter
from fevet.laws.descent import Descent
from fevet.phonology.features import Sounds
from fevet.phonology.prosody import Prosody

SIZE, NOISE = 400, 0.05


class Sound(NamedTuple):
    symbol: str
    stressed: bool
    closed: bool
    final: bool


Planted = tuple[dict[str, str], Callable[[Sound], bool]]
LAWS: list[Planted] = [
    ({"e": "j e", "o": "w e"}, lambda x: x.stressed),
    ({"e": "j e"}, lambda x: x.stressed and not x.closed),
    ({"a": "ɛ"}, lambda x: x.stressed and not x.closed),
    ({"a": "ə"}, lambda x: not x.stressed),
    ({"o": "u"}, lambda x: not x.stressed),
    ({"i": "ɪ", "u": "ʊ"}, lambda x: x.closed),
    ({"i": "iː", "u": "uː"}, lambda x: x.stressed and not x.closed),
    ({"u": "y"}, lambda x: x.stressed),
    ({"o": "ɔ"}, lambda x: x.stressed and x.closed),
    ({"i": ""}, lambda x: not x.stressed and x.final),
]


def stressed_word(rng: random.Random) -> list[Sound]:
    count = rng.choice((2, 2, 3))
    main, word = rng.randrange(count), list[Sound]()
    for i in range(count):
        coda = [rng.choice(CODAS[4:])] * (rng.random() < 0.35)
        onset = rng.choice(CONSONANTS[:7] if word and word[-1].closed else CONSONANTS)
        symbols = [onset, rng.choice(VOWELS), *coda]
        word += [Sound(x, i == main, bool(coda), i == count - 1 and not coda) for x in symbols]
    return word


def outcome(sound: Sound, laws: Sequence[Planted]) -> tuple[Word, int | None]:
    for number, (changes, test) in enumerate(laws):
        if sound.symbol in changes and test(sound):
            return tuple(changes[sound.symbol].split()), number
    return (sound.symbol,), None


def _daughter(pairs: Sequence[tuple[Form, Word]]) -> Daughter:
    sets = (
        CognateSet(str(i), (form, Form("", "A", word)) if word else (form,))
        for i, (form, word) in enumerate(pairs)
    )
    return Descent(Corpus("", (), tuple(sets)), "Proto", Sounds()).daughter("A")


def with_stress(seed: int) -> Counter[str]:
    """The laws are judged on as many new words."""
    rng, laws = random.Random(seed), list[Planted]()
    for law in rng.sample(LAWS, len(LAWS)):
        laws += [law] * (len(laws) < 3 and not any(law[0].keys() & own[0] for own in laws))
    words, pairs = [stressed_word(rng) for _ in range(2 * SIZE)], []
    for i, word in enumerate(words):
        main = next(at for at, x in enumerate(word) if x.stressed and x.symbol in VOWELS)
        form = Form("", "Proto", tuple(x.symbol for x in word), prosody=Prosody((main,)))
        reflex = sum((outcome(x, laws)[0] for x in word), ())
        pairs.append((form, noisy(reflex, rng, NOISE) if i < SIZE else ()))
    daughter, planted, stated = _daughter(pairs), Counter[object](), Counter[object]()
    for word, derivation in zip(words[SIZE:], daughter.derivations[SIZE:], strict=True):
        for step in derivation.steps:
            truth = [outcome(x, laws) for x in word[step.start : step.end]]
            right = step.outcome == sum((own for own, _ in truth), ())
            planted.update((number, right) for _, number in truth)
            stated[step.rule, right] += 1
    rules = daughter.layers[daughter.derivations[-1].layer]
    conditions = [number for number, rule in enumerate(rules) if rule.context]
    return Counter(
        planted=len(laws),
        recovered=sum(planted[n, True] >= 9 * planted[n, False] for n in range(len(laws))),
        stated=len(conditions),
        false=sum(4 * stated[n, False] > stated[n, True] for n in conditions),
    )


def with_layers(seed: int, share: float) -> Counter[str]:
    """A `share` of the words escaped four of the six laws."""
    rng = random.Random(seed)
    laws = history(rng, tonal=False)
    words = [proto_word(rng, tonal=False) + proto_word(rng, tonal=False)[:2] for _ in range(SIZE)]
    late = [rng.random() < share for _ in words]
    reflexes = [(spoken(word, laws), spoken(word, laws[4:])) for word in words]
    noised = (noisy(own[yes], rng, NOISE) for own, yes in zip(reflexes, late, strict=True))
    daughter = _daughter([*zip((Form("", "Proto", x) for x in words), noised, strict=True)])
    shown = zip(daughter.derivations, late, reflexes, strict=True)
    right = [(d.layer == "2") == yes for d, yes, (old, new) in shown if old != new]
    if len(daughter.layers) == 1:
        return Counter()
    return Counter(layered=1, right=sum(right), different=len(right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1000, help="of the first family")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.families)
    print("Stress and syllables:", dict(sum(map(with_stress, seeds), Counter[str]())))
    for share in (0.3, 0):
        counts = sum((with_layers(seed, share) for seed in seeds), Counter[str]())
        print(f"With {share:.0%} in a second layer:", {"layered": 0, **counts})


if __name__ == "__main__":
    main()
