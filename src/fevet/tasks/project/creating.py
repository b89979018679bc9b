"""Making a project of a dataset, in memory."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fevet.io.text import read_text
from fevet.models.reconstruction.draft import Draft
from fevet.options.settings import Settings
from fevet.project import schema
from fevet.project.proposing import propose
from fevet.project.settings import ProjectSettings
from fevet.project.state import State
from fevet.project.tables import Tables
from fevet.project.texts import as_newick
from fevet.tasks.project.reading import tables_of
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.trees import family_tree
from fevet.util.collecting import without_collection

#: The ancestor's name, if the user gives none and the data has no single proto-language.
DEFAULT_ANCESTOR = "Proto"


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


def in_memory(
    data: Any,
    job: Job,
    settings: Settings,
    without: Sequence[str],
    ref: str | None,
    draft: Draft | None = None,
    tables: Tables | None = None,
) -> State:
    """The project of the data that a job has read: with fevet's proposals, or with a `draft`.

    `tables` are those of `tables_of`, if the caller has them already.
    """
    hidden, reading = list(map(job.language, without)), settings.reading
    protos = [id_ for id_ in job.corpus.reconstructions if id_ not in hidden]
    project_settings = ProjectSettings(
        job.corpus.name,
        job.question.ancestor or (protos[0] if len(protos) == 1 else DEFAULT_ANCESTOR),
        hidden,
        reading.loans,
        reading.doubtful,
        reading.with_reconstructions,
        rhymes=job.corpus.rhymes,
    )
    with without_collection():
        tables = tables or tables_of(data, job.source, settings, ref)
        state = State(tables.tables, _texts(job, project_settings))
        propose(state, draft)
    return state
