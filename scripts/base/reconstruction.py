"""The made-up and real families from which the weights of reconstruction are learned."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from families import ANCESTOR, family
from reconstruction_networks import Examples, examples, train
from sklearn.linear_model import LogisticRegression

from fevet.comparison.dataset import Comparison
from fevet.corpus.decisions import DecisionRow
from fevet.corpus.sets import Corpus, Word
from fevet.io import read
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.models.reconstruction.drafting import make_draft
from fevet.models.reconstruction.forms import ProtoForm, ProtoForms, Signs
from fevet.phonology.features import Sounds
from fevet.phonology.notation import is_legible

FEATURES = Sounds()
_MOST_SETS, _MOST_DAUGHTERS = 500, 16
#: So many families are made up, and each real one is used so many more times with fewer daughters.
_MADE_UP, _THINNED = 800, 5


class Family(NamedTuple):
    """Sets of two or more daughters, each with its proto-form."""

    corpus: Corpus
    ancestor: str

    @classmethod
    def of(cls, corpus: Corpus, ancestor: str, daughters: Sequence[str] = ()) -> "Family":
        sets = [s for s in corpus.sets if ancestor in s.witnesses]
        sizes = Counter(id_ for cognates in sets for id_ in cognates.witnesses)
        spoken = sorted(
            sorted(set(sizes) - corpus.circular(ancestor) - {ancestor}), key=lambda id_: -sizes[id_]
        )
        kept = {ancestor, *(daughters or spoken[:_MOST_DAUGHTERS])}
        sets = [s.without(set(corpus.languages) - kept) for s in sets]
        sets = [
            s for s in sets if len(s.witnesses) > 2 and is_legible(s.witnesses[ancestor].sounds)
        ]
        chosen = sorted(random.Random(0).sample(range(len(sets)), min(_MOST_SETS, len(sets))))
        return cls(
            replace(corpus, sets=tuple(sets[i] for i in chosen), ancestor=ancestor), ancestor
        )

    @property
    def answers(self) -> dict[int, Word]:
        return {n: s.witnesses[self.ancestor].sounds for n, s in enumerate(self.corpus.sets)}

    def analysis(self, known: Sequence[int] = ()) -> Analysis:
        """With only the proto-forms of the `known` sets."""
        sets = (
            s if n in known else s.without([self.ancestor]) for n, s in enumerate(self.corpus.sets)
        )
        corpus = replace(self.corpus, sets=tuple(sets))
        return Analysis(Comparison.of(corpus, FEATURES), corpus, self.ancestor)

    def examples(self) -> Examples:
        analysis = self.analysis()
        return examples(analysis, analysis.labels(self.answers))

    def thinned(self, rng: random.Random) -> "Family":
        """With fewer daughters."""
        daughters = [id_ for id_ in self.corpus.compared if id_ != self.ancestor]
        return Family.of(*self, rng.sample(daughters, rng.randint(2, len(daughters))))


class Listed(NamedTuple):
    """A row of ancestors.tsv.

    Settings were chosen by training on the "training" families and trying the "validation" ones.
    The shipped weights then learn from all but those for "test only".
    """

    family: Family
    group: str
    use: str


def real_families(folder: Path) -> Iterator[Listed]:
    with (Path(__file__).parent / "ancestors.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            corpus = read(folder / row["Path"]).corpus
            own = Family.of(corpus, corpus.language(row["Ancestor"]), row["Daughters"].split())
            yield Listed(own, row["Group"], row["Use"])


def made_up_families(corpora: Sequence[Corpus], count: int, seed: int) -> Iterator[Family]:
    """Their ancestors' words are those of living languages."""
    rng, sources = random.Random(seed), []
    for corpus in corpora:
        words = defaultdict(set)
        for form in (form for cognates in corpus.sets for form in cognates.forms):
            word = form.sounds[: next(iter(form.boundaries), None)]
            if 1 < len(word) < 10 and not corpus.is_reconstructed(form.language):
                words[form.language].add(word)
        if own := [sorted(x) for x in words.values() if len(x) >= 90]:
            sources.append(own)
    while count:
        if len((corpus := family(rng.choice(rng.choice(sources)), rng)).sets) >= 30:
            count -= 1
            yield Family(corpus, ANCESTOR)


def _decided(draft: Draft, labels: Mapping[int, Word], count: int) -> list[DecisionRow]:
    """The table of a linguist who gives the first patterns their commonest sound in `labels`."""

    def decision(pattern: ProtoPattern) -> Word:
        return Counter(labels[c] for c in pattern.columns.tolist()).most_common(1)[0][0]

    return [
        replace(x.as_row(), segments=decision(x) if rank < count else None)
        for rank, x in enumerate(draft.by_worth())
    ]


def reconstructed(
    own: Family, decisions: int, forms: int, weights: Mapping[str, np.ndarray] | None
) -> tuple[list[tuple[ProtoForm, Word]], np.ndarray]:
    """With some help: each form that was not given beside the right one, and the calibration."""
    known = random.Random(0).sample(list(own.answers), forms)
    analysis = own.analysis(known)
    draft = make_draft(analysis, FEATURES, weights=weights)
    if decisions:
        rows = _decided(draft, analysis.labels(own.answers), decisions)
        draft = make_draft(analysis, FEATURES, rows, weights)
    found = ProtoForms(draft)
    pairs = [(found.of_set(n), word) for n, word in own.answers.items() if n not in known]
    return pairs, draft.weights["calibration"]


def calibration(families: Sequence[Family], weights: Mapping[str, np.ndarray]) -> np.ndarray:
    """The logistic fit of whole forms' being right, with more or less help, family by family."""
    signs, right, sizes = [], [], []
    blank = {**weights, "calibration": np.zeros(len(Signs._fields))}
    for own in families:
        for decisions, forms, weight in ((0, 0, 2), (8, 0, 0.5), (25, 0, 1), (0, 15, 0.5)):
            found, _ = reconstructed(own, decisions, forms, blank)
            signs += [form.signs for form, _ in found]
            right += [form.sounds == word for form, word in found]
            sizes += [100 * weight / len(found)] * len(found)
    model = LogisticRegression(C=1, fit_intercept=False, max_iter=1000)
    return np.array(model.fit(signs, right, sizes).coef_[0], np.float32)


class Trainer:
    """`corpora` lend their words to the made-up families."""

    def __init__(self, folder: Path, corpora: Sequence[Corpus]) -> None:
        self.listed, rng = list(real_families(folder)), random.Random(0)
        self._made_up = [own.examples() for own in made_up_families(corpora, _MADE_UP, 0)]
        self._real = []
        for row in (row for row in self.listed if row.use != "test only"):
            thinner = [row.family.thinned(rng) for _ in range(_THINNED)]
            own = [x.examples() for x in (row.family, *thinner) if len(x.corpus.sets) > 25]
            self._real.append((row, own))

    def weights(self, without: str = "") -> dict[str, np.ndarray]:
        """Those that ship, or those that have not seen one group of related families."""
        real = [(row.family, own) for row, own in self._real if row.group != without]
        weights = train(self._made_up, [x for _, own in real for x in own])
        return weights | {"calibration": calibration([family for family, _ in real], weights)}
