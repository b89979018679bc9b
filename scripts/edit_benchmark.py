"""What an edit of a project costs, as a share of a whole `fevet.reconstruct` run on its data.

Each edit is timed with its write to disk, and with the new proto-forms read back. The run is
timed in the same process, after a first one has warmed the caches.
"""

import argparse
import logging
import random
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tabulate import tabulate

import fevet


def seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    work()
    return clock() - start


def edits(project: fevet.Project, rng: random.Random) -> dict[str, Callable[[], object]]:
    """One edit of each kind, on a set that has four or more words."""
    first, second = rng.sample([id_ for id_, words in project.sets.items() if len(words) > 3], 2)
    corrected, moved = (project.sets[set_id][-1] for set_id in (first, second))
    segments = project.words[corrected]["Segments"] + " k a"
    number = rng.choice(sorted(project.state.ancestor().tallies)[:20])
    return {
        "decide": lambda: project.decide(number, f"X{rng.randrange(1000)}"),
        "edit_word": lambda: project.edit_word(corrected, segments=segments),
        "move_word": lambda: project.move_word(moved, first),
        "edit_set": lambda: project.edit_set(second, proto_form="t a p u"),
        "undo": project.undo,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ancestor", required=True)
    parser.add_argument("--without", nargs="*", default=[])
    parser.add_argument("--turns", type=int, default=15)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy computer")
    args = parser.parse_args()
    logging.getLogger("fevet").setLevel(logging.ERROR)
    clock = time.process_time if args.cpu else time.perf_counter

    def run() -> object:
        return fevet.reconstruct(args.data, args.ancestor, without=args.without)

    run()
    whole = median(seconds(run, clock) for _ in range(3))
    timings: dict[str, list[float]] = {}
    with TemporaryDirectory() as scratch:
        folder, rng = Path(scratch, "project"), random.Random(0)
        with fevet.Project.create(
            args.data, folder, args.ancestor, without=args.without
        ) as project:
            for _ in range(args.turns):
                for name, edit in edits(project, rng).items():
                    took = seconds(edit, clock) + seconds(lambda: project.proto_forms, clock)
                    timings.setdefault(name, []).append(took)
    rows = [
        (
            name,
            round(1000 * median(times)),
            round(1000 * max(times)),
            f"1/{whole / median(times):.0f}",
        )
        for name, times in timings.items()
    ]
    print(f"A whole run takes {whole:.2f} s.")
    print(tabulate(rows, ("Edit", "Median, ms", "Slowest, ms", "Share of a run"), "pipe"))


if __name__ == "__main__":
    main()
