"""The result of `fevet.reconstruct`."""

from pathlib import Path

from fevet import __version__
from fevet.corpus.predictions import Prediction, shown
from fevet.errors import FevetError, counted
from fevet.io.saving.outputs import write_files
from fevet.io.source import Run
from fevet.options.commands import ReconstructOptions
from fevet.options.values import File, as_path
from fevet.report.result import Listing, Reported
from fevet.report.tables import Table, render_all
from fevet.tasks.reconstruct.appendix import ProjectMaker, appendix
from fevet.tasks.reconstruct.changes import ChangedForm, changed_forms, earlier_result
from fevet.tasks.reconstruct.drafting import Drafted
from fevet.tasks.reconstruct.listing import ListedPattern
from fevet.tasks.reconstruct.sharing import page
from fevet.tasks.reconstruct.tables import Tables
from fevet.tasks.setup.destinations import check_dataset_files
from fevet.tasks.setup.job import Job
from fevet.util.closing import closing

_PATTERNS_SHOWN, _CHANGES_SHOWN = 12, 20


def check_destinations(job: Job, options: ReconstructOptions) -> None:
    if (
        options.patterns
        and options.decisions
        and options.patterns.resolve() == options.decisions.resolve()
    ):
        raise FevetError(
            f"{options.patterns} holds your decisions, and is never rewritten. Give --patterns "
            "another name: the new table will have them too."
        )
    check_dataset_files(job, options)


class Reconstruction(Reported, Listing[Prediction]):
    """A draft of an ancestor: a prediction for each set that has no proto-form."""

    _options = ReconstructOptions

    def __init__(
        self, drafted: Drafted, options: ReconstructOptions, make_project: ProjectMaker
    ) -> None:
        self._make_project = make_project
        self._drafted, self._views, self._inputs = drafted, Tables(drafted), drafted.job.inputs
        self._items = drafted.predictions
        self._since, earlier = earlier_result(drafted, options)
        #: The forms that differ from the earlier result's, or else from those without decisions.
        self.changes: list[ChangedForm] = list(changed_forms(drafted, earlier))

    @property
    def patterns(self) -> list[ListedPattern]:
        """The pattern most worth deciding comes first."""
        return list(self._views.listed.values())

    @property
    def warnings(self) -> list[str]:
        """The decisions that have no effect, or that go against the data's proto-forms."""
        return self._drafted.warnings

    @property
    def _decided(self) -> int:
        return sum(pattern.decision is not None for pattern in self._drafted.draft.patterns)

    @property
    def summary(self) -> str:
        drafted = self._drafted
        recurring = sum(x.pattern.recurs for x in drafted.draft.patterns)
        text = (
            f"{counted(len(self), 'form')} of {drafted.name(drafted.ancestor)} as a draft, from "
            f"{counted(recurring, 'recurring pattern')} and {counted(self._decided, 'decision')}"
        )
        if self:
            text += f". Expect about {sum(p.probability for p in self):.0f} to be wholly right"
        return f"{text}. {len(self.changes)} differ from {self._since}" if self._since else text

    def _changes(self, most: int | None) -> Table:
        rows = [
            (
                x.cognateset_id,
                x.gloss,
                *(shown(w) if w else "" for w in (x.before, x.after)),
                x.reason,
            )
            for x in self.changes[:most]
        ]
        title = f"{counted(len(self.changes), 'change')} from {self._since}"
        if len(rows) < len(self.changes):
            title += f": the first {len(rows)}. --changes FILE writes all"
        return Table("changes", title, ("Set", "Concept", "Before", "After", "Why"), rows)

    def _tables(self, forms: bool = True) -> list[Table]:
        tables = [self._views.printed_forms()] if forms else []
        tables += [self._changes(None if forms else _CHANGES_SHOWN)] if self.changes else []
        return [*tables, self._views.next_patterns(_PATTERNS_SHOWN)]

    def render(self, style: str = "pipe", forms: bool = True) -> str:
        """The `forms`, those that changed, and the patterns to decide next."""
        return render_all(self._tables(forms), style, titled=True)

    @property
    def _run(self) -> Run:
        drafted = self._drafted
        sets = ", from automatic cognate sets" if drafted.job.source.automatic else ""
        method = f"fevet {__version__} (draft, {counted(self._decided, 'decision')}{sets})"
        provenance = {
            "version": __version__,
            "targets": [drafted.ancestor],
            "decisions": self._decided,
        }
        return Run(self._items, [drafted.ancestor], method, provenance)

    def _file(self, option: str, path: Path) -> bytes:
        views = self._views
        if option == "report":
            return page(views)
        if option == "appendix":
            return appendix(self._drafted, self._make_project, path)
        if option == "changes":
            table = self._changes(None)
        else:
            table = views.patterns() if option == "patterns" else views.forms(self._run.method)
        return table.file(path, self._drafted.corpus.caveat)

    def write_all(self, options: ReconstructOptions) -> None:
        """Write the dataset with the draft, and the other files that the options name."""
        job = self._drafted.job
        contents = {path: self._file(name, path) for name, path in options.files.items()}
        check_destinations(job, options)
        written = [*contents]
        if options.output or options.in_place:
            job.source.save(self._run, options.output, options.force)
            written.insert(0, options.output or job.source.path)
        write_files(job.inputs, contents, options.force, options.output)
        if written:
            closing.info("Wrote %s.", ", ".join(map(str, written)))

    def write(self, path: File, force: bool = False) -> None:
        """Write the data with the draft in the format that it came in, as `--output` does."""
        self.write_all(ReconstructOptions(force=force, output=as_path("path", path)))

    def write_patterns(self, path: File, force: bool = False) -> None:
        """Write the patterns, to fill in and give back as `decisions`."""
        self._write("patterns", path, force)

    def write_appendix(self, path: File, force: bool = False) -> None:
        """Write an etymological dictionary, as LaTeX or as a page."""
        self._write("appendix", path, force)
