"""The process in which slow results are computed, on a copy of the server's project.

It reads pickled jobs from stdin, and writes pickled replies to stdout. It exits as soon as stdin
ends, so it never outlives the server, even one that is killed.
"""

import gc
import logging
import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from fevet.errors import FevetError
from fevet.util.progress import listeners

#: The kinds of reply. A job gets any number of the first, and then one of the others.
PROGRESS, VALUE, ERROR = "progress", "value", "error"


def _read_jobs(stream: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    """Jobs come as bytes, so that this thread imports nothing, and is always free to exit."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(stream))
    os._exit(0)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(19)  # On a laptop with few cores, the next edit must not wait for this work.
    replies, jobs = os.fdopen(os.dup(sys.stdout.fileno()), "wb"), SimpleQueue[bytes]()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A stray print must not spoil a reply.
    threading.Thread(target=_read_jobs, args=(sys.stdin.buffer, jobs), daemon=True).start()

    def reply(kind: str, content: Any) -> None:
        replies.write(pickle.dumps((kind, content)))
        replies.flush()

    logging.getLogger("fevet").addHandler(logging.NullHandler())
    listeners.append(lambda *progress: reply(PROGRESS, progress))
    gc.set_threshold(100_000)  # As in a command: the work makes many objects, and few cycles.
    project: Any = None
    while True:
        snapshot, steps, function, arguments = pickle.loads(jobs.get())
        project = snapshot.project() if snapshot else project
        project.follow(steps)  # If this fails, the copy is wrong, and the process must end.
        try:
            reply(VALUE, function(project, *arguments))
        except (FevetError, OSError) as error:
            reply(ERROR, str(error))
        except Exception as error:
            traceback.print_exc()
            reply(ERROR, f"fevet failed here ({error!r}). The terminal has the details.")


if __name__ == "__main__":
    main()
