"""Gaps whose answers are known: attested words, taken out of their sets."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fevet.corpus.sets import MAX_WORD_LENGTH, CognateSet, Form, Query
from fevet.io import read
from fevet.io.lexicons import Headword, Headwords, words_of
from fevet.options.settings import Settings
from fevet.phonology.notation import Word, morphemes, to_word
from fevet.tasks.setup.job import Job

LANGUAGES, LEAST_WORDS = 3, 40


@dataclass
class Hidden:
    job: Job
    #: By language: each query with the forms that answer it.
    cases: dict[str, list[tuple[Query, list[Form]]]]
    words: Headwords


def hidden(path: Path, most: int, languages: int = LANGUAGES) -> Hidden:
    """A third of the words of a few living languages, and at most `most` of each.

    All are drawn by lot, from sets that keep two witnesses.
    """
    source, rng = read(path), random.Random(0)
    corpus, sets = source.corpus, {cognates.key: cognates for cognates in source.corpus.sets}
    sizes = Counter(id_ for s in corpus.sets if len(s.witnesses) > 2 for id_ in s.witnesses)
    fit = sorted(
        id_ for id_ in sizes if sizes[id_] >= LEAST_WORDS and not corpus.is_reconstructed(id_)
    )
    taken: dict[str, list[CognateSet]] = {}
    for id_ in rng.sample(fit, min(languages, len(fit))):
        own = [s for s in sets.values() if id_ in s.witnesses and len(s.witnesses) > 2]
        taken[id_] = rng.sample(own, min(most, len(own) // 3))
        sets |= {cognates.key: cognates.without([id_]) for cognates in taken[id_]}
    cases = {
        id_: [(Query(sets[s.key], id_), [f for f in s.forms if f.language == id_]) for s in own]
        for id_, own in taken.items()
    }
    source.corpus = replace(corpus, sets=tuple(sets.values()))
    job = Job(source, Settings.of(preset="instant", tree="none"))
    job.fit()
    return Hidden(job, cases, words_of(source))


def units(word: Headword) -> list[Word]:
    return [to_word(word.tokens), *map(to_word, morphemes(word.tokens))]


def is_right(sounds: Word, word: Headword, answers: Sequence[Form]) -> bool:
    return any(f.sounds == sounds or (f.id == word.id and f.morpheme is None) for f in answers)


def without(words: Sequence[Headword], answers: Sequence[Form]) -> list[Headword]:
    """The words that neither are one of the answers nor have one as a marked part."""
    return [w for w in words if not any(is_right(sounds, w, answers) for sounds in units(w))]


def invented(words: Sequence[Word], avoided: Sequence[Word], count: int) -> list[Word]:
    """New words, each of one word's start and another's end."""
    rng, taken, new = random.Random(0), {*words, *avoided}, dict[Word, None]()
    for _ in range(100 * count):
        a, b = rng.choice(words), rng.choice(words)
        word = a[: rng.randint(1, len(a))] + b[rng.randrange(len(b)) :]
        if word not in taken and len(word) <= MAX_WORD_LENGTH:
            new[word] = None
        if len(new) == count:
            break
    return list(new)
