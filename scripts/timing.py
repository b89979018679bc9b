"""Time and memory of whole runs, as a user makes them.

python scripts/timing.py help
python scripts/timing.py words BENCHMARK
python scripts/timing.py predict DATA [--tenth sets|languages] [options of fevet.predict]
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fevet.cli.options import keep_freed_memory
from fevet.formats import read
from fevet.formats.sheets.delimited import delimited
from fevet.formats.wordlists.objects import as_rows

_WITHOUT_FEVET = "import sys; sys.modules['fevet'] = None; "
_CLDFBENCH = "import sys; from cldfbench.__main__ import main; sys.exit(main())"


def measured(arguments: Sequence[object], prelude: str = "") -> tuple[float, float]:
    """The seconds and the peak gigabytes of one cldfbench call."""
    command = [sys.executable, "-c", prelude + _CLDFBENCH, *map(str, arguments)]
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        if status:
            sys.exit(output.read().decode())
    unit = 1e9 if sys.platform == "darwin" else 1e6
    return time.perf_counter() - start, usage.ru_maxrss / unit


def time_help() -> None:
    pairs = [[measured(["-h"], code)[0] for code in ("", _WITHOUT_FEVET)] for _ in range(9)]
    with_fevet, without = map(statistics.median, zip(*pairs, strict=True))
    print(f"cldfbench -h: {with_fevet:.3f} s with fevet, {without:.3f} s without")


def time_words(benchmark: Path, budget: float) -> None:
    """The shared task's test items at 0.10, from loading each saved model to its last word."""
    from fevet.evaluation.benchmark.data import ReflexData
    from fevet.model.applied import AppliedModel
    from fevet.model.storage import load_model, save_model
    from fevet.model.training import fit
    from fevet.settings import Training

    keep_freed_memory()
    data, words, seconds = ReflexData(benchmark), 0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name in data.datasets:
            corpus, queries = data.training(name, 0.1), data.queries(name, 0.1)
            save_model(fit([corpus], training=Training(budget=budget)), Path(folder) / name)
            start = time.perf_counter()
            predictor = AppliedModel(load_model(Path(folder) / name), corpus)
            words += len(predictor.predict(queries))
            seconds += time.perf_counter() - start
    print(f"{words} words in {seconds:.1f} s: {words / seconds:.0f} a second")


def write_tenth(data: Path, of: str, keep: Sequence[str], path: Path) -> Path:
    """A wordlist with a random tenth of the sets or languages. Those in `keep` stay."""
    corpus, lots = read(data).corpus, random.Random(0)
    if of == "sets":
        corpus = replace(corpus, sets=tuple(lots.sample(corpus.sets, len(corpus.sets) // 10)))
    else:
        order = sorted(corpus.languages, key=lambda id_: (id_ not in keep, lots.random()))
        corpus = corpus.without(order[len(order) // 10 :])
    rows = ([str(n or "ID"), *map(_cell, row)] for n, row in as_rows(corpus).items())
    path.write_bytes(delimited(rows))
    return path


def _cell(value: object) -> str:
    return " ".join(value) if isinstance(value, list) else str(value)


def time_predict(data: Path, tenth: str | None, options: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, inputs = Path(name), {"whole": data}
        if tenth:
            inputs[f"a tenth of the {tenth}"] = write_tenth(data, tenth, options, folder / "in.tsv")
        for label, path in inputs.items():
            command = ["fevet.predict", path, "--output", folder / label, *options]
            seconds, memory = measured([*command, "--table", folder / "table", "--force"])
            words = len((folder / "table").read_bytes().splitlines()) - 1
            print(
                data.name, *options, f"({label}): {words} words, {seconds:.1f} s, {memory:.2f} GB"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("what", choices=("help", "words", "predict"))
    parser.add_argument("data", type=Path, nargs="?", default=Path())
    parser.add_argument("--tenth", choices=("sets", "languages"), help="also run a tenth of DATA")
    parser.add_argument("--model-budget", type=float, default=1, help="the --budget for 'words'")
    args, options = parser.parse_known_args()
    if args.what == "help":
        time_help()
    elif args.what == "words":
        time_words(args.data, args.model_budget)
    else:
        time_predict(args.data, args.tenth, options)


if __name__ == "__main__":
    main()
