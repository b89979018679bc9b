"""A corpus together with the drafted words of an ancestor."""

from collections.abc import Mapping
from dataclasses import replace

from fevet.corpus.sets import Corpus, Form, Word


def with_forms(
    corpus: Corpus, ancestor: str, words: Mapping[str, Word], spelling: Mapping[str, str]
) -> Corpus:
    """The corpus as if an ancestor had these words, by the keys of their sets."""
    sets = (
        replace(s, forms=(*s.forms, Form("", ancestor, words[s.key], s.concept)))
        if s.key in words and ancestor not in s.witnesses
        else s
        for s in corpus.sets
    )
    return replace(
        corpus,
        sets=tuple(sets),
        languages=tuple(dict.fromkeys([*corpus.languages, ancestor])),
        reconstructed={ancestor: True, **corpus.reconstructed},
        spellings={**corpus.spellings, ancestor: spelling},
    )
