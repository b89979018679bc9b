"""A job's draft of its ancestor: the forms, and what the linguist should know about them."""

import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from fevet.comparison.dataset import Comparison
from fevet.corpus.decisions import DecisionRow
from fevet.corpus.drafts import with_forms
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Form
from fevet.errors import FevetError, listing
from fevet.io.decisions import Decisions, read_decisions
from fevet.models.reconstruction.analysis import analyse
from fevet.models.reconstruction.draft import Draft
from fevet.models.reconstruction.drafting import make_draft
from fevet.models.reconstruction.forms import ProtoForm, ProtoForms
from fevet.models.reconstruction.matching import RowFitter
from fevet.models.spelling import to_prediction
from fevet.options.settings import TreeFrom
from fevet.phonology.features import Sounds
from fevet.phonology.notation import to_word
from fevet.tasks.reconstruct.listing import ListedDraft
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")


def _hidden(job: Job, without: Sequence[str]) -> frozenset[str]:
    return job.corpus.circular(job.question.ancestor or "").union(job.hidden(without))


def witnesses(job: Job, without: Sequence[str]) -> list[str]:
    """The daughters and outsiders, in the dataset's order."""
    hidden = {*_hidden(job, without), job.question.ancestor}
    return [id_ for id_ in job.corpus.compared if id_ not in hidden]


def decisions_for(job: Job, path: Path | None, without: Sequence[str] = ()) -> Decisions:
    if not path:
        return Decisions([], [])
    job.inputs.append(path.absolute())
    return read_decisions(path, job.corpus, witnesses(job, without))


def _stored_draft(job: Job, decisions: Decisions, without: Sequence[str]) -> Draft | None:
    """A project's own draft of the ancestor. Options that would call for another are refused."""
    if not job.project or job.question.ancestor not in job.project_ancestors:
        return None
    settings, reading = job.project.state.settings, job.reading
    overriding = {
        "--decisions": decisions.rows,
        "--without": set(job.hidden(without)) - set(settings.without),
        "--tree": job.question.names_a_tree or job.question.tree is TreeFrom.NOWHERE,
        "--rhymes": job.question.rhymes > settings.rhymes,
        "--affixes": reading.affixes,
        "--loans": reading.loans > settings.loans,
        "--doubtful": reading.doubtful > settings.doubtful,
        "--with-reconstructions": reading.with_reconstructions > settings.with_reconstructions,
    }
    for flag in filter(overriding.get, overriding):
        raise FevetError(
            f"{job.source.path} is a project, which has its own decisions and options. "
            f"Leave out {flag}, and make that change in the project."
        )
    if not job.project.state.ancestor(job.question.ancestor).tallies:
        raise FevetError(f"No cognate set reaches {job.question.ancestor}. Check the tree.")
    return job.project.draft(job.question.ancestor)


def _new_draft(job: Job, decisions: Decisions, without: Sequence[str]) -> Draft:
    ancestor, features = job.question.ancestor or "", Sounds(job.runtime.clts)
    hidden = _hidden(job, without) - {ancestor}
    analysis = analyse(Comparison.of(job.corpus, features, hidden), job.corpus, ancestor, hidden)
    return make_draft(analysis, features, decisions.rows)


class Drafted(ListedDraft):
    """The draft of a job's ancestor: a project's own, or one that is made for this run."""

    def __init__(
        self, job: Job, decisions: Decisions, without: Sequence[str] = (), min_witnesses: int = 2
    ) -> None:
        self.job, self.decisions = job, decisions
        draft = _stored_draft(job, decisions, without) or _new_draft(job, decisions, without)
        super().__init__(draft, job.corpus)
        self.proto_forms = ProtoForms(self.draft)
        self.queries = job.queries([self.ancestor], "all", min_witnesses, without)
        self.forms = self.proto_forms.of(self.queries)
        for warning in self.warnings:
            log.warning("%s", warning)

    @cached_property
    def predictions(self) -> list[Prediction]:
        proposals = (form.proposal(self.draft.weights["calibration"]) for form in self.forms)
        pairs = zip(self.queries, proposals, strict=True)
        return [to_prediction(query, proposal, self.spelling) for query, proposal in pairs]

    @cached_property
    def unused(self) -> list[DecisionRow]:
        """The rows with a decision that no pattern has."""
        used = {pattern.row for pattern in self.draft.patterns}
        return [row for row in self.decisions.rows if row.segments is not None and row not in used]

    def _named(self, row: DecisionRow) -> str:
        return f"{row.where} ({self.written(row.segments or (), '*')})"

    def _problems(self) -> Iterator[str]:
        fitter, reported = RowFitter(self.draft.analysis.table), set()
        of_columns = self.draft.of_columns()
        for row in (row for row in self.unused if row not in reported):
            fitting = [of_columns[column] for column, _ in fitter.ranks(row)]
            if rival := self.draft.rivals.get(row):
                reported.add(rival)
                yield (
                    f"{self._named(row)} and {self._named(rival)} contradict each other, so their "
                    "columns keep their proposals. Remove one, or give one a Context."
                )
            elif not fitting or not all(pattern.decider for pattern in fitting):
                context = " in its context" if row.context else ""
                yield f"{self._named(row)} matches no pattern{context}. Check its reflexes."
            elif others := [
                x for x in fitting if x.row and x.sounds != to_word(row.segments or ())
            ]:
                yield (
                    f"{self._named(row)} has no effect: {others[0].row and others[0].row.where} "
                    f"contradicts it, and fits pattern {others[0].number} more closely."
                )
        yield from self._lapses()

    def _lapses(self) -> Iterator[str]:
        """Name the sets that had a decided pattern when the table was written, and lost it."""
        compared = {cognates.id for cognates in self.draft.analysis.comparison.sets}
        for pattern in self.draft.patterns:
            row = pattern.row
            if row and row.written and row.segments is not None:
                lost = (row.written.sets & compared) - {s.id for s in pattern.pattern.sets}
                if lost and not row.context:
                    yield (
                        f"{self._named(row)} no longer applies in set {listing(sorted(lost))}, "
                        "where the reflexes have changed. Decide the pattern that is there now."
                    )

    @cached_property
    def row_warnings(self) -> list[str]:
        """About the rows of the decisions that have no effect."""
        return list(self._problems())

    @property
    def warnings(self) -> list[str]:
        return self.row_warnings + [
            f"Pattern {x.number} is decided as {self.written(x.sounds, '*')}. {exceptions}."
            for x in self.draft.patterns
            if (exceptions := self.exceptions(x))
        ]

    @cached_property
    def entries(self) -> list[tuple[ProtoForm, Form | None]]:
        """In the dataset's order: the sets of the draft, and those with their own proto-form."""
        found: dict[str, tuple[ProtoForm, Form | None]] = {
            x.cognates.key: (x, None) for x in self.forms
        }
        for form in map(self.proto_forms.of_set, self.draft.analysis.known_words):
            found[form.cognates.key] = form, form.cognates.witnesses[self.ancestor]
        return [found[cognates.key] for cognates in self.corpus.sets if cognates.key in found]

    @cached_property
    def with_draft(self) -> Corpus:
        return with_forms(
            self.corpus,
            self.ancestor,
            {p.query.cognates.key: p.sounds for p in self.predictions},
            self.spelling,
        )
