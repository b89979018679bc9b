"""fevet suggests cognates and regroups its own sets, and leaves the linguist's alone."""

from projects import FAMILY

from fevet import Project


def test_a_loose_word_and_a_split_set_are_suggested(project):
    project.move_word("2", None)
    project.edit_word("2", gloss="another meaning")
    (part,) = project.split_set("2", ["6"]).added("cognatesets.csv")
    members, mergers = project.suggestions(min_probability=0.02)
    assert members[0][:3] == ("2", None, "1")
    assert set(mergers[0][:2]) == {"2", part} and mergers[0].probability > 0.5


def set_of(project, form_id):
    return next(id_ for id_, words in project.sets.items() if form_id in words)


def test_proposing_again_regroups_only_automatic_sets(tmp_path):
    project = Project.create(FAMILY, tmp_path / "auto", "Anc", cognates="auto")
    assert "automatic" in project.state.corpus().caveat
    first, second = set_of(project, "1"), set_of(project, "4")
    project.edit_word("3", segments="m a l a n a")
    project.split_set(second, ["6"])
    project.propose_again()
    assert project.sets[first] == ["1", "2"] and project.sets[set_of(project, "3")] == ["3"]
    assert project.sets[second] == ["4", "5"]
    for set_id in project.sets:
        project.edit_set(set_id, checked=True)
    assert not project.state.corpus().caveat
