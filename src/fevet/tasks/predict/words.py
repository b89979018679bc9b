"""Words as scripts pass them: lists or strings, aligned, segmented or neither."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, WrongType
from fevet.io.typed import typed_word
from fevet.options.values import as_names
from fevet.phonology.notation import GAP, to_word


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, bytes | Mapping | set | frozenset)


def _segments(word: Any, known: Collection[str], blanks: Collection[str]) -> list[str]:
    if word is None:
        return []
    if isinstance(word, str):
        word = (
            word.split()
            if word in blanks or len(word.split()) != 1
            else typed_word(word, known, f"'{word}'")
        )
    segments = list(word) if _is_list(word) else [None]
    if not all(isinstance(segment, str) for segment in segments):
        raise WrongType("Each word", "a string or a list of segments", word)
    return [GAP if segment in blanks else str(segment) for segment in segments]


def witness_rows(
    words: Any, languages: Any, corpus: Corpus, blanks: Collection[str]
) -> dict[str, list[str]]:
    """Each language's segments with their gaps, for those that have a word.

    `blanks` are the caller's signs for a gap and for a missing word.
    """
    if not _is_list(words):
        raise WrongType("alignment", "a list of words", words)
    if not _is_list(languages):
        raise WrongType("languages", "a list of names, one for each word", languages)
    rows, names = (
        [words] if isinstance(words, str) else list(words),
        as_names("languages", languages),
    )
    if len(rows) != len(names):
        raise FevetError(f"There are {len(rows)} words for {len(names)} languages. Give one each.")
    found = {}
    for name, row in zip(names, rows, strict=True):
        language = corpus.language(name) if corpus.named(name) else name
        segments = _segments(row, corpus.spellings.get(language, ()), blanks)
        if to_word(segments):
            found[language] = segments
    return found
