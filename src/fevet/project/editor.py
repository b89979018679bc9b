"""Applying one edit to a project: whole or not at all, on disk before it returns, and undoable."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from fevet.comparison.dataset import Comparison
from fevet.comparison.stored import StoredComparison
from fevet.corpus.sets import Word
from fevet.errors import FevetError
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.draft import Draft
from fevet.phonology.features import Sounds
from fevet.project import schema
from fevet.project.drafts import stored_analysis, stored_draft
from fevet.project.folder import Folder, is_project
from fevet.project.history import ChangedProtoForm, Edit, History
from fevet.project.settling import drop_outdated_drafts, find_moved_morphemes, is_settled, settle
from fevet.project.state import State
from fevet.util.collecting import without_collection

log = logging.getLogger("fevet")
Arguments = ParamSpec("Arguments")
Self = TypeVar("Self", bound="Editor")
#: By ancestor, and then by set.
_ProtoForms = Mapping[str, Mapping[str, Word]]


def _changed(before: _ProtoForms, after: _ProtoForms) -> Iterator[ChangedProtoForm]:
    for ancestor in {**before, **after}:
        old, new = before.get(ancestor, {}), after.get(ancestor, {})
        for set_id in {**old, **new}:
            if old.get(set_id) != new.get(set_id):
                yield ChangedProtoForm(ancestor, set_id, old.get(set_id, ()), new.get(set_id, ()))


class Editor:
    """A project that is open. Its state is read again whenever its files change from outside."""

    def __init__(self, path: Path) -> None:
        if not is_project(path):
            raise FevetError(
                f"{path} is no fevet project, since it has no {schema.SETTINGS}. "
                "Project.create and fevet.open make one."
            )
        self._folder = Folder(path)
        self._state: State | None = None
        self._history = History()
        self._aligner: Comparison | None = None
        #: By ancestor: an analysis, with the version of the words that it rests on.
        self._analyses: dict[str, tuple[int, Analysis]] = {}
        self._proto_forms: _ProtoForms | None = None
        #: The tables in which fevet has mended alignments after a change by hand. They are
        #: written with the next edit.
        self._mended: set[str] = set()
        self._editing = False

    @property
    def folder(self) -> Path:
        return self._folder.path

    @property
    def state(self) -> State:
        """The tables and what follows from them. Change it only inside an edit."""
        if self._state is None or (not self._editing and self._folder.has_changed()):
            self._state = None
            with without_collection():
                self._state = self._load()
        return self._state

    def _load(self) -> State:
        tables, texts, self._history = self._folder.read()
        state = State(tables, texts)
        self._aligner = self._proto_forms = None
        self._analyses.clear()
        for aligned in map(state.set, state[schema.SETS]):
            if not is_settled(state, aligned):
                state.unsettled[aligned.id] = aligned
                find_moved_morphemes(state, aligned)
        settle(state, lambda: self._scores(state))
        self._mended = {change.file for change in state.changes}
        state.changes.clear()
        return state

    def _scores(self, state: State) -> Comparison:
        """What the stored alignments teach about aligning a changed word."""
        if self._aligner is None:
            stored = (state.set(set_id).stored for set_id in state[schema.SETS])
            sets = [cognates for cognates in stored if cognates.forms]
            taught = [
                cognates
                for cognates in sets
                if all(form.columns for form in cognates.witnesses.values())
            ]
            if not sets:
                raise FevetError("That would leave no word in any cognate set. Keep one.")
            self._aligner = StoredComparison(taught or sets, Sounds())
        return self._aligner

    def prepare(self) -> None:
        """Do now what would otherwise slow the first edit: scores, counts, lines and indexes."""
        state = self.state
        if any(state.set(set_id).stored.forms for set_id in state[schema.SETS]):
            self._scores(state)
        for ancestor in state.ancestors:
            len(ancestor.tallies)
        for name in schema.TABLES:
            state.text(name)
        state[schema.MEMBERS].distinct("Form_ID")
        self.all_proto_forms()

    def all_proto_forms(self) -> _ProtoForms:
        state = self.state
        if self._proto_forms is None:
            self._proto_forms = {
                ancestor.id: ancestor.proto_forms() for ancestor in state.ancestors
            }
        return self._proto_forms

    def draft(self, ancestor: str | None = None) -> Draft:
        """The stored patterns with all their evidence. After an edit of words this takes a
        fraction of a second, so an edit never waits for it."""
        state = self.state
        chosen = state.ancestor(ancestor)
        version, analysis = self._analyses.get(chosen.id, (-1, None))
        if analysis is None or version != state.words_version:
            analysis = stored_analysis(state, chosen)
            self._analyses[chosen.id] = state.words_version, analysis
        return stored_draft(chosen, analysis)

    def settle(self) -> None:
        """Inside an edit: realign the sets that it has touched so far. Its end does so too."""
        state = self.state
        settle(state, lambda: self._scores(state))

    @contextmanager
    def _transaction(self) -> Iterator[State]:
        """If the block fails after a change, the state is dropped, and so read again from disk."""
        state = self.state
        self._editing = True
        try:
            yield state
        except BaseException:
            if state.changes:
                self._state = None
            raise
        finally:
            self._editing = False
            state.attachments.clear()
            state.conflicts = []

    def apply(self, change: Callable[[], str], undoes: int = 0, redoes: int = 0) -> Edit:
        """Make one edit of whatever `change` does to the state. It returns the description.

        An edit inside another one becomes a part of that.
        """
        if self._editing:
            return Edit(0, change())
        with self._transaction() as state:
            before = self.all_proto_forms()
            description = change()
            self.settle()
            for conflict in state.conflicts:
                log.warning("%s", conflict)
            if not state.changes:
                return Edit(0, description, conflicts=state.conflicts)
            after = {ancestor.id: ancestor.proto_forms() for ancestor in state.ancestors}
            forms = list(_changed(before, after))
            if not (undoes or redoes):
                drop_outdated_drafts(state, forms)
            changes = list(state.changes)
            number = self._history.next_number
            step = Edit(
                number, description, forms, changes, undoes, redoes, conflicts=state.conflicts
            )
            self._folder.write(state, self._mended | {change.file for change in changes}, step)
            self._history.add(step)
            self._proto_forms, self._mended = after, set()
            state.changes.clear()
            return step

    @property
    def history(self) -> History:
        """`steps` has every step by its number. `done` and `undone` end with the next to take."""
        assert self.state
        return self._history

    def _replay(self, step: Edit, backwards: bool) -> str:
        """A step's changes include all that followed from it, so nothing is derived anew."""
        state = self.state
        for change in reversed(step.changes) if backwards else step.changes:
            state.apply(change.inverse() if backwards else change)
        for set_id in list(state.unsettled):
            if is_settled(state, state.set(set_id)):
                del state.unsettled[set_id]
        return f"{'Undid' if backwards else 'Redid'}: {step.description}"

    def undo(self) -> Edit:
        """Take back the last edit, even one from before the project was opened."""
        if not self.history.done:
            raise FevetError("There is no edit to undo.")
        step = self.history.done[-1]
        return self.apply(lambda: self._replay(step, backwards=True), undoes=step.number)

    def redo(self) -> Edit:
        """Make the last undone edit again. After a new edit there is none."""
        if not self.history.undone:
            raise FevetError("There is no undone edit to redo.")
        step = self.history.undone[-1]
        return self.apply(lambda: self._replay(step, backwards=False), redoes=step.number)

    def lock(self, holder: str = "") -> None:
        """Keep other processes from editing, as the first edit does. They are told the `holder`."""
        self._folder.lock(holder)

    def close(self) -> None:
        """Let another process edit the project. Nothing is lost if this is never called."""
        self._folder.unlock()


def edit(
    method: Callable[Concatenate[Self, Arguments], str],
) -> Callable[Concatenate[Self, Arguments], Edit]:
    """Make an edit of a method that changes the state, and returns what it did in words."""

    @wraps(method)
    def editing(self: Self, /, *args: Arguments.args, **keywords: Arguments.kwargs) -> Edit:
        return self.apply(lambda: method(self, *args, **keywords))

    return editing
