"""Making a project's folder from a dataset."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from fevet.errors import FevetError
from fevet.io.notes import Skip
from fevet.io.saving.files import beside, flush_to_disk, locked, remove, writing
from fevet.io.source import Source
from fevet.io.text import read_text
from fevet.models.reconstruction.draft import Draft
from fevet.options.reading import AUTO, Reading
from fevet.options.settings import Settings
from fevet.project import schema
from fevet.project.folder import GIT_FILES, current_metadata, is_project
from fevet.project.importing import imported
from fevet.project.proposing import propose
from fevet.project.settings import ProjectSettings
from fevet.project.state import State
from fevet.project.tables import Tables
from fevet.project.texts import as_newick
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job, source_for
from fevet.tasks.setup.trees import family_tree
from fevet.util.collecting import without_collection
from fevet.util.quiet import silenced

#: The ancestor's name, if the user gives none and the data has no single proto-language.
DEFAULT_ANCESTOR = "Proto"
#: The reading options that are about the source's file, and so hold for its next edition too.
_ABOUT_THE_FILE = (
    *("cognates", "cognate_scope", "filters", "loan_values", "worksheet", "language_columns"),
)


def tables_of(data: Any, source: Source, settings: Settings, ref: str | None = None) -> Tables:
    """The tables of a dataset that was read as `source`, with its loans and doubtful members."""
    reading = settings.reading

    def read_again(keeping: bool) -> Source:
        other = replace(reading, loans=keeping, doubtful=keeping)
        with silenced():
            return source_for(data, replace(settings, reading=other), ref)

    skips = source.notes.skipped_as(Skip.LOAN) or source.notes.skipped_as(Skip.DOUBT)
    if reading.cognates == AUTO:
        return imported(source, source)
    strict = read_again(False) if reading.loans or reading.doubtful else source
    return imported(read_again(True) if skips else source, strict)


def copy_source(files: Sequence[Path], folder: Path) -> None:
    """Keep a source's files unchanged, in the next numbered folder below the project's `source`."""
    editions = folder / schema.SOURCE_FOLDER
    taken = [int(path.name) for path in editions.glob("[0-9]*") if path.name.isdecimal()]
    target = editions / str(max(taken, default=0) + 1)
    for path in filter(Path.is_file, files):
        target.mkdir(parents=True, exist_ok=True)
        if not (target / path.name).exists():
            shutil.copyfile(path, target / path.name)


def _stored_reading(reading: Reading) -> dict[str, Any]:
    usual, given = asdict(Reading()), asdict(reading)
    return {name: given[name] for name in _ABOUT_THE_FILE if given[name] != usual[name]}


def _texts(job: Job, settings: ProjectSettings) -> dict[str, str]:
    question = replace(job.question, ancestor=settings.ancestor)
    tree = job.corpus.tree if job.question.ancestor else family_tree(job.source, question)
    bibliographies = [path for path in job.source.belongings if path.suffix == ".bib"]
    return {
        schema.METADATA: json.dumps(schema.new_metadata(settings.name)),
        schema.SETTINGS: settings.text(),
        schema.TREE: as_newick(tree) if tree else "",
        schema.AFFIXES: _as_table(job.reading.affixes) if job.reading.affixes else "",
        schema.BIBLIOGRAPHY: read_text(bibliographies[0]) if bibliographies else "",
    }


def _as_table(path: Path) -> str:
    """A table in any format, as text with tabs."""
    from fevet.io.tables.files import read_sheets

    sheet = next(iter(read_sheets(path, lambda keys: "AFFIX" in keys)))
    return "".join(
        "\t".join(" ".join(x.split()) for x in row) + "\n" for row in (sheet.header, *sheet.rows)
    )


def check_free(folder: Path) -> None:
    if is_project(folder):
        raise FevetError(f"{folder} is a project already. Open it, or choose another folder.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FevetError(
            f"{folder} exists, and is never replaced. Choose a new or an empty folder."
        )


def _write(folder: Path, texts: Mapping[str, str], source_files: Sequence[Path]) -> None:
    """The folder is built under a hidden name, so that a failure leaves no half of a project."""
    scratch = beside(folder, "new")
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            remove(scratch)
            try:
                (scratch / schema.HISTORY_FOLDER).mkdir(parents=True)
                for name, text in texts.items():
                    (scratch / name).write_bytes(text.encode())
                copy_source(source_files, scratch)
                flush_to_disk(scratch, folder)
                check_free(folder)
                if folder.exists():  # It may be the working directory, which must stay.
                    for path in sorted(scratch.iterdir(), key=lambda x: x.name == schema.SETTINGS):
                        os.replace(path, folder / path.name)
                else:
                    os.replace(scratch, folder)
            finally:
                remove(scratch)


def in_memory(
    data: Any,
    job: Job,
    settings: Settings,
    without: Sequence[str],
    ref: str | None,
    draft: Draft | None = None,
) -> State:
    """The project of the data that a job has read: with fevet's proposals, or with a `draft`."""
    hidden, reading = list(map(job.language, without)), settings.reading
    protos = [id_ for id_ in job.corpus.reconstructions if id_ not in hidden]
    project_settings = ProjectSettings(
        job.corpus.name,
        job.question.ancestor or (protos[0] if len(protos) == 1 else DEFAULT_ANCESTOR),
        hidden,
        reading.loans,
        reading.doubtful,
        reading.with_reconstructions,
        _stored_reading(replace(reading, cognates=reading.cognates or ref)),
    )
    with without_collection():
        state = State(
            tables_of(data, job.source, settings, ref).tables, _texts(job, project_settings)
        )
        propose(state, draft)
    return state


def create(
    data: Any, folder: Path, settings: Settings, without: Sequence[str], ref: str | None
) -> None:
    """Read a dataset, let fevet propose alignments and patterns, and write the project."""
    check_free(folder)
    job = open_job(data, settings, ref)
    state = in_memory(data, job, settings, without, ref)
    texts = {name: state.text(name) for name in (*schema.TABLES, *schema.TEXTS)}
    texts = {name: text for name, text in texts.items() if text or name == schema.BIBLIOGRAPHY}
    texts |= {schema.METADATA: current_metadata(state), **GIT_FILES}
    _write(folder, texts, job.inputs)
