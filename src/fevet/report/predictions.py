"""Predictions and their evidence as tables."""

from collections.abc import Sequence

from fevet.corpus.predictions import Prediction, shown
from fevet.corpus.sets import Corpus
from fevet.errors import listing
from fevet.io.flat import PREDICTION_COLUMNS
from fevet.io.marks import method_of
from fevet.io.source import format_alternatives
from fevet.report.items import Item
from fevet.report.tables import Table


def runners_up(p: Prediction) -> str:
    return ", ".join(f"{shown(a.segments)} ({a.probability:.2f})" for a in p.alternatives[:2])


def prediction_list(predictions: Sequence[Prediction], corpus: Corpus) -> Table:
    """A warning that all of several rows have stands once, in the header."""
    first = predictions[0].warnings if len(predictions) > 1 else ()
    common = [own for own in first if all(own in p.warnings for p in predictions)]
    rows = [
        (
            p.cognateset_id,
            p.language,
            corpus.gloss(p.concept),
            shown(p.segments),
            p.probability,
            runners_up(p),
            "; ".join(own for own in p.warnings if own not in common),
        )
        for p in predictions
    ]
    warnings = f"Warnings (all: {'; '.join(common)})" if common else "Warnings"
    header = ("Set", "Language", "Concept", "Prediction", "Probability", "Alternatives", warnings)
    return Table("predictions", "Predictions", header, rows)


def prediction_table(predictions: Sequence[Prediction], method: str) -> Table:
    """Everything about each prediction, for other programs."""

    def choices(options: Sequence[tuple[str, float]]) -> str:
        return "|".join(f"{sound}:{share:.2f}" for sound, share in options)

    rows = [
        (
            *(p.cognateset_id, p.language, p.concept, " ".join(p.segments), p.probability),
            *(format_alternatives(p), " ".join(map(choices, p.sound_alternatives))),
            *("; ".join(p.warnings), method_of(p, method)),
        )
        for p in predictions
    ]
    return Table("predictions", "Predictions", PREDICTION_COLUMNS, rows)


def evidence_table(predictions: Sequence[Prediction], items: Sequence[Item]) -> Table:
    """A row for each predicted sound and witness."""
    rows = [
        (
            p.cognateset_id,
            p.language,
            shown(p.segments),
            p.probability,
            column.position + 1,
            column.sound,
            c.language,
            c.sound,
            c.context,
            f"{c.count} of {c.total}",
            listing(c.supporting),
            listing(f"{id_} ({sound})" for id_, sound in c.contradicting),
        )
        for p, item in zip(predictions, items, strict=True)
        for column in item.evidence
        for c in column.witnesses
    ]
    header = (
        "Set",
        "Language",
        "Prediction",
        "Probability",
        "Position",
        "Sound",
        "Witness",
        "Has",
        "Context",
        "Holds",
        "Supported by",
        "Contradicted by",
    )
    return Table("evidence", "Evidence", header, rows)
