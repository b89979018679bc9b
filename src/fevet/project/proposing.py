"""Making fevet's part of a project, at the start or anew: alignments, patterns and proposals.

What people have judged stays: their alignments, and every column of a pattern that the linguist
has decided, annotated or regrouped.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain, pairwise

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Form, Word
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.models.reconstruction.drafting import make_draft
from fevet.models.spelling import spelling_of
from fevet.phonology.features import Sounds
from fevet.phonology.notation import composed, to_word
from fevet.project.aligning import columns_by, laid_out, placement
from fevet.project.ancestors import Ancestor, Site, cell_of
from fevet.project.assigning import store_sites
from fevet.project.drafts import stored_analysis, stored_columns
from fevet.project.members import AlignedSet, Member, Occupant, as_cell
from fevet.project.schema import FEVET, LANGUAGES, LINGUIST, MEMBERS, PATTERNS, SETS, SOURCE, YES
from fevet.project.settling import settle
from fevet.project.state import State
from fevet.project.texts import declared_affixes

#: A pattern keeps the chances of the sounds that are at least this probable.
MIN_STORED_CHANCE = 0.01


def _linguists_sites(state: State, ancestor: Ancestor, aligned: AlignedSet) -> list[Site]:
    """The sites that the linguist has placed, or on whose patterns they have worked."""

    def is_linguists(site: Site) -> bool:
        row = state[PATTERNS][str(site.pattern)]
        worked_on = "Comment" in row or row.get("Grouped_By") == LINGUIST
        return site.placed_by_linguist or worked_on or ancestor.decision(row) is not None

    return [site for site in ancestor.sites(aligned) if site.pattern and is_linguists(site)]


def _contents(aligned: AlignedSet, column: int) -> tuple[frozenset[Occupant], frozenset[str]]:
    """What identifies a column in any alignment: its sounds, and the languages that it covers."""
    occupants = (occupant for occupant, place in aligned.occupants.items() if place == column)
    return frozenset(occupants), frozenset(aligned.reflexes[column])


def _spares_the_linguists_columns(state: State, old: AlignedSet, new: AlignedSet) -> bool:
    sites = chain.from_iterable(
        _linguists_sites(state, ancestor, old) for ancestor in state.ancestors
    )
    kept = {_contents(old, column) for site in sites for column in site.columns}
    return not kept or kept <= {_contents(new, column) for column in range(new.width)}


def _compared_anew(comparison: Comparison, aligned: AlignedSet) -> list[tuple[Member, Form]]:
    """The members with the comparison's affixes, and its columns unless people aligned the set."""
    judged = ((member, aligned.judged_form(member)) for member in aligned.members)
    pairs = [(member, form) for member, form in judged if form]
    placed = comparison.placed(aligned.judged, [form for _, form in pairs])
    by_people = any(form.columns for _, form in pairs)
    return [
        (member, replace(new, columns=form.columns) if by_people else new)
        for (member, form), new in zip(pairs, placed, strict=True)
    ]


def _realign(state: State, comparison: Comparison) -> None:
    """Store the comparison's alignments and affixes, except where that would undo people's work."""
    sets = list(map(state.set, state[SETS]))
    forms = [_compared_anew(comparison, aligned) for aligned in sets]
    columns = columns_by(comparison, [[form for _, form in pairs] for pairs in forms])
    for aligned, pairs, new_columns in zip(sets, forms, columns, strict=True):
        with_sounds = [member for member in aligned.members if member.in_word]
        placements = {member.id: placement(member, (), ()) for member in with_sounds}
        for (member, _), member_columns in zip(pairs, new_columns, strict=True):
            placements[member.id] = placement(member, member.compared, member_columns)
        rows = laid_out([(member.tokens, placements[member.id]) for member in with_sounds])
        aligned_by_people = {
            member.id
            for member in with_sounds
            if aligned.is_placed(member) and member.aligned_by in (SOURCE, LINGUIST)
        }
        cells: dict[str, dict[str, str]] = defaultdict(dict)
        for member, row in zip(with_sounds, rows, strict=True):
            if not (aligned_by_people and aligned.is_aligned):
                method = member.aligned_by if member.id in aligned_by_people else FEVET
                cells[member.id] = {"Alignment": " ".join(row), "Alignment_Method": method}
        for member, form in pairs:
            if member.aligned_by != LINGUIST:
                cells[member.id]["Set_Aside"] = as_cell(
                    [member.compared[i] for i in form.bracketed]
                )
        if aligned.column_rows:
            members = [Member({**old.row, **cells[old.id]}, old.word) for old in aligned.members]
            new = AlignedSet(aligned.id, members, {}, state.settings)
            if not _spares_the_linguists_columns(state, aligned, new):
                continue
        for member_id, changed in cells.items():
            state.put(MEMBERS, member_id, changed)


def _pattern_cells(pattern: ProtoPattern, spelling: Mapping[str, str]) -> dict[str, str]:
    def written(word: Word) -> str:
        return cell_of(tuple(spelling.get(sound) or composed(sound) for sound in word))

    chances = {
        written(word): round(chance, 4)
        for word, chance in pattern.chances.items()
        if chance >= MIN_STORED_CHANCE or word == pattern.proposal
    }
    return {
        "Proposal": written(pattern.proposal),
        "Context": pattern.context,
        "Chances": json.dumps(chances, ensure_ascii=False),
        "Grouped_By": FEVET,
    }


def _lasting_numbers(
    old_numbers: Mapping[ProtoPattern, Collection[int]], next_number: int
) -> dict[ProtoPattern, int]:
    """A new pattern takes the number of the old one with which it shares most columns.

    `old_numbers` has the old number of each column of each new pattern, or 0.
    """
    overlaps = [
        (-count, old, pattern.number, pattern)
        for pattern, numbers in old_numbers.items()
        for old, count in Counter(numbers).items()
        if old
    ]
    numbers: dict[ProtoPattern, int] = {}
    taken = set()
    for _, old, _, pattern in sorted(overlaps, key=lambda overlap: overlap[:3]):
        if pattern not in numbers and old not in taken:
            numbers[pattern] = old
            taken.add(old)
    unnumbered = [pattern for pattern in old_numbers if pattern not in numbers]
    return numbers | {pattern: next_number + i for i, pattern in enumerate(unnumbered)}


def _exceptions(
    state: State, ancestor: Ancestor, known_sounds: Mapping[int, Word], sites: list[Site]
) -> Iterator[str]:
    """The sets whose own proto-forms, which have the `known_sounds`, go against a decision."""
    for column, sound in known_sounds.items():
        decision = ancestor.decision(state[PATTERNS].get(str(sites[column].pattern), {}))
        if decision is not None and to_word(decision) != sound:
            yield sites[column].set_id


def _regroup(state: State, ancestor: Ancestor) -> None:
    """Group an ancestor's sites into patterns anew. The linguist's sites stay where they are."""
    sets = list(map(state.set, state[SETS]))
    by_place = {
        (site.set_id, site.column): site for aligned in sets for site in ancestor.sites(aligned)
    }
    if not by_place:
        return
    linguists_places = {
        (site.set_id, site.column)
        for aligned in sets
        for site in _linguists_sites(state, ancestor, aligned)
    }
    analysis = stored_analysis(state, ancestor)
    places = stored_columns(analysis)
    sites = [by_place[place] for place in places]
    exceptions = set(_exceptions(state, ancestor, analysis.known_sounds, sites))
    movable_columns, old_numbers = {}, {}
    for pattern in make_draft(analysis, Sounds(), exceptions=exceptions).patterns:
        columns = [i for i in pattern.columns.tolist() if places[i] not in linguists_places]
        if columns:
            movable_columns[pattern] = columns
            old_numbers[pattern] = [sites[column].pattern for column in columns]
    numbers = _lasting_numbers(old_numbers, state[PATTERNS].next_number())
    spelling = spelling_of(ancestor.id, [analysis.family])
    for pattern, columns in movable_columns.items():
        cells = {"Ancestor": ancestor.id, **_pattern_cells(pattern, spelling)}
        if not pattern.head or pattern.head in numbers:
            head = str(numbers[pattern.head]) if pattern.head else ""
            cells |= {"Follows": head, "Condition": pattern.condition}
        state.put(PATTERNS, str(numbers[pattern]), cells)
        for column in columns:
            sites[column] = sites[column]._replace(pattern=numbers[pattern])
    by_set = defaultdict(list)
    for site in sites:
        by_set[site.set_id].append(site)
    for aligned in sets:
        store_sites(state, ancestor, aligned.id, by_set[aligned.id])


def _take_over(state: State, ancestor: Ancestor, draft: Draft) -> None:
    """Store a draft's patterns as they are, in a project that has its alignments and no others."""
    spelling = spelling_of(ancestor.id, [draft.analysis.family]) | draft.decided_spellings
    for pattern in draft.patterns:
        cells = {
            "Ancestor": ancestor.id,
            "Decision": "" if pattern.decision is None else cell_of(pattern.decision),
            "Follows": str(pattern.head.number) if pattern.head else "",
            "Condition": pattern.condition,
        }
        state.put(PATTERNS, str(pattern.number), cells | _pattern_cells(pattern, spelling))
    patterns, starts = draft.of_columns(), draft.analysis.table.starts
    for cognates, span in zip(draft.analysis.comparison.sets, pairwise(starts), strict=True):
        sites = zip(ancestor.sites(state.set(cognates.key)), patterns[slice(*span)], strict=False)
        numbered = [site._replace(pattern=pattern.number) for site, pattern in sites]
        store_sites(state, ancestor, cognates.key, numbered)


def propose(state: State, draft: Draft | None = None) -> None:
    """Align the sets, and give each ancestor its patterns and their proposals.

    A new project may start from a `draft` of its ancestor that was made from the same words.
    """
    for id_ in state.ancestor_ids:
        if id_ not in state[LANGUAGES]:
            state.put(LANGUAGES, id_, {"Name": id_, "Is_Proto": YES})
    corpus = state.corpus()
    if not corpus.sets:
        return
    if draft:
        comparison = draft.analysis.comparison
    else:
        corpus = replace(corpus, affixes=declared_affixes(state, corpus))
        comparison = Comparison.of(corpus, Sounds(), state.ancestor().hidden)
    _realign(state, comparison)
    settle(state, lambda: comparison)
    for ancestor in state.ancestors:
        if draft and ancestor.id == draft.analysis.ancestor:
            _take_over(state, ancestor, draft)
        else:
            _regroup(state, ancestor)
