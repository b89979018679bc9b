"""Reading family trees, and reconstructing only what the evidence reaches."""

import logging
import re
import socket

import pycldf
import pytest
from helpers import EXAMPLE, cldf, is_valid, proto_words, reflexes, rows_of, write

from fevet import FevetError, Reconstructor, sound_laws
from fevet.corpus.tree import is_named
from fevet.io import read
from fevet.options.settings import Question
from fevet.tasks.setup.trees import family_tree

INSTANT = ("--preset", "instant")
NEWICK = "(((a,b)West,c)Core,far)Top;"
#: The witnesses of the sets 1 to 5. All later sets have every language.
SPARSE = ["a b", "a c", "b far", "c far", "c odd"]


@pytest.fixture(scope="module")
def polynesian():
    return read(EXAMPLE)


def tree_of(source, tmp_path, text):
    (tmp_path / "tree.nwk").write_text(text, "utf-8")
    return family_tree(source, Question(tree=tmp_path / "tree.nwk"))


@pytest.mark.parametrize(
    "text",
    [
        "(Tongan,(Samoan,Maori)Proto_Nuclear)ProtoPolynesian;",
        "\ufeff( tongan ,\r\n  (Samoan, Māori) '*Proto Nuclear'\r\n) Proto-Polynesian",
        "[&R] (tong1325[&x=1,y=2]:1e-3,((samo1305:1,maor1246:1)0.95)Proto_Nuclear:2)poly1242;",
        "('Tonga (Islands) [tong1325][ton]-l-',(Samoan,Maori)'Proto Nuclear [nucl1485]')poly1242;",
        "#NEXUS\nbegin trees; translate 1 Tongan, 2 Samoan, 3 Maori;\n"
        "tree a = (1,(2,3)Proto_Nuclear)ProtoPolynesian; end;",
    ],
)
def test_trees_as_people_and_programs_write_them(polynesian, tmp_path, text):
    tree = tree_of(polynesian, tmp_path, text)
    assert [*filter(is_named, tree.lineage("Maori"))] == [
        "Maori",
        "Proto_Nuclear",
        "ProtoPolynesian",
    ]
    assert tree.nearest_descendants("ProtoPolynesian") == ["Tongan", "Proto_Nuclear"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "holds no Newick tree"),
        ("(Tongan,(Samoan,Maori)N;", "is no Newick tree"),
        ("(Tongan (Samoan,Maori)N)P;", "a comma is missing after Tongan"),
        ("(Tongan,(Maori,Māori)N)P;", "has Maori twice"),
        ("((Samoan,Maori)N (Tongan,Hawaiian)E)P;", "a comma is missing after N,"),
        ("Tongan,(Samoan,Maori)N;", "Tongan stands outside the outermost brackets"),
        ("(Tongan,(Samoan,Maori)Proto Nuclear)P;", "as in 'Proto Nuclear'"),
        ("(Hawai'ian,K'iche')P;", "as in 'Hawai''ian'"),
        ("(“Tongan”,Maori)P;", "as in 'Tongan'"),
        ("(x,y)z;", "names no language"),
        ("#NEXUS\nbegin taxa; end;", "holds no Newick tree"),
    ],
)
def test_a_faulty_tree_is_refused(polynesian, tmp_path, text, message):
    with pytest.raises(FevetError, match=f"tree.nwk .*{message}"):
        tree_of(polynesian, tmp_path, text)


def forms():
    for i, proto in enumerate(proto_words(25), 1):
        top, north, south, east = map(" ".join, reflexes(proto).values())
        words = {"a": north, "b": north, "c": south, "far": east, "odd": top}
        words |= {"Core": top, "Top": top} if i > 10 else {}
        for language in SPARSE[i - 1].split() if i <= len(SPARSE) else words:
            yield language, f"c{i}", words[language], str(i)


@pytest.fixture
def data(tmp_path):
    """A CLDF dataset whose TreeTable has no place for the language `odd`."""
    rows = list(forms())
    judgements = [(n, row[3]) for n, row in enumerate(rows, 1)]
    folder = cldf(tmp_path / "data", [row[:3] for row in rows], judgements)
    (dataset,) = pycldf.iter_datasets(folder)
    dataset.add_component("MediaTable")
    dataset.add_component("TreeTable")
    (folder / "tree.nwk").write_text(NEWICK)
    dataset.write(
        MediaTable=[{"ID": "m", "Media_Type": "text/x-nh", "Download_URL": "file:///tree.nwk"}],
        TreeTable=[{"ID": "t", "Name": "1", "Media_ID": "m", "Tree_Is_Rooted": True}],
    )
    return folder


def test_a_tree_on_the_network_is_never_fetched(fevet, data, tmp_path, monkeypatch):
    media = data / "media.csv"
    media.write_text(media.read_text().replace("file:/", "https://trees.invalid/"))
    asked = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: asked.append(address))
    result = fevet("predict", data, "--ancestor", "Core", "--output", tmp_path / "out", *INSTANT)
    assert "not in the dataset, but at https://trees.invalid" in result.err
    assert (tmp_path / "out" / "media.csv").exists()
    assert not asked


def sparse_sets(table, language):
    rows = (row for row in rows_of(table, "\t") if row["Language_ID"] == language)
    return [n for row in rows if (n := int(row["Cognateset_ID"])) <= len(SPARSE)]


@pytest.mark.parametrize(
    "options, reached, told",
    [
        ((), [2, 3, 4], "2 with one branch and no outsider. The level that they reach: West (1)"),
        (
            (),
            [2, 3, 4],
            "no place in the tree, and count neither as daughters nor as outsiders: odd",
        ),
        (("--tree", "none"), [1, 2, 3, 4, 5], "Wrote 10"),
        (
            ("--tree", "none", "--descendants", "a", "b"),
            [1, 2, 3],
            "2 with no word of its subgroup",
        ),
    ],
)
def test_an_ancestor_is_reconstructed_where_it_is_reached(fevet, data, options, reached, told):
    table = data.parent / "out.tsv"
    result = fevet("predict", data, "--ancestor", "Core", "--table", table, *options, *INSTANT)
    assert sparse_sets(table, "Core") == reached
    assert told in result.err


def test_outsiders_stay_witnesses(data):
    reconstructor = Reconstructor(data, ancestor="Core", preset="instant")
    reconstructor.fit()
    (word,) = [p for p in reconstructor.predict_gaps() if p.cognateset_id == "4"]
    assert {w.language for w in reconstructor.evidence(word)[0].witnesses} == {"c", "far"}


def test_all_ancestors_in_one_run(fevet, data):
    table, out = data.parent / "out.tsv", data.parent / "out"
    fevet("predict", data, "--all-ancestors", "--table", table, "--output", out, *INSTANT)
    reached = {node: sparse_sets(table, node) for node in ("West", "Core", "Top")}
    assert reached == {"West": [1, 2, 3], "Core": [2, 3, 4], "Top": [3, 4]}
    rows = {(row["Language_ID"], row["Cognateset_ID"]): row for row in rows_of(table, "\t")}
    assert "rests on the predicted form of Core" in rows["Top", "3"]["Warnings"]
    assert "predicted" not in rows["Core", "4"]["Warnings"]
    assert is_valid(out)
    assert "from predicted Core" in (out / "forms.csv").read_text("utf-8")


def test_suggestions_and_laws_keep_to_the_subgroup(data):
    suggested = Reconstructor(data, ancestor="Top", preset="instant").suggest(20)
    assert {"3", "4"} == {s.cognateset_id for s in suggested} & set("12345")
    assert {d.language for d in sound_laws(data, ancestor="Core").derivations} == {"a", "b", "c"}
    with pytest.raises(FevetError, match="Core is no ancestor of far"):
        sound_laws(data, "far", ancestor="Core")


@pytest.fixture
def wordlist(tmp_path):
    codes = {"a": "aaaa1234", "b": "bbbb1234", "c": "cccc1234", "far": "farr1234"}
    codes |= {"Core": "core1234", "Top": "topp1234", "odd": ""}
    rows = (
        f"{n}|{'Proto' * id_.istitle()}{id_}|{concept}|{word}|{cogid}|{codes[id_]}"
        for n, (id_, concept, word, cogid) in enumerate(forms(), 1)
    )
    header = "ID|DOCULECT|CONCEPT|TOKENS|COGID|GLOTTOCODE"
    return write(tmp_path / "words.tsv", "\n".join([header, *rows]))


def test_glottolog_places_languages_by_their_codes(fevet, wordlist, tmp_path):
    west, table = "core1234/west1234", tmp_path / "out.tsv"
    for path in (f"{west}/aaaa1234", f"{west}/bbbb1234", "core1234/cccc1234", "farr1234"):
        (tmp_path / "glottolog/languoids/tree/topp1234" / path).mkdir(parents=True)
    asked = ("predict", wordlist, "--ancestor", "ProtoCore", "--table", table, *INSTANT)
    assert "no languoids/tree" in fevet(*asked, "--glottolog", tmp_path).err
    assert not fevet(*asked, "--glottolog", tmp_path / "glottolog").status
    assert sparse_sets(table, "ProtoCore") == [2, 3, 4]


def test_several_proto_languages_without_a_tree_are_warned_of(wordlist, caplog):
    with caplog.at_level(logging.WARNING, "fevet"):
        sound_laws(wordlist, ancestor="ProtoCore")
    assert re.search("2 proto-languages and no tree.*descendants=", caplog.text)


def test_a_hidden_proto_language_asks_for_no_tree(fevet):
    asked = ("reconstruct", EXAMPLE, "--ancestor", "Draft")
    assert "2 proto-languages and no tree" in fevet(*asked).err
    assert "no tree" not in fevet(*asked, "--without", "ProtoPolynesian").err


@pytest.mark.parametrize(
    "options, message",
    [
        (("--all-ancestors",), "needs a tree with named inner nodes"),
        (("--descendants", "a"), "Name it with --ancestor"),
        (("--ancestor", "ProtoCore", "--descendants", "ProtoCore"), "cannot descend"),
        (("--ancestor", "ProtoCore", "--descendants", "nobody"), "nobody"),
    ],
)
def test_what_is_refused(fevet, wordlist, options, message):
    result = fevet("predict", wordlist, *options, *INSTANT)
    assert result.status == 1 and message in result.err.splitlines()[-1]


@pytest.mark.parametrize("tree", [None, "((d0,d1,d2,d3,d4,d5,d6,d7,d8,d9),North,South)Proto;"])
def test_ten_dialects_do_not_outvote_the_other_branches(tmp_path, tree):
    """The dialects have all turned e into i, and s into h."""
    words, dialects = proto_words(60), [f"d{i}" for i in range(10)]
    rows = ["|".join(["COGID", "North", "South", *dialects])]
    for number, word in enumerate(words, 1):
        own = (reflexes(word)[name] for name in ("North", "South", *["East"] * 10))
        rows.append("|".join([str(number), *map(" ".join, own)]))
    table = write(tmp_path / "table.tsv", "\n".join(rows))
    tree = tree and write(tmp_path / "tree.nwk", tree)
    model = Reconstructor(table, ancestor="Proto", preset="instant", tree=tree)
    model.fit()
    made = model.predict_gaps()
    changed = [(p, word) for p, word in zip(made, words, strict=True) if {"e", "s"} & set(word)]
    assert len(changed) > 20
    for prediction, word in changed:
        branches = (reflexes(word)[name] for name in ("North", "South", "East"))
        for found, sound, *own in zip(prediction.sounds, word, *branches, strict=True):
            # Where k is tʃ, g and k, the three branches tie.
            assert found in (own if len(set(own)) == 3 else [sound])
