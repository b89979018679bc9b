"""Finding the patterns of an edited set's columns, among those that the project has."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

from fevet.corpus.sets import Word
from fevet.errors import FevetError
from fevet.models.reconstruction.contexts import ContextTest
from fevet.phonology.features import Sounds
from fevet.phonology.notation import GAP, composed, to_word
from fevet.project.ancestors import Ancestor, Site, Tally, cell_of, sounds_in
from fevet.project.members import AlignedSet, Occupant, as_cell
from fevet.project.schema import COLUMNS, FEVET, PATTERNS
from fevet.project.state import State

#: A changed column stays in its pattern unless another is so much likelier, as a logarithm.
STAYING_BONUS = 2.0
#: A pattern whose context a column has is preferred by so much to one without a context.
CONTEXT_BONUS = 4.0
#: Sounds vote on which earlier column theirs continues. One from another set has this small a vote.
VISITOR_WEIGHT = 0.01
#: This is added to each count, so that a reflex that a pattern has never had is still possible.
_SMOOTHING = 0.01


def fit(tally: Tally, reflexes: Mapping[str, str]) -> float | None:
    """How well a column fits a pattern, as a logarithm. None if it cannot belong there.

    It can if half of its reflexes, and one of its sounds, are the pattern's usual ones. For a
    language that the pattern lacks, those of the other languages stand in.
    """
    usual = {id_: max(counts, key=counts.__getitem__) for id_, counts in tally.reflexes.items()}
    languages_with = Counter(usual.values())
    agreeing = [
        sound
        for id_, sound in reflexes.items()
        if (sound == usual[id_] if id_ in usual else sound in languages_with)
    ]
    if 2 * len(agreeing) < len(reflexes) or set(agreeing) == {GAP}:
        return None
    score = log(len(tally.sites))
    for id_, sound in reflexes.items():
        counts = tally.reflexes.get(id_) or Counter()
        prior = languages_with[sound] / len(usual)
        score += log((counts[sound] + prior + _SMOOTHING) / (counts.total() + 1))
    return score


def in_context(ancestor: Ancestor, words: Sequence[Sequence[Word]], context: str) -> list[bool]:
    """Whether each site of some sets stands in a context. `words` is [sets][sites] proto-sounds."""
    starts = [0]
    for sounds in words:
        starts.append(starts[-1] + len(sounds))
    columns = [to_word(sound) for sounds in words for sound in sounds]
    inventory = [to_word(sounds) for sounds in ancestor.sounds.values()]
    return ContextTest(starts, [columns], Sounds(), inventory).mask(context).tolist()


def store_sites(state: State, ancestor: Ancestor, set_id: str, sites: Sequence[Site]) -> None:
    """Write the patterns of a set's columns. A set without sites has no row."""
    aligned = state.set(set_id)
    id_ = aligned.column_rows.get(ancestor.id, {}).get("ID", f"{ancestor.id}:{set_id}")
    if sites:
        numbers = {site.column: site.pattern for site in sites}
        by_linguist = [site.column for site in sites if site.placed_by_linguist]
        cells = {
            "Ancestor": ancestor.id,
            "Cognateset_ID": set_id,
            "Patterns": " ".join(str(numbers.get(column, 0)) for column in range(aligned.width)),
            "Placed_By_Linguist": as_cell(by_linguist),
        }
        state.put(COLUMNS, id_, cells)
    elif id_ in state[COLUMNS]:
        state.remove(COLUMNS, id_)


def new_pattern(state: State, ancestor: Ancestor, cells: Mapping[str, str]) -> int:
    number = state[PATTERNS].next_number()
    state.put(PATTERNS, str(number), {**cells, "Ancestor": ancestor.id})
    return number


class Assigner:
    """Gives each site of an edited set a pattern of one ancestor. The number 0 means no pattern.

    `earlier` are the edited sets as they were, whose columns hand their patterns on.
    """

    def __init__(self, state: State, ancestor: Ancestor, earlier: Sequence[AlignedSet]) -> None:
        self._state, self._ancestor = state, ancestor
        self._tallies = dict(ancestor.tallies)
        self._former_sites: dict[Occupant, Site] = {}
        for aligned in earlier:
            sites = {i: x for x in ancestor.sites(aligned) if x.pattern for i in x.columns}
            for occupant, column in aligned.occupants.items():
                if column in sites:
                    self._former_sites[occupant] = sites[column]

    def _predecessors(self, aligned: AlignedSet, sites: Sequence[Site]) -> dict[int, Site]:
        """By column: the earlier site that had most of its sounds. None is given out twice."""
        votes: dict[tuple[int, str, int], float] = {}
        pairings, leads = {}, {column: site.column for site in sites for column in site.columns}
        for occupant, place in aligned.occupants.items():
            if site := self._former_sites.get(occupant):
                column = leads.get(place, place)
                key = column, site.set_id, site.column
                weight = 1 if site.set_id == aligned.id else VISITOR_WEIGHT
                votes[key] = votes.get(key, 0) + weight
                pairings[key] = column, site
        predecessors: dict[int, Site] = {}
        for key in sorted(votes, key=lambda key: (-votes[key], key)):
            column, site = pairings[key]
            if column not in predecessors and site not in predecessors.values():
                predecessors[column] = site
        return predecessors

    def _would_drop(self, number: int, site: Site) -> bool:
        """Whether fevet's proposal would leave out a sound that every witness has."""
        row = self._state[PATTERNS][str(number)]
        is_silent = self._ancestor.decision(row) is None and not sounds_in(row.get("Proposal", ""))
        return is_silent and GAP not in site.reflexes.values()

    def _scores(self, site: Site, before: Site | None) -> dict[int, float]:
        """The score of each pattern that a site fits. `before` is the site's predecessor."""
        sounds = [(id_, sound) for id_, sound in site.reflexes.items() if sound != GAP]
        scores = {}
        for number, tally in self._tallies.items():
            # A pattern that contradicts every sound cannot fit, which is quicker to test.
            seen = tally.reflexes
            if any(id_ not in seen or sound in seen[id_] for id_, sound in sounds):
                score = fit(tally, site.reflexes)
                if score is not None and not self._would_drop(number, site):
                    stays = before is not None and before.pattern == number
                    scores[number] = score + (STAYING_BONUS if stays else 0)
        return scores

    def _start_pattern(self, site: Site) -> int:
        """Add a pattern for a site. It proposes the commonest reflex, which may be a loss."""
        counts = Counter(site.reflexes.values())
        sound = max(sorted(counts), key=lambda sound: (counts[sound], sound != GAP))
        word: Word = () if sound == GAP else (sound,)
        if site.unit:
            word = next(site.unit.reflexes[id_] for id_, x in site.reflexes.items() if x == sound)
        proposal = cell_of(tuple(map(composed, word)))
        number = new_pattern(
            self._state, self._ancestor, {"Proposal": proposal, "Grouped_By": FEVET}
        )
        self._tallies[number] = Tally()
        self._tallies[number].add(site)
        return number

    def _with_contexts(
        self, scores: dict[int, float], place: int, word: Sequence[Word]
    ) -> dict[int, float]:
        """The scores without the patterns whose contexts the site at `place` does not have."""
        kept = {}
        for number, score in scores.items():
            context = self._state[PATTERNS][str(number)].get("Context")
            try:
                if not context or in_context(self._ancestor, [word], context)[place]:
                    kept[number] = score + CONTEXT_BONUS * bool(context)
            except FevetError:  # The context names a sound that the ancestor no longer has.
                continue
        return kept

    def _is_unchallenged(self, site: Site, before: Site) -> bool:
        """Whether a column has no new reflex, except in languages that are new to its pattern."""
        if GAP in before.reflexes.values() and self._would_drop(before.pattern, site):
            return False  # The words that lacked the sound have left the set.
        tally = self._tallies.get(before.pattern) if before.set_id == site.set_id else None
        new = site.reflexes.items() - before.reflexes.items()
        if tally and len(new) < len(site.reflexes):
            return not any(language in tally.reflexes for language, _ in new)
        return not new

    def assign(self, aligned: AlignedSet) -> None:
        """A column keeps its pattern if the linguist put it there, or if it has no new reflex."""
        sites = self._ancestor.sites(aligned)
        predecessors, candidates = self._predecessors(aligned, sites), {}
        for place, site in enumerate(sites):
            before = predecessors.get(site.column)
            if before and before.placed_by_linguist and before.set_id == site.set_id:
                sites[place] = site._replace(pattern=before.pattern, placed_by_linguist=True)
                continue
            if before and self._is_unchallenged(site, before):
                number = before.pattern
            else:
                scores = candidates[place] = self._scores(site, before)
                number = max(sorted(scores), key=scores.__getitem__, default=0)
            sites[place] = site._replace(pattern=number, placed_by_linguist=False)
        # Contexts can be tested only now that each site has a provisional proto-sound.
        word = [self._ancestor.sounds.get(site.pattern, ()) for site in sites]
        for place, scores in candidates.items():
            # An earlier column of this set may just have started the right pattern.
            scores = self._with_contexts(scores or self._scores(sites[place], None), place, word)
            number = max(sorted(scores), key=scores.__getitem__, default=0)
            number = number or self._start_pattern(sites[place])
            sites[place] = sites[place]._replace(pattern=number)
        store_sites(self._state, self._ancestor, aligned.id, sites)
