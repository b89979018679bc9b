"""The result of `fevet.audit`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import overload

from fevet.corpus.predictions import shown
from fevet.models.predictor import Predictor
from fevet.options.commands import AuditOptions
from fevet.report.items import Item
from fevet.report.page import report
from fevet.report.result import ROWS_SHOWN, Reported
from fevet.report.tables import Table
from fevet.tasks.audit.explaining import explained
from fevet.tasks.audit.judging import Finding
from fevet.tasks.setup.job import Job

_HEADER = (
    "Form_ID",
    "Cognateset_ID",
    "Language_ID",
    "Gloss",
    "Segments",
    "Suspicion",
    "Cause",
    "Expected",
    "Sound",
    "Correspondence",
)


@dataclass(frozen=True)
class Suspect:
    """A form of the dataset, beside the word that its cognates lead one to expect."""

    form_id: str = field(repr=False)
    cognateset_id: str
    language: str
    gloss: str = field(repr=False)
    segments: tuple[str, ...]
    #: A score that orders the forms. It is no probability.
    suspicion: float
    #: "one sound" or "whole word". This and `sound` are empty if the form fits.
    cause: str = field(repr=False)
    expected: tuple[str, ...]
    #: The segment that fits worst, and the correspondence that it goes against.
    sound: str = field(repr=False)
    correspondence: str = field(repr=False)


def _suspect(finding: Finding, item: Item) -> Suspect:
    cause = "one sound" if finding.slip > finding.stranger else "whole word"
    return Suspect(
        finding.form.id,
        item.set_id,
        item.language,
        item.gloss,
        tuple(item.attested),
        finding.suspicion,
        "" if finding.fits else cause,
        tuple(item.predicted),
        item.attested[item.offending]
        if item.offending is not None
        else ""
        if finding.fits
        else "∅",
        "".join(item.notes),
    )


class Audit(Reported, Sequence[Suspect]):
    """Every form that has witnesses, the most suspect first. Each is explained when asked for."""

    _options = AuditOptions

    def __init__(self, findings: Sequence[Finding], explainer: Predictor, job: Job) -> None:
        self._explainer = explainer
        self._findings, self._corpus, self._inputs = findings, job.corpus, job.inputs
        self._items: dict[int, Item] = {}

    def _explained(self, numbers: range) -> list[Item]:
        if new := [i for i in numbers if i not in self._items]:
            items = explained([self._findings[i] for i in new], self._explainer, self._corpus)
            self._items.update(zip(new, items, strict=True))
        return [self._items[i] for i in numbers]

    def __len__(self) -> int:
        return len(self._findings)

    @overload
    def __getitem__(self, index: int) -> Suspect: ...
    @overload
    def __getitem__(self, index: slice) -> list[Suspect]: ...
    def __getitem__(self, index: int | slice) -> Suspect | list[Suspect]:
        numbers = range(len(self))[index]
        if isinstance(numbers, int):
            return self[numbers : numbers + 1][0]
        return list(map(_suspect, (self._findings[i] for i in numbers), self._explained(numbers)))

    def __iter__(self) -> Iterator[Suspect]:
        return iter(self[:])

    def render(self, style: str = "pipe", top: int | None = ROWS_SHOWN) -> str:
        """The `top` worst forms as a table, or with None all."""
        return self._table(top, stars=style not in ("tsv", "csv")).render(style)

    def _file(self, option: str, path: Path) -> bytes:
        if option == "table":
            return self._table(None, stars=False).file(path)
        return report("audit", self._corpus.name, self._explained(range(len(self))), self._corpus)

    def _table(self, top: int | None, stars: bool = True) -> Table:
        rows = [
            (
                s.form_id,
                s.cognateset_id,
                s.language,
                s.gloss,
                "*" * (stars and self._corpus.is_reconstructed(s.language)) + " ".join(s.segments),
                s.suspicion,
                s.cause,
                shown(s.expected),
                s.sound,
                s.correspondence,
            )
            for s in self[:top]
        ]
        return Table("audit", "The worst-fitting forms", _HEADER, rows)

    def _tables(self) -> list[Table]:
        return [self._table(ROWS_SHOWN)]

    @property
    def summary(self) -> str:
        return f"{len(self)} forms of {self._corpus.name}, the most suspect first"
