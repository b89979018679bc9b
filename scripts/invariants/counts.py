"""A count equals the length of its list, and is the same on every page and in every table."""

import html
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from invariants.inputs import read_rows
from invariants.runs import Claim, Runs, page_data


def _evidence(runs: Runs, command: str) -> Iterator[Claim]:
    data = page_data(runs.files(command)["report"])
    for language, sound, context, count, total, outcome, cases in data["correspondences"]:
        lengths = Counter({found: len(sets) for found, *sets in data["cases"][cases]})
        about = f"{command}: {language} {sound} : {outcome} / {context} is {count} of {total}"
        yield (count, total) == (lengths[outcome], lengths.total()), f"{about}, as its lists are"


def _laws(runs: Runs) -> Iterator[Claim]:
    files = runs.files("laws")
    page, data = files["report"].read_text("utf-8"), page_data(files["report"])
    law = r'id="law-(\d+)-(\d+)">.*?class="holds">(\d+) of (\d+)'
    for daughter, number, count, total in re.findall(law, page, re.S):
        examples, exceptions, _ = data["daughters"][int(daughter)]["laws"][int(number)]
        yield int(count) == len(examples), f"law {number} lists its {count} cases"
        if exceptions:
            yield int(total) == len(examples + exceptions), f"law {number} lists all {total}"
    for row in read_rows(files["table"]):
        if row["Kind"] == "unexplained split":
            yield (
                row["Exceptions"] == "0",
                f"the split {row['From']} > {row['To']} has no exceptions",
            )


def _sound(text: str) -> str:
    return unicodedata.normalize("NFD", text.lstrip("*")).replace("∅", "-")


def _table_beside_evidence(runs: Runs) -> Iterator[Claim]:
    """The laws lead from one language to another, and the audit judges the second by the first."""
    files = runs.files("laws")
    page, set_ids = files["report"].read_text("utf-8"), page_data(files["report"])["sets"]
    printed = {}
    for row in read_rows(files["correspondences"]):
        source, cell = list(row.values())[:2]
        for reflex, count in (entry.rsplit(" ", 1) for entry in cell.split(", ") if entry):
            printed[_sound(source), _sound(reflex.removeprefix("as "))] = int(count)
    listed = {}
    for cell, count in re.findall(r'data-cell="([^"]*)".*?<small>(\d+)</small>', page):
        change, shares, sets = json.loads(html.unescape(cell))
        source, reflex = change.split(" > ")
        key = _sound(source), _sound(reflex)
        listed[key] = Counter(set_ids[number][0] for number in sets)
        counts = {int(count), len(sets), sum(share[2] for share in shares), printed.get(key)}
        yield len(counts) == 1, f"{change} has one count on the page and in the table: {counts}"
    data = page_data(runs.files("audit")["report"])
    for language, sound, context, count, _, outcome, _ in data["correspondences"]:
        cases = listed.get((sound, outcome))
        if language == runs.attested[0] and cases:
            # In a narrower context the evidence has only some of the table's cases.
            agrees = count == cases.total() if context == "_" else count <= cases.total()
            yield agrees, f"{sound} : {outcome} / {context} is {count}, of {cases.total()} in laws"


def check(runs: Runs) -> Iterator[Claim]:
    yield from _evidence(runs, "audit")
    yield from _evidence(runs, "predict")
    yield from _laws(runs)
    yield from _table_beside_evidence(runs)
