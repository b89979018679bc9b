"""Small datasets and shortcuts for the tests. All words here are made up."""

import csv
import os
import random
import re
from pathlib import Path

import pycldf
import pytest

from fevet.corpus.predictions import Alternative, Prediction
from fevet.corpus.sets import CognateSet, Corpus, Form, Query
from fevet.io.source import Run
from fevet.models.fitted import FittedModel
from fevet.models.training import fit

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "polynesian"
FIXTURES = ROOT / "tests" / "fixtures"
#: Made-up files, each after a kind that linguists have.
CASES = FIXTURES / "cases"
#: Options for tests in which the quality of the predictions does not matter.
FAST = ("--preset", "quick", "--budget", "0.1")
LANGUAGES = ("Proto", "North", "South", "East")


def reflexes(proto):
    """North palatalises k before i, South voices stops between vowels, East merges e and i."""
    padded = ("#", *proto, "#")
    around = list(zip(padded, padded[1:], padded[2:], strict=False))
    voiced = {"p": "b", "t": "d", "k": "g"}
    return {
        "Proto": tuple(proto),
        "North": tuple("tʃ" if (s, after) == ("k", "i") else s for _, s, after in around),
        "South": tuple(voiced.get(s, s) if before != "#" else s for before, s, _ in around),
        "East": tuple({"e": "i", "s": "h"}.get(s, s) for s in proto),
    }


def proto_words(count, seed=0):
    rng, words = random.Random(seed), {}
    while len(words) < count:
        syllables = [
            (rng.choice("ptkkmnsl"), rng.choice("aeiiou")) for _ in range(rng.randint(2, 3))
        ]
        words[tuple(sound for syllable in syllables for sound in syllable)] = None
    return list(words)


def cognate_set(id_, words):
    forms = (Form(f"{id_}-{name}", name, tuple(word), f"c{id_}") for name, word in words.items())
    return CognateSet(str(id_), tuple(forms))


def family(count=80, name="family"):
    sets = (cognate_set(i, reflexes(word)) for i, word in enumerate(proto_words(count), 1))
    return Corpus(name, LANGUAGES, tuple(sets))


def fitted(corpora, settings):
    return fit(corpora, settings.question, settings.training, settings.runtime)


def applied(model, corpus, settings):
    asked = settings.question
    return FittedModel(model, corpus, settings.runtime, asked.dataset, asked.novel_sounds)


def write(path, text):
    """A TSV file, from rows whose cells are divided by `|`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (line.strip().replace("|", "\t") for line in text.strip().splitlines())
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def family_rows(count=40):
    """(set, language, segments), with a gap in every fourth set."""
    return [
        (i, language, " ".join(word))
        for i, proto in enumerate(proto_words(count), 1)
        for language, word in reflexes(proto).items()
        if i % 4 or language != LANGUAGES[i // 4 % 4]
    ]


def family_table(path, count=40, gap=""):
    cells = {(i, language): word for i, language, word in family_rows(count)}
    rows = (
        "|".join([str(i), *(cells.get((i, x), gap) for x in LANGUAGES)])
        for i in range(1, count + 1)
    )
    return write(path, "\n".join(["|".join(["COGID", *LANGUAGES]), *rows]))


def family_wordlist(path, count=40):
    rows = (
        f"{n}|{language}|c{i}|{word.replace(' ', '')}|{word}|{i}|note {n}"
        for n, (i, language, word) in enumerate(family_rows(count), 1)
    )
    return write(path, "\n".join(["ID|DOCULECT|CONCEPT|FORM|TOKENS|COGID|NOTE", *rows]))


def cldf(folder, forms, cognates=None, form_columns=(), cognate_columns=()):
    """A Wordlist from (language, concept, segments, extra...) and (form number, set, extra...)."""
    folder.mkdir(parents=True, exist_ok=True)
    dataset = pycldf.Wordlist.in_dir(folder)
    dataset.add_component("LanguageTable")
    dataset.add_columns("FormTable", *form_columns)
    tables = {
        "FormTable": [
            {
                "ID": f"f{n}",
                "Language_ID": language,
                "Parameter_ID": concept,
                "Form": segments.replace(" ", "") or "x",
                "Segments": segments.split(),
                **dict(zip(form_columns, extra, strict=True)),
            }
            for n, (language, concept, segments, *extra) in enumerate(forms, 1)
        ],
        "LanguageTable": [{"ID": x, "Name": f"{x}ish"} for x in dict.fromkeys(f[0] for f in forms)],
    }
    if cognates is not None:
        dataset.add_component("CognateTable")
        standard = ("Segment_Slice", "Alignment")
        dataset.add_columns("CognateTable", *(c for c in cognate_columns if c not in standard))
        tables["CognateTable"] = [
            {
                "ID": f"j{n}",
                "Form_ID": f"f{form}",
                "Cognateset_ID": id_,
                **{
                    c: x.split() if c in standard else x
                    for c, x in zip(cognate_columns, extra, strict=True)
                },
            }
            for n, (form, id_, *extra) in enumerate(cognates, 1)
        ]
    dataset.write(**tables)
    return folder


def family_cldf(folder, count=40):
    rows = family_rows(count)
    forms = [(language, f"c{i}", word) for i, language, word in rows]
    return cldf(folder, forms, [(n, str(i)) for n, (i, _, _) in enumerate(rows, 1)])


def words_of(corpus):
    """{set: ["language: s e g m e n t s", ...]}"""
    return {s.key: [f"{f.language}: {' '.join(f.sounds)}" for f in s.forms] for s in corpus.sets}


def notes_of(source):
    """Everything that the summary says beyond its counts."""
    return " ".join([*source.notes.assumed, *source.notes.skipped, *source.notes.warnings])


def run_of(source, *cells):
    """A run that predicts each (set, language, segments), without any model."""
    sets = {cognates.key: cognates for cognates in source.corpus.sets}
    predictions = [
        Prediction(
            Query(sets[key], language),
            tuple(word.split()),
            0.5,
            (Alternative(("x", "a"), 0.25),),
            tuple(((sound, 0.6), ("x", 0.4)) for sound in word.split()),
        )
        for key, language, word in cells
    ]
    return Run(predictions, {language for _, language, _ in cells}, "fevet test", {"seed": 0})


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader((x for x in file if x[:2] != "#@"), delimiter=delimiter))


def snapshot(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def is_valid(folder):
    (dataset,) = pycldf.iter_datasets(folder)
    return dataset.validate()


def edit(path, change):
    """Let `change` give the new cells of each row."""
    lines = path.read_text("utf-8-sig").splitlines()
    rows = [row | change(row) for row in csv.DictReader(lines, delimiter="\t")]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    return path


def fill(path, answers, **more):
    def change(row):
        answer = answers.get(row["Cognateset_ID"])
        return {"Answer": answer, **more} if answer else {}

    return edit(path, change)


def tick(path, id_):
    """Accept the set's best match."""
    marks = {id_: "x"}
    return edit(path, lambda row: {"Accept": marks.pop(row["Cognateset_ID"], "")})


def assert_alike(found, expected, tolerance):
    """Equal texts, but for their spacing and for small differences in decimals."""
    decimal = r"-?\d+\.\d+"
    words = [re.sub("-+", "-", re.sub(decimal, "#", text)).split() for text in (found, expected)]
    assert words[0] == words[1]
    numbers = [list(map(float, re.findall(decimal, text))) for text in (found, expected)]
    assert numbers[0] == pytest.approx(numbers[1], abs=tolerance)


def pinned(name, text, tolerance=0.02):
    """Compare a text with the stored one, or with FEVET_REPIN=1 store it."""
    path = FIXTURES / "pins" / f"{name}.txt"
    if os.environ.get("FEVET_REPIN"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(re.sub(r"([ -])\1+", r"\1\1", text).strip() + "\n", "utf-8")
    assert_alike(text, path.read_text("utf-8"), tolerance)
