"""A dictionary's entries, whatever its format, and which of their fields are taken."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fevet.errors import FevetError, listing, suggestion
from fevet.io.text import header_key, tidy

log = logging.getLogger("fevet")


class Listed(NamedTuple):
    """A word as a lexicon lists it."""

    where: str
    id: str
    language: str
    segments: str
    form: str
    gloss: str
    #: How the dictionary spells it, if `form` is another field, and whether that one is IPA.
    headword: str = ""
    phonetic: bool = False


@dataclass
class DictionaryEntry:
    where: str
    id: str
    language: str = ""
    affix: bool = False
    #: Every field's texts, by its name.
    fields: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    #: The names of the fields that have its spelling, its sounds, its variants and its meanings.
    #: Of each kind the best comes first.
    spelled: list[str] = field(default_factory=list)
    phonetic: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    meanings: list[str] = field(default_factory=list)

    def add(self, name: str, text: str) -> None:
        if text := tidy(text):
            self.fields[name].append(text)

    def first(self, names: Iterable[str]) -> str:
        return next((name for name in names if name in self.fields), "")


def _chosen(name: str | None, entries: Iterable[DictionaryEntry], path: Path) -> list[str]:
    """`gloss` stands for `gloss:en` and `gloss:fr`, and so does `en` for all fields in English."""
    known = list(dict.fromkeys(own for entry in entries for own in entry.fields)) if name else []
    key = header_key((name or "").lstrip("\\"))
    found = [own for own in known if key in map(header_key, (own.lstrip("\\"), *own.split(":")))]
    if name and not found:
        raise FevetError(f"{path} has no field '{name}'. {suggestion(name, known)}")
    return found


def listed(
    entries: Iterable[DictionaryEntry], path: Path, column: str | None, gloss: str | None
) -> tuple[list[Listed], str]:
    """A row for each word and variant, and which fields they came from."""
    entries, rows, affixes = list(entries), list[Listed](), list[str]()
    forms, meanings = (_chosen(name, entries, path) for name in (column, gloss))
    taken, glossed = Counter[str](), Counter[str]()
    for entry in entries:
        spelled, name = (
            entry.first(entry.spelled),
            entry.first(forms or entry.phonetic + entry.spelled),
        )
        if not name:
            continue
        headword, meaning = (
            entry.fields[spelled or name][0],
            entry.first(meanings or entry.meanings),
        )
        if entry.affix or headword.strip("-=‑") != headword:
            affixes.append(headword)
            continue
        senses = "; ".join(dict.fromkeys(entry.fields.get(meaning, ())))
        about, glossed[meaning] = (entry.where, entry.id, entry.language, ""), glossed[meaning] + 1
        for own in (name, *(() if forms else filter(entry.fields.__contains__, entry.variants))):
            taken[own] += len(entry.fields[own])
            rows += (
                Listed(
                    *about, text, senses, headword if own == name else text, own in entry.phonetic
                )
                for text in entry.fields[own]
            )
    if affixes:
        log.info(
            "Left out %d entries for affixes and clitics: %s.", len(affixes), listing(affixes, 5)
        )
    del glossed[""]
    words, glosses = (
        listing(f"{x} ({n})" for x, n in own.most_common()) for own in (taken, glossed)
    )
    return rows, (
        f"{words}, with glosses from {glosses or 'no field'}. --lexicon-column and --lexicon-gloss "
        "choose other fields"
    )
