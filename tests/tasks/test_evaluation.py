import random
from dataclasses import replace

import pytest
from helpers import (
    FAST,
    cognate_set,
    family,
    family_cldf,
    family_table,
    family_wordlist,
    run_of,
    write,
)

from fevet.corpus.sets import Query
from fevet.corpus.splits import folds, hold_out
from fevet.io import read
from fevet.phonology.features import FEATURES
from fevet.tasks.evaluate.baselines import Baseline
from fevet.tasks.evaluate.error_analysis import ErrorAnalysis
from fevet.tasks.evaluate.metrics import score
from fevet.tasks.evaluate.outcomes import Outcome, calibration_error, calibration_tables
from fevet.tasks.evaluate.result import Evaluation


def outcome(predicted, gold, family=""):
    return Outcome("1", "A", tuple(predicted.split()), tuple(gold.split()), family=family)


@pytest.mark.parametrize("seed", range(3))
def test_the_metrics_equal_lingrexs(seed):
    from lingrex.reconstruct import eval_by_bcubes, eval_by_dist

    rng = random.Random(seed)
    pairs = [
        [rng.choices(["t", "a", "aː", "tʃ", "m"], k=rng.randint(0, 6)) for _ in "pg"]
        for _ in range(80)
    ]
    expected = eval_by_dist(pairs), eval_by_dist(pairs, normalized=True), eval_by_bcubes(pairs)
    assert score([(tuple(a), tuple(b)) for a, b in pairs])[:3] == pytest.approx(expected)


def test_folds_test_each_set_once_and_never_train_on_it():
    splits = folds(family(20), 3, seed=0)
    assert sorted(int(s.id) for split in splits for s in split.held_out) == list(range(1, 21))
    for split in splits:
        assert len(split.training.sets) + len(split.held_out) == 20
        assert not set(split.training.sets) & set(split.held_out)
        assert all(q.language not in q.cognates.witnesses for q, _ in split.items())


def test_a_form_in_two_sets_is_not_on_both_sides():
    first, second = family().sets[:2]
    shared = first.forms[0]
    sets = (first, replace(second, forms=(shared, *second.forms[1:])))
    split = hold_out(replace(family(), sets=sets), 0.5, seed=0)
    ((training,), (held_out,)) = split.training.sets, split.held_out
    assert shared in held_out.forms and shared not in training.forms


def test_calibration():
    hit, miss = outcome("a", "a"), replace(outcome("b", "a"), alternatives=(("a",),))
    outcomes = [
        replace(o, probability=p) for o, p in ((hit, 1.0), (miss, 0.9), (hit, 0.25), (miss, 0.25))
    ]
    assert calibration_error(outcomes) == pytest.approx((0.9 + 0.5) / 4)
    confidence, summary = calibration_tables(outcomes)
    assert confidence.rows == [("0.2 to 0.3", 2, 0.25, 0.5, 0.5), ("0.9 to 1.0", 2, 0.95, 0.5, 0.5)]
    assert summary.rows[0][2:] == (0.5, 1.0)


@pytest.mark.parametrize(
    ("predicted", "gold", "category"),
    [
        ("t a", "t a m", "Deletion"),
        ("t a m", "t a", "Insertion"),
        ("t a ⁵⁵", "t a ³⁵", "Tones"),
        ("t u", "t o", "Both vowels or glides"),
        ("t a j", "t a i", "Both vowels or glides"),
        ("b a", "p a", "Both consonants"),
        ("j a", "l a", "Vowel or glide and consonant"),
        ("t ai", "t au", "Diphthongs"),
    ],
)
def test_error_categories(predicted, gold, category):
    assert dict(ErrorAnalysis([outcome(predicted, gold)]).tables()[0].rows)[category] == 1


def test_errors_have_a_direction_and_each_family_counts_the_same():
    analysis = ErrorAnalysis(
        [outcome("b a", "p a", "large")] * 9 + [outcome("t ãː", "t a", "small")]
    )
    _, sounds, features = analysis.tables()
    assert sounds.rows == [("p", "b", 0.5), ("a", "ãː", 0.5)]
    assert features.rows == [
        ("voi", "-", "+", 0.5),
        ("nas", "-", "+", 0.25),
        ("long", "-", "+", 0.25),
    ]
    matrix = analysis.co_occurrence()
    assert matrix[FEATURES.index("nas"), FEATURES.index("long")] == 1 == matrix.sum() / 2


@pytest.mark.parametrize("system", ["corpar", "svm"])
def test_lingrex_baselines_learn_a_regular_family(system, tmp_path):
    # CorPaR learns nothing from data without gaps.
    split = hold_out(read(family_table(tmp_path / "t.tsv", 160)).corpus, 0.1, seed=0)
    queries, gold = zip(*split.items(["East"]), strict=True)
    assert (
        score(
            list(
                zip(
                    [p.word for p in Baseline(system, split.training).propose(queries)],
                    gold,
                    strict=True,
                )
            )
        ).Exact
        > 0.8
    )


def test_the_most_typical_witness():
    query = Query(cognate_set(1, {"A": "mulo", "B": "taka", "C": "taki", "D": "toka"}), "E")
    assert Baseline("typical", family()).propose([query])[0].word == tuple("taka")


@pytest.mark.parametrize("make", [family_cldf, family_table, family_wordlist])
def test_any_output_can_be_scored(fevet, tmp_path, make):
    source, sets = read(make(tmp_path / "in")), family().sets
    north, south = sets[3].witnesses["North"].sounds, sets[7].witnesses["South"].sounds
    source.write(
        run_of(source, ("4", "North", " ".join(north)), ("8", "South", " ".join(south[1:]))),
        tmp_path / "out",
    )
    gold = write(
        tmp_path / "gold.tsv", f"COGID|North|South\n4|{' + '.join(north)}|\n8||{' '.join(south)}"
    )
    out = fevet(
        "evaluate", "--predictions", tmp_path / "out", "--gold", gold, "--format", "tsv"
    ).out
    rows = [line.split("\t") for line in out.splitlines()]
    assert rows[:2] == [
        ["Language", "ED", "NED", "BC", "Exact", "Words"],
        ["North", "0.0000", "0.0000", "1.0000", "1.0000", "1"],
    ]
    assert rows[3][:3] == ["mean", "0.5000", f"{0.5 / len(south):.4f}"]


@pytest.mark.parametrize(
    "text", ["Cognateset_ID|Language_ID|Segments\n1|A|t o", "COGID|A|B\n1|t o|"]
)
def test_flat_tables_and_the_result_layout_can_be_scored(fevet, tmp_path, text):
    predictions, gold = (
        write(tmp_path / "p.tsv", text),
        write(tmp_path / "g.tsv", "COGID|A|B\n1|t a|m a"),
    )
    out = fevet("evaluate", "--predictions", predictions, "--gold", gold, "--format", "tsv").out
    assert out.splitlines()[-1] == "mean\t1.0000\t0.5000\t1.0000\t0.0000\t"


def test_evaluating_a_dataset_with_everything(fevet, tmp_path):
    result = fevet(
        "evaluate",
        family_table(tmp_path / "t.tsv"),
        "--folds",
        2,
        "--target",
        "North",
        "--baselines",
        "--errors",
        "--calibration",
        "--output",
        tmp_path / "out",
        "--plot-format",
        "png",
        *FAST,
    )
    assert result.status == 0
    for text in ("| North", "LingRex SVM", "most typical witness", "Top 5", "Errors by category"):
        assert text in result.out
    assert "| South" not in result.out
    assert "\\toprule" in (tmp_path / "out" / "feature-errors.tex").read_text()
    for name in ("feature-heatmap", "reliability"):
        assert (tmp_path / "out" / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_the_summary_tells_the_share_of_words_from_the_mean_over_languages():
    right = [Outcome(str(i), "Large", ("a",), ("a",)) for i in range(3)]
    result = Evaluation("data", [*right, Outcome("3", "Small", ("a",), ("o",))], [])
    assert (
        result.summary == "4 words of data, 75% exact; mean over 2 languages: 50% exact, NED 0.500"
    )
    rows = [line.split("\t") for line in result.render("tsv").splitlines()]
    assert [(row[0], row[-1]) for row in rows[:3]] == [
        ("Language", "Words"),
        ("Large", "3"),
        ("Small", "1"),
    ]
