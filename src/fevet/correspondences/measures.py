"""What the counts say about candidates, as numbers that mean the same in every family."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Word
from fevet.correspondences.alignment import Side
from fevet.correspondences.candidates import Lineup, Witnesses, line_up
from fevet.correspondences.counts import Correspondences, Direction
from fevet.correspondences.lexicon import EDGE, GAP
from fevet.phonology.features import TONE, VOWEL

#: The widths of `Measures.columns`, `.slots`, `.candidates` and `.queries`.
COLUMN, SLOT, CANDIDATE, QUERY = 53, 12, 7, 6
#: The column measures log P(candidate's sound | witness's) and its reverse, in full context.
FIT = [10, 29]
_CONTEXTS = ("left", "right", "far", "far class", "other left", "other right")


class Measures(NamedTuple):
    """The ranker's input for some queries with one target."""

    #: A row for each distinct alignment column, and which row each column has.
    columns: np.ndarray
    column_row: np.ndarray
    column_slot: np.ndarray
    column_witness: np.ndarray
    witness_query: np.ndarray
    #: A row for each sound and end of each candidate. The network's log-probability is first.
    slots: np.ndarray
    slot_candidate: np.ndarray
    candidates: np.ndarray
    candidate_query: np.ndarray
    queries: np.ndarray
    #: By candidate: the share of its columns that training never showed.
    unseen: np.ndarray
    #: By query: the share of its witnesses' sound pairs that no training word has.
    oddness: np.ndarray


def _log(probability: np.ndarray) -> np.ndarray:
    return np.log(probability + 1e-5) / 3


def _conditionals(
    direction: Direction, prior: np.ndarray, witness: np.ndarray, given: Side, other: Side
) -> list[np.ndarray]:
    """P(other | given) in each context, backed off step by step to the feature prior."""
    seen = direction(witness, given, other)
    expected = prior[given.sound, other.sound]
    pooled = seen["pooled"].smoothed(expected)
    plain = seen["plain"].smoothed(0.7 * expected + 0.3 * pooled)
    by_class = seen["classes"].smoothed(plain)
    near = {name: seen[name].smoothed((plain + by_class) / 2) for name in _CONTEXTS}
    both = seen["both"].smoothed((near["left"] + near["right"]) / 2)
    estimates = (expected, pooled, plain, by_class, *near.values(), both)
    amounts = (
        seen["plain"].together,
        seen["plain"].total,
        seen["both"].together,
        seen["both"].total,
        seen["left"].together,
        seen["right"].together,
    )
    return [*map(_log, estimates), plain, both, *(np.log1p(n) / 2 for n in amounts)]


def _columns(counts: Correspondences, lineup: Lineup) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct columns' measures, each column's row, and which rows were never seen."""
    lexicon, number = counts.lexicon, lineup.witness_number[lineup.witness]
    key = number.astype(np.uint64)
    for values in (*lineup.columns.first[:4], *lineup.columns.second[:4]):
        key = key * np.uint64(0x9E3779B97F4A7C15) + values.astype(np.uint64)
    _, distinct, row = np.unique(key, return_index=True, return_inverse=True)
    a, b, k = (
        lineup.columns.first.take(distinct),
        lineup.columns.second.take(distinct),
        number[distinct],
    )
    measures = [
        *_conditionals(counts.forward, lexicon.prior, k, a, b),
        *_conditionals(counts.backward, lexicon.prior, k, b, a),
        a.sound == GAP,
        b.sound == GAP,
        a.sound == b.sound,
        np.minimum(lexicon.distance[a.sound, b.sound], 12) / 6,
        *(
            (lexicon.kind[a.sound] == kind) | (lexicon.kind[b.sound] == kind)
            for kind in (VOWEL, TONE)
        ),
        b.left == EDGE,
        b.right == EDGE,
        (a.left == EDGE) | (a.right == EDGE),
        counts.scores[k, a.sound, b.sound] / 2,
        4 * counts.regularity[k] - 2,
        4 * counts.regularity_back[k] - 2,
        2 * counts.identity[k] - 1,
        np.log1p(counts.shared[k]) / 2 - 2,
        10 * (counts.regularity[k] - counts.regularity.max()),
    ]
    unseen = counts.forward.plain(k, a.sound, b.sound).together == 0
    return np.array(measures, dtype=np.float32).T, row, unseen


def _candidates(
    counts: Correspondences, witnesses: Witnesses, options: Sequence[Word]
) -> list[list[float]]:
    numbers = [counts.number(id_) for id_ in witnesses]
    weights = counts.regularity[numbers] ** 3
    copied, recalled = dict.fromkeys(options, 0.0), dict.fromkeys(options, 0.0)
    length = 0.0
    for weight, k, word in zip(
        (weights / weights.sum()).tolist(), numbers, witnesses.values(), strict=True
    ):
        length += weight * len(word)
        copied[word] = copied.get(word, 0) + weight
        for earlier in (precedents := counts.precedents.get((k, word), ())):
            recalled[earlier] = recalled.get(earlier, 0) + weight / len(precedents)
    return [
        [
            copied[word],
            copied[word] > 0,
            recalled[word],
            recalled[word] > 0,
            word in counts.vocabulary,
            (len(word) - length) / 2,
            abs(len(word) - length) / 2,
        ]
        for word in options
    ]


def _mean_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.bincount(groups, values) / np.bincount(groups)


def measure(
    counts: Correspondences,
    queries: Sequence[Witnesses],
    candidates: Sequence[Sequence[Word]],
    network: np.ndarray,
) -> Measures:
    """`network` has the network's log-probability of each slot of each candidate."""
    lexicon, lineup = counts.lexicon, line_up(counts, queries, candidates)
    columns, row, unseen = _columns(counts, lineup)

    heard = lineup.witnesses
    inside = np.arange(heard.sounds.shape[1] - 1) <= heard.lengths[:, None]
    odd = (~lexicon.bigrams[heard.sounds[:, :-1], heard.sounds[:, 1:]] & inside).sum(1)
    oddness = _mean_by(lineup.witness_query, odd / (heard.lengths + 1))
    new = [np.mean([s not in lexicon.index for w in q.values() for s in w]) for q in queries]
    about_query = np.array(
        [
            np.log(np.bincount(lineup.witness_query)) - 1,
            np.full(len(queries), np.log1p(counts.size) / 2 - 2),
            _mean_by(lineup.witness_query, 4 * counts.regularity[lineup.witness_number] - 2),
            np.log(_mean_by(lineup.witness_query, heard.lengths)) - 1.5,
            4 * oddness,
            4 * np.array(new),
        ],
        dtype=np.float32,
    ).T

    words = lineup.candidates
    slot_candidate = np.repeat(np.arange(len(words.lengths)), words.lengths + 1)
    sound = words.sounds[:, 1:][np.arange(words.sounds.shape[1] - 1) <= words.lengths[:, None]]
    slots = np.array(
        [
            np.maximum(network, -15) / 3,
            np.exp(network),
            *map(_log, counts.phonotactics(words)),
            sound == EDGE,
            lexicon.kind[sound] == VOWEL,
            lexicon.kind[sound] == TONE,
            *about_query[lineup.candidate_query[slot_candidate], :4].T,
        ],
        dtype=np.float32,
    ).T
    about_candidate = [
        measures
        for query, options in zip(queries, candidates, strict=True)
        for measures in _candidates(counts, query, options)
    ]
    return Measures(
        columns,
        row,
        lineup.slot,
        lineup.witness,
        lineup.witness_query,
        slots,
        slot_candidate,
        np.array(about_candidate, dtype=np.float32),
        lineup.candidate_query,
        about_query,
        _mean_by(lineup.candidate, unseen[row]),
        oddness,
    )
