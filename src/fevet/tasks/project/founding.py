"""Writing a new project's folder, with a copy of its source."""

import logging
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fevet.errors import FevetError
from fevet.io.saving.files import beside, flush_to_disk, locked, remove, writing
from fevet.io.text import header_key, read_bytes, read_text
from fevet.options.commands import ProjectOptions
from fevet.options.settings import Settings
from fevet.project import schema
from fevet.project.drafts import stored_analysis
from fevet.project.edits.decisions import take_table
from fevet.project.edits.files import has_rules, parsed_rules
from fevet.project.exchange.editions import (
    BASELINE,
    Edition,
    KnownSource,
    Sources,
    attach_source,
    free_folder,
)
from fevet.project.folder import GIT_FILES, current_metadata, is_project
from fevet.project.state import State
from fevet.tasks.project.creating import in_memory
from fevet.tasks.project.reading import kept_profiles, stored_reading, tables_of
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job
from fevet.util.collecting import without_collection

log = logging.getLogger("fevet")


def check_free(folder: Path) -> None:
    if is_project(folder):
        raise FevetError(f"{folder} is a project already. Open it, or choose another folder.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FevetError(
            f"{folder} exists, and is never replaced. Choose a new or an empty folder."
        )


def _write(folder: Path, contents: Mapping[str, bytes]) -> None:
    """The folder is built under a hidden name, so that a failure leaves no half of a project."""
    scratch = beside(folder, "new")
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            remove(scratch)
            try:
                (scratch / schema.HISTORY_FOLDER).mkdir(parents=True)
                for name, content in contents.items():
                    (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                    (scratch / name).write_bytes(content)
                flush_to_disk(scratch, folder)
                check_free(folder)
                if folder.exists():  # It may be the working directory, which must stay.
                    for path in sorted(scratch.iterdir(), key=lambda x: x.name == schema.SETTINGS):
                        os.replace(path, folder / path.name)
                else:
                    os.replace(scratch, folder)
            finally:
                remove(scratch)


def _keep_source(state: State, job: Job, baseline: Edition, ref: str | None) -> None:
    """Copy the dataset and its profiles, and remember how it was read and what it held."""
    source, folder = job.source, free_folder(state, None)
    has_ref = ref and header_key(ref) in source.sheet.keys
    reading = replace(job.reading, cognates=job.reading.cognates or (ref if has_ref else None))
    file = attach_source(state, folder, source)
    known = KnownSource(job.corpus.name, folder, file, stored_reading(source, reading))
    state.attachments[f"{folder}/{BASELINE}"] = baseline.content()
    for path in filter(Path.is_file, job.inputs):  # These include the tree and the affixes.
        if path.absolute() not in map(Path.absolute, source.belongings):
            state.attachments.setdefault(f"{folder}/{path.name}", read_bytes(path))
    state.put_text(schema.SOURCES, Sources((known,), kept_profiles(state, source, reading)).text())


def _take_work(state: State, options: ProjectOptions) -> None:
    """Take in a table of decisions and a file of rules."""
    if options.decisions:
        take_table(state, stored_analysis(state, state.ancestor()), options.decisions, None)
        for conflict in state.conflicts:
            log.warning("%s", conflict)
    if options.rules:
        text = read_text(options.rules)
        try:
            if has_rules(text):
                parsed_rules(state, text)
        except FevetError as error:
            raise FevetError(str(error).replace(schema.RULES, str(options.rules))) from None
        state.put_text(schema.RULES, text)


def create(
    data: Any, folder: Path, settings: Settings, options: ProjectOptions, ref: str | None
) -> None:
    """Read a dataset, let fevet propose alignments and patterns, and write the project."""
    check_free(folder)
    job = open_job(data, settings, ref)
    with without_collection():
        tables = tables_of(data, job.source, settings, ref)
        baseline = Edition.of(tables)
        state = in_memory(data, job, settings, options.without, ref, tables=tables)
        _keep_source(state, job, baseline, ref)
        _take_work(state, options)
    texts = {name: state.text(name) for name in (*schema.TABLES, *schema.TEXTS)}
    texts = {name: text for name, text in texts.items() if text or name == schema.BIBLIOGRAPHY}
    texts |= {schema.METADATA: current_metadata(state), **GIT_FILES}
    _write(folder, {name: text.encode() for name, text in texts.items()} | state.attachments)
