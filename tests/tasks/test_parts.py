"""Affixes, compounds and stress, from reading to writing."""

import random

import pytest
from helpers import fill, is_valid, proto_words, rows_of, write

import fevet as package
from fevet import FevetError, Reconstructor
from fevet.io import read

ROOTS = ["".join(word) for word in dict.fromkeys(map(tuple, proto_words(90)))]


def table(path, columns):
    lines = [
        "\t".join([str(i), *row]) for i, row in enumerate(zip(*columns.values(), strict=True), 1)
    ]
    return write(path, "\n".join(["\t".join(["COGID", *columns]), *lines]))


@pytest.fixture
def suffixed(tmp_path):
    """A cites most words with -ru. All keep the inherited -wa, and only B an initial ʔ."""
    stems = [root + "wa" if i % 5 == 0 else root for i, root in enumerate(ROOTS)]
    stems = [
        f"ʔa{x}" if i % 9 == 1 else f"{x[:2]}ʔu{x[2:]}" if i % 9 == 2 else x
        for i, x in enumerate(stems)
    ]
    plain = [stem.replace("ʔ", "") for stem in stems]
    first = [x + "ru" if i % 5 else x for i, x in enumerate(plain)]
    last = [x[:2] + x if i % 15 == 3 else x for i, x in enumerate(plain)]
    first[-1 if (len(first) - 1) % 5 else -2] = "?"
    return table(tmp_path / "t.tsv", {"A": first, "B": stems, "C": plain, "D": last, "E": plain})


def test_a_citation_suffix_is_found_and_inherited_sounds_are_not(suffixed):
    found = {(a.language, a.kind, "".join(a.segments)): a for a in package.find_affixes(suffixed)}
    assert set(found) == {("A", "suffix", "ru"), ("D", "reduplication", "")}
    assert found["A", "suffix", "ru"].count == suffixed.read_text("utf-8").count("ru\t")
    assert found["A", "suffix", "ru"].examples[0].endswith("(ru)")


def test_an_affix_is_no_exception_and_no_reason_for_suspicion(suffixed):
    laws = package.sound_laws(suffixed, "A", ancestor="C")
    assert not laws.laws and {d.status for d in laws.derivations} == {"regular", "gap"}
    laws.write_derivations(path := suffixed.with_name("derivations.tsv"))
    assert "( r u )" in path.read_text("utf-8")
    assert not any(suspect.cause for suspect in package.audit(suffixed, "A"))


def predicted(path, target, **options):
    reconstructor = Reconstructor(path, target, preset="instant", **options)
    reconstructor.fit()
    return reconstructor, reconstructor.predict_gaps()


def test_a_predicted_word_has_its_affix_and_the_boundary(suffixed, tmp_path):
    reconstructor, (word,) = predicted(suffixed, "A")
    assert word.segments[-3:] == ("+", "r", "u") and "+" not in word.sounds
    reconstructor.write(tmp_path / "out.tsv")
    assert read(tmp_path / "out.tsv").stored[0][1] == word.sounds


def test_the_list_can_be_corrected_and_given_back(suffixed, tmp_path):
    found = package.find_affixes(suffixed, table=(path := tmp_path / "affixes.tsv"))
    assert list(package.find_affixes(suffixed, affixes=path)) == list(found)
    package.find_affixes(suffixed, table=path, force=True)
    write(path, "".join(x for x in path.read_text("utf-8").splitlines(True) if "suffix" not in x))
    assert [a.kind for a in package.find_affixes(suffixed, affixes=path)] == ["reduplication"]


@pytest.mark.parametrize(
    "text",
    [
        "Language,Affix\nA,-ru",
        "\ufefflanguage_id;affix\r\nA; –r u \r\n;",
        "Language\tAffix\tKind\nA\tru\tSuffix",
    ],
)
def test_affixes_as_people_type_them(suffixed, tmp_path, text):
    (found,) = package.find_affixes(suffixed, affixes=write(tmp_path / "a.csv", text))
    assert (found.kind, found.segments) == ("suffix", ("r", "u")) and found.count > 50


@pytest.mark.parametrize(
    ("row", "message"),
    [("A,ru,", "line 2: it is unclear"), ("A,ru-,suffix", "unclear"), ("Z,-ru,", "no language 'Z'"),
     ("A,#NAME?,", "spreadsheet replaced")],
)  # fmt: skip
def test_an_unclear_affix_is_refused(suffixed, tmp_path, row, message):
    with pytest.raises(FevetError, match=message):
        package.find_affixes(
            suffixed, affixes=write(tmp_path / "a.csv", f"Language,Affix,Kind\n{row}")
        )


@pytest.fixture
def compounds(tmp_path):
    """The language A lacks the last concept, a compound of morphemes of which it has one."""
    rng, rows = random.Random(0), ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGIDS"]
    words = (
        [[i] for i in range(1, 31)] + [rng.sample(range(1, 31), 2) for _ in range(20)] + [[3, 40]]
    )
    for number, sets in enumerate(words):
        for language in "ABC"[sets == [3, 40] :]:
            tokens = " + ".join(" ".join(ROOTS[i]) for i in sets)
            tokens = tokens.replace("k", "h") if language == "A" else tokens
            rows.append(f"{len(rows)}\t{language}\tc{number}\t{tokens}\t{' '.join(map(str, sets))}")
    return write(tmp_path / "w.tsv", "\n".join(rows))


WHOLE = " + ".join(" ".join(ROOTS[i]) for i in (3, 40)).replace("k", "h")


def test_a_compound_is_predicted_and_written_as_one_word(compounds, tmp_path):
    reconstructor, (word,) = predicted(compounds, "A")
    assert (" ".join(word.segments), word.cognateset_id, word.concept) == (WHOLE, "3 40", "c50")
    assert 0.5 < word.probability < min(part.probability for part in word.morphemes)
    assert "c2" in word.morphemes[0].known_from and not word.morphemes[1].known_from
    assert [c.sound for c in reconstructor.evidence(word)] == list(word.sounds)
    reconstructor.write(out := tmp_path / "out.tsv")
    assert read(out).stored == [(("3 40", "c50", "A"), word.sounds)] and not read(out).edited


@pytest.mark.parametrize("answer", [WHOLE, WHOLE.replace(" ", "").replace("+", "")])
@pytest.mark.parametrize("blind", [(), ("--blind",)])
def test_a_compound_goes_from_the_sheet_into_both_sets(compounds, tmp_path, fevet, answer, blind):
    sheet, out = tmp_path / "sheet.tsv", tmp_path / "out.tsv"
    fevet(
        "predict",
        compounds,
        "--target=A",
        "--preset=instant",
        "--sheet",
        sheet,
        "--in-place",
        *blind,
    )
    fill(sheet, {"3 40": answer})
    assert not fevet("accept", compounds, "--sheet", sheet, "--output", out).status
    last = rows_of(out, "\t")[-1]
    assert (last["CONCEPT"], last["TOKENS"], last["COGIDS"]) == ("c50", WHOLE, "3 40")
    assert not read(out).stored


def test_no_such_word_closes_a_compounds_gap(compounds, tmp_path, fevet):
    sheet = tmp_path / "sheet.tsv"
    fevet("predict", compounds, "--target=A", "--preset=instant", "--sheet", sheet)
    fill(sheet, {"3 40": "-"})
    assert not fevet("accept", compounds, "--sheet", sheet, "--in-place").status
    assert not predicted(compounds, "A")[1]


@pytest.mark.parametrize("name", ["hillburmish", "bodtkhobwa"])
def test_compounds_go_into_cldf_with_their_partial_cognates(data, tmp_path, name):
    target = read(data / "wordlists" / name).corpus.languages[2]
    reconstructor, words = predicted(data / "wordlists" / name, target)
    assert any(len(word.morphemes) > 1 for word in words)
    reconstructor.write(tmp_path / "out")
    again = read(tmp_path / "out")
    assert is_valid(tmp_path / "out") and not again.edited
    assert again.stored == [((p.cognateset_id, p.concept, target), p.sounds) for p in words]


@pytest.fixture
def stressed(tmp_path):
    """Stress is free. New keeps it, and raises a stressed e in an open syllable."""
    rng, old, new = random.Random(0), [], []
    for _ in range(150):
        own = [
            rng.choice("ptkms") + rng.choice("aeeu") + rng.choice(["", "", "n"]) for _ in range(3)
        ]
        tonic = rng.randrange(3)
        own[tonic] = "ˈ" + own[tonic]
        old.append("".join(own))
        own[tonic] = own[tonic][:-1] + "i" if own[tonic][-1] == "e" else own[tonic]
        new.append("".join(own))
    return table(tmp_path / "t.tsv", {"Old": old, "New": new})


def test_stress_conditions_predictions_and_is_marked_in_them(stressed):
    reconstructor = Reconstructor(stressed, "New", preset="instant")
    reconstructor.fit()
    for old, new in (("peˈmesa", "peˈmisa"), ("ˈpemesa", "ˈpimesa"), ("p e m e s ˈa", "pemeˈsa")):
        assert "".join(reconstructor.predict_word([old], ["Old"]).segments) == new


@pytest.mark.parametrize(
    "rule", ["", "*ˈe > i in open syllables % raising", "*e > i when stressed, in an open syllable"]
)
def test_stress_and_syllables_condition_laws(stressed, tmp_path, rule):
    rules = write(tmp_path / "rules.txt", rule) if rule else None
    found = package.sound_laws(stressed, ancestor="Old", rules=rules)
    assert list(map(str, found.laws)) == ["*e > i when stressed in an open syllable"]
    assert all(d.regular for d in found.derivations)
    found.write_rules(tmp_path / "written.txt")
    again = package.sound_laws(stressed, ancestor="Old", rules=tmp_path / "written.txt")
    assert [law.rule for law in again.laws] == [law.rule for law in found.laws]
