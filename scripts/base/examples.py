"""The decoder's training examples: words of parts of datasets, each with its set left out."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from wear import stressed, worn

from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import Lexicon
from fevet.comparison.pairs import TargetPairs
from fevet.corpus.sets import CognateSet, Corpus, Form, Query
from fevet.models.decoder.decoder import Decoding, Target
from fevet.models.decoder.inputs import Inputs
from fevet.models.decoder.search import follow
from fevet.phonology.features import Sounds
from fevet.phonology.notation import Word

#: Steps of writing, and the right option at each.
Examples = tuple[Inputs, np.ndarray]
Forms = dict[str, Form]
_LONGEST, _MOST_SETS = 19, 1200
#: The share of words whose witnesses are nonsense.
_NONSENSE = 0.015
#: The share of tasks whose witnesses undergo made-up changes.
_WORN, _STRESSED = 0.25, 0.07
#: The share of words whose witnesses do not correspond.
_CONFLICTING = 0.03
_FEATURES = Sounds()


def _task(corpus: Corpus, target: str, hidden: list[str], rng: random.Random) -> list[CognateSet]:
    """Some of the target's sets, in some of the languages that share most with it."""
    sets = [s for s in corpus.informative if target in s.witnesses]
    shared = Counter(id_ for s in sets for id_ in s.witnesses if id_ != target)
    ranked = sorted(sorted(shared.keys() - hidden), key=lambda id_: -shared[id_] * rng.random())
    kept = {target, *ranked[: rng.choice([1, 2, 3, 4, 5, 7, 7, 9, 12, 16])]}

    def usable(form: Form) -> bool:
        return form.language in kept and len(form.sounds) <= _LONGEST

    sets = [replace(s, forms=tuple(filter(usable, s.witnesses.values()))) for s in sets]
    sets = [s for s in sets if len(s.forms) > 1 and target in s.witnesses]
    rng.shuffle(sets)
    size = len(sets) * rng.choice([1, 1, 1, 1, 0.6, 0.3])
    return sets[: rng.randint(2, 14) if rng.random() < 0.2 else min(int(size), _MOST_SETS)]


def _nonsense(witnesses: Forms, lexicon: Lexicon, rng: random.Random) -> Forms:
    """Random sounds, or unrelated words, so that the network learns when to claim nothing."""
    if len(witnesses) > 1 and rng.random() < 0.3:
        return {id_: Form("", id_, rng.choice(lexicon.forms).sounds) for id_ in witnesses}

    def word() -> Word:
        frequency = lexicon.counts.sum(0)[2:] ** rng.random()
        return tuple(rng.choices(lexicon.sounds[2:], frequency, k=rng.randint(4, 9)))

    same = word() if rng.random() < 0.7 else None
    return {id_: Form("", id_, same or word()) for id_ in witnesses}


def _conflicting(witnesses: Forms, lexicon: Lexicon, rng: random.Random) -> Forms:
    """About half of the witnesses come from another set, or have a sound that does not fit."""
    other, whole = rng.choice(lexicon.sets).witnesses, rng.random() < 0.6

    def spoiled(form: Form) -> Form:
        if whole:
            return other.get(form.language, form)
        at = rng.randrange(len(form.sounds))
        alike = lexicon.kind == lexicon.kind[lexicon.number(form.sounds[at])]
        weights = lexicon.counts[lexicon.languages[form.language]] * alike
        (sound,) = rng.choices(lexicon.sounds, weights)
        return replace(form, sounds=(*form.sounds[:at], sound, *form.sounds[at + 1 :]))

    return {id_: spoiled(form) if rng.random() < 0.5 else form for id_, form in witnesses.items()}


def _steps(sets: Sequence[CognateSet], language: str, rng: random.Random) -> Iterator[Examples]:
    lexicon = Lexicon(sets, _FEATURES)
    comparison = Comparison(lexicon, Corpus("", (), (), affixes=frozenset()))
    target = Target(TargetPairs(comparison, language), np.arange(len(sets)))
    asked = np.arange(min(len(sets), max(24, min(200, len(sets) // 2))))
    for backwards, part in enumerate((asked[::2], asked[1::2])):
        queries = [target.best(Query(sets[i], language).forms) for i in part]
        queries = [
            _conflicting(q, lexicon, rng) if len(q) > 1 and rng.random() < _CONFLICTING else q
            for q in queries
        ]
        queries = [_nonsense(q, lexicon, rng) if rng.random() < _NONSENSE else q for q in queries]
        decoding = Decoding({}, target, queries, part, bool(backwards))
        words = [sets[i].witnesses[language].sounds for i in part]
        numbers = [decoding.numbers(word) for word in words]
        for followed in follow(decoding.witnesses, np.arange(len(part)), numbers):
            yield followed.step.inputs, followed.option


def examples(data: Sequence[tuple[Corpus, list[str]]], steps: int, seed: int) -> list[Examples]:
    """About so many steps of writing, sorted by their number of witnesses."""
    rng, found, done = random.Random(seed), defaultdict(list), 0
    sizes = [Counter(id_ for s in corpus.informative for id_ in s.witnesses) for corpus, _ in data]
    shares = [n.total() ** 0.3 * (2 if ids else 1) for n, (_, ids) in zip(sizes, data, strict=True)]
    while done < steps:
        (i,) = rng.choices(range(len(data)), shares)
        corpus, ancestors = data[i]
        among = ancestors if ancestors and rng.random() < 0.6 else list(sizes[i])
        (language,) = rng.choices(among, [sizes[i][id_] for id_ in among])
        hidden = ancestors if rng.random() < 0.7 else []
        if len(sets := _task(corpus, language, hidden, rng)) < 2:
            continue
        if rng.random() < _WORN:
            sets = worn(sets, language, _FEATURES, rng)
        elif rng.random() < _STRESSED:
            sets = stressed(sets, language, _FEATURES, rng)
        for inputs, options in _steps(sets, language, rng):
            done, witnesses = done + len(options), inputs.present.sum(1)
            for width in np.unique(witnesses):
                rows = witnesses == width
                found[width].append((_narrowed(inputs, rows, width), options[rows]))
    return [_joined(found.pop(width)) for width in sorted(found)]


def _narrowed(inputs: Inputs, rows: np.ndarray, width: int) -> Inputs:
    m = Inputs._make(x[rows].astype(np.float16 if x.dtype.kind == "f" else x.dtype) for x in inputs)
    names = ("by_both", "by_witness", "present")
    return m._replace(**{name: getattr(m, name)[:, :width].copy() for name in names})


def _joined(parts: Sequence[Examples]) -> Examples:
    inputs, options = zip(*parts, strict=True)
    return Inputs._make(map(np.concatenate, zip(*inputs, strict=True))), np.concatenate(options)
