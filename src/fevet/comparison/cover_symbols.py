"""Telling whether a symbol without features, such as *A, is a consonant, a vowel or a tone.

It is of the kind of its reflexes. Those need no alignment: if the words with *A have one tone
fewer than their cognates, *A is a tone.
"""

from collections import Counter, defaultdict

from fevet.corpus.sets import Corpus
from fevet.phonology.classes import Inventory
from fevet.phonology.features import FEATURES, UNKNOWN, Sounds, Vector
from fevet.phonology.notation import is_legible

#: A kind replaces the one that a symbol's letter suggests if the cognates have so many more
#: sounds of that kind, on average. Fewer may be stray affixes.
MIN_SURPLUS = 0.5


def _bare_vector(kind: str, features: Sounds) -> Vector:
    """The features that say no more than a sound's kind."""
    if kind == "T":
        return features["⁰"]
    syllabic = 1 if kind == "V" else -1
    return tuple(syllabic if name == "syl" else 0 for name in FEATURES)


def with_cover_symbols(corpus: Corpus, features: Sounds) -> Sounds:
    """The features, with the kind of each cover symbol in the ancestors' words put right."""
    ancestors, kind_of = corpus.ancestors, Inventory([], features).kind
    surplus: dict[str, Counter[str]] = defaultdict(Counter)
    n_cognates = Counter[str]()
    for cognates in corpus.sets:
        words = {id_: form.sounds for id_, form in cognates.witnesses.items()}
        for word in (words[id_] for id_ in ancestors & words.keys()):
            for symbol in {x for x in word if features[x] == UNKNOWN and is_legible((x,))}:
                others = Counter(kind_of(sound) for sound in word if sound != symbol)
                for reflex in (words[id_] for id_ in words.keys() - ancestors):
                    n_cognates[symbol] += 1
                    surplus[symbol].update(map(kind_of, reflex))
                    surplus[symbol].subtract(others)
    stand_ins = {}
    for symbol, counts in surplus.items():
        kind, enough = max("CVT", key=counts.__getitem__), MIN_SURPLUS * n_cognates[symbol]
        if counts[kind] >= enough > counts[kind_of(symbol)]:
            stand_ins[symbol] = _bare_vector(kind, features)
    return features.with_stand_ins(stand_ins) if stand_ins else features
