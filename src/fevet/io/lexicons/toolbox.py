"""Dictionaries in Toolbox's standard format, with the markers of MDF."""

import re
from collections.abc import Iterator
from pathlib import Path

from clldutils.sfm import marker_split

from fevet.errors import FevetError
from fevet.io.lexicons.entries import DictionaryEntry, Roles, fields_of, first_text

_ROLES = Roles(
    spelling=("\\lx", "\\se"),
    phonetic=("\\ph",),
    citation=("\\lc",),
    meaning=("\\ge", "\\de", "\\gn", "\\dn", "\\gr", "\\dr", "\\re"),
)
_VARIANT, _MAIN_ENTRY, _HOMOGRAPH = "\\va", "\\mn", "\\hm"
#: A subentry is an entry of its own.
_START = re.compile(r"^(?=\\(?:lx|se)(?:\s|$))", re.MULTILINE)


def _entry(record: str, where: str) -> DictionaryEntry:
    texts: list[tuple[str, str]] = []
    senses: list[list[tuple[str, str]]] = [[]]
    for marker, value in marker_split(record):
        name = f"\\{marker}"
        # A sense starts at its number, or at a further part of speech.
        if name == "\\sn" or (name == "\\ps" and name in dict(texts)):
            senses.append([])
        (senses[-1] if name in _ROLES.meaning else texts).append((name, value))
    fields = fields_of(texts)
    headword = first_text(fields, [*_ROLES.citation, *_ROLES.spelling])
    id_ = "_".join([headword, *fields.get(_HOMOGRAPH, ())])
    entry = DictionaryEntry(where, id_, _ROLES, fields=fields)
    entry.part_of_speech = first_text(fields, ["\\ps"])
    for sense in senses:
        spaced = ((name, value.replace("_", " ")) for name, value in sense)
        entry.senses.append(fields_of(spaced, prose=True))
    return entry


def _reference(headword: str) -> str:
    """A cross-reference may write its homograph number as in `nara2`, `nara_2` or `nara 2`."""
    return re.sub(r"[_ ](?=\d+$)", "", headword).strip("-=")


def _link_variants(entries: list[DictionaryEntry]) -> None:
    by_reference: dict[str, DictionaryEntry] = {}
    for entry in entries:
        number = first_text(entry.fields, [_HOMOGRAPH])
        for names in (_ROLES.spelling, _ROLES.citation):
            headword = first_text(entry.fields, names).strip("-=")
            if headword and _MAIN_ENTRY not in entry.fields:
                by_reference.setdefault(headword + number, entry)
                by_reference.setdefault(headword, entry)
    for entry in entries:
        entry.main = by_reference.get(_reference(first_text(entry.fields, [_MAIN_ENTRY])))


def entries(text: str, path: Path) -> Iterator[DictionaryEntry]:
    header, *records = _START.split(re.sub(r"\r\n?", "\n", text))
    if not records:
        raise FevetError(
            f"{path} is a Toolbox database in which no record starts with \\lx. Give the "
            "headwords that marker."
        )
    found, line = [], header.count("\n") + 1
    for record in records:
        found.append(_entry(record, f"{path}, line {line}"))
        line += record.count("\n")
    _link_variants(found)
    for entry in found:
        yield entry
        for form in entry.fields.get(_VARIANT, ()):
            yield entry.variant(Roles(spelling=[_VARIANT]), {_VARIANT: [form]})
