"""From the arguments of any public function to its data, settings and model."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pycldf

from fevet.errors import FevetError, WrongType, listing
from fevet.io import finished, log_summary, read
from fevet.io.cldf.dataset import CldfWordlist
from fevet.io.reconstructions import with_ancestor_column, with_status
from fevet.io.source import Source
from fevet.io.wordlists.objects import WordlistInMemory, as_rows
from fevet.models.storage import load_model
from fevet.options.reading import Reading
from fevet.options.settings import Settings
from fevet.options.values import as_name
from fevet.project.folder import project_folder
from fevet.project.source import ProjectSource
from fevet.tasks.setup.job import Job
from fevet.util.pytorch import require_torch


def open_source(data: Any, reading: Reading, ref: str | None = None) -> Source:
    """Read a path, a pycldf Dataset, a LingPy Wordlist or its dictionary, and log the summary."""
    source = _source(data, reading, None if ref is None else as_name("ref", ref))
    log_summary(source)
    return source


def _source(data: Any, reading: Reading, ref: str | None) -> Source:
    if isinstance(data, pycldf.Dataset):
        metadata = Path(data.directory) / data.filename
        data = metadata if metadata.exists() else Path(data.directory) / str(data["FormTable"].url)
    if not isinstance(data, str | os.PathLike):
        if not isinstance(data, Mapping) and not hasattr(data, "add_entries"):
            raise WrongType(
                "The data", "a Wordlist, a dictionary, a pycldf Dataset or a path", data
            )
        reading = replace(reading, cognates=reading.cognates or ref)
        return finished(WordlistInMemory(data, reading), reading)
    if folder := project_folder(Path(data)):
        project = ProjectSource(folder, reading)
        witnesses = reading.with_reconstructions or project.state.settings.with_reconstructions
        return finished(project, replace(reading, with_reconstructions=witnesses))
    source = read(Path(data), reading)
    # LingPy's own column names mean nothing in the other formats.
    ours = isinstance(source, CldfWordlist) and str(ref).lower() in ("cogid", "cogids")
    if ref and not reading.cognates and not ours:
        return read(Path(data), replace(reading, cognates=ref))
    return source


def inputs_of(settings: Settings, *sources: Source) -> list[Path]:
    """Every file that is read for these settings and datasets, wherever the program goes."""
    data_files = [path for source in sources for path in source.belongings]
    return [path.absolute() for path in (*data_files, *settings.paths)]


def job_of(source: Source, settings: Settings) -> Job:
    model = settings.question.model
    return Job(source, settings, load_model(model) if model else None, inputs_of(settings, source))


def source_for(data: Any, settings: Settings, ref: str | None = None) -> Source:
    """The data, with the ancestor's words if a column beside the daughters' has them."""
    source = open_source(data, settings.reading, ref)
    if settings.question.ancestor:
        source.corpus = with_ancestor_column(source, settings.question.ancestor, settings.reading)
    return source


def _with_project(settings: Settings, source: ProjectSource, about_ancestor: bool) -> Settings:
    """The settings with the project's ancestor, if the task or one of its targets is about that."""
    question, state = settings.question, source.state
    targets = [id_ for name in question.targets for id_ in source.corpus.named(name)]
    asked = [id_ for id_ in targets if id_ in state.ancestor_ids]
    if question.ancestor or question.all_ancestors or not (about_ancestor or asked):
        return settings
    ancestor = state.settings.ancestor if about_ancestor else asked[0]
    return replace(settings, question=replace(question, ancestor=ancestor))


def open_job(
    data: Any, settings: Settings, ref: str | None = None, about_ancestor: bool = False
) -> Job:
    """The job for a public function's data. Without data, a model's training sets stand in.

    A task that is `about_ancestor` takes a project's ancestor, unless the user names another.
    """
    check_device(settings)
    if data is None and settings.question.model:
        return job_of(_training_sets(settings.question.model, settings), settings)
    source = source_for(data, settings, ref)
    if isinstance(source, ProjectSource):
        settings = _with_project(settings, source, about_ancestor)
    job = job_of(source, settings)
    origin = getattr(data, "filename", None) if hasattr(data, "add_entries") else None
    if origin and Path(origin).is_file():
        job.inputs.append(Path(origin).absolute())
    return job


def _training_sets(path: Path, settings: Settings) -> Source:
    corpora = load_model(path).corpora
    chosen = [corpus for corpus in corpora if settings.question.dataset in (None, corpus.name)]
    if len(chosen) != 1:
        names = listing(corpus.name for corpus in corpora) or "none"
        raise FevetError(f"Give data, or one of the datasets of {path} with --dataset: {names}.")
    source = WordlistInMemory(as_rows(chosen[0]), Reading(cognate_scope="global"))
    source.corpus = with_status(source, settings.reading)
    return source


def check_device(settings: Settings) -> None:
    """Refuse a device that does not work, before any data is read."""
    if settings.runtime.device not in (None, "cpu"):
        require_torch("--device", "Leave that option out.")
        from fevet.models.transformer.devices import resolve_device

        resolve_device(settings.runtime.device)
