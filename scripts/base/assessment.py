"""What each part contributes on the held-out families, with rankers that never saw the family."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

import numpy as np
import torch
from ranking import Block

from fevet.correspondences.ranker import Ranker
from fevet.evaluation.outcomes import Outcome, calibration_tables
from fevet.model.choosing import least_expected_distance
from fevet.report.tables import Table

WAYS = (
    "network alone",
    "network, least expected distance",
    "with the check, most probable word",
    "with the check, least expected distance",
    "best candidate (an upper bound)",
)


def _choices(block: Block, ranker: Ranker) -> Iterator[tuple[list[float], Outcome]]:
    """For each real query: the NED of each way to choose, and the outcome of fevet's own."""
    m = block.measures
    with torch.inference_mode():
        ranks, listed = ranker(m)
    network = np.exp(np.bincount(m.slot_candidate, 3 * m.slots[:, 0]))
    for q in np.flatnonzero(block.real):
        own, words = m.candidate_query == q, block.words[q]
        shares, distance = ranks.exp().numpy()[own], block.distance[own]
        best = least_expected_distance(words, shares)
        picks = [
            network[own].argmax(),
            least_expected_distance(words, network[own]),
            shares.argmax(),
            best,
            distance.argmin(),
        ]
        others = tuple(words[i] for i in np.argsort(-shares) if i != best)
        probability = float(listed[q].sigmoid() * shares[best])
        yield (
            distance[picks].tolist(),
            Outcome("", "", words[best], block.gold[q], probability, others),
        )


def assess(
    data: Sequence[Block], family: dict[str, str], fit: Callable[[Sequence[Block]], Ranker]
) -> list[Table]:
    """Cross-validate over three groups of families. `family` gives each dataset's."""
    families = sorted(set(family.values()))
    by_task: dict[str, list[list[float]]] = {}
    outcomes = []
    for group in (families[i::3] for i in range(3)):
        ranker = fit([block for block in data if family[block.dataset] not in group])
        for block in (block for block in data if family[block.dataset] in group):
            for distances, outcome in _choices(block, ranker):
                by_task.setdefault(block.task, []).append(distances)
                outcomes.append(outcome)
    rows = [
        (
            way,
            *(
                fmean(
                    fmean(d[i] for d in found)
                    for task, found in by_task.items()
                    if ("-reflex-" in task) == reflex
                )
                for reflex in (True, False)
            ),
        )
        for i, way in enumerate(WAYS)
    ]
    parts = Table("parts", "NED, mean over tasks", ("Choice", "Reflexes", "Ancestors"), rows)
    return [parts, *calibration_tables(outcomes)]
