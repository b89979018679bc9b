"""fevet for LingPy and LingRex scripts."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pycldf

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import CognateSet, Form, Query
from fevet.correspondences.evidence import Evidence
from fevet.errors import FevetError, listing, suggestion
from fevet.formats import log_summary, read
from fevet.formats.cldf.dataset import CldfWordlist
from fevet.formats.grouping import checked_word
from fevet.formats.lingpy_objects import WordlistInMemory, as_rows, to_lingpy
from fevet.formats.source import Run, Source
from fevet.formats.text import is_number
from fevet.model.storage import load_model, save_model
from fevet.phonology.columns import into_columns, multiple_alignment
from fevet.reading import Reading
from fevet.settings import KEYWORDS, Settings
from fevet.tasks.job import Job
from fevet.tasks.outputs import check_outputs


def split_options(
    target: str | Sequence[str] | None, options: Mapping[str, Any]
) -> tuple[Reading, Settings]:
    """The commands' options, given as keywords."""
    reading, settings = {f.name for f in fields(Reading)}, KEYWORDS.keys() - {"targets"}
    for name in options.keys() - reading - settings:
        raise TypeError(f"Unknown setting '{name}'. {suggestion(name, reading | settings)}")
    values: dict[str, Any] = dict(options, filters=tuple(dict(options.get("filters", ())).items()))
    return (
        Reading(**{name: value for name, value in values.items() if name in reading}),
        Settings.of(targets=target, **{k: value for k, value in values.items() if k in settings}),
    )


def _source(data: Any, ref: str | None, reading: Reading) -> Source:
    if isinstance(data, pycldf.Dataset):
        metadata = Path(data.directory) / data.filename
        data = metadata if metadata.exists() else Path(data.directory) / str(data["FormTable"].url)
    if not isinstance(data, str | os.PathLike):
        if not isinstance(data, Mapping) and not hasattr(data, "columns"):
            raise FevetError("Give a Wordlist, a dictionary, a pycldf Dataset or a path.")
        return WordlistInMemory(data, replace(reading, cognates=reading.cognates or ref))
    source = read(Path(data), reading)
    # LingPy's own column names mean nothing in the other formats.
    ours = isinstance(source, CldfWordlist) and str(ref).lower() in ("cogid", "cogids")
    if ref and not reading.cognates and not ours:
        return read(Path(data), replace(reading, cognates=ref))
    return source


class Reconstructor:
    """Predicts the words of any language from their cognates.

    The positional arguments are those of LingRex's `PatternReconstructor`. `fuzzy` and
    `transcription` are accepted and need no value: the data shows whether cognates are partial.
    The keywords are the commands' options: `ancestor`, `preset`, `seed`, `device`, `base`...
    """

    def __init__(
        self,
        infile: Any,
        target: str | None = None,
        ref: str | None = None,
        fuzzy: bool | None = None,
        transcription: str = "form",
        missing: str = "Ø",
        gap: str = "-",
        *,
        model: str | os.PathLike | None = None,
        **settings: Any,
    ) -> None:
        reading, chosen = split_options(target, settings)
        source = _source(infile, ref, reading)
        log_summary(source)
        self._job = Job(source, chosen, load_model(Path(model)) if model else None)
        self.missing, self.gap = missing, gap
        self.target = next(iter(self._job.question.wanted), None)
        #: The other languages, in LingPy's order.
        self.languages = sorted(set(source.corpus.languages) - {self.target}, key=str.lower)

    @classmethod
    def load(
        cls, path: str | os.PathLike, infile: Any = None, target: str | None = None, **settings: Any
    ) -> "Reconstructor":
        """A model that `save` or `fevet.train` wrote. Without data, it has its training sets."""
        if infile is None:
            model = load_model(Path(path))
            own = [c for c in model.corpora if settings.get("dataset") in (None, c.name)]
            if len(own) != 1:
                names = listing(corpus.name for corpus in model.corpora) or "none"
                raise FevetError(
                    f"Give data, or one of the datasets of {path} as dataset=: {names}."
                )
            infile = as_rows(own[0])
            trained = model.record["settings"]
            target = target or next(iter(trained["targets"]), trained["ancestor"])
        return cls(infile, target, model=path, **settings)

    def fit(
        self, clf: Any = None, onehot: bool = False, func: Any = None, aligned: bool = False
    ) -> None:
        """Train. The arguments configure LingRex's classifier, and have no effect here."""
        self._job.fit()

    def save(self, path: str | os.PathLike, force: bool = False) -> None:
        save_model(self._job.applied.model, Path(path), force)

    def iter_sequences(
        self, aligned: bool = False
    ) -> Iterator[tuple[Any, list[list[str]], list[str]]]:
        """Each set that has the target, as (ID, words, languages) with the target last."""
        target, corpus = self._target(None), self._job.corpus
        for cognates in corpus.sets:
            if target in cognates.witnesses:
                languages = [id_ for id_ in (*self.languages, target) if id_ in cognates.witnesses]
                spelled = (corpus.spelled(cognates.witnesses[id_]) for id_ in languages)
                words = [[segment.rpartition("/")[2] for segment in word] for word in spelled]
                whole_number = is_number(cognates.id) and str(int(cognates.id)) == cognates.id
                yield (
                    int(cognates.id) if whole_number else cognates.id,
                    multiple_alignment(words) if aligned else words,
                    languages,
                )

    def _target(self, target: str | None) -> str:
        if chosen := target or self.target:
            return self._job.language(chosen)
        raise FevetError("There is no target language. Give one with target=.")

    def _present(self, alignment: Sequence[Any], languages: Sequence[str]) -> dict[str, list[str]]:
        if len(alignment) != len(languages):
            raise FevetError(
                f"There are {len(alignment)} words for {len(languages)} languages. Give one each."
            )
        rows = (row.split() if isinstance(row, str) else row for row in alignment)
        words = ([("-" if s in (self.gap, self.missing) else s) for s in row] for row in rows)
        return {
            id_: word for id_, word in zip(languages, words, strict=True) if checked_word(word, id_)
        }

    def predict_word(
        self, alignment: Sequence[Any], languages: Sequence[str], target: str | None = None
    ) -> Prediction:
        """One word, with its probability and ranked alternatives."""
        words = self._present(alignment, languages)
        forms = tuple(Form("", id_, checked_word(word, id_)) for id_, word in words.items())
        return self._job.applied.predict([Query(CognateSet("?", forms), self._target(target))])[0]

    def predict(
        self,
        alignment: Sequence[Any],
        languages: Sequence[str],
        unknown: str = "?",
        onehot: bool = False,
        desegment: bool = True,
        *,
        target: str | None = None,
    ) -> list[str]:
        """The target's segments. With `desegment=False`, one item for each alignment column."""
        segments = list(self.predict_word(alignment, languages, target).segments)
        if desegment:
            return segments
        words = list(self._present(alignment, languages).values())
        rows = words if len(set(map(len, words))) == 1 else multiple_alignment(words)
        return [".".join(column) or self.gap for column in into_columns(segments, rows)]

    def predict_gaps(
        self,
        target: str | Sequence[str] | None = None,
        *,
        gaps: str = "open",
        min_witnesses: int = 2,
        without: Sequence[str] = (),
    ) -> list[Prediction]:
        """All gaps in one batched call: those of `target`, the object's target, or everyone's."""
        targets = self._job.targets([target] if isinstance(target, str) else target or ())
        return self._job.applied.predict(self._job.queries(targets, gaps, min_witnesses, without))

    def evidence(self, prediction: Prediction) -> list[Evidence]:
        """The correspondences behind each sound of a prediction."""
        return self._job.applied.predictor.explain(prediction.query, prediction.sounds)

    def _run(self, predictions: Sequence[Prediction] | None) -> Run:
        if predictions is None:
            return self._job.run(self.predict_gaps(), self._job.targets())
        keys = {cognates.key for cognates in self._job.corpus.sets}
        if any(p.query.cognates.key not in keys for p in predictions):
            raise FevetError(
                "Only predictions for this dataset's sets fit in it: use predict_gaps()."
            )
        return self._job.run(predictions, list(dict.fromkeys(p.language for p in predictions)))

    def to_wordlist(self, predictions: Sequence[Prediction] | None = None) -> Any:
        """A new `lingpy.Wordlist` with the predictions (by default all open gaps) as last rows."""
        return to_lingpy(self._job.source, self._run(predictions))

    def write(
        self,
        path: str | os.PathLike,
        predictions: Sequence[Prediction] | None = None,
        force: bool = False,
    ) -> None:
        """Write the data with the predictions in the format that it came in, as `--output` does."""
        check_outputs(self._job.source, Path(path), [], force)
        self._job.source.write(self._run(predictions), Path(path), force)
