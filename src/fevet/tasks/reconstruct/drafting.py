"""A job's draft of its ancestor: the forms, and what the linguist should know about them."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from fevet.comparison.dataset import Comparison
from fevet.comparison.regularity import prevails
from fevet.corpus.decisions import Decided
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Form, Word
from fevet.errors import listing
from fevet.io.decisions import Decisions, read_decisions
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.models.reconstruction.forms import ProtoForm, ProtoForms
from fevet.models.spelling import spelling_of, to_prediction
from fevet.phonology.features import Sounds
from fevet.phonology.notation import composed, normalise
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")
NOTHING = "∅"


def _hidden(job: Job, without: Sequence[str]) -> frozenset[str]:
    return job.corpus.circular(job.question.ancestor or "").union(map(job.language, without))


def witnesses(job: Job, without: Sequence[str]) -> list[str]:
    """The daughters and outsiders, in the dataset's order."""
    hidden = {*_hidden(job, without), job.question.ancestor}
    return [id_ for id_ in job.corpus.compared if id_ not in hidden]


def decisions_for(job: Job, path: Path | None, without: Sequence[str] = ()) -> Decisions:
    if not path:
        return Decisions([], [])
    job.inputs.append(path.absolute())
    return read_decisions(path, job.corpus, witnesses(job, without))


class Drafted:
    def __init__(
        self, job: Job, decisions: Decisions, without: Sequence[str] = (), min_witnesses: int = 2
    ) -> None:
        self.job, self.corpus, self.decisions = job, job.corpus, decisions
        self.ancestor, self.languages = job.question.ancestor or "", witnesses(job, without)
        hidden, features = _hidden(job, without) - {self.ancestor}, Sounds(job.runtime.clts)
        analysis = Analysis(
            Comparison.of(job.corpus, features, hidden), job.corpus, self.ancestor, hidden
        )
        self.draft = Draft(analysis, features, decisions.rows)
        self.proto_forms = ProtoForms(self.draft)
        self.queries = job.queries([self.ancestor], "all", min_witnesses, without)
        self.forms = self.proto_forms.of(self.queries)
        self.spelling = spelling_of(self.ancestor, [job.corpus])
        for row in decisions.rows:
            self.spelling |= {normalise(segment): segment for segment in row.segments or ()}
        for warning in self.warnings:
            log.warning("%s", warning)

    def name(self, language: str) -> str:
        return self.corpus.full_name(language)

    def spelled(self, word: Word) -> Word:
        return tuple(self.spelling.get(sound) or composed(sound) for sound in word)

    def written(self, word: Word, star: str = "", between: str = " ") -> str:
        return star + between.join(self.spelled(word)) if word else NOTHING

    @cached_property
    def predictions(self) -> list[Prediction]:
        proposals = (form.proposal(self.draft.weights["calibration"]) for form in self.forms)
        pairs = zip(self.queries, proposals, strict=True)
        return [to_prediction(query, proposal, self.spelling) for query, proposal in pairs]

    @cached_property
    def unused(self) -> list[Decided]:
        """The rows with a decision that no pattern has."""
        used = {pattern.row for pattern in self.draft.patterns}
        return [row for row in self.decisions.rows if row.segments is not None and row not in used]

    def conflict(self, pattern: ProtoPattern) -> str:
        """How the data's own proto-forms go against a decision, if most of them do."""
        agreeing, total = pattern.known[pattern.sounds], pattern.known.total()
        if not pattern.decider or not prevails(total - agreeing, total):
            return ""
        others = [x for x, _ in pattern.known.most_common() if x != pattern.sounds]
        sets = (s.id for s in self.draft.showing(pattern, others[0]))
        return (
            f"The data's proto-forms have {self.written(others[0], '*')} in "
            f"{pattern.known[others[0]]} of {total} (set {listing(dict.fromkeys(sets), 3)})"
        )

    def _problems(self) -> Iterator[str]:
        for (first, second), pattern in self.draft.contradictions.items():
            yield (
                f"{first.where} ({self.written(first.segments or (), '*')}) and {second.where} "
                f"({self.written(second.segments or (), '*')}) contradict each other on pattern "
                f"{pattern.number}, which keeps its proposal. Remove one, or give one a Context."
            )
        contradicting = {row for pair in self.draft.contradictions for row in pair}
        for row in (row for row in self.unused if row not in contradicting):
            sound, rival = self.written(row.segments or (), "*"), self.draft.overruled.get(row)
            if not rival or not rival.row:
                context = " in its context" if row.context else ""
                yield f"{row.where} ({sound}) matches no pattern{context}. Check its reflexes."
            elif rival.decision != row.segments:
                yield (
                    f"{row.where} ({sound}) has no effect: {rival.row.where} contradicts it, and "
                    f"fits pattern {rival.number} more closely."
                )

    @cached_property
    def row_warnings(self) -> list[str]:
        """About the rows of the decisions that have no effect."""
        return list(self._problems())

    @property
    def warnings(self) -> list[str]:
        return self.row_warnings + [
            f"Pattern {x.number} is decided as {self.written(x.sounds, '*')}. {conflict}."
            for x in self.draft.patterns
            if (conflict := self.conflict(x))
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


def with_forms(
    corpus: Corpus, ancestor: str, words: Mapping[str, Word], spelling: Mapping[str, str]
) -> Corpus:
    """The corpus as if an ancestor had these words, by the keys of their sets."""
    sets = (
        replace(s, forms=(*s.forms, Form("", ancestor, words[s.key], s.concept)))
        if s.key in words and ancestor not in s.witnesses
        else s
        for s in corpus.sets
    )
    return replace(
        corpus,
        sets=tuple(sets),
        languages=tuple(dict.fromkeys([*corpus.languages, ancestor])),
        reconstructed={**corpus.reconstructed, ancestor: True},
        spellings={**corpus.spellings, ancestor: spelling},
    )
