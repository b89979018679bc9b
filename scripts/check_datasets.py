"""Check what must always hold on CLDF datasets, EDICTOR wordlists and wide tables.

    python scripts/check_datasets.py DATA [DATA ...] [--checks NAME ...] [--words N]

The checks are those of the package `invariants`. Each line gives the number of failures among the
things that one check looked at, and the first few. Any failure makes the exit status 1.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from invariants import CHECKS, Dataset, Runs, outcome
from invariants.runs import Refused

FAILURES_SHOWN = 3


def passes(path: Path, checks: Sequence[str], most_words: int | None, folder: Path) -> bool:
    dataset = Dataset(path)
    if most_words and len(dataset.words) > most_words:
        dataset = dataset.sample(folder / path.name, most_words)
    runs, passed = Runs(dataset, folder), True
    for name in checks:
        try:
            checked, failures = outcome(name, runs)
            result = " | ".join([f"{len(failures)} of {checked} fail", *failures[:FAILURES_SHOWN]])
        except Refused as message:
            failures, result = [str(message)], f"refused by {message}"
        except Exception as error:
            failures, result = [repr(error)], f"crashed with {error!r}"
        passed &= not failures
        print(path.name, len(dataset.words), name, result, sep="\t", flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument(
        "--words", type=int, help="use only the first concepts, up to so many words"
    )
    args = parser.parse_args()
    print("Dataset\tWords\tCheck\tResult")
    passed = True
    for path in args.data:
        with tempfile.TemporaryDirectory() as folder:
            passed &= passes(path, args.checks, args.words, Path(folder))
    return int(not passed)


if __name__ == "__main__":
    raise SystemExit(main())
