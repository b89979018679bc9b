"""Telling a one-word remark, such as `ditto`, from a word that is merely unrelated."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from fevet.io.lexicons import Headwords
from fevet.phonology.notation import Word, to_word
from fevet.phonology.segmenting import is_vowel
from fevet.tasks.accept.candidates import CandidateWord

#: Letters that no remark in a Latin spelling has.
_IPA = re.compile("[ɐ-ʯʰ-˿ŋθβχ⁰¹²³⁴-⁹]")


def _shapes(word: Word) -> set[str]:
    """The word's trigrams of consonants (C), vowels (V), repeated sounds (=) and edges (#)."""
    kinds = (
        "=" if sound == before else "V" if is_vowel(sound) else "C"
        for before, sound in zip(("", *word), word, strict=False)
    )
    shape = f"#{''.join(kinds)}#"
    return {shape[i : i + 3] for i in range(len(word))}


class _Phonotactics:
    """The sounds and shapes that a language's words have."""

    def __init__(self, words: Iterable[Word]) -> None:
        words = set(words)
        self.sounds = {sound for word in words for sound in word}
        self.shapes = set().union(*map(_shapes, words))


def withhold_remarks(candidates: Sequence[CandidateWord], words: Headwords, related: float) -> None:
    """Leave to the user each answer that is neither the set's reflex nor like the language's words.

    An answer less probable than `related` is no reflex. `words` are the dataset's.
    """
    phonotactics = {
        language: _Phonotactics(to_word(word.tokens) for word in words[language])
        for language in {candidate.language for candidate in candidates}
    }
    asked: dict[tuple[str, Word], set[str]] = defaultdict(set)
    unrelated = {
        candidate for candidate in candidates if candidate.word and candidate.probability < related
    }
    for candidate in unrelated:
        asked[candidate.language, candidate.sounds].add(
            candidate.cognates.concept or candidate.where
        )
    for candidate in candidates:
        if candidate.transcribed or candidate.cognate is not None or _IPA.search(candidate.value):
            continue
        usual, sounds = phonotactics[candidate.language], candidate.sounds
        start, end = (0, 0) if candidate in unrelated else candidate.span or (0, 0)
        if foreign := sorted({*sounds[:start], *sounds[end:]} - usual.sounds):
            reason = f"has {', '.join(foreign)}, which no word of {candidate.language} has"
        elif candidate in unrelated and _shapes(sounds) - usual.shapes:
            reason = f"is shaped like no word of {candidate.language}"
        elif candidate in unrelated and len(asked[candidate.language, sounds]) > 1:
            reason = "is the answer to several glosses"
        else:
            continue
        candidate.unclear = (
            f"{candidate.where}: '{candidate.value}' {reason}. If it is a word, put it in [ ]."
        )
