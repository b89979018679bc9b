"""Training and testing on the splits of one dataset."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fevet.corpus.sets import Form, Query
from fevet.corpus.splits import Split
from fevet.errors import FevetError
from fevet.evaluation.baselines import Baseline
from fevet.evaluation.metrics import Scores
from fevet.evaluation.outcomes import Outcome, overall
from fevet.model.training import learn
from fevet.report.items import Item, explained
from fevet.report.tables import Table
from fevet.settings import BASELINES, Question, Runtime, Training

log = logging.getLogger("fevet")


@dataclass
class Comparison:
    """The outcomes of fevet and of the baselines, on the same words."""

    fevet: list[Outcome] = field(default_factory=list)
    baselines: dict[str, list[Outcome]] = field(default_factory=dict)

    #: fevet's predictions with their evidence, where a report needs them.
    items: list[Item] = field(default_factory=list)
    #: Further tables to show with the scores.
    tables: list[Table] = field(default_factory=list)

    def table(self) -> Table:
        systems = {"fevet": self.fevet} | {BASELINES[k]: v for k, v in self.baselines.items()}
        return Table(
            "systems",
            "fevet and the baselines",
            ("System", *Scores._fields),
            [(name, *overall(outcomes)) for name, outcomes in systems.items()],
        )


def cross_validate(
    splits: Sequence[Split],
    question: Question,
    training: Training,
    runtime: Runtime,
    baselines: Sequence[str] = (),
    without: Sequence[str] = (),
    min_witnesses: int = 1,
    explain: bool = False,
) -> Comparison:
    result = Comparison(baselines={system: [] for system in baselines})
    for number, split in enumerate(splits, 1):
        seen = split.training
        known = {*seen.attested, question.ancestor}
        asked = [
            (Query(query.cognates.without(without), query.language), gold)
            for query, gold in split.items(question.wanted)
        ]
        items = [
            (q, gold)
            for q, gold in asked
            if q.language in known and len(q.witnesses) >= min_witnesses
        ]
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
        queries = [query for query, _ in items]
        learnable = tuple(target for target in question.targets if target in known)
        model = learn(seen, replace(question, targets=learnable), training, runtime)
        predictions = model.predict(queries)
        if explain:
            answers = [seen.spelled(Form("", query.language, gold)) for query, gold in items]
            result.items += explained(predictions, model.predictor, seen, answers)
        result.fevet += [
            Outcome.of(p, gold) for p, (_, gold) in zip(predictions, items, strict=True)
        ]
        for system in baselines:
            result.baselines[system] += [
                Outcome(query.cognates.id, query.language, proposal.word, gold)
                for proposal, (query, gold) in zip(
                    Baseline(system, seen).propose(queries), items, strict=True
                )
            ]
    if not result.fevet:
        raise FevetError("No held-out word can be tested. Add cognate sets, or hold out more.")
    return result
