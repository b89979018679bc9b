"""Explaining a suspect form by its layer of the vocabulary."""

from collections import Counter
from functools import cache

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus
from fevet.laws.layers import layering
from fevet.laws.reflexes import word_pairs
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import composed

#: A form is explained only if it is so surely of the smaller layer.
_SURE = 0.8


class Layers:
    """Each language is set beside an ancestor, or else beside the language with most sets."""

    def __init__(self, corpus: Corpus, comparison: Comparison, features: Sounds) -> None:
        self._corpus, self._comparison, self._features = corpus, comparison, features
        self._sizes = Counter(id_ for own in corpus.informative for id_ in own.witnesses)
        self._reasons = cache(self._of_language)

    def _of_language(self, language: str) -> dict[tuple[str, str], str]:
        corpus, others = self._corpus, [id_ for id_ in self._sizes if id_ != language]
        start = max(others, key=lambda id_: (id_ in corpus.ancestors, self._sizes[id_], id_))
        words = (own.witnesses[start].sounds for own in corpus.sets if start in own.witnesses)
        inventory = Inventory(words, self._features)
        pairs = word_pairs(self._comparison, start, language, inventory)
        if not (found := layering(list(pairs.values()), [], inventory)):
            return {}
        keys, size = list(pairs), int((found.chances[:, 1] > 0.5).sum())
        own = {(x.key, x.labels[1][0]): x.labels[1][1:] for x in found.differences}
        star, reasons = "*" * corpus.is_reconstructed(start), {}
        for x in found.sites:
            if (counts := own.get((x.key, x.label))) and found.chances[x.word, 1] >= _SURE:
                source, reflex = (composed(" ".join(word)) or "∅" for word in (x.source, x.found))
                for sound in x.found or ("∅",):
                    reasons[keys[x.word], sound] = (
                        f"It is of a layer of {size} words, in which {corpus.full_name(start)} "
                        f"{star}{source} gives {reflex} here in {counts[0]} of {counts[1]}"
                    )
        return reasons

    def reason(self, language: str, key: str, sound: str) -> str:
        """Why the word of a set has this sound, or "∅", if its layer is why."""
        return self._reasons(language).get((key, sound), "")
