"""The summary that starts each run: what was read, assumed and skipped."""

import logging
import re
import unicodedata
from collections import defaultdict

from fevet.corpus.sets import Corpus
from fevet.errors import counted, listing
from fevet.io.source import Source

log = logging.getLogger("fevet")
#: A clean file has up to so many notes of a kind. More would be overlooked in a single line.
MAX_NOTES_IN_A_LINE = 4


def note_conventions(source: Source) -> None:
    """Add what any format may hold and a linguist would want to know."""
    corpus, notes = source.corpus, source.notes
    alike = defaultdict(list)
    for id_ in corpus.languages:
        alike[re.sub(r"\W", "", unicodedata.normalize("NFKC", id_).casefold())].append(id_)
    notes.warnings += [
        f"These count as different languages; if they are one, spell them alike: {listing(ids)}."
        for ids in alike.values()
        if len(ids) > 1
    ]
    if second_forms := _note_on_second_forms(corpus):
        notes.not_witnesses.append(second_forms)
    reconstructed = [id_ for id_ in corpus.reconstructions if id_ in corpus.compared]
    names = listing((corpus.language_names.get(id_, id_) for id_ in reconstructed), 12)
    if names and corpus.with_reconstructions:
        notes.assumed.append(
            f"Reconstructed, and a witness all the same, which flatters the figures: {names}."
        )
    elif names:
        notes.not_witnesses.append(
            f"Reconstructed, and so no witness for descendants: {names}. "
            "--attested and --reconstructed correct that."
        )


def _note_on_second_forms(corpus: Corpus) -> str:
    """How often a language has different forms in one set, with an example, or "" if never."""
    count, example = 0, ""
    for cognates in corpus.sets:
        languages = {form.language for form in cognates.forms}
        if 1 < len(languages) < len(cognates.forms):
            witnesses = cognates.witnesses
            others = [f for f in cognates.forms if f.sounds != witnesses[f.language].sounds]
            count += len({form.language for form in others})
            if others and not example:
                chosen, other = witnesses[others[0].language], others[0]
                used, unused = ("".join(corpus.with_brackets(form, ())) for form in (chosen, other))
                example = f"{used}, not {unused} (form {other.id})"
    return example and (
        f"Of a language's several forms in a set ({counted(count, 'time')}), the commonest or "
        f"shortest is the witness: {example}."
    )


def log_summary(source: Source) -> None:
    """Log the counts, how the file was read, and what is left out, and then each warning.

    For a clean file that takes at most three lines, so that a warning stands out.
    """
    corpus, notes = source.corpus, source.notes
    log.info(
        "Read the %s %s: %s, %s in two or more of them, with %d forms.",
        source.kind,
        source.path,
        counted(len(corpus.languages), "language"),
        counted(len(corpus.informative), "cognate set"),
        sum(len(cognates.forms) for cognates in corpus.informative),
    )
    for group in (notes.assumed, notes.skipped):
        lines = [" ".join(group)] if 0 < len(group) <= MAX_NOTES_IN_A_LINE else group
        for line in lines:
            log.info("%s", line)
    for warning in notes.warnings:
        log.warning("%s", warning)
