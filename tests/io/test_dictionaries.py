"""Which words and glosses are taken from dictionaries in Toolbox, LIFT and CLDF."""

import pytest
from helpers import CASES

from fevet.io import read
from fevet.io.lexicons import Dictionary
from fevet.io.typed import Typist
from fevet.options.reading import Reading

CORPUS = read(CASES / "inputs" / "gaps.tsv").corpus


def words_in(path):
    words = Dictionary(path, CORPUS, ["Dena"]).words(Typist(CORPUS, Reading()))["Dena"]
    return [(word.form, "".join(word.tokens), word.gloss) for word in words]


@pytest.fixture
def toolbox(tmp_path):
    def words(text):
        (tmp_path / "d.db").write_text(text.replace("; ", "\n"), "utf-8")
        return words_in(tmp_path / "d.db")

    return words


@pytest.fixture
def lift(tmp_path):
    def words(*entries):
        text = "".join(f'<entry id="e{n}">{entry}</entry>' for n, entry in enumerate(entries))
        (tmp_path / "d.lift").write_text(f"<lift>{text}</lift>", "utf-8")
        return words_in(tmp_path / "d.lift")

    return words


def forms(tag, *texts):
    """Each text is `writing-system=word`."""
    pairs = (text.split("=") for text in texts)
    inner = "".join(f'<form lang="{lang}"><text>{word}</text></form>' for lang, word in pairs)
    return f"<{tag}>{inner}</{tag}>"


def sense(gloss):
    return f'<sense><gloss lang="en"><text>{gloss}</text></gloss></sense>'


@pytest.mark.parametrize(
    "style", ["|fv{%s}", "fv:%s", "|i%s|r", "|b|i%s|r", "|b{|fv{%s}}", "|fv %s|fv*"]
)
def test_style_codes_are_removed(toolbox, style):
    found = toolbox(rf"\lx {style % 'muma'}; \de fire, see {style % 'hatu'}")
    assert found == [("muma", "muma", "fire, see hatu")]


def test_style_codes_are_removed_from_a_table(tmp_path):
    (tmp_path / "d.tsv").write_text("Form\tGloss\n|fv{muma}\tfe:fire\nfe:tu\tstar\n", "utf-8")
    assert words_in(tmp_path / "d.tsv") == [("muma", "muma", "fire"), ("fe:tu", "fe:tu", "star")]


@pytest.mark.parametrize("text", ["muma(H)", "muma[LH]", "[muma(H.L)]", "muma HL", "(H)muma"])
def test_a_tone_label_is_no_sound(toolbox, text):
    assert toolbox(rf"\lx muma; \ph {text}; \ge fire") == [("muma", "muma", "fire")]


def test_bound_roots_are_searched_and_affixes_are_not(toolbox, lift):
    roots = r"\lx nara-; \lc naran; \ge ear; \lx kus-; \ps n.rel; \ge nose; \lx -tuk; \ge hit; "
    affixes = r"\lx -an; \ps poss.suf; \ge of it; \va n; \lx -s; \ps n; \ge PL; \lx -k; \ge 1sg"
    assert toolbox(roots + affixes) == [
        ("naran", "nara", "ear"),
        ("naran", "naran", "ear"),
        ("kus-", "kus", "nose"),
        ("-tuk", "tuk", "hit"),
    ]
    kind = '<trait name="morph-type" value="%s"/>'
    assert lift(
        forms("lexical-unit", "qaa=nara-") + forms("citation", "qaa=naran") + kind % "bound root",
        forms("lexical-unit", "qaa=-ka") + kind % "suffix" + sense("again"),
    ) == [("naran", "nara", ""), ("naran", "naran", "")]


def test_each_sense_has_its_gloss_or_its_definition(toolbox, lift):
    expected = [("muma", "muma", "fire; to burn")]
    assert toolbox(r"\lx muma; \sn 1; \ge fire; \de a blaze; \sn 2; \de to burn") == expected
    assert toolbox(r"\lx muma; \ps n; \de a blaze; \ge fire; \ps v; \de to burn") == expected
    defined = f"<sense>{forms('definition', 'en=to burn')}</sense>"
    assert lift(forms("lexical-unit", "qaa=muma") + sense("fire") + defined) == expected


def test_a_variant_entry_has_the_gloss_of_its_main_entry(toolbox, lift):
    text = r"\lx moma; \mn muma2; \lx muma; \hm 1; \ge ash; \lx muma; \hm 2; \ge fire"
    assert toolbox(text)[0] == ("moma", "moma", "fire")
    relation = '<relation type="_component-lexeme" ref="e2"><trait name="%s" value="a"/></relation>'
    found = lift(
        forms("lexical-unit", "qaa=moma") + relation % "variant-type",
        forms("lexical-unit", "qaa=mumaki") + relation % "complex-form-type",
        forms("lexical-unit", "qaa=muma") + sense("fire"),
    )
    assert [gloss for _, _, gloss in found] == ["fire", "", "fire"]


@pytest.mark.parametrize(
    "systems",
    [
        ("qaa-Deva=मुमा", "qaa=muma"),
        ("qaa-fonipa-x-etic=mũmã", "qaa-fonipa-x-emic=muma"),
        ("qaa-x-etic=mũmã", "qaa-x-emic=muma"),
        ("qaa-x-school=mcmx", "qaa-x-ipa=muma"),
        ("qaa-x-school=mcmx", "qaa-x-linguist=muma"),
    ],
)
def test_the_writing_system_that_fits_is_read(lift, caplog, systems):
    caplog.set_level("INFO", "fevet")
    found = lift(forms("lexical-unit", *systems) + forms("variant", *systems))
    assert [segments for _, segments, _ in found] == ["muma", "muma"]
    assert f"such as lexical-unit:{systems[0].split('=')[0]}" in caplog.text


@pytest.mark.parametrize("name", ["daakaka.sfm", "daakaka"])
def test_the_bound_nouns_of_a_real_dictionary(data, name):
    glosses = [gloss for form, _, gloss in words_in(data / "dictionaries" / name) if "-" in form]
    assert {"ear.of", "nose.of", "egg.of", "tail.of", "leg.of"} <= set(glosses)
    assert not any("poss" in gloss for gloss in glosses)
