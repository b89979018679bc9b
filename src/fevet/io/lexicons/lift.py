"""Dictionaries in LIFT, as FLEx and WeSay export them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from xml.etree.ElementTree import Element, ParseError

import regex

from fevet.errors import FevetError
from fevet.io.lexicons.entries import DictionaryEntry, Fields, Roles, fields_of
from fevet.phonology.notation import normalise

_AFFIX_TYPES = ("fix", "clitic")
_IPA_SYSTEM = re.compile(r"(?i)\b(fon)?ipa\b")
_PHONETIC_SYSTEM = re.compile(r"(?i)\b(phon)?etic\b")
_WORD_FORMS = ("lexical-unit", "citation", "pronunciation", "variant")
#: So many words of each writing system are compared with the language's.
_SAMPLE = 500
#: Sorts the names of fields by their writing systems, with the best first.
Preference = Callable[[str], tuple[bool, float, float]]


def _texts(kind: str, forms: Sequence[Element]) -> Iterator[tuple[str, str]]:
    """Each form's text under a name such as `gloss:en`. Recordings are left out."""
    for form in forms:
        system = form.get("lang", "")
        if "audio" not in system:
            parts = (part for text in form.findall("text") for part in text.itertext())
            yield f"{kind}:{system}", "".join(parts)


def _preference(root: Element, known_words: Collection[str]) -> Preference:
    """Phonemic before phonetic, then the system most like the language's words, then Latin."""
    known_pairs = {pair for word in known_words for pair in pairwise(word)}
    words = defaultdict(list)
    for kind in _WORD_FORMS:
        for name, text in _texts(kind, root.findall(f"entry/{kind}/form")):
            words[name.partition(":")[2]].append(text)
    ranks = {}
    for system, texts in words.items():
        sample = [normalise(text.lower()) for text in texts[:: len(texts) // _SAMPLE + 1]]
        fit = fmean([pair in known_pairs for word in sample for pair in pairwise(word)] or [0])
        latin = fmean(bool(regex.search(r"\p{Latin}", word)) for word in sample)
        ranks[system] = bool(_PHONETIC_SYSTEM.search(system)), -fit, -latin
    return lambda name: ranks.get(name.partition(":")[2], (True, 0, 0))


def _roles(fields: Fields, preference: Preference) -> Roles:
    names = sorted(fields, key=preference)
    spoken = [name for name in names if name.startswith("pronunciation:")]
    ipa = [name for name in names if _IPA_SYSTEM.search(name) and name not in spoken]
    # The lexical unit comes before the citation form, and both before the pronunciation.
    ipa.sort(key=lambda name: name.startswith("citation:"))
    phonetic = sorted(ipa + spoken, key=lambda name: bool(_PHONETIC_SYSTEM.search(name)))
    spelled = [name for name in names if name not in phonetic]
    citation = [name for name in spelled if name.startswith("citation:")]
    return Roles([name for name in spelled if name not in citation], phonetic, citation)


def _forms(element: Element, *kinds: str) -> Fields:
    return fields_of(
        text for kind in kinds for text in _texts(kind, element.findall(f"{kind}/form"))
    )


def _senses(element: Element) -> list[Element]:
    parts = (part for sense in element.findall("sense") for part in sense.iter())
    return [part for part in parts if part.tag in ("sense", "subsense")]


def _entry(element: Element, where: str, number: int, preference: Preference) -> DictionaryEntry:
    id_ = element.get("id") or element.get("guid") or str(number)
    fields = _forms(element, "lexical-unit", "citation", "pronunciation")
    senses = []
    for sense in _senses(element):
        glosses = _texts("gloss", sense.findall("gloss"))
        definitions = _texts("definition", sense.findall("definition/form"))
        senses.append(fields_of([*glosses, *definitions], prose=True))
    meanings = sorted(
        dict.fromkeys(name for sense in senses for name in sense),
        key=lambda name: (not name.endswith(":en"), not name.startswith("gloss:")),
    )
    roles = _roles(fields, preference)._replace(meaning=meanings)
    entry = DictionaryEntry(f"{where}, entry {id_}", id_, roles, fields=fields, senses=senses)
    for trait in element.findall("trait[@name='morph-type']"):
        entry.affix = trait.get("value", "").endswith(_AFFIX_TYPES)
    for info in element.findall("sense/grammatical-info")[:1]:
        entry.part_of_speech = info.get("value", "")
    return entry


def _main_reference(element: Element) -> str:
    """What a variant entry points to. A compound points to its parts in the same way."""
    for relation in element.findall("relation[@type='_component-lexeme']"):
        is_variant = relation.find("trait[@name='variant-type']") is not None
        if is_variant or relation.find("trait[@name='complex-form-type']") is None:
            return relation.get("ref", "")
    return ""


def _parsed(text: str, path: Path) -> Element:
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
    return root


def entries(text: str, path: Path, known_words: Collection[str]) -> Iterator[DictionaryEntry]:
    """The language's `known_words` show which of several writing systems to read."""
    root = _parsed(text, path)
    preference = _preference(root, known_words)
    found = {
        element: _entry(element, str(path), number, preference)
        for number, element in enumerate(root.findall("entry"), 1)
        if not element.get("dateDeleted")
    }
    by_reference = {
        part.get(attribute): entry
        for element, entry in found.items()
        for part in (element, *_senses(element))
        for attribute in ("id", "guid")
        if part.get(attribute)
    }
    for element, entry in found.items():
        entry.main = by_reference.get(_main_reference(element))
        yield entry
        for variant in element.findall("variant"):
            fields = fields_of(_texts("variant", variant.findall("form")))
            fields |= _forms(variant, "pronunciation")
            yield entry.variant(_roles(fields, preference), fields)
