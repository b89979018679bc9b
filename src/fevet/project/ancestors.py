"""One ancestor of a project: the columns of its patterns, their sounds, and its proto-forms."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from fevet.comparison.rhymes import Unit
from fevet.corpus.sets import Word
from fevet.errors import FevetError
from fevet.io.decisions import ZEROS
from fevet.phonology.notation import GAP, composed, normalise
from fevet.project.members import AlignedSet
from fevet.project.schema import NO_SOUND, PATTERNS, SETS
from fevet.project.tables import Row

if TYPE_CHECKING:
    from fevet.project.state import State


class Site(NamedTuple):
    """A column of a set's alignment in which a witness has a sound.

    In a project of rhymes it is a whole initial, rhyme or tone, and `column` is that unit's lead.
    """

    set_id: str
    #: Its position among the cells of the alignment, from 0.
    column: int
    #: 0 if it has none yet.
    pattern: int
    #: By language, with "-" for a loss.
    reflexes: Mapping[str, str]
    placed_by_linguist: bool
    unit: Unit | None = None

    @property
    def columns(self) -> tuple[int, ...]:
        return self.unit.columns if self.unit else (self.column,)


class Tally:
    """The sites of one pattern."""

    def __init__(self) -> None:
        self.sites: dict[tuple[str, int], Site] = {}
        #: By language: how often it has each reflex.
        self.reflexes: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, site: Site) -> None:
        self.sites[site.set_id, site.column] = site
        for language, sound in site.reflexes.items():
            self.reflexes[language][sound] += 1

    def remove(self, site: Site) -> None:
        del self.sites[site.set_id, site.column]
        for language, sound in site.reflexes.items():
            self.reflexes[language] -= Counter([sound])
            if not self.reflexes[language]:
                del self.reflexes[language]


class _Recipe(NamedTuple):
    """How a set gets its proto-form: by its patterns, and failing those by a word as it stands."""

    patterns: tuple[int, ...]
    word: Word


def sounds_in(cell: str) -> Word:
    """The proto-sounds in a cell, which may have been typed by hand, with a star or as 0."""
    segments = tuple(filter(None, (composed(segment.lstrip("*∗")) for segment in cell.split())))
    return () if " ".join(segments) in ZEROS else segments


def cell_of(sounds: Word) -> str:
    return " ".join(sounds) or NO_SOUND


class Ancestor:
    def __init__(self, id_: str, state: "State") -> None:
        self.id, self._state = id_, state
        family = state.family
        #: The languages that are no witnesses, and leave no trace in the comparison.
        self.hidden = family.circular(id_).union(state.settings.without) - {id_}
        self._tree = family.tree if family.tree and family.tree.descendants(id_) else None
        self._tallies: dict[int, Tally] = defaultdict(Tally)
        self._tallied: dict[str, list[Site]] = {}
        self._untallied = set(state[SETS])
        self._recipes: dict[str, _Recipe] = {}

    def forget_set(self, set_id: str) -> None:
        self._untallied.add(set_id)
        self._recipes.pop(set_id, None)

    def forget_sounds(self) -> None:
        vars(self).pop("sounds", None)

    def witnesses(self, aligned: AlignedSet) -> list[str]:
        languages = aligned.stored.witnesses
        return [id_ for id_ in languages if id_ != self.id and id_ not in self.hidden]

    def is_reached(self, aligned: AlignedSet) -> bool:
        """Whether the witnesses show that the word is as old as this ancestor."""
        witnesses = self.witnesses(aligned)
        return len(witnesses) > 1 and (
            not self._tree or self._tree.reached(self.id, [witnesses])[0]
        )

    def is_compared(self, aligned: AlignedSet) -> bool:
        """Whether a set's columns have patterns. A subgroup takes only the sets that reach it."""
        if self.id in aligned.stored.witnesses:
            return bool(self.witnesses(aligned))
        if self.id == self._state.settings.ancestor:
            return len(self.witnesses(aligned)) > 1
        return self.is_reached(aligned)

    def sites(self, aligned: AlignedSet) -> list[Site]:
        """A set's sites from left to right. None has a pattern if the stored ones do not fit."""
        if not self.is_compared(aligned):
            return []
        row, witnesses = aligned.column_rows.get(self.id, {}), set(self.witnesses(aligned))
        numbers, placed = row.get("Patterns", "").split(), row.get("Placed_By_Linguist", "").split()
        sites = []
        if aligned.settings.rhymes:
            for unit in aligned.units(frozenset(witnesses)):
                # With other witnesses, another of its columns may have been the lead.
                columns = (unit.lead, *unit.columns) if len(numbers) == aligned.width else ()
                number = next(
                    (int(numbers[i]) for i in columns if self._has_pattern(numbers[i])), 0
                )
                is_placed = any(str(column + 1) in placed for column in unit.columns)
                sites.append(Site(aligned.id, unit.lead, number, unit.cells, is_placed, unit))
            return sites
        for column, everyone in enumerate(aligned.reflexes):
            reflexes = {id_: sound for id_, sound in everyone.items() if id_ in witnesses}
            if any(sound != GAP for sound in reflexes.values()):
                stored = len(numbers) == aligned.width and self._has_pattern(numbers[column])
                number = int(numbers[column]) if stored else 0
                sites.append(Site(aligned.id, column, number, reflexes, str(column + 1) in placed))
        return sites

    def _has_pattern(self, id_: str) -> bool:
        return self._state[PATTERNS].get(id_, {}).get("Ancestor") == self.id

    @property
    def tallies(self) -> Mapping[int, Tally]:
        """The patterns that have sites. A set that is yet to be realigned counts as it was."""
        for set_id in self._untallied - self._state.unsettled.keys():
            for site in self._tallied.pop(set_id, ()):
                self._tallies[site.pattern].remove(site)
                if not self._tallies[site.pattern].sites:
                    del self._tallies[site.pattern]
            self._tallied[set_id] = [x for x in self.sites(self._state.set(set_id)) if x.pattern]
            for site in self._tallied[set_id]:
                self._tallies[site.pattern].add(site)
            self._untallied.remove(set_id)
        return self._tallies

    def patterns_in(self, set_id: str) -> list[int]:
        """The patterns of a set's columns, from left to right."""
        return [site.pattern for site in self._tallied.get(set_id, ())] if self.tallies else []

    @property
    def pattern_rows(self) -> dict[int, Row]:
        """Its rows of `patterns.csv`, including those of patterns that have lost their sites."""
        rows = self._state[PATTERNS].where("Ancestor", self.id)
        for row in rows:
            if not row["ID"].isdecimal() or row["ID"].startswith("0"):
                raise FevetError(f"{PATTERNS}, row {row['ID']}: the ID must be a number from 1.")
        return {int(row["ID"]): row for row in rows}

    def decision(self, row: Row) -> Word | None:
        """A pattern's own decision, or else that of the pattern that it follows."""
        head = self._state[PATTERNS].get(row.get("Follows", ""), {})
        cell = row.get("Decision") or head.get("Decision")
        return sounds_in(cell) if cell else None

    @cached_property
    def sounds(self) -> dict[int, Word]:
        """Each pattern's proto-sound as it is written: the decision, or else the proposal."""
        sounds = {}
        for number, row in self.pattern_rows.items():
            decision = self.decision(row)
            sounds[number] = sounds_in(row.get("Proposal", "")) if decision is None else decision
        return sounds

    def given_form(self, aligned: AlignedSet) -> Word:
        """The proto-form that the source or the linguist gave a set. Empty if there is none."""
        form = aligned.stored.witnesses.get(self.id)
        if form is None:
            return ()
        segments = [segment.lstrip("*") for segment in form.segments]
        if not form.compared:
            return tuple(filter(None, segments))
        spoken = list(filter(normalise, segments))
        return tuple(spoken[position] for position in form.compared)

    def _recipe(self, set_id: str) -> _Recipe:
        aligned = self._state.set(set_id)
        given = self.given_form(aligned)
        if given or self.id in aligned.stored.withheld or not self.is_reached(aligned):
            return _Recipe((), given)
        stems = (aligned.stored.witnesses[id_].stem for id_ in self.witnesses(aligned))
        shortest = min(stems, key=lambda stem: (len(stem), stem))
        patterns = tuple(site.pattern for site in self.sites(aligned))
        return _Recipe(patterns, tuple(map(composed, shortest)))

    def proto_form(self, set_id: str) -> Word:
        """Empty if the set has none. If no pattern gives a sound, the shortest stem stands in."""
        if set_id not in self._recipes:
            self._recipes[set_id] = self._recipe(set_id)
        recipe, sounds = self._recipes[set_id], self.sounds
        return sum((sounds.get(number, ()) for number in recipe.patterns), ()) or recipe.word

    def proto_forms(self) -> dict[str, Word]:
        forms = ((set_id, self.proto_form(set_id)) for set_id in self._state[SETS])
        return {set_id: form for set_id, form in forms if form}
