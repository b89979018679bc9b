"""Dictionaries in LIFT, as FLEx and WeSay export them."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from fevet.errors import FevetError
from fevet.io.lexicons.entries import DictionaryEntry

_BOUND = ("fix", "clitic")


def _add(entry: DictionaryEntry, kind: str, forms: list[Element]) -> list[str]:
    """The names of the fields, such as `gloss:en`."""
    for form in forms:
        text = "".join(part for own in form.findall("text") for part in own.itertext())
        entry.add(f"{kind}:{form.get('lang', '')}", text)
    return [name for name in entry.fields if name.startswith(f"{kind}:") and "audio" not in name]


def _entry(element: Element, where: str, number: int) -> DictionaryEntry:
    id_ = element.get("id") or element.get("guid") or str(number)
    entry = DictionaryEntry(f"{where}, entry {id_}", id_)
    kinds = (x.get("value", "") for x in element.findall("trait[@name='morph-type']"))
    entry.affix = any(kind.endswith(_BOUND) for kind in kinds)
    units, citations, spoken, variants = (
        _add(entry, kind, element.findall(f"{kind}/form"))
        for kind in ("lexical-unit", "citation", "pronunciation", "variant")
    )
    entry.phonetic = [name for name in units + citations if "fonipa" in name] + spoken
    entry.spelled = [name for name in units + citations if "fonipa" not in name]
    entry.variants = [name for name in variants if "fonipa" not in name][:1] or variants[:1]
    senses = [
        own
        for sense in element.findall("sense")
        for own in sense.iter()
        if own.tag.endswith("sense")
    ]
    meanings = _add(entry, "gloss", [x for own in senses for x in own.findall("gloss")])
    meanings += _add(
        entry, "definition", [x for own in senses for x in own.findall("definition/form")]
    )
    entry.meanings = sorted(meanings, key=lambda name: not name.endswith(":en"))
    return entry


def entries(text: str, path: Path) -> Iterator[DictionaryEntry]:
    """Nothing that the file points to is fetched, and a file that declares entities is refused."""
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(text)
    except DefusedXmlException:
        raise FevetError(
            f"{path} declares XML entities, which LIFT has not. Export it again."
        ) from None
    except ParseError as error:
        raise FevetError(f"{path} is not well-formed XML ({error}). Export it again.") from None
    if root.tag != "lift":
        raise FevetError(f"{path} is XML, but not LIFT. In FLEx, export the lexicon as LIFT.")
    for number, element in enumerate(root.findall("entry"), 1):
        if not element.get("dateDeleted"):
            yield _entry(element, str(path), number)
