"""Every command can be run again on its own output, and reads back what it wrote."""

from collections.abc import Iterator
from pathlib import Path

from invariants.decisions import same_forms
from invariants.inputs import Dataset, read_rows
from invariants.runs import Claim, Runs


def _twice(runs: Runs, command: str) -> Iterator[Claim]:
    """With --force, a command replaces its own untouched files, and with the same content."""
    files = [path for path in runs.files(command).values() if path.stem != "output"]
    first = [path.read_bytes() for path in files]
    runs.run(command, command, "--force")
    for path, content in zip(files, first, strict=True):
        yield path.read_bytes() == content, f"{command} writes {path.name} alike a second time"


def _columns(table: Path, *names: str) -> list[list[str]]:
    return sorted([row[name] for name in names] for row in read_rows(table))


def _on_own_output(runs: Runs, command: str) -> Iterator[Claim]:
    files = runs.files(command)
    written = {word[1:4] for word in Dataset(files["output"]).words}
    for word in runs.dataset.words:
        yield word[1:4] in written, f"the output of {command} keeps word {word.id}"
    again = runs.run(command, f"{command}-again", data=files["output"], only="table")
    yield from same_forms(files["table"], again["table"], f"when {command} reads its output")


def check(runs: Runs) -> Iterator[Claim]:
    for command in runs.commands:
        yield from _twice(runs, command)
    yield from _on_own_output(runs, "predict")
    yield from _on_own_output(runs, "reconstruct")

    draft = runs.files("reconstruct")
    again = runs.run(
        "reconstruct", "patterns-again", "--decisions", draft["patterns"], only="table"
    )
    yield from same_forms(draft["table"], again["table"], "with the table of patterns read back")

    laws = runs.files("laws")
    again = runs.run("laws", "rules-again", "--rules", laws["write-rules"], only="derivations")
    before, after = (_columns(x["derivations"], "Source", "Expected") for x in (laws, again))
    for old, new in zip(before, after, strict=True):
        yield old == new, f"the rules that laws wrote still give {old}, not {new}"

    audit = runs.files("audit")["table"]
    again = runs.run("audit", "audit-again", "--checked", audit, only="table")
    yield read_rows(audit) == read_rows(again["table"]), "an unticked audit changes no audit"
