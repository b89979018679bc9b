"""What every view starts from: the project, one of its ancestors, and how things are cited."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from fevet.corpus.citing import running_text
from fevet.corpus.sets import Word
from fevet.phonology.notation import morphemes
from fevet.project.ancestors import cell_of
from fevet.project.members import Member, says_yes
from fevet.project.schema import CHECKS, FEVET, LINGUIST, WORDS
from fevet.project.tables import Row
from fevet.tasks.project import Project
from fevet.views.slow import Ask

Json = dict[str, Any]
Item = TypeVar("Item")
#: A list at the side of a view has so many items before and after the current one.
NEIGHBOURS = 40


def starred(word: Word) -> str:
    return "*" + running_text(word) if word else ""


def proto_sound(sounds: Word) -> str:
    return "*" * bool(sounds) + cell_of(sounds)


def action(key: str, label: str, edit: str, **arguments: object) -> Json:
    """An edit that the page offers under one key."""
    return {"key": key, "label": label, "edit": edit, "arguments": arguments}


def around(items: Sequence[Item], current: Item, describe: Callable[[Item], Json]) -> Json:
    """The part of a long list that stands around one item."""
    place = items.index(current)
    return {
        "items": list(map(describe, items[max(0, place - NEIGHBOURS) : place + NEIGHBOURS + 1])),
        "place": place + 1,
        "total": len(items),
        "previous": items[place - 1],
        "next": items[(place + 1) % len(items)],
    }


class Scene:
    """`asked` has the parameters of the view's address, such as `id` and `ancestor`."""

    def __init__(self, project: Project, asked: Mapping[str, str], ask: Ask) -> None:
        self.project, self.asked, self.ask = project, asked, ask
        self.state = project.state
        self.family = self.state.family
        named = asked.get("ancestor")
        self.ancestor = self.state.ancestor(named if named in self.state.ancestor_ids else None)

    @cached_property
    def names(self) -> dict[str, str]:
        """The name of each language by its ID: ancestors first, and then in the tree's order."""
        tree = self.family.tree
        daughters = tree.descendants(self.state.settings.ancestor) if tree else ()
        ids = [*self.state.ancestor_ids, *daughters, *self.family.languages]
        return {id_: self.family.full_name(id_) for id_ in ids}

    def is_spoken(self, language: str) -> bool:
        """Whether a language is neither reconstructed nor an ancestor."""
        return language not in self.family.ancestors and language not in self.state.ancestor_ids

    @cached_property
    def spoken(self) -> list[str]:
        """The spoken languages that have words."""
        with_words = set(self.state[WORDS].distinct("Language_ID"))
        return [id_ for id_ in self.names if id_ in with_words and self.is_spoken(id_)]

    def is_typed_proto_form(self, word: Row) -> bool:
        return word.get("Entered_By") == LINGUIST and word["Language_ID"] in self.state.ancestor_ids

    def in_order(self, members: Sequence[Member]) -> list[Member]:
        order = list(self.names)
        return sorted(members, key=lambda member: order.index(member.language))

    def is_checked(self, item: str) -> bool:
        return item in self.state[CHECKS]

    def gloss(self, word: Row) -> str:
        return self.family.gloss(word.get("Parameter_ID", ""))

    def word(self, word: Row) -> Json:
        language, spelling = word["Language_ID"], word.get("Form", "")
        star = self.family.star(language)
        return {
            "id": word["ID"],
            "language": self.names[language],
            "spelling": star + spelling.removeprefix(star),
            "gloss": self.gloss(word),
            "concept": word.get("Parameter_ID", ""),
            "source": word.get("Source", ""),
            "note": word.get("Comment", ""),
            "loan": says_yes(word, "Loan"),
        }

    def member(self, member: Member) -> Json:
        is_part = member.morphemes and len(morphemes(member.segments)) > 1
        return self.word(member.word) | {
            "set": member.row["Cognateset_ID"],
            "morpheme": member.morphemes[0] + 1 if is_part else None,
            "doubtful": says_yes(member.row, "Doubt"),
            "explanation": member.row.get("Explanation", ""),
        }

    def _origin(self, set_id: str) -> str:
        """Whose judgement a set's proto-form is."""
        aligned, ancestor = self.state.set(set_id), self.ancestor
        if given := aligned.stored.witnesses.get(ancestor.id):
            return (
                "yours" if self.state[WORDS][given.id].get("Entered_By") == LINGUIST else "source"
            )
        if not ancestor.proto_form(set_id):
            return ""
        rows = (self.pattern_rows.get(number, {}) for number in ancestor.patterns_in(set_id))
        decisions = list(map(ancestor.decision, rows))
        return "decided" if None not in decisions and any(decisions) else "draft"

    @cached_property
    def pattern_rows(self) -> dict[int, Row]:
        return self.ancestor.pattern_rows

    def heading(self, set_id: str) -> Json:
        """What stands for a set in a list."""
        aligned = self.state.set(set_id)
        forms = aligned.stored.forms
        first = aligned.members[0].word if aligned.members else {}
        return {
            "id": set_id,
            "gloss": self.family.gloss(aligned.stored.concept) or self.gloss(first),
            "proto_form": starred(self.ancestor.proto_form(set_id)),
            "origin": self._origin(set_id),
            "size": sum(not self.is_typed_proto_form(member.word) for member in aligned.members),
            "example": self.family.cited(forms[0]) if forms else first.get("Form", ""),
            "automatic": any(member.row.get("Judged_By") == FEVET for member in aligned.members),
        }
