"""What a release promises: its files keep opening, and its names and flags keep working.

Never rewrite the fixtures. A new format version gets a folder beside `v1`.
"""

import argparse
import dataclasses
import inspect
import json
import os
import shutil
import subprocess
import sys
from importlib import import_module

import pytest
from helpers import EXAMPLE, FAST, FIXTURES, is_valid, pinned, rows_of
from safetensors import safe_open
from safetensors.numpy import load_file

import fevet as package
from fevet.comparison.evidence import Correspondence, Evidence
from fevet.corpus.predictions import Alternative
from fevet.io import read
from fevet.laws.daughters import Case, Derivation, Law
from fevet.models.storage import load_model, save_model
from fevet.phonology.notation import to_word
from fevet.tasks.accept.result import Accepted, Decision
from fevet.tasks.audit.result import Audit, Suspect
from fevet.tasks.evaluate.metrics import Scores
from fevet.tasks.evaluate.result import Evaluation
from fevet.tasks.find.result import Match, Matches
from fevet.tasks.laws import SoundLaws
from fevet.tasks.predict.suggest import Suggestion

V1, V4 = FIXTURES / "v1", FIXTURES / "v4"


def test_a_version_1_model_keeps_its_content_and_predicts_through_the_decoder(fevet, tmp_path):
    with safe_open(V1 / "model.fevet", "np") as file:
        stored = json.loads(file.metadata()["fevet"])
    weights = load_file(V1 / "model.fevet")
    save_model(load_model(V1 / "model.fevet"), tmp_path / "again")
    for model in map(load_model, (V1 / "model.fevet", tmp_path / "again")):
        assert model.decoder and model.record == stored["record"]
        assert {f"network0/{k}": v.tolist() for k, v in model.networks[0].items()} == {
            k: v.tolist() for k, v in weights.items() if k.startswith("network0/")
        }
        assert [
            [s.id, s.scope, [[f.language, " ".join(f.sounds)] for f in s.forms]]
            for s in model.corpora[0].sets
        ] == stored["datasets"][0]["sets"]
    table = tmp_path / "now.tsv"
    assert not fevet("predict", V1 / "cldf", "--model", V1 / "model.fevet", "--table", table).status
    now, then = rows_of(table, "\t"), rows_of(V1 / "predictions.tsv", "\t")
    assert [row["Segments"] for row in now] == [row["Segments"] for row in then]


@pytest.mark.parametrize("name", ["cldf", "wordlist.tsv", "table.tsv"])
def test_version_1_predictions_stay_apart_from_attested_words(name):
    source = read(V1 / name)
    assert [(key[0], key[2], word) for key, word in source.stored] == [
        (row["Cognateset_ID"], row["Language_ID"], to_word(row["Segments"].split()))
        for row in rows_of(V1 / "predictions.tsv", "\t")
    ]
    assert sum(len(cognates.forms) for cognates in source.corpus.sets) == 12 * 4 - 3


def test_a_version_1_sheet_is_scored(fevet):
    result = fevet("evaluate", "--sheet", V1 / "sheet.tsv")
    assert not result.status
    assert "no such word" in result.out.lower()


def test_version_3_files_keep_their_meaning():
    """The draft, the decisions, the affixes, the ordered rules, the audit and the sheet."""
    folder = FIXTURES / "v3"
    data, options = folder / "draft.tsv", {"ancestor": "Proto", "affixes": folder / "affixes.tsv"}
    assert len(read(data).stored) == 30 and not read(data).edited
    draft = package.reconstruct(data, decisions=folder / "decisions.tsv", **options)
    assert not draft.warnings and "S" in {sound for p in draft for sound in p.segments}
    laws = package.sound_laws(folder / "words.tsv", rules=folder / "rules.txt")
    assert {d.status for d in laws.derivations if d.attested} == {"regular"}
    assert (
        "without 1 that"
        in package.audit(folder / "words.tsv", checked=folder / "audit.tsv").summary
    )
    assert package.evaluate(sheet=folder / "sheet.tsv").scores.Exact == 1


def contents(project):
    """What a linguist sees of a project, in the shape of the JSON files in `v4`."""
    return {
        "proto_forms": {
            ancestor: {
                id_: " ".join(form) for id_, form in project.proto_forms_of(ancestor).items()
            }
            for ancestor in project.ancestors
        },
        "words": {id_: word["Segments"] for id_, word in project.words.items()},
        "alignments": {
            id_: [" ".join(row) for _, row in project.alignment(id_)] for id_ in project.sets
        },
        "decisions": {
            str(pattern.number): [pattern.decision and " ".join(pattern.decision), pattern.note]
            for pattern in project.patterns
            if pattern.decision is not None or pattern.note
        },
    }


@pytest.fixture
def stored_project(tmp_path):
    """A project whose history has every kind of edit, and ends with one that is undone."""
    return package.Project.open(shutil.copytree(V4 / "project", tmp_path / "project"))


def test_a_version_4_project_opens_whole_and_its_history_can_be_replayed(stored_project):
    project = stored_project
    start, end = (json.loads((V4 / f"{x}.json").read_text("utf-8")) for x in ("start", "end"))
    assert contents(project) == end and is_valid(project.folder)
    assert "Z" in "".join(sound for x in project.redo().proto_forms for sound in x.after)
    edits = len(project.history.done)
    for _ in range(edits):
        project.undo()
    assert contents(project) == start
    for _ in range(edits - 1):
        project.redo()
    assert contents(project) == end


def test_a_version_4_project_keeps_its_texts_marks_and_sources(stored_project, tmp_path):
    project = stored_project
    assert len(read(project.folder).stored) == 5  # Six were predicted, and one was confirmed.
    project.write_dictionary(tmp_path / "dictionary.html")
    dictionary = (tmp_path / "dictionary.html").read_text("utf-8")
    for text in (
        "A made-up dictionary",
        "The words are model-written.",
        "From the handbook",
        "The vowel is uncertain",
        "By analogy",
        "A made-up survey",
    ):
        assert text.lower() in dictionary.lower()
    assert "*ɛ > i" in project.rules and list(project.profiles) == ["Coast"]
    # An edition and an export that the project has read before are still known to it.
    for name in ("6/words.tsv", "7/edictor.tsv"):
        assert not project.add(V4 / "project" / "source" / name).number


def test_a_version_4_project_of_rhymes_keeps_its_units_and_its_decision(tmp_path):
    project = package.Project.open(shutil.copytree(V4 / "rhymes", tmp_path / "rhymes"))
    (decided,) = (pattern for pattern in project.patterns if pattern.decision)
    assert (decided.part, decided.reflexes["North"]) == ("rhyme", [("aŋ", 3)])
    project.add_word("North", "c8", "k l a ŋ ⁵⁵", "8")
    assert project.proto_forms["8"][2:4] == ("o", "ŋ")


#: Classes of which only these names are public.
DOCUMENTED = {
    Correspondence: "language sound context count total supporting contradicting",
    SoundLaws: "laws splits derivations",
    Law: "language count total examples exceptions broken",
    Case: "derivation found",
    Derivation: "cognateset_id language source expected attested status",
}
#: The methods of a project that only fevet's own modules call.
INTERNAL = {"all_proto_forms", "apply", "check", "draft", "lock", "prepare", "settle"}


def parameters(name, function):
    for i, p in enumerate(inspect.signature(function).parameters.values()):
        place = i if p.kind is p.POSITIONAL_OR_KEYWORD else p.kind.name.lower()
        default = "" if p.default is p.empty else f"={p.default!r}"
        if p.name != "self":
            yield f"{name} {place} {p.name}{default}"


def interface():
    """A line for each public name, parameter, field, flag and choice."""
    for name in package.__all__:
        thing = getattr(package, name)
        yield name
        if inspect.isfunction(thing):
            yield from parameters(name, thing)
    for kind in (
        package.Reconstructor,
        package.FeatureScorer,
        package.Project,
        Evaluation,
        Audit,
        SoundLaws,
        Matches,
        Accepted,
    ):
        for name, method in inspect.getmembers(kind, inspect.isroutine):
            if (
                inspect.isfunction(getattr(method, "__func__", method))
                and getattr(method, "__module__", "").startswith("fevet")
                and not (kind is package.Project and name in INTERNAL)
                and (name[0] != "_" or (name == "__init__" and kind.__name__ in package.__all__))
            ):
                yield f"{kind.__name__}.{name}"
                yield from parameters(f"{kind.__name__}.{name}", method)
    for kind in (Evaluation, Scores):
        yield from (f"{kind.__name__}.{name}" for name in vars(kind) if name[0] != "_")
    for kind in (
        package.Prediction,
        Alternative,
        Evidence,
        Suspect,
        Suggestion,
        Match,
        Decision,
    ):
        names = {*vars(kind), *(f.name for f in dataclasses.fields(kind))} - {"query"}
        yield from (f"{kind.__name__}.{name}" for name in sorted(names) if name[0] != "_")
    for kind, names in DOCUMENTED.items():
        has = {*dir(kind), *getattr(kind, "__annotations__", ())}
        yield from (f"{kind.__name__}.{name}" for name in names.split() if name in has)
    for command in (
        "train",
        "predict",
        "evaluate",
        "audit",
        "ask",
        "find",
        "accept",
        "laws",
        "benchmark",
        "profile",
        "reconstruct",
        "affixes",
        "open",
    ):
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"fevet.commands.{command}").register(parser)
        for action in parser._actions:
            for flag in action.option_strings:
                for choice in action.choices or [""]:
                    yield f"fevet.{command} {flag} {choice}".strip()


def test_the_public_interface_is_as_pinned():
    """A name that goes needs its upgrade step in the changelog."""
    pinned("interface", "\n".join(sorted(set(interface()))))


def test_an_ascii_locale_and_odd_paths(tmp_path):
    folder = tmp_path / "мои данные 語"
    shutil.copytree(EXAMPLE, folder / "Māori kupu")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    commands = [
        ["fevet.train", "Māori kupu", "--output", "模型", "--target", "Māori", *FAST],
        ["fevet.predict", "Māori kupu", "--model", "模型", "--target", "Māori", "--evidence"]
        + ["--output", "вы ход", "--report", "é.html", "--sheet", "ü.tsv"],
        ["fevet.evaluate", "Māori kupu", "--base", "模型", "--report", "ö.html", *FAST]
        + ["--baselines", "typical", "--output", "ß"],
    ]
    code = f"""
import sys
from cldfbench.__main__ import main
commands = {ascii([[os.fsencode(word) for word in command] for command in commands])}
decoded = [[word.decode("ascii", "surrogateescape") for word in c] for c in commands]
sys.exit(any(main(command) for command in decoded))
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=os.environ | ascii_only, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    assert "ŋ" in done.stdout.decode()
    assert is_valid(folder / "вы ход")
    assert all("Māori kupu" in (folder / f"{page}.html").read_text("utf-8") for page in "éüö")
