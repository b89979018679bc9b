"""The dictionary of a run: that of its project, or of one that is made in memory."""

from collections.abc import Callable
from pathlib import Path

from fevet.models.reconstruction.draft import Draft
from fevet.project.schema import PATTERNS, SETS
from fevet.project.state import State
from fevet.report.dictionary import dictionary_file
from fevet.tasks.reconstruct.drafting import Drafted

#: It makes a project of the run's data, which starts from a draft.
ProjectMaker = Callable[[Draft], State]


def appendix(drafted: Drafted, make_project: ProjectMaker, path: Path) -> bytes:
    job = drafted.job
    if job.project and drafted.ancestor in job.project_ancestors:
        return dictionary_file(job.project.state, path)
    state = make_project(drafted.draft)
    for pattern in drafted.draft.patterns:
        if pattern.row:  # The linguist's own columns in the table of decisions are notes.
            notes = filter(None, map(pattern.row.cells.get, drafted.decisions.more))
            state.put(PATTERNS, str(pattern.number), {"Comment": "; ".join(notes)})
    # The run's options may give a form to more or fewer sets than a project does.
    given = ((id_, state.ancestor().given_form(state.set(id_))) for id_ in state[SETS])
    forms = {set_id: form for set_id, form in given if form}
    forms |= {form.cognates.key: drafted.spelled(form.sounds) for form in drafted.forms}
    return dictionary_file(state, path, forms)
