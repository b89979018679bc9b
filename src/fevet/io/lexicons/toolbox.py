"""Dictionaries in Toolbox's standard format, with the markers of MDF."""

import re
from collections.abc import Iterator
from pathlib import Path

from clldutils.sfm import marker_split

from fevet.errors import FevetError
from fevet.io.lexicons.entries import DictionaryEntry

_MEANINGS = ("\\ge", "\\de", "\\gn", "\\dn", "\\gr", "\\dr", "\\re")
#: A subentry is an entry of its own.
_START = re.compile(r"^(?=\\(?:lx|se)(?:\s|$))", re.MULTILINE)


def entries(text: str, path: Path) -> Iterator[DictionaryEntry]:
    header, *records = _START.split(re.sub(r"\r\n?", "\n", text))
    if not records:
        raise FevetError(
            f"{path} has no record that starts with \\lx. Give the headwords that marker."
        )
    line = header.count("\n") + 1
    for record in records:
        entry = DictionaryEntry(
            f"{path}, line {line}", "", spelled=["\\lx", "\\se"], phonetic=["\\ph"]
        )
        entry.variants, entry.meanings = ["\\va"], list(_MEANINGS)
        for marker, value in marker_split(record):
            entry.add(
                f"\\{marker}", value.replace("_", " ") if f"\\{marker}" in _MEANINGS else value
            )
        name = (
            entry.fields.get(entry.first(entry.spelled), [])[:1] + entry.fields.get("\\hm", [])[:1]
        )
        entry.id, line = "_".join(name), line + record.count("\n")
        yield entry
