"""A project on its way to EDICTOR, LingPy and LingRex, and back."""

import pytest
from helpers import is_valid, snapshot
from projects import changed, files, pattern, rows

import fevet
from fevet import FevetError, Project
from fevet.io import read
from fevet.tasks.predict import predict
from fevet.util.quiet import import_lingpy, quiet_lingpy

COMPOUNDS = """ID|DOCULECT|CONCEPT|TOKENS|COGIDS|ALIGNMENT
1|A|tear|m a t a + w a i|1 2|m a t a + w a i\n2|B|tear|m a k a + v a|1 2|m a k a + v a -
3|A|eye|m a t a|1|m a t a\n4|B|eye|m a k a|1|m a k a\n5|C|eye|m a t|1|m a t -
6|A|stone|f a t u n a|3|f a t u ( n a )\n7|B|stone|h a k u|3|h a k u ( - - )
8|C|stone|f a t + l o|3 0|f a t - ( - - ) + l o\n"""


class Exported:
    """A project's wordlist, with each row by the ID that its word has in the project."""

    def __init__(self, project, path):
        self.project, self.path = project, path
        project.write_edictor(path)
        lines = [x.split("\t") for x in path.read_text("utf-8").splitlines() if x[0] != "#"]
        self.header = lines[0]
        table = (dict(zip(self.header, line, strict=True)) for line in lines[1:])
        self.rows = {row["FORM_ID"]: row for row in table}

    def back(self):
        """Save it as EDICTOR does, without comments, and add it."""
        lines = [
            self.header,
            *([row.get(x, "") for x in self.header] for row in self.rows.values()),
        ]
        self.path.write_text("".join("\t".join(line) + "\n" for line in lines), "utf-8")
        return self.project.add(self.path)


@pytest.fixture
def out(project, tmp_path):
    return Exported(project, tmp_path / "out.tsv")


@pytest.fixture
def compounds(tmp_path):
    path = tmp_path / "compounds.tsv"
    path.write_text(COMPOUNDS.replace("|", "\t"), "utf-8")
    return Exported(Project.create(path, tmp_path / "p", "Anc"), tmp_path / "morphemes.tsv")


def numbers(project, set_id):
    return project.state.set(set_id).column_rows["Anc"]["Patterns"].split()


def test_guesses_stay_marked_for_any_reader(project, tmp_path):
    project.edit_alignment("1", {"1": "t u p i -", "2": "t u f - i", "3": "t u f - i"})
    out = Exported(project, tmp_path / "out.tsv")
    source = read(out.path)
    assert "Anc" not in source.corpus.languages and not source.edited
    assert {key[0] for key, _ in source.stored} == set(project.proto_forms)
    assert [x.id for x in source.corpus.sets if x.forms[0].columns] == ["1"]
    assert out.rows["2"]["PATTERNS"].split() == numbers(project, "1")


def test_reconstruct_writes_the_same_wordlist(out, tmp_path):
    fevet.reconstruct(out.project, output=tmp_path / "draft.tsv")
    assert (tmp_path / "draft.tsv").read_bytes() == out.path.read_bytes()


@pytest.mark.parametrize(("fixture", "ref"), [("out", "cogid"), ("compounds", "cogids")])
def test_lingrex_reads_the_alignments_and_patterns(request, fixture, ref):
    exported = request.getfixturevalue(fixture)
    import_lingpy()
    with quiet_lingpy():
        copar = pytest.importorskip("lingrex.copar").CoPaR(str(exported.path), ref=ref, minrefs=2)
        copar.get_sites()
        copar.cluster_sites()
        assert {set_id for set_id, _ in copar.sites} == set(map(int, exported.project.proto_forms))
        copar.load_patterns()
    assert (1, 0) in copar.id2pos[numbers(exported.project, "1")[0]]


@pytest.mark.parametrize("fixture", ["out", "compounds"])
def test_unchanged_it_changes_nothing_and_reverts_nothing(request, fixture):
    exported = request.getfixturevalue(fixture)
    project = exported.project
    project.edit_word("4", "m o k o", note="Later")
    project.remove_word("5")
    project.move_column("3", 1, None)
    exported.rows = dict(reversed(exported.rows.items()))
    edit = exported.back()
    assert (edit.number, edit.conflicts) == (0, [])


def test_changed_words_and_sets_come_back_as_the_linguists(out):
    project, before, forms = out.project, files(out.project), out.project.proto_forms
    out.rows["2"] |= {"TOKENS": "t u f u", "NOTE": "Heard again"}
    out.rows["6"]["COGID"], out.rows["9"]["COGID"] = "1", "0"
    out.rows["added"] = {
        "ID": "999",
        "DOCULECT": "Delta",
        "CONCEPT": "new",
        "TOKENS": "t u b i",
        "COGID": "1",
    }
    del out.rows["12"]
    edit = out.back()
    assert edit.conflicts == [] and project.sets["1"] == ["1", "2", "3", "6", "new-1"]
    assert (project.words["2"]["Segments"], project.words["2"]["Comment"]) == (
        "t u f u",
        "Heard again",
    )
    assert project.words["new-1"]["Entered_By"] == "linguist" and "12" not in project.words
    members = project.state.set("1").members
    assert [x.row["Judged_By"] for x in members] == ["source"] * 3 + ["linguist"] * 2
    assert {x.aligned_by for x in members} == {"fevet"}
    assert changed(forms, project.proto_forms) <= {"1", "2", "3", "4"}
    assert is_valid(project.folder) and out.back().number == 0
    out.rows["added"]["NOTE"] = "Next day"
    assert out.back().description.endswith(": 1 word changed")
    project.undo()
    project.undo()
    assert files(project) == before


def test_an_alignment_comes_back_unless_the_project_has_a_later_one(out):
    project = out.project
    for ids in ("123", "456"):
        for id_ in ids:
            cells = out.rows[id_]["ALIGNMENT"].split()
            out.rows[id_]["ALIGNMENT"] = " ".join([*cells[:-1], "(", cells[-1], ")"])
    project.move_sound("4", "2", 1, -1)
    mine, edit = rows(project, "2"), out.back()
    assert rows(project, "1") == ["t u p ( i )", "t u f ( i )", "t u f ( i )"]
    assert {x.aligned_by for x in project.state.set("1").members} == {"linguist"}
    assert rows(project, "2") == mine and [x.cognateset_id for x in edit.conflicts] == ["2"]


def test_a_changed_number_moves_its_column(out):
    project, old = out.project, numbers(out.project, "1")
    other = str(pattern(project, "k", "x", "h").number)
    project.decide(other, "K")
    out.rows["1"]["PATTERNS"] = " ".join([old[0], "900", other, old[3]])
    assert out.back().description.endswith(": 2 columns regrouped")
    assert project.proto_forms["1"] == ("t", "u", "K", "i")
    new = numbers(project, "1")[1]
    assert [x.sets for x in project.patterns if str(x.number) == new] == [("1",)]
    out.rows["4"]["PATTERNS"] = " ".join(["900", *numbers(project, "2")[1:]])
    out.back()
    assert numbers(project, "2")[0] == new


def test_numbers_that_edictor_copied_or_computed_anew_move_nothing(out):
    project, before = out.project, numbers(out.project, "2")
    for row in out.rows.values():
        row["PATTERNS"] = " ".join(str(int(x) + 1) for x in row["PATTERNS"].split())
    assert out.back().description.endswith("no change")
    out.rows["1"]["COGID"] = "2"
    for id_ in "456":
        out.rows[id_]["PATTERNS"] = out.rows["1"]["PATTERNS"]
    assert "regrouped" not in out.back().description
    assert set(before) & set(numbers(project, "2"))


def test_a_corrected_draft_is_a_proto_form_but_a_corrected_prediction_is_no_word(project, tmp_path):
    project.remove_word("3")
    project.remove_word("6")
    predict(project.folder, target="Gamma", preset="instant", in_place=True)
    out = Exported(project, tmp_path / "out.tsv")
    out.rows["fevet-draft-3"] |= {"TOKENS": "q a q a", "NOTE": "A nursery word"}
    out.rows["fevet-Gamma-1"]["TOKENS"] = "t u v i"
    out.rows["fevet-Gamma-2"] |= {"PREDICTION_METHOD": "", "VALUE": ""}
    (conflict,) = out.back().conflicts
    assert "still marked as predicted" in conflict.message and project.sets["1"] == ["1", "2"]
    assert len(project.sets["2"]) == 3 and "fevet-Gamma-2" not in project.words
    assert project.proto_forms["3"] == ("q", "a", "q", "a")
    assert project.state["cognatesets.csv"]["3"]["Comment"] == "A nursery word"
    assert out.back().number == 0


def test_one_morpheme_moves(compounds):
    assert compounds.rows["8"]["COGIDS"] == "3 0"
    assert [len(x.split()) for x in compounds.rows["8"]["PATTERNS"].split("+")] == [4, 2]
    compounds.rows["8"]["COGIDS"] = "3 2"
    compounds.back()
    assert rows(compounds.project, "3")[2] == "f a t - ( - - )"
    assert compounds.project.sets["2"] == ["1", "2", "8"]
    compounds.rows["1"]["COGIDS"] = "1 2 3"
    before = snapshot(compounds.project.folder)
    with pytest.raises(FevetError, match="line 2: COGIDS has 3 IDs, and the word needs 2"):
        compounds.back()
    assert snapshot(compounds.project.folder) == before


def test_no_file_of_the_project_or_of_the_user_is_replaced(out):
    with pytest.raises(FevetError, match="force"):
        out.project.write_edictor(out.path)
    with pytest.raises(FevetError, match="would replace the input"):
        out.project.write_edictor(out.project.folder / "forms.csv", force=True)


def test_a_word_that_gains_a_boundary_keeps_its_explanation(compounds):
    compounds.project.edit_member("5", "1", explanation="Apocope")
    compounds.rows["5"] |= {"TOKENS": "m a t + s a", "COGIDS": "1 0"}
    assert compounds.back().conflicts == []
    (member,) = compounds.project.state["cognates.csv"].where("Form_ID", "5")
    assert (member["Morpheme_Index"], member["Explanation"]) == ("1", "Apocope")


def test_slips_and_fillers_are_not_taken_for_changes(out):
    out.rows["1"] |= {"DOCULECT": "alpha", "NOTE": "NA", "VALUE": ""}
    assert out.back().number == 0
    out.rows["2"]["COGID"] = "l"
    with pytest.raises(FevetError, match="line 3: 'l' names no set"):
        out.back()
