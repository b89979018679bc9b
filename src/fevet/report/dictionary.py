"""An etymological dictionary, as LaTeX or as a page."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fevet.report.latex import escaped, tabular, whole_document
from fevet.report.page import render
from fevet.report.tables import Table

NOTES = {
    "Inventory": "Each proto-sound, with the number of times that the proto-forms have it.",
    "Correspondences": "Each recurring pattern, with its notable reflexes and their counts. ∅ is a "
    "loss, and a context in brackets says where most of a pattern's cases stand.",
    "Dictionary": "Brackets hold affixes and other material that is not compared. Where the laws "
    "do not give a reflex, the form that they would give follows.",
}


class Cognate(NamedTuple):
    language: str
    word: str
    #: Empty if it is the entry's own.
    gloss: str


class Expected(NamedTuple):
    """The word that the laws give for a language, where its reflex is irregular."""

    language: str
    word: str
    #: The irregular reflex, if the language has several.
    instead_of: str

    @property
    def text(self) -> str:
        return f"{self.language} *{self.word}" + (self.instead_of and f" for {self.instead_of}")


class Etymology(NamedTuple):
    #: With its star, unless it is attested.
    word: str
    gloss: str
    set_id: str
    #: Whether the form is fevet's.
    draft: bool
    one_branch: bool
    reflexes: Sequence[Cognate]
    expected: Sequence[Expected]

    @property
    def headword(self) -> str:
        return f"{self.word}°" if self.draft else self.word


class EtymologicalDictionary(NamedTuple):
    title: str
    lead: str
    charts: Sequence[Table]
    correspondences: Table
    #: What the laws claim, and each daughter's.
    caveat: str
    laws: Sequence[Table]
    entries: Sequence[Etymology]
    #: Each gloss with the numbers of its entries.
    meanings: Sequence[tuple[str, Sequence[int]]]

    def file(self, path: Path) -> bytes:
        if path.suffix.lower() == ".tex":
            return whole_document(self.title, self.lead, list(self._latex()), landscape=False)
        return render("dictionary.html", book=self, notes=NOTES)

    def _latex(self) -> Iterator[str]:
        for name, note, tables in (
            ("Inventory", NOTES["Inventory"], self.charts),
            ("Correspondences", NOTES["Correspondences"], [self.correspondences]),
            ("Sound laws", self.caveat, self.laws),
        ):
            yield from (rf"\subsection*{{{name}}}", escaped(note), "")
            for table in tables:
                yield rf"\subsubsection*{{{escaped(table.title)}}}" if table.title else ""
                yield from (r"{\small", *tabular([list(table.header), *table.cells()], 100), "}")
        yield from (
            r"\subsection*{Dictionary}",
            escaped(NOTES["Dictionary"]),
            r"\begin{multicols}{2}\raggedright",
        )
        yield from (_entry(number, entry) for number, entry in enumerate(self.entries, 1))
        yield r"\end{multicols}"
        if self.meanings:
            yield from (
                r"\subsection*{Index by meaning}",
                r"\begin{multicols}{3}\raggedright\small",
            )
            for gloss, numbers in self.meanings:
                cited = (f"{escaped(self.entries[n - 1].headword)}~({n})" for n in numbers)
                yield rf"\hangindent=1em {escaped(gloss)}: {', '.join(cited)}\par"
            yield r"\end{multicols}"


def _gloss(text: str) -> str:
    return f" ‘{escaped(text)}’" if text else ""


def _entry(number: int, entry: Etymology) -> str:
    reflexes = (
        rf"{escaped(x.language)} \textit{{{escaped(x.word)}}}{_gloss(x.gloss)}"
        for x in entry.reflexes
    )
    expected = ", ".join(escaped(x.text) for x in entry.expected)
    notes = [f"Irregular; expected {expected}."] if expected else []
    notes += ["It rests on one branch."] if entry.one_branch else []
    return (
        rf"\hangindent=1em {number}.~\textbf{{{escaped(entry.headword)}}}{_gloss(entry.gloss)} "
        rf"{{\small (set~{escaped(entry.set_id)})}}: {'; '.join(reflexes)}. "
        rf"{{\small {' '.join(notes)}}}\par\smallskip"
    )
