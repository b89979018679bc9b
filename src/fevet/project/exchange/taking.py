"""Taking a file into a project as one edit: comparing it, merging it, and keeping a copy."""

from collections.abc import Mapping, Sequence
from typing import Any

from fevet.errors import counted, listing
from fevet.io.source import Source
from fevet.project import schema
from fevet.project.cognacy import judge_again
from fevet.project.editor import Editor
from fevet.project.exchange.alignments import AlignmentMerger
from fevet.project.exchange.edictor import export_baseline_path
from fevet.project.exchange.editions import (
    BASELINE,
    Edition,
    KnownSource,
    Sources,
    attach_source,
    free_folder,
)
from fevet.project.exchange.merging import Merger
from fevet.project.exchange.patterns import PatternMerger
from fevet.project.exchange.recognising import Recognised, completed, with_inherited
from fevet.project.exchange.returning import Returned, export_stamp
from fevet.project.history import Conflict
from fevet.project.schema import LANGUAGES, LINGUIST, SETS, SOURCE, WORDS


class Intake:
    """One file on its way into a project. Use it only inside an edit."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._state = editor, editor.state
        self.sources, self.before = Sources.of(self._state), Edition.of(self._state)
        self.baselines = [(source, self._baseline(source)) for source in self.sources.datasets]
        self._conflicts: list[Conflict] = self._state.conflicts

    def _baseline(self, source: KnownSource) -> Edition:
        return Edition.read(self._editor.folder / source.folder / BASELINE)

    def _used_ids(self, table: str) -> set[str]:
        """An ID that a word or a set once had never comes to mean another."""
        changes = (change for step in self._editor.history.done for change in step.changes)
        return {*self._state[table], *(change.id for change in changes if change.file == table)}

    def _merge(self, base: Edition, new: Edition, others: Edition, author: str) -> list[str]:
        words = Merger(self._state, base, new, others, author)
        words.run()
        alignments = AlignmentMerger(self._state, base, new, self.before, author)
        alignments.run()
        self._editor.settle()
        self._conflicts += [*words.conflicts, *alignments.conflicts]
        realigned = [f"{counted(alignments.count, 'set')} realigned"] if alignments.count else []
        return [*self._new_languages(), *words.summary, *realigned]

    def _new_languages(self) -> list[str]:
        """Name them, since one may be a slip of the pen, or an old language under a new name."""
        state = self._state
        added = [id_ for id_ in state[LANGUAGES] if id_ not in self.before.languages]
        names = listing(map(state.family.full_name, added))
        if added and state.text(schema.TREE).strip():
            message = f"The tree has no place for {names} yet. Add it to the tree."
            self._conflicts.append(Conflict(message))
        return [f"{counted(len(added), 'new language')} ({names})"] if added else []

    def _keep(
        self, files: Source, new: Edition, known: KnownSource, earlier: KnownSource | None
    ) -> None:
        """Copy the files, and make their content the baseline for the next comparison."""
        state, folder = self._state, free_folder(self._state, self._editor.folder)
        state.attachments[f"{folder}/{BASELINE}"] = new.content()
        known = known._replace(folder=folder, file=attach_source(state, folder, files))
        state.put_text(schema.SOURCES, Sources.of(state).with_source(known, earlier).text())

    def _described(self, what: str, changes: Sequence[str]) -> str:
        conflicts = [counted(len(self._conflicts), "conflict")] if self._conflicts else []
        return f"{what}: {', '.join([*changes, *conflicts]) or 'no change'}"

    def take_export(self, source: Source, is_whole: bool) -> str | None:
        """None if the file is no wordlist that this project wrote."""
        stamp = export_stamp(source.sheet)
        path = self._editor.folder / export_baseline_path(stamp)
        earlier = next((x for x in self.sources.sources if stamp and x.export == stamp), None)
        if not earlier and not (stamp and path.is_file()):
            return None
        base = self._baseline(earlier) if earlier else Edition.read(path)
        returned = Returned(self._state, source.sheet, base, *map(self._used_ids, (WORDS, SETS)))
        self._conflicts += returned.conflicts
        new = returned.edition if is_whole else completed(returned.edition, base, self._conflicts)
        changes = self._merge(base, new, Edition(), LINGUIST)
        patterns = PatternMerger(self._state, base, new)
        patterns.run()
        self._conflicts += patterns.conflicts
        changes += [f"{counted(patterns.count, 'column')} regrouped"] if patterns.count else []
        if self._state.changes or not new.says_the_same(base):
            self._keep(source, new, KnownSource(source.corpus.name, "", export=stamp), earlier)
        return self._described(f"Took in the changes of {source.path.name}", changes)

    def recognised(self, source: Source, content: Edition) -> Recognised:
        return Recognised(content, source.corpus.name, self.before, self.baselines)

    def take_dataset(
        self,
        source: Source,
        recognised: Recognised,
        earlier: KnownSource | None,
        reading: Mapping[str, Any],
        is_whole: bool = False,
        same_sets: bool | None = None,
    ) -> str:
        """`earlier` is the source of which it is a new edition, and no excerpt if it `is_whole`."""
        base = recognised.baseline(earlier)
        # The words of such a file were compared only with each other, and its IDs mean nothing.
        stands_alone = bool(source.automatic) and not earlier and not same_sets
        same_sets = False if stands_alone else same_sets
        new = recognised.in_project_ids(earlier, same_sets, *map(self._used_ids, (WORDS, SETS)))
        self._conflicts += recognised.conflicts
        new = new if is_whole else completed(new, base, self._conflicts)
        changes = self._merge(base, new, recognised.others(earlier), SOURCE)
        if stands_alone:
            judge_again(self._state, self._used_ids(SETS), self.before.sets)
        is_news = not new.says_the_same(base) if earlier else bool(self._conflicts)
        name = earlier.name if earlier else source.corpus.name
        if self._state.changes or is_news:
            self._keep(source, new, KnownSource(name, "", reading=reading), earlier)
        return self._described(
            f"Took in a new edition of {name}" if earlier else f"Took in {name}", changes
        )

    def take_again(
        self, source: Source, recognised: Recognised, known: KnownSource, reading: Mapping[str, Any]
    ) -> str:
        """Take a source's stored file as a new edition, after it was read in another way."""
        base = recognised.baseline(known)
        new = recognised.in_project_ids(known, None, *map(self._used_ids, (WORDS, SETS)))
        new = with_inherited(new, base, [id_ for id_ in base.inherited if id_ not in new.words])
        changes = self._merge(base, new, recognised.others(known), SOURCE)
        if not new.says_the_same(base) or reading != known.reading:
            self._keep(source, new, known._replace(reading=reading), known)
            self.baselines = [
                (known_now, new if was == known else baseline)
                for known_now, (was, baseline) in zip(
                    Sources.of(self._state).datasets, self.baselines, strict=True
                )
            ]
            self.before = Edition.of(self._state)
        return self._described(f"Read {known.name} again", changes)
