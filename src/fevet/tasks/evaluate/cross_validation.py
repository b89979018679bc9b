"""Training and testing on the splits of one dataset."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus
from fevet.corpus.splits import Split, folds, hold_out, warn_of_near_duplicates
from fevet.errors import FevetError, counted
from fevet.models.fitted import FittedModel
from fevet.models.seen import fair_start, warn_if_model_has_seen
from fevet.models.training import learn
from fevet.report.items import Item, explained
from fevet.tasks.evaluate.baselines import Baseline
from fevet.tasks.evaluate.outcomes import Outcome
from fevet.tasks.evaluate.result import Evaluation
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")


def splits_of(job: Job, test_size: float | None, count: int | None) -> list[Split]:
    """`count` folds, or one split. A model that is already trained is tested on all sets."""
    corpus, seed, wanted = job.corpus, job.training.seed, job.question.wanted
    if job.model:
        if job.model.networks:
            warn_if_model_has_seen(job.model, "The model", corpus)
        return [Split(replace(corpus, sets=job.fitted.training.sets), corpus.informative)]
    splits = (
        [hold_out(corpus, 0.2 if test_size is None else test_size, seed, wanted)]
        if count is None
        else folds(corpus, count, seed, wanted)
    )
    job.training = fair_start(job.training, corpus)
    return splits


def _explained(model: FittedModel, predictions: Sequence[Prediction], corpus: Corpus) -> list[Item]:
    sets = {cognates.key: cognates for cognates in corpus.sets}
    answers = [sets[p.query.cognates.key].witnesses[p.language] for p in predictions]
    return explained(predictions, model.correspondences, corpus, answers)


def leave_one_out(job: Job, without: Sequence[str] = (), min_witnesses: int = 1) -> Evaluation:
    """Test every word by the decoder, with its set and its near-duplicates left out."""
    corpus, hidden = job.corpus, [job.language(name) for name in without]
    job.fit()
    items = Split(corpus, corpus.informative).items(job.question.wanted, hidden, min_witnesses)
    if not items:
        raise FevetError("No word can be tested. Add cognate sets, or ask for fewer witnesses.")
    warn_of_near_duplicates(corpus, job.question.wanted)
    log.info("Testing all %d words, each with its own set left out.", len(items))
    queries, answers = zip(*items, strict=True)
    predictions = job.fitted.predict(queries, job.fitted.left_out)
    outcomes = [*map(Outcome.of, predictions, answers)]
    explain = [partial(_explained, job.fitted, predictions, corpus)]
    return Evaluation(
        corpus.name,
        outcomes,
        job.inputs,
        job.runtime.clts,
        explain=explain,
        cited=corpus,
        method="The count decoder predicted each word with its own set left out of the counts.",
        caveat=corpus.caveat,
    )


def _method(job: Job, splits: Sequence[Split]) -> str:
    if job.model:
        return "A stored model predicted each word without having its set to go by."
    held_out = sum(len(split.held_out) for split in splits)
    return (
        f"{held_out} sets were held out, in {counted(len(splits), 'split')} with seed "
        f"{job.training.seed}. The preset {job.training.preset} learned from the others."
    )


def cross_validate(
    job: Job,
    splits: Sequence[Split],
    baselines: Sequence[str] = (),
    without: Sequence[str] = (),
    min_witnesses: int = 1,
) -> Evaluation:
    """Train on each split, test on its held-out sets, and pool the outcomes."""
    question, hidden = job.question, [job.language(name) for name in without]
    outcomes: list[Outcome] = []
    others: dict[str, list[Outcome]] = {system: [] for system in baselines}
    explain = []
    for number, split in enumerate(splits, 1):
        seen = split.training
        known = {*seen.compared, *job.ancestors}
        items = split.items(question.wanted, hidden, min_witnesses)
        items = [(query, gold) for query, gold in items if query.language in known]
        words = (id_ for cognates in split.held_out for id_ in cognates.witnesses)
        asked = [id_ for id_ in words if id_ in (question.wanted or [id_])]
        log.info(
            "Split %d of %d: training on %d sets, testing %d words.",
            number,
            len(splits),
            len(seen.informative),
            len(items),
        )
        if len(items) < len(asked):
            log.info(
                "%d more have too few witnesses, or a language that training lacks.",
                len(asked) - len(items),
            )
        if not items or not seen.informative:
            continue
        queries, answers = zip(*items, strict=True)
        learnable = replace(question, targets=tuple(t for t in question.targets if t in known))
        model = job.fitted if job.model else learn(seen, learnable, job.training, job.runtime)
        predictions = model.impartial(queries) if job.model else model.predict(queries)
        outcomes += map(Outcome.of, predictions, answers)
        explain.append(partial(_explained, model, predictions, job.corpus))
        for system in baselines:
            proposals = Baseline(system, seen).propose(queries)
            others[system] += [
                Outcome(query.cognates.id, query.language, proposal.word, gold)
                for proposal, (query, gold) in zip(proposals, items, strict=True)
            ]
    if not outcomes:
        raise FevetError("No held-out word can be tested. Add cognate sets, or hold out more.")
    cited = job.fitted.training if job.model else job.corpus
    return Evaluation(
        job.corpus.name,
        outcomes,
        job.inputs,
        job.runtime.clts,
        others,
        (),
        explain,
        cited,
        _method(job, splits),
        job.corpus.caveat,
    )
