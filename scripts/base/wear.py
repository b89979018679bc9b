"""Made-up regular changes that wear witnesses down, so that their target is like an ancestor.

Real ancestors are few in the data. Theirs is the task in which the witnesses have lost or fused
what the target keeps.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from fevet.corpus.sets import CognateSet, Form
from fevet.phonology.features import CONSONANT, VOWEL, Sounds, classes
from fevet.phonology.notation import Word
from fevet.phonology.prosody import Prosody

Change = Callable[[Word], Word]


def _change(sounds: list[str], kind: dict[str, int], rng: random.Random) -> Change:
    """Some consonants or vowels are lost, fused with the sound before, or merged, in some place."""
    which, share = rng.choice([CONSONANT, VOWEL]), rng.choice([0.2, 0.5, 1])
    hit = {s for s in sounds if kind[s] == which and rng.random() < share}
    what = rng.choice(["lose", "fuse", "fuse", "merge"] if share < 1 else ["lose", "fuse"])
    last_only = share == 1 or rng.random() < 0.4
    merged = min(hit, default="")

    def change(word: Word) -> Word:
        result = [word[0]]
        end = max((i for i, s in enumerate(word) if kind.get(s) in (CONSONANT, VOWEL)), default=0)
        for i, sound in enumerate(word[1:], 1):
            if sound not in hit or (last_only and i != end):
                result.append(sound)
            elif what == "fuse":
                result[-1] += f".{sound}"
            elif what == "merge":
                result.append(merged)
        return tuple(result)

    return change


def worn(
    sets: Sequence[CognateSet], target: str, features: Sounds, rng: random.Random
) -> list[CognateSet]:
    """Each witness language undergoes most of a few changes."""
    sounds = sorted({sound for s in sets for form in s.forms for sound in form.sounds})
    kind = dict(zip(sounds, classes(features.matrix(sounds)).tolist(), strict=True))
    changes = [_change(sounds, kind, rng) for _ in range(rng.randint(2, 5))]
    languages = sorted({form.language for s in sets for form in s.forms} - {target})
    own = {id_: [change for change in changes if rng.random() < 0.7] for id_ in languages}

    def changed(language: str, word: Word) -> Word:
        for change in own.get(language, ()):
            word = change(word)
        return word

    return [
        replace(s, forms=tuple(f.with_sounds(changed(f.language, f.sounds)) for f in s.forms))
        for s in sets
    ]


def stressed(
    sets: Sequence[CognateSet], target: str, features: Sounds, rng: random.Random
) -> list[CognateSet]:
    """The witnesses get marks of stress, by which the target's vowels change or are lost.

    Hardly any dataset has stress, and the network must meet some to learn how far it counts.
    """
    sounds = sorted({sound for s in sets for form in s.forms for sound in form.sounds})
    kinds = classes(features.matrix(sounds))
    vowels = [sound for sound, kind in zip(sounds, kinds, strict=True) if kind == VOWEL]
    outcomes: dict[tuple[int, str], Word] = {}
    for side in (-1, 0, 1) if vowels else ():  # Before, under and after the stress.
        share, weak = rng.choice([0, 0.5, 1]), rng.choice([(), (rng.choice(vowels),)])
        for vowel in (vowel for vowel in vowels if rng.random() < share):
            outcomes[side, vowel] = (
                weak if side else tuple(rng.choices(vowels, k=rng.randint(1, 2)))
            )

    def changed(form: Form, from_the_end: int) -> Form:
        nuclei = [i for i, sound in enumerate(form.sounds) if sound in vowels]
        if not nuclei:
            return form
        tonic = nuclei[max(0, len(nuclei) - from_the_end)]
        if form.language != target:
            return replace(form, prosody=Prosody((tonic,)))
        new = (
            outcomes.get(((i > tonic) - (i < tonic), s), (s,)) for i, s in enumerate(form.sounds)
        )
        return form.with_sounds(sum(new, ()))

    places = (rng.choice([1, 2, 2, 3]) for _ in sets)
    return [
        replace(s, forms=tuple(changed(form, place) for form in s.forms))
        for s, place in zip(sets, places, strict=True)
    ]
