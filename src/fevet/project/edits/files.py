"""Replacing a project's rules, affixes, tree and options, and having fevet propose again."""

from collections.abc import Sequence
from dataclasses import replace

from fevet.corpus.equivalents import equivalent_groups
from fevet.errors import FevetError, WrongType, counted, listing
from fevet.io.text import tidy
from fevet.laws.rule_file import RuleFile, read_rules
from fevet.laws.tokens import without_comment
from fevet.options.values import as_names
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import is_legible, to_word
from fevet.phonology.prosody import Stress
from fevet.project import schema
from fevet.project.cognacy import judge_again
from fevet.project.editor import Editor, edit
from fevet.project.edits.checking import given_cells, text_of
from fevet.project.history import Conflict
from fevet.project.proposing import propose
from fevet.project.schema import CHECKS, COLUMNS, LANGUAGES, PATTERNS, WORDS, YES
from fevet.project.state import State
from fevet.project.texts import as_newick, newick_label


def _file_text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise WrongType(name, "text", text)
    return text.removeprefix("\ufeff")


def has_rules(text: str) -> bool:
    """Whether a rule file has more than comments."""
    lines = (without_comment(line).strip() for line in text.splitlines())
    return any(line and not line.startswith("#") for line in lines)


def parsed_rules(state: State, text: str) -> RuleFile:
    """Rules from the project's ancestor to its daughters. A mistake is raised with its line."""
    ancestor, family = state.ancestor(), state.family
    words = [to_word(form) for form in ancestor.proto_forms().values()]
    inventory = Inventory(filter(is_legible, words), Sounds())
    daughters = [id_ for id_ in family.languages if id_ != ancestor.id]
    stresses = [degree for degree in Stress if degree]
    return read_rules(text, schema.RULES, family, inventory, daughters, words, stresses)


def _rename_ancestor(state: State, old: str, new: str) -> None:
    """The patterns go to the new ancestor. An old one that was only a name goes."""
    if new not in state[LANGUAGES]:
        state.put(LANGUAGES, new, {"Name": new, "Is_Proto": YES})
    if not state[PATTERNS].where("Ancestor", new):
        for table in (PATTERNS, COLUMNS):
            for row in state[table].where("Ancestor", old):
                state.put(table, row["ID"], {"Ancestor": new})
        for word in state[WORDS].where("Language_ID", old):
            if word.get("Entered_By") == schema.LINGUIST:
                state.put(WORDS, word["ID"], {"Language_ID": new})
        if (tree := state.family.tree) and old in tree and new not in tree:
            renamed = {old: new}
            parents = {renamed.get(a, a): renamed.get(b, b) for a, b in tree.parents.items()}
            state.put_text(schema.TREE, as_newick(replace(tree, parents=parents)))
        if not state[WORDS].where("Language_ID", old):
            state.remove(LANGUAGES, old)


def _drop_patterns(state: State) -> None:
    """Free every column for other units. A decision about a vowel is none about a rhyme."""
    worked_on = [
        id_
        for id_, row in state[PATTERNS].items()
        if "Decision" in row or "Comment" in row or row.get("Grouped_By") == schema.LINGUIST
    ]
    if worked_on or state[COLUMNS].distinct("Placed_By_Linguist"):
        raise FevetError(
            f"Your work on the patterns ({listing(worked_on) or 'moved columns'}) holds only for "
            "the present units. Undo it, or make a new project with the other units."
        )
    for table in (COLUMNS, PATTERNS):
        for id_ in list(state[table]):
            state.remove(table, id_)


class FileEdits(Editor):
    def _propose(self) -> None:
        self.settle()
        propose(self.state)
        self._aligner = None

    @edit
    def propose_again(self) -> str:
        """Let fevet judge its automatic sets, align and group anew, by all that it now knows.

        Your sets, alignments and proto-forms stay, and so do the patterns that you have decided,
        annotated or regrouped. Others keep their numbers. `proto_forms` lists what changed.
        """
        judge_again(self.state, self.history.ids_used(schema.SETS))
        self._propose()
        changes = self.state.changes
        members = {change.id for change in changes if change.file == schema.MEMBERS}
        sets = {self.state[schema.MEMBERS][id_]["Cognateset_ID"] for id_ in members}
        patterns = {change.id for change in changes if change.file == PATTERNS}
        renewed = counted(len(sets), "alignment"), counted(len(patterns), "pattern")
        return f"Proposed again, and renewed {' and '.join(renewed)}"

    @edit
    def set_rules(self, text: str) -> str:
        """Replace the sound laws, which are written as for `fevet.laws --rules`."""
        text = _file_text("The rules", text)
        if has_rules(text):
            parsed_rules(self.state, text)
        self.state.put_text(schema.RULES, text)
        return "Replaced the rules" if text.strip() else "Removed the rules"

    @edit
    def set_affixes(self, text: str) -> str:
        """Replace the table of affixes, and propose again. Without one, fevet seeks them."""
        self.state.put_text(schema.AFFIXES, _file_text("The affixes", text))
        self._propose()
        return "Replaced the affixes"

    @edit
    def set_tree(self, text: str) -> str:
        """Replace the Newick tree, and propose again. Each named node becomes an ancestor."""
        state = self.state
        state.put_text(schema.TREE, _file_text("The tree", text))
        tree, ancestor = state.family.tree, state.settings.ancestor
        if tree and not set(tree.descendants(ancestor)) & set(state[WORDS].distinct("Language_ID")):
            raise FevetError(
                f"In the tree, no language descends from {ancestor}. Put its name after the "
                f"bracket around its daughters, as in (A,B){newick_label(ancestor)};"
            )
        for id_ in state.ancestor_ids:
            if id_ not in state[LANGUAGES]:
                state.put(LANGUAGES, id_, {"Name": id_, "Is_Proto": YES})
        spoken = set(state[WORDS].distinct("Language_ID")).difference(state.family.reconstructions)
        if tree and (unplaced := sorted(id_ for id_ in spoken if id_ not in tree.parents)):
            names = listing(map(state.family.full_name, unplaced))
            message = f"The tree has no place for {names}. Add that, or correct its spelling there."
            state.conflicts.append(Conflict(message))
        self._propose()
        return "Replaced the tree" if tree else "Removed the tree"

    @edit
    def set_bibliography(self, text: str) -> str:
        """Replace the BibTeX file, whose keys the words' sources may cite."""
        self.state.put_text(schema.BIBLIOGRAPHY, _file_text("The bibliography", text))
        return "Replaced the bibliography"

    @edit
    def set_equivalents(self, groups: str | Sequence[str]) -> str:
        """Name the sounds that count as one, as in "i=j u=w". An empty text names none.

        A word that differs from its expected form only in these is neither irregular nor suspect.
        """
        state = self.state
        equivalent = equivalent_groups(as_names("equivalents", groups or []), state.corpus())
        state.put_text(schema.SETTINGS, replace(state.settings, equivalent=equivalent).text())
        return f"Declared as equivalent: {', '.join(equivalent) or 'no sounds'}"

    @edit
    def set_front_matter(
        self, title: str | None = None, author: str | None = None, introduction: str | None = None
    ) -> str:
        """Give the dictionary a title, an author or an introduction. What is not given stays.

        The introduction is plain text, with an empty line between its paragraphs.
        """
        state = self.state
        changed: dict = given_cells(title=title, author=author)
        if changed:
            state.put_text(schema.SETTINGS, replace(state.settings, **changed).text())
        if introduction is not None:
            state.put_text(schema.INTRODUCTION, _file_text("The introduction", introduction))
        return "Edited the dictionary's front matter"

    @edit
    def set_options(
        self,
        *,
        ancestor: str | None = None,
        without: str | Sequence[str] | None = None,
        reconstructed: str | Sequence[str] = (),
        attested: str | Sequence[str] = (),
        loans: bool | None = None,
        doubtful: bool | None = None,
        with_reconstructions: bool | None = None,
        rhymes: bool | None = None,
    ) -> str:
        """Change which language is the ancestor, or which words take part, and propose again.

        `rhymes` can be changed only while you have worked on no pattern.
        """
        state = self.state
        family, settings = state.family, state.settings
        flags = {"loans": loans, "doubtful": doubtful, "with_reconstructions": with_reconstructions}
        changed: dict = {name: bool(value) for name, value in flags.items() if value is not None}
        if rhymes is not None and bool(rhymes) != settings.rhymes:
            _drop_patterns(state)
            changed["rhymes"] = bool(rhymes)
        if without is not None:
            changed["without"] = list(map(family.language, as_names("without", without)))
        for names, value in ((reconstructed, YES), (attested, "false")):
            for id_ in map(family.language, as_names("languages", names)):
                state.put(LANGUAGES, id_, {"Is_Proto": value})
                changed["languages"] = True
        if ancestor is not None:
            if not (name := tidy(text_of("ancestor", ancestor))):
                raise FevetError("The ancestor needs a name. It may be a new language.")
            changed["ancestor"] = family.language(name) if family.named(name) else name
            if changed["ancestor"] != settings.ancestor:
                _rename_ancestor(state, settings.ancestor, changed["ancestor"])
        description = f"Changed the options: {', '.join(changed)}"
        changed.pop("languages", None)
        state.put_text(schema.SETTINGS, replace(settings, **changed).text())
        self._propose()
        return description

    @edit
    def check(self, item: str, note: str | None = None, checked: bool = True) -> str:
        """Remember that you have looked at a suggestion or a to-do item, named by any text."""
        if not (item := text_of("item", item)):
            raise FevetError("Name the item that is checked.")
        if checked:
            self.state.put(CHECKS, item, given_cells(Comment=note))
        elif item in self.state[CHECKS]:
            self.state.remove(CHECKS, item)
        remark = f" ({note})" if note else ""
        return f"Marked as {'checked' if checked else 'open'}: {item}{remark}"
