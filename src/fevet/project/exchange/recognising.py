"""What a file is to a project: a new edition of one of its sources, or a further wordlist."""

from collections import ChainMap
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from fevet.errors import counted, listing
from fevet.io.marks import LACKS
from fevet.project.exchange.editions import Edition, KnownSource
from fevet.project.exchange.matching import (
    MIN_LIKENESS,
    SetMatcher,
    WordMatcher,
    free_id,
    matched_names,
    new_set_ids,
)
from fevet.project.history import Conflict
from fevet.project.members import is_prediction
from fevet.project.tables import Row

#: A file that lacks more than this share of its languages' words is an excerpt of its source,
#: unless they are only a few.
MAX_DROPPED_SHARE, FEW_WORDS = 0.2, 5


def _renamed(row: Row, **ids: Mapping[str, str]) -> Row:
    """A row in which the cells of some columns have other IDs."""
    return {name: ids.get(name, {}).get(cell, cell) for name, cell in row.items()}


def _joined(editions: Collection[Edition]) -> Edition:
    """Of two editions that have the same row, the first counts."""
    tables = {
        name: ChainMap(*(vars(edition)[name] for edition in editions)) for name in vars(Edition())
    }
    return Edition(**{name: dict(rows) for name, rows in tables.items()})


class Recognised:
    """A file's content, as `imported` gives it, beside all that the project has read before."""

    def __init__(
        self,
        new: Edition,
        name: str,
        project: Edition,
        baselines: list[tuple[KnownSource, Edition]],
    ) -> None:
        self._project, self._baselines = project, baselines
        known = _joined([*(baseline for _, baseline in baselines), project])
        languages = matched_names(new.languages, known.languages)
        concepts = matched_names(new.concepts, known.concepts)
        self._new = replace(
            new,
            words={
                id_: _renamed(word, Language_ID=languages, Parameter_ID=concepts)
                for id_, word in new.words.items()
            },
            languages={languages[id_]: row for id_, row in new.languages.items()},
            concepts={concepts[id_]: row for id_, row in new.concepts.items()},
        )
        self._known, self._name = known, name
        self._matchers = [WordMatcher(self._new, baseline) for _, baseline in baselines]
        self.conflicts: list[Conflict] = []

    def edition_of(self, at_any_rate: bool = False) -> KnownSource | None:
        """The source of which the file has half the words. Its name alone is a weaker sign."""
        overlaps = []
        for (source, baseline), matcher in zip(self._baselines, self._matchers, strict=True):
            if source.name == self._name and 2 * len(matcher.pairs) < len(baseline.words):
                matcher = WordMatcher(self._new, baseline)
                matcher.pair_by_ids()
                matcher.pair_corrections()
            shared = len(matcher.pairs)
            if at_any_rate or 2 * shared >= len(baseline.words):
                either = len(baseline.words) + len(self._new.words) - shared
                overlaps.append((shared / (either or 1), source))
        return max(overlaps, key=lambda overlap: overlap[0], default=(0, None))[1]

    def baseline(self, source: KnownSource | None) -> Edition:
        return next((edition for known, edition in self._baselines if known == source), Edition())

    def others(self, source: KnownSource | None) -> Edition:
        """What the project's other sources said."""
        return _joined([edition for known, edition in self._baselines if known != source])

    def _word_pairs(self, source: KnownSource | None) -> dict[str, str]:
        """The file's own baseline comes first, then the other sources, then the project's words."""
        pairs: dict[str, str] = {}
        for old in (self.baseline(source), self.others(source), self._project):
            matcher = WordMatcher(self._new, old, pairs)
            matcher.pair_by_ids()
            if source and old is self.baseline(source):
                matcher.pair_corrections()
            pairs |= matcher.pairs
        return pairs

    def _set_pairs(self, words: Row, base: Edition, same_sets: bool | None) -> dict[str, str]:
        project, known, matcher = self._project, self._known, SetMatcher(self._new, self._project)
        earlier = {
            new: (base if old in base.words else known).members.get(old, ())
            for new, old in words.items()
        }
        pairs = matcher.by_words(earlier, base.set_ids)
        by_file_id = {id_: id_ for id_ in project.sets}
        by_file_id |= {file_id: id_ for id_, file_id in base.set_ids.items()}
        paired = set(pairs.values())
        candidates = {
            id_: by_file_id[id_]
            for id_ in self._new.sets
            if id_ not in pairs and id_ in by_file_id and by_file_id[id_] not in paired
        }
        if same_sets is not None or not candidates:
            return pairs | (candidates if same_sets else {})
        from_sources = {id_ for _, baseline in self._baselines for id_ in baseline.sets}
        agree = matcher.ids_agree(candidates, pairs, base.set_ids)
        for new, old in candidates.items() if agree else ():
            is_expected = old in from_sources and matcher.shares_concept(new, old)
            if is_expected or matcher.likeness(new, old) >= MIN_LIKENESS:
                pairs[new] = old
        if apart := [new for new in candidates if new not in pairs and not base.words]:
            self.conflicts.append(
                Conflict(
                    f"The words of {counted(len(apart), 'set')} do not fit the project's sets with "
                    f"the same IDs, so they have new ones: {listing(apart)}. If the IDs are the "
                    "project's, undo this and add the file with same_sets=True."
                )
            )
        return pairs

    def in_project_ids(
        self,
        source: KnownSource | None,
        same_sets: bool | None,
        used_words: set[str],
        used_sets: set[str],
    ) -> Edition:
        """The file's content with the IDs that it has, or will have, in the project.

        What is new keeps the file's ID, unless that is or was once `used`.
        """
        new, words = self._new, self._word_pairs(source)
        sets = self._set_pairs(words, self.baseline(source), same_sets)
        used_words, used_sets = {*used_words, *self._known.words}, {*used_sets, *self._known.sets}
        taken = {*used_words, *new.words}
        for id_ in (id_ for id_ in new.words if id_ not in words):
            words[id_] = free_id(id_, taken) if id_ in used_words else id_
            taken.add(words[id_])
        sets |= new_set_ids([id_ for id_ in new.sets if id_ not in sets], used_sets)
        return replace(
            new,
            words={words[id_]: _renamed(row, **{LACKS: sets}) for id_, row in new.words.items()},
            members={
                words[id_]: [_renamed(row, Cognateset_ID=sets) for row in rows]
                for id_, rows in new.members.items()
            },
            sets={sets[id_]: row for id_, row in new.sets.items()},
            word_ids={ours: id_ for id_, ours in words.items() if id_ != ours},
            set_ids={ours: id_ for id_, ours in sets.items() if id_ != ours},
        )


def with_inherited(new: Edition, base: Edition, word_ids: Collection[str]) -> Edition:
    """An edition with these words of the one before it."""
    if not word_ids:
        return new

    def chosen(rows: Mapping[str, Any]) -> dict[str, Any]:
        return {id_: rows[id_] for id_ in word_ids if id_ in rows}

    members = chosen(base.members)
    sets = {row["Cognateset_ID"] for rows in members.values() for row in rows}
    earlier = replace(
        base,
        words=chosen(base.words),
        members=members,
        sets={id_: row for id_, row in base.sets.items() if id_ in sets},
        word_ids=chosen(base.word_ids),
        set_ids={
            id_: file_id
            for id_, file_id in base.set_ids.items()
            if id_ in sets and id_ not in new.sets
        },
        inherited=dict.fromkeys(word_ids, True),
        cells=chosen(base.cells),
    )
    return _joined([new, earlier])


def completed(new: Edition, base: Edition, conflicts: list[Conflict]) -> Edition:
    """A new edition with the words on which it is silent: those of the languages that it leaves
    out, or all that an excerpt lacks. Any other missing word was deleted."""
    languages = {word["Language_ID"] for word in new.words.values()}
    attested = {id_: word for id_, word in base.words.items() if not is_prediction(word)}
    covered = [id_ for id_, word in attested.items() if word["Language_ID"] in languages]
    deleted = {id_ for id_ in covered if id_ not in new.words}
    if len(deleted) > max(FEW_WORDS, MAX_DROPPED_SHARE * len(covered)):
        deleted = set()
    kept = [id_ for id_ in attested if id_ not in new.words and id_ not in deleted]
    if kept:
        message = (
            f"The file seems to be an excerpt, so the project keeps {counted(len(kept), 'word')} "
            "that it lacks. If they should go, add the file with edition=True."
        )
        conflicts.append(Conflict(message))
    return with_inherited(new, base, kept)
