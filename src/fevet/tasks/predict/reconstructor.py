"""fevet for LingPy and LingRex scripts."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from fevet.comparison.dataset import Comparison
from fevet.comparison.evidence import Evidence
from fevet.comparison.written import Line, aligned_rows, fitted_rows
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import TYPED, CognateSet
from fevet.errors import FevetError, WrongType, listing
from fevet.io.limits import checked_form
from fevet.io.saving.outputs import check_outputs
from fevet.io.text import is_number
from fevet.io.wordlists.objects import to_lingpy
from fevet.models.storage import load_model, save_model
from fevet.options.commands import PREDICT, RECONSTRUCTOR
from fevet.options.values import File, as_names, as_path, as_whole_number
from fevet.phonology.notation import GAP
from fevet.tasks.predict.gaps import Gaps
from fevet.tasks.predict.result import Predictions, check_destinations
from fevet.tasks.predict.sheet import spoken
from fevet.tasks.predict.suggest import Suggestions, suggestions
from fevet.tasks.predict.words import witness_rows
from fevet.tasks.setup.opening import open_job

log = logging.getLogger("fevet")
#: Some predictions, or None for those of all open gaps.
Chosen = Prediction | Iterable[Prediction] | None


class Reconstructor:
    """Predicts the words of any language from their cognates, as LingRex's class does.

    >>> reconstructor = Reconstructor("examples/polynesian", "Hawaiian", preset="instant")
    >>> reconstructor.fit()
    >>> reconstructor.predict(["t a p u", "tapu"], ["Samoan", "Maori"])
    ['k', 'a', 'p', 'u']
    """

    @RECONSTRUCTOR.documents
    def __init__(
        self,
        infile: Any,
        target: str | Sequence[str] | None = None,
        ref: str | None = None,
        fuzzy: bool | None = None,
        transcription: str = "form",
        missing: str = "Ø",
        gap: str = "-",
        **options: Any,
    ) -> None:
        """The positional arguments are those of LingRex's `PatternReconstructor`.

        Parameters:
            infile: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
            ref: the column of cognate IDs.
            fuzzy, transcription: without effect, as the data shows both.
            missing, gap: the caller's signs for a missing word and for a gap in an alignment.
        """
        _, settings = RECONSTRUCTOR.parse(options | {"target": target})
        self._job = open_job(infile, settings, ref)
        self.missing, self.gap = missing, gap
        self.target = next(iter(self._job.question.wanted), None)
        #: The other languages, in LingPy's order.
        self.languages = sorted(set(self._job.corpus.languages) - {self.target}, key=str.lower)

    @classmethod
    def load(
        cls,
        path: File,
        data: Any = None,
        target: str | Sequence[str] | None = None,
        **options: Any,
    ) -> "Reconstructor":
        """Open a model that `save` or `fevet.train` wrote, with the options of the constructor.

        Without `data`, it has its training sets, and without `target` the one it was trained for.
        """
        file = as_path("path", path)
        if data is None and not target:
            trained = load_model(file).record["settings"]
            target = next(iter(trained["targets"]), trained["ancestor"])
        return cls(data, target, model=file, **options)

    def fit(
        self, clf: Any = None, onehot: bool = False, func: Any = None, aligned: bool = False
    ) -> None:
        """Train. The arguments configure LingRex's classifier, and have no effect here."""
        self._job.fit()

    def save(self, path: File, force: bool = False) -> None:
        """Write the model file. `force` replaces an earlier one."""
        model, file = self._job.fitted.model, as_path("path", path)
        check_outputs(self._job.inputs, [file], force)
        save_model(model, file, force)

    def iter_sequences(
        self, aligned: bool = False
    ) -> Iterator[tuple[Any, list[list[str]], list[str]]]:
        """Each set with the target and a witness: (ID, words, languages), the target last."""
        target, corpus = self._target(None), self._job.corpus
        for cognates in corpus.sets:
            if target in cognates.witnesses and corpus.query(cognates, target).witnesses:
                languages = [id_ for id_ in (*self.languages, target) if id_ in cognates.witnesses]
                spelled = (corpus.spelled(cognates.witnesses[id_]) for id_ in languages)
                words = [[segment.rpartition("/")[2] for segment in word] for word in spelled]
                if aligned:
                    lines = list(map(Line, languages, words))
                    (words,) = aligned_rows(self._comparison, [(cognates, lines)])
                whole_number = is_number(cognates.id) and str(int(cognates.id)) == cognates.id
                yield int(cognates.id) if whole_number else cognates.id, words, languages

    @property
    def _comparison(self) -> Comparison:
        return self._job.comparison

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

    def _witnesses(self, alignment: Any, languages: Any) -> dict[str, list[str]]:
        return witness_rows(alignment, languages, self._job.corpus, (self.gap, self.missing))

    def _predict(self, words: Mapping[str, list[str]], target: str | None) -> Prediction:
        forms = tuple(checked_form(id_, word) for id_, word in words.items())
        query = self._job.what_if(CognateSet(TYPED, forms), self._target(target))
        return self._job.answer([query])[0]

    def predict_word(
        self, alignment: Sequence[Any], languages: Sequence[str], target: str | None = None
    ) -> Prediction:
        """One word, with its probability and ranked alternatives."""
        return self._predict(self._witnesses(alignment, languages), target)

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
        """The target's sounds alone. With `desegment=False`, one item for each alignment column."""
        present = self._witnesses(alignment, languages)
        prediction = self._predict(present, target)
        if desegment:
            return list(prediction.plain)
        lines = list(map(Line, present, present.values()))
        if len({len(line.cells) for line in lines}) > 1:
            (rows,) = aligned_rows(self._comparison, [(prediction.query.cognates, lines)])
            lines = list(map(Line, present, rows))
        word = Line(prediction.language, prediction.plain)
        (row,) = fitted_rows(self._comparison, [(lines, word)])
        return [self.gap if cell in (GAP, "(", ")") else cell for cell in row]

    def predict_gaps(
        self,
        target: str | Sequence[str] | None = None,
        *,
        gaps: str = "open",
        min_witnesses: int = 2,
        without: str | Sequence[str] = (),
    ) -> Predictions:
        """All gaps in one batched call: those of `target`, the object's target, or everyone's.

        `gaps`, `min_witnesses` and `without` choose them as in `fevet.predict`.
        """
        job = self._job
        task_options, _ = PREDICT.parse(
            {"gaps": gaps, "min_witnesses": min_witnesses, "without": without}
        )
        targets = job.targets(as_names("target", target))
        return Predictions(job, Gaps(job, targets, task_options).answers(), targets)

    def suggest(self, count: int = 10, *, min_witnesses: int = 2) -> Suggestions:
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
        return self._job.fitted.correspondences.explain([prediction])[0]

    def _chosen(
        self, predictions: Chosen, living: bool = False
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

    def _write(self, option: str, path: File, predictions: Chosen, **more: object) -> None:
        task_options, _ = PREDICT.parse({option: as_path("path", path), **more})
        check_destinations(self._job, task_options)
        Predictions(
            self._job, *self._chosen(predictions, living=bool(task_options.sheet))
        ).write_all(task_options)

    def to_wordlist(self, predictions: Chosen = None) -> Any:
        """A new `lingpy.Wordlist` with the predictions (by default all open gaps) as last rows."""
        return to_lingpy(self._job.source, self._job.run(*self._chosen(predictions)))

    def write(self, path: File, predictions: Chosen = None, force: bool = False) -> None:
        """Write the data with the predictions in the format that it came in, as `--output` does."""
        self._write("output", path, predictions, force=force)

    def write_table(self, path: File, predictions: Chosen = None, force: bool = False) -> None:
        """Write the predictions alone, as `--table` does."""
        self._write("table", path, predictions, force=force)

    def write_report(self, path: File, predictions: Chosen = None, force: bool = False) -> None:
        """Write a page with the predictions' alignments and evidence, as `--report` does."""
        self._write("report", path, predictions, force=force)

    def write_sheet(
        self,
        path: File,
        predictions: Chosen = None,
        force: bool = False,
        *,
        order: str = "probability",
        blind: bool = False,
        concepticon: File | None = None,
    ) -> None:
        """Write an elicitation sheet, and beside it a page to print, as `--sheet` does."""
        more = {"order": order, "blind": blind, "concepticon": concepticon}
        self._write("sheet", path, predictions, force=force, **more)
