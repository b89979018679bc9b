"""What fevet guessed stays marked as its guess, through every export and every `accept`."""

from collections.abc import Iterator
from pathlib import Path

from invariants.inputs import Dataset, Row, read_rows, write_rows
from invariants.runs import ANCESTOR, Claim, Runs, command

#: So many rows of a table are ticked or answered.
ACCEPTED_ROWS = 5


def _names_fevet(row: Row, *columns: str) -> bool:
    cells = (cell for name, cell in row.items() if name.upper() in columns or not columns)
    return any("fevet" in cell for cell in cells)


def _new_rows(runs: Runs, path: Path) -> Iterator[tuple[Row, list[Row]]]:
    """Each word that the input lacks, with the rows that put it into its sets."""
    old, written = {word[1:4] for word in runs.dataset.words}, Dataset(path)
    judgements = read_rows(path / "cognates.csv") if (path / "cognates.csv").is_file() else []
    for row, word in zip(written.rows, written.words, strict=True):
        if word[1:4] not in old:
            yield row, [x for x in judgements if x["Form_ID"] == word.id] or [row]


def _predictions(runs: Runs, name: str) -> Iterator[Claim]:
    for row, judgements in _new_rows(runs, runs.files(name)["output"]):
        yield _names_fevet(row, "PREDICTION_METHOD"), f"{name} marks word {row['ID']} as predicted"
        for judgement in (x for x in judgements if x.get("Alignment") or x.get("ALIGNMENT")):
            marked = _names_fevet(judgement, "ALIGNMENT_METHOD")
            yield marked, f"{name} marks the alignment of word {row['ID']} as its own"


def _accepted(runs: Runs, label: str, rows: list[Row]) -> Path:
    output = runs.folder / f"{label}{runs.suffix}"
    table = write_rows(runs.folder / f"{label}-table.tsv", rows)
    command("accept", runs.dataset.path, "--sheet", table, "--output", output)
    return output


def _accepted_draft(runs: Runs) -> Iterator[Claim]:
    rows = read_rows(runs.files("reconstruct")["table"])
    output = _accepted(runs, "accepted-draft", [row | {"Accept": "x"} for row in rows])
    for row, _ in _new_rows(runs, output):
        yield _names_fevet(row), f"the accepted proto-form {row['ID']} is marked as fevet's"
    page = runs.folder / "accepted-laws.html"
    command("laws", output, "--ancestor", ANCESTOR, "--target", runs.attested[0], "--report", page)
    yield "draft" in page.read_text("utf-8"), "laws from an accepted draft say that it is one"


def _accepted_answers(runs: Runs) -> Iterator[Claim]:
    rows = read_rows(runs.files("predict")["sheet"])
    for row in rows[:ACCEPTED_ROWS]:
        row["Answer"] = row["Prediction"].lstrip("*")
    for row, judgements in _new_rows(runs, _accepted(runs, "answers", rows)) if rows else ():
        yield all(map(_names_fevet, judgements)), f"the link of answer {row['ID']} is marked"


def _automatic_sets(runs: Runs) -> Iterator[Claim]:
    """On a small sample, since LingPy's judgement is slow."""
    sample = runs.dataset.sample(runs.folder / "sample", most_words=150)
    wordlist = runs.folder / "automatic.tsv"
    command(
        "reconstruct",
        sample.path,
        "--ancestor",
        ANCESTOR,
        "--cognates",
        "auto",
        "--output",
        wordlist,
    )
    for row in read_rows(wordlist):
        marked = "automatic" in row["COGNATE_DETECTION_METHOD"]
        yield marked, f"the set of word {row['ID']} is marked as automatic"
    small = Runs(sample, runs.folder)
    for name, (_, files) in small.commands.items():
        if options := " ".join(Path(file).stem for file in files if file.endswith(".html")):
            for path in small.run(name, f"{name}-automatic", data=wordlist, only=options).values():
                said = "cognate sets are automatic" in path.read_text("utf-8")
                yield said, f"{path.name} of {name} says that the sets are automatic"


def check(runs: Runs) -> Iterator[Claim]:
    if not runs.dataset.is_wide:
        yield from _predictions(runs, "predict")
        yield from _predictions(runs, "reconstruct")
        yield from _accepted_draft(runs)
        yield from _accepted_answers(runs)
    yield from _automatic_sets(runs)
