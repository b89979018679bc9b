"""Fit the weights by which fevet recognises an unmarked affix, and write them into the package.

    python scripts/fit_affixes.py FOLDER

FOLDER holds the Lexibank datasets that are named below. They mark morpheme boundaries, and none of
them is in the affixes' benchmark. The boundaries are hidden, and a logistic regression learns
which recurring unmatched endings the authors had marked off.
"""

import argparse
import json
import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from affix_benchmark import unmarked
from sklearn.linear_model import LogisticRegression

from fevet.comparison.dataset import Comparison
from fevet.comparison.endings import SHIPPED_WEIGHTS, Endings, Supported, Traits
from fevet.comparison.unmatched import support
from fevet.corpus.sets import Corpus
from fevet.io import read
from fevet.phonology.features import Sounds

DATASETS = """
baf2 chacolanguages constenlachibchan dhakalsouthwesttibetic galuciotupi lionnetyotonahua
lundgrenomagoa oskolskayatungusic robinsonap simsrma utoaztecan walworthpolynesian
"""
#: These are added to the fitted weights. Authors leave many affixes unmarked, so the constant is
#: raised. An inherited sound that is set aside costs more than an affix that is missed, so the
#: weights of single sounds are lowered.
ADJUSTMENTS = {"constant": 1.0, "single_vowel": -1.0, "single_consonant": -1.0}


def examples(corpus: Corpus) -> Iterator[tuple[Traits, bool]]:
    """Each recurring ending, and whether the author marks it off in a third of its words."""
    bare = Comparison.of(replace(unmarked(corpus), affixes=frozenset()), Sounds())
    marked = (form for cognates in corpus.informative for form in cognates.witnesses.values())
    by_edge = defaultdict(list)
    for form, shares in zip(marked, support(bare.layout, bare.scoring, ()), strict=True):
        word, length = Supported(form.sounds, shares), len(shares)
        inside = [i in form.bracketed for i in range(length)]
        cuts = {*form.boundaries, *(i for i in range(1, length) if inside[i] != inside[i - 1])}
        by_edge[form.language, "end"].append((word, {length - cut for cut in cuts}))
        by_edge[form.language, "start"].append((word.backwards(), cuts))
    for words in by_edge.values():
        endings = Endings([word for word, _ in words], bare.lexicon.kinds.__getitem__)
        for ending, traits in endings.candidates():
            marked_off = [len(ending) in cuts for word, cuts in words if word.tail() == ending]
            yield traits, 3 * sum(marked_off) >= len(marked_off)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    logging.getLogger("fevet").setLevel(logging.ERROR)
    found: list[tuple[Traits, bool]] = []
    for name in DATASETS.split():
        corpus = read(folder / name).corpus
        found += examples(corpus.without(corpus.reconstructions))
    traits, labels = zip(*found, strict=True)
    regression = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(traits, labels)
    weights = {
        name: round(weight + ADJUSTMENTS.get(name, 0), 2)
        for name, weight in zip(Traits._fields, regression.coef_[0].tolist(), strict=True)
    }
    SHIPPED_WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")
    print(f"Fitted to {len(labels)} endings, of which the authors mark {sum(labels)}.")


if __name__ == "__main__":
    main()
