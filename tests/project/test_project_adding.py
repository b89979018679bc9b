"""Taking further wordlists and new editions into a project."""

import logging

import pytest
from helpers import is_valid, snapshot, write
from projects import FAMILY, changed, files, pattern, rows

from fevet import FevetError, Project

HEADER = "ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\tNOTE"
COLUMNS = HEADER.split("\t")


def source_rows():
    header, *lines = (line.split("\t") for line in FAMILY.read_text("utf-8").splitlines())
    return [dict.fromkeys(COLUMNS, "") | dict(zip(header, line, strict=True)) for line in lines]


def saved(path, table):
    lines = ("\t".join(str(row[name]) for name in COLUMNS) for row in table)
    path.write_text("\n".join([HEADER, *lines]) + "\n", "utf-8")
    return path


def edition(tmp_path, changes={}, added=(), shuffled=False):  # noqa: B006
    """The source with changed cells by ID, where None deletes the row."""
    table = [
        row | changes.get(row["ID"], {})
        for row in source_rows()
        if changes.get(row["ID"], {}) is not None
    ]
    table += [dict(zip(COLUMNS, row, strict=True)) for row in added]
    if shuffled:
        table.sort(key=lambda row: (row["DOCULECT"], row["TOKENS"]))
        table = [
            row | {"ID": n, "COGID": 1000 - int(row["COGID"])} for n, row in enumerate(table, 1)
        ]
    return saved(tmp_path / "second.tsv", table)


def delta(tmp_path, set_id=int):
    """A new language, which has Gamma's words with b for f."""
    gamma = [row for row in source_rows() if row["DOCULECT"] == "Gamma"]
    table = [
        row
        | {
            "ID": n,
            "DOCULECT": "Delta",
            "TOKENS": row["TOKENS"].replace("f", "b"),
            "COGID": set_id(row["COGID"]),
        }
        for n, row in enumerate(gamma, 1)
    ]
    return saved(tmp_path / "delta.tsv", table)


def languages(project, set_id):
    return [project.words[id_]["Language_ID"] for id_ in project.sets[set_id]]


@pytest.mark.parametrize("shuffled", [False, True])
def test_the_same_words_change_nothing_and_take_back_no_edit(project, tmp_path, shuffled):
    project.edit_word("1", "t o p i")
    project.remove_word("5")
    project.move_word("9", "1")
    path, before = edition(tmp_path, shuffled=shuffled), snapshot(project.folder)
    edit = project.add(path)
    assert (edit.number, edit.conflicts) == (0, [])
    assert snapshot(project.folder) == before


@pytest.mark.parametrize("shuffled", [False, True])
def test_what_only_the_source_changed_is_taken_over(project, tmp_path, shuffled):
    project.edit_word("2", note="Mine")
    before, forms = files(project), project.proto_forms
    changes = {"2": {"TOKENS": "t u f u"}, "4": {"NOTE": "Theirs"}, "9": {"COGID": "1"}, "12": None}
    changes["13"] = {"CONCEPT": "another gloss"}
    path = edition(
        tmp_path,
        changes,
        [(900, "Alpha", "new", "m a p a", 500, ""), (901, "Beta", "new", "m a f a", 500, "")],
        shuffled,
    )
    edit = project.add(path)
    assert edit.conflicts == []
    assert (project.words["2"]["Segments"], project.words["2"]["Comment"]) == ("t u f u", "Mine")
    assert project.words["4"]["Comment"] == "Theirs"
    assert project.words["13"]["Parameter_ID"] == "another gloss"
    assert "9" in project.sets["1"] and "12" not in project.words
    assert len(edit.added("forms.csv")) == 2 and rows(project, "500") == ["m a p a", "m a f a"]
    assert changed(forms, project.proto_forms) <= {"1", "3", "4", "500"}
    assert (project.folder / "source/2/second.tsv").read_bytes() == path.read_bytes()
    assert is_valid(project.folder) and project.add(path).number == 0
    project.undo()
    assert files(project) == before
    assert project.add(path).description == edit.description


def test_where_both_changed_the_linguists_stays(project, tmp_path, caplog):
    project.edit_word("1", "t o p i")
    project.move_word("6", "3")
    project.remove_word("10")
    project.edit_word("14", note="Heard it myself")
    changes = {"1": {"TOKENS": "t u p e"}, "6": {"COGID": "4"}, "10": {"NOTE": "x"}, "14": None}
    with caplog.at_level(logging.WARNING, "fevet"):
        edit = project.add(edition(tmp_path, changes))
    assert sorted(conflict.form_id for conflict in edit.conflicts) == ["1", "10", "14", "6"]
    assert project.words["1"]["Segments"] == "t o p i" and "6" in project.sets["3"]
    assert "10" not in project.words and "14" in project.words
    assert "the file has 't u p e'. The project keeps 't o p i'" in caplog.text
    assert Project.open(project.folder).history.done[-1].conflicts == edit.conflicts


def test_a_new_word_follows_a_merged_set_and_avoids_the_linguists_new_one(project, tmp_path):
    project.merge_sets("1", "2")
    (mine,) = project.split_set("3", ["9"]).added("cognatesets.csv")
    added = [(900, "Beta", "x", "l a l a", 2, ""), (901, "Beta", "y", "w o w o", mine, "")]
    project.add(edition(tmp_path, added=added))
    assert "900" in project.sets["1"] and project.sets[mine] == ["9"]


def test_a_new_language_joins_its_sets_and_keeps_the_decisions(project, tmp_path):
    project.decide(pattern(project, "p", "f", "f").number, "B")
    forms, numbers = project.proto_forms, {x.number for x in project.patterns}
    edit = project.add(delta(tmp_path))
    assert languages(project, "1") == ["Alpha", "Beta", "Gamma", "Delta"] and not edit.conflicts
    assert project.words["1"]["Language_ID"] == "Alpha"
    assert project.proto_forms == forms and {x.number for x in project.patterns} == numbers
    assert is_valid(project.folder) and project.add(delta(tmp_path)).number == 0
    assert project.add(FAMILY).number == 0


def test_a_further_files_own_set_ids_join_nothing(project, tmp_path):
    before, path = project.sets, delta(tmp_path, lambda id_: int(id_) + 1)
    (conflict,) = project.add(path).conflicts
    assert "same_sets=True" in conflict.message
    assert {id_: project.sets[id_] for id_ in before} == before
    project.undo()
    project.add(path, same_sets=True)
    assert "Delta" in languages(project, "2")


def test_a_further_file_corrects_no_word_of_another_source(project, tmp_path):
    table = [row | {"COGID": "77", "NOTE": "More"} for row in source_rows()[:2]]
    table.append(table[0] | {"ID": "8", "TOKENS": "t u p i l a"})
    project.edit_word("2", note="Mine")
    edit = project.add(saved(tmp_path / "more.tsv", table))
    assert [project.words[id_]["Comment"] for id_ in "12"] == ["More", "Mine"]
    assert project.sets["1"] == ["1", "2", "3", "8-2"]
    assert [conflict.form_id for conflict in edit.conflicts] == ["2"]


def test_an_excerpt_deletes_nothing_unless_it_is_said_to_be_whole(project, tmp_path):
    table, count = source_rows(), len(project.words)
    path = saved(tmp_path / "part.tsv", table[: count * 2 // 3])
    assert "excerpt" in project.add(path).conflicts[0].message and len(project.words) == count
    project.add(path, edition=True)
    assert len(project.words) == count * 2 // 3


def test_the_sources_alignment_yields_only_to_the_linguists(tmp_path):
    def aligned(*cells):
        lines = [
            f"{n}|{'AB'[n % 2]}|c{(n + 1) // 2}|{row.replace('-', '')}|{(n + 1) // 2}|{row}"
            for n, row in enumerate(cells, 1)
        ]
        path = tmp_path / "aligned.tsv"
        text = "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID|ALIGNMENT", *lines])
        path.write_text(text.replace("|", "\t"), "utf-8")
        return path

    project = Project.create(aligned("t a t a", "t a - -", "k u k u", "k u - -"), tmp_path / "p")
    project.edit_alignment("2", {"4": "k - - u"})
    edit = project.add(aligned("t a t a", "- - t a", "k u k u", "- - k u"))
    assert (rows(project, "1")[1], rows(project, "2")[1]) == ("- - t a", "k - - u")
    assert [conflict.cognateset_id for conflict in edit.conflicts] == ["2"]


def test_bad_input_changes_nothing(project, tmp_path):
    path = saved(tmp_path / "bad.tsv", [source_rows()[0]] * 2)
    before = snapshot(project.folder)
    with pytest.raises(FevetError, match="the ID 1 is also on line"):
        project.add(path)
    with pytest.raises(FevetError, match="Did you mean worksheet"):
        project.add(FAMILY, workshet="Words")
    with pytest.raises(FevetError, match="^The profile is no orthography profile"):
        project.set_profile("a\tb\nc\td\n")
    assert snapshot(project.folder) == before


SPELLED = """ID,DOCULECT,CONCEPT,FORM,COGID,COGID2
1,A,ear,ngata,1,1\n2,B,ear,ngaka,1,1\n3,A,eye,tangi,2,2\n4,B,eye,kangi,2,2
5,A,sky,langi,3,3\n6,B,sky,rangi,3,2\n"""
PROFILE = "Grapheme\tIPA\nng\tŋ\n"


def spelled(tmp_path, **options):
    path = tmp_path / "spelled.csv"
    path.write_text(SPELLED, "utf-8")
    project = Project.create(path, tmp_path / "p", **options)
    path.unlink()
    return project


def test_a_profile_reads_the_stored_source_again(tmp_path):
    project = spelled(tmp_path)
    project.edit_word("3", "t a n i")
    edit = project.set_profile(PROFILE, "A")
    assert [project.words[id_]["Segments"] for id_ in "13"] == ["ŋ a t a", "t a n i"]
    assert "ŋ" not in project.words["2"]["Segments"]
    assert [conflict.form_id for conflict in edit.conflicts] == ["3"]
    assert project.profiles["A"].read_text("utf-8") == PROFILE
    project.add({0: ["doculect", "concept", "form"], 1: ["C", "ear", "ngasa"]})
    project.set_profile(PROFILE)
    assert project.words["1-2"]["Segments"] == "ŋ a s a"
    project.undo()
    assert list(project.profiles) == ["A"]


def test_messages_name_no_temporary_file(tmp_path, caplog):
    project = spelled(tmp_path)
    with caplog.at_level(logging.INFO, "fevet"):
        project.set_profile(PROFILE, "A")
        project.set_affixes("Language_ID\tAffix\nA\t-ta\n")
    assert any(line.startswith("profile.tsv for A lacks these letters") for line in caplog.messages)
    assert "affixes.tsv declares 1 affix, and no others are sought." in caplog.messages


def test_the_options_and_the_profile_of_a_source_are_kept(tmp_path):
    profile = tmp_path / "profile.tsv"
    profile.write_text(PROFILE, "utf-8")
    project = spelled(tmp_path, cognates="COGID2", profile=profile)
    profile.unlink()
    path = tmp_path / "again.csv"
    path.write_text(SPELLED, "utf-8")
    assert project.add(path).number == 0 and project.sets["2"] == ["3", "4", "6"]
    project.set_reading(cognates="COGID")
    assert project.sets["3"] == ["5", "6"] and project.words["6"]["Segments"] == "r a ŋ i"
    assert project.add(path).number == 0


def test_a_new_language_is_said_to_lack_its_place_in_the_tree(project, tmp_path):
    project.set_tree("(Alpha,(Beta,Gamma)South)Anc;")
    forms, edit = project.proto_forms_of("South"), project.add(delta(tmp_path))
    assert "1 new language (Delta)" in edit.description
    assert "no place for Delta" in edit.conflicts[0].message
    assert project.proto_forms_of("South") == forms and "Delta" in languages(project, "1")


def workbook(path, languages):
    """The first sets of the family as a table of glosses. Delta has another word for the first."""
    words = {(x["COGID"], x["DOCULECT"]): x["TOKENS"].replace(" ", "") for x in source_rows()}
    words |= {(id_, "Delta"): word for (id_, name), word in words.items() if name == "Alpha"}
    words["1", "Delta"] = "ŋolowel"
    lines = ([f"gloss {i}", *(words.get((str(i), x), "") for x in languages)] for i in range(1, 31))
    return write(path, "\n".join(map("|".join, [["Gloss", *languages], *lines])))


@pytest.mark.parametrize("added", [["Gamma", "Delta"], ["Delta"]])
def test_a_further_bare_table_joins_the_automatic_sets(tmp_path, added):
    first = workbook(tmp_path / "first.tsv", ["Alpha", "Beta"])
    project = Project.create(first, tmp_path / "p", "Anc", cognates="auto")

    def sets():
        members = project.state["cognates.csv"].values()
        words = ((project.words[x["Form_ID"]], x["Cognateset_ID"]) for x in members)
        return {(word["Language_ID"], word["Parameter_ID"]): id_ for word, id_ in words}

    before, further = sets(), workbook(tmp_path / "further.tsv", added)
    project.add(further)
    after = sets()
    assert before.items() <= after.items() and is_valid(project.folder)
    same = [after["Delta", f"gloss {i}"] == after["Alpha", f"gloss {i}"] for i in range(1, 31)]
    assert same == [False] + [True] * 29
    assert project.add(further).number == 0


def test_rows_that_are_read_as_sets_are_reported(project, tmp_path):
    edit = project.add(workbook(tmp_path / "further.tsv", ["Delta", "Gamma"]))
    assert "Each row of further.tsv was read as one" in edit.conflicts[0].message
