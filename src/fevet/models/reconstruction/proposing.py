"""fevet's own reading of the daughters: their patterns, and the sounds that each may go back to."""

from collections.abc import Mapping

import numpy as np

from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.proposals import (
    Chances,
    by_network,
    with_contrasts,
    with_direction,
    without_splits,
)
from fevet.models.reconstruction.weighing import log_chances
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds


def proposed_patterns(
    analysis: Analysis, features: Sounds, weights: Mapping[str, np.ndarray]
) -> tuple[np.ndarray, list[Chances]]:
    """Each column's pattern, numbered from 0 by size, and each pattern's chances."""
    table, patterns = analysis.table, analysis.patterns
    candidates = analysis.candidates(patterns, features)
    scores = log_chances(weights, candidates.stacked(), candidates.present)
    chances = by_network(candidates, scores, table.lexicon.sounds)
    chances = without_splits(chances, candidates, np.bincount(patterns), table.lexicon.sounds)
    chances = with_contrasts(chances, table, patterns)
    return patterns, with_direction(chances, table, patterns, Inventory([], features))
