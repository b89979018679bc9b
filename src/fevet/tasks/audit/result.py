"""The result of `fevet.audit`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import overload

from fevet.comparison.evidence import Claim, Evidence, evidence
from fevet.corpus.predictions import shown
from fevet.corpus.sets import Corpus, Form
from fevet.io.text import tidy_id
from fevet.options.commands import AuditOptions
from fevet.phonology.features import Sounds
from fevet.phonology.notation import normalise, to_word, unglue
from fevet.report.items import Item, whole_words
from fevet.report.page import report
from fevet.report.result import ROWS_SHOWN, Reported
from fevet.report.tables import Table
from fevet.tasks.audit.assessment import Assessment
from fevet.tasks.audit.layers import Layers
from fevet.tasks.audit.reasons import Reasons
from fevet.tasks.audit.settling import Checked, variants
from fevet.tasks.setup.job import Job
from fevet.util.progress import progress

#: A page shows at most this many forms, since each comes with all its witnesses and cited sets.
MAX_FORMS_ON_PAGE = 1000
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
    #: The whole word, as the source segments it.
    segments: tuple[str, ...]
    #: A score that orders the forms. It is no probability.
    suspicion: float
    #: "one sound", "whole word" or "layer". This and `sound` are empty if the form fits.
    cause: str = field(repr=False)
    expected: tuple[str, ...]
    #: The segment that fits worst, and the correspondence that it goes against.
    sound: str = field(repr=False)
    correspondence: str = field(repr=False)
    _position: int | None = field(default=None, repr=False)


def _compared_segments(form: Form, corpus: Corpus) -> list[str]:
    """A form's compared segments as the source spells them, whatever `--equivalent` says."""
    segments = [segment for segment in unglue(corpus.segments(form)) if normalise(segment)]
    return [segments[form.in_word(position)] for position in range(len(form.sounds))]


def checked_key(form: Form, corpus: Corpus) -> tuple[str, str, tuple[str, ...]]:
    """What a checked word is known by: its language, its gloss and its sounds."""
    sounds = to_word(_compared_segments(form, corpus))
    return form.language, tidy_id(corpus.gloss(form.concept)), sounds


class Audit(Reported, Sequence[Suspect]):
    """Every form that has witnesses, the most suspect first. Each is explained when asked for."""

    _options = AuditOptions

    def __init__(self, assessments: Sequence[Assessment], job: Job, checked: Checked) -> None:
        features = Sounds(job.runtime.clts)
        self._assessments, self._checked = list[Assessment](), list[Assessment]()
        for assessment in assessments:
            key = checked_key(assessment.claim.form, job.corpus)
            (self._checked if key in checked else self._assessments).append(assessment)
        #: The pairs of sounds that may be variants of transcription, with their suspects' number.
        self.variants = variants(self._assessments, features)
        self._layers = Layers(job.corpus, job.comparison, features)
        self._comparison, self._corpus, self._inputs = job.comparison, job.corpus, job.inputs
        self._source = job.source
        self._suspects: dict[int, Suspect] = {}

    def _evidence(self, claims: Mapping[int, Claim]) -> Iterator[tuple[int, list[Evidence]]]:
        """Each claim's number with its evidence, one language at a time to save memory."""
        numbers = defaultdict(list)
        for number, claim in claims.items():
            numbers[claim.form.language].append(number)
        with progress("evidence", len(claims), "form") as bar:
            for batch in numbers.values():
                yield from zip(
                    batch, evidence(self._comparison, [claims[i] for i in batch]), strict=True
                )
                bar.update(len(batch))

    def _explained(self, numbers: range) -> list[Suspect]:
        new = {i: self._assessments[i] for i in numbers if i not in self._suspects}
        odd = self._evidence(
            {i: assessment.claim for i, assessment in new.items() if assessment.differences}
        )
        for i, columns in chain(
            odd, ((i, []) for i, assessment in new.items() if not assessment.differences)
        ):
            self._suspects[i] = self._suspect(new[i], columns)
        return [self._suspects[i] for i in numbers]

    def _suspect(self, assessment: Assessment, columns: Sequence[Evidence]) -> Suspect:
        corpus, (cognates, form, _) = self._corpus, assessment.claim
        position, reason = Reasons(assessment, columns, corpus).worst()
        segments, cause, sound = tuple(corpus.segments(form)), "", ""
        if assessment.differences:
            slip, stranger = assessment.causes
            cause = "one sound" if slip > stranger else "whole word"
            sound = "∅" if position is None else _compared_segments(form, corpus)[position]
            odd = sound if position is None else form.sounds[position]
            if layer := self._layers.reason(form.language, cognates.key, odd):
                cause, reason = "layer", layer
        expected = tuple(corpus.spelled(replace(form, sounds=assessment.expected)))
        about = form.id, cognates.id, form.language, corpus.gloss(form.concept), segments
        return Suspect(*about, assessment.suspicion, cause, expected, sound, reason, position)

    def _items(self) -> list[Item]:
        """The page's forms, each against every witness, the most informative first."""
        suspects, claims = self[:MAX_FORMS_ON_PAGE], {}
        for i, (cognates, form, best) in enumerate(
            f.claim for f in self._assessments[: len(suspects)]
        ):
            everyone = self._corpus.query(cognates, form.language).witnesses
            claims[i] = Claim(cognates, form, list(dict.fromkeys([*best, *everyone])))
        columns, rows = dict(self._evidence(claims)), {x.id: x.row for x in self._source.entries}
        return [
            Item(
                s.cognateset_id,
                s.language,
                s.gloss,
                s.expected,
                s.suspicion,
                self._corpus.with_brackets(claims[i].form),
                notes=[s.correspondence],
                evidence=columns[i],
                offending=s._position,
                form_id=s.form_id,
                where=self._source.sheet.where(rows[s.form_id]) if s.form_id in rows else "",
                cause=s.cause,
                form=claims[i].form,
                whole_words=whole_words(claims[i].cognates.witnesses.values(), self._corpus),
            )
            for i, s in enumerate(suspects)
        ]

    def __len__(self) -> int:
        return len(self._assessments)

    @overload
    def __getitem__(self, index: int) -> Suspect: ...
    @overload
    def __getitem__(self, index: slice) -> list[Suspect]: ...
    def __getitem__(self, index: int | slice) -> Suspect | list[Suspect]:
        numbers = range(len(self))[index]
        if isinstance(numbers, int):
            return self[numbers : numbers + 1][0]
        return self._explained(numbers)

    def __iter__(self) -> Iterator[Suspect]:
        return iter(self[:])

    def render(self, style: str = "pipe", top: int | None = ROWS_SHOWN) -> str:
        """The `top` worst forms as a table, or with None all."""
        return self._table(top, stars=style not in ("tsv", "csv")).render(style)

    def _file(self, option: str, path: Path) -> bytes:
        corpus = self._corpus
        if option == "table":
            table = self._table(None, stars=False)
            rows = [*((*row, "") for row in table.rows), *map(self._checked_row, self._checked)]
            return table._replace(header=(*_HEADER, "Checked"), rows=rows).file(path, corpus.caveat)
        items = self._items()
        return report("audit", corpus.name, items, corpus, total=len(self), caveat=corpus.caveat)

    def _checked_row(self, assessment: Assessment) -> tuple[object, ...]:
        form, corpus = assessment.claim.form, self._corpus
        about = form.id, assessment.claim.cognates.id, form.language, corpus.gloss(form.concept)
        return *about, self._in_file(form), assessment.suspicion, "", "", "", "", "x"

    def _in_file(self, form: Form) -> str:
        """A form as the table has it: with only the source's brackets, so it can be recognised."""
        return " ".join(self._corpus.with_brackets(form, ()))

    def _cited(self, form: Form) -> str:
        segments = self._corpus.with_brackets(form)
        return (
            shown(segments) if self._corpus.is_reconstructed(form.language) else " ".join(segments)
        )

    def _table(self, top: int | None, stars: bool = True) -> Table:
        rows = [
            (
                s.form_id,
                s.cognateset_id,
                s.language,
                s.gloss,
                (self._cited if stars else self._in_file)(found.claim.form),
                s.suspicion,
                s.cause,
                shown(s.expected),
                s.sound,
                s.correspondence,
            )
            for s, found in zip(self[:top], self._assessments, strict=False)
        ]
        return Table("audit", "The worst-fitting forms", _HEADER, rows)

    def _tables(self) -> list[Table]:
        return [self._table(ROWS_SHOWN)]

    @property
    def summary(self) -> str:
        checked = f", without {len(self._checked)} that you have checked" * bool(self._checked)
        return f"{len(self)} forms of {self._corpus.name}, the most suspect first{checked}"
