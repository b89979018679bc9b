import copy
import subprocess
import sys

import pycldf
import pytest
from helpers import family_cldf, family_table, family_wordlist, is_valid, write
from sklearn.svm import SVC

from fevet import FevetError, Reconstructor
from fevet.util.quiet import import_lingpy

lingpy = import_lingpy()


def lingrex_script(cls, path):
    reconstructor = cls(str(path), "Proto", ref="cogid", fuzzy=False)
    fitted = reconstructor.fit(clf=SVC(kernel="linear"), onehot=True)
    sets = list(reconstructor.iter_sequences())
    words = [reconstructor.predict(seqs[:-1], languages[:-1]) for _, seqs, languages in sets[:5]]
    rows = [["m", "a", "l", "u"], ["m", "a", "l", "-"]]
    columns = reconstructor.predict(rows, ["North", "South"], desegment=False)
    return fitted, reconstructor.target, reconstructor.languages, sets, words, len(columns)


def test_one_script_runs_with_both_classes(tmp_path):
    from lingrex.reconstruct import PatternReconstructor

    path = family_wordlist(tmp_path / "w.tsv")
    assert lingrex_script(Reconstructor, path) == lingrex_script(PatternReconstructor, path)


def test_partial_cognates_give_the_sequences_that_lingrex_gives(tmp_path):
    from lingrex.reconstruct import PatternReconstructor

    path = write(
        tmp_path / "w.tsv",
        """
        ID|DOCULECT|CONCEPT|FORM|TOKENS|COGIDS
        1|P|hand|x|t a + m á/a n|1 2
        2|b|hand|x|m o n + k i|2 3
        3|A|hand|x|d a|1
    """,
    )
    ours, theirs = (cls(str(path), "P") for cls in (Reconstructor, PatternReconstructor))
    assert list(ours.iter_sequences()) == list(theirs.iter_sequences())
    assert ours.languages == theirs.languages


def test_every_kind_of_input_gives_the_same_gaps(tmp_path, saved):
    path, folder = family_wordlist(tmp_path / "w.tsv"), family_cldf(tmp_path / "cldf")
    wordlist = lingpy.Wordlist(str(path))
    rows = {0: wordlist.columns, **{i: wordlist[i] for i in wordlist}}
    inputs = [
        path,
        str(path),
        wordlist,
        rows,
        folder,
        next(pycldf.iter_datasets(folder)),
        family_table(tmp_path / "t"),
    ]
    results = []
    for data in inputs:
        reconstructor = Reconstructor.load(saved, data)
        gaps, new = reconstructor.predict_gaps(), reconstructor.to_wordlist()
        predicted = [i for i in new if new[i, "prediction_method"]]
        assert len(new) == len(wordlist) + len(predicted)
        for i, p in zip(predicted, gaps, strict=True):
            assert (new[i, "doculect"], tuple(new[i, "tokens"])) == (p.language, p.segments)
            assert sum(map(bool, new.get_etymdict("cogid")[new[i, "cogid"]])) == 4
        results.append([(p.cognateset_id, p.language, p.segments) for p in gaps])
    assert len(results[0]) == 10 and all(result == results[0] for result in results)


def test_the_callers_wordlist_is_never_changed(tmp_path):
    wordlist = lingpy.Wordlist(str(family_wordlist(tmp_path / "w.tsv")))
    before = copy.deepcopy((wordlist.columns, [list(map(str, wordlist[i])) for i in wordlist]))
    reconstructor = Reconstructor(wordlist, "North", preset="quick", budget=0.1, device="cpu")
    reconstructor.fit()
    new = reconstructor.to_wordlist()
    assert new[1][: len(wordlist.columns)] == wordlist[1]
    new[1, "tokens"][0] = "x"
    assert (wordlist.columns, [list(map(str, wordlist[i])) for i in wordlist]) == before


def test_any_target_with_alternatives_and_evidence(saved):
    reconstructor = Reconstructor.load(saved)
    words, languages = ["m a k i", "Ø Ø Ø Ø", "m a k i"], ["Proto", "South", "East"]
    plain = reconstructor.predict(["m a k i", "m a g i", "Ø Ø Ø Ø"], languages, target="North")
    assert plain == ["m", "a", "tʃ", "i"]
    assert reconstructor.predict(
        ["m a - g a", "m a - k a"], ["South", "East"], desegment=False, target="North"
    ) == ["m", "a", "-", "k", "a"]
    prediction = reconstructor.predict_word(words, languages, "South")
    assert prediction.segments == tuple("magi")
    open_question = reconstructor.predict_word(["m i l i"], ["East"], "South")
    assert "".join(open_question.alternatives[0].segments) in ("mili", "meli", "mile", "mele")
    assert open_question.probability < prediction.probability
    assert [c.sound for c in reconstructor.evidence(prediction)[2].witnesses] == ["k"]


def test_model_files_and_output_are_those_of_the_commands(fevet, tmp_path):
    folder = family_cldf(tmp_path / "in")
    reconstructor = Reconstructor(folder, preset="quick", budget=0.1, seed=3)
    reconstructor.fit()
    reconstructor.save(tmp_path / "ours")
    reconstructor.write(tmp_path / "a")
    fevet(
        "train",
        folder,
        "--output",
        tmp_path / "theirs",
        "--preset",
        "quick",
        "--budget",
        0.1,
        "--seed",
        3,
    )
    fevet("predict", folder, "--model", tmp_path / "ours", "--output", tmp_path / "b")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
    assert (tmp_path / "a" / "forms.csv").read_bytes() == (
        tmp_path / "b" / "forms.csv"
    ).read_bytes()
    assert is_valid(tmp_path / "a")


def test_mistakes_are_explained(tmp_path):
    path = family_wordlist(tmp_path / "w.tsv")
    with pytest.raises(FevetError, match="Did you mean North"):
        Reconstructor(path, "north")
    with pytest.raises(TypeError, match="Did you mean preset"):
        Reconstructor(path, presets="quick")
    with pytest.raises(FevetError, match="fit"):
        Reconstructor(path, "North").predict([["t", "a"]], ["East"])


def test_lingpys_first_import_is_silent_and_leaves_logging_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path = write(tmp_path / "w.tsv", "ID|DOCULECT|CONCEPT|IPA|COGID\n1|A|c|ta|1\n2|B|c|da|1")
    code = """
import logging, sys
from fevet import Reconstructor
def state():
    return logging.root.level, logging.root.handlers[:], logging.root.manager.disable
before = state()
Reconstructor(sys.argv[1]).to_wordlist([])
print(before == state(), "lingpy" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("True True\n", "")


def test_a_set_without_a_witness_is_not_offered_for_prediction(tmp_path):
    path = family_wordlist(tmp_path / "w.tsv")
    header, *rows = path.read_text("utf-8").splitlines(keepends=True)
    path.write_text("".join([header, "999\tProto\tc0\tpa\tp a\t999\t\n", *rows]), "utf-8")
    reconstructor = Reconstructor(path, "Proto", ref="cogid", fuzzy=False, preset="instant")
    reconstructor.fit()
    cogid, words, languages = next(reconstructor.iter_sequences())
    assert cogid == 1 and reconstructor.predict(words[:-1], languages[:-1]) == words[-1]
