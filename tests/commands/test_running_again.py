"""With --force, every output is replaced if nobody touched it, and kept as a backup otherwise."""

import os
from pathlib import Path

import pytest
from helpers import family_cldf, family_table, family_wordlist, fill, snapshot

from fevet import FevetError
from fevet.io.saving.staging import write_file
from fevet.options import commands
from fevet.options.declaring import declared
from fevet.options.interface import Interface
from fevet.tasks.predict import predict

INSTANT = ("--preset", "instant")
#: Each command's arguments, besides the files that its options declare.
ARGUMENTS = {
    "predict": (*INSTANT, "--output", "predicted.tsv"),
    "train": INSTANT,
    "evaluate": INSTANT,
    "accept": ("--sheet", "../answers.tsv", "--output", "accepted.tsv"),
    "reconstruct": ("--ancestor", "Ur", "--output", "draft.tsv"),
    "laws": ("--ancestor", "Ur"),
}
WRITING = [
    interface
    for interface in vars(commands).values()
    if isinstance(interface, Interface) and issubclass(interface.options_class, commands.Files)
]


def every_output(interface, ending):
    """The flags that write each of a command's files, with the nth ending that it may have."""
    for name, option in declared(interface.options_class).items():
        if option.writes:
            yield f"--{name.replace('_', '-')}"
            yield f"{name}{option.writes[ending % len(option.writes)]}"


def visible(folder):
    return {name: content for name, content in snapshot(folder).items() if name.name[0] != "."}


@pytest.mark.parametrize("interface", WRITING, ids=lambda interface: interface.name)
def test_every_output_can_be_written_again(fevet, tmp_path, monkeypatch, interface):
    data, folder = family_wordlist(tmp_path / "in.tsv"), tmp_path / "outputs"
    if interface.name == "accept":
        predict(data, preset="instant", sheet=tmp_path / "answers.tsv")
        fill(tmp_path / "answers.tsv", {"4": "no such word"})
    folder.mkdir()
    monkeypatch.chdir(folder)

    def run_in_two_formats():
        """A table is a workbook in the first run, and LaTeX in the second."""
        said = ""
        for outputs in dict.fromkeys(tuple(every_output(interface, ending)) for ending in (2, 3)):
            result = fevet(
                interface.name, data, *ARGUMENTS.get(interface.name, ()), *outputs, "--force"
            )
            assert not result.status, result.err
            said += result.err
        return said

    run_in_two_formats()
    written = visible(folder)
    for path in written:
        os.utime(path, (0, 0))
    assert written and "backup" not in run_in_two_formats()
    assert visible(folder).keys() == written.keys()
    assert all(path.stat().st_mtime for path in written)

    for path, content in written.items():
        path.write_bytes(content + b"mine")
    said = run_in_two_formats()
    for path, content in written.items():
        backup = path.with_stem(f"{path.stem}.backup-1")
        assert backup.read_bytes() == content + b"mine" and backup.name in said
        assert not path.read_bytes().endswith(b"mine")
    assert len(visible(folder)) == 2 * len(written)


@pytest.mark.parametrize("make", [family_cldf, family_wordlist, family_table])
def test_force_replaces_what_nobody_touched(tmp_path, make):
    data = make(tmp_path / ("in" if make is family_cldf else "in.tsv"))
    output = tmp_path / ("out" if make is family_cldf else "out.tsv")
    files = {"output": output, "table": tmp_path / "table.tsv", "sheet": tmp_path / "sheet.csv"}
    predict(data, target="North", preset="instant", **files)
    before = visible(tmp_path)
    predict(data, target="South", preset="instant", force=True, **files)
    after = visible(tmp_path)
    assert after.keys() == before.keys()
    changed = {name.parts[0] for name in after if after[name] != before[name]}
    assert changed == {output.name, "table.tsv", "sheet.csv", "sheet.html"}


def test_no_backup_replaces_another(tmp_path):
    path = tmp_path / "notes.txt"
    for text in ("first", "second"):
        path.write_text(text)
        write_file(path, b"result", force=True)
    assert visible(tmp_path) == {
        Path("notes.txt"): b"result",
        Path("notes.backup-1.txt"): b"first",
        Path("notes.backup-2.txt"): b"second",
    }


def test_a_file_that_already_has_the_new_content_needs_no_backup(tmp_path):
    (tmp_path / "table.tsv").write_bytes(b"result")
    write_file(tmp_path / "table.tsv", b"result", force=True)
    assert len(visible(tmp_path)) == 1


@pytest.mark.parametrize("damage", [b"", b"[1]", b"\xff"])
def test_a_damaged_manifest_vouches_for_nothing(tmp_path, damage):
    write_file(tmp_path / "table.tsv", b"old", force=False)
    (tmp_path / ".fevet-outputs").write_bytes(damage)
    write_file(tmp_path / "table.tsv", b"new", force=True)
    assert (tmp_path / "table.backup-1.tsv").read_bytes() == b"old"


def test_an_output_folder_is_not_replaced_with_the_files_of_another_run(tmp_path):
    data, folder = family_cldf(tmp_path / "in"), tmp_path / "out"
    for _ in range(2):
        predict(data, preset="instant", output=folder, table=folder / "t.tsv", force=True)
    write_file(folder / "model.fevet", b"hours of training", force=False)
    with pytest.raises(FevetError, match=r"model\.fevet"):
        predict(data, preset="instant", output=folder, force=True)
