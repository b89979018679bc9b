"""Sounds that the linguist takes for spellings of one, as in `i=j`."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from fevet.corpus.sets import Corpus, Form
from fevet.errors import FevetError
from fevet.phonology.notation import normalise


def equivalent_groups(texts: Sequence[str], corpus: Corpus) -> list[str]:
    """The groups in what the user typed. Each must name sounds that the words have."""
    known = {sound for cognates in corpus.sets for form in cognates.forms for sound in form.sounds}
    groups = [x for text in texts for x in text.replace(" = ", "=").replace(",", " ").split()]
    for group in groups:
        if "=" not in group or not known.issuperset(map(normalise, group.split("="))):
            raise FevetError(f"--equivalent {group}: name sounds of {corpus.name}, as in i=j.")
    return groups


def representatives(groups: Collection[str]) -> dict[str, str]:
    """The sound that stands for each sound of the groups. Groups that overlap are one.

    >>> representatives(["i=j", "j=ɪ"])
    {'i': 'i', 'j': 'i', 'ɪ': 'i'}
    """
    first: dict[str, str] = {}
    for group in groups:
        heads = [first.get(sound, sound) for sound in map(normalise, group.split("="))]
        first = {sound: heads[0] if head in heads else head for sound, head in first.items()}
        first |= dict.fromkeys(heads, heads[0])
    return first


def with_equivalents(corpus: Corpus, groups: Collection[str]) -> Corpus:
    """Each group is written as its first sound."""
    first = representatives(groups)

    def plain(form: Form) -> Form:
        return replace(form, sounds=tuple(first.get(sound, sound) for sound in form.sounds))

    sets = (replace(cognates, forms=tuple(map(plain, cognates.forms))) for cognates in corpus.sets)
    return replace(corpus, sets=tuple(sets))
