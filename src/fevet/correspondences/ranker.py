"""A small network that weighs the counts against the Transformer, the same for every family."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from fevet.correspondences.measures import CANDIDATE, COLUMN, FIT, QUERY, SLOT, Measures

_WIDTH = 32


def _sum_by(groups: Tensor, values: Tensor, size: int) -> Tensor:
    return values.new_zeros(size, *values.shape[1:]).index_add_(0, groups, values)


def log_softmax_by(groups: Tensor, scores: Tensor, size: int) -> Tensor:
    top = scores.new_full((size,), -torch.inf).scatter_reduce(0, groups, scores.detach(), "amax")
    shifted = scores - top[groups]
    return shifted - _sum_by(groups, shifted.exp(), size).log()[groups]


class Ranker(nn.Module):
    """Scores each sound of a candidate from the columns in which the witnesses meet it."""

    def __init__(self) -> None:
        super().__init__()
        self.column = nn.Sequential(
            nn.Linear(COLUMN, 2 * _WIDTH), nn.GELU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )
        self.trust = nn.Linear(_WIDTH, 1)
        self.slot = nn.Sequential(nn.Linear(_WIDTH + SLOT, 2 * _WIDTH), nn.GELU())
        self.slot_score = nn.Linear(2 * _WIDTH, 1)
        self.direct = nn.Linear(_WIDTH + SLOT, 1)
        self.candidate = nn.Sequential(
            nn.Linear(CANDIDATE + QUERY, 16), nn.GELU(), nn.Linear(16, 1)
        )
        self.listed = nn.Sequential(
            nn.Linear(QUERY + CANDIDATE + 8, 24), nn.GELU(), nn.Linear(24, 1)
        )

    @classmethod
    def of(cls, weights: Mapping[str, Tensor]) -> "Ranker":
        with torch.device("meta"):
            ranker = cls()
        # Here and in `forward`, copies are aligned in memory, and so always round alike.
        ranker.load_state_dict({name: t.clone() for name, t in weights.items()}, assign=True)
        return ranker

    def forward(self, measures: Measures) -> tuple[Tensor, Tensor]:
        """log P(candidate | one of them is right), and for each query the logit that one is."""
        m: Any = Measures._make(map(torch.tensor, measures))
        queries, candidates, witnesses = len(m.queries), len(m.candidates), len(m.witness_query)
        distinct = self.column(m.columns)
        # A witness is trusted by how its columns look across all candidates.
        trust = _sum_by(m.column_witness, self.trust(distinct)[m.column_row, 0], witnesses)
        trust = log_softmax_by(m.witness_query, trust / m.column_witness.bincount(), queries).exp()
        weighted = distinct.index_select(0, m.column_row) * trust[m.column_witness, None]
        slots = torch.cat([_sum_by(m.column_slot, weighted, len(m.slots)), m.slots], 1)
        by_slot = (self.slot_score(self.slot(slots)) + self.direct(slots))[:, 0] + m.slots[:, 0]
        about = torch.cat([m.candidates, m.queries[m.candidate_query]], 1)
        scores = _sum_by(m.slot_candidate, by_slot, candidates) + self.candidate(about)[:, 0]
        ranks = log_softmax_by(m.candidate_query, scores, queries)

        # Whether the list holds the right word is judged from what its likely members are like.
        size = m.slot_candidate.bincount()
        network = _sum_by(m.slot_candidate, m.slots[:, 0], candidates)
        fits = distinct.new_zeros(candidates, 2).index_add_(
            0,
            m.slot_candidate[m.column_slot],
            m.columns[:, FIT].index_select(0, m.column_row)
            * trust.detach()[m.column_witness, None],
        )
        own = [ranks.detach(), network, network / size, m.unseen.float()]
        summary = torch.cat([torch.stack(own, 1), fits / 3, fits / size[:, None], about], 1)
        expected = _sum_by(m.candidate_query, ranks.detach().exp()[:, None] * summary, queries)
        return ranks, self.listed(expected)[:, 0]
