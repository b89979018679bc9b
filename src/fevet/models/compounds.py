"""Which morphemes a language's word for a concept has, where cognates are judged by morpheme.

A word's structure is the keys of its cognate sets, in order. The other languages vote for the
structures of their own words, and a vote counts more if the two languages usually agree.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from math import exp

from fevet.corpus.sets import Corpus, Form

Structure = tuple[str, ...]
MAX_WITNESSES = 12
#: A witness's vote is the exponential of its agreement with the target, times this factor.
VOTE_SHARPNESS = 24.0


class Compounds:
    """The structures of a dataset's words."""

    def __init__(self, corpus: Corpus) -> None:
        self._languages = corpus.languages
        #: The forms that a language has in a set, by language and by the set's key.
        self.forms: dict[tuple[str, str], list[Form]] = defaultdict(list)
        sets_by_word: dict[tuple[str, str, str], dict[int, str]] = defaultdict(dict)
        for cognates in corpus.sets:
            for form in cognates.forms:
                word = form.concept, form.language, form.id
                sets_by_word[word][form.morpheme or 0] = cognates.key
                self.forms[form.language, cognates.key].append(form)
        #: The structure of each language's first word for a concept, by concept and language.
        self.words: dict[str, dict[str, Structure]] = defaultdict(dict)
        for (concept, language, _), keys in sorted(sets_by_word.items()):
            structure = tuple(keys[morpheme] for morpheme in sorted(keys))
            self.words[concept].setdefault(language, structure)
        self._agreement: dict[str, dict[str, float]] = {}

    def agreement(self, language: str) -> Mapping[str, float]:
        """For each language, the share of concepts for which it has the same structure as this one.

        The share is smoothed, so that a few shared concepts do not make a close relative.
        """
        if language not in self._agreement:
            same, shared = Counter[str](), Counter[str]()
            for words in self.words.values():
                if language in words:
                    shared.update(words.keys())
                    same.update(other for other in words if words[other] == words[language])
            self._agreement[language] = {
                other: (same[other] + 1) / (shared[other] + 5) for other in self._languages
            }
        return self._agreement[language]

    def witnesses(
        self, concept: str, language: str, hidden: Collection[str]
    ) -> dict[str, Structure]:
        """The other languages' structures for a concept, from the one that agrees most."""
        words, agreement = self.words.get(concept, {}), self.agreement(language)
        others = (other for other in words if other != language and other not in hidden)
        ranked = sorted(others, key=lambda other: (-agreement[other], words[other]))
        return {other: words[other] for other in ranked[:MAX_WITNESSES]}

    def probabilities(
        self, language: str, witnesses: Mapping[str, Structure]
    ) -> dict[Structure, float]:
        """The probability of each of the witnesses' structures, from the most probable.

        As much as half a witness's share is left over for a structure that none of them has.
        """
        agreement = self.agreement(language)
        votes: dict[Structure, float] = defaultdict(float)
        for witness, structure in witnesses.items():
            votes[structure] += exp(VOTE_SHARPNESS * agreement[witness])
        total = sum(votes.values()) * (1 + 0.5 / len(witnesses))
        ranked = sorted(votes, key=votes.__getitem__, reverse=True)
        return {structure: votes[structure] / total for structure in ranked}
