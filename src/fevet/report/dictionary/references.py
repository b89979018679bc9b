"""The project's bibliography, and the short signs by which the entries cite it."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from pycldf.sources import Source, Sources
from pylatexenc.latex2text import LatexNodes2Text
from simplepybtex.exceptions import PybtexError

from fevet.project.schema import BIBLIOGRAPHY
from fevet.report.dictionary.words import alphabetical
from fevet.report.printing.document import NO_BREAK_SPACE, Block, Item, Span

log = logging.getLogger("fevet")
#: These fields are addresses, in which no sign is LaTeX.
_VERBATIM = ("doi", "url")


def _decoded(source: Source) -> Source:
    """A record with its LaTeX turned into letters. Many files leave % and & unescaped."""
    decoder = LatexNodes2Text()
    for name, value in source.items():
        if name not in (*_VERBATIM, "author", "editor"):
            source[name] = decoder.latex_to_text(re.sub(r"(?<!\\)([%&$#])", r"\\\1", value))
    for name in source.keys() & {"author", "editor"}:  # Braces hold an institution's name together.
        source[name] = LatexNodes2Text(keep_braced_groups=True).latex_to_text(source[name])
    if "year" not in source and "date" in source:
        source["year"] = source["date"][:4]
    return source


def _records(bibliography: str) -> list[Source]:
    sources = Sources()
    try:
        sources.add(bibliography)
    except (PybtexError, ValueError) as error:
        log.warning(
            "%s cannot be read (%s), so the dictionary cites its keys and has no references. "
            "Mend that record.",
            *(BIBLIOGRAPHY, error),
        )
    return list(sources)


def _citations(cell: str) -> Iterator[tuple[str, str]]:
    """The key and the pages of each reference. Any other text is a key without pages."""
    for reference in filter(str.strip, re.split(r";(?![^\[]*\])", cell)):
        with_pages = re.fullmatch(r"(.+?)\s*\[(.*)\]", reference.strip())
        yield (with_pages[1], with_pages[2]) if with_pages else (reference.strip(), "")


def _siglum(source: Source) -> str:
    """The initials of up to three authors, and the year's last digits, as in BH09."""
    people = list(Source.persons(source.get("author") or source.get("editor", "")))
    names = [" ".join(x.last_names) for x in people[:3]] or [source.get("title") or source.id]
    initials = (letter for name in names for letter in re.findall(r"[^\W\d_]", name)[:1])
    year = "".join(re.findall(r"\d\d(\d\d)", source.get("year", ""))[:1])
    return "".join(initials).upper() + year or source.id


class References:
    """The records that some `cells` of sources cite, or that the linguist's `notes` name."""

    def __init__(self, bibliography: str, cells: Iterable[str], notes: str) -> None:
        cited = {key.casefold() for cell in cells for key, _ in _citations(cell)}

        def is_used(source: Source) -> bool:
            names = source.id, _decoded(source).refkey(None).split()[0]
            mentions = (re.search(rf"\b{re.escape(name)}\b", notes) for name in names)
            return source.id.casefold() in cited or any(mentions)

        used = list(filter(is_used, _records(bibliography)))
        by_siglum = defaultdict(list)
        for source in sorted(used, key=lambda source: alphabetical(source.text())):
            by_siglum[_siglum(source)].append(source)
        self._sources = {
            siglum + ("" if len(sources) == 1 else _suffix(i)): source
            for siglum, sources in sorted(by_siglum.items())
            for i, source in enumerate(sources)
        }
        self._sigla = {source.id.casefold(): siglum for siglum, source in self._sources.items()}

    def __bool__(self) -> bool:
        return bool(self._sources)

    def short(self, cell: str) -> str:
        """As in `P95: 38`. What the bibliography lacks stays as it is written."""
        references = ((self._sigla.get(key.casefold(), key), x) for key, x in _citations(cell))
        return "; ".join(f":{NO_BREAK_SPACE}".join(filter(None, parts)) for parts in references)

    def works(self, cells: Iterable[str]) -> list[str]:
        """The works that some cells cite, as in `Parker 1995 (P95)`."""
        keys = dict.fromkeys(key for cell in cells for key, _ in _citations(cell))
        sigla = ((key, self._sigla.get(key.casefold())) for key in keys)
        return sorted(f"{self._sources[x].refkey(None)} ({x})" if x else key for key, x in sigla)

    def blocks(self) -> Iterator[Block]:
        for siglum, source in self._sources.items():
            reference = re.sub("[{}]", "", source.text())
            addresses = (source.get(name, "") for name in _VERBATIM)
            address = next(filter(None, addresses), "")
            ending = "" if address in reference else f" {address}"
            yield Item([Span("bold", siglum), " ", reference, ending])


def _suffix(number: int) -> str:
    """The letter that tells apart the works of one siglum, and after z their number."""
    return chr(ord("a") + number) if number < 26 else f"-{number + 1}"
