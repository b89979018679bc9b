from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import applied, cognate_set, family, fitted, proto_words, reflexes
from torch.nn import functional

from fevet.corpus.sets import Query
from fevet.models.transformer import decoding
from fevet.models.transformer.adapting import adapted
from fevet.models.transformer.batches import EncodedWord, Group, Sampler, lay_out
from fevet.models.transformer.layers import NO_DROPOUT
from fevet.models.transformer.network import new_network
from fevet.models.transformer.vocabulary import END, PAD, Vocabulary
from fevet.options.presets import PAPER_PROTO, Architecture, Schedule
from fevet.options.settings import Settings
from fevet.phonology.features import Sounds

CPU = torch.device("cpu")
CORPUS = family(30)
VOCABULARY = Vocabulary.of([CORPUS], {("family", "Proto")}, Sounds())
SMALL = Architecture(32, 4, 2, 2)
SHAPES = {
    "default": SMALL,
    "paper": replace(SMALL, inputs="numeric", two_step_head=True),
    "ipa-only": replace(SMALL, inputs="symbols", two_step_head=True),
}


def scrambled(shape):
    """A network in which no weight is zero, so that every path carries a signal."""
    network, rng = new_network(shape, VOCABULARY, 0), torch.Generator().manual_seed(0)
    with torch.no_grad():
        for parameter in network.parameters():
            parameter += 0.2 * torch.randn(parameter.shape, generator=rng)
    return network


@pytest.fixture(params=SHAPES)
def network(request):
    return scrambled(SHAPES[request.param])


def member(language, word):
    sounds = (VOCABULARY.sound_index[sound] for sound in word)
    return EncodedWord(VOCABULARY.language_index["family", language], (*sounds, END))


def packed(*rows, length=96):
    return lay_out([[Group(s) for s in row] for row in rows], length, VOCABULARY.values, CPU)


def alone(word):
    return packed([[word]], length=len(word.sounds))


def plain_logits(network, witnesses, target):
    """One example with no padding and no cross mask: each witness encoded by itself."""
    encoded = [network.encode(alone(word)) for word in witnesses]
    own = alone(target)
    sounds = functional.pad(own.sound[:, :-1], (1, 0), value=END)
    x = network.embed(sounds, network.values[sounds]) + network.position(own.position)
    x = x + network.speaker(own.language, own.language, 1)
    causal = torch.nn.Transformer.generate_square_subsequent_mask(len(target.sounds))
    for i, layer in enumerate(network.decoder):
        seen = [torch.cat([word[i][part] for word in encoded], 2) for part in (0, 1)]
        x, _ = layer(x, causal, seen, None, NO_DROPOUT)
    return network.output(x, own.language)


def test_packed_logits_equal_those_of_one_example_at_a_time(network):
    sets = [[member(f.language, f.sounds) for f in s.forms] for s in CORPUS.sets[:5]]
    sets[0].append(member("North", "tama"))
    rows = packed(sets[:3], sets[3:])
    output = network(rows, rows)
    words = [(members, word) for members in sets for word in members]
    for number, (members, word) in enumerate(words):
        expected = plain_logits(network, [m for m in members if m.language != word.language], word)
        for found, plain in zip(output, expected, strict=True):
            torch.testing.assert_close(found[rows.word == number], plain[0], atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize("twin", [False, True])
@pytest.mark.parametrize("changed", ["tama", "taki", "takulo", "mi"])
def test_a_target_cannot_see_itself(network, twin, changed):
    def logits(word):
        own = [member("North", word)] * (1 + twin)
        members = [member("South", "taga"), *own, member("East", "taka")]
        rows = packed([members, [member("East", word), member("South", word)]])
        output = network(rows, rows).sounds
        return output[rows.word == 1], output[rows.word == 0]

    (own, other), (own_after, other_after) = logits("taka"), logits(changed)
    first = next(i for i, (a, b) in enumerate(zip("taka", changed, strict=False)) if a != b)
    torch.testing.assert_close(own[: first + 1], own_after[: first + 1], atol=1e-4, rtol=1e-4)
    assert not torch.allclose(own[first + 1], own_after[first + 1], atol=1e-3)
    assert not torch.allclose(other, other_after, atol=1e-3)


def encoded(*networks):
    sets = [
        [member(f.language, f.sounds) for f in s.forms[: 1 + i % 3]]
        for i, s in enumerate(CORPUS.sets[:5])
    ]
    return decoding.encode(networks, decoding.rows_of(sets, VOCABULARY.values, networks[0]))


@pytest.mark.parametrize("shapes", [["default"], ["ipa-only"], ["default", "default"]])
def test_cached_decoding_equals_teacher_forcing(shapes):
    networks = [scrambled(SHAPES[shape]) for shape in shapes]
    networks[-1].position.weight.data *= 2
    queries, east = encoded(*networks), VOCABULARY.language_index["family", "East"]
    beams = decoding.search(queries, east, beam=5)
    words = [[EncodedWord(east, (*h.sounds, END)) for h in beam] for beam in beams]
    forced = decoding.score(queries, decoding.rows_of(words, VOCABULARY.values, networks[0]))
    for hypothesis, scores in zip((h for beam in beams for h in beam), forced, strict=True):
        np.testing.assert_allclose(hypothesis.scores, scores, atol=1e-3)
    for beam in beams:
        totals = [h.scores.sum() for h in beam]
        assert len({h.sounds for h in beam}) == len(beam) > 1
        assert totals == pytest.approx(sorted(totals, reverse=True), abs=1e-4)


def test_the_papers_decoder_reads_its_own_predicted_features():
    network = scrambled(SHAPES["paper"])
    queries, east = encoded(network), VOCABULARY.language_index["family", "East"]
    best = [beam[0] for beam in decoding.search(queries, east, beam=1)]
    rows = decoding.rows_of(
        [[EncodedWord(east, (*h.sounds, END))] for h in best], VOCABULARY.values, network
    )
    with_true_features = decoding.score(queries, rows)
    for i, hypothesis in enumerate(best):
        rows.values[i, : len(hypothesis.sounds)] = torch.from_numpy(hypothesis.values)
    for hypothesis, scores in zip(best, decoding.score(queries, rows), strict=True):
        np.testing.assert_allclose(hypothesis.scores, scores, atol=1e-3)
    assert not np.allclose(best[0].scores, with_true_features[0], atol=1e-3)


def test_a_language_says_only_its_own_sounds():
    inventory = scrambled(SMALL).inventory[VOCABULARY.language_index["family", "East"]]
    sounds = {VOCABULARY.sounds[sound] for sound in inventory if sound not in (PAD, END)}
    assert sounds == {sound for s in CORPUS.sets for sound in s.witnesses["East"].sounds}


def test_batches_are_full_and_of_one_shape():
    huge = cognate_set("huge", {f"L{i}": "takamalu" for i in range(60)})
    corpus = replace(CORPUS, sets=(*CORPUS.sets, huge))
    sampler = Sampler([corpus], Vocabulary.of([corpus], (), Sounds()), Schedule())
    batches = sampler.batches(np.random.default_rng(0), CPU)
    rows = [next(batches).source for _ in range(20)]
    assert {tuple(r.sound.shape) for r in rows} == {(8, 96)}
    assert np.mean([(r.word >= 0).float().mean() for r in rows]) > 0.88
    for r in rows:
        for cognates, language in zip(r.cognates, r.language, strict=True):
            assert all(len(language[cognates == s].unique()) > 1 for s in range(cognates.max() + 1))


def test_the_paper_fine_tunes_on_proto_forms_alone():
    sampler = Sampler([CORPUS], VOCABULARY, PAPER_PROTO.fine_tuning, [("family", "Proto")])
    batch = next(sampler.batches(np.random.default_rng(0), CPU))
    assert batch.target.language[batch.weight > 0].unique().tolist() == [
        VOCABULARY.language_index["family", "Proto"]
    ]
    assert sampler.steps() * batch.words == pytest.approx(40 * 30, rel=0.25)


def test_a_base_model_gains_new_sounds_and_languages():
    base = scrambled(SMALL)
    corpus = replace(CORPUS, sets=(cognate_set(1, {"East": "ʃa", "West": "ta"}),))
    vocabulary = Vocabulary.of([corpus], (), Sounds())
    east = VOCABULARY.language_index["family", "East"]
    network = adapted(base, VOCABULARY, vocabulary, [0, east, None])
    assert torch.equal(network.language.weight[1], base.language.weight[east])
    assert torch.equal(network.language.weight[2], base.language.weight[1:].mean(0))
    old, new = VOCABULARY.sound_index, vocabulary.sound_index
    assert torch.equal(network.sound_in.weight[new["t"]], base.sound_in.weight[old["t"]])
    likeness = torch.cosine_similarity(network.sound_in.weight[new["ʃ"]], base.sound_in.weight)
    assert VOCABULARY.sounds[likeness.argmax()] in ("s", "tʃ")


def test_sounds_that_the_base_model_lacks_do_not_crowd_out_the_others():
    odd = cognate_set("odd", dict.fromkeys(("North", "South"), ("kʼː", "ɨi̯", "tʼː", "ˀkʰ")))
    corpus = replace(family(20), sets=(odd, *family(20).sets))
    model = replace(fitted([corpus], Settings.of(budget=0)), decoder=False)
    found = applied(model, corpus, Settings()).predict([Query(s, "North") for s in CORPUS.sets])
    assert not {sound for p in found for sound in p.segments} & {*odd.forms[0].sounds}


def test_the_network_alone_learns_a_conditioned_sound_law_from_nothing():
    settings = Settings.of(base="none", device="cpu", budget=0.7)
    model = replace(fitted([family(150)], settings), decoder=False)
    words = [word for word in proto_words(300)[150:] if "k" in word]
    queries = [Query(cognate_set(i, reflexes(word)), "North") for i, word in enumerate(words)]
    found = [p.segments for p in applied(model, family(), settings).predict(queries)]
    gold = [reflexes(word)["North"] for word in words]
    for palatalised in (True, False):
        right = [a == b for a, b in zip(found, gold, strict=True) if ("tʃ" in b) == palatalised]
        assert len(right) > 15
        assert np.mean(right) > 0.85
