"""A dictionary's entries, whatever its format, and which of their fields are taken."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fevet.errors import FevetError, listing, suggestion
from fevet.io.lexicons.headwords import without_styles
from fevet.io.text import header_key, tidy

log = logging.getLogger("fevet")
#: Texts by the name of their field, such as `\ge` or `gloss:en`.
Fields = dict[str, list[str]]

_HYPHENS = "-=‑‐–"
_AFFIX_CLASS = re.compile(r"(?i)fix|clitic|(?<![a-z])(aff?|afx|suff?|sfx|pref|pfx|cl|encl)\b")
_WORD_CLASS = re.compile(r"(?i)\b(n|v[a-z]{0,3}|adj\d?|adv|num|noun|nom|verb\w*|root|stem)\b")
#: Glosses such as `PL`, `3sg.poss`, `[past]`, `plural marker` and `his`.
_GRAMMATICAL_GLOSS = re.compile(
    r"[A-Z\d.:/]{2,}$|[$\[]|\d\.?(?i:[sdp])|(?i:.*(fix|clitic|marker|plural|tense|possessive)\b"
    r"|(my|your|his|her|its|our|their|past|future)\b)"
)


class Listed(NamedTuple):
    """A word as a lexicon lists it."""

    where: str
    id: str
    language: str
    segments: str
    form: str
    gloss: str
    #: How the dictionary cites it, if `form` is another field, and whether that one is IPA.
    headword: str = ""
    phonetic: bool = False


class Roles(NamedTuple):
    """The names of the fields that hold each kind of text, with the best first."""

    spelling: Sequence[str] = ()
    phonetic: Sequence[str] = ()
    #: A citation form replaces the spelling as the headword, as *naran* does the root *nara-*.
    citation: Sequence[str] = ()
    meaning: Sequence[str] = ()


@dataclass
class DictionaryEntry:
    where: str
    id: str
    roles: Roles
    language: str = ""
    fields: Fields = field(default_factory=dict)
    senses: list[Fields] = field(default_factory=list)
    part_of_speech: str = ""
    #: Whether it is an affix or a clitic, if the dictionary says so either way.
    affix: bool | None = None
    #: For a variant: the entry whose senses it has, unless it has its own.
    main: "DictionaryEntry | None" = None

    def variant(self, roles: Roles, fields: Fields) -> "DictionaryEntry":
        """A variant form that stands inside this entry."""
        return DictionaryEntry(self.where, self.id, roles, self.language, fields, main=self)


def fields_of(texts: Iterable[tuple[str, str]], prose: bool = False) -> Fields:
    """The (name, text) pairs that have a text. Meanings are `prose`, and words are not."""
    fields: Fields = {}
    for name, text in texts:
        if text := tidy(without_styles(text, prose)):
            fields.setdefault(name, []).append(text)
    return fields


def first_filled(fields: Fields, names: Iterable[str]) -> str:
    return next((name for name in names if name in fields), "")


def first_text(fields: Fields, names: Iterable[str]) -> str:
    name = first_filled(fields, names)
    return fields[name][0] if name else ""


def _chosen(name: str | None, entries: Sequence[DictionaryEntry], path: Path) -> list[str]:
    """`gloss` stands for `gloss:en` and `gloss:fr`, and so does `en` for all fields in English."""
    if not name:
        return []
    groups = (fields for entry in entries for fields in (entry.fields, *entry.senses))
    known = list(dict.fromkeys(known_name for fields in groups for known_name in fields))
    key = header_key(name.lstrip("\\"))
    found = [n for n in known if key in map(header_key, (n.lstrip("\\"), *n.split(":")))]
    if not found:
        raise FevetError(f"{path} has no field '{name}'. {suggestion(name, known)}")
    return found


def _meanings(entry: DictionaryEntry, chosen: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The name and the texts of the best field of each sense, or else of the entry itself."""
    for fields in entry.senses:
        name = first_filled(fields, chosen or entry.roles.meaning)
        yield from ((name, text) for text in fields.get(name, ()))
    if not any(first_filled(fields, chosen) for fields in entry.senses):
        name = first_filled(entry.fields, chosen)
        yield from ((name, text) for text in entry.fields.get(name, ()))


def _with_senses(entry: DictionaryEntry) -> DictionaryEntry:
    """The entry, or its main entry if it has no meaning itself."""
    return entry if not entry.main or any(_meanings(entry, ())) else entry.main


def _is_affix(entry: DictionaryEntry) -> bool:
    """A hyphen marks any bound form, so the part of speech or the gloss has to tell a root."""
    described, roles = _with_senses(entry), entry.roles
    for declared in (entry.affix, described.affix):
        if declared is not None:
            return declared
    forms = (
        first_text(each.fields, [*each.roles.spelling, *each.roles.phonetic])
        for each in (entry, described)
    )
    if all(form.strip(_HYPHENS) == form for form in forms):
        return False
    if _AFFIX_CLASS.search(described.part_of_speech):
        return True
    glosses = [text for _, text in _meanings(described, ())]
    if _WORD_CLASS.search(described.part_of_speech) or first_filled(entry.fields, roles.citation):
        return bool(glosses) and all(map(str.isupper, glosses))
    return all(map(_GRAMMATICAL_GLOSS.match, glosses))


def _searched_fields(entry: DictionaryEntry, chosen: Sequence[str]) -> list[str]:
    """The chosen field, or the phonetic one, or else the spelling and the citation form."""
    roles = entry.roles
    best = first_filled(entry.fields, chosen or roles.phonetic)
    if best or chosen:
        return [best] if best else []
    names = (first_filled(entry.fields, names) for names in (roles.spelling, roles.citation))
    return list(filter(None, names))


def _counted(fields: Mapping[str, int]) -> str:
    return listing(f"{name} ({count})" for name, count in Counter(fields).most_common())


def listed(
    entries: Iterable[DictionaryEntry], path: Path, column: str | None, gloss: str | None
) -> tuple[list[Listed], str]:
    """A row for each word and variant, and a description of the fields that they came from."""
    entries, rows, affixes = list(entries), list[Listed](), list[str]()
    word_fields, gloss_fields = (_chosen(name, entries, path) for name in (column, gloss))
    words_from, glosses_from, unread = Counter[str](), Counter[str](), dict[str, None]()
    for entry in entries:
        roles = entry.roles
        for sense in entry.senses if word_fields else ():  # The user may choose any field.
            entry.fields = sense | entry.fields
        names = _searched_fields(entry, word_fields)
        if not names:
            continue
        headword = first_text(entry.fields, [*roles.citation, *roles.spelling, *names])
        if _is_affix(entry):
            affixes.append(headword)
            continue
        meanings = list(_meanings(_with_senses(entry), gloss_fields))
        glosses_from.update({name for name, _ in meanings})
        glosses = "; ".join(dict.fromkeys(text for _, text in meanings))
        unread |= {
            name: None for name in (*roles.phonetic, *roles.spelling) if name in entry.fields
        }
        texts = ((name, text) for name in names for text in entry.fields[name])
        for name, form in {text.strip(_HYPHENS): (name, text) for name, text in texts}.values():
            words_from[name] += 1
            phonetic = name in roles.phonetic
            rows.append(
                Listed(entry.where, entry.id, entry.language, "", form, glosses, headword, phonetic)
            )
    if affixes:
        log.info(
            "Left out %d entries for affixes and clitics: %s.", len(affixes), listing(affixes, 5)
        )
    others = listing(name for name in unread if name not in words_from)
    return rows, (
        f"{_counted(words_from)}, with glosses from {_counted(glosses_from) or 'no field'}. "
        "--lexicon-column and --lexicon-gloss choose other fields"
        + (f", such as {others}" if others else "")
    )
