"""The result of `fevet.find`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from fevet.comparison.evidence import Evidence, aligned
from fevet.comparison.regularity import Regularity, regularity
from fevet.corpus.predictions import shown
from fevet.errors import listing, readable
from fevet.io.typed import joined
from fevet.options.commands import FindOptions
from fevet.phonology.notation import GAP, to_word, unglue
from fevet.report.page import render
from fevet.report.result import ROWS_SHOWN, Listing, Reported
from fevet.report.tables import Table
from fevet.tasks.find.gaps import Candidate
from fevet.tasks.setup.job import Job

COLUMNS = (
    *("Cognateset_ID", "Language_ID", "Form_ID", "Segments", "Probability", "Accept"),
    *("Set_Gloss", "Gloss", "Prediction", "Part", "In_Set", "Holds", "Fails", "Alignment"),
    *("Also", "Form", "Parameter_ID", "Lexicon"),
)
_WITNESSES_SHOWN = 4
#: Less probable matches are in the table, and not on the page or the terminal.
MIN_SHOWN_PROBABILITY = 0.05


@dataclass(frozen=True)
class Match:
    """An attested word that may be the one which a set lacks."""

    cognateset_id: str
    language: str
    form_id: str
    segments: tuple[str, ...]
    #: The probability that it is the set's reflex.
    probability: float
    #: The word's meaning, and the set's.
    gloss: str
    set_gloss: str
    #: 1 for a gap's best match.
    rank: int = field(repr=False)
    predicted: tuple[str, ...] = field(repr=False)
    #: The segments that match, if they are not the whole word.
    part: tuple[str, ...] = field(repr=False)
    #: The IDs of the sets that the word is already in.
    in_sets: tuple[str, ...] = field(repr=False)
    #: The correspondences that speak for and against it, as in `Maori ŋ : ʔ (14 of 15)`.
    holds: tuple[str, ...] = field(repr=False)
    fails: tuple[str, ...] = field(repr=False)
    #: Languages with their aligned sounds: the best witnesses, and last the match.
    alignment: tuple[tuple[str, tuple[str, ...]], ...] = field(repr=False)
    _candidate: Candidate = field(repr=False, compare=False)
    _regularity: Sequence[Regularity] = field(repr=False, compare=False)


def _match(candidate: Candidate, rank: int, columns: Sequence[Evidence], job: Job) -> Match:
    """A candidate as the user sees it, with the correspondences that hold and fail in it."""
    prediction, word = candidate.prediction, candidate.word
    judged = regularity(columns, job.corpus.full_name)
    rows = aligned(columns, prediction.language, _WITNESSES_SHOWN)
    for language in rows.keys() - {prediction.language}:
        cells = iter(job.corpus.cells(prediction.query.cognates.witnesses[language]))
        rows[language] = [GAP if sound == GAP else next(cells) for sound in rows[language]]
    used = [i for i in range(len(columns)) if any(row[i] != GAP for row in rows.values())]
    spoken = [token for token in unglue(word.tokens) if to_word([token])]
    part = tuple(spoken[candidate.start : candidate.end])
    holds, fails = (
        tuple(dict.fromkeys(verdict.reason for verdict in judged if verdict.state == state))
        for state in ("holds", "fails")
    )
    return Match(
        *(
            prediction.cognateset_id,
            prediction.language,
            word.id,
            word.tokens,
            candidate.probability,
            word.gloss,
        ),
        *(
            job.corpus.gloss(prediction.concept),
            rank,
            prediction.segments,
            part if len(part) < len(spoken) else (),
        ),
        tuple(cognates.id for cognates in candidate.sets),
        holds,
        fails,
        tuple((id_, tuple(row[i] for i in used)) for id_, row in rows.items()),
        candidate,
        [judged[i] for i in used],
    )


def _in_sets(match: Match) -> str:
    sets = match._candidate.sets
    return ", ".join(s.id + (" (alone)" if len(s.witnesses) < 2 else "") for s in sets)


def _headword(match: Match) -> str:
    """The dictionary's own spelling, where it is not just the segments."""
    form = match._candidate.word.form
    return f" ⟨{form}⟩" if form != joined(match.segments) else ""


def _also(match: Match) -> str:
    return listing(f"{word.id} ‘{word.gloss}’" for word in match._candidate.also)


class Matches(Reported, Listing[Match]):
    """The gaps with the most probable matches come first, and each gap's best match first."""

    _options = FindOptions

    def __init__(self, job: Job, gaps: Sequence[Sequence[Candidate]], lexicon: Path | None) -> None:
        self._job, self._gaps, self._inputs = job, gaps, job.inputs
        self._lexicon = readable(lexicon.resolve().name) if lexicon else ""

    def _explained(self, ranked: Sequence[tuple[int, Candidate]]) -> list[Match]:
        words = [(candidate.prediction.query, candidate.sounds) for _, candidate in ranked]
        evidence = self._job.fitted.correspondences.explain_words(words) if words else []
        return [
            _match(candidate, rank, columns, self._job)
            for (rank, candidate), columns in zip(ranked, evidence, strict=True)
        ]

    @cached_property
    def _items(self) -> Sequence[Match]:  # type: ignore[override]
        return self._explained([pair for gap in self._gaps for pair in enumerate(gap, 1)])

    def render(self, style: str = "pipe", top: int | None = ROWS_SHOWN) -> str:
        """The best matches of the first `top` gaps, or with None of all, unless improbable."""
        return self._best(top).render(style)

    def _file(self, option: str, path: Path) -> bytes:
        if option == "report":
            return self._page()
        return Table("matches", "Matches", COLUMNS, list(map(self._row, self))).file(
            path, self._job.corpus.caveat
        )

    def _row(self, m: Match) -> Sequence[str]:
        return (
            *(m.cognateset_id, m.language, m.form_id, " ".join(m.segments)),
            *(f"{m.probability:.4f}", "", m.set_gloss, m.gloss, shown(m.predicted)),
            *(" ".join(m.part), _in_sets(m), "; ".join(m.holds), "; ".join(m.fails)),
            " | ".join(f"{id_} {' '.join(row)}" for id_, row in m.alignment),
            *(_also(m), m._candidate.word.form, m._candidate.prediction.concept, self._lexicon),
        )

    def _page(self) -> bytes:
        likely = [m for m in self if m.probability >= MIN_SHOWN_PROBABILITY]
        return render(
            "matches.html",
            self._job.corpus.caveat,
            dataset=self._job.corpus.name,
            lexicon=self._lexicon,
            summary=self.summary,
            is_reconstructed=self._job.corpus.is_reconstructed,
            least=MIN_SHOWN_PROBABILITY,
            matches=[(m, m._regularity, _in_sets(m), _also(m), _headword(m)) for m in likely],
            name=self._job.corpus.full_name,
        )

    def _best(self, top: int | None) -> Table:
        best = [
            (1, gap[0]) for gap in self._gaps[:top] if gap[0].probability >= MIN_SHOWN_PROBABILITY
        ]
        header = ("Set", "Language", "Set gloss", "Prediction", "Match", "Gloss", "Probability")
        rows = [
            (
                *(m.cognateset_id, m.language, m.set_gloss, shown(m.predicted)),
                (f"{' '.join(m.part)} in " if m.part else "") + " ".join(m.segments) + _headword(m),
                *(m.gloss, m.probability, _in_sets(m), "; ".join(m.fails)),
            )
            for m in self._explained(best)
        ]
        return Table("matches", "The best matches", (*header, "In set", "Fails"), rows)

    def _tables(self) -> list[Table]:
        return [self._best(ROWS_SHOWN)]

    @property
    def summary(self) -> str:
        likely = sum(gap[0].probability >= 0.5 for gap in self._gaps)
        return f"{likely} of {len(self._gaps)} gaps have a match that is more likely than not"
