"""What fevet has to beat: LingRex's two classifiers, and copying the most typical witness."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from fevet.corpus.sets import Corpus, Query, Word
from fevet.models.predictor import Proposal
from fevet.phonology.distance import least_expected_distance
from fevet.phonology.notation import to_word
from fevet.util.progress import progress
from fevet.util.quiet import quiet_lingpy


def typical_witness(query: Query) -> Word:
    """The witness that is nearest to the others."""
    words = list(query.witnesses.values())
    return words[least_expected_distance(words, np.ones(len(words)))]


def _lingrex(system: str, training: Corpus, target: str) -> Callable[[Query], Word]:
    """LingRex, trained for one target. Where it has no answer, the word is empty."""
    from lingrex.reconstruct import PatternReconstructor, transform_alignment
    from sklearn.svm import SVC

    usable = training.without(training.circular(target)).informative
    sets = [cognates for cognates in usable if target in cognates.witnesses]
    if not sets:
        return lambda query: ()
    rows = (
        [form.language, str(number), "".join(form.sounds), list(form.sounds), number]
        for number, cognates in enumerate(sets, 1)
        for form in cognates.witnesses.values()
    )
    data = dict(enumerate([["doculect", "concept", "form", "tokens", "cogid"], *rows]))
    try:
        reconstructor = PatternReconstructor(data, target, ref="cogid", fuzzy=False)
        if system == "svm":  # List et al. (2022), with position and prosody.
            coding = partial(transform_alignment, position=True, prosody=True)
            reconstructor.fit(SVC(kernel="linear"), onehot=True, func=coding)
        else:
            reconstructor.fit()
    except (ValueError, IndexError):  # Too little data, or words without a sound that LingPy knows.
        return lambda query: ()

    def predict(query: Query) -> Word:
        known = [id_ for id_ in reconstructor.languages if id_ in query.witnesses]
        try:
            return to_word(
                reconstructor.predict([list(query.witnesses[id_]) for id_ in known], known)
            )
        except (ValueError, IndexError):
            return ()

    return predict


class Baseline:
    """A system that gives one word and no reasons. It puts all its probability on that word."""

    def __init__(self, system: str, training: Corpus) -> None:
        self._system, self._training = system, training

    def _for_target(self, target: str) -> Callable[[Query], Word]:
        typical = self._system == "typical"
        return typical_witness if typical else _lingrex(self._system, self._training, target)

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        words: dict[int, Word] = {}
        with progress(self._system, len(queries), "word") as bar, quiet_lingpy():
            for target in dict.fromkeys(query.language for query in queries):
                predict = self._for_target(target)
                for i, query in enumerate(queries):
                    if query.language == target:
                        words[i] = predict(query)
                        bar.update()
        return [Proposal([words[i]], np.ones(1), 0) for i in range(len(queries))]
