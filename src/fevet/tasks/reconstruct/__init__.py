"""Reconstructing an ancestor from its daughters' correspondences and the linguist's decisions."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from fevet.errors import FevetError
from fevet.options.commands import RECONSTRUCT
from fevet.project.folder import project_folder
from fevet.tasks.project.creating import in_memory
from fevet.tasks.reconstruct.drafting import Drafted, decisions_for
from fevet.tasks.reconstruct.result import Reconstruction, check_destinations
from fevet.tasks.setup.opening import open_job
from fevet.util.closing import closing


@RECONSTRUCT.documents
def reconstruct(
    data: Any, ancestor: str | None = None, ref: str | None = None, **options: Any
) -> Reconstruction:
    """Give each correspondence pattern a proto-sound, and so each cognate set a proto-form.

    >>> draft = reconstruct("examples/polynesian", "PPn", without="ProtoPolynesian")
    >>> [form.segments for form in draft if form.concept == "eye"]
    [('m', 'a', 't', 'a')]

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    own, settings = RECONSTRUCT.parse(options | {"ancestor": ancestor})
    is_project = isinstance(data, str | os.PathLike) and project_folder(Path(data))
    if not settings.question.ancestor and not is_project:
        raise FevetError("Name the language to reconstruct with --ancestor. It may be a new one.")
    job = open_job(data, settings, ref, about_ancestor=True)
    decisions = decisions_for(job, own.decisions, own.without)
    check_destinations(job, own)
    drafted = Drafted(job, decisions, own.without, own.min_witnesses)
    result = Reconstruction(drafted, own, partial(in_memory, data, job, settings, own.without, ref))
    result.write_all(own)
    closing.info("Reconstructed %s.", result.summary)
    return result
