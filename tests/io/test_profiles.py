import pytest
import segments
from helpers import notes_of, rows_of, words_of, write

from fevet import FevetError, draft_profile
from fevet.io import read
from fevet.options.reading import Reading

TABLE = "Gloss|Aru|Belo\nsky|ngāwha|ngawha\nsun|Rā-ng(a)|ra•, la"
PROFILE = "Grapheme|IPA\nng|ŋ\nwh|ɸ\nā|aː\na•|aː\na|a\nr|ɾ\nl|l"


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "t.tsv", TABLE)


def test_a_profile_for_all_languages(table, tmp_path):
    source = read(table, Reading(profile=write(tmp_path / "p.tsv", PROFILE)))
    assert words_of(source.corpus) == {
        "sky": ["Aru: ŋ aː ɸ a", "Belo: ŋ a ɸ a"],
        "sun": ["Aru: ɾ aː ŋ a", "Belo: ɾ aː", "Belo: l a"],
    }
    assert "lacks" not in notes_of(source)


def test_a_profile_for_each_language_by_name_or_in_a_folder(table, tmp_path):
    general = write(tmp_path / "orthography.tsv", PROFILE)
    own = write(tmp_path / "orthography" / "Belo.tsv", "Grapheme|IPA\n^ng|n\nwh|f\na$|NULL\na|a")
    for profile in ({"": general, "Belo": own}, own.parent):
        source = read(table, Reading(profile=profile))
        assert words_of(source.corpus)["sky"] == ["Aru: ŋ aː ɸ a", "Belo: n a f"]
        assert "Belo.tsv for Belo lacks these letters, which are read as IPA: r (1)" in notes_of(
            source
        )
    with pytest.raises(FevetError, match="no language 'Bela'. Did you mean Belo"):
        read(table, Reading(profile={"Bela": own}))


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("DOCULECT|TOKENS|COGID", "{}|j a m i|1", "j a m i"),
        ("DOCULECT|FORM|TOKENS|COGID", "{}|jami|j a m i|1", "j a m i"),
        ("DOCULECT|FORM|TOKENS|COGID", "{}|jami|x a m i|1", "h a m i"),
        ("DOCULECT|FORM|COGID", "{}|jami|1", "h a m i"),
    ],
)
def test_a_profile_reads_spellings_and_never_segments(tmp_path, header, row, expected):
    path = write(tmp_path / "w.tsv", "\n".join([header, row.format("A"), row.format("B")]))
    profile = write(tmp_path / "p.tsv", "Grapheme|IPA\nj|h")
    assert words_of(read(path, Reading(profile={"A": profile})).corpus)["1"][0] == f"A: {expected}"


def test_punctuation_that_a_profile_lists_is_a_letter(tmp_path):
    path = write(tmp_path / "t.tsv", "COGID|A|B\n1|ta?a|t;a\n2|?a|ka")
    profile = write(tmp_path / "p.tsv", "Grapheme|IPA\n?|ʔ\nt;|tʼ")
    assert words_of(read(path, Reading(profile=profile)).corpus)["1"] == ["A: t a ʔ a", "B: tʼ a"]


def test_a_letter_without_a_sound_is_reported(table, tmp_path):
    profile = write(tmp_path / "p.tsv", f"{PROFILE}\nn|\n-|\nh|NULL")
    assert "gives no sound for n, so" in notes_of(read(table, Reading(profile=profile)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Letter|Sound\na|a", "no orthography profile"),
        ("Grapheme|IPA\na|a\na|ə", "line 3.*already"),
    ],
)
def test_a_bad_profile_is_named(table, tmp_path, text, message):
    with pytest.raises(FevetError, match=message):
        read(table, Reading(profile=write(tmp_path / "p.tsv", text)))


@pytest.mark.parametrize("name", ["draft.tsv", "draft.xlsx"])
def test_a_draft_suggests_sounds_and_can_be_used_at_once(fevet, tmp_path, name):
    path = write(tmp_path / "t.tsv", "COGID|A|B\n1|šų́•-pE|Šuč’a\n2|(wa)ḣa|wa•xa")
    assert fevet("profile", path, "--output", tmp_path / name).status == 0
    source = read(path, Reading(profile=tmp_path / name))
    assert words_of(source.corpus)["1"] == ["A: ʃ u\u0303\u0301ː p E", "B: ʃ u tʃʼ a"]
    assert "lacks" not in notes_of(source)
    assert fevet("profile", path, "--output", tmp_path / name).status == 1
    assert fevet("profile", path, "--output", path, "--force").status == 1


def test_a_draft_lists_unknown_symbols_first_and_suits_the_segments_package(tmp_path):
    path = write(tmp_path / "t.tsv", "COGID|A|B\n1|šapE|šapa\n2|wa-ša|waxa")
    draft_profile(path, "A", output=tmp_path / "p.tsv")
    rows = rows_of(tmp_path / "p.tsv", "\t")
    assert [(row["Grapheme"], row["Note"]) for row in rows[:2]] == [
        ("E", "no known sound"),
        ("a", ""),
    ]
    assert "x" not in [row["Grapheme"] for row in rows]
    assert segments.Tokenizer(str(tmp_path / "p.tsv"))("wa-ša", column="IPA") == "w a + ʃ a"


def test_an_etymological_dictionary_in_americanist_spelling(data, tmp_path):
    draft_profile(data / "more" / "csd", output=tmp_path / "p.tsv")
    corpus = read(data / "more" / "csd", Reading(profile=tmp_path / "p.tsv")).corpus
    sounds = {sound for s in corpus.sets for form in s.forms for sound in form.sounds}
    assert len(corpus.informative) == 1190
    assert {"ʃ", "tʃ", "aː"} <= sounds
    assert not set("".join(sounds)) & set("-()[]{}•·*")


def test_a_draft_suggests_long_vowels_and_flags_y(tmp_path):
    def drafted(words):
        path = write(tmp_path / "t.tsv", f"Gloss|Aru|Belo\nsky|{words}\nsun|ta|ti")
        draft = draft_profile(path, output=tmp_path / "p.tsv", force=True)
        return {row.grapheme: (row.ipa, row.note) for row in draft.graphemes}

    rows = drafted("yaaka|mayoo")
    assert [rows[x] for x in ("y", "aa", "oo")] == [(x, "suggested") for x in ("j", "aː", "oː")]
    corpus = read(tmp_path / "t.tsv", Reading(profile=tmp_path / "p.tsv")).corpus
    assert words_of(corpus)["sky"] == ["Aru: j aː k a", "Belo: m a j oː"]
    ipa, note = drafted("tyk|myna")["y"]
    assert ipa == "y" and "write j" in note
