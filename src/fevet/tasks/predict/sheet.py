"""Elicitation sheets: predictions to check with speakers, as a table and as a page to print."""

import codecs
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from fevet.corpus.gaps import is_open
from fevet.corpus.predictions import Prediction, shown
from fevet.errors import FevetError, listing
from fevet.io.concepts import Concepts
from fevet.io.field_sheet import FILLED_IN, SheetPrediction, checksum, sealed
from fevet.io.tables.workbook import is_workbook
from fevet.io.tables.writing import table_file
from fevet.io.text import header_key
from fevet.options.commands import SHEET_ORDERS, PredictOptions
from fevet.report.page import render
from fevet.tasks.predict.whole_words import are_bound, whole_words
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")
_WITNESSES_SHOWN = 6
_OPEN = (
    *("Prediction", "Whole_Word", "Probability", *FILLED_IN, "Kind", "Alternatives"),
    *("Warnings", "Witnesses", "Cognateset_ID", "Parameter_ID"),
)
_BLIND = (*FILLED_IN, "Cognateset_ID", "Parameter_ID", "Sealed")


def spoken(job: Job, languages: Sequence[str]) -> list[str]:
    """The languages that can be elicited: neither ancestors nor named as proto-languages."""
    ancestors = [
        id_ for id_ in languages if id_ in job.ancestors or job.corpus.is_reconstructed(id_)
    ]
    if len(ancestors) == len(languages):
        raise FevetError("An ancestor has no speakers to ask. Give --sheet a living --target.")
    if ancestors:
        log.info("A sheet lists no ancestor, so nothing is predicted for %s.", listing(ancestors))
    return [id_ for id_ in languages if id_ not in ancestors]


class SheetWord(NamedTuple):
    prediction: Prediction
    predicted: SheetPrediction
    bound: bool
    witnesses: list[tuple[str, str, str]]

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Words come first, then parts whose word is known, then other parts."""
        return (
            self.bound,
            self.bound and not self.predicted.whole_word,
            -self.prediction.probability,
        )


@dataclass
class Prompt:
    """One gloss, to ask one language's speaker, with all that is predicted for it."""

    language: str
    concept: str
    gloss: str
    other_glosses: dict[str, str]
    field: str
    is_open: bool
    items: list[SheetWord]
    #: That of its first row.
    number: int = 0

    @property
    def shown(self) -> list[tuple[str, float | None, bool]]:
        """Each word with its probability and whether it is a part. Parts give way to their word."""
        words = (
            (predicted.whole_word, None, False)
            if bound and predicted.whole_word
            else (predicted.word, predicted.probability, bound)
            for _, predicted, bound, _ in self.items
        )
        return list(dict.fromkeys(words))


def _witnesses(job: Job, prediction: Prediction) -> list[tuple[str, str, str]]:
    """The most telling ones, as language, word and gloss."""
    corpus, forms = job.corpus, prediction.query.cognates.witnesses
    telling = job.fitted.correspondences.target(prediction.language).best(
        prediction.query.witnesses
    )
    return [
        (
            f.language,
            corpus.cited(f),
            corpus.gloss(f.concept),
        )
        for f in (forms[id_] for id_ in islice(telling, _WITNESSES_SHOWN))
    ]


def _items(job: Job, predictions: Sequence[Prediction]) -> Iterator[SheetWord]:
    wholes, bound = whole_words(job, predictions), are_bound(job, predictions)
    for p, whole, is_bound in zip(predictions, wholes, bound, strict=True):
        others = " | ".join(shown(other.segments) for other in p.alternatives)
        witnesses = _witnesses(job, p)
        cited = "; ".join(
            f"{language} {word}" + (f" ‘{gloss}’" if gloss else "")
            for language, word, gloss in witnesses
        )
        word, probability = shown(p.segments), round(p.probability, 2)
        yield SheetWord(
            p,
            SheetPrediction(p.cognateset_id, word, whole, others, probability, cited),
            is_bound,
            witnesses,
        )


@dataclass(frozen=True)
class FieldSheet:
    path: Path
    order: str = SHEET_ORDERS[0]
    #: Whether the predictions are hidden, so as not to lead the speaker.
    blind: bool = False
    concepticon: Path | None = None

    @classmethod
    def of(cls, options: PredictOptions) -> "FieldSheet | None":
        if not options.sheet:
            return None
        return cls(options.sheet, options.order, options.blind, options.concepticon)

    @property
    def page(self) -> Path:
        return self.path.parent / f"{self.path.stem}.html"

    def check(self, job: Job) -> None:
        """Not even --force replaces a page that was never named."""
        if self.order == "field":
            Concepts(job.source).fields(self.concepticon)
        if self.page.is_file() and b"<title>Elicitation sheet" not in self.page.read_bytes():
            raise FevetError(
                f"The sheet's page would replace {self.page}, which is no sheet. "
                "Choose another name."
            )

    def _prompts(self, job: Job, predictions: Sequence[Prediction]) -> list[Prompt]:
        corpus, concepts = job.corpus, Concepts(job.source)
        taken = {header_key(name) for name in ("Gloss", *FILLED_IN)}
        glosses = {
            name + (" (gloss)" if header_key(name) in taken else ""): own
            for name, own in concepts.other_glosses().items()
        }
        fields = concepts.fields(self.concepticon) if self.order == "field" else {}
        if self.order == "field" and not fields:
            log.warning(
                "The sheet is in the dataset's order, since no semantic fields are known. Give the "
                "concepts a column Semantic_Field, or a Concepticon_ID and use --concepticon."
            )
        groups: dict[tuple[str, str, str], list[SheetWord]] = defaultdict(list)
        for item in _items(job, predictions):
            p = item.prediction
            groups[p.language, p.concept, "" if p.concept else p.cognateset_id].append(item)
        prompts = [
            Prompt(
                *(language, concept, corpus.gloss(concept)),
                {name: own.get(concept, "") for name, own in glosses.items()},
                fields.get(concept, ("Other" if fields else "")),
                is_open(corpus, items[0].prediction.query),
                sorted(items, key=lambda item: item.rank),
            )
            for (language, concept, _), items in groups.items()
        ]
        in_order = dict.fromkeys(fields[c] for c in concepts.order if c in fields)
        places = {field: i for i, field in enumerate(in_order)}

        def place(q: Prompt) -> tuple[Any, ...]:
            if self.order == "probability":
                return q.language, not q.is_open, q.items[0].rank
            return q.language, places.get(q.field, len(places)), concepts.order.get(q.concept, 0)

        return sorted(prompts, key=place)

    def contents(self, job: Job, predictions: Sequence[Prediction]) -> dict[Path, bytes]:
        """The table, with the byte order mark by which Excel knows UTF-8, and the page."""
        prompts, numbered = self._prompts(job, predictions), []
        rows: list[dict[str, str]] = []
        witnesses: dict[int, list[tuple[str, str, str]]] = {}
        for q in prompts:
            q.number = len(rows) + 1
            for items in [q.items] if self.blind else [[item] for item in q.items]:
                number = len(rows) + 1
                numbered += [(number, q.language, item.predicted) for item in items]
                witnesses[number] = [] if self.blind else items[0].witnesses
                rows.append(_row(number, q, items))
        seal = checksum(numbered)
        header = [
            "No",
            "Language_ID",
            *(["Field"] if any(q.field for q in prompts) else []),
            "Gloss",
        ]
        header += [*(prompts[0].other_glosses if prompts else ()), "Gap"]
        header += _BLIND if self.blind else _OPEN
        cells = ([*(row.get(name, "") for name in header), seal] for row in rows)
        page = render(
            "sheet.html",
            dataset=job.corpus.name,
            names=job.corpus.language_names,
            prompts=prompts,
            witnesses=witnesses,
            blind=self.blind,
            checksum=seal,
        )
        table = table_file(self.path, [[*header, "Checksum"], *cells])
        table = table if is_workbook(table) else codecs.BOM_UTF8 + table
        return {self.path: table, self.page: page}


def _row(number: int, q: Prompt, items: Sequence[SheetWord]) -> dict[str, str]:
    (prediction, predicted, bound, _), *_ = items
    return q.other_glosses | {
        "No": str(number),
        "Language_ID": q.language,
        "Field": q.field,
        "Gloss": q.gloss,
        "Gap": "open" if q.is_open else "has another word",
        "Prediction": predicted.word,
        "Whole_Word": predicted.whole_word,
        "Probability": f"{predicted.probability:.2f}",
        "Kind": "part" if bound else "word",
        "Alternatives": predicted.alternatives,
        "Warnings": "; ".join(prediction.warnings),
        "Witnesses": predicted.witnesses,
        "Cognateset_ID": " ".join(item.predicted.set_id for item in items),
        "Parameter_ID": q.concept,
        "Sealed": sealed([item.predicted for item in items]),
    }
