"""`fevet.open` as a process: from a workbook to a project, through a kill, and to Ctrl-C."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from helpers import EXAMPLE

from fevet import FevetError, Project

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
CLDFBENCH = "import sys; from cldfbench.__main__ import main; sys.exit(main())"


@pytest.fixture
def launch():
    """Start the command, and give its process and the address that it prints."""
    processes = []

    def start(*arguments):
        words = [
            sys.executable,
            "-c",
            CLDFBENCH,
            "fevet.open",
            *map(str, arguments),
            "--no-browser",
        ]
        process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        return process, process.stdout.readline().strip()

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def stop(process, how):
    """Send a signal, and wait until the process and all its children are gone."""
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    children = [Path("/proc", pid, "stat") for path in lists for pid in path.read_text().split()]
    assert children
    process.send_signal(how)
    _, errors = process.communicate(timeout=60)  # Its children have the same stderr.
    for _ in range(600):
        if not any(x.exists() and x.read_text().split()[2] != "Z" for x in children):
            return errors
        time.sleep(0.1)
    pytest.fail("A worker has outlived the workbench.")


def test_from_a_workbook_through_a_kill_to_ctrl_c(launch, tabs, tmp_path):
    data = Path(shutil.copy(EXAMPLE.with_name("polynesian.xlsx"), tmp_path))
    folder = tmp_path / "polynesian-project"
    process, address = launch(data)
    tab = tabs(address)
    tab.click(".columns label:has-text('Samoan')")
    tab.click("text=Correct the spelling")
    tab.press("Enter")
    tab.click("text=Add letters")
    tab.type("k")
    tab.press("Tab")
    tab.type("q")
    tab.press("Enter")
    assert "q" in tab.texts(".segment") and "k" not in tab.texts(".segment")
    assert not folder.exists()
    tab.page.fill("[name=ancestor]", "Proto-Mine")
    tab.press("Enter")
    tab.wait(".card :text('automatic')")
    tab.click(".card tr")
    tab.press("l")
    project = Project(folder)
    assert len(project.history.done) == 1 and "Samoan" not in project.state.family.languages
    assert any("k" in word["Form"] and "q" in word["Segments"] for word in project.words.values())
    with pytest.raises(FevetError, match="edited by the workbench at"):
        project.undo()

    stop(process, signal.SIGKILL)
    tab.wait(".alarm:has-text('is gone')")
    tab.press("l")
    assert "not confirmed" in tab.text(".message") and tab.texts(".tag:text-is('loan')")

    process, new_address = launch(data, "--port", urlsplit(address).port)
    tab.wait(".alarm:has-text('started anew')")
    tab.page.close()
    tab = tabs(f"{new_address}#/history")
    assert len(tab.texts(".step")) == 1 and "loan mark" in tab.text(".step")
    tab.press("Control+z")
    assert not any("Loan" in word for word in project.words.values())
    tab.click("text=Train the Transformer")
    tab.press("Enter")
    tab.click(".training :text('Cancel')")
    assert "cancelled" in tab.text(".training") and not list(folder.glob("models/*.fevet"))
    assert "Traceback" not in stop(process, signal.SIGINT) and process.returncode == 0
