"""Where a corpus's sets may be incomplete: words that may belong to one, and sets that may be one.

Nothing is changed. The sets as they stand teach the correspondences.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from fevet.comparison.cognates.links import LINKS, Links
from fevet.comparison.cognates.networks import weigh
from fevet.comparison.cognates.words import Morphemes, PlainWord
from fevet.corpus.sets import Corpus, Form
from fevet.phonology.features import Sounds


class PossibleMember(NamedTuple):
    """A word in no set, and a set to which it may belong."""

    form: Form
    #: Which of its morphemes, from 0, if the corpus has sets of morphemes. Otherwise None.
    morpheme: int | None
    set_key: str
    probability: float


class PossibleMerger(NamedTuple):
    """Two sets that may be one."""

    first_key: str
    second_key: str
    probability: float


class Suggestions(NamedTuple):
    """Both lists start with the most probable."""

    members: list[PossibleMember]
    mergers: list[PossibleMerger]


def suggest(
    corpus: Corpus,
    unjudged: Iterable[Form] = (),
    features: Sounds | None = None,
    min_probability: float = 0.1,
) -> Suggestions:
    """The sets to which the `unjudged` words may belong, and the sets that may be one.

    A word or a set is compared with the sets of its concept, and with those of other concepts that
    sound most like it.
    """
    judged = [
        PlainWord(form.language, form.concept, form.sounds, cognates.key)
        for cognates in corpus.sets
        for form in cognates.forms
    ]
    by_morpheme = any(form.morpheme is not None for s in corpus.sets for form in s.forms)
    forms = defaultdict(list)
    for form in unjudged:
        segments = (form.segments or form.sounds) if by_morpheme else form.sounds
        forms[PlainWord(form.language, form.concept, segments)].append(form)
    found = Suggestions([], [])
    if not judged:
        return found

    morphemes = Morphemes([*judged, *forms], features or Sounds())
    places = list(morphemes.numbers)
    links = Links(morphemes)
    probabilities = weigh(LINKS, links.evidence()).tolist() if links.ends else []
    for (group, known), probability in zip(links.ends, probabilities, strict=True):
        if probability < min_probability:
            continue
        word, position = places[links.groups[group][0]]
        set_key = morphemes.words[links.groups[known][0]].known_set
        if word.known_set:
            first_key, second_key = sorted([word.known_set, set_key])
            found.mergers.append(PossibleMerger(first_key, second_key, probability))
        else:
            morpheme = position if by_morpheme else None
            found.members.extend(
                PossibleMember(form, morpheme, set_key, probability) for form in forms[word]
            )
    found.members.sort(key=lambda member: (-member.probability, member.form.id, member.set_key))
    found.mergers.sort(key=lambda merger: (-merger.probability, merger))
    return found
