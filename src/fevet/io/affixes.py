"""The table of affixes that a linguist corrects, or types."""

import logging
import re
from pathlib import Path

from fevet.corpus.affixes import KINDS, PREFIX, REDUPLICATION, SUFFIX, Affix
from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, counted, listing
from fevet.io.flat import read_table
from fevet.io.text import check_intact, tidy_id
from fevet.io.typed import Typist
from fevet.options.reading import Reading
from fevet.phonology.notation import to_word

log = logging.getLogger("fevet")
COLUMNS = ("Language_ID", "Kind", "Affix", "Count", "Examples")
_HYPHENS = "-‐‑–—−=+"
_EVERYONE = ("*", "all")


def _kind(named: str, cell: str, where: str) -> str:
    """By its column, or by the side of its hyphen. The two must not disagree."""
    named = named.lower().removesuffix("es").removesuffix("s")
    before, after = cell[:1] in _HYPHENS, cell[-1:] in _HYPHENS
    if named == REDUPLICATION or cell.strip(_HYPHENS + "~") == "RED":
        return REDUPLICATION
    shown = SUFFIX if before > after else PREFIX if after > before else ""
    if (before and after) or (named or shown) not in KINDS or shown not in ("", named or shown):
        raise FevetError(
            f"{where}: it is unclear what '{cell}' is. Write a prefix as na- and a suffix as -ti, "
            f"or one of {listing(KINDS)} under Kind."
        )
    return named or shown


def read_affixes(path: Path, corpus: Corpus, reading: Reading) -> frozenset[Affix]:
    tables = (read_table(path, (name, "Affix")) for name in ("Language_ID", "Language", "Doculect"))
    if (rows := next((rows for rows in tables if rows is not None), None)) is None:
        raise FevetError(
            f"{path} lacks the columns Language_ID and Affix. fevet.affixes --table writes them."
        )
    typist, found = Typist(corpus, reading), set[Affix]()
    for where, row in rows:
        check_intact(cell := row["AFFIX"], where)
        if not cell and row.get("KIND", "").lower() != REDUPLICATION:
            continue
        name = tidy_id(row.get("LANGUAGE_ID") or row.get("LANGUAGE") or row.get("DOCULECT", ""))
        try:
            everyone = name.lower() in _EVERYONE and not corpus.named(name)
            languages = corpus.languages if everyone else [corpus.language(name)]
        except FevetError as error:
            raise FevetError(f"{where}: {error} Write * for all languages.") from None
        for text in re.split(r"\s*[,;~]\s*|\s+/\s+|(?<=-)/|/(?=-)", cell.strip("~")):
            kind = _kind(row.get("KIND", ""), text, where)
            for id_ in languages:
                words = typist.words(text.strip(_HYPHENS + " "), id_, where)
                if kind == REDUPLICATION:
                    found.add(Affix(id_, kind))
                elif not words:
                    raise FevetError(f"{where}: '{text}' has no sound. Delete the row.")
                else:
                    found.update(Affix(id_, kind, to_word(word.tokens)) for word in words)
    log.info("%s declares %s, and no others are sought.", path.name, counted(len(found), "affix"))
    return frozenset(found)
