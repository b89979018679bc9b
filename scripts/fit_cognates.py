"""Fit the networks that judge cognates, and write them into the package.

python scripts/fit_cognates.py DATA

DATA holds the datasets of base/datasets.tsv. The training ones are used, each in two samples of
different sizes. The held-out ones then give the figures by which settings are chosen.

For suggestions, some words are taken out of their sets and some sets are split, and part of those
move to another concept. The probabilities of suggestions hold for data that is as incomplete.
"""

import argparse
import logging
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from automatic_sets import JudgedWord, b_cubed, judged_words
from safetensors.numpy import save_file
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from training_data import corpora

from fevet.comparison.cognates.links import LINKS, Links
from fevet.comparison.cognates.networks import SHIPPED_NETWORKS
from fevet.comparison.cognates.rounds import ROUNDS, ConceptPairs
from fevet.comparison.cognates.sets import cognate_sets
from fevet.comparison.cognates.suggestions import suggest
from fevet.comparison.cognates.words import Morphemes, PlainWord
from fevet.corpus.sets import CognateSet, Corpus, Form
from fevet.phonology.features import Sounds

#: These list hardly any but cognates, or leave most cognates unmarked.
NOT_JUDGED_THROUGHOUT = """
bowernpny chacontukanoan gravinachadic hsiuhmongmien lionnetyotonahua lundgrenomagoa mcd
ratcliffearabic simsrma
"""
#: Each sample gives so many examples to each network, whatever its size.
EXAMPLES = 3000
HIDDEN_UNITS, EPOCHS = 16, 8
#: The shares of the words that leave their sets, of the sets that are split, and of either kind
#: that move to another concept.
TAKEN_OUT, SPLIT, MOVED = 0.1, 0.1, 0.25
FEATURES = Sounds()


def samples(corpus: Corpus) -> Iterator[list[JudgedWord]]:
    rng = random.Random(corpus.name)
    yield judged_words(corpus, languages=10, concepts=130)
    yield judged_words(corpus, rng.choice([3, 5, 16]), rng.choice([10, 40, 100, 250]), seed=1)


def fitted(
    name: str, evidence: Sequence[np.ndarray], labels: Sequence[np.ndarray]
) -> tuple[dict[str, np.ndarray], list[np.ndarray]]:
    """A network's weights, and its probabilities for the `evidence` of each sample."""
    rng = np.random.default_rng(0)
    drawn = [rng.choice(len(each), min(EXAMPLES, 2 * len(each))) for each in labels]
    inputs = np.vstack([each[rows] for each, rows in zip(evidence, drawn, strict=True)])
    answers = np.concatenate([each[rows] for each, rows in zip(labels, drawn, strict=True)])
    scaler = StandardScaler().fit(inputs)
    network = MLPClassifier(
        [HIDDEN_UNITS], alpha=0.05, batch_size=512, learning_rate_init=0.004, random_state=0
    )
    for _ in range(EPOCHS):
        network.partial_fit(scaler.transform(inputs), answers, classes=[False, True])
    print(f"{name}: {len(answers):,} examples, loss {network.loss_:.3f}")
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    weights = {
        f"{name}.hidden": hidden,
        f"{name}.hidden_bias": network.intercepts_[0] - scaler.mean_ @ hidden,
        f"{name}.output": network.coefs_[1].ravel(),
        f"{name}.output_bias": network.intercepts_[1],
    }
    probabilities = [network.predict_proba(scaler.transform(each))[:, 1] for each in evidence]
    return {key: value.astype(np.float32) for key, value in weights.items()}, probabilities


def true_sets(morphemes: Morphemes, words: Sequence[JudgedWord]) -> np.ndarray:
    sets = dict(words)
    return np.array([sets[word][position] for word, position in morphemes.numbers])


def fit_rounds(data: Sequence[list[JudgedWord]]) -> dict[str, np.ndarray]:
    compared = [ConceptPairs(Morphemes((word for word, _ in each), FEATURES)) for each in data]
    labels = [
        np.equal(*pairs.pairs.in_order(true_sets(pairs.morphemes, words)))
        for pairs, words in zip(compared, data, strict=True)
    ]
    weights: dict[str, np.ndarray] = {}
    cognacy: Sequence[np.ndarray | None] = [None] * len(data)
    for name in ROUNDS:
        evidence = list(map(ConceptPairs.evidence, compared, cognacy))
        network, cognacy = fitted(name, evidence, labels)
        weights |= network
    return weights


def incomplete(words: Sequence[JudgedWord]) -> list[JudgedWord]:
    """Each morpheme as a word with the set that is known of it, beside its true set."""
    rng, members = random.Random(0), defaultdict(list)
    for word, sets in words:
        for sounds, true_set in zip(word.parts, sets, strict=True):
            members[true_set].append(PlainWord(word.language, word.concept, sounds, f"{true_set}"))
    concepts = sorted({word.concept for word, _ in words})

    def detached(parts: Sequence[PlainWord], known_set: str) -> list[PlainWord]:
        moved_to = rng.choice(concepts) if rng.random() < MOVED else ""
        return [p._replace(concept=moved_to or p.concept, known_set=known_set) for p in parts]

    found = []
    for true_set, parts in members.items():
        rng.shuffle(parts)
        if len(parts) > 1 and rng.random() < SPLIT:
            cut = rng.randrange(1, len(parts))
            parts[cut:] = detached(parts[cut:], f"{true_set}b")
        for part in parts:
            (word,) = detached([part], "") if rng.random() < TAKEN_OUT else [part]
            found.append(JudgedWord(word, (true_set,)))
    return found


def fit_links(data: Sequence[list[JudgedWord]]) -> dict[str, np.ndarray]:
    evidence, labels = [], []
    for words in map(incomplete, data):
        links = Links(Morphemes((word for word, _ in words), FEATURES))
        sets = true_sets(links.morphemes, words)[[group[0] for group in links.groups]]
        evidence.append(links.evidence())
        labels.append(np.array([sets[first] == sets[second] for first, second in links.ends]))
    return fitted(LINKS, evidence, labels)[0]


def suggested(words: Sequence[JudgedWord]) -> Iterator[tuple[str, float, bool]]:
    """Each suggestion for a sample that was made incomplete: its kind, probability and truth.

    What is true and was not suggested comes with the probability 0.
    """
    forms, true_set = defaultdict(list), {}
    for n, (word, sets) in enumerate(incomplete(words)):
        form = Form(f"word {n}", word.language, word.segments, word.concept)
        forms[word.known_set].append(form)
        true_set[word.known_set or form.id] = sets[0]
    unjudged = forms.pop("")
    corpus = Corpus("", (), tuple(CognateSet(key, tuple(forms[key])) for key in forms))
    members, mergers = suggest(corpus, unjudged, FEATURES)
    found = {(m.form.id, m.set_key): m.probability for m in members}
    found |= {(m.first_key, m.second_key): m.probability for m in mergers}
    concepts = {cognates.key: cognates.concept for cognates in corpus.sets}
    concepts |= {form.id: form.concept for form in unjudged}
    true = {
        (id_, key)
        for id_, key in ((id_, f"{true_set[id_]}{half}") for id_ in concepts for half in ("", "b"))
        if key in forms and (id_ < key or id_ not in forms)
    }
    for first, second in found.keys() | true:
        what = "Sets" if first in forms else "Words"
        where = "one concept" if concepts[first] == concepts[second] else "two concepts"
        yield f"{what}, {where}", found.get((first, second), 0), (first, second) in true


def validate(data: Sequence[list[JudgedWord]]) -> None:
    scores = [b_cubed(words, cognate_sets([word for word, _ in words]))[2] for words in data]
    print(f"B-cubed F on {len(data)} held-out datasets: {np.mean(scores):.3f}")
    outcomes = defaultdict(list)
    for words in data:
        for kind, probability, is_true in suggested(words):
            outcomes[kind].append((probability, is_true))
    for kind in sorted(outcomes):
        probability, is_true = np.array(outcomes[kind]).T
        listed = probability > 0
        print(
            f"{kind}: {is_true[listed].sum():.0f} of {is_true.sum():.0f} are among "
            f"{listed.sum()} suggestions, whose probabilities sum to {probability.sum():.0f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    logging.getLogger("fevet").setLevel(logging.ERROR)
    left_out = NOT_JUDGED_THROUGHOUT.split()
    data = [words for each in corpora(folder, "training", left_out) for words in samples(each)]
    save_file(fit_rounds(data) | fit_links(data), SHIPPED_NETWORKS)
    validate([judged_words(each, 10, 200) for each in corpora(folder, "held-out", left_out)])


if __name__ == "__main__":
    main()
