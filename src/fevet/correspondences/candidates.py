"""Lining candidates up with their witnesses, and candidates that the counts themselves suggest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Word
from fevet.correspondences.alignment import Columns, align
from fevet.correspondences.counts import Correspondences
from fevet.correspondences.lexicon import EDGE, GAP, Words

#: How many of a query's witnesses check its candidates.
CHECKING_WITNESSES = 10
_EDITS = 3

#: A query's witnesses, the most informative first.
Witnesses = Mapping[str, Word]


class Lineup(NamedTuple):
    """Every candidate of some queries, aligned with each of its query's witnesses."""

    witnesses: Words
    candidates: Words
    #: By witness: its query, and its number in the counts. By candidate: its query.
    witness_query: np.ndarray
    witness_number: np.ndarray
    candidate_query: np.ndarray
    columns: Columns
    #: By column: its witness, its candidate, and its slot. A candidate has a slot for each
    #: sound and one for its end; a witness's extra sound goes with the slot that follows it.
    witness: np.ndarray
    candidate: np.ndarray
    slot: np.ndarray


def checking(counts: Correspondences, witnesses: Witnesses) -> dict[str, Word]:
    """The witnesses that predict the target most regularly."""
    ranked = sorted(witnesses, key=lambda id_: -counts.regularity[counts.number(id_)])
    return {id_: witnesses[id_] for id_ in ranked[:CHECKING_WITNESSES]}


def line_up(
    counts: Correspondences, queries: Sequence[Witnesses], candidates: Sequence[Sequence[Word]]
) -> Lineup:
    lexicon = counts.lexicon
    witnesses = lexicon.encode([word for query in queries for word in query.values()])
    words = lexicon.encode([word for options in candidates for word in options])
    number = np.array([counts.number(id_) for query in queries for id_ in query])
    witness_query, candidate_query = (
        np.repeat(np.arange(len(queries)), [len(items) for items in lists])
        for lists in (queries, candidates)
    )
    candidate, witness = np.nonzero(candidate_query[:, None] == witness_query)
    columns = align(witnesses, witness, words, candidate, counts.scores, number[witness])
    first_slot = np.cumsum(words.lengths + 1) - (words.lengths + 1)
    witness, candidate = witness[columns.pair], candidate[columns.pair]
    return Lineup(
        witnesses,
        words,
        witness_query,
        number,
        candidate_query,
        columns,
        witness,
        candidate,
        first_slot[candidate] + columns.second.position,
    )


def suggestions(
    counts: Correspondences, queries: Sequence[Witnesses], best: Sequence[Word]
) -> list[list[Word]]:
    """For each query: the network's best word as the witnesses would amend it, what the target
    says elsewhere for the same witness words, and the closest witness's own word."""
    lexicon = counts.lexicon
    lineup = line_up(counts, queries, [[word] for word in best])
    number = lineup.witness_number[lineup.witness]
    columns = np.flatnonzero(lineup.columns.second.sound != GAP)
    weight = counts.regularity[number[columns]] ** 2
    votes = np.zeros((sum(map(len, best)) + len(best), len(lexicon.sounds)))
    scores = counts.scores[number[columns], lineup.columns.first.sound[columns]]
    np.add.at(votes, lineup.slot[columns], weight[:, None] * scores)
    votes /= np.bincount(lineup.slot[columns], weight, len(votes))[:, None] + 1e-9
    usage = lexicon.counts[lexicon.languages[counts.target]]
    votes += np.where(usage > 0, 0.2 * np.log(usage + 1e-9), -np.inf)
    votes[:, : EDGE + 1] = -np.inf

    result, start = [], 0
    for query, word in zip(queries, best, strict=True):
        amended = _amendments(word, votes[start : start + len(word)], counts)
        start += len(word) + 1
        remembered: Counter[Word] = Counter()
        for id_, witness in query.items():
            remembered.update(counts.precedents.get((counts.number(id_), witness), ()))
        closest = next(iter(query.values()))
        result.append([*amended, *(other for other, _ in remembered.most_common(2)), closest])
    return result


def _amendments(word: Word, votes: np.ndarray, counts: Correspondences) -> list[Word]:
    """The word with every sound replaced by the vote's winner, and its best single changes."""
    sounds, places = counts.lexicon.sounds, np.arange(len(word))
    own = [counts.lexicon.number(sound) for sound in word]
    gains = votes - np.nan_to_num(votes[places, own], neginf=-9.0)[:, None]
    gains[places, own] = -np.inf
    changes = np.argsort(-gains, axis=None, kind="stable")[:_EDITS]
    return [tuple(sounds[s] for s in votes.argmax(1))] + [
        (*word[:i], sounds[s], *word[i + 1 :])
        for i, s in zip(*np.unravel_index(changes, gains.shape), strict=True)
        if gains[i, s] > -1.5
    ]
