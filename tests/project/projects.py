"""What the tests of projects share."""

from helpers import FIXTURES

from fevet.project.schema import TABLES, TEXTS

#: Alpha keeps the old sounds. After a vowel, Beta has f and x for p and k, and Gamma f and h.
FAMILY = FIXTURES / "decisions" / "family.tsv"


def files(project):
    """The bytes of everything but the history."""
    paths = (project.folder / name for name in (*TABLES, *TEXTS))
    return {path.name: path.read_bytes() for path in paths if path.exists() and path.read_bytes()}


def pattern(project, *reflexes):
    """The largest pattern with these commonest reflexes."""
    found = (x for x in project.patterns if tuple(r[0][0] for r in x.reflexes.values()) == reflexes)
    return max(found, key=lambda x: x.count)


def changed(before, after):
    return {id_ for id_ in {**before, **after} if before.get(id_) != after.get(id_)}


def rows(project, set_id):
    return [" ".join(row) for _, row in project.alignment(set_id)]
