"""What is checked and settled about a user's data before any work on it."""

import difflib
import logging
from collections.abc import Sequence
from dataclasses import replace

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, listing, suggestion
from fevet.io.notes import Skip
from fevet.io.source import Source
from fevet.options.settings import Question
from fevet.phonology.features import UNKNOWN, Sounds

log = logging.getLogger("fevet")
MANY_SYMBOLS = 5


def require_cognates(source: Source) -> None:
    if source.corpus.informative:
        return
    if source.notes.skipped_as(Skip.LOAN):
        raise FevetError(
            f"{source.path} has no cognate set left once its loans are left out. "
            "If the loans are its subject, keep them with --loans."
        )
    if likely := source.notes.likely_columns:
        remedy = f"if the judgements are in {listing(likely)}, say so with --cognates {likely[0]}"
    elif source.word_a_row and not source.automatic:
        remedy = (
            "let fevet judge them with --cognates auto, or treat each concept as a set "
            "with --cognates concept"
        )
    else:
        remedy = "give some rows two or more related words"
    raise FevetError(f"{source.path} has no cognate set that joins two languages: {remedy}.")


def report_symbols(corpus: Corpus, features: Sounds) -> None:
    """List the symbols that have no features, each with a form that has it."""
    found: dict[str, str] = {}
    for cognates in corpus.sets:
        for form in cognates.forms:
            for sound in form.sounds:
                found.setdefault(sound, form.id)
    if odd := [f"{sound} (in {id_})" for sound, id_ in found.items() if features[sound] == UNKNOWN]:
        advice = " A --profile turns other spellings into IPA, and fevet.profile drafts one."
        log.warning(
            "These are no known sounds, and count as plain symbols: %s.%s",
            listing(odd, 12),
            advice if len(odd) >= MANY_SYMBOLS else "",
        )


def resolved(question: Question, corpora: Sequence[Corpus], more: Sequence[str] = ()) -> Question:
    """The question with languages as IDs. Only the ancestor may be absent from the data.

    `more` are languages that a model knows, and the data may lack.
    """
    names = {id_: name for c in corpora for id_, name in c.language_names.items()}
    ids = tuple(dict.fromkeys([*(id_ for corpus in corpora for id_ in corpus.languages), *more]))
    everything = Corpus(listing(c.name for c in corpora), ids, (), language_names=names)
    ancestor = question.ancestor
    if ancestor and everything.named(ancestor):
        ancestor = everything.language(ancestor)
    elif ancestor and difflib.get_close_matches(ancestor, ids, cutoff=0.8):
        log.warning("The data has no language '%s'. %s", ancestor, suggestion(ancestor, ids))
    targets = (
        ancestor if t == question.ancestor else everything.language(t) for t in question.targets
    )
    return replace(question, ancestor=ancestor, targets=tuple(dict.fromkeys(filter(None, targets))))
