"""Ranking attested forms by how badly they fit their cognate sets."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from rapidfuzz.distance import Hamming

from fevet.corpus.sets import CognateSet, Corpus, Form, Query, Word
from fevet.corpus.splits import folds
from fevet.correspondences.candidates import checking, suggestions
from fevet.correspondences.evidence import Evidence
from fevet.errors import FevetError
from fevet.model.choosing import least_expected_distance
from fevet.model.predicting import Predictor
from fevet.model.training import fit
from fevet.phonology.notation import GAP
from fevet.report.items import Item
from fevet.report.tables import Table
from fevet.settings import Settings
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


def _judge(
    predictor: Predictor, target: str, cases: Sequence[tuple[Query, Form]]
) -> Iterator[Finding]:
    """Rank each form among what was expected, and among its own one-sound corrections."""
    counts, queries = predictor.counts(target), [query for query, _ in cases]
    words = [form.sounds for _, form in cases]
    witnesses = [checking(counts, predictor.witnesses(query)) for query in queries]
    also = [
        [word, *mended]
        for word, mended in zip(words, suggestions(counts, witnesses, words), strict=True)
    ]
    shortlist = predictor.shortlist(target, queries, also)
    measures, first = shortlist.measures, 0
    for (query, form), options, shares in zip(
        cases, shortlist.words, predictor.rank(shortlist)[0], strict=True
    ):
        word, own = form.sounds, options.index(form.sounds)
        network, _, alone, _, in_context = (
            3 * measures.slots[measures.slot_candidate == first + own, :5].T
        )
        first += len(options)
        # A slip puts a random sound of the language in one random place.
        odds = np.zeros(len(word))
        for other, share in zip(options, shares, strict=True):
            if len(other) == len(word) and Hamming.distance(other, word) == 1:
                odds[next(i for i, sound in enumerate(word) if sound != other[i])] += share
        odds *= np.exp(alone[:-1] / 2) / (shares[own] + 1e-30) / len(word)
        yield Finding(
            query,
            form,
            options[least_expected_distance(options, shares)],
            float(np.log(odds.sum() + 1e-9)),
            float((in_context - network).sum()),
            int(odds.argmax() if odds.any() else network[:-1].argmin()),
            predictor,
        )


def _judge_sets(
    predictor: Predictor, sets: Sequence[CognateSet], targets: Sequence[str]
) -> list[Finding]:
    known = set(predictor.lexicon.languages) & set(targets or predictor.languages)
    cases = [
        (Query(s, form.language), form) for s in sets for form in s.forms if form.language in known
    ]
    queries = [query for query, _ in cases]
    return predictor.in_batches("auditing", queries, partial(_judge, predictor), cases)


def cross_audit(corpus: Corpus, job_settings: Settings, count: int) -> list[Finding]:
    """Judge each part of the sets by a model that was trained on the others."""
    findings = []
    for number, split in enumerate(folds(corpus, count, job_settings.seed, job_settings.wanted), 1):
        log.info(
            "Part %d of %d: training on %d sets.", number, count, len(split.training.informative)
        )
        if split.training.informative:
            settings = replace(job_settings, targets=())
            predictor = Predictor(
                fit([split.training], settings), corpus, replace(settings, dataset=None)
            )
            findings += _judge_sets(predictor, split.held_out, job_settings.wanted)
    return findings


def audit(job: Job, count: int) -> list[Finding]:
    """Every form that has witnesses, the most suspect first."""
    corpus, settings = job.corpus, job.settings
    if not (job.model.ranker if job.model else settings.recipe.check):
        raise FevetError(
            "An audit needs the correspondence check. Use another --preset than paper."
        )
    if job.model:

        def content(cognates: CognateSet) -> frozenset[tuple[str, Word]]:
            return frozenset((id_, form.sounds) for id_, form in cognates.witnesses.items())

        trained = set(map(content, job.predictor.training.sets))
        if seen := sum(content(cognates) in trained for cognates in corpus.informative):
            log.warning(
                "The model was trained on %d of these sets, and will overlook errors in "
                "them. Leave out --model to have them judged afresh.",
                seen,
            )
        findings = _judge_sets(job.predictor, corpus.informative, settings.wanted)
    else:
        findings = cross_audit(corpus, settings, count)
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
            evidence = f.predictor.evidence(f.query, f.form.sounds)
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


def audit_table(findings: Sequence[Finding], items: Sequence[Item]) -> Table:
    header = (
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
    rows = [
        (
            f.form.id,
            item.set_id,
            item.language,
            item.gloss,
            " ".join(item.attested),
            f.suspicion,
            "" if item.offending is None else "one sound" if f.slip > f.stranger else "whole word",
            "*" + " ".join(item.predicted),
            "" if item.offending is None else item.attested[item.offending],
            "".join(item.notes),
        )
        for f, item in zip(findings, items, strict=False)
    ]
    return Table("audit", "The worst-fitting forms", header, rows)
