"""The indexes by meaning, and by each language's words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fevet.report.dictionary.articles import link, linked_headword
from fevet.report.dictionary.entries import Entry
from fevet.report.dictionary.languages import Languages
from fevet.report.dictionary.words import alphabetical
from fevet.report.printing.document import (
    Block,
    Heading,
    Index,
    Item,
    Span,
    joined,
)

_PARTICLE = re.compile(r"^(to|the|an?) (?=\S)")


def _senses(meaning: str) -> list[str]:
    """A meaning as a whole, and each further sense that it lists outside brackets.

    >>> _senses("hand, arm (upper, lower)")
    ['hand, arm (upper, lower)', 'arm (upper, lower)']
    """
    _, *others = map(str.strip, re.split(r"[,;](?![^(]*\))", meaning))
    return list(filter(None, [meaning, *others]))


def by_meaning(entries: Sequence[Entry]) -> Iterator[Block]:
    """It has the meanings of the reflexes too."""
    found: dict[str, dict[int, Entry]] = defaultdict(dict)
    for entry in entries:
        meanings = {entry.gloss, *(meaning for x in entry.reflexes for meaning in x.meanings)}
        for sense in (sense for meaning in meanings for sense in _senses(meaning)):
            found[sense][entry.number] = entry
    if found:
        senses = sorted(found, key=lambda sense: (alphabetical(_PARTICLE.sub("", sense)), sense))
        yield Heading(1, "Index by meaning")
        yield Index(
            [Item([x, ": ", joined(map(linked_headword, found[x].values()), ", ")]) for x in senses]
        )


def by_language(entries: Sequence[Entry], languages: Languages) -> Iterator[Block]:
    found: dict[str, dict[str, dict[int, Entry]]] = defaultdict(lambda: defaultdict(dict))
    for entry in entries:
        for reflex in entry.reflexes:
            found[reflex.language][reflex.word.spelling][entry.number] = entry
    blocks: list[Heading | Item] = []
    for language in sorted(found, key=lambda id_: alphabetical(languages.name(id_))):
        blocks.append(Heading(3, languages.name(language)))
        for word in sorted(found[language], key=alphabetical):
            numbers = joined(map(link, found[language][word].values()), ", ")
            blocks.append(Item([languages.star(language), Span("italic", word), " ", numbers]))
    if blocks:
        yield from (Heading(1, "Index of words"), Index(blocks))
