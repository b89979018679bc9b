"""Files as linguists have them read like clean ones, or get a message that names the cause."""

import shutil

import pytest
from helpers import CASES, cldf, notes_of, words_of, write

from fevet import FevetError
from fevet.corpus.gaps import find_gaps
from fevet.io import read
from fevet.options.reading import Reading
from fevet.tasks.setup.checks import require_cognates

NULU = ["Aru: n u l u", "Belo: n u l u", "Cimi: n u r u"]
MATA = ["A: m a t a", "B: m a k a"]


@pytest.mark.parametrize(
    ("name", "id_", "words", "note"),
    [
        ("alignment-only.tsv", "1", NULU, "sounds come from the column ALIGNMENT"),
        ("borrowing-table", "1", NULU[:2], "1 form marked as loans"),
        ("cognate-column-names.tsv", "1", NULU, "the column COGNATES"),
        ("columns-that-are-no-language.tsv", "1", MATA, "are A, B, and not COGID, ID, Gloss_EN, S"),
        ("ditto-quotes.tsv", "1", [*MATA, "C: m a k a", "D: m a k a"], "2 ditto marks"),
        ("doubt-suffix.tsv", "4", ["Aru: k o t o", "Cimi: k o s o"], "3 forms whose cognacy is"),
        ("expert-alignments.tsv", "1", NULU, "used as they stand"),
        ("first-cell-hash.tsv", "1", ["A: t a h i", "B: k a h i"], "COGID"),
        ("first-cell-like-header.tsv", "1", ["A: t a h i", "B: k a h i"], "COGID"),
        ("gloss-first.tsv", "1", MATA, "The languages are A, B"),
        ("loan-flags.tsv", "1", [*MATA, "C: m a k a"], "COGID"),
        ("loan-sets-table", "1", NULU, "loans.csv seems to be about loans, but is not read"),
        ("missing-marks.tsv", "2", ["A: t a l i", "B: t a r i"], "not recorded: 7"),
        (
            "morphemes-split-by-tone.tsv",
            "101",
            ["Aru: l u ²¹", "Belo: l u ²¹", "Cimi: r u ²¹"],
            "COGIDS",
        ),
        ("proto-as-evidence.tsv", "1", [*NULU, "Proto-X: n u l u"], "descendants: Proto-X"),
        ("ring-boundary.tsv", "1", NULU, "COGID"),
        ("second-form-not-listed.tsv", "1", [*NULU, "Aru: z e z e"], "nulu, not zeze (form 47)"),
        ("variants-in-cell.tsv", "1", [NULU[0], "Aru: n o l o", *NULU[1:]], "each is a form: 3"),
        ("wide-table-no-cogid.tsv", "1", NULU, "and not Etymon"),
        ("windows-1252.tsv", "1", ["A: m a ð a", "B: m æ t a"], "read as Windows-1252"),
        (
            "bare-forms-with-title",
            "2",
            [f"{x}: n u m e" for x in ("Samoan", "Maori", "Hawaiian")],
            "line 3",
        ),
    ],
)
def test_a_case_has_its_words_and_its_note(name, id_, words, note):
    source = read(CASES / name)
    assert words_of(source.corpus)[id_] == words
    assert note in notes_of(source)


def test_a_sets_own_form_is_a_member():
    assert "PX: l a m i" in words_of(read(CASES / "protoform-in-cognateset-table").corpus)["2"]


def test_an_empty_row_leaves_a_gap_open_and_a_dash_does_not():
    gaps = find_gaps(read(CASES / "empty-row-is-a-word.tsv").corpus, ["Doda"])
    assert [query.cognates.id for query in gaps] == ["1", "2"]


def as_table(folder, cells):
    rows = "".join(f'{n},"{a}","{b}"\n' for n, (a, b) in enumerate(cells, 1))
    (folder / "t.csv").write_text(f"COGID,A,B\n{rows}", "utf-8")
    return folder / "t.csv"


def _long(cells):
    return [
        (x, f"c{n}", c, n) for n, row in enumerate(cells, 1) for x, c in zip("AB", row, strict=True)
    ]


def as_wordlist(folder, cells):
    rows = "".join("\t".join(map(str, row)) + "\n" for row in _long(cells))
    (folder / "w.tsv").write_text(f"DOCULECT\tCONCEPT\tFORM\tCOGID\n{rows}", "utf-8")
    return folder / "w.tsv"


def as_cldf(folder, cells):
    return cldf(folder, [(*row[:3], str(row[3])) for row in _long(cells)], None, ["Cognateset_ID"])


FORMATS = pytest.mark.parametrize("make", [as_table, as_wordlist, as_cldf])
WHOLE = [("taliŋa", "kalina"), ("afi", "ahi"), ("lima", "rima"), ("manu", "manu")]
SEGMENTED = [tuple(map(" ".join, row)) for row in WHOLE]
BOTH = ["n u l u", "n o l o"]


@FORMATS
@pytest.mark.parametrize(
    ("others", "cell", "words"),
    [
        *((WHOLE, f"nulu{mark}nolo", BOTH) for mark in ("/", " ~ ", ", ", ";", " or ")),
        *((SEGMENTED, f"n u l u{mark}n o l o", BOTH) for mark in (" / ", " ~ ", ", ", ";", " or ")),
        (SEGMENTED, "n ú/u l u", ["n u l u"]),
        (SEGMENTED, "nulu", ["n u l u"]),
        (WHOLE, "nulu (archaic)", ["n u l u"]),
        (WHOLE, "\u200enu\xadlu\x00", ["n u l u"]),
        (SEGMENTED, "\u200en u l u\x00", ["n u l u"]),
        (WHOLE, "нулу ноло", ["н у л у н о л о"]),
        (WHOLE, "Nulu", ["n u l u"]),
        (WHOLE, "ˈk'o.pʃa", ["kʼ o p ʃ a"]),
        (WHOLE, "na", ["n a"]),
        (SEGMENTED, "n a", ["n a"]),
        *((kind, mark, []) for kind in (WHOLE, SEGMENTED) for mark in ("n/a", "NA", "—", "??")),
    ],
)
def test_a_cell_means_the_same_in_every_format(tmp_path, make, others, cell, words):
    corpus = read(make(tmp_path, [(cell, others[0][1]), *others])).corpus
    assert words_of(corpus)["1"] == [*(f"A: {word}" for word in words), "B: k a l i n a"]


@FORMATS
def test_a_slash_that_may_divide_two_segmented_words_is_reported(tmp_path, make):
    source = read(make(tmp_path, [("n u l u/n o l o", "a n g ā/a n g a"), *SEGMENTED]))
    assert "also in 'n u l u/n o l o' (1 such cell)" in notes_of(source)


@FORMATS
@pytest.mark.parametrize(
    "cells",
    [
        [("ta?e", "tane"), ("?ata", "kata")],
        [("t a ? e", "t a n e"), ("m a? t a", "m a t a")],
        [("? a t a", "k a t a"), ("? u l u", "k u l u")],
    ],
)
def test_ipa_that_became_question_marks_is_refused(tmp_path, make, cells):
    with pytest.raises(FevetError, match="line 2.*encoding without IPA"):
        read(make(tmp_path, cells))


def test_question_marks_that_lost_nothing(tmp_path):
    with pytest.raises(FevetError, match="line 2.*encoding without IPA"):
        read(CASES / "ipa-lost-to-question-marks.csv")
    doubts = read(as_table(tmp_path, [("mata?, maka", "mata"), ("afi?", "ahi")]))
    assert words_of(doubts.corpus)["1"] == ["A: m a t a", "A: m a k a", "B: m a t a"]
    predicted = read(as_table(tmp_path, [("? a f i", "a h i"), ("? i k a", "i k a")]))
    assert len(predicted.stored) == 2
    assert "not attested: 1/A, 2/A" in notes_of(predicted)


def wordlist(folder, *extras, columns="COGID"):
    rows = (f"{n}|L{n}|eye|m a t a|{extra}" for n, extra in enumerate(extras, 1))
    return write(folder / "w.tsv", "\n".join([f"ID|DOCULECT|CONCEPT|TOKENS|{columns}", *rows]))


def test_marks_on_a_set_id(tmp_path):
    path = wordlist(tmp_path, "12", "!12", "12?", "12 ??", "12(?)", "x", "NA", ".")
    assert [[f.id for f in s.forms] for s in read(path).corpus.sets] == [["1", "2"]]
    assert [len(s.forms) for s in read(path, Reading(doubtful=True)).corpus.sets] == [5]
    assert list(words_of(read(CASES / "set-id-na.tsv").corpus)) == ["1"]


def test_na_is_an_id_among_others_like_it(tmp_path):
    assert list(words_of(read(wordlist(tmp_path, "MA", "MA", "NA", "NA")).corpus)) == ["MA", "NA"]


def test_unclear_loan_flags_are_listed_with_an_option(tmp_path):
    path = wordlist(tmp_path, "1|", "1|no", "1|Erbwort", "1|Spanish", "1|x", columns="COGID|LOAN")
    assert "'Erbwort' (1), 'Spanish' (1)" in notes_of(read(path))
    assert "--loan-values" in notes_of(read(path))
    (cognates,) = read(path, Reading(loan_values=["spanish"])).corpus.sets
    assert cognates.withheld == {"L4", "L5"}


def test_a_wide_tables_loans_and_doubts_stay_out(tmp_path):
    path = write(tmp_path / "t.tsv", "COGID|A|B|Loan\n1|t a|k a|no\n2|m a|m a|yes\n3?|p a|p a|")
    assert [s.id for s in read(path).corpus.informative] == ["1"]
    assert len(read(path, Reading(loans=True, doubtful=True)).corpus.informative) == 3


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("No.|English|POS|Aru|Belo|Notes\n1|eye|n|oki|oki|see 2\n2|ear|n|kipi|hepi|", "Aru,Belo"),
        (
            "Character|Middle Chinese|Gan|Wu\n高|kaw¹|kau˦˨|kɔ˥˧\n紅|ɣuŋ¹|fuŋ˧˥|-",
            "Middle Chinese,Gan,Wu",
        ),
        ("Romanian|French|Italian\nlapte|lɛ|latte\nnoapte|nɥi|nɔtte", "Romanian,French,Italian"),
    ],
)
def test_the_languages_of_a_wide_table(tmp_path, text, languages):
    path = write(tmp_path / "t.tsv", text)
    assert ",".join(read(path).corpus.languages) == languages
    chosen = tuple(languages.split(",")[:2])
    assert read(path, Reading(language_columns=chosen)).corpus.languages == chosen


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("|eye|ear|nose\nA|mata|teliŋa|ihu\nB|mata|taliŋa|isu\nC|maka|kalina|ihu", "Transpose"),
        ("CONCEPT|DOCULECT|TOKENS\n#NAME?|A|t a", "line 2.*#NAME"),
        ('ID,DOCULECT,CONCEPT,TOKENS\n1,A,",t a\n2,B,",k a', "line 2.*quote"),
        (
            "ID|DOCULECT|CONCEPT|TOKENS|Etym\n1|A|a|t a|1\n2|B|a|k a|1\n3|A|b|m u|2",
            "cognates=Etym",
        ),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(FevetError, match=message):
        require_cognates(read(write(tmp_path / "t.tsv", text)))


def test_a_quoted_cell_of_two_lines_is_no_two_rows(tmp_path):
    path = write(tmp_path / "t.tsv", 'Gloss|A|B\neye|mata|maka\near|"tali\ntari"|kali')
    assert words_of(read(path).corpus)["ear"] == ["A: t a l i", "A: t a r i", "B: k a l i"]


def test_merged_concept_cells_in_a_wordlist_are_reported(tmp_path):
    path = write(tmp_path / "w.tsv", "Variety|Meaning|Phonetic|COGID\nA|eye|mata|1\nB||maka|1")
    assert words_of(read(path).corpus) == {"1": MATA}
    assert "Rows without a concept: 1, first at" in notes_of(read(path))


def test_brackets_count_in_an_alignment_column_without_a_property(tmp_path):
    forms = [("A", "eye", "m a t a n a", "1", "m a t a ( n a )"), ("B", "eye", "m a k a", "1", "")]
    source = read(cldf(tmp_path, forms, None, ["Cognateset_ID", "Alignment"]))
    assert words_of(source.corpus) == {"1": MATA}
    assert "Brackets in the alignments leave sounds of 1 form out" in notes_of(source)


def test_a_declared_dialect_wins(tmp_path):
    clean = read(shutil.copytree(CASES / "borrowing-table", folder := tmp_path / "d")).corpus.sets
    metadata = folder / "Wordlist-metadata.json"
    dialect = '{"dialect": {"delimiter": ";", "skipRows": 1},'
    metadata.write_text(metadata.read_text().replace('"dialect"', '"x:y"').replace("{", dialect, 1))
    for table in folder.glob("*.csv"):
        table.write_text("ID;Title\n" + table.read_text("utf-8").replace(",", ";"), "utf-8")
    assert read(folder).corpus.sets == clean


@pytest.mark.parametrize("corner", ["COGID", "ID"])
def test_a_table_with_one_word_in_each_row_is_not_taken_for_transposed(tmp_path, corner):
    rows = (
        f"{n}|" + "|" * (n % 3) + f"t a {'ptk'[n % 2]} a" + "|" * (2 - n % 3) for n in range(1, 13)
    )
    path = write(tmp_path / "sparse.tsv", "\n".join([f"{corner}|A|B|C", *rows]))
    assert read(path).corpus.languages == ("A", "B", "C")


def test_a_name_is_one_however_its_accents_are_encoded():
    corpus = read(CASES / "language-nfd-once.tsv").corpus
    assert len(corpus.languages) == 4
    assert corpus.language("Torerae\u0301") == corpus.language("Torera\xe9")
