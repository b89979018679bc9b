"""Each edit changes what it names, and nothing else."""

import pytest
from helpers import is_valid, write
from projects import FAMILY, changed, files, pattern, rows

import fevet
from fevet import FevetError, Project


def test_a_new_project_has_the_draft_of_its_data(project):
    draft = fevet.reconstruct(FAMILY, "Anc")
    assert project.proto_forms == {p.cognateset_id: p.segments for p in draft}
    assert project.patterns == draft.patterns
    assert (project.folder / "source" / "1" / FAMILY.name).read_bytes() == FAMILY.read_bytes()
    assert is_valid(project.folder)


def test_a_decision_changes_the_sets_of_its_pattern(project):
    before, chosen = project.proto_forms, pattern(project, "s", "s", "h")
    edit = project.decide(chosen.number, "*θ", note="=as in the handbook")
    after = project.proto_forms
    assert after == {id_: tuple(x.replace("s", "θ") for x in form) for id_, form in before.items()}
    assert {form.cognateset_id for form in edit.proto_forms} == changed(before, after)
    again = pattern(Project.open(project.folder), "s", "s", "h")
    assert (again.number, again.decision, again.note) == (
        chosen.number,
        ("θ",),
        "=as in the handbook",
    )
    project.decide(chosen.number, chosen.proposal)
    assert project.proto_forms == before and pattern(project, "s", "s", "h").note


def test_a_corrected_word_keeps_the_sources_spelling_and_finds_its_patterns(project):
    before = project.proto_forms
    project.decide(pattern(project, "s", "s", "h").number, "θ")
    decided = project.proto_forms
    for form_id, word in (("1", "s u p i"), ("2", "sufi"), ("3", ["h", "u", "f", "i"])):
        project.edit_word(form_id, segments=word, note="misheard")
    assert project.proto_forms["1"] == ("θ", *before["1"][1:])
    assert changed(decided, project.proto_forms) == {"1"}
    word = project.words["2"]
    assert (word["Value"], word["Segments"], word["Comment"]) == ("t u f i", "s u f i", "misheard")


def test_a_spelling_follows_corrected_sounds_openly_and_gains_no_boundary(project):
    assert project.edit_word("1", segments="t u + p i").description.endswith("to t u + p i")
    assert project.words["1"]["Form"] == "tupi"
    assert project.edit_word("1", segments="t u + b i").description.endswith("spelling to tubi")
    assert project.words["1"]["Form"] == "tubi"


def test_a_new_sound_founds_a_pattern_with_a_new_number(project):
    numbers = {x.number for x in project.patterns}
    for form_id in "123":
        project.edit_word(form_id, segments="z" + project.words[form_id]["Segments"][1:])
    assert project.proto_forms["1"][0] == "z"
    assert pattern(project, "z", "z", "z").number > max(numbers)


def test_one_words_suffix_stays_out_of_the_proto_form(project):
    before = project.proto_forms
    project.edit_word("1", segments="t u p i + m a")
    assert rows(project, "1") == ["t u p i + m a", "t u f i - - -", "t u f i - - -"]
    assert project.proto_forms == before


def test_words_move_and_sets_split_and_merge(project):
    before = project.proto_forms
    project.edit_set("1", note="first")
    (new,) = project.split_set("1", ["2", "3"]).added("cognatesets.csv")
    assert project.sets[new] == ["2", "3"] and "1" not in project.proto_forms
    project.edit_set(new, note="second")
    project.merge_sets("1", new)
    assert project.proto_forms == before and new not in project.sets
    assert project.state["cognatesets.csv"]["1"]["Comment"] == "first\nsecond"
    assert project.new_set(["3"]).added("cognatesets.csv") != [new]
    project.move_word("3", None)
    assert all("3" not in words for words in project.sets.values()) and "3" in project.words
    project.move_word("3", "1")
    assert project.proto_forms == before


def test_a_morpheme_moves_alone_and_follows_a_correction(project):
    project.edit_word("1", segments="t u p i + p i s i")
    project.move_word("1", "2", morpheme=2)
    assert rows(project, "1")[0] == "t u p i" and rows(project, "2")[-1] == "p i s i"
    project.edit_word("1", segments="m a + t u p i + p i s i")
    assert rows(project, "1")[0] == "t u p i" and rows(project, "2")[-1] == "p i s i"
    with pytest.raises(FevetError, match="Say which one moves"):
        project.move_word("1", "3")


def test_the_linguists_proto_form_holds_for_its_set_alone(project):
    chosen = pattern(project, "t", "t", "t")
    project.decide(chosen.number, "t")
    before = project.proto_forms
    project.edit_set("1", proto_form="*d o p i q")
    project.propose_again()
    assert project.proto_forms == before | {"1": ("d", "o", "p", "i", "q")}
    assert "(set 1), as an exception" in pattern(project, "t", "t", "t").reason
    project.edit_set("1", proto_form="")
    assert project.proto_forms == before and len(project.words) == 180


def test_a_loan_or_a_doubtful_member_is_no_evidence(project):
    project.edit_word("1", loan=True)
    project.edit_member("2", "1", doubtful=True)
    assert "1" not in project.proto_forms and project.sets["1"] == ["1", "2", "3"]
    project.set_options(loans=True)
    assert "1" in project.proto_forms


def test_the_linguists_alignment_outlasts_a_proposal(project):
    project.move_sound("1", "1", 4, 1)
    moved = ["t u p - i", "t u f i -", "t u f i -"]
    assert rows(project, "1") == moved
    project.propose_again()
    project.edit_word("2", segments="t o f i")
    assert rows(project, "1") == [moved[0], "t o f i -", moved[2]]
    project.move_sound("1", "1", 1, -1)
    assert rows(project, "1")[0] == "t - u p - i"
    project.edit_alignment("1", {"1": "t u ( p i )", "2": "t o ( f i )", "3": "t u ( f i )"})
    assert project.proto_forms["1"] == ("t", "u")


def test_a_bracketed_part_counts_for_no_pattern(project):
    before = dict(pattern(project, "t", "t", "t").reflexes["Alpha"])
    project.bracket("1", "1", [1])
    project.propose_again()
    assert dict(pattern(project, "t", "t", "t").reflexes["Alpha"])["t"] == before["t"] - 1


def test_patterns_split_by_context_and_merge_again(project):
    before, whole = project.proto_forms, pattern(project, "t", "t", "t")
    (initial,) = project.split_pattern(whole.number, context="# _").added("patterns.csv")
    assert project.proto_forms == before
    project.decide(initial, "T")
    expected = {id_: ("T", *x[1:]) if x[0] == "t" else x for id_, x in before.items()}
    project.propose_again()
    assert project.proto_forms == expected != before
    for form_id, word in (("4", "t i t i"), ("5", "t i t i"), ("6", "t i t i")):
        project.edit_word(form_id, segments=word)
    assert project.proto_forms["2"] == ("T", "i", "t", "i")
    project.merge_patterns(whole.number, initial)
    assert pattern(project, "t", "t", "t").decision == ("T",)
    with pytest.raises(FevetError, match="has no columns any more"):
        project.decide(initial, "t")


def test_a_pattern_splits_by_a_reflex_and_a_moved_column_stays(project):
    project.edit_word("2", segments="d u f i")
    number = pattern(project, "t", "t", "t").number
    (voiced,) = project.split_pattern(number, language="Beta", reflex="d").added("patterns.csv")
    assert [x.cognateset_id for x in project.decide(voiced, "d").proto_forms] == ["1"]
    project.move_column("1", 2, pattern(project, "a", "a", "a").number)
    project.propose_again()
    project.edit_word("3", segments="t o f i")
    assert project.proto_forms["1"][:2] == ("d", "a")


def test_proposing_again_keeps_numbers_and_changes_nothing_by_itself(project):
    assert project.propose_again().number == 0
    numbers = {x.number: x.proposal for x in project.patterns}
    for set_id in ("1", "2", "3", "4"):
        for form_id in project.sets[set_id]:
            project.remove_word(form_id)
    project.propose_again()
    assert {x.number: x.proposal for x in project.patterns}.items() <= numbers.items()


def test_each_named_node_is_an_ancestor_with_its_own_patterns(project):
    project.set_tree("(Alpha,(Beta,Gamma)South)Anc;")
    assert project.ancestors == ["Anc", "South"]
    project.remove_word("1")
    assert "1" not in project.proto_forms and "1" in project.proto_forms_of("South")
    before, south = project.proto_forms, project.patterns_of("South")
    assert {x.number for x in south}.isdisjoint(x.number for x in project.patterns)
    edit = project.decide(next(x.number for x in south if x.proposal == ("t",)), "T")
    assert {form.ancestor for form in edit.proto_forms} == {"South"}
    assert project.proto_forms == before and is_valid(project.folder)


def test_the_ancestor_is_renamed_with_its_decisions(project):
    project.decide(pattern(project, "t", "t", "t").number, "T")
    project.edit_set("2", proto_form="p a")
    before = project.proto_forms
    project.set_options(ancestor="Old Tongue")
    assert Project.open(project.folder).proto_forms_of("Old Tongue") == before
    assert "Anc" not in project.state.family.languages and is_valid(project.folder)


def test_a_source_that_is_no_key_leaves_the_folder_valid(project):
    project.set_bibliography("@book{Smith2020, title={Words}}")
    project.edit_word("1", source="Smith2020[12]")
    assert "#source" in (project.folder / "Wordlist-metadata.json").read_text("utf-8")
    assert is_valid(project.folder)
    project.edit_word("2", source="field notes, 3 May")
    assert is_valid(project.folder)


BAD_EDITS = {
    "no pattern 99": lambda p: p.decide(99, "t"),
    "not one proto-sound": lambda p: p.decide(1, "t, d"),
    "write a proto-sound": lambda p: p.decide(1, " "),
    "no word with the ID": lambda p: p.edit_word("999", note="x"),
    "has no sound": lambda p: p.edit_word("1", segments="+", note="x"),
    "cannot be a segment": lambda p: p.edit_word("1", segments="t a ~ t u"),
    "limit": lambda p: p.edit_word("1", segments="t a " * 40),
    "no text": lambda p: p.edit_word("1", note="\ud800"),
    "no cognate set '999'": lambda p: p.move_word("1", "999"),
    "no morpheme 2": lambda p: p.move_word("1", "2", morpheme=2),
    "no language 'Delta'": lambda p: p.add_word("Delta", "new", "t a"),
    "not in set 1": lambda p: p.split_set("1", ["4"]),
    "with itself": lambda p: p.merge_sets("1", 1),
    "ID '998'": lambda p: p.new_set(["1", "998"]),
    "other sounds": lambda p: p.edit_alignment("1", {"1": "t u b i"}),
    "differ in length": lambda p: p.edit_alignment("1", {"1": "t u p i -"}),
    "nothing to split": lambda p: p.split_pattern(1, language="Beta", reflex="q"),
    "rules.txt, line 2": lambda p: p.set_rules("Beta\n*k > > x"),
    "no language descends": lambda p: p.set_tree("(Alpha,Beta)Other;"),
    "affixes.tsv, line 2": lambda p: p.set_affixes("Language_ID\tAffix\nDelta\t-ti\n"),
    "no edit to undo": lambda p: p.undo(),
}


def test_a_bad_edit_is_refused_with_its_reason_and_changes_nothing(project):
    before = files(project), project.proto_forms, project.sets
    for reason, bad_edit in BAD_EDITS.items():
        with pytest.raises(FevetError, match=reason):
            bad_edit(project)
        assert (files(project), project.proto_forms, project.sets) == before, reason
    assert not project.history.steps


def test_no_folder_with_files_becomes_a_project(project, tmp_path):
    write(tmp_path / "notes.txt", "mine")
    for folder, reason in ((project.folder, "a project already"), (tmp_path, "never replaced")):
        with pytest.raises(FevetError, match=reason):
            Project.create(FAMILY, folder, "Anc")


def test_a_tree_with_a_misspelled_language_is_reported_and_the_remedy_can_be_typed(project):
    (conflict,) = project.set_tree("(Alpha,(Beta,Gama)South)Anc;").conflicts
    assert "no place for Gamma." in conflict.message
    project.set_tree("")
    project.set_options(ancestor="Old Anc")
    with pytest.raises(FevetError, match=r"as in \(A,B\)") as refusal:
        project.set_tree("(Alpha,Beta,Gamma);")
    assert not project.set_tree("(Alpha,Beta,Gamma)" + str(refusal.value).split(")")[-1]).conflicts
