"""Time and memory of whole runs, as a user makes them.

python scripts/timing.py help
python scripts/timing.py words BENCHMARK
python scripts/timing.py patterns DATA
python scripts/timing.py COMMAND DATA [--tenth sets|languages] [--against SRC] [options of COMMAND]

SRC is another version's src/ folder. Write {out} in the options for a temporary folder. For accept,
the options are those of the predict that makes its sheet, on which every row gets an answer.
ONEDNN_MAX_CPU_ISA=AVX2 in the environment turns bfloat16 off.
"""

import argparse
import compileall
import csv
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from audit_benchmark import lingrex_patterns

import fevet
from fevet.cli.running import keep_freed_memory
from fevet.io import read
from fevet.io.tables.delimited import delimited
from fevet.io.wordlists.objects import as_rows
from fevet.models.training import learn
from fevet.options.settings import Question, Runtime, Settings
from fevet.tasks.benchmark.data import ReflexData
from fevet.tasks.evaluate.baselines import Baseline
from fevet.tasks.evaluate.metrics import Scores, mean
from fevet.tasks.evaluate.outcomes import Outcome, by_language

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


def time_words(benchmark: Path) -> None:
    """The shared task's test items at 0.10, from each training set in memory to its last word."""
    keep_freed_memory()
    data, instant = ReflexData(benchmark), Settings.of(preset="instant").training
    for system in ("instant", "svm"):
        words, seconds, scores = 0, 0.0, list[Scores]()
        for name in data.datasets:
            corpus, queries = data.training(name, 0.1), data.queries(name, 0.1)
            start = time.perf_counter()
            if system == "svm":
                proposals = Baseline(system, corpus).propose(queries)
            else:
                proposals = learn(corpus, Question(), instant, Runtime()).predictor.propose(queries)
            seconds += time.perf_counter() - start
            words, answers = words + len(queries), data.answers(name, 0.1)
            scores += by_language(
                [
                    Outcome(q.cognates.id, q.language, p.word, answers[q.cognates.id, q.language])
                    for q, p in zip(queries, proposals, strict=True)
                ]
            ).values()
        rate, ned = words / seconds, mean(scores)[1]
        print(f"{system}: {words} words in {seconds:.1f} s, {rate:.0f} a second, NED {ned:.3f}")


def time_patterns(data: Path) -> None:
    """From the daughters' words in memory: a whole draft, beside LingRex's patterns alone."""
    corpus = read(data).corpus
    corpus = corpus.without(corpus.reconstructions)
    corpus, start = replace(corpus, sets=corpus.informative), time.perf_counter()
    fevet.reconstruct(as_rows(corpus), ancestor="Ancestor", cognate_scope="global")
    middle = time.perf_counter()
    lingrex_patterns(corpus)
    print(f"reconstruct: {middle - start:.1f} s; LingRex: {time.perf_counter() - middle:.1f} s")


def write_tenth(data: Path, of: str, keep: Sequence[str], path: Path) -> Path:
    """A wordlist with a random tenth of the sets or languages. Those in `keep` stay."""
    corpus, rng = read(data).corpus, random.Random(0)
    if of == "sets":
        corpus = replace(corpus, sets=tuple(rng.sample(corpus.sets, len(corpus.sets) // 10)))
    else:
        order = sorted(corpus.languages, key=lambda id_: (id_ not in keep, rng.random()))
        corpus = corpus.without(order[len(order) // 10 :])
    rows = ([str(n or "ID"), *map(_cell, row)] for n, row in as_rows(corpus).items())
    path.write_bytes(delimited(rows))
    return path


def _cell(value: object) -> str:
    return " ".join(value) if isinstance(value, list) else str(value)


def answered_sheet(data: Path, options: Sequence[str], path: Path) -> Path:
    """Each answer is its prediction with the last sound twice, so that it has to be weighed."""
    measured(["fevet.predict", data, *options, "--preset", "instant", "--sheet", path])
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines(), delimiter="\t"))
    for row in rows:
        sounds = row["Prediction"].lstrip("*").split()
        row["Answer"] = " ".join(sounds + sounds[-1:])
    path.write_bytes(delimited([list(rows[0]), *(list(row.values()) for row in rows)]))
    return path


def time_command(args: argparse.Namespace, options: Sequence[str]) -> None:
    preset = ["--preset", args.preset] if args.preset else []
    for source in filter(None, (Path(fevet.__file__).parent, args.against)):
        compileall.compile_dir(source, quiet=1)  # As an installation does.
    with tempfile.TemporaryDirectory() as name:
        runs = [("whole", args.data, "")]
        if args.tenth:
            named = [option.partition("=")[0] for option in options]
            tenth = write_tenth(args.data, args.tenth, named, Path(name) / "tenth.tsv")
            runs.append((f"a tenth of the {args.tenth}", tenth, ""))
        if args.against:
            prelude = f"import sys; sys.path.insert(0, {str(args.against)!r}); "
            runs.append(("the other version", args.data, prelude))
        found = defaultdict(list)
        for label, data, prelude in runs * args.repeat:
            out = tempfile.mkdtemp(dir=name)
            given: list[object] = [option.replace("{out}", out) for option in options]
            if args.what == "accept":
                sheet = answered_sheet(data, options, Path(out, "sheet.tsv"))
                given = ["--sheet", sheet, "--output", Path(out, f"accepted{data.suffix}")]
            found[label].append(measured([f"fevet.{args.what}", data, *given, *preset], prelude))
    for label, own in found.items():
        seconds, memory = map(statistics.median, zip(*own, strict=True))
        print(args.what, args.data.name, *preset, f"({label}): {seconds:.1f} s, {memory:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("what")
    parser.add_argument("data", type=Path, nargs="?", default=Path())
    parser.add_argument("--preset")
    parser.add_argument("--tenth", choices=("sets", "languages"), help="also run a tenth of DATA")
    parser.add_argument("--against", type=Path, metavar="SRC", help="also run another version")
    parser.add_argument("--repeat", type=int, default=1, help="take the median of so many turns")
    args, options = parser.parse_known_args()
    if args.what == "help":
        time_help()
    elif args.what == "words":
        time_words(args.data)
    elif args.what == "patterns":
        time_patterns(args.data)
    else:
        time_command(args, options)


if __name__ == "__main__":
    main()
