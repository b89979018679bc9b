"""Large jobs on all cores, by forking as on Linux and by spawning as elsewhere."""

import multiprocessing
import os
import subprocess
import sys
import threading

import pytest
from helpers import EXAMPLE

from fevet import FevetError
from fevet.util import processes, workers


@pytest.fixture
def three_cores(monkeypatch):
    """Returns a switch that gives every job processes of one kind, or none."""

    def use(kind):
        monkeypatch.setattr(workers, "cores", lambda: 3 if kind else 1)
        for module in (workers, processes):
            monkeypatch.setattr(module, "can_fork", lambda: kind == "forked")
        monkeypatch.setattr(workers, "_MIN_SECONDS_TO_FORK", 1e-9)
        monkeypatch.setattr(workers, "_MIN_SECONDS_PER_SPAWNED", 1e-9)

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


@pytest.mark.parametrize("kind", KINDS)
def test_a_killed_worker_gives_a_message(three_cores, kind):
    three_cores(kind)
    with pytest.raises(FevetError, match="was killed"), workers.process_workers(1) as team:
        list(team.map(os._exit, [9, 9]))


@pytest.mark.parametrize("kind", KINDS)
def test_an_interrupt_stops_the_running_and_the_queued_work(three_cores, kind):
    def work(number):
        return threading.Event().wait() if number else os.getpid()

    three_cores(kind)
    with pytest.raises(KeyboardInterrupt), workers.process_workers(1) as team:
        results = team.map(work, range(20))
        worker = next(results)
        raise KeyboardInterrupt
    assert worker not in [child.pid for child in multiprocessing.active_children()]


def script_of(tmp_path, text):
    (path := tmp_path / "script.py").write_text(f"from fevet.util.processes import *\n{text}")
    return [sys.executable, path]


@pytest.mark.parametrize("kind", KINDS)
def test_workers_end_with_a_terminated_parent(tmp_path, kind):
    script = f"""
def work(_):
    os.write(1, b"working\\n")
    threading.Event().wait(100)
list(map_in_processes(2, work, range(4), may_fork={kind == "forked"}))"""
    parent = subprocess.Popen(script_of(tmp_path, script), stdout=subprocess.PIPE, bufsize=0)
    assert parent.stdout.readline() == parent.stdout.readline() == b"working\n"
    parent.terminate()
    # The output ends only when every worker has closed it.
    assert parent.communicate(timeout=50)[0] == b""


def test_spawning_does_not_run_the_users_script_again(tmp_path):
    script = script_of(tmp_path, "print(*map_in_processes(2, abs, [-1, -2], may_fork=False))")
    done = subprocess.run(script, capture_output=True, text=True, timeout=100)
    assert (done.stdout, done.stderr) == ("1 2\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_only_a_process_without_other_threads_forks(tmp_path):
    script = """
from fevet.util.progress import progress
os.register_at_fork(before=lambda: print("fork", threading.active_count(), flush=True))
with progress("work", 1, "item"):
    list(map_in_processes(1, abs, [1]))
list(map_in_processes(1, abs, [1]))
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(*map_in_processes(1, abs, [-1]))"""
    done = subprocess.run(script_of(tmp_path, script), capture_output=True, text=True, timeout=100)
    assert (done.stdout, done.stderr) == ("fork 1\nfork 1\n1\n", "")
