"""Telling a one-word remark, such as `ditto`, from a word that is merely unrelated."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from fevet.io.lexicons import Words
from fevet.phonology.notation import Word, to_word
from fevet.phonology.segmenting import is_vowel
from fevet.tasks.accept.offers import Offer

#: Letters that no remark in a Latin spelling has.
_IPA = re.compile("[ɐ-ʯʰ-˿ŋθβχ⁰¹²³⁴-⁹]")


def _shapes(word: Word) -> set[str]:
    """Each run of three among vowels, consonants, doubled sounds and the word's edges."""
    kinds = (
        "=" if sound == before else "V" if is_vowel(sound) else "C"
        for before, sound in zip(("", *word), word, strict=False)
    )
    shape = f"#{''.join(kinds)}#"
    return {shape[i : i + 3] for i in range(len(word))}


class _Habits:
    """The sounds and shapes that a language's words have."""

    def __init__(self, words: Iterable[Word]) -> None:
        words = set(words)
        self.sounds = {sound for word in words for sound in word}
        self.shapes = set().union(*map(_shapes, words))


def withhold_remarks(offers: Sequence[Offer], words: Words, related: float) -> None:
    """Leave to the user each answer that is neither the set's reflex nor like the language's words.

    An answer less probable than `related` is no reflex. `words` are the dataset's.
    """
    habits = {
        language: _Habits(to_word(word.tokens) for word in words[language])
        for language in {offer.language for offer in offers}
    }
    asked: dict[tuple[str, Word], set[str]] = defaultdict(set)
    unrelated = {offer for offer in offers if offer.word and offer.probability < related}
    for offer in unrelated:
        asked[offer.language, offer.sounds].add(offer.cognates.concept or offer.where)
    for offer in offers:
        if offer.transcribed or offer.cognate is not None or _IPA.search(offer.value):
            continue
        own, sounds = habits[offer.language], offer.sounds
        start, end = (0, 0) if offer in unrelated else offer.span or (0, 0)
        if foreign := sorted({*sounds[:start], *sounds[end:]} - own.sounds):
            reason = f"has {', '.join(foreign)}, which no word of {offer.language} has"
        elif offer in unrelated and _shapes(sounds) - own.shapes:
            reason = f"is shaped like no word of {offer.language}"
        elif offer in unrelated and len(asked[offer.language, sounds]) > 1:
            reason = "is the answer to several glosses"
        else:
            continue
        offer.unclear = f"{offer.where}: '{offer.value}' {reason}. If it is a word, put it in [ ]."
