"""Elicitation sheets: predictions to check with speakers, sealed with a checksum."""

import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from fevet.corpus.gaps import is_open
from fevet.corpus.predictions import Prediction, shown
from fevet.corpus.sets import CognateSet, Form, Query
from fevet.errors import FevetError, listing
from fevet.formats.flat import read_table, tsv
from fevet.phonology.notation import morphemes
from fevet.tasks.job import Job

log = logging.getLogger("fevet")
COLUMNS = (
    "No",
    "Language_ID",
    "Gloss",
    "Gap",
    "Prediction",
    "Whole_Word",
    "Probability",
    "Answer",
    "Alternatives",
    "Warnings",
    "Witnesses",
    "Cognateset_ID",
    "Parameter_ID",
    "Checksum",
)
#: The checksum starts with this and the sheet's format version.
PREFIX, SHEET_VERSION = "fevet-sheet-", 1
SEALED = ("Language_ID", "Prediction", "Whole_Word", "Alternatives")
_WITNESSES_SHOWN = 6
Row = dict[str, str]


def checksum(rows: Iterable[tuple[int, Sequence[str], float]]) -> str:
    """A hash of each row's number, its SEALED cells and its probability.

    It survives sorting, and leaves out the IDs and glosses that spreadsheets turn into dates.
    """
    lines = ("\t".join([str(number), *cells, f"{p:.2f}"]) for number, cells, p in sorted(rows))
    return f"{PREFIX}{SHEET_VERSION}:" + hashlib.sha256("\n".join(lines).encode()).hexdigest()


def spoken(job: Job, languages: Sequence[str]) -> list[str]:
    """The languages that can be elicited: neither ancestors nor named as proto-languages."""
    ancestors = [id_ for id_ in languages if id_ in job.ancestors or job.corpus.is_proto(id_)]
    if len(ancestors) == len(languages):
        raise FevetError("An ancestor has no speakers to ask. Give --sheet a living --target.")
    if ancestors:
        log.info("A sheet lists no ancestor, so nothing is predicted for %s.", listing(ancestors))
    return [id_ for id_ in languages if id_ not in ancestors]


def _compounds(job: Job) -> dict[str, list[CognateSet]]:
    """For each fully judged word of several morphemes, their sets in order."""
    parts: dict[str, list[tuple[Form, CognateSet]]] = defaultdict(list)
    for cognates in job.corpus.sets:
        for form in cognates.forms:
            if form.morpheme is not None:
                parts[form.id].append((form, cognates))
    return {
        entry.id: [cognates for _, cognates in sorted(own, key=lambda part: part[0].morpheme or 0)]
        for entry in job.source.entries
        if 1 < len(own := parts[entry.id]) == len(morphemes(entry.tokens))
    }


def _whole_words(job: Job, predictions: Sequence[Prediction]) -> list[str]:
    """The word that each predicted morpheme is part of, where most witnesses agree on its parts."""
    compounds, patterns = _compounds(job), []
    sets = {cognates.key: cognates for cognates in job.corpus.sets}
    for p in predictions:
        words = {
            f.language: f.id for f in reversed(p.query.cognates.forms) if f.concept == p.concept
        }
        orders = Counter(tuple(s.key for s in compounds.get(id_, ())) for id_ in words.values())
        order, votes = orders.most_common(1)[0]
        patterns.append(order if votes > max(1, len(words) / 2) else ())
    segments = {(p.query.cognates.key, p.language): " ".join(p.segments) for p in predictions}
    lacking = []
    for key, language in sorted(
        {(key, p.language) for p, o in zip(predictions, patterns, strict=True) for key in o}
    ):
        if form := sets[key].witnesses.get(language):
            segments[key, language] = " ".join(job.corpus.spelled(form))
        elif (key, language) not in segments:
            lacking.append(Query(sets[key], language))
    for p in job.applied.predict(lacking) if lacking else ():
        segments[p.query.cognates.key, p.language] = " ".join(p.segments)
    return [
        "*" + " + ".join(segments[key, p.language] for key in order) if order else ""
        for p, order in zip(predictions, patterns, strict=True)
    ]


def _witnesses(job: Job, prediction: Prediction) -> str:
    corpus, forms = job.corpus, prediction.query.cognates.witnesses
    columns = job.applied.predictor.explain(prediction.query, prediction.sounds)
    telling = dict.fromkeys(
        [*(c.language for column in columns for c in column.witnesses), *prediction.query.witnesses]
    )
    best = (forms[id_] for id_ in islice(telling, _WITNESSES_SHOWN))
    return "; ".join(
        f"{form.language} {''.join(s.rpartition('/')[2] for s in corpus.spelled(form))}"
        + (f" ‘{corpus.gloss(form.concept)}’" if form.concept else "")
        for form in best
    )


def sheet_rows(job: Job, predictions: Sequence[Prediction]) -> list[Row]:
    """For each language, open gaps come first, and the most confident predictions among them."""
    corpus = job.corpus
    ordered = sorted(
        predictions, key=lambda p: (p.language, not is_open(corpus, p.query), -p.probability)
    )
    rows = [
        {
            "No": str(number),
            "Language_ID": p.language,
            "Gloss": corpus.gloss(p.concept),
            "Gap": "open" if is_open(corpus, p.query) else "has another word",
            "Prediction": shown(p.segments),
            "Whole_Word": whole,
            "Probability": f"{p.probability:.2f}",
            "Answer": "",
            "Alternatives": " | ".join(shown(other.segments) for other in p.alternatives),
            "Warnings": "; ".join(p.warnings),
            "Witnesses": _witnesses(job, p),
            "Cognateset_ID": p.cognateset_id,
            "Parameter_ID": p.concept,
        }
        for number, (p, whole) in enumerate(
            zip(ordered, _whole_words(job, ordered), strict=True), 1
        )
    ]
    seal = checksum(
        (int(row["No"]), [row[name] for name in SEALED], float(row["Probability"])) for row in rows
    )
    return [row | {"Checksum": seal} for row in rows]


def page_beside(sheet: Path) -> Path:
    return sheet.parent / f"{sheet.stem}.html"


def require_unanswered(sheet: Path) -> None:
    """Not even --force replaces answers from the field, or a page that was never named."""
    rows = None
    with suppress(FevetError):  # No file, or no table.
        rows = read_table(sheet, ("Answer", "Checksum"))
    if any(row["ANSWER"] for _, row in rows or ()):
        raise FevetError(f"{sheet} holds answers, and stays as it is. Choose another name.")
    page = page_beside(sheet)
    if page.is_file() and b"<title>Elicitation sheet" not in page.read_bytes():
        raise FevetError(
            f"The sheet's page would replace {page}, which is no sheet. Choose another name."
        )


def sheet_file(rows: Sequence[Mapping[str, str]]) -> bytes:
    """TSV with the byte order mark by which Excel knows UTF-8."""
    return tsv(COLUMNS, ([row[name] for name in COLUMNS] for row in rows)).encode("utf-8-sig")
