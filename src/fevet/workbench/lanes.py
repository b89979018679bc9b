"""A lane: a worker process that does one job after another for the server."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from fevet.errors import FevetError
from fevet.project.history import Edit
from fevet.workbench import worker
from fevet.workbench.snapshots import Snapshot


class Lane:
    """The process starts when it is needed. Unless it `lasts`, it ends after each job."""

    def __init__(self, lasts: bool) -> None:
        self._lasts = lasts
        self._queue = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._starting, self.is_closed = threading.Lock(), False
        #: What the process has been sent: a snapshot, and so many steps of the history.
        self._snapshot: Snapshot | None = None
        self._step_count = 0
        #: What the running job is doing, how much of that is done, and how much there is.
        self.progress: tuple[str, int, int] | None = None

    def submit(
        self,
        snapshot: Snapshot,
        steps: Sequence[Edit],
        function: Callable[..., Any],
        *arguments: Any,
    ) -> Future[Any]:
        """Call a function with the project as it is after `steps`, which is its whole history."""
        return self._queue.submit(self._run, snapshot, steps, function, arguments)

    def _started(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self.is_closed:
                raise OSError("The lane is closed.")
            if self._process is None or self._process.poll() is not None:
                # A group of its own keeps the terminal's Ctrl-C from it. The server ends it.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", worker.__name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    process_group=0,
                )
                self._snapshot = None
            return self._process

    def _run(
        self,
        snapshot: Snapshot,
        steps: Sequence[Edit],
        function: Callable[..., Any],
        arguments: Any,
    ) -> Any:
        try:
            process = self._started()
            assert process.stdin and process.stdout
            is_known = snapshot is self._snapshot
            new_steps = steps[self._step_count if is_known else len(snapshot.steps) :]
            job = None if is_known else snapshot, new_steps, function, arguments
            pickle.dump(pickle.dumps(job), process.stdin)
            process.stdin.flush()
            self._snapshot, self._step_count = snapshot, len(steps)
            kind, content = pickle.load(process.stdout)
            while kind == worker.PROGRESS:
                self.progress = content
                kind, content = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise FevetError(
                "The background process has stopped, perhaps for lack of memory. It is started "
                "again after the next edit."
            ) from None
        finally:
            self.progress = None
            if not self._lasts:
                self._end_process()
        if kind == worker.ERROR:
            raise FevetError(content)
        return content

    def close(self) -> None:
        """End the process at once, and drop the jobs that wait."""
        with self._starting:
            self.is_closed = True
        self._queue.shutdown(wait=False, cancel_futures=True)
        self._end_process()

    def _end_process(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError), self._process:  # This closes its pipes, and waits for it.
                pass
