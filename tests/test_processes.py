"""Large jobs on all cores, by forking as on Linux and by spawning as elsewhere."""

import os
import subprocess
import sys

import pytest
from helpers import EXAMPLE

from fevet import FevetError
from fevet.util import workers


@pytest.fixture
def three_cores(monkeypatch):
    """Returns a switch that gives every job processes of one kind, or none."""

    def use(kind):
        monkeypatch.setattr(workers, "cores", lambda: 3 if kind else 1)
        monkeypatch.setattr(workers, "_FORKS", kind == "forked")
        monkeypatch.setattr(workers, "_TO_FORK", 1e-9)
        monkeypatch.setattr(workers, "_TO_SPAWN", 1e-9)

    return use


KINDS = ["forked", "spawned"] if sys.platform == "linux" else ["spawned"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "command", [("laws",), ("find", "--target", "Maori"), ("audit", "--target", "Maori", "Tongan")]
)
def test_processes_give_what_one_gives(fevet, three_cores, kind, command):
    three_cores(None)
    alone = fevet(command[0], EXAMPLE, *command[1:])
    three_cores(kind)
    assert alone.out and fevet(command[0], EXAMPLE, *command[1:]).out == alone.out


@pytest.mark.parametrize("kind", KINDS)
def test_the_work_is_done_elsewhere_and_its_errors_come_back(three_cores, kind):
    def work(number):
        if number:
            raise FevetError("No such set.")
        return os.getpid()

    three_cores(kind)
    with workers.process_workers(1) as team:
        results = team.map(work, [0, 1])
        assert next(results) != os.getpid()
        with pytest.raises(FevetError, match="No such set"):
            next(results)


def test_spawning_does_not_run_the_users_script_again(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from fevet.util.processes import spawned\nprint(*spawned(2, abs, [-1, -2]))")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert (done.stdout, done.stderr) == ("1 2\n", "")
