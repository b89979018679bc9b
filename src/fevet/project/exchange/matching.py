"""Which words, sets, languages and concepts of a file are those that the project has."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import count

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import Word
from fevet.io.text import is_number
from fevet.phonology.notation import composed, to_word
from fevet.project.exchange.editions import Edition
from fevet.project.members import Member, is_prediction
from fevet.project.tables import Row

#: Two words with this share of their sounds in common may be one word, or cognates.
MIN_LIKENESS = 0.5
#: A further file uses the project's set IDs if this share of those that it repeats fit.
MIN_FITTING_SETS = 2 / 3


def free_id(id_: str, taken: Collection[str]) -> str:
    """The ID itself, or else one like `12-2`."""
    candidates = (f"{id_}-{number}" if number > 1 else id_ for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def new_set_ids(ids: Collection[str], used: Collection[str]) -> dict[str, str]:
    """A new set keeps its ID unless that is `used`, and then gets a number after all others."""
    numbers = count(max((int(id_) for id_ in (*ids, *used) if is_number(id_)), default=0) + 1)
    return {id_: str(next(numbers)) if id_ in used else id_ for id_ in ids}


def one_to_one(scores: Mapping[tuple[str, str], object]) -> dict[str, str]:
    """Pairs in which no ID occurs twice on its side. Those with the highest scores go first."""
    pairs: dict[str, str] = {}
    taken = set()
    for new, old in sorted(scores, key=scores.__getitem__, reverse=True):  # type: ignore[arg-type]
        if new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def matched_names(new: Mapping[str, Row], known: Mapping[str, Row]) -> dict[str, str]:
    """The project's ID for each language or concept of a file. A name counts for more than an ID,
    since two datasets may both number their concepts."""

    def name(rows: Mapping[str, Row], id_: str) -> str:
        return composed(rows[id_].get("Name", id_)).casefold()

    by_name = {name(known, id_): id_ for id_ in reversed(list(known))}
    shared = [id_ for id_ in new if id_ in known]
    agreeing = {id_ for id_ in shared if name(new, id_) == name(known, id_)}
    ids = {id_: id_ for id_ in agreeing}
    for id_ in new:
        old = by_name.get(name(new, id_))
        if id_ not in ids and old and old not in agreeing:
            ids[id_] = old
    claimed, taken = set(ids.values()), {*known, *new}
    for id_ in (id_ for id_ in new if id_ not in ids):
        if id_ not in known:
            ids[id_] = id_
            continue
        is_nameless = composed(id_).casefold() in (name(new, id_), name(known, id_))
        was_renamed = 2 * len(agreeing) > len(shared)
        is_same = id_ not in claimed and (is_nameless or was_renamed)
        ids[id_] = id_ if is_same else free_id(id_, taken)
        taken.add(ids[id_])
    return ids


def _sounds(word: Row) -> Word:
    return to_word(tuple(word.get("Segments", "").split()))


def _slot(word: Row) -> Hashable:
    return word["Language_ID"], word.get("Parameter_ID"), is_prediction(word)


class WordMatcher:
    """Pairs a file's words with known ones, by the surest signs first."""

    def __init__(self, new: Edition, old: Edition, paired: Mapping[str, str] = {}) -> None:
        """The words that are `paired` already are left out."""
        self._new, self._old = new, old
        self._open = {id_: word for id_, word in new.words.items() if id_ not in paired}
        taken = set(paired.values())
        self._free = {id_: word for id_, word in old.words.items() if id_ not in taken}
        #: The known ID of each of the file's words that has been found.
        self.pairs: dict[str, str] = {}
        self._pair_by(lambda word: (_slot(word), word.get("Segments") or word.get("Form")))
        self._pair_by(lambda word: (_slot(word), _sounds(word) or word.get("Form")))
        self._pair_by(lambda word: (_slot(word), composed(word.get("Value", ""))))
        same_ids = sum(self._has_same_id(*pair) for pair in self.pairs.items())
        #: Whether the file still has the IDs that it had.
        self._keeps_ids = 2 * same_ids > len(self.pairs)

    def _has_same_id(self, new: str, old: str) -> bool:
        return new == self._old.word_ids.get(old, old)

    @cached_property
    def _neighbours(self) -> list[dict[str, set[Hashable]]]:
        """For the file and for the known words: what each set holds, whatever its ID."""
        contents: list[dict[str, set[Hashable]]] = [defaultdict(set), defaultdict(set)]
        for edition, sets in zip((self._new, self._old), contents, strict=True):
            for id_, rows in edition.members.items():
                word = edition.words[id_]
                for row in rows:
                    sets[row["Cognateset_ID"]].add((_slot(word), word.get("Segments")))
        return contents

    def _closeness(self, new: str, old: str) -> tuple[float, ...]:
        """What decides among words that are alike: their sounds, sets, other cells, and IDs."""
        word, known = self._new.words[new], self._old.words[old]
        company = [
            {item for row in edition.members.get(id_, ()) for item in sets[row["Cognateset_ID"]]}
            for id_, edition, sets in zip(
                (new, old), (self._new, self._old), self._neighbours, strict=True
            )
        ]
        return (
            Levenshtein.normalized_similarity(_sounds(word), _sounds(known)),
            len(company[0] & company[1]) / len(company[0] | company[1] or [0]),
            len(word.items() & known.items()),
            self._has_same_id(new, old),
        )

    def _pair_by(
        self, key: Callable[[Row], Hashable], fits: Callable[[str, str], bool] = lambda *_: True
    ) -> None:
        groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, words in enumerate((self._open, self._free)):
            for id_, word in words.items():
                groups[key(word)][side].append(id_)
        for new_ids, old_ids in groups.values():
            pairs = [(new, old) for new in new_ids for old in old_ids if fits(new, old)]
            if len(pairs) > 1:
                pairs = list(one_to_one({pair: self._closeness(*pair) for pair in pairs}).items())
            for new, old in pairs:
                self.pairs[new] = old
                del self._open[new], self._free[old]

    def pair_by_ids(self) -> None:
        """If the file keeps its IDs: a word with two of its language, concept and sounds."""

        def signs(word: Row) -> set[tuple[int, Hashable]]:
            return set(enumerate((word["Language_ID"], word.get("Parameter_ID"), _sounds(word))))

        by_file_id = {self._old.word_ids.get(id_, id_): id_ for id_ in self._free}
        for new in [id_ for id_ in self._open if id_ in by_file_id and self._keeps_ids]:
            word, known = self._open[new], self._free[by_file_id[new]]
            if len(signs(word) & signs(known)) > 1 and is_prediction(word) == is_prediction(known):
                self.pairs[new] = by_file_id[new]
                del self._open[new], self._free[by_file_id[new]]

    def pair_corrections(self) -> None:
        """For a new edition: what is left of a word whose sounds, gloss or language's name changed.

        In a further wordlist, such words would be synonyms, homophones and cognates.
        """
        new, old = self._new.words, self._old.words
        self._pair_by(_slot, lambda *pair: self._closeness(*pair)[0] >= MIN_LIKENESS)
        self._pair_by(lambda word: (word["Language_ID"], is_prediction(word), _sounds(word)))
        self._pair_by(
            lambda word: (word.get("Parameter_ID"), is_prediction(word), _sounds(word)),
            lambda new_id, old_id: (
                old[old_id]["Language_ID"] not in self._new.languages
                and new[new_id]["Language_ID"] not in self._old.languages
            ),
        )


class _SetContents:
    """The concepts and the words of an edition's sets."""

    def __init__(self, edition: Edition) -> None:
        self.concepts: dict[str, set[str]] = defaultdict(set)
        self.by_concept: dict[str, set[str]] = defaultdict(set)
        self.words: dict[str, set[Word]] = defaultdict(set)
        for id_, rows in edition.members.items():
            word = edition.words[id_]
            for row in rows if not is_prediction(word) else ():
                set_id, concept = row["Cognateset_ID"], word.get("Parameter_ID", "")
                self.words[set_id].add(to_word(Member({"ID": id_, **row}, word).tokens))
                if concept:
                    self.concepts[set_id].add(concept)
                    self.by_concept[concept].add(set_id)


class SetMatcher:
    """Pairs a file's sets with the project's: by the words that they share, and else by IDs."""

    def __init__(self, new: Edition, project: Edition) -> None:
        self._new, self._project = new, project

    def by_words(self, earlier: Mapping[str, Iterable[Row]], file_ids: Row) -> dict[str, str]:
        """`earlier` has the rows that each word of the file had when it was last read, and
        `file_ids` the IDs that the file then gave to the project's sets."""
        shared: Counter[tuple[str, str]] = Counter()
        for id_, old_rows in earlier.items():
            for old in old_rows:
                for row in self._new.members.get(id_, ()):
                    parts = {row.get("Morpheme_Index"), old.get("Morpheme_Index")} - {None}
                    shared[row["Cognateset_ID"], old["Cognateset_ID"]] += len(parts) < 2
        shared = +shared
        same_id = {(new, old): new == file_ids.get(old, old) for new, old in shared}
        pairs = one_to_one({pair: (shared[pair], same_id[pair]) for pair in shared})
        if 2 * sum(same_id[pair] for pair in pairs.items()) <= len(pairs):
            return pairs
        # The file keeps its IDs, so of a set that it divides, the part with the ID is the set.
        return one_to_one({pair: (same_id[pair], shared[pair]) for pair in shared})

    @cached_property
    def _contents(self) -> tuple[_SetContents, _SetContents]:
        return _SetContents(self._new), _SetContents(self._project)

    def likeness(self, new_id: str, old_id: str) -> float:
        new, old = self._contents
        pairs = ((a, b) for a in new.words[new_id] for b in old.words[old_id])
        return max((Levenshtein.normalized_similarity(a, b) for a, b in pairs), default=0)

    def shares_concept(self, new_id: str, old_id: str) -> bool:
        new, old = self._contents
        return not new.concepts[new_id].isdisjoint(old.concepts[old_id])

    def _fits(self, new_id: str, old_id: str) -> bool:
        """Whether the words bear out an ID: no other set for their concept is more like them."""
        new, old = self._contents
        likeness = self.likeness(new_id, old_id)
        if not self.shares_concept(new_id, old_id):
            has_concepts = new.concepts[new_id] and old.concepts[old_id]
            return likeness > MIN_LIKENESS if has_concepts else likeness >= MIN_LIKENESS
        rivals = {id_ for concept in new.concepts[new_id] for id_ in old.by_concept[concept]}
        return likeness > 0 and all(self.likeness(new_id, id_) <= likeness for id_ in rivals)

    def ids_agree(self, candidates: Row, paired: Row, file_ids: Row) -> bool:
        """Whether the file numbers its sets as the project does. `candidates` are pairs that only
        their IDs suggest, and `paired` those that share words."""
        in_use = {*self._project.sets, *file_ids.values()}
        evidence = [new == file_ids.get(old, old) for new, old in paired.items() if new in in_use]
        evidence += [self._fits(*pair) for pair in candidates.items()]
        return sum(evidence) >= MIN_FITTING_SETS * len(evidence)
