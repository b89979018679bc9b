"""Rendering reports. Data reaches the page as JSON, and its script writes it only as text."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import jinja2

from fevet import __version__
from fevet.correspondences.evidence import Correspondence
from fevet.errors import readable
from fevet.phonology.notation import normalise
from fevet.report.items import Item
from fevet.report.tables import Table
from fevet.util.quiet import import_lingpy

#: A page lists this many of the sets that support or contradict a correspondence.
_SETS_SHOWN = 12


def render(template: str, **values: Any) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fevet.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template(template).render(version=__version__, **values).encode()


def _colour(segment: str) -> str:
    """The colour of the sound's class in LingPy and EDICTOR."""
    lingpy = import_lingpy()
    sound = normalise(segment)
    colour = lingpy.sequence.sound_classes.token2class(sound, lingpy.rc("_color")) if sound else ""
    return colour if colour.startswith("#") else "#ffffff"


def _data(items: Sequence[Item], kind: str) -> dict[str, Any]:
    """Each distinct correspondence is stored once, and items refer to it by number."""
    numbers: dict[Correspondence, int] = {}
    rows = [
        {
            "set": item.set_id,
            "language": item.language,
            "gloss": item.gloss,
            "predicted": item.predicted,
            "attested": item.attested,
            "offending": item.offending,
            "value": None if item.value is None else round(item.value, 4),
            "shares": [round(share, 2) for share in item.shares],
            "notes": item.notes,
            "alternatives": [[a.segments, round(a.probability, 3)] for a in item.alternatives],
            "columns": [
                [
                    column.sound,
                    column.position,
                    [numbers.setdefault(c, len(numbers)) for c in column.witnesses],
                ]
                for column in item.evidence
            ],
        }
        for item in items
    ]
    sounds = {c.sound for c in numbers} | {
        sound
        for item in items
        for word in (item.predicted, item.attested, [column.sound for column in item.evidence])
        for sound in word
    }
    correspondences = [
        [
            c.language,
            c.sound,
            c.context,
            c.count,
            c.total,
            c.supporting[:_SETS_SHOWN],
            len(c.supporting),
            [f"{id_} ({sound})" for id_, sound in c.contradicting[:_SETS_SHOWN]],
            len(c.contradicting),
        ]
        for c in numbers
    ]
    colours = [[sound, _colour(sound)] for sound in sorted(sounds)]
    return {"kind": kind, "rows": rows, "correspondences": correspondences, "colours": colours}


def report(
    kind: Literal["predict", "evaluate", "audit"],
    dataset: str,
    items: Sequence[Item],
    tables: Sequence[Table] = (),
    figures: Mapping[str, bytes] | None = None,
) -> bytes:
    """`figures` are SVG files by description."""
    images = {text: base64.b64encode(svg).decode() for text, svg in (figures or {}).items()}
    return render(
        "report.html",
        kind=kind,
        dataset=readable(dataset),
        data=_data(items, kind),
        tables=tables,
        images=images,
    )
