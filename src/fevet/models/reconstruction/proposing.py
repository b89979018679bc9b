"""fevet's own reading of the daughters: their patterns, and the sounds that each may go back to."""

from collections.abc import Mapping

import numpy as np

from fevet.comparison.clustering import Clustering
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.inputs import Weighed
from fevet.models.reconstruction.proposals import Chances, by_network, with_span
from fevet.models.reconstruction.weighing import log_chances
from fevet.phonology.features import Sounds


def proposed_patterns(
    analysis: Analysis, features: Sounds, weights: Mapping[str, np.ndarray]
) -> tuple[np.ndarray, list[Chances]]:
    """Each column's pattern, numbered from 0 by size, and each pattern's chances.

    The spans come first. A pattern's columns are all inside theirs, and it proposes a sound, or
    all outside, and it proposes none.
    """
    table = analysis.table
    spans = analysis.span_model.spans(table, weights)
    patterns = Clustering(analysis.mixture, spans.kinds).patterns()
    weighed = Weighed(analysis.mixture, patterns, spans.kinds, analysis.branches)
    candidates = weighed.candidates(features)
    scores = log_chances(weights, candidates.stacked(), candidates.present)
    sounds = by_network(candidates, scores, table.lexicon.sounds)
    inside = np.bincount(patterns, spans.kinds) > 0
    inherited = np.bincount(patterns, spans.chances) / np.bincount(patterns)
    return patterns, list(map(with_span, sounds, inside.tolist(), inherited.tolist()))
