"""Explaining a suspect form by a layer of the vocabulary, such as loans, with its own laws."""

from collections import Counter
from functools import cache

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus
from fevet.laws.layers import layering
from fevet.laws.reflexes import word_pairs
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import composed

#: A form is explained only if it belongs to the smaller layer with at least this probability.
MIN_LAYER_PROBABILITY = 0.8


class Layers:
    """Finds each language's layers against an ancestor, or else the language with most sets."""

    def __init__(self, corpus: Corpus, comparison: Comparison, features: Sounds) -> None:
        self._corpus, self._comparison, self._features = corpus, comparison, features
        self._sizes = Counter(id_ for cognates in corpus.informative for id_ in cognates.witnesses)
        self._reasons = cache(self._of_language)

    def _of_language(self, language: str) -> dict[tuple[str, str], str]:
        """The explanations for a language's forms, by the set's key and the sound."""
        corpus, others = self._corpus, [id_ for id_ in self._sizes if id_ != language]
        reference = max(others, key=lambda id_: (id_ in corpus.ancestors, self._sizes[id_], id_))
        words = (s.witnesses[reference].sounds for s in corpus.sets if reference in s.witnesses)
        inventory = Inventory(words, self._features)
        pairs = word_pairs(self._comparison, reference, language, inventory)
        if not (found := layering(list(pairs.values()), [], inventory)):
            return {}
        keys, size = list(pairs), int((found.chances[:, 1] > 0.5).sum())
        # How often the smaller layer has its own reflex, and in how many cases.
        layer_counts = {(d.key, d.labels[1][0]): d.labels[1][1:] for d in found.differences}
        star, reasons = "*" * corpus.is_reconstructed(reference), {}
        for site in found.sites:
            counts = layer_counts.get((site.key, site.label))
            if counts and found.chances[site.word, 1] >= MIN_LAYER_PROBABILITY:
                source, reflex = (
                    composed(" ".join(word)) or "∅" for word in (site.source, site.found)
                )
                for sound in site.found or ("∅",):
                    reasons[keys[site.word], sound] = (
                        f"It is of a layer of {size} words, in which {corpus.full_name(reference)} "
                        f"{star}{source} gives {reflex} here in {counts[0]} of {counts[1]}"
                    )
        return reasons

    def reason(self, language: str, key: str, sound: str) -> str:
        """How a layer explains this sound, or "∅", in a set's word. It is "" if none does."""
        return self._reasons(language).get((key, sound), "")
