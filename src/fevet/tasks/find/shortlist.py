"""The few words of a lexicon that are worth scoring for a gap, chosen by edit distance."""

import math
from collections.abc import Collection, Sequence
from functools import cache

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq, Levenshtein

from fevet.comparison.lexicon import Lexicon
from fevet.corpus.sets import Query
from fevet.models.predictor import Proposal
from fevet.phonology.notation import Word
from fevet.tasks.find.lexicon_index import LexiconIndex, Occurrence

#: This many of the predicted words, and of the witnesses, are compared with the whole lexicon.
COMPARED_PREDICTIONS = 4
COMPARED_WITNESSES = 3
#: This many further words are listed for being near a witness, and as many for their gloss.
EXTRA_WORDS = 3
#: A part that no boundary marks needs at least this many sounds.
MIN_PART_LENGTH = 3
#: A word this far from all predictions and witnesses is dropped, unless it is the nearest one.
MAX_DISTANCE = 0.7
#: Words or parts of words, each with the places at which the lexicon has it.
Pieces = dict[Word, list[Occurrence]]


class Letters:
    """Words as strings, which rapidfuzz compares many times faster than tuples."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._codes: dict[object, str] = {}
        self._graded = cache(self._three_letters)

    def _code(self, key: object) -> str:
        return self._codes.setdefault(key, chr(len(self._codes) + 1))

    def _three_letters(self, sound: str) -> str:
        lexicon, number = self._lexicon, self._lexicon.number(sound)
        keys = ("class", lexicon.natural[number]), ("family", lexicon.family[number]), sound
        return "".join(map(self._code, keys))

    def plain(self, word: Word) -> str:
        return "".join(map(self._code, word))

    def graded(self, word: Word) -> str:
        """Each sound as its class, its family and itself, so that like sounds differ less."""
        return "".join(map(self._graded, word))

    def distances(self, words: Sequence[Word], others: Sequence[Word]) -> np.ndarray:
        """The normalised edit distances between graded words: [words, others]."""
        return _distances([*map(self.graded, words)], [*map(self.graded, others)])


def _distances(words: Sequence[str], others: Sequence[str]) -> np.ndarray:
    return process.cdist(words, others, scorer=Levenshtein.normalized_distance)


def _smallest(values: np.ndarray, count: int) -> list[int]:
    """The positions of the `count` smallest values, from the smallest."""
    bound = np.partition(values, count)[count] if count < len(values) else np.inf
    near = np.flatnonzero(values <= bound)
    return near[np.argsort(values[near], kind="stable")[:count]].tolist()


class Shortlist:
    """Picks, for each gap, the pieces of one lexicon that are near its predicted word."""

    def __init__(self, index: LexiconIndex, letters: Letters) -> None:
        self._index, self._letters = index, letters
        self._pieces = list(index.places)
        self._numbers = {piece: i for i, piece in enumerate(self._pieces)}
        self._graded = [letters.graded(piece) for piece in self._pieces]
        self._plain = [letters.plain(word) for word in index.sounds]
        self._lengths = np.array([len(word) for word in index.sounds])
        # A larger lexicon has more words that are near by chance.
        self._size = round(8 + 3 * math.log2(max(1, len(self._pieces) / 300)))

    def of(self, query: Query, proposal: Proposal, favoured: Collection[int] = ()) -> Pieces:
        """A gap's pieces. `favoured` has the numbers of the words with a similar gloss."""
        index, letters = self._index, self._letters
        likeliest = _smallest(-proposal.shares, COMPARED_PREDICTIONS)
        expected_words, shares = [proposal.words[i] for i in likeliest], proposal.shares[likeliest]
        words = sorted(set(query.witnesses.values()))
        witnesses = [
            words[i]
            for i in _smallest(letters.distances(expected_words[:1], words)[0], COMPARED_WITNESSES)
        ]
        distances = _distances([*map(letters.graded, expected_words + witnesses)], self._graded)
        expected = shares @ distances[: len(expected_words)] / shares.sum()
        alike = sorted({self._numbers[index.sounds[number]] for number in favoured})
        chosen = [
            *_smallest(expected, self._size),
            *_smallest(distances[len(expected_words) :].min(0), EXTRA_WORDS),
            *(alike[i] for i in _smallest(expected[alike], EXTRA_WORDS)),
        ]
        pieces = (
            self._pieces[i]
            for i in chosen
            if i == chosen[0] or distances[:, i].min() < MAX_DISTANCE
        )
        found = {piece: index.places[piece] for piece in pieces}
        for piece, places in self.inside(proposal.word).items():
            found[piece] = index.places.get(piece) or places
        return found

    def inside(self, predicted: Word) -> Pieces:
        """Stretches of longer words that are nearly the predicted word, marked off or not."""
        found: Pieces = {}
        if len(predicted) < MIN_PART_LENGTH:
            return found
        text = self._letters.plain(predicted)
        shared = process.cdist([text], self._plain, scorer=LCSseq.similarity)[0]
        possible = (shared >= len(predicted) - len(predicted) // 4) & (
            self._lengths > len(predicted)
        )
        words = {number: self._plain[number] for number in np.flatnonzero(possible).tolist()}
        for word, _, number in process.extract(
            text, words, scorer=fuzz.partial_ratio, limit=2 * EXTRA_WORDS, score_cutoff=74
        ):
            at = fuzz.partial_ratio_alignment(text, word)
            if at and at.dest_end - at.dest_start >= MIN_PART_LENGTH:
                piece = self._index.sounds[number][at.dest_start : at.dest_end]
                found.setdefault(piece, []).append(Occurrence(number, at.dest_start, at.dest_end))
        return found
