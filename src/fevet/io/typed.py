"""Words that someone types beside a dataset: in an answer, a question or a dictionary."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from fevet.corpus.sets import MAX_WORD_LENGTH, Corpus
from fevet.errors import FevetError
from fevet.io.profiles import Profile, Profiles
from fevet.io.text import segments_in, tidy
from fevet.io.words import Tokens, is_missing
from fevet.options.reading import Reading
from fevet.phonology.notation import SYLLABLE_BREAK, normalise, to_word, unstressed
from fevet.phonology.segmenting import is_segmented, segment
from fevet.phonology.variants import variants

_IN_IPA_BRACKETS = (
    r"\[[^\[\]]+\](?![^\W\d])|⟨[^⟨⟩]+⟩|(?<![^\s,;~])/[^/\s][^/]*(?<!\s)/(?![^\s,;~?])"
)
_IN_QUOTES_OR_BRACKETS = re.compile(r"\(([^()]+)\)|<([^<>]+)>|[\"“„]([^\"“”]+)[\"”“]|‘([^‘’]+)’")
_DOUBT = re.compile(r"\s*(\?+|\(\?\))$|^\?+\s*")


class Typed(NamedTuple):
    #: The word without brackets, remarks and its variants.
    form: str
    tokens: Tokens


class TooLong(FevetError):
    """A phrase, where a word is wanted."""


def joined(tokens: Iterable[str]) -> str:
    """Segments as their source would spell the word."""
    return "".join(token.partition("/")[0] or token for token in tokens)


def unwrapped(cell: str) -> str:
    """A cell without the brackets or quotes around all of it."""
    cell = tidy(cell)
    match = _IN_QUOTES_OR_BRACKETS.fullmatch(cell)
    return match[match.lastindex or 0].strip() if match else cell


def _variant_texts(cell: str, letters: Collection[str]) -> list[str]:
    """Each variant. Brackets around a word are IPA's, and those after a bare word a remark."""
    cell = unwrapped(re.sub(r"[\r\n]+", " ; ", cell.strip()))
    cell = re.sub(r"(?<=\S\S) or (?=\S\S)", " ; ", cell)
    if re.match(_IN_IPA_BRACKETS, cell):
        cell = re.sub(_IN_IPA_BRACKETS, lambda word: f" ; {word[0][1:-1]} ; ", cell)
        cell = re.sub(r"; +(\([^()]*\)|‘[^‘’]+’)", "; ", cell)
    spaced = re.sub(r"\s+\([^()]{3,}\)$", "", cell)
    if is_segmented(re.sub(r"[;,](?![^(\[{]*[)\]}])", " ", spaced)):
        return variants(spaced, True, letters)
    return variants(cell, False, letters)


def _lowercased(text: str, known: Collection[str]) -> str:
    """In small letters, except for capitals that are known sounds in an otherwise small word."""
    if text.isupper() and len(text) > 1:
        return text.lower()
    return "".join(c if not c.isupper() or normalise(c) in known else c.lower() for c in text)


def typed_words(
    cell: str,
    known: Collection[str],
    where: str,
    profile: Profile | None = None,
    stress: bool = True,
) -> list[Typed]:
    """The words in a cell, segmented as a language with the sounds `known` is.

    They keep their marks of stress and of syllables only if `stress` says so.
    """
    segments_in(cell, where)
    if is_missing(unwrapped(cell)):
        return []
    letters = profile.letters if profile else frozenset()
    found: dict[Tokens, Typed] = {}
    for text in _variant_texts(cell, letters):
        text = unwrapped(text if "?" in letters else _DOUBT.sub("", text))
        if is_missing(text):
            continue
        if is_segmented(text):
            unstarred = (_lowercased(token, known).lstrip("*") for token in text.split())
            tokens = list(filter(None, unstarred))
            form = joined(tokens)
        else:
            form = text if profile and profile.has_capitals(text) else _lowercased(text, known)
            tokens = profile.segment(form) if profile else segment(form, known)
        if (length := len(to_word(tokens))) > MAX_WORD_LENGTH:
            raise TooLong(
                f"{where}: the word has {length} sounds, and the limit is {MAX_WORD_LENGTH}. "
                "Give the word alone."
            )
        if not stress:
            tokens = [
                token for token in map(unstressed, tokens) if token not in ("", SYLLABLE_BREAK)
            ]
            form = joined(tokens) if is_segmented(text) else unstressed(form)
        if length:
            found.setdefault(tuple(tokens), Typed(form, tuple(tokens)))
    return list(found.values())


def typed_word(cell: str, known: Collection[str], where: str) -> Tokens:
    """The segments of a cell's first word, or none."""
    return next((word.tokens for word in typed_words(cell, known, where)), ())


class Typist:
    """Reads words as a dataset's own are read: by each language's sounds, or by its profile."""

    def __init__(self, corpus: Corpus, reading: Reading) -> None:
        self._corpus = corpus
        names = {id_: corpus.language_names.get(id_, id_) for id_ in corpus.languages}
        self.profiles = Profiles(reading.profiles, names)
        forms = (form for cognates in corpus.sets for form in cognates.forms)
        self._stressed = {form.language for form in forms if form.prosody.primary}

    def letters(self, language: str) -> str:
        """The punctuation that the language's spelling uses as letters."""
        profile = self.profiles.of(language)
        return "".join(profile.letters) if profile else ""

    def words(self, cell: str, language: str, where: str, spelled: bool = True) -> list[Typed]:
        """A cell's words. The profile applies only if it is `spelled`, and not already in IPA."""
        known = self._corpus.spellings.get(language, ())
        profile = self.profiles.of(language) if spelled else None
        return typed_words(cell, known, where, profile, language in self._stressed)
