"""From predicted morphemes to the words that a speaker can be asked for."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import CognateSet, Form
from fevet.io.text import tidy
from fevet.phonology.notation import morphemes, to_word
from fevet.tasks.setup.job import Job


def are_bound(job: Job, predictions: Sequence[Prediction]) -> list[bool]:
    """Whether most witnesses are only a part of their word, or are written as affixes."""
    entries, source = {entry.id: entry for entry in job.source.entries}, job.source
    written = source.sheet.values(source.form_column)

    def is_bound(form: Form) -> bool:
        entry = entries[form.id]
        text = tidy(written[entry.row] or entry.written)
        part = form.morpheme is not None and len(form.sounds) < len(to_word(entry.tokens))
        return part or text.lstrip("*").startswith(("-", "=", "+"))

    forms = (p.query.cognates.witnesses.values() for p in predictions)
    return [2 * sum(map(is_bound, own)) > len(own) for own in forms]


def _compounds(job: Job) -> dict[str, list[CognateSet]]:
    """For each fully judged word of several morphemes, their sets in order."""
    parts: dict[str, list[tuple[Form, CognateSet]]] = defaultdict(list)
    for cognates in job.corpus.sets:
        for form in cognates.forms:
            if form.morpheme is not None:
                parts[form.id].append((form, cognates))
    return {
        entry.id: [cognates for _, cognates in sorted(own, key=lambda part: part[0].morpheme or 0)]
        for entry in job.source.entries
        if 1 < len(own := parts[entry.id]) == len(morphemes(entry.tokens))
    }


def whole_words(job: Job, predictions: Sequence[Prediction]) -> list[str]:
    """The word that each predicted morpheme is part of, where most witnesses agree on its parts."""
    compounds, patterns = _compounds(job), []
    sets = {cognates.key: cognates for cognates in job.corpus.sets}
    for p in predictions:
        words = {
            f.language: f.id for f in reversed(p.query.cognates.forms) if f.concept == p.concept
        }
        orders = Counter(tuple(s.key for s in compounds.get(id_, ())) for id_ in words.values())
        order, votes = orders.most_common(1)[0]
        patterns.append(order if votes > max(1, len(words) / 2) else ())
    segments = {(p.query.cognates.key, p.language): " ".join(p.segments) for p in predictions}
    lacking = []
    for key, language in sorted(
        {(key, p.language) for p, o in zip(predictions, patterns, strict=True) for key in o}
    ):
        if form := sets[key].witnesses.get(language):
            segments[key, language] = " ".join(job.corpus.spelled(form))
        elif (key, language) not in segments:
            lacking.append(job.what_if(sets[key], language))
    for p in job.fitted.predict(lacking) if lacking else ():
        segments[p.query.cognates.key, p.language] = " ".join(p.segments)
    return [
        "*" + " + ".join(segments[key, p.language] for key in order) if order else ""
        for p, order in zip(predictions, patterns, strict=True)
    ]
