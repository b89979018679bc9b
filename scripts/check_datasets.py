"""Read, predict for one language, write back and validate each of many real datasets.

python scripts/check_datasets.py DATA [DATA ...] [--counts datasets.tsv]

A dataset passes, or is refused with a message. Anything else makes the exit status 1.
"""

import argparse
import csv
import logging
import tempfile
import time
from collections import Counter
from pathlib import Path

from fevet.corpus.gaps import find_gaps
from fevet.errors import FevetError
from fevet.io import read
from fevet.io.cldf.dataset import validation_problem
from fevet.io.source import Source
from fevet.options.commands import GapOptions
from fevet.options.settings import Settings
from fevet.tasks.predict.gaps import Gaps
from fevet.tasks.setup.checks import require_cognates
from fevet.tasks.setup.job import Job
from fevet.util.quiet import import_lingpy


def _target(source: Source) -> tuple[str, str, int]:
    """The best attested language that has gaps, the kind of gaps, and their least witnesses."""
    corpus = source.corpus
    words = Counter(id_ for cognates in corpus.informative for id_ in cognates.witnesses)
    languages = sorted(corpus.compared, key=lambda id_: -words[id_])
    for gaps, least in (("open", 2), ("all", 2), ("all", 1)):
        for language in languages:
            if find_gaps(corpus, [language], which=gaps, min_witnesses=least):
                return language, gaps, least
    return languages[0], "all", 1


def round_trip(source: Source, output: Path) -> str:
    require_cognates(source)
    target, gaps, least = _target(source)
    job = Job(source, Settings.of(preset="quick", target=target))
    predictions = Gaps(job, [target], GapOptions(gaps, least)).predict()
    source.write(job.run(predictions, [target]), output)
    again = read(output)
    expected = sorted(((p.cognateset_id, p.concept, p.language), p.sounds) for p in predictions)
    assert again.corpus.sets == source.corpus.sets, "the attested sets changed"
    assert sorted(again.stored) == expected, "the predictions did not come back"
    if again.is_folder:
        assert not (problem := validation_problem(again.files[0])), problem
    else:
        rows = len(import_lingpy().Wordlist(str(output)))
        assert rows == len(source.entries) + len(predictions), "LingPy reads other rows"
    return f"ok: {len(predictions)} predictions for {target}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument(
        "--counts", type=Path, help="a TSV with the columns folder and cognate_sets"
    )
    args = parser.parse_args()
    logging.getLogger("fevet").setLevel(logging.ERROR)
    lines = args.counts.read_text("utf-8").splitlines() if args.counts else []
    counts = {
        Path(r["folder"]).name: r["cognate_sets"] for r in csv.DictReader(lines, delimiter="\t")
    }
    failures = 0
    print("Dataset\tSets\tExpected\tSeconds\tResult")
    for path in args.data:
        start, sets = time.perf_counter(), 0
        try:
            source = read(path)
            sets = len(source.corpus.informative)
            with tempfile.TemporaryDirectory() as folder:
                result = round_trip(source, Path(folder) / path.name)
        except FevetError as error:
            result = f"refused: {error}"
        except Exception as error:
            result, failures = f"FAILED: {error!r}", failures + 1
        seconds = f"{time.perf_counter() - start:.0f}"
        print(path.name, sets, counts.get(path.name, ""), seconds, result, sep="\t", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
