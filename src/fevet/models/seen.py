"""Whether a model has seen the words on which it is to be tested.

Languages are matched by their words, since IDs differ between copies of a dataset. The shipped
base holds no word, so a sample of their hashes lies beside it.
"""

import json
import logging
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from fevet.corpus.sets import Corpus
from fevet.errors import listing
from fevet.models.storage import DATA, load_model
from fevet.models.trained import Model
from fevet.options.settings import Start, Training

log = logging.getLogger("fevet")
SHIPPED_FINGERPRINTS = DATA / "base-words.safetensors"
#: Two wordlists are of one language if they share this many words, and this share of the shorter.
MIN_SHARED_WORDS = 5
MIN_SHARED_SHARE = 0.5


def _hashes(corpus: Corpus, one_in: int) -> dict[str, list[int]]:
    """By language, the hashes of its words that are divisible by `one_in`."""
    found = defaultdict(set)
    for cognates in corpus.informative:
        for form in cognates.forms:
            if (number := zlib.crc32(" ".join(form.sounds).encode())) % one_in == 0:
                found[form.language].add(number)
    return {language: sorted(numbers) for language, numbers in found.items()}


class Fingerprints(NamedTuple):
    """A sample of word hashes for each language of some datasets: about one word in `one_in`."""

    hashes: np.ndarray  # uint32 [words], language by language
    sizes: np.ndarray  # int32 [languages]
    #: The dataset of each language.
    datasets: list[str]
    one_in: int

    @classmethod
    def of(cls, corpora: Sequence[Corpus], one_in: int = 1) -> "Fingerprints":
        lists = [
            (c.name, word_hashes) for c in corpora for word_hashes in _hashes(c, one_in).values()
        ]
        return cls(
            np.array(
                [number for _, word_hashes in lists for number in word_hashes], dtype=np.uint32
            ),
            np.array([len(word_hashes) for _, word_hashes in lists], dtype=np.int32),
            [name for name, _ in lists],
            one_in,
        )

    @classmethod
    def load(cls, path: Path) -> "Fingerprints":
        with safe_open(path, "np") as file:
            rest = json.loads(file.metadata()["fevet"])
            return cls(file.get_tensor("hashes"), file.get_tensor("sizes"), *rest)

    def as_bytes(self) -> bytes:
        rest = json.dumps([self.datasets, self.one_in])
        return save({"hashes": self.hashes, "sizes": self.sizes}, {"fevet": rest})

    def seen(self, corpus: Corpus) -> dict[str, str]:
        """The corpus's languages that are in the sample, each with the dataset that has it."""
        owner, found = np.repeat(np.arange(len(self.sizes)), self.sizes), {}
        for language, word_hashes in _hashes(corpus, self.one_in).items():
            shared = np.bincount(
                owner[np.isin(self.hashes, word_hashes)], minlength=len(self.sizes)
            )
            shorter = np.minimum(self.sizes, len(word_hashes))
            shared[shared < np.maximum(MIN_SHARED_WORDS, MIN_SHARED_SHARE * shorter)] = 0
            if shared.any():
                found[language] = self.datasets[shared.argmax()]
        return found


def _warn(who: str, prints: Fingerprints, corpus: Corpus, remedy: str) -> bool:
    """Warn if the model `who` was trained on words of the corpus, and say whether it was."""
    if seen := prints.seen(corpus):
        log.warning(
            "%s has seen this data: it was trained on words of %s (in %s). "
            "The scores may be too good. %s",
            who,
            listing(seen),
            listing(dict.fromkeys(seen.values())),
            remedy,
        )
    return bool(seen)


def seen_by_shipped_base(corpus: Corpus) -> dict[str, str]:
    return Fingerprints.load(SHIPPED_FINGERPRINTS).seen(corpus)


def fair_start(training: Training, corpus: Corpus) -> Training:
    """The training settings for an evaluation: without the shipped base if that saw the words."""
    recipe = training.recipe()
    shipped = recipe.network and recipe.shipped_base and training.base is Start.USUAL
    if shipped and (seen := seen_by_shipped_base(corpus)):
        log.info(
            "The shipped base model has seen words of %s, so the Transformer starts from nothing.",
            listing(seen),
        )
        return replace(training, base=Start.SCRATCH)
    warn_if_base_has_seen(training, corpus)
    return training


def _warn_of_shipped_base(corpus: Corpus) -> None:
    prints = Fingerprints.load(SHIPPED_FINGERPRINTS)
    _warn("The shipped base model", prints, corpus, "For a fair test, use --base none.")


def warn_if_model_has_seen(model: Model, name: str, corpus: Corpus) -> None:
    """Warn if the model saw the corpus in training, or through the shipped base it started from."""
    remedy = "For a fair test, train it without these languages' words."
    if not _warn(name, Fingerprints.of(model.corpora), corpus, remedy):
        made = model.record["settings"]
        usual = not made["base"] and not made["ipa_only"] and made["preset"] != "paper"
        if model.networks and (usual or not model.corpora):
            _warn_of_shipped_base(corpus)


def warn_if_base_has_seen(training: Training, corpus: Corpus) -> None:
    recipe = training.recipe()
    if not recipe.network:
        return
    if isinstance(training.base, Path):
        warn_if_model_has_seen(load_model(training.base), f"The base {training.base}", corpus)
    elif training.base is Start.USUAL and recipe.shipped_base:
        _warn_of_shipped_base(corpus)
