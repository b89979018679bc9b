"""Made-up regular changes that wear witnesses down, so that their target is like an ancestor.

Real ancestors are few in the data. Theirs is the task in which the witnesses have lost or fused
what the target keeps.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from fevet.corpus.sets import CognateSet
from fevet.phonology.features import CONSONANT, VOWEL, Sounds, classes
from fevet.phonology.notation import Word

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
        replace(s, forms=tuple(replace(f, sounds=changed(f.language, f.sounds)) for f in s.forms))
        for s in sets
    ]
