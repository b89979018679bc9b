"""A what-if: from a few typed words to the word of every other language."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fevet.corpus.predictions import Prediction, shown
from fevet.corpus.sets import TYPED, CognateSet
from fevet.errors import FevetError, counted
from fevet.io.limits import checked_form
from fevet.io.typed import Typist
from fevet.io.words import Tokens
from fevet.models.storage import is_model
from fevet.options.commands import ASK
from fevet.report.items import explained
from fevet.report.predictions import evidence_table, runners_up
from fevet.report.result import Listing
from fevet.report.tables import Table, render_all
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job


class WhatIf(Listing[Prediction]):
    """A prediction for each language."""

    def __init__(self, job: Job, predictions: Sequence[Prediction]) -> None:
        self._job, self._items = job, predictions

    def render(self, style: str = "pipe", evidence: bool = False) -> str:
        """The words as a table, and with `evidence` the correspondences behind each sound."""
        tables, job = self._tables(), self._job
        if evidence:
            items = explained(self._items, job.fitted.correspondences, job.corpus)
            table = evidence_table(self._items, items)
            tables.append(table._replace(header=table.header[1:], rows=[r[1:] for r in table.rows]))
        return render_all(tables, style)

    def _attested(self) -> dict[str, str]:
        """What the data itself has, in the first set that holds all the given words."""
        corpus, given = self._job.corpus, self._items[0].query.cognates.words
        known = next((cognates for cognates in corpus.sets if given <= cognates.words), None)
        return (
            {
                language: f"{' '.join(corpus.with_brackets(form))} (set {known.key})"
                for language, form in known.witnesses.items()
            }
            if known
            else {}
        )

    def _tables(self) -> list[Table]:
        attested = self._attested()
        columns: dict[str, list[object]] = {
            "Language": [p.language for p in self],
            "Prediction": [shown(p.segments) for p in self],
            "Probability": [p.probability for p in self],
            "Alternatives": [runners_up(p) for p in self],
            "Attested": [attested.get(p.language, "") for p in self],
            "Warnings": ["; ".join(p.warnings) for p in self],
        }
        columns = {name: own for name, own in columns.items() if any(c != "" for c in own)}
        return [Table("ask", "Predictions", [*columns], [*zip(*columns.values(), strict=True)])]

    @property
    def summary(self) -> str:
        given = self._items[0].query.witnesses.items()
        return f"{counted(len(self), 'word')} from " + ", ".join(
            f"{id_} {' '.join(w)}" for id_, w in given
        )


def _typed(job: Job, words: Mapping[str, str]) -> dict[str, Tokens]:
    """The words as segments, by language ID."""
    typist, typed = Typist(job.corpus, job.reading), dict[str, Tokens]()
    for name, word in words.items():
        language = job.language(name)
        found = typist.words(word, language, f"{name}={word}")
        if len(found) != 1:
            raise FevetError(f"{name}={word} is not one word. Give one, in IPA.")
        if typed.setdefault(language, found[0].tokens) != found[0].tokens:
            raise FevetError(f"{language} has two words. Ask for one at a time.")
    return typed


@ASK.documents
def ask(path: Path, given_words: Mapping[str, str], **options: Any) -> WhatIf:
    """Predict what the other languages would have for some words.

    Parameters:
        path: a dataset or a model file.
        given_words: a word for each of some languages.
    """
    if is_model(path) and options.get("model"):
        raise FevetError(f"{path} is a model already. Give a dataset, or leave out --model.")
    data, model = (None, {"model": path}) if is_model(path) else (path, {})
    job = open_job(data, ASK.parse(options | model)[1])
    words = _typed(job, given_words)
    forms = tuple(checked_form(id_, word) for id_, word in words.items())
    cognates, wanted = CognateSet(TYPED, forms), job.question.targets
    if given := [id_ for id_ in wanted if id_ in words]:
        raise FevetError(f"{given[0]} is both given and asked for. Leave out one of the two.")
    everyone = dict.fromkeys([*job.known, *sorted(job.ancestors)])
    targets = wanted or [id_ for id_ in everyone if id_ not in words]
    if not targets:
        raise FevetError("Every language has a word, so nothing is left to predict. Leave one out.")
    job.fit_on_request()
    return WhatIf(job, job.answer([job.what_if(cognates, id_) for id_ in targets], impartial=True))
