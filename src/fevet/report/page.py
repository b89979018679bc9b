"""Rendering reports. Data reaches the page as JSON, and its script writes it only as text."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import jinja2

from fevet import __version__
from fevet.corpus.sets import Corpus, Form
from fevet.errors import readable
from fevet.phonology.notation import normalise, to_word
from fevet.report.items import Item
from fevet.report.tables import Table
from fevet.util.quiet import import_lingpy


def render(template: str, caveat: str = "", **values: Any) -> bytes:
    """A page with the corpus's `caveat`, if it has one, above all else."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fevet.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return (
        environment.get_template(template)
        .render(version=__version__, caveat=caveat, **values)
        .encode()
    )


def _colour(segment: str) -> str:
    """The colour of the sound's class in LingPy and EDICTOR."""
    lingpy = import_lingpy()
    sound = normalise(segment)
    colour = lingpy.sequence.sound_classes.token2class(sound, lingpy.rc("_color")) if sound else ""
    return colour if colour.startswith("#") else "#ffffff"


def _cited(keys: set[str], corpus: Corpus) -> list[list[Any]]:
    """The gloss and the words of these sets."""
    return [
        [
            cognates.key,
            corpus.gloss(cognates.concept),
            [[form.language, corpus.with_brackets(form)] for form in cognates.forms],
        ]
        for cognates in corpus.sets
        if cognates.key in keys
    ]


def _place(position: int | None, segments: Sequence[str], form: Form | None = None) -> int | None:
    """Where a compared sound stands among a whole word's segments, boundaries and brackets."""
    if position is None:
        return None
    places = [i for i, segment in enumerate(segments) if normalise(segment)]
    return [*places, len(segments)][form.in_word(position) if form else position]


def _data(items: Sequence[Item], kind: str, corpus: Corpus | None) -> dict[str, Any]:
    """Each correspondence and each list of cases is stored once, and referred to by number."""
    used = [*{id(c): c for item in items for e in item.evidence for c in e.witnesses}.values()]
    numbers = {id(c): number for number, c in enumerate(used)}
    rows = [
        {
            "set": item.set_id,
            "language": item.language,
            "gloss": item.gloss,
            "predicted": item.predicted,
            "attested": item.attested,
            "wrong": to_word(item.predicted)
            != (item.form.sounds if item.form else to_word(item.attested)),
            "offending": _place(item.offending, item.attested, item.form),
            "value": None if item.value is None else round(item.value, 4),
            "shares": [round(share, 2) for share in item.shares],
            "notes": item.notes,
            "form": item.form_id,
            "where": readable(item.where),
            "cause": item.cause,
            "witnesses": item.witnesses,
            "whole": item.whole_words,
            "alternatives": [[a.segments, round(a.probability, 3)] for a in item.alternatives],
            "columns": [
                [
                    column.sound,
                    _place(column.position, item.attested, item.form)
                    if kind == "audit"
                    else _place(column.position, item.predicted),
                    [numbers[id(c)] for c in column.witnesses],
                    column.aside,
                ]
                for column in item.evidence
            ],
        }
        for item in items
    ]
    lists = {cases: n for n, cases in enumerate(dict.fromkeys(c.cases for c in used))}
    correspondences = [
        [c.language, c.sound, c.context, c.count, c.total, c.outcome, lists[c.cases]] for c in used
    ]
    keys = {key for cases in lists for key, _ in cases.listed}
    sets = _cited(keys, corpus) if corpus else []
    sounds = {c.sound for c in used} | {x for *_, words in sets for _, word in words for x in word}
    for item in items:
        sounds.update(item.predicted, item.attested, (column.sound for column in item.evidence))
    return {
        "kind": kind,
        "rows": rows,
        "correspondences": correspondences,
        "cases": [[[sound, *own] for sound, own in cases.by_outcome.items()] for cases in lists],
        "sets": sets,
        "names": [*corpus.language_names.items()] if corpus else [],
        "protos": [*filter(corpus.is_reconstructed, corpus.languages)] if corpus else [],
        "colours": [[sound, _colour(sound)] for sound in sorted(sounds)],
    }


def report(
    kind: Literal["predict", "evaluate", "audit"],
    dataset: str,
    items: Sequence[Item],
    cited: Corpus | None = None,
    tables: Sequence[Table] = (),
    figures: Mapping[str, bytes] | None = None,
    total: int = 0,
    lead: str = "",
    caveat: str = "",
) -> bytes:
    """A page of words with their evidence, which may be the first of a greater `total`.

    `cited` has the sets that the evidence names. `figures` are SVG files by description.
    """
    images = {text: base64.b64encode(svg).decode() for text, svg in (figures or {}).items()}
    return render(
        "report.html",
        caveat,
        kind=kind,
        dataset=readable(dataset),
        data=_data(items, kind, cited),
        tables=tables,
        images=images,
        total=total,
        lead=lead,
    )
