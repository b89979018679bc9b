"""What follows from a project's tables: its family, its sets, their patterns and proto-forms.

Results are kept until a row that they rest on changes, so an edit costs only what it touches.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from fevet.corpus.sets import CognateSet, Corpus
from fevet.corpus.tree import Tree
from fevet.errors import FevetError, suggestion
from fevet.io.marks import DETECTION, LACKS, automatic_method
from fevet.io.newick import Labels, parse, to_tree
from fevet.io.notes import Notes
from fevet.phonology.notation import spellings
from fevet.project import schema
from fevet.project.ancestors import Ancestor
from fevet.project.history import Conflict
from fevet.project.members import AlignedSet, Member, is_prediction, says_yes
from fevet.project.schema import COLUMNS, CONCEPTS, LANGUAGES, MEMBERS, PATTERNS, SETS, WORDS
from fevet.project.settings import ProjectSettings
from fevet.project.tables import Row, Table, Tables


class State(Tables):
    def __init__(self, tables: Mapping[str, Table] = {}, texts: Mapping[str, str] = {}) -> None:
        super().__init__(tables, texts)
        self._sets: dict[str, AlignedSet] = {}
        self._ancestors: dict[str, Ancestor] = {}
        #: The sets whose members have changed and are yet to be realigned, each as it was before.
        self.unsettled: dict[str, AlignedSet | None] = {}
        #: This number grows with every change that an alignment may rest on.
        self.words_version = 0
        #: Where a file that the present edit takes in disagrees with the project.
        self.conflicts: list[Conflict] = []

    def notice(self, file: str, versions: Sequence[Row]) -> None:
        if file == schema.SOURCES:
            return
        if file == PATTERNS or file == schema.CHECKS:
            for ancestor in self._ancestors.values():
                ancestor.forget_sounds()
            return
        self.words_version += file not in (COLUMNS, schema.RULES)
        if file == WORDS:
            versions = self[MEMBERS].where("Form_ID", versions[0]["ID"])
        if file in (WORDS, MEMBERS, COLUMNS, SETS):
            for row in versions:
                self._forget_set(row["ID" if file == SETS else "Cognateset_ID"], file != COLUMNS)
        elif file != schema.RULES:
            for name in ("settings", "family", "ancestor_ids"):
                vars(self).pop(name, None)
            for set_id in list(self._sets) if file in (schema.SETTINGS, schema.TREE) else ():
                self._forget_set(set_id, True)
            if file != CONCEPTS:
                self._ancestors.clear()

    def _forget_set(self, set_id: str, unsettle: bool) -> None:
        before = self._sets.pop(set_id, None)
        if unsettle:
            self.unsettled.setdefault(set_id, before)
        for ancestor in self._ancestors.values():
            ancestor.forget_set(set_id)

    @cached_property
    def settings(self) -> ProjectSettings:
        return ProjectSettings.of(self.text(schema.SETTINGS))

    @cached_property
    def family(self) -> Corpus:
        """The languages, their tree and the glosses, without any set."""
        languages, settings = self[LANGUAGES], self.settings
        family = Corpus(
            settings.name,
            tuple(languages),
            (),
            glosses={id_: row.get("Name", id_) for id_, row in self[CONCEPTS].items()},
            language_names={id_: row.get("Name", id_) for id_, row in languages.items()},
            reconstructed={
                id_: says_yes(row, "Is_Proto")
                for id_, row in languages.items()
                if "Is_Proto" in row
            },
            with_reconstructions=settings.with_reconstructions,
            ancestor=settings.ancestor,
            rhymes=settings.rhymes,
        )
        return replace(family, tree=self._tree(family))

    def _tree(self, family: Corpus) -> Tree | None:
        if not (text := self.text(schema.TREE)).strip():
            return None
        rows = self[LANGUAGES].items()
        glottocodes = {id_: row["Glottocode"] for id_, row in rows if "Glottocode" in row}
        return to_tree(parse(text, schema.TREE)[0], Labels(family, glottocodes), schema.TREE)

    @cached_property
    def ancestor_ids(self) -> list[str]:
        """The project's ancestor, and then each named node below it, from the top down."""
        root, tree = self.settings.ancestor, self.family.tree or Tree({})
        nodes = [node for node in tree.descendants(root) if tree.descendants(node)]
        return [root, *sorted(nodes, key=lambda node: len(tree.lineage(node)))]

    def ancestor(self, name: str | None = None) -> Ancestor:
        """One of the project's ancestors, by its ID or name. Without a name, the highest."""
        id_ = name or self.settings.ancestor
        if id_ not in self.ancestor_ids:
            id_ = next(iter(self.family.named(id_)), id_)
        if id_ not in self.ancestor_ids:
            known = suggestion(id_, self.ancestor_ids)
            raise FevetError(f"The project has no ancestor '{id_}'. {known}")
        if id_ not in self._ancestors:
            self._ancestors[id_] = Ancestor(id_, self)
        return self._ancestors[id_]

    @property
    def ancestors(self) -> list[Ancestor]:
        return list(map(self.ancestor, self.ancestor_ids))

    def set(self, set_id: str) -> AlignedSet:
        """A set without its predicted words. One that the project lacks has no members."""
        if set_id not in self._sets:
            rows = self[MEMBERS].where("Cognateset_ID", set_id)
            pairs = ((row, self[WORDS][row["Form_ID"]]) for row in rows)
            members = [Member(row, word) for row, word in pairs if not is_prediction(word)]
            columns = {row["Ancestor"]: row for row in self[COLUMNS].where("Cognateset_ID", set_id)}
            self._sets[set_id] = AlignedSet(set_id, members, columns, self.settings)
        return self._sets[set_id]

    def corpus(self, as_stored: bool = False, settings: ProjectSettings | None = None) -> Corpus:
        """The attested words, for any comparison. They have the alignments that people made,
        and `as_stored` also those that fevet made. Other `settings` may let more take part."""
        aligned = list(map(self.set, self[SETS]))
        if settings and settings != self.settings:
            aligned = [AlignedSet(old.id, old.members, {}, settings) for old in aligned]
        words = [row for row in self[WORDS].values() if not is_prediction(row)]
        sets = (aligned_set.stored if as_stored else aligned_set.judged for aligned_set in aligned)
        return replace(
            self.family,
            automatic=automatic_method(self[MEMBERS].distinct(DETECTION), Notes()),
            sets=tuple(self._with_lacking(cognates) for cognates in sets if cognates.forms),
            filled={
                (word["Language_ID"], word.get("Parameter_ID", ""))
                for word in words
                if LACKS not in word
            },
            spellings=spellings(
                (word["Language_ID"], word.get("Segments", "").split()) for word in words
            ),
        )

    def _with_lacking(self, cognates: CognateSet) -> CognateSet:
        """A language that is known to have no word in a set has no gap there."""
        lacking = {row["Language_ID"] for row in self[WORDS].where(LACKS, cognates.id)}
        return replace(cognates, withheld=cognates.withheld | lacking) if lacking else cognates
