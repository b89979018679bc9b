"""The files of the public benchmark. Answers are read by functions of their own, for scoring."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from fevet.corpus.sets import CognateSet, Corpus, Form, Query, Word
from fevet.errors import FevetError
from fevet.io import read
from fevet.io.text import read_bytes
from fevet.phonology.notation import to_word

#: (set ID, language) to the right word.
Answers = dict[tuple[str, str], Word]


_PAPER = "the folder data/ of github.com/mahesh-ak/CognateTransformer"


def _locate(folder: Path, name: str, marker: str, wanted: str = _PAPER) -> Path:
    for candidate in (folder, folder / name, folder / "data" / name, folder / "more" / name):
        if any(candidate.glob(marker)):
            return candidate
    raise FevetError(f"{folder} has no {name}/{marker}. Name {wanted}.")


def _corpus(path: Path, name: str) -> Corpus:
    """By the published protocol, every language is a witness, the reconstructed ones too."""
    return replace(read(path).corpus, name=name, with_reconstructions=True)


def _answers(solutions: Corpus) -> Answers:
    return {(s.id, form.language): form.sounds for s in solutions.sets for form in s.forms}


class ReflexData:
    """The SIGTYP 2022 shared task."""

    def __init__(self, folder: Path) -> None:
        self.root = _locate(folder, "reflex-prediction", "data-surprise")
        self.surprise = self.root / "data-surprise"
        self.datasets = sorted(path.name for path in self.surprise.iterdir() if path.is_dir())

    def development(self) -> list[Corpus]:
        tables = sorted(self.root.glob("data/*/cognates.tsv"))
        return [_corpus(path, path.parent.name) for path in tables]

    def _file(self, dataset: str, kind: str, proportion: float) -> Corpus:
        return _corpus(self.surprise / dataset / f"{kind}-{proportion:.2f}.tsv", dataset)

    def training(self, dataset: str, proportion: float) -> Corpus:
        return self._file(dataset, "training", proportion)

    def pretraining(self, proportion: float) -> list[Corpus]:
        return self.development() + [self.training(name, proportion) for name in self.datasets]

    def queries(self, dataset: str, proportion: float) -> list[Query]:
        return list(self._file(dataset, "test", proportion).requests)

    def answers(self, dataset: str, proportion: float) -> Answers:
        return _answers(self._file(dataset, "solutions", proportion))

    def everything(self) -> list[Corpus]:
        """All tables, answers included. Only for the other task's pre-training."""
        tables = (self.surprise / name / "cognates.tsv" for name in self.datasets)
        return self.development() + [_corpus(path, path.parent.name) for path in tables]


class ProtoData:
    """Ten folds of proto-form reconstruction in each family."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root = _locate(folder, "proto-reconstruction", "data-0.*")
        self.datasets = sorted({path.name for path in self.root.glob("data-*/testlists/*/")})

    def _path(self, kind: str, family: str, proportion: float, name: str) -> Path:
        return self.root / f"data-{proportion:.1f}" / kind / family / name

    def training(self, family: str, proportion: float, fold: int) -> Corpus:
        return _corpus(self._path("testlists", family, proportion, f"test-{fold}.tsv"), family)

    def _items(self, family: str, proportion: float, fold: int) -> list[Any]:
        return json.loads(
            read_bytes(self._path("testitems", family, proportion, f"test-{fold}.json"))
        )

    def daughters(self, family: str, proportion: float, fold: int) -> list[CognateSet]:
        """The test sets without their proto-forms."""
        return [
            CognateSet(
                str(id_),
                tuple(
                    Form("", language, to_word(word))
                    for word, language in zip(words, languages, strict=True)
                    if to_word(word)
                ),
            )
            for id_, _, words, languages in self._items(family, proportion, fold)
        ]

    def ancestor(self, family: str, proportion: float, fold: int) -> str:
        """The one language that is in the training sets but is never a witness."""
        witnesses = {f.language for s in self.daughters(family, proportion, fold) for f in s.forms}
        training = self.training(family, proportion, fold)
        unseen = [language for language in training.languages if language not in witnesses]
        return max(unseen, key=lambda id_: sum(id_ in s.witnesses for s in training.sets))

    def answers(self, family: str, proportion: float, fold: int) -> Answers:
        ancestor = self.ancestor(family, proportion, fold)
        items = self._items(family, proportion, fold)
        return {(str(id_), ancestor): to_word(word) for id_, word, _, _ in items}

    def all_daughters(self, family: str, proportion: float, fold: int) -> Corpus:
        """Training and test sets together, without any proto-form."""
        training = self.training(family, proportion, fold)
        training = training.without([self.ancestor(family, proportion, fold)])
        sets = {s.id: s for s in (*training.sets, *self.daughters(family, proportion, fold))}
        return replace(training, sets=tuple(sets[id_] for id_ in sorted(sets)), spellings={})

    def pretraining(self, proportion: float, reflex_data: bool) -> list[Corpus]:
        """The paper's pre-training data, from which every ancestor is removed."""
        corpora = [self.all_daughters(family, proportion, 1) for family in self.datasets]
        if not reflex_data:
            return corpora
        ancestors = {self.ancestor(family, proportion, 1) for family in self.datasets}
        reflexes = ReflexData(self.folder if self.folder != self.root else self.root.parent)
        return [
            corpus.without(ancestors | set(filter(corpus.is_reconstructed, corpus.languages)))
            for corpus in reflexes.everything()
        ] + corpora


class WikiHanData:
    """One large split, as cognate tables. Four samples keep a tenth of its proto-forms."""

    datasets = ["WikiHan"]

    def __init__(self, folder: Path) -> None:
        wanted = "the folder with WikiHan's training.tsv, test.tsv and solutions.tsv"
        if folder.name == "benchmark":  # The other tasks' folder may lie beside it.
            folder = folder.parent
        self.root = _locate(folder, "wikihan", "solutions.tsv", wanted)

    def _file(self, name: str) -> Corpus:
        return _corpus(self.root / f"{name}.tsv", self.datasets[0])

    def training(self, proportion: float, sample: int) -> Corpus:
        return self._file("training" if proportion == 1 else f"training-tenth-{sample}")

    def queries(self) -> list[Query]:
        return list(self._file("test").requests)

    def answers(self) -> Answers:
        return _answers(self._file("solutions"))
