"""Deciding the proto-sounds of patterns, and regrouping their columns."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from fevet.errors import FevetError, WrongType, counted, listing
from fevet.io.decisions import ZEROS, proto_sound
from fevet.io.text import tidy
from fevet.phonology.notation import GAP, composed, glued, normalise, to_word
from fevet.phonology.segmenting import separated
from fevet.project.ancestors import Ancestor, Site, cell_of, sounds_in
from fevet.project.assigning import in_context, new_pattern, store_sites
from fevet.project.editor import Editor, edit
from fevet.project.edits.checking import ID, given_cells, set_id_of, text_of
from fevet.project.schema import LINGUIST, NO_SOUND, PATTERNS
from fevet.project.state import State
from fevet.project.tables import Row


def pattern_row(state: State, number: ID) -> tuple[Row, Ancestor]:
    """A pattern that has columns, with its ancestor. Numbers are unique in the whole project."""
    row = state[PATTERNS].get(str(number))
    if row is None or row["Ancestor"] not in state.ancestor_ids:
        raise FevetError(f"The project has no pattern {number}.")
    ancestor = state.ancestor(row["Ancestor"])
    if int(number) not in ancestor.tallies:
        raise FevetError(f"Pattern {number} has no columns any more. Its sets have other patterns.")
    return row, ancestor


def regroup(
    state: State, ancestor: Ancestor, sites: Iterable[Site], number: int, placed: bool = False
) -> None:
    """Put sites into a pattern. `placed` says that the linguist chose each by itself."""
    by_set = defaultdict(set)
    for site in sites:
        by_set[site.set_id].add(site.column)
    for set_id, columns in sorted(by_set.items()):
        changed = [
            site._replace(pattern=number, placed_by_linguist=placed or site.placed_by_linguist)
            if site.column in columns
            else site
            for site in ancestor.sites(state.set(set_id))
        ]
        store_sites(state, ancestor, set_id, changed)


def split_off(state: State, row: Row, sites: Collection[Site], context: str = "") -> int:
    """Make a new pattern of some sites. It starts with the old one's sound, so no form changes."""
    ancestor = state.ancestor(row["Ancestor"])
    inherited = {
        x: row.get(x, "") for x in ("Proposal", "Decision", "Follows", "Chances", "Context")
    }
    cells = inherited | {"Grouped_By": LINGUIST} | ({"Context": context} if context else {})
    number = new_pattern(state, ancestor, cells)
    regroup(state, ancestor, sites, number)
    return number


def sites_with_reflex(
    state: State, sites: Sequence[Site], language: str, reflex: str
) -> list[Site]:
    id_, text = state.family.language(text_of("language", language)), text_of("reflex", reflex)
    sound = GAP if text in ZEROS else normalise(text)
    if state.settings.rhymes and sound != GAP:
        sound = glued(to_word(text.split()))
    return [site for site in sites if site.reflexes.get(id_) == sound]


def sites_in_context(state: State, ancestor: Ancestor, number: int, context: str) -> list[Site]:
    set_ids = dict.fromkeys(site.set_id for site in ancestor.tallies[number].sites.values())
    sets = [ancestor.sites(state.set(set_id)) for set_id in set_ids]
    words = [[ancestor.sounds[site.pattern] for site in sites] for sites in sets]
    inside = zip(
        (x for sites in sets for x in sites), in_context(ancestor, words, context), strict=True
    )
    return [site for site, yes in inside if yes and site.pattern == number]


def _sounds_of_witnesses(ancestor: Ancestor) -> set[str]:
    units = (x.unit for tally in ancestor.tallies.values() for x in tally.sites.values() if x.unit)
    return {sound for unit in units for word in unit.reflexes.values() for sound in word}


class PatternEdits(Editor):
    @edit
    def decide(self, number: ID, sound: str | Sequence[str] | None, note: str | None = None) -> str:
        """Give a pattern its proto-sound: a text such as "ʔ" or "∅", or a pattern's `proposal`.

        The patterns that follow it take the sound too. None makes it undecided again.
        """
        row, ancestor = pattern_row(self.state, number)
        if not isinstance(sound, str | Sequence | None):
            raise WrongType("The proto-sound", "text, or a pattern's proposal", sound)
        if not isinstance(sound, str | None):
            sound = " ".join(text_of("proto-sound", segment) for segment in sound) or NO_SOUND
        if sound is not None and not tidy(text_of("proto-sound", sound)):
            raise FevetError(f"Pattern {number}: write a proto-sound, or {NO_SOUND} for no sound.")
        sites = ancestor.tallies[int(number)].sites.values()
        proposed = to_word(sounds_in(row.get("Proposal", "")))
        known = {reflex for site in sites for reflex in site.reflexes.values()}.union(proposed)
        segments = proto_sound(tidy(sound), f"Pattern {number}", known) if sound else None
        if segments and self.state.settings.rhymes:
            segments = separated(segments, _sounds_of_witnesses(ancestor).union(proposed))
        decision = "" if segments is None else cell_of(segments)
        self.state.put(PATTERNS, row["ID"], {"Decision": decision, **given_cells(Comment=note)})
        if segments is None:
            return f"Left pattern {number} undecided"
        followers = [
            other["ID"]
            for other in self.state[PATTERNS].where("Follows", row["ID"])
            if not other.get("Decision") and int(other["ID"]) in ancestor.tallies
        ]
        said = f"Decided pattern {number} as {'*' * bool(segments)}{decision}"
        if followers:
            said += f", and with it {counted(len(followers), 'follower')} ({listing(followers)})"
        return said

    @edit
    def edit_pattern(self, number: ID, note: str) -> str:
        """Give a pattern a note, without deciding it."""
        row, _ = pattern_row(self.state, number)
        self.state.put(PATTERNS, row["ID"], given_cells(Comment=note))
        return f"Edited the note of pattern {number}"

    @edit
    def split_pattern(
        self,
        number: ID,
        *,
        language: str | None = None,
        reflex: str | None = None,
        context: str | None = None,
    ) -> str:
        """Make a new pattern of the columns in which a language has a reflex, or of those in a
        context such as `_ i, e`. `edit.added("patterns.csv")` has its number."""
        state = self.state
        row, ancestor = pattern_row(state, number)
        sites = list(ancestor.tallies[int(number)].sites.values())
        if context and language is None and reflex is None:
            context = tidy(text_of("context", context)).removeprefix("/").replace("*", "").strip()
            chosen, how = sites_in_context(state, ancestor, int(number), context), f"in {context}"
        elif language and reflex and context is None:
            chosen = sites_with_reflex(state, sites, language, reflex)
            how = f"where {language} has {composed(reflex)}"
        else:
            raise FevetError("Split a pattern by a language and its reflex, or else by a context.")
        if not 0 < len(chosen) < len(sites):
            raise FevetError(
                f"{'All' if chosen else 'None'} of the columns of pattern {number} stand {how}, "
                "so there is nothing to split."
            )
        new = split_off(state, row, chosen, context or "")
        state.put(PATTERNS, row["ID"], {"Grouped_By": LINGUIST})
        return f"Split pattern {new} off pattern {number}: {counted(len(chosen), 'column')} {how}"

    @edit
    def merge_patterns(self, number: ID, other: ID) -> str:
        """Move the columns of the other pattern into the first, which keeps its number.

        It keeps its decision too, or else takes the other's. The notes of both are kept.
        """
        state = self.state
        (kept, ancestor), (gone, theirs) = pattern_row(state, number), pattern_row(state, other)
        if kept is gone or ancestor is not theirs:
            raise FevetError(f"Name two patterns of one ancestor, and not {number} and {other}.")
        regroup(state, ancestor, list(ancestor.tallies[int(other)].sites.values()), int(number))
        notes = dict.fromkeys(row["Comment"] for row in (kept, gone) if "Comment" in row)
        cells = {"Grouped_By": LINGUIST, "Comment": "\n".join(notes)}
        if ancestor.decision(kept) is None or kept.get("Follows") == gone["ID"]:
            cells["Decision"] = kept.get("Decision") or gone.get("Decision", "")
        if kept.get("Follows") == gone["ID"]:
            cells |= {"Follows": "", "Condition": ""}
        if kept.get("Context") != gone.get("Context"):
            cells["Context"] = ""
        state.put(PATTERNS, kept["ID"], cells)
        return f"Merged pattern {other} into pattern {number}"

    @edit
    def move_column(
        self, cognateset_id: ID, column: int, number: ID | None, ancestor: str | None = None
    ) -> str:
        """Put one column of a set into a pattern, or with None into a new one. It stays there.

        `column` counts the cells of the set's alignment from 1.
        """
        state = self.state
        aligned = state.set(set_id_of(state, cognateset_id))
        owner = state.ancestor(ancestor) if number is None else pattern_row(state, number)[1]
        sites = {i + 1: site for site in owner.sites(aligned) for i in site.columns}
        if column not in sites:
            columns = listing(map(str, sites), 20) or "none"
            raise FevetError(f"Set {aligned.id} has patterns in these columns only: {columns}.")
        if number is None:
            number = split_off(state, state[PATTERNS][str(sites[column].pattern)], [])
        regroup(state, owner, [sites[column]], int(number), placed=True)
        return f"Moved column {column} of set {aligned.id} to pattern {number}"
