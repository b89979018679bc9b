"""Ranking attested forms by how badly they fit their cognate sets."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fevet.corpus.sets import CognateSet, Corpus, Form, Query, Word
from fevet.corpus.splits import folds
from fevet.correspondences.evidence import Evidence
from fevet.errors import FevetError
from fevet.model.applied import AppliedModel
from fevet.model.predictor import Predictor, Proposal
from fevet.model.training import learn
from fevet.phonology.distance import sound_shares
from fevet.phonology.notation import GAP
from fevet.report.items import Item
from fevet.settings import Question, Runtime, Training
from fevet.tasks.job import Job
from fevet.util.progress import progress

log = logging.getLogger("fevet")


@dataclass(frozen=True)
class Finding:
    query: Query
    form: Form
    expected: Word
    #: The log-odds, against a regular reflex, of a slip in one sound and of an unrelated word.
    slip: float
    stranger: float
    #: The position of the sound that fits worst.
    offending: int
    predictor: Predictor

    @property
    def suspicion(self) -> float:
        return float(np.logaddexp(self.slip, self.stranger))


def _corrections(word: Word, proposal: Proposal) -> list[tuple[int, Word]]:
    """The word with one sound replaced by what the proposed words have there, and its position."""
    return [
        (i, (*word[:i], sound, *word[i + 1 :]))
        for i, options in enumerate(sound_shares(word, proposal.words, proposal.shares))
        for sound, _ in options[:3]
        if sound not in (word[i], GAP)
    ]


def _judge(
    model: AppliedModel, sets: Sequence[CognateSet], targets: Sequence[str]
) -> list[Finding]:
    """Weigh each form against its own one-sound corrections, and against a word drawn by lot."""
    known = set(model.training.attested) & set(targets or model.languages)
    cases = [(Query(s, f.language), f) for s in sets for f in s.forms if f.language in known]
    queries, predictor = [query for query, _ in cases], model.predictor
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    for cognates in model.training.sets:
        for form in cognates.forms:
            usage[form.language].update((*form.sounds, ""))
    proposals = predictor.propose(queries)
    mended = [_corrections(f.sounds, p) for (_, f), p in zip(cases, proposals, strict=True)]
    words = [[f.sounds, *(w for _, w in own)] for (_, f), own in zip(cases, mended, strict=True)]
    findings = []
    for (query, form), proposal, corrections, scores in zip(
        cases, proposals, mended, predictor.score(queries, words), strict=True
    ):
        word, counts = form.sounds, usage[form.language]
        by_lot = np.array([counts[sound] + 1 for sound in (*word, "")]) / (counts.total() + 1)
        # A slip puts a random sound of the language in one random place.
        odds = np.zeros(len(word))
        np.add.at(odds, [i for i, _ in corrections], np.exp(scores[1:] - scores[0]))
        odds *= np.sqrt(by_lot[:-1]) / len(word)
        slip, stranger = np.log(odds.sum() + 1e-9), np.log(by_lot).sum() - scores[0]
        findings.append(
            Finding(
                query,
                form,
                proposal.word,
                float(slip),
                float(stranger),
                int(odds.argmax()),
                predictor,
            )
        )
    return findings


def cross_audit(
    corpus: Corpus, count: int, question: Question, training: Training, runtime: Runtime
) -> list[Finding]:
    """Judge each part of the sets by a model that was trained on the others."""
    findings = []
    everyone = Question(ancestor=question.ancestor, dataset=question.dataset)
    for number, split in enumerate(folds(corpus, count, training.seed, question.wanted), 1):
        log.info(
            "Part %d of %d: training on %d sets.", number, count, len(split.training.informative)
        )
        if split.training.informative:
            model = learn(split.training, everyone, training, runtime)
            findings += _judge(model, split.held_out, question.wanted)
    return findings


def audit(job: Job, count: int) -> list[Finding]:
    """Every form that has witnesses, the most suspect first."""
    corpus = job.corpus
    if not (job.model.decoder if job.model else job.training.recipe().decoder):
        raise FevetError(
            "An audit needs the correspondence check. Use another --preset than paper."
        )
    if job.model:
        trained = {cognates.words for cognates in job.applied.training.sets}
        if seen := sum(cognates.words in trained for cognates in corpus.informative):
            log.warning(
                "The model was trained on %d of these sets, and will overlook errors in "
                "them. Leave out --model to have them judged afresh.",
                seen,
            )
        findings = _judge(job.applied, corpus.informative, job.question.wanted)
    else:
        findings = cross_audit(corpus, count, job.question, job.training, job.runtime)
    return sorted(findings, key=lambda finding: -finding.suspicion)


def _broken(finding: Finding, evidence: Sequence[Evidence]) -> str:
    """The best-attested correspondence that the offending sound goes against."""
    column = next(c for c in evidence if c.sound != GAP and c.position == finding.offending)
    rival = max(column.witnesses, key=lambda c: (c.total - c.count) / (c.total + 2))
    if not rival.contradicting:
        return ""
    others = [sound for _, sound in rival.contradicting]
    usual = max(dict.fromkeys(others), key=others.count)
    where = "" if rival.context == "_" else f" / {rival.context}"
    has, gives = ("∅" if sound == GAP else sound for sound in (rival.sound, usual))
    return (
        f"{rival.language} {has}{where} gives {gives} in {others.count(usual)} sets, "
        f"{column.sound} in {len(rival.supporting)}"
    )


def explained(findings: Sequence[Finding], corpus: Corpus) -> list[Item]:
    items = {}
    order = sorted(
        range(len(findings)), key=lambda i: (id(findings[i].predictor), findings[i].form.language)
    )
    with progress("evidence", len(findings), "form") as bar:
        for i in order:
            f = findings[i]
            evidence = f.predictor.explain(f.query, f.form.sounds)
            fits = f.expected == f.form.sounds
            items[i] = Item(
                f.query.cognates.id,
                f.form.language,
                corpus.gloss(f.form.concept),
                corpus.spelled(replace(f.form, sounds=f.expected)),
                f.suspicion,
                corpus.spelled(f.form),
                notes=[] if fits else [_broken(f, evidence)],
                evidence=evidence,
                offending=None if fits else f.offending,
            )
            bar.update()
    return [items[i] for i in range(len(items))]
