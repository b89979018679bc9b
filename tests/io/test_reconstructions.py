"""No score or probability rests on a circle."""

import pytest
from helpers import CASES, EXAMPLE, FAST, family_rows, rows_of, write

import fevet as package
from fevet.io import read
from fevet.options.reading import Reading

CIRCULAR = CASES / "circular-proto.tsv"
TRUTH = {row["COGID"]: row["Aru"] for row in rows_of(CASES / "circular-proto-truth.tsv", "\t")}


def claimed_and_right(predictions):
    right = sum(" ".join(p.segments) == TRUTH[p.cognateset_id] for p in predictions)
    return sum(p.probability for p in predictions), right


@pytest.mark.parametrize(
    ("options", "without"),
    [({}, ()), ({"with_reconstructions": True}, "ProtoX"), ({"attested": "ProtoX"}, "ProtoX")],
)
def test_the_expectation_is_honest(options, without):
    reconstructor = package.Reconstructor(CIRCULAR, "Aru", preset="instant", **options)
    reconstructor.fit()
    predictions = reconstructor.predict_gaps(without=without)
    claimed, right = claimed_and_right(predictions)
    assert len(predictions) == 50 and abs(claimed - right) < 7
    assert {c.language for c in reconstructor.evidence(predictions[0])[0].witnesses} == {
        "Belo",
        "Cimi",
    }


def test_a_model_that_was_calibrated_on_a_circle_is_calibrated_again(fevet, tmp_path):
    fevet("train", CIRCULAR, "--with-reconstructions", *FAST, "--output", tmp_path / "m")
    model = package.Reconstructor.load(tmp_path / "m", CIRCULAR, "Aru")
    claimed, right = claimed_and_right(model.predict_gaps())
    assert abs(claimed - right) < 10


@pytest.mark.parametrize("split", [{}, {"test_size": 0.3}])
def test_an_evaluation_is_not_flattered(split):
    def exact(**options):
        return package.evaluate(CIRCULAR, "Aru", preset="instant", **split, **options).scores.Exact

    assert exact() < 0.65 and exact(with_reconstructions=True) > 0.95
    assert exact(attested="ProtoX") == exact(with_reconstructions=True)


def test_an_audit_cites_no_reconstruction():
    assert not [s for s in package.audit(CIRCULAR, "Aru") if "ProtoX" in s.correspondence]


@pytest.mark.parametrize(
    ("name", "star", "options", "expected"),
    [
        ("Proto-Western", "", {}, True),
        ("Western (proto)", "", {}, True),
        ("PWn", "*", {}, True),
        ("Latin", "", {}, False),
        ("PWn", "", {"reconstructed": "PWn"}, True),
        ("Proto-Western", "*", {"attested": "Proto-Western"}, False),
    ],
)
def test_names_stars_and_the_user_say_what_is_reconstructed(
    tmp_path, name, star, options, expected
):
    rows = (
        f"{name}|{star}{word.replace(' ', '')}|{word}|{i}" if x == "Proto" else f"{x}|x|{word}|{i}"
        for i, x, word in family_rows(8)
    )
    path = write(tmp_path / "w.tsv", "\n".join(["DOCULECT|FORM|TOKENS|COGID", *rows]))
    source = read(path, Reading(**options))
    assert source.corpus.circular("North") == ({name} if expected else set())
    assert any(f"descendants: {name}" in note for note in source.notes.not_witnesses) == expected


def test_a_reconstruction_is_a_witness_outside_its_subgroup(tmp_path):
    rows = (f"{x}|{word}|{i}" for i, x, word in family_rows())
    path = write(tmp_path / "w.tsv", "\n".join(["DOCULECT|TOKENS|COGID", *rows]))
    tree = write(tmp_path / "t.nwk", "((North,South)Proto,East);")
    reconstructor = package.Reconstructor(path, preset="instant", tree=tree)
    reconstructor.fit()
    heard = {p.language for p in reconstructor.predict_gaps() if "Proto" in p.query.witnesses}
    assert heard == {"East"}


def test_a_question_from_a_reconstruction_alone_says_so(fevet):
    assert "rests only on a reconstruction" in fevet("ask", EXAMPLE, "ProtoPolynesian=tapu").out


def test_witnesses_that_do_not_correspond():
    reconstructor = package.Reconstructor(EXAMPLE, "Hawaiian", preset="instant")
    reconstructor.fit()
    odd = reconstructor.predict_word(["mata", "mauŋa"], ["Maori", "Samoan"])
    assert odd.warnings == ("the witnesses do not correspond",) and odd.probability < 0.35
    assert not reconstructor.predict_word(["fale", "fale"], ["Tongan", "Samoan"]).warnings
