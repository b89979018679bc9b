"""From judgements to cognate sets: which IDs mean what, and which forms stay out."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import mean

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import (
    MAX_LANGUAGES,
    MAX_SET_SIZE,
    MAX_WORD_LENGTH,
    CognateSet,
    Corpus,
    Form,
    Word,
)
from fevet.errors import FevetError, listing
from fevet.formats.entries import UNJUDGED, Entry, Judgement, Notes
from fevet.formats.text import check_intact
from fevet.phonology.notation import morphemes, outside_brackets, spellings, to_word
from fevet.reading import Reading

_SAMPLES = 2000


def checked_word(tokens: Iterable[str], where: str) -> Word:
    word = to_word(tokens)
    if len(word) > MAX_WORD_LENGTH:
        raise FevetError(
            f"{where}: the word has {len(word)} sounds, and the limit is {MAX_WORD_LENGTH}. "
            "Split it into words or morphemes."
        )
    return word


def check_limits(corpus: Corpus, source: str) -> Corpus:
    if len(corpus.languages) > MAX_LANGUAGES:
        raise FevetError(
            f"{source} has {len(corpus.languages)} languages, and the limit is {MAX_LANGUAGES}. "
            "Use one family at a time."
        )
    for cognates in corpus.sets:
        if len(cognates.forms) > MAX_SET_SIZE:
            raise FevetError(
                f"{source}: set {cognates.id} has {len(cognates.forms)} forms, and the limit is "
                f"{MAX_SET_SIZE}. If that ID means 'not judged', leave it empty."
            )
    return corpus


def _form(judgement: Judgement) -> Form:
    entry, tokens = judgement.entry, judgement.entry.tokens
    alignment = judgement.alignment
    if tokens and judgement.morpheme is not None:
        pieces = morphemes(alignment)
        if len(pieces) > 1 and len(pieces) == len(morphemes(tokens)):
            alignment = pieces[judgement.morpheme]
        tokens = [t for piece in morphemes(tokens)[judgement.morpheme :][:1] for t in piece]
    elif tokens and judgement.segments is not None:
        tokens = [tokens[i] for i in judgement.segments]
    sounds = checked_word(tokens and outside_brackets(tokens, alignment), entry.where)
    place = judgement.segments[0] if judgement.segments else judgement.morpheme
    return Form(entry.id, entry.language, sounds, entry.concept, place)


def _likeness(pairs: Sequence[tuple[Form, Form]]) -> float:
    return mean(Levenshtein.normalized_similarity(a.sounds, b.sounds) for a, b in pairs)


def _ids_restart(groups: dict[str, list[Form]]) -> bool:
    """Whether words that share an ID but not a concept are no more alike than any two words."""
    lots = random.Random(0)
    across, within = [], []
    for forms in groups.values():
        for form in forms:
            other = lots.choice(forms)
            if other.concept != form.concept:
                across.append((form, other))
        by_concept = sorted(forms, key=lambda form: form.concept)
        within += [
            (a, b)
            for a, b in zip(by_concept, by_concept[1:], strict=False)
            if a.concept == b.concept
        ]
    everything = [form for forms in groups.values() for form in forms]
    # A few odd sets are no convention.
    if not within or len(across) < max(3, len(everything) / 10):
        return False
    chance = _likeness(
        [(lots.choice(everything), lots.choice(everything)) for _ in range(_SAMPLES)]
    )
    return _likeness(across) < chance + 0.25 * (_likeness(within) - chance)


def _zero_is_a_heap(forms: Sequence[Form], local: bool) -> bool:
    """Whether `0` collects unjudged words, rather than being the first ID."""
    concepts: dict[str, list[Form]] = defaultdict(list)
    for form in forms:
        concepts[form.concept].append(form)
    if not local:
        return len(concepts) > 1
    pairs = [pair for same in concepts.values() for pair in zip(same, same[1:], strict=False)]
    return not pairs or _likeness(pairs) < 0.35


def _reason_to_skip(judgement: Judgement, form: Form, negative: bool, reading: Reading) -> str:
    if not form.sounds:
        return "without segments" if not judgement.entry.tokens else "with no sound in the set"
    if (judgement.entry.loan or negative) and not reading.loans:
        return "marked as loans (--loans keeps them)"
    if judgement.doubt and not reading.doubtful:
        return "whose cognacy is in doubt (--doubtful keeps them)"
    return ""


def group(
    name: str,
    entries: Sequence[Entry],
    judgements: Sequence[Judgement],
    reading: Reading,
    notes: Notes,
    zero_is_unjudged: bool = False,
) -> Corpus:
    """The corpus that a wordlist's entries and judgements make."""
    judged = [(j, _form(j)) for j in judgements if j.set_id not in UNJUDGED]
    by_id: dict[str, list[Form]] = defaultdict(list)
    for judgement, form in judged:
        if form.sounds and not _is_negative(judgement.set_id):
            by_id[judgement.set_id].append(form)
    zeros = by_id.pop("0", [])
    local = reading.cognate_scope == "concept"
    if reading.cognate_scope == "auto" and _ids_restart(by_id):
        local = True
        notes.assumed.append(
            "Cognate IDs restart in each concept; --cognate-scope global overrides that."
        )
    heap = zero_is_unjudged or _zero_is_a_heap(zeros, local)

    members: dict[tuple[str, str], dict[Form, None]] = defaultdict(dict)
    withheld: dict[tuple[str, str], set[str]] = defaultdict(set)
    seen = set()
    for judgement, form in judged:
        id_, negative = judgement.set_id, _is_negative(judgement.set_id)
        check_intact(id_, judgement.entry.where)
        if id_ == "0" and heap:
            continue
        # LingPy marks a loan by negating the ID of its set.
        key = (id_[1:] if negative else id_, form.concept if local else "")
        seen.add(judgement.entry)
        if reason := _reason_to_skip(judgement, form, negative, reading):
            notes.skip(reason, form.id)
            withheld[key].add(form.language)
        else:
            members[key][form] = None
    for entry in entries:
        if entry not in seen and not notes.mentions(entry.id):
            notes.skip(
                "without a cognate judgement" if entry.tokens else "without segments", entry.id
            )

    sets = tuple(
        CognateSet(id_, tuple(forms), scope, frozenset(withheld[id_, scope]))
        for (id_, scope), forms in members.items()
    )
    _warn_of_competing_sets(sets, notes)
    corpus = Corpus(name, tuple(dict.fromkeys(entry.language for entry in entries)), sets)
    return replace(
        corpus,
        filled=frozenset((entry.language, entry.concept) for entry in entries),
        spellings=spellings((entry.language, entry.tokens) for entry in entries),
    )


def _is_negative(set_id: str) -> bool:
    return set_id.startswith("-") and set_id[1:].isdecimal()


def _warn_of_competing_sets(sets: Sequence[CognateSet], notes: Notes) -> None:
    memberships = Counter((form.id, form.morpheme) for s in sets for form in s.forms)
    if ids := list(dict.fromkeys(id_ for (id_, _), count in memberships.items() if count > 1)):
        notes.warnings.append(
            f"{len(ids)} forms are in more than one set and count in each: {listing(ids, 3)}. "
            "If those are competing analyses, choose one with --filter COLUMN=VALUE."
        )
