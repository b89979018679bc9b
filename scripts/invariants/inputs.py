"""Reading and copying CLDF datasets, EDICTOR wordlists and wide tables, without fevet."""

import csv
import json
import random
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

Row = dict[str, str]
#: The columns of a word's ID, language, concept and segments.
CLDF_COLUMNS = ("ID", "Language_ID", "Parameter_ID", "Segments")
WORDLIST_COLUMNS = ("ID", "DOCULECT", "CONCEPT", "TOKENS")


class Word(NamedTuple):
    id: str
    language: str
    concept: str
    segments: str
    sets: frozenset[str]
    spelling: str = ""


def read_rows(path: Path) -> list[Row]:
    """The rows of a CSV or TSV file, without LingPy's comments."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".csv":
            return list(csv.DictReader(file))
        lines = (line for line in file if line.strip() and line[0] not in "#@")
        return list(csv.DictReader(lines, delimiter="\t", restval=""))


def write_rows(path: Path, rows: list[Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        delimiter = "," if path.suffix == ".csv" else "\t"
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return path


def _set_ids(cell: str) -> frozenset[str]:
    """The cell's IDs, also without the marks of doubt and of loans."""
    ids = [cell, *re.split(r"[\s,;]+", cell)]
    return frozenset([*ids, *(id_.strip("?!-") for id_ in ids)]) - {""}


class Dataset:
    """A folder with forms.csv and cognates.csv, a wordlist, or a table with a row for each set."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_cldf = path, path.is_dir()
        self.rows = read_rows(path / "forms.csv" if self.is_cldf else path)
        self.is_wide = not self.is_cldf and "DOCULECT" not in self.rows[0]
        self.words = list(self._cells() if self.is_wide else self._words())
        #: The IDs of the languages, by their IDs and by their names.
        self.language_ids = {word.language: word.language for word in self.words}
        for row in self._table("languages.csv"):
            self.language_ids.setdefault(row.get("Name", ""), row["ID"])

    def _table(self, name: str) -> list[Row]:
        return read_rows(self.path / name) if (self.path / name).is_file() else []

    def _words(self) -> Iterator[Word]:
        judged = defaultdict(set)
        for row in self._table("cognates.csv"):
            judged[row["Form_ID"]].add(row["Cognateset_ID"])
        for row in self.rows:
            # Some wordlists call their tokens SEGMENTS.
            row = {"TOKENS": row.get("SEGMENTS", "")} | row
            id_, language, concept, segments = (
                row[name] for name in (CLDF_COLUMNS if self.is_cldf else WORDLIST_COLUMNS)
            )
            cells = judged[id_] or [cell for name, cell in row.items() if "COG" in name.upper()]
            sets = frozenset().union(*map(_set_ids, cells))
            yield Word(
                id_, language, concept, segments, sets, row.get("Form") or row.get("FORM", "")
            )

    def _cells(self) -> Iterator[Word]:
        for row in self.rows:
            (_, set_id), *cells = row.items()
            for language, cell in (pair for pair in cells if pair[1]):
                yield Word(f"{set_id}:{language}", language, set_id, cell, _set_ids(set_id))

    @property
    def languages(self) -> list[str]:
        """Those with the most judged words first."""
        sizes = Counter(word.language for word in self.words if word.sets and word.segments)
        return [language for language, _ in sizes.most_common()]

    def copy(self, path: Path, without: Collection[str] = (), shuffled: bool = False) -> "Dataset":
        """A copy without the words that have these IDs, and perhaps with its rows shuffled."""

        def write(target: Path, rows: list[Row]) -> None:
            write_rows(target, random.Random(0).sample(rows, len(rows)) if shuffled else rows)

        path = path.with_suffix("" if self.is_cldf else self.path.suffix)
        if self.is_wide:
            first = next(iter(self.rows[0]))
            rows = [
                {name: "" if f"{row[first]}:{name}" in without else x for name, x in row.items()}
                for row in self.rows
            ]
            write(path, [row for row in rows if sum(map(bool, row.values())) > 1])
        elif not self.is_cldf:
            write(path, [row for row in self.rows if row["ID"] not in without])
        else:
            shutil.copytree(self.path, path, copy_function=shutil.copyfile)
            path.chmod(0o755)
            for name, columns in self._form_references().items():
                rows = self._table(name)
                kept = [row for row in rows if not any(row.get(c) in without for c in columns)]
                if kept:
                    write(path / name, kept)
                elif rows:
                    (path / name).write_text(",".join(rows[0]) + "\n", "utf-8")
        return Dataset(path)

    def _form_references(self) -> dict[str, list[str]]:
        """By file: the columns that hold the ID of a form."""
        found = defaultdict(list, {"forms.csv": ["ID"], "cognates.csv": ["Form_ID"]})
        for metadata in self.path.glob("*metadata.json"):
            for table in json.loads(metadata.read_text("utf-8")).get("tables", ()):
                for key in table["tableSchema"].get("foreignKeys", ()):
                    if key["reference"]["resource"] == "forms.csv":
                        column = key["columnReference"]
                        found[table["url"]] += [column] if isinstance(column, str) else column
        return found

    def sample(self, path: Path, most_words: int) -> "Dataset":
        """A copy with the words of the first concepts, as many as fit."""
        sizes, kept, total = Counter(word.concept for word in self.words), set(), 0
        for concept, size in sizes.items():
            if total < most_words:
                kept.add(concept)
                total += size
        return self.copy(path, {word.id for word in self.words if word.concept not in kept})
