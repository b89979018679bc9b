"""What a dataset's set IDs mean: whether they restart in each concept, and which mean none."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import Form
from fevet.errors import listing
from fevet.io.judgements import PERHAPS_UNJUDGED
from fevet.io.notes import Notes
from fevet.options.reading import AUTO, Reading

_SAMPLES = 2000


def _likeness(pairs: Sequence[tuple[Form, Form]]) -> float:
    return fmean(Levenshtein.normalized_similarity(a.sounds, b.sounds) for a, b in pairs)


def _ids_restart(groups: dict[str, list[Form]]) -> bool:
    """Whether words that share an ID but not a concept are no more alike than any two words."""
    mixed = sum(len(f) for f in groups.values() if len({form.concept for form in f}) > 1)
    if mixed < sum(map(len, groups.values())) / 10:
        return False
    rng = random.Random(0)
    across, within = [], []
    for forms in groups.values():
        for form in forms:
            other = rng.choice(forms)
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
    chance = _likeness([(rng.choice(everything), rng.choice(everything)) for _ in range(_SAMPLES)])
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


def _is_a_mark(forms: Sequence[Form], other_ids: Iterable[str]) -> bool:
    """Whether an ID such as `NA` means none: it stands among numbers, or joins unlike words."""
    numeric = Counter(id_.isdecimal() for id_ in other_ids)
    pairs = list(zip(forms, forms[1:], strict=False))
    return numeric[True] > numeric[False] or not pairs or _likeness(pairs) < 0.35


def conventions(
    by_id: dict[str, list[Form]], reading: Reading, notes: Notes, zero_is_unjudged: bool
) -> tuple[bool, set[str]]:
    """Whether IDs restart in each concept, and the IDs that mean 'not judged'."""
    zeros = by_id.pop("0", [])
    marks = {id_: by_id.pop(id_) for id_ in list(by_id) if id_.casefold() in PERHAPS_UNJUDGED}
    local = reading.cognate_scope == "concept"
    if reading.cognate_scope == AUTO and _ids_restart(by_id):
        local = True
        notes.assumed.append(
            "Cognate IDs restart in each concept; --cognate-scope global overrides that."
        )
    unjudged = {id_ for id_, forms in marks.items() if _is_a_mark(forms, by_id)}
    if unjudged:
        notes.assumed.append(f"The cognate ID {listing(sorted(unjudged))} means 'not judged'.")
    return local, unjudged | ({"0"} if zero_is_unjudged or _zero_is_a_heap(zeros, local) else set())
