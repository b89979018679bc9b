"""Plant sound laws in made-up families, and count how many fevet recovers and invents.

    python scripts/laws_simulation.py [--families 40] [--seed 1000]

The planted laws are plain Python functions, which share no code with fevet's rules.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fevet.corpus.sets import CognateSet, Corpus, Form, Word
from fevet.laws.daughters import Daughter
from fevet.laws.descent import Descent
from fevet.phonology.features import Sounds

CONSONANTS = ("p", "t", "k", "b", "d", "g", "s", "h", "m", "n", "ŋ", "l", "r", "w", "j")
VOWELS, TONES = ("a", "i", "u", "e", "o"), ("⁵⁵", "³³", "²¹")
CODAS, VOICED = ("p", "t", "k", "s", "m", "n", "ŋ", "l", "r"), set("bdgmnŋlrwj")
#: The sounds before and after a place, nearest first, and without tones; then the word's tone.
Test = Callable[[str, str, str], object]


class Planted(NamedTuple):
    #: "" as a source is an insertion, and as an outcome a loss.
    changes: dict[str, str]
    test: Test | None = None


def _law(sources: str, outcomes: str, test: Test | None = None) -> Planted:
    pairs = zip(sources.split(), outcomes.split(), strict=True)
    return Planted({a.strip("0"): b.strip("0") for a, b in pairs}, test)


def _vowel(side: str) -> str:
    return next((sound for sound in side if sound in VOWELS), "#")


def _between(left: str, right: str, tone: str) -> bool:
    return left[0] in VOWELS and right[0] in VOWELS


LAWS = [
    _law("k g", "tʃ dʒ", lambda left, right, tone: right[0] in "ie"),
    _law("t", "s", lambda left, right, tone: right[0] == "i"),
    _law("s", "ʃ", lambda left, right, tone: right[0] in "iu"),
    _law("p t k", "b d g", _between),
    _law("b d g", "β ð ɣ", _between),
    _law("s", "r", _between),
    _law("h", "0", _between),
    _law("p t k", "ʔ ʔ ʔ", lambda left, right, tone: right[0] == "#"),
    _law("m ŋ", "n n", lambda left, right, tone: right[0] == "#"),
    _law("s", "0", lambda left, right, tone: right[0] == "#"),
    _law("l", "w", lambda left, right, tone: right[0] not in VOWELS),
    _law("p", "f", lambda left, right, tone: left[0] == "#"),
    _law("ŋ", "0", lambda left, right, tone: left[0] == "#"),
    _law("w", "0", lambda left, right, tone: right[0] in "uo"),
    _law("e o", "i u", lambda left, right, tone: right[0] == "#"),
    _law("i u", "0 0", lambda left, right, tone: right[0] == "#" and _vowel(left) != "#"),
    _law("a", "e", lambda left, right, tone: _vowel(right) == "i"),
    _law("u o", "y ø", lambda left, right, tone: _vowel(right) in "ie"),
    _law("a", "o", lambda left, right, tone: _vowel(left) in "uo"),
    _law("a", "ɔ", lambda left, right, tone: left[0] in "pbmw"),
    _law("a e o", "a\u0303 e\u0303 o\u0303", lambda left, right, tone: right[0] in "mnŋ"),
    _law("0", "e", lambda left, right, tone: left[0] == "#" and right[0] == "r"),
    _law("0", "ə", lambda left, right, tone: left[0] in "ptk" and right[0] == "#"),
    _law("b d g", "p t k"),
    _law("r", "l"),
    _law("h", "0"),
    _law("w", "v"),
    _law("s", "h"),
    _law("o", "u"),
]
TONE_LAWS = [
    _law("⁵⁵", "²⁴", lambda left, right, tone: left[-2] in VOICED),
    _law("³³", "⁴²", lambda left, right, tone: left[0] in "ptk"),
    _law("b d g", "pʰ tʰ kʰ", lambda left, right, tone: tone == "²¹"),
    _law("²¹", "⁵³"),
]


def proto_word(rng: random.Random, tonal: bool) -> Word:
    def draw(sounds: tuple[str, ...]) -> str:
        return rng.choices(sounds, [1 / (rank + 5) for rank in range(len(sounds))])[0]

    word: list[str] = []
    for _ in range(1 if tonal else rng.choice((1, 2, 2, 2, 3))):
        word += [draw(CONSONANTS), draw(VOWELS)] + (
            [draw(CODAS)] if rng.random() < 0.3 + tonal / 4 else []
        )
    return (*word, *[draw(TONES)] * tonal)


def history(rng: random.Random, tonal: bool) -> list[Planted]:
    """Six laws of different sounds. One has an arbitrary condition, which no class describes."""
    source, outcome = rng.choice([("n", "l"), ("d", "r"), ("t", "ts"), ("k", "x"), ("m", "b")])
    beside, side = rng.sample(VOWELS, rng.choice((1, 2))), rng.randrange(2)
    laws = [_law(source, outcome, lambda *around: around[side][0] in beside)]
    for law in rng.sample(TONE_LAWS, 2) * tonal + rng.sample(LAWS, len(LAWS)):
        if len(laws) < 6 and not any(law.changes.keys() & other.changes for other in laws):
            laws.append(law)
    return laws


def descent(word: Word, laws: list[Planted]) -> Iterator[tuple[tuple[int, int], str, int | None]]:
    """For each sound and each gap: its span, its outcome, and the law that made it."""
    plain, tone = ("".join(word[:-1]), word[-1]) if word[-1] in TONES else ("".join(word), "")
    for cell in range(2 * len(word) + (not tone)):
        start, end = cell // 2, (cell + 1) // 2
        source, around = "".join(word[start:end]), (plain[:start][::-1] + "#", plain[end:] + "#")
        fits = (
            i
            for i, law in enumerate(laws)
            if source in law.changes and (not law.test or law.test(*around, tone))
        )
        number = next(fits, None)
        yield (start, end), source if number is None else laws[number].changes[source], number


def noisy(word: Word, rng: random.Random, noise: float) -> Word:
    """Each sound may be replaced by another of its kind, be lost, or gain a neighbour."""
    result: list[str] = []
    for sound in word:
        kind = TONES if sound in TONES else VOWELS if sound[0] in "aiueoyøɔə" else CONSONANTS
        other = rng.choice([s for s in kind if s != sound])
        slips = [[other]] if kind is TONES else [[other], [other], [], [sound, other]]
        result += rng.choice(slips) if rng.random() < noise else [sound]
    return tuple(result) or word


def judged(daughter: Daughter, laws: list[Planted], size: int) -> Counter[str]:
    """The first `size` words are those that the laws were found in. The others are new."""
    right, wrong, made, stated = (Counter[object]() for _ in range(4))
    for w, derivation in enumerate(daughter.derivations):
        steps = {(step.start, step.end): step for step in derivation.steps}
        truth = {span: (sound, n) for span, sound, n in descent(derivation.source, laws)}
        for (start, end), (outcome, number) in truth.items():
            step = steps.get((start, end))
            given = "".join(step.outcome) if step else ""
            correct = given == outcome or derivation.expected == spoken(derivation.source, laws)
            if w < size:
                (right if correct else wrong)[number] += 1
                made["".join(derivation.source[start:end]), given] += not correct
            elif step:
                stated[step.rule, correct] += 1
    counts: Counter[str] = Counter()
    for i, law in enumerate(laws):
        if (cases := right[i] + wrong[i]) >= 5:
            excess = sum(made[change] for change in law.changes.items())
            counts.update(planted=1, recovered=right[i] >= 0.9 * cases and excess <= 0.1 * cases)
    conditioned = {source for law in laws if law.test for source in law.changes}
    for found in (law for law in daughter.laws if law.rule.context):
        number = found.examples[0].step.rule
        baseless = any(conditioned.isdisjoint(s or [""]) for s, _ in found.rule.changes)
        counts.update(stated=1, false=baseless or 4 * stated[number, False] > stated[number, True])
    counts.update(splits=len(daughter.splits))
    return counts


def spoken(word: Word, laws: list[Planted]) -> Word:
    return tuple(sound for _, sound, _ in descent(word, laws) if sound)


def family(seed: int, size: int = 300, noise: float = 0.05) -> Counter[str]:
    """Three daughters, each with a word in nine sets of ten. Every fourth family has tones."""
    rng, tonal = random.Random(seed), seed % 4 == 3
    histories = {name: history(rng, tonal) for name in "ABC"}
    sets = []
    for number in range(size + 1000):
        word = proto_word(rng, tonal)
        forms = [
            Form("", name, noisy(spoken(word, laws), rng, noise))
            for name, laws in histories.items()
            if number < size and rng.random() < 0.9
        ]
        sets.append(CognateSet(str(number), (Form("", "Proto", word), *forms)))
    descent = Descent(Corpus("", (), tuple(sets)), "Proto", Sounds())
    tallies = (judged(descent.daughter(name), laws, size) for name, laws in histories.items())
    return sum(tallies, Counter())


def lawless(seed: int, size: int = 300, noise: float = 0.05) -> Counter[str]:
    """A daughter in which *k becomes x in a third of the words, chosen by lot."""
    rng, sets = random.Random(seed), []
    for number in range(size):
        word = proto_word(rng, tonal=False)
        reflex = noisy(spoken(word, ([_law("k", "x")] if rng.random() < 1 / 3 else [])), rng, noise)
        sets.append(CognateSet(str(number), (Form("", "Proto", word), Form("", "A", reflex))))
    daughter = Descent(Corpus("", (), tuple(sets)), "Proto", Sounds()).daughter("A")
    invented = any(law.rule.context for law in daughter.laws)
    return Counter(invented=invented, noticed=bool(daughter.splits))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1000, help="of the first family")
    args = parser.parse_args()
    counts = sum((family(args.seed + i) for i in range(args.families)), Counter[str]())
    for part, whole in (("recovered", "planted"), ("false", "stated")):
        print(
            f"{part}: {counts[part]} of {counts[whole]} {whole}, {counts[part] / counts[whole]:.1%}"
        )
    print(f"splits pointed out: {counts['splits']} in {3 * args.families} daughters")
    rng = sum((lawless(args.seed + i) for i in range(3 * args.families)), Counter[str]())
    print(
        f"of {3 * args.families} splits by lot, {rng['noticed']} are pointed out as unexplained, "
        f"and {rng['invented']} get a condition"
    )


if __name__ == "__main__":
    main()
