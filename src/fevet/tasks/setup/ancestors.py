"""Reconstructing a whole tree from the bottom up."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Form, Query
from fevet.corpus.tree import Tree
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")


def bottom_up(
    job: Job,
    tree: Tree,
    queries: Sequence[Query],
    min_probability: float,
) -> list[Prediction]:
    """A prediction for each query, made from the lowest node upwards.

    The forms predicted for a node's nearest descendants join its witnesses, if they reach
    `min_probability`. A prediction says when it rests on such forms.
    """
    waiting = defaultdict(list)
    for query in queries:
        waiting[query.language].append(query)
    made: dict[tuple[str, str], Prediction] = {}
    for node in sorted(waiting, key=lambda node: -len(tree.lineage(node))):
        below = [id_ for id_ in tree.nearest_descendants(node) if id_ in waiting]
        if job.fitted.is_draft(node):  # It rests on the daughters and the tree alone.
            below = []
        helped, lower = [], []
        for query in waiting[node]:
            candidates = (made.get((id_, query.cognates.key)) for id_ in below)
            lower.append([p for p in candidates if p and p.probability >= min_probability])
            forms = (Form.of(p.language, p.segments, concept=p.concept) for p in lower[-1])
            cognates = replace(query.cognates, forms=(*query.cognates.forms, *forms))
            helped.append(replace(query, cognates=cognates))
        for query, used, found in zip(waiting[node], lower, job.answer(helped), strict=True):
            rests_on = tuple(prediction.language for prediction in used)
            warnings = (f"rests on the predicted form of {', '.join(rests_on)}",) if used else ()
            made[node, query.cognates.key] = replace(
                found, query=query, rests_on=rests_on, warnings=(*warnings, *found.warnings)
            )
    resting = sum(bool(p.rests_on) for p in made.values() if p.probability >= min_probability)
    log.info("%d predictions rest on the predicted form of a lower node, and say so.", resting)
    return [made[query.language, query.cognates.key] for query in queries]
