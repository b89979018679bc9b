"""fevet for LingPy and LingRex scripts."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fevet.api.opening import open_job, training_rows
from fevet.api.words import witness_rows
from fevet.comparison.evidence import Evidence
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import TYPED, CognateSet, Form
from fevet.errors import FevetError, WrongType, listing
from fevet.io.limits import checked_word
from fevet.io.saving.outputs import check_outputs
from fevet.io.text import is_number
from fevet.io.wordlists.objects import to_lingpy
from fevet.models.storage import load_model, save_model
from fevet.phonology.columns import into_columns, multiple_alignment
from fevet.tasks.predict import Outputs
from fevet.tasks.sheets import FieldSheet, spoken
from fevet.tasks.suggest import Suggestion, suggestions
from fevet.values import File, as_flag, as_names, as_optional_path, as_path, as_whole_number

log = logging.getLogger("fevet")
Predictions = Prediction | Iterable[Prediction] | None


class Reconstructor:
    """Predicts the words of any language from their cognates.

    The positional arguments are those of LingRex's `PatternReconstructor`. `fuzzy` and
    `transcription` are accepted and need no value: the data shows whether cognates are partial.
    The keywords are the commands' options: `ancestor`, `preset`, `seed`, `device`, `base`...
    """

    def __init__(
        self,
        infile: Any,
        target: str | Sequence[str] | None = None,
        ref: str | None = None,
        fuzzy: bool | None = None,
        transcription: str = "form",
        missing: str = "Ø",
        gap: str = "-",
        *,
        model: File | None = None,
        **settings: Any,
    ) -> None:
        self._job = open_job(infile, target, ref, model=model, **settings)
        self.missing, self.gap = missing, gap
        self.target = next(iter(self._job.question.wanted), None)
        #: The other languages, in LingPy's order.
        self.languages = sorted(set(self._job.corpus.languages) - {self.target}, key=str.lower)

    @classmethod
    def load(
        cls,
        path: File,
        infile: Any = None,
        target: str | Sequence[str] | None = None,
        *,
        data: Any = None,
        **settings: Any,
    ) -> "Reconstructor":
        """A model that `save` or `fevet.train` wrote. Without data, it has its training sets."""
        if infile is not None and data is not None:
            raise FevetError("`infile` and `data` are the same argument. Give only one.")
        infile = data if infile is None else infile
        if infile is None:
            model = load_model(as_path("path", path))
            infile = training_rows(model, Path(path), settings.get("dataset"))
            trained = model.record["settings"]
            target = target or next(iter(trained["targets"]), trained["ancestor"])
        return cls(infile, target, model=as_path("path", path), **settings)

    def fit(
        self, clf: Any = None, onehot: bool = False, func: Any = None, aligned: bool = False
    ) -> None:
        """Train. The arguments configure LingRex's classifier, and have no effect here."""
        self._job.fit()

    def save(self, path: File, force: bool = False) -> None:
        model, file = self._job.applied.model, as_path("path", path)
        check_outputs(self._job.inputs, [file], force)
        save_model(model, file, force)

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

    def __repr__(self) -> str:
        job = self._job
        targets = listing(job.question.wanted) or "all languages"
        state = "fitted" if job.model else "not fitted"
        return f"<Reconstructor: {job.corpus.name}, for {targets}, {state}>"

    def _target(self, target: object) -> str:
        names = as_names("target", target or self.target)
        if not names:
            raise FevetError("There is no target language. Give one with target=.")
        if len(names) > 1:
            raise FevetError("One word has one target. Call this for each, or use predict_gaps().")
        return self._job.language(names[0])

    def _present(self, alignment: Any, languages: Any) -> dict[str, list[str]]:
        return witness_rows(alignment, languages, self._job.corpus, (self.gap, self.missing))

    def _predict(self, words: Mapping[str, list[str]], target: str | None) -> Prediction:
        forms = tuple(Form("", id_, checked_word(word, id_)) for id_, word in words.items())
        return self._job.applied.predict(
            [self._job.what_if(CognateSet(TYPED, forms), self._target(target))]
        )[0]

    def predict_word(
        self, alignment: Sequence[Any], languages: Sequence[str], target: str | None = None
    ) -> Prediction:
        """One word, with its probability and ranked alternatives."""
        return self._predict(self._present(alignment, languages), target)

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
        present = self._present(alignment, languages)
        segments = list(self._predict(present, target).segments)
        if desegment:
            return segments
        words = list(present.values())
        rows = words if len(set(map(len, words))) == 1 else multiple_alignment(words)
        return [".".join(column) or self.gap for column in into_columns(segments, rows)]

    def predict_gaps(
        self,
        target: str | Sequence[str] | None = None,
        *,
        gaps: str = "open",
        min_witnesses: int = 2,
        without: str | Sequence[str] = (),
    ) -> list[Prediction]:
        """All gaps in one batched call: those of `target`, the object's target, or everyone's."""
        targets = self._job.targets(as_names("target", target))
        least, hidden = (
            as_whole_number("min_witnesses", min_witnesses),
            as_names("without", without),
        )
        return self._job.applied.predict(self._job.queries(targets, gaps, least, hidden))

    def suggest(self, count: int = 10, *, min_witnesses: int = 2) -> list[Suggestion]:
        """The sets whose proto-forms would teach fevet most. It needs `ancestor`, and no `fit`."""
        return suggestions(
            self._job,
            as_whole_number("count", count),
            as_whole_number("min_witnesses", min_witnesses),
        )

    def evidence(self, prediction: Prediction) -> list[Evidence]:
        """The correspondences behind each sound of a prediction."""
        if not isinstance(prediction, Prediction):
            raise WrongType("prediction", "what predict_word() returns", prediction)
        return self._job.applied.predictor.explain(prediction.query, prediction.sounds)

    def _chosen(
        self, predictions: Predictions, living: bool = False
    ) -> tuple[list[Prediction], list[str]]:
        """The predictions as a list, by default all open gaps, and their languages."""
        if predictions is None:
            targets = spoken(self._job, self._job.targets()) if living else self._job.targets()
            return self.predict_gaps(targets), targets
        chosen = list(predictions) if isinstance(predictions, Iterable) else [predictions]
        for item in chosen:
            if not isinstance(item, Prediction):
                raise WrongType("Each prediction", "one from predict_gaps()", item)
        if not chosen and isinstance(predictions, Iterator):
            log.warning("The generator gave no predictions. If it was used before, make it a list.")
        keys = {cognates.key for cognates in self._job.corpus.sets}
        if any(p.query.cognates.key not in keys for p in chosen):
            raise FevetError(
                "Only predictions for this dataset's sets fit in it: use predict_gaps()."
            )
        return chosen, list(dict.fromkeys(p.language for p in chosen))

    def _write(self, outputs: Outputs, predictions: Predictions) -> None:
        outputs.check(self._job)
        outputs.write(self._job, *self._chosen(predictions, living=bool(outputs.sheet)))

    def to_wordlist(self, predictions: Predictions = None) -> Any:
        """A new `lingpy.Wordlist` with the predictions (by default all open gaps) as last rows."""
        return to_lingpy(self._job.source, self._job.run(*self._chosen(predictions)))

    def write(self, path: File, predictions: Predictions = None, force: bool = False) -> None:
        """Write the data with the predictions in the format that it came in, as `--output` does."""
        self._write(Outputs(as_path("path", path), force=force), predictions)

    def write_table(self, path: File, predictions: Predictions = None, force: bool = False) -> None:
        """Write the predictions alone as TSV, as `--table` does."""
        self._write(Outputs(table=as_path("path", path), force=force), predictions)

    def write_report(
        self, path: File, predictions: Predictions = None, force: bool = False
    ) -> None:
        """Write a page with the predictions' alignments and evidence, as `--report` does."""
        self._write(Outputs(report=as_path("path", path), force=force), predictions)

    def write_sheet(
        self,
        path: File,
        predictions: Predictions = None,
        force: bool = False,
        *,
        order: str = "probability",
        blind: bool = False,
        concepticon: File | None = None,
    ) -> None:
        """Write an elicitation sheet, and beside it a page to print, as `--sheet` does."""
        clone = as_optional_path("concepticon", concepticon)
        sheet = FieldSheet(as_path("path", path), order, as_flag("blind", blind), clone)
        self._write(Outputs(sheet=sheet, force=force), predictions)
