"""The made-up and real families from which the weights of reconstruction are learned."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from families import ANCESTOR, family
from reconstruction_networks import Examples, examples, train
from sklearn.linear_model import LogisticRegression

from fevet.comparison.dataset import Comparison
from fevet.corpus.decisions import DecisionRow
from fevet.corpus.sets import Corpus, Word
from fevet.io import read
from fevet.models.reconstruction.analysis import Analysis, analyse
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.models.reconstruction.drafting import make_draft
from fevet.models.reconstruction.forms import ProtoForm, ProtoForms, Signs
from fevet.phonology.features import Sounds
from fevet.phonology.notation import is_legible

Item = TypeVar("Item")
FEATURES = Sounds()
_MOST_SETS, _MOST_DAUGHTERS = 500, 16
#: So many families are made up, and each real one is used so many more times with fewer daughters.
_MADE_UP, _THINNED = 330, 3
#: The groups of related families are held out in three folds. The last has all that are not named.
FOLDS = ({"Austronesian"}, {"Trans-New-Guinea", "Siouan", "Japonic", "Tupian"})
#: The calibration sees these numbers of decided patterns and of given forms, with these weights.
CALIBRATED_HELP = {(0, 0): 2, (8, 0): 0.5, (25, 0): 1, (0, 15): 0.5}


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
        return analyse(Comparison.of(corpus, FEATURES), corpus, self.ancestor)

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
    family: Family, helps: Iterable[tuple[int, int]], weights: Mapping[str, np.ndarray] | None
) -> Iterator[list[tuple[ProtoForm, Word]]]:
    """For each number of decisions and of given forms: the other forms beside the right ones."""
    answers = family.answers

    @cache
    def undecided(n_forms: int) -> tuple[Draft, list[int]]:
        known = random.Random(0).sample(list(answers), n_forms)
        return make_draft(family.analysis(known), FEATURES, weights=weights), known

    for n_decisions, n_forms in helps:
        draft, known = undecided(n_forms)
        if n_decisions:
            rows = _decided(draft, draft.analysis.labels(answers), n_decisions)
            draft = make_draft(draft.analysis, FEATURES, rows, weights)
        forms = ProtoForms(draft)
        yield [(forms.of_set(n), word) for n, word in answers.items() if n not in known]


class Trial(NamedTuple):
    """A drafted proto-form, from which the calibration learns."""

    signs: Signs
    right: bool
    weight: float


def trials(family: Family, weights: Mapping[str, np.ndarray]) -> Iterator[Trial]:
    """With more or less help. All families weigh the same."""
    drafts = reconstructed(family, CALIBRATED_HELP, weights)
    for pairs, weight in zip(drafts, CALIBRATED_HELP.values(), strict=True):
        for form, word in pairs:
            yield Trial(form.signs, form.sounds == word, 100 * weight / len(pairs))


def calibration(tried: Sequence[Trial]) -> np.ndarray:
    """The logistic fit of whole forms' being right."""
    model = LogisticRegression(C=1, fit_intercept=False, max_iter=1000)
    return np.array(model.fit(*map(list, zip(*tried, strict=True))).coef_[0], np.float32)


def fold_of(group: str) -> int:
    return next((i for i, groups in enumerate(FOLDS) if group in groups), len(FOLDS))


class Trainer:
    """Trains the shipped weights, and for each fold those that have not seen its families.

    The calibration learns from drafts by the latter, since a user's family is unseen too.
    """

    def __init__(self, listed: Sequence[Listed], made_up: Sequence[Examples]) -> None:
        self.listed, self._made_up, rng = listed, made_up, random.Random(0)
        taught = [row for row in listed if row.use != "test only"]
        folds = range(len(FOLDS) + 1)
        self._real: list[list[Examples]] = [[] for _ in folds]
        for row in taught:
            families = (row.family, *(row.family.thinned(rng) for _ in range(_THINNED)))
            self._real[fold_of(row.group)] += [
                family.examples() for family in families if len(family.corpus.sets) > 25
            ]
        self._held_out = [train(made_up, _outside(self._real, fold)) for fold in folds]
        self._trials: list[list[Trial]] = [[] for _ in folds]
        for row in taught:
            fold = fold_of(row.group)
            self._trials[fold] += trials(row.family, self._held_out[fold])

    @classmethod
    def of(cls, folder: Path, corpora: Sequence[Corpus]) -> "Trainer":
        """`corpora` lend their words to the made-up families."""
        made_up = [family.examples() for family in made_up_families(corpora, _MADE_UP, 0)]
        return cls(list(real_families(folder)), made_up)

    def weights(self) -> dict[str, np.ndarray]:
        """Those that ship."""
        weights = train(self._made_up, _outside(self._real, None))
        return weights | {"calibration": calibration(_outside(self._trials, None))}

    def weights_without(self, group: str) -> dict[str, np.ndarray]:
        """Those that have seen no family of a group."""
        fold = fold_of(group)
        return self._held_out[fold] | {"calibration": calibration(_outside(self._trials, fold))}


def _outside(by_fold: Sequence[Sequence[Item]], fold: int | None) -> list[Item]:
    return [item for i, items in enumerate(by_fold) if i != fold for item in items]
