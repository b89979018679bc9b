"""From the arguments of any public function to its data, settings and model."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import pycldf

from fevet.errors import FevetError, WrongType, listing, suggestion
from fevet.io import finished, log_summary, read
from fevet.io.cldf.dataset import CldfWordlist
from fevet.io.source import Source
from fevet.io.wordlists.objects import WordlistInMemory, as_rows
from fevet.models.storage import load_model
from fevet.models.trained import Model
from fevet.reading import Reading
from fevet.settings import KEYWORDS, Settings
from fevet.tasks.job import Job
from fevet.values import as_flag, as_name, as_names, as_path

#: LingRex's arguments that need no value here, since the data shows it.
_NEEDLESS = {"fuzzy", "transcription", "missing", "gap"}


@dataclass(frozen=True)
class Options:
    """The keywords of a public function: the commands' options, and `model`."""

    reading: Reading
    settings: Settings
    model: Path | None

    @classmethod
    def of(cls, target: object, keywords: Mapping[str, Any]) -> "Options":
        known = {field.name: field for field in fields(Reading)}
        names = {*known, *KEYWORDS, "model"}
        for name in keywords.keys() - names - _NEEDLESS:
            raise TypeError(f"Unknown setting '{name}'. {suggestion(name, names)}")
        given = {name: value for name, value in keywords.items() if value is not None}
        reading: dict[str, Any] = {
            name: as_flag(name, value) if isinstance(known[name].default, bool) else value
            for name, value in given.items()
            if name in known
        }
        if "cognates" in reading:
            as_name("cognates", reading["cognates"])
        reading["filters"] = _pairs(reading.get("filters", ()))
        settings = {name: value for name, value in given.items() if name in KEYWORDS}
        settings["targets"] = as_names("target", target) + as_names("targets", given.get("targets"))
        model = as_path("model", given["model"]) if given.get("model") else None
        return cls(Reading(**reading), Settings.of(**settings), model)

    def inputs(self, *sources: Source) -> list[Path]:
        """Every file that is read for these options and datasets, wherever the program goes."""
        parts = (
            self,
            self.reading,
            self.settings.question,
            self.settings.training,
            self.settings.runtime,
        )
        named = [
            value for part in parts for value in vars(part).values() if isinstance(value, Path)
        ]
        own = [path for source in sources for path in source.belongings]
        return [path.absolute() for path in (*own, *named)]

    def job(self, source: Source) -> Job:
        return Job(
            source,
            self.settings,
            load_model(self.model) if self.model else None,
            self.inputs(source),
        )


def _pairs(filters: Any) -> tuple[tuple[str, str], ...]:
    try:
        pairs = filters.items() if isinstance(filters, Mapping) else filters
        return tuple((as_name("column", column), str(value)) for column, value in pairs)
    except (TypeError, ValueError):
        raise WrongType("filters", "a dictionary of columns and values", filters) from None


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
    source = read(Path(data), reading)
    # LingPy's own column names mean nothing in the other formats.
    ours = isinstance(source, CldfWordlist) and str(ref).lower() in ("cogid", "cogids")
    if ref and not reading.cognates and not ours:
        return read(Path(data), replace(reading, cognates=ref))
    return source


def training_rows(model: Model, path: Path, dataset: str | None) -> dict[int, list[Any]]:
    """The sets that a model was trained on, to stand in for data that is not given."""
    own = [corpus for corpus in model.corpora if dataset in (None, corpus.name)]
    if len(own) != 1:
        names = listing(corpus.name for corpus in model.corpora) or "none"
        raise FevetError(
            f"Give data, or one of the datasets of {path} as --dataset (dataset=): {names}."
        )
    return as_rows(own[0])


def open_job(data: Any, target: object = None, ref: str | None = None, **keywords: Any) -> Job:
    """The first line of a public function that takes what `Reconstructor` takes."""
    options = Options.of(target, keywords)
    job = options.job(open_source(data, options.reading, ref))
    origin = getattr(data, "filename", None) if hasattr(data, "add_entries") else None
    if origin and Path(origin).is_file():
        job.inputs.append(Path(origin).absolute())
    return job
