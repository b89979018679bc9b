"""Elicitation sheets: predictions to check with speakers, as a table and as a page to print."""

import codecs
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from fevet.corpus.predictions import Prediction, shown
from fevet.corpus.sets import Form
from fevet.errors import FevetError, listing
from fevet.io.concepts import Concepts
from fevet.io.field_sheet import BETWEEN_PARTS, FILLED_IN, SheetPrediction, checksum, sealed
from fevet.io.tables.workbook import is_workbook
from fevet.io.tables.writing import table_file
from fevet.io.text import header_key, tidy
from fevet.options.commands import SHEET_ORDERS, PredictOptions
from fevet.phonology.notation import to_word
from fevet.report.page import render
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")
_WITNESSES_SHOWN = 6
_OPEN_COLUMNS = (
    *("Prediction", "Probability", *FILLED_IN, "Kind", "Alternatives"),
    *("Warnings", "Morphemes", "Witnesses", "Cognateset_ID", "Parameter_ID"),
)
_BLIND_COLUMNS = (*FILLED_IN, "Cognateset_ID", "Parameter_ID", "Sealed")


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
    """A prediction on a sheet. It is `bound` if it is likely to be only a part of a word."""

    prediction: Prediction
    predicted: SheetPrediction
    bound: bool
    witnesses: list[tuple[str, str, str]]

    @property
    def rank(self) -> tuple[bool, float]:
        """Words come before parts of words."""
        return self.bound, -self.prediction.probability


@dataclass
class Prompt:
    """One gloss to ask a language's speaker about, with all words that are predicted for it."""

    language: str
    concept: str
    gloss: str
    other_glosses: dict[str, str]
    field: str
    is_open: bool
    items: list[SheetWord]
    #: The number of its first row in the sheet.
    number: int = 0

    @property
    def shown(self) -> list[tuple[str, float, bool]]:
        """Each word with its probability, and whether it is a part."""
        words = ((x.predicted.word, x.predicted.probability, x.bound) for x in self.items)
        return list(dict.fromkeys(words))


def _witnesses(job: Job, prediction: Prediction) -> list[tuple[str, str, str]]:
    """The most informative witnesses, each as its language, its word and its gloss."""
    corpus, forms = job.corpus, prediction.query.cognates.witnesses
    telling = job.fitted.correspondences.target(prediction.language).best(prediction.query.forms)
    shown_forms = (forms[language] for language in islice(telling, _WITNESSES_SHOWN))
    return [(form.language, corpus.cited(form), corpus.gloss(form.concept)) for form in shown_forms]


def _are_bound(job: Job, predictions: Sequence[Prediction]) -> list[bool]:
    """Whether most witnesses are only a part of their word, or are written as affixes."""
    entries, source = {entry.id: entry for entry in job.source.entries}, job.source
    written = source.written

    def is_bound(form: Form) -> bool:
        entry = entries[form.id]
        text = tidy(written[entry.row] or entry.written)
        part = form.morpheme is not None and len(form.sounds) < len(to_word(entry.tokens))
        return part or text.lstrip("*").startswith(("-", "=", "+"))

    forms = (() if p.morphemes else p.query.cognates.witnesses.values() for p in predictions)
    return [2 * sum(map(is_bound, witnesses)) > len(witnesses) for witnesses in forms]


def _items(job: Job, predictions: Sequence[Prediction]) -> Iterator[SheetWord]:
    for prediction, bound in zip(predictions, _are_bound(job, predictions), strict=True):
        others = " | ".join(shown(other.segments) for other in prediction.alternatives)
        witnesses = [_witnesses(job, part) for part in prediction.parts]
        cited = BETWEEN_PARTS.join(
            "; ".join(
                f"{id_} {word} ‘{gloss}’" if gloss else f"{id_} {word}"
                for id_, word, gloss in of_part
            )
            for of_part in witnesses
        )
        word, probability = shown(prediction.segments), round(prediction.probability, 2)
        predicted = SheetPrediction(prediction.cognateset_id, word, "", others, probability, cited)
        yield SheetWord(
            prediction,
            predicted,
            bound,
            [
                witness
                for of_part in witnesses
                for witness in of_part[: -(-_WITNESSES_SHOWN // len(witnesses))]
            ],
        )


@dataclass(frozen=True)
class FieldSheet:
    """The options of an elicitation sheet, and the making of its two files."""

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
        """Fail before any training if the semantic fields cannot be read."""
        if self.order == "field":
            Concepts(job.source).fields(self.concepticon)

    def _prompts(self, job: Job, predictions: Sequence[Prediction]) -> list[Prompt]:
        corpus, concepts = job.corpus, Concepts(job.source)
        taken = {header_key(name) for name in ("Gloss", *FILLED_IN)}
        glosses = {
            name + (" (gloss)" if header_key(name) in taken else ""): by_concept
            for name, by_concept in concepts.other_glosses().items()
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
                {name: by_concept.get(concept, "") for name, by_concept in glosses.items()},
                fields.get(concept, ("Other" if fields else "")),
                not concept or (language, concept) not in corpus.filled,
                sorted(items, key=lambda item: item.rank),
            )
            for (language, concept, _), items in groups.items()
        ]
        in_order = dict.fromkeys(fields[c] for c in concepts.order if c in fields)
        places = {field: i for i, field in enumerate(in_order)}

        def place(prompt: Prompt) -> tuple[Any, ...]:
            if self.order == "probability":
                return prompt.language, not prompt.is_open, prompt.items[0].rank
            return (
                prompt.language,
                places.get(prompt.field, len(places)),
                concepts.order.get(prompt.concept, 0),
            )

        return sorted(prompts, key=place)

    def contents(self, job: Job, predictions: Sequence[Prediction]) -> dict[Path, bytes]:
        """The table, with the byte order mark by which Excel knows UTF-8, and the page."""
        prompts, numbered = self._prompts(job, predictions), []
        rows: list[dict[str, str]] = []
        witnesses: dict[int, list[tuple[str, str, str]]] = {}
        for prompt in prompts:
            prompt.number = len(rows) + 1
            for items in [prompt.items] if self.blind else [[item] for item in prompt.items]:
                number = len(rows) + 1
                numbered += [(number, prompt.language, item.predicted) for item in items]
                witnesses[number] = [] if self.blind else items[0].witnesses
                rows.append(_row(number, prompt, items))
        seal = checksum(numbered)
        header = [
            "No",
            "Language_ID",
            *(["Field"] if any(prompt.field for prompt in prompts) else []),
            "Gloss",
        ]
        header += [*(prompts[0].other_glosses if prompts else ()), "Gap"]
        header += _BLIND_COLUMNS if self.blind else _OPEN_COLUMNS
        if not any(p.morphemes for p in predictions) and not self.blind:
            header.remove("Morphemes")
        cells = ([*(row.get(name, "") for name in header), seal] for row in rows)
        page = render(
            "sheet.html",
            job.corpus.caveat,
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


def _row(number: int, prompt: Prompt, items: Sequence[SheetWord]) -> dict[str, str]:
    (prediction, predicted, bound, _), *_ = items
    return prompt.other_glosses | {
        "No": str(number),
        "Language_ID": prompt.language,
        "Field": prompt.field,
        "Gloss": prompt.gloss,
        "Gap": "open" if prompt.is_open else "has another word",
        "Prediction": predicted.word,
        "Morphemes": prediction.analysis,
        "Probability": f"{predicted.probability:.2f}",
        "Kind": "part" if bound else "word",
        "Alternatives": predicted.alternatives,
        "Warnings": "; ".join(prediction.warnings),
        "Witnesses": predicted.witnesses,
        "Cognateset_ID": " ".join(item.predicted.set_id for item in items),
        "Parameter_ID": prompt.concept,
        "Sealed": sealed([item.predicted for item in items]),
    }
