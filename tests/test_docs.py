"""The `sh` and `python` examples of the docs, run with little training."""

import logging
import re
import shlex
import shutil
from pathlib import Path

import pytest
from cldfbench.__main__ import main
from helpers import EXAMPLE, ROOT, assert_alike, fill, is_valid, pinned, tick, words_of

from fevet import Project, Reconstructor, sound_laws
from fevet.io import read
from fevet.options.presets import PRESETS
from fevet.util.quiet import quiet_lingpy


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE.parent, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(PRESETS, "default", PRESETS["quick"])


def examples(page, language):
    found = re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


def run_commands(fevet, page, blocks=slice(None)):
    """Run a page's commands, and compare what those that train nothing print with the pinned."""
    printed = []
    for line in "".join(examples(page, "sh")[blocks]).splitlines():
        _, command, *arguments = shlex.split(line)
        name = command.removeprefix("fevet.")
        untrained = {"instant", "--model", "--suggest"} | (
            {"--sheet"} if name == "evaluate" else set()
        )
        trains = name in ("predict", "train", "evaluate") and untrained.isdisjoint(arguments)
        result = fevet(name, *arguments, *["--budget", 0.1] * trains)
        assert result.status == 0, result.err
        if not trains and "--model" not in arguments:
            printed += [f"$ {line}", *result.out.splitlines()[:PINNED_LINES]]
    if printed:
        pinned(f"{Path(page).stem}{blocks.start or ''}", "\n".join(printed))
    return printed


PINNED_LINES = 60
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BY_HAND = ("edictor", "fieldwork")
WITH_COMMANDS = [p for p in PAGES if "```sh\n" in p.read_text("utf-8") and p.stem not in BY_HAND]


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_commands(fevet, page):
    printed = run_commands(fevet, page)
    for block in re.findall(r"```text\n(\|.*?)```", page.read_text("utf-8"), re.DOTALL):
        for shown in block.splitlines()[2:]:  # Each row that the page shows is printed.
            row = next(x for x in printed if x.split()[:4] == shown.split()[:4])
            assert_alike(row, shown, 0.02)


def test_edictor(fevet):
    with quiet_lingpy():
        Reconstructor(EXAMPLE).to_wordlist([]).output("tsv", filename="wordlist")
    run_commands(fevet, "docs/edictor.md")
    assert len(read(Path.cwd() / "predicted.tsv").stored) == 6 * 150 - 814


def test_fieldwork(fevet):
    run_commands(fevet, "docs/fieldwork.md", slice(2))
    tick(Path("matches.tsv"), "20")
    fill(Path("field.tsv"), {"2": "tariʔa"})
    run_commands(fevet, "docs/fieldwork.md", slice(2, None))
    words = words_of(read(Path.cwd() / "found").corpus)
    assert "Tahitian: ʔ a u v a e" in words["20"] and "Tahitian: t a r i ʔ a" in words["2"]


def test_python():
    names = {}
    with quiet_lingpy():
        exec("\n".join(examples("docs/python.md", "python")), names)
    assert "featureid" in names["lexstat"].columns


def test_cldfbench(tmp_path):
    (tmp_path / "cldfbench_polynesian.py").write_text(examples("docs/cldfbench.md", "python")[0])
    arguments = ["makecldf", "cldfbench_polynesian.py", "--glottolog", "-"]
    assert main(arguments, log=logging.getLogger("test")) == 0
    assert is_valid(tmp_path / "cldf")
    assert {language for (_, _, language), _ in read(tmp_path / "cldf").stored} == {"Tongan"}


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            text = (page.parent / target if target else page).read_text("utf-8", "replace")
            headings = re.findall(r"(?m)^#+ (.*)", text)
            anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert not anchor or anchor in anchors, anchor


def test_projects():
    exec("\n".join(examples("docs/projects.md", "python")), {})
    assert is_valid(Path("mine"))


def test_the_worked_example_gives_what_its_text_says(data, capsys):
    Path("carvalhopurus").symlink_to(data / "wordlists" / "carvalhopurus")
    names = {}
    first, *rest = examples("docs/example.md", "python")
    exec(first, names)
    project, page = names["project"], (ROOT / "docs/example.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (\d+) \| \\\*(.+?) \| (\d+) \| .+? \| (.+) \|$", page)
    found = {(str(x.number), *x.proposal, str(x.count), x.reason) for x in project.patterns}
    assert len(rows) == 3 and {(*row[:3], row[3].replace("\\", "")) for row in rows} <= found
    assert f"drafts {len(project.proto_forms)} proto-forms" in page
    assert "".join(project.proto_forms["15"]) == "torota"
    exec("\n".join(rest), names)
    assert "".join(project.proto_forms["15"]) == "tuɾuta"
    printed = capsys.readouterr().out
    assert re.search(r"-\|\n\| Apurina-29_hand-1 .* \*m o j o ", printed)
    assert "*t > tʃ / _ a, ɨ" in printed and "*ts > t " in printed


def test_the_workbook_has_what_the_tutorial_corrects():
    project = Project.create("examples/polynesian.xlsx", "project", "Proto", cognates="auto")
    spelled = [{project.words[id_]["Form"] for id_ in ids} for ids in project.sets.values()]
    left, ids = list(project.sets.items())[spelled.index({"hema", "mauiː"})]
    project.new_set([id_ for id_ in ids if project.words[id_]["Form"] == "hema"])
    assert "".join(project.proto_forms[left]) == "mauiː"  # All who are left have these sounds.
    before = sound_laws(project, "Tongan")
    smaller = min((x for x in project.patterns if x.proposal == ("l",)), key=lambda x: x.count)
    said = project.decide(smaller.follows, "l").description
    assert said.endswith(f"as *l, and with it 1 follower ({smaller.number})")
    project.decide(smaller.number, "r")
    laws = [
        {str(law): law.count for law in x.laws} for x in (before, sound_laws(project, "Tongan"))
    ]
    assert laws[1] == laws[0] | {"*r > ∅": 7}
