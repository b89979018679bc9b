"""The time and memory of reading and writing large made-up datasets, each in its own process.

python scripts/reading_cost.py speed [--against SRC]    SRC is another version's src/ folder
python scripts/reading_cost.py limits [CASE ...]        both sides of each limit, under a memory cap

It runs on Linux, whose `resource` module sets the cap and counts memory in kB.
"""

import argparse
import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from xml.sax.saxutils import escape

#: Of a laptop's 8 GB, this much is left to fevet.
CAP = 6 * 2**30
HEADER = ("ID", "DOCULECT", "CONCEPT", "FORM", "TOKENS", "COGID")
Rows = Iterable[Sequence[object]]


def words(forms: int, languages: int = 50, size: int = 10) -> Iterator[list[object]]:
    """Sets of `size` languages, whose words of about six sounds differ a little."""
    rng = random.Random(0)
    for n in range(forms):
        if n % size == 0:
            root = [rng.choice(s) for s in ("ptkʔmnŋslr", "aeiouə") * rng.randint(2, 4)]
        word = [rng.choice("bdɡhʃwjɛɔ") if rng.random() < 0.15 else s for s in root]
        concept = f"c{n // max(languages, size)}"
        yield [n + 1, f"L{n % languages}", concept, "".join(word), " ".join(word), n // size + 1]


def text(path: Path, header: Sequence[str], rows: Rows, delimiter: str = "\t") -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
    return path


def wordlist(folder: Path, forms: int, languages: int = 50, size: int = 10) -> Path:
    return text(folder / "words.tsv", HEADER, words(forms, languages, size))


def padded(folder: Path, forms: int, columns: int, letters: int) -> Path:
    """A wordlist with further columns, whose cells seldom repeat."""
    rng, notes = random.Random(0), [f"NOTE{i}" for i in range(columns - len(HEADER))]
    rows = (row + [rng.randbytes(letters).hex()[:letters] for _ in notes] for row in words(forms))
    return text(folder / "words.tsv", [*HEADER, *notes], rows)


def cldf(folder: Path, forms: int) -> Path:
    import pycldf

    dataset = pycldf.Wordlist.in_dir(folder / "cldf")
    dataset.add_component("CognateTable")
    dataset.write(FormTable=[], CognateTable=[])
    tables: dict[str, Rows] = {
        "FormTable": ([*row[:5], "", ""] for row in words(forms)),
        "CognateTable": ([row[0], row[0], row[5], "", "", ""] for row in words(forms)),
    }
    for name, rows in tables.items():
        header = [column.name for column in dataset[name].tableSchema.columns]
        text(folder / "cldf" / str(dataset[name].url), header, rows, ",")
    return folder / "cldf"


def table(folder: Path, forms: int) -> Path:
    cells = (row[4] for row in words(forms))
    rows = ([n + 1, *(next(cells) for _ in range(10)), ""] for n in range(forms // 10))
    return text(folder / "table.tsv", ["COGID", *(f"L{i}" for i in range(11))], rows)


def workbook(folder: Path, unpacked: float, kind: str) -> Path:
    """The most forms that `unpacked` bytes may hold, with notes to fill the room.

    The libraries would take minutes to write them.
    """
    from fevet.io.limits import MAX_FORMS

    if kind == "xlsx":
        import openpyxl

        openpyxl.Workbook().save(folder / "empty.xlsx")
        with zipfile.ZipFile(folder / "empty.xlsx") as empty:
            rest = {name: empty.read(name).decode() for name in empty.namelist()}
        member, row, cell = (
            "xl/worksheets/sheet1.xml",
            "row",
            '<c t="inlineStr"><is><t>{}</t></is></c>',
        )
        start, end = rest.pop(member).split("<sheetData></sheetData>")
        start, end = f"{start}<sheetData>", f"</sheetData>{end}"
    else:
        rest = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}
        rest["META-INF/manifest.xml"] = "<manifest:manifest/>"
        member, row = "content.xml", "table:table-row"
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        start, end = (
            '<office:spreadsheet><table:table table:name="Words">',
            "</table:table></office:spreadsheet>",
        )
    with zipfile.ZipFile(path := folder / f"words.{kind}", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in rest.items():
            archive.writestr(name, content)
        with archive.open(member, "w") as file:
            size = file.write(start.encode())
            for n, cells in enumerate(chain([HEADER], words(MAX_FORMS))):
                if size > unpacked:
                    break
                line = "".join(cell.format(escape(str(value))) for value in cells)
                room = int(unpacked * n / MAX_FORMS) - size - len(line.encode()) - len(cell)
                line += cell.format(f"note {n}".ljust(room, "."))
                size += file.write(f"<{row}>{line}</{row}>".encode())
            file.write(end.encode())
    return path


def limit_cases() -> dict[str, Callable[[Path, int], Path]]:
    """Each makes a dataset at a limit, or with `over` just past it."""
    from fevet.corpus.sets import MAX_LANGUAGES, MAX_SET_SIZE
    from fevet.io.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_FORMS, MAX_WORKBOOK_BYTES

    def file(folder: Path, over: int) -> Path:
        spare = MAX_FILE_BYTES - wordlist(folder, MAX_FORMS).stat().st_size - 100
        return padded(folder, MAX_FORMS, len(HEADER) + 1, spare // MAX_FORMS - 1 + over)

    def unpacked(over: int) -> float:
        return MAX_WORKBOOK_BYTES * (0.999 + 0.002 * over)

    return {
        "file": file,
        "cells": lambda folder, over: padded(folder, MAX_CELLS // 100 + over, 100, 4),
        "cldf": lambda folder, over: cldf(folder, MAX_FORMS + over),
        "table": lambda folder, over: table(folder, MAX_FORMS + 10 * over),
        "xlsx": lambda folder, over: workbook(folder, unpacked(over), "xlsx"),
        "ods": lambda folder, over: workbook(folder, unpacked(over), "ods"),
        "languages": lambda folder, over: wordlist(folder, 100_000, MAX_LANGUAGES + over),
        "set": lambda folder, over: wordlist(folder, 2 * MAX_SET_SIZE, size=MAX_SET_SIZE + over),
    }


def measure(path: Path, output: Path | None) -> None:
    """Print the forms, the CPU seconds to read and to write, and the peak memory in MB."""
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    from fevet.errors import FevetError
    from fevet.io import read

    start, writing = time.process_time(), ""
    try:
        source = read(path)
        result = f"{sum(len(cognates.forms) for cognates in source.corpus.informative):,} forms"
    except FevetError as error:
        output, result = None, "refused: " + str(error).replace(f"{path.parent}/", "")
    reading = time.process_time() - start
    if output:
        from fevet.corpus.predictions import Prediction
        from fevet.corpus.sets import Query
        from fevet.io.source import Run

        word = Prediction(Query(source.corpus.sets[0], "New"), ("a",), 1.0, (), ((("a", 1.0),),))
        source.write(Run([word], ["New"], "fevet"), output)
        writing = f"{time.process_time() - start - reading:.1f}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{result} | {reading:.1f} | {writing} | {peak} |")


def report(name: str, path: Path, *output: Path, source: Path | None = None) -> None:
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    print(f"| {name} | {size / 1e6:.1f} | ", end="", flush=True)
    env = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    subprocess.run([sys.executable, __file__, "measure", path, *output], env=env, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "limits", "measure"])
    parser.add_argument("items", metavar="CASE", nargs="*")
    parser.add_argument("--against", metavar="SRC", type=Path)
    args = parser.parse_args()
    if args.what == "measure":
        measure(Path(args.items[0]), Path(args.items[1]) if args.items[1:] else None)
        return
    print("| Case | MB | Result | Read, s | Write, s | Peak MB |\n|---|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if args.what == "speed":
            for make in (wordlist, cldf, table):
                report(make.__name__, path := make(folder, 210_000))
                if args.against:
                    report(f"{make.__name__}, other version", path, source=args.against)
            return
        for name, case in limit_cases().items():
            if name in args.items or not args.items:
                report(f"{name}, at the limit", case(folder, 0), folder / f"{name}-out")
                report(f"{name}, past it", case(folder, 1))


if __name__ == "__main__":
    main()
