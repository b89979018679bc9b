"""Running fevet's commands on one dataset, each once for all the checks that read its files."""

import argparse
import contextlib
import importlib
import io
import json
import logging
import re
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any

from invariants.inputs import Dataset

#: Whether something holds, and what it is.
Claim = tuple[bool, str]
ANCESTOR = "ProtoChecked"


class Refused(Exception):
    """A command ended with a message and an exit status."""


def command(name: str, *arguments: object) -> None:
    """Run a command in this process, as cldfbench does, but without its search for plugins."""
    module = importlib.import_module(f"fevet.commands.{name}")
    parser, printed = argparse.ArgumentParser(), io.StringIO()
    module.register(parser)
    parsed = parser.parse_args(list(map(str, arguments)))
    parsed.log = logging.getLogger("invariants")
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(printed):
        status = module.run(parsed)
    if status:
        raise Refused(f"fevet.{name}: {printed.getvalue().strip().splitlines()[-1]}")


def page_data(path: Path) -> Any:
    """The data that a page's script draws."""
    (text,) = re.findall('<script id="data"[^>]*>(.*?)</script>', path.read_text("utf-8"), re.S)
    return json.loads(text)


class Runs:
    """`files("laws")` runs the command if it has not run yet, and gives its files by option."""

    def __init__(self, dataset: Dataset, folder: Path) -> None:
        self.dataset, self.folder = dataset, folder
        self._files: dict[str, dict[str, Path]] = {}
        self.suffix = "" if dataset.is_cldf else dataset.path.suffix

    @cached_property
    def attested(self) -> list[str]:
        """The languages that are neither named nor starred as reconstructed, the largest first."""
        names = self.dataset.language_ids.items()
        protos = {id_ for name, id_ in names if "proto" in name.lower()}
        starred: Counter[str] = Counter()
        for word, row in zip(self.dataset.words, self.dataset.rows, strict=False):
            starred[word.language] += 1 if "*" in row.get("Value", "") + word.spelling else -1
        protos |= set(+starred)
        return [language for language in self.dataset.languages if language not in protos]

    @property
    def _closest(self) -> str:
        """The language that shares most sets with the best attested one."""
        first, *others = self.attested
        words = self.dataset.words
        sets = {id_ for word in words if word.language == first for id_ in word.sets}
        shared = Counter(word.language for word in words if not sets.isdisjoint(word.sets))
        return max(others, key=shared.__getitem__, default=first)

    @cached_property
    def commands(self) -> dict[str, tuple[list[str], list[str]]]:
        """By command: its arguments, and the files to write, each named for its option."""
        first, second, target = self.attested[0], self._closest, self.attested[-1]
        gaps = ["--target", target, "--gaps", "all", "--min-witnesses", "1", "--preset", "instant"]
        tables = ["table.tsv", "report.html"]
        output = f"output{self.suffix}"
        return {
            "affixes": ([], ["table.tsv"]),
            "audit": (["--target", second], tables),
            "laws": (
                ["--from", first, *(["--target", second] if second != first else [])],
                [*tables, "derivations.tsv", "correspondences.tsv", "write-rules.txt"],
            ),
            "predict": (gaps, [*tables, output, "sheet.tsv"]),
            "find": (gaps, tables),
            "reconstruct": (
                ["--ancestor", ANCESTOR],
                [*tables, output, "patterns.tsv", "appendix.html"],
            ),
        }

    def run(
        self, name: str, label: str, *more: object, data: Path | None = None, only: str = ""
    ) -> dict[str, Path]:
        """Run a command with `more` arguments. `only` lists the options whose files are wanted."""
        arguments, names = self.commands[name]
        folder = self.folder / label
        folder.mkdir(exist_ok=True)
        files = {Path(name).stem: folder / name for name in names}
        files = {option: files[option] for option in only.split() or files}
        flags = [x for option, path in files.items() for x in (f"--{option}", path)]
        command(name, data or self.dataset.path, *arguments, *flags, *more)
        return files

    def files(self, name: str) -> dict[str, Path]:
        if name not in self._files:
            self._files[name] = self.run(name, name)
        return self._files[name]
