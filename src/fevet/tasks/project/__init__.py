"""`fevet.Project`: the home of a reconstruction, with every judgement and the history of edits."""

from collections.abc import Mapping
from typing import Any, Self

from fevet.corpus.sets import Word
from fevet.io.saving.outputs import write_files
from fevet.options.commands import PROJECT, ReconstructOptions
from fevet.options.values import File, as_path
from fevet.project import schema
from fevet.project.cognacy import Suggestions, suggestions
from fevet.project.edits.alignments import AlignmentEdits
from fevet.project.edits.checking import ID, set_id_of
from fevet.project.edits.decisions import DecisionEdits
from fevet.project.edits.files import FileEdits
from fevet.project.edits.patterns import PatternEdits
from fevet.project.edits.sets import SetEdits
from fevet.project.edits.words import WordEdits
from fevet.project.folder import project_folder
from fevet.project.tables import Row
from fevet.report.dictionary import dictionary_file
from fevet.report.result import check_files
from fevet.tasks.project.adding import SourceEdits
from fevet.tasks.project.founding import create
from fevet.tasks.reconstruct.listing import ListedDraft, ListedPattern
from fevet.util.quiet import silenced


class Project(
    WordEdits, SetEdits, AlignmentEdits, PatternEdits, FileEdits, SourceEdits, DecisionEdits
):
    """A folder that is a CLDF Wordlist, and holds the words, the judgements and their history.

    There is no Save: an edit is on disk when it returns. Each returns an `Edit`, which says what
    it did and lists the proto-forms that changed. A bad one raises FevetError and changes nothing.

    >>> project = Project.create("examples/polynesian", "mine", "PPn", without="ProtoPolynesian")
    >>> glottal = next(x for x in project.patterns if x.proposal == ("ʔ",))
    >>> edit = project.decide(glottal.number, "q", note="As Polynesianists write it")
    >>> all("q" in form.after for form in edit.proto_forms)
    True
    >>> Project.open("mine").undo().description == f"Undid: {edit.description}"
    True
    """

    @classmethod
    @PROJECT.documents
    def create(
        cls,
        data: Any,
        folder: File,
        ancestor: str | None = None,
        ref: str | None = None,
        **options: Any,
    ) -> Self:
        """Make a project of a dataset, in a new or empty folder. The dataset is only copied.

        Parameters:
            data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
            ref: the column of cognate IDs.
        """
        own, settings = PROJECT.parse(options | {"ancestor": ancestor})
        create(data, as_path("folder", folder), settings, own, ref)
        return cls.open(folder)

    @classmethod
    def open(cls, folder: File) -> Self:
        """Open a project. Many processes may read it, and one at a time may edit it."""
        path = as_path("folder", folder)
        project = cls(project_folder(path) or path)
        project.prepare()
        return project

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __fspath__(self) -> str:
        """A project stands for its folder, so every function takes it as its data."""
        return str(self.folder)

    def __repr__(self) -> str:
        return f"<Project {self.folder}: {len(self.words)} words, {len(self.sets)} sets>"

    @property
    def ancestor(self) -> str:
        return self.state.settings.ancestor

    @property
    def ancestors(self) -> list[str]:
        """The ancestor, and then each named node of the tree below it."""
        return list(self.state.ancestor_ids)

    @property
    def words(self) -> Mapping[str, Row]:
        """The rows of `forms.csv` by their IDs, without their empty cells."""
        return self.state[schema.WORDS]

    @property
    def sets(self) -> dict[str, list[str]]:
        """The IDs of each set's attested words."""
        state = self.state
        return {id_: [x.word["ID"] for x in state.set(id_).members] for id_ in state[schema.SETS]}

    def alignment(self, cognateset_id: ID) -> list[tuple[str, list[str]]]:
        """The ID and the row of each attested word of a set."""
        members = self.state.set(set_id_of(self.state, cognateset_id)).members
        return [(member.word["ID"], list(member.cells)) for member in members if member.in_word]

    @property
    def rules(self) -> str:
        return self.state.text(schema.RULES)

    @property
    def proto_forms(self) -> dict[str, Word]:
        """The segments of each set's proto-form: yours, the source's, or that of its patterns."""
        return self.proto_forms_of(self.ancestor)

    def proto_forms_of(self, ancestor: str) -> dict[str, Word]:
        """Those of any of the `ancestors`, for the sets that reach it."""
        return dict(self.all_proto_forms()[self.state.ancestor(ancestor).id])

    @property
    def patterns(self) -> list[ListedPattern]:
        """The correspondence patterns, the one most worth deciding first. Their numbers last."""
        return self.patterns_of(self.ancestor)

    def patterns_of(self, ancestor: str) -> list[ListedPattern]:
        """Those of any of the `ancestors`. No two patterns of a project share a number."""
        if not self.state.ancestor(ancestor).tallies:
            return []
        draft = self.draft(ancestor)
        return list(ListedDraft(draft, draft.analysis.family).listed.values())

    def suggestions(self, min_probability: float = 0.1) -> Suggestions:
        """The words in no set that may belong to one, also under another concept, and the sets
        that may be one. It takes seconds, and changes nothing."""
        return suggestions(self.state, min_probability)

    def write_dictionary(self, path: File, force: bool = False) -> None:
        """Write the etymological dictionary, as LaTeX (.tex) or as a page (.html).

        `force` replaces an earlier file.
        """
        options = ReconstructOptions(appendix=as_path("path", path), force=force)
        inputs = [self.folder / name for name in (*schema.TABLES, *schema.TEXTS)]
        check_files(inputs, options)
        contents = {file: dictionary_file(self.state, file) for file in options.files.values()}
        write_files(inputs, contents, force)

    def write_decisions(self, path: File, force: bool = False, ancestor: str | None = None) -> None:
        """Write the patterns with their decisions and notes, for `take_decisions`, or as the
        `decisions` of `fevet.reconstruct` on the source."""
        with silenced():
            # It builds a project for a plain file, so importing it earlier would be circular.
            from fevet.tasks.reconstruct import reconstruct

            reconstruct(self, self.state.ancestor(ancestor).id).write_patterns(path, force)
