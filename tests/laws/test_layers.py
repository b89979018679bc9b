"""Words that escape several laws together are a layer, and other exceptions are not."""

import random
import re

from helpers import proto_words, write

from fevet import sound_laws

CHANGES = {"t": "d", "k": "x", "s": "h", "l": "r"}
WORDS = [" ".join(word) for word in proto_words(400)]


def wordlist(path, reflexes, loans=()):
    rows = ["ID|DOCULECT|CONCEPT|TOKENS|COGID|LOAN"]
    for i, pair in enumerate(zip(WORDS, reflexes, strict=True), 1):
        rows.append(f"{2 * i}|Proto|c{i}|{pair[0]}|{i}|")
        rows.append(f"{2 * i + 1}|D|c{i}|{pair[1]}|{i}|{'yes' * (i in loans)}")
    return write(path / "words.tsv", "\n".join(rows))


def changed(word, happens=lambda: True):
    return re.sub("[tksl]", lambda x: CHANGES[x[0]] if happens() else x[0], word)


def test_late_words_are_a_layer_and_marked_loans_name_it(tmp_path, fevet):
    late = {i for i in range(1, len(WORDS) + 1) if i % 4 == 0}
    reflexes = [word if i in late else changed(word) for i, word in enumerate(WORDS, 1)]
    showing = {i for i, word in enumerate(WORDS, 1) if changed(word) != word}
    data = wordlist(tmp_path, reflexes, sorted(late & showing)[:10])
    derivations = sound_laws(data, ancestor="Proto", loans=True).derivations
    assert {int(d.cognateset_id) for d in derivations if d.layer == "2"} & showing == late & showing
    told = fevet("laws", data, "--ancestor", "Proto", "--loans").err
    assert "Layer 2 of D has 10 of its 10 marked loans." in told


def test_exceptions_that_fall_by_lot_are_no_layer(tmp_path):
    rng = random.Random(0)
    data = wordlist(tmp_path, [changed(word, lambda: rng.random() < 0.7) for word in WORDS])
    assert {d.layer for d in sound_laws(data, ancestor="Proto").derivations} == {""}
