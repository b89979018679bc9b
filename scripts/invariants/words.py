"""A word that is shown is a word of the input, whole, in its own language and set."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from invariants.inputs import read_rows
from invariants.runs import ANCESTOR, Claim, Runs, page_data

#: Brackets, boundaries, gaps and stars are no letters of a word.
_MARKS = re.compile(r"[()\-+_#◦→←*.\s]")
_GLOSS = re.compile(r" ‘.*?’(?=; |$)")


class Shown(NamedTuple):
    where: str
    #: Its ID or its name.
    language: str
    #: Empty where the word's set is not given.
    set_id: str
    text: str


def letters(text: str) -> str:
    """A word in the source's letters: of `z/p` the z, and of EDICTOR's `!t/Ø` the t."""
    written = []
    for segment in text.split():
        segment = re.sub("^!(.+)/Ø$", r"\1", segment)
        for part in [segment] if segment[0] == "<" else re.split(r"(?<=.)\.(?=[^/])", segment):
            before, _, after = part.partition("/")
            written.append(before if _MARKS.sub("", before).strip("Ø∅") else after or before)
    return unicodedata.normalize("NFD", _MARKS.sub("", "".join(written)))


def _witnesses(where: str, set_id: str, cell: str) -> Iterator[Shown]:
    """From a cell such as `Maori ruru ‘owl’; Samoan lulu ‘owl’`."""
    for cited in filter(None, _GLOSS.sub("", cell).split("; ")):
        language, _, word = cited.rpartition(" ")
        yield Shown(where, language, set_id, word)


def _evidence_page(runs: Runs, command: str) -> Iterator[Shown]:
    data, where = page_data(runs.files(command)["report"]), f"the page of {command}"
    for row in (row for row in data["rows"] if row["attested"]):
        yield Shown(where, row["language"], row["set"], " ".join(row["attested"]))
    for key, _, words in data["sets"]:
        for language, segments in words:
            yield Shown(where, language, key, " ".join(segments))


def _laws(runs: Runs) -> Iterator[Shown]:
    files, where = runs.files("laws"), "the derivations"
    for row in read_rows(files["derivations"]):
        yield Shown(where, runs.attested[0], row["Cognateset_ID"], row["Source"])
        if row["Attested"]:
            yield Shown(where, row["Language_ID"], row["Cognateset_ID"], row["Attested"])
    data = page_data(files["report"])
    for set_id, _, words in data["sets"]:
        for language, word in words:
            yield Shown("the page of laws", data["languages"][language], set_id, word)


def _dictionary(page: str) -> Iterator[Shown]:
    """An entry names its set, and each language before its words."""
    entries = re.findall(r'<div id="entry-.*?</div>', page.replace("<u>", "").replace("</u>", ""))
    assert entries, "The dictionary has no entries."
    for entry in entries:
        latest = {}
        for role, text in re.findall(r'class="(set|language|word)">([^<]*)', entry):
            latest[role] = html.unescape(text)
            if role == "word":
                yield Shown("the dictionary", latest["language"], latest["set"], latest["word"])


def _reconstruction(runs: Runs) -> Iterator[Shown]:
    files = runs.files("reconstruct")
    for row in read_rows(files["table"]):
        yield from _witnesses("the draft's table", row["Cognateset_ID"], row["Witnesses"])
    yield from _dictionary(files["appendix"].read_text("utf-8"))
    data = page_data(files["report"])
    for cognates in data["sets"]:
        for row in cognates["rows"]:
            cells = (cell["text"] for cell in row["cells"])
            word = "".join([row.get("before", ""), *cells, row.get("after", "")])
            yield Shown("the page of reconstruct", row["language"], cognates["id"], word)


def shown_words(runs: Runs) -> Iterator[Shown]:
    for row in read_rows(runs.files("audit")["table"]):
        yield Shown("the audit", row["Language_ID"], row["Cognateset_ID"], row["Segments"])
    yield from _evidence_page(runs, "audit")
    yield from _evidence_page(runs, "predict")
    yield from _laws(runs)
    yield from _reconstruction(runs)
    for row in read_rows(runs.files("predict")["sheet"]):
        for cell in row["Witnesses"].split(" || "):
            yield from _witnesses("the sheet", "", cell)
    for row in read_rows(runs.files("affixes")["table"]):
        for word in filter(None, _GLOSS.sub("", row["Examples"]).split("; ")):
            yield Shown("the affixes", row["Language_ID"], "", word)
    for row in read_rows(runs.files("find")["table"]):
        yield Shown("the matches", row["Language_ID"], "", row["Segments"])
        for line in row["Alignment"].split(" | ")[:-1]:
            language = max(filter(line.startswith, runs.dataset.language_ids), key=len)
            word = line.removeprefix(language)
            yield Shown("the matches' witnesses", language, row["Cognateset_ID"], word)


def check(runs: Runs) -> Iterator[Claim]:
    sets: dict[tuple[str, str], set[str]] = defaultdict(set)
    # Where a CLDF dataset's Form only divides the sounds, the dictionary cites its Value.
    rows = runs.dataset.rows if runs.dataset.is_cldf else ()
    values = {row["ID"]: row.get("Value", "") for row in rows}
    for word in runs.dataset.words:
        spellings = word.spelling, values.get(word.id, word.spelling)
        for variant in [word.segments, *spellings, *re.split(" ?[,;~] | / ", word.segments)]:
            # Where IDs start anew in each concept, a page puts the concept before the ID.
            scoped = (f"{word.concept}:{id_}" for id_ in word.sets)
            sets[word.language, letters(variant)].update(("", *word.sets, *scoped))
    for where, name, set_id, text in shown_words(runs):
        language = runs.dataset.language_ids.get(name)
        if name != ANCESTOR:
            known = set_id in sets.get((language or "", letters(text)), ())
            yield known, f"{where}: {name} has '{text}' in set '{set_id}'"
