"""Training and testing on the splits of one dataset."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fevet.corpus.sets import Form, Query
from fevet.corpus.splits import Split
from fevet.errors import FevetError
from fevet.evaluation.baselines import baseline
from fevet.evaluation.metrics import Scores
from fevet.evaluation.outcomes import Outcome, overall
from fevet.model.predicting import Predictor
from fevet.model.training import attested, fit
from fevet.report.items import Item, explained
from fevet.report.tables import Table
from fevet.settings import BASELINES, Settings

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
    settings: Settings,
    baselines: Sequence[str] = (),
    without: Sequence[str] = (),
    min_witnesses: int = 1,
    explain: bool = False,
) -> Comparison:
    result = Comparison(baselines={system: [] for system in baselines})
    for number, split in enumerate(splits, 1):
        training = split.training
        known = {*attested(training), settings.ancestor}
        asked = [
            (Query(query.cognates.without(without), query.language), gold)
            for query, gold in split.items(settings.wanted)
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
            len(training.informative),
            len(items),
        )
        if len(items) < len(asked):
            log.info(
                "%d more have too few witnesses, or a language that training lacks.",
                len(asked) - len(items),
            )
        if not items or not training.informative:
            continue
        queries = [query for query, _ in items]
        model = fit(
            [training], replace(settings, targets=tuple(t for t in settings.targets if t in known))
        )
        predictor = Predictor(model, training, replace(settings, dataset=None))
        predictions = predictor.predict(queries)
        if explain:
            answers = [training.spelled(Form("", query.language, gold)) for query, gold in items]
            result.items += explained(predictions, predictor, training, answers)
        result.fevet += [
            Outcome.of(p, gold) for p, (_, gold) in zip(predictions, items, strict=True)
        ]
        for system in baselines:
            result.baselines[system] += [
                Outcome(query.cognates.id, query.language, word, gold)
                for word, (query, gold) in zip(
                    baseline(system, training, queries), items, strict=True
                )
            ]
    if not result.fevet:
        raise FevetError("No held-out word can be tested. Add cognate sets, or hold out more.")
    return result
