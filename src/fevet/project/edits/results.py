"""What `predict`, `reconstruct` and `accept` do to a project in place, each as one edit."""

import re
from collections.abc import Mapping

from fevet.corpus.predictions import Prediction
from fevet.errors import counted, listing
from fevet.io.findings import Finding, Findings, Link, joined_notes, overlap, spans_of
from fevet.io.marks import (
    ACTUAL_MEANING,
    CHECK,
    DETECTION,
    DRAFTED,
    LACKS,
    draft_mark,
    marked,
    starred,
)
from fevet.io.source import GapKey, Run
from fevet.phonology.notation import morphemes
from fevet.project.editor import Editor, edit
from fevet.project.edits.checking import concept_of
from fevet.project.edits.words import drop_word, put_member, put_new_word
from fevet.project.members import as_cell, is_prediction, prediction_stamp, was_edited
from fevet.project.schema import (
    BIBLIOGRAPHY,
    FEVET,
    LANGUAGES,
    LINGUIST,
    MEMBERS,
    SETS,
    WORDS,
    YES,
)
from fevet.project.state import State


def stored_predictions(state: State) -> dict[str, GapKey]:
    """By the ID of each predicted word: its sets, its concept and its language."""
    predictions = {}
    for word in filter(is_prediction, state[WORDS].values()):
        sets = " ".join(row["Cognateset_ID"] for row in state[MEMBERS].where("Form_ID", word["ID"]))
        predictions[word["ID"]] = sets, word.get("Parameter_ID", ""), word["Language_ID"]
    return predictions


def _put_prediction(state: State, prediction: Prediction, marks: Mapping[str, str]) -> str:
    language, parts = prediction.language, prediction.parts
    id_ = f"fevet-{language}-{prediction.meaning or prediction.cognateset_id}"
    while id_ in state[WORDS] and not is_prediction(state[WORDS][id_]):
        id_ += "-2"
    if language not in state[LANGUAGES]:
        state.put(LANGUAGES, language, {"Name": language, "Is_Proto": YES})
    word = {
        "Language_ID": language,
        "Parameter_ID": prediction.concept,
        "Value": marked(prediction),
        "Form": starred(prediction),
        "Segments": " ".join(prediction.segments),
        "Entered_By": FEVET,
        **marks,
    }
    state.put(WORDS, id_, word | {CHECK: prediction_stamp(word)})
    links = {
        f"{id_}-{place + 1}": {
            "Form_ID": id_,
            "Cognateset_ID": part.cognateset_id,
            "Morpheme_Index": as_cell([place] * bool(prediction.morphemes)),
            "Judged_By": FEVET,
        }
        for place, part in enumerate(parts)
    }
    for row in state[MEMBERS].where("Form_ID", id_):
        if row["ID"] not in links:
            state.remove(MEMBERS, row["ID"])
    for link_id, cells in links.items():
        state.put(MEMBERS, link_id, cells)
    return id_


def _put_found_word(state: State, finding: Finding) -> str:
    if finding.entry:
        word = state[WORDS][finding.entry.id]
        note = joined_notes(word.get("Comment", ""), finding.note)
        state.put(WORDS, word["ID"], {"Comment": note} if finding.note else {})
        return word["ID"]
    if finding.language not in state[LANGUAGES]:
        cells = {"Name": finding.language, "Is_Proto": YES if finding.drafted else "false"}
        state.put(LANGUAGES, finding.language, cells)
    known = finding.concept in state.family.glosses
    cells = {
        "Parameter_ID": finding.concept if known else concept_of(state, finding.concept),
        "Form": finding.form,
        "Comment": finding.note,
        "Source": finding.source,
        ACTUAL_MEANING: finding.meaning,
        LACKS: finding.lacking.id if finding.lacking else "",
        DRAFTED: draft_mark(finding.language) if finding.drafted else "",
    }
    id_ = put_new_word(state, finding.language, finding.tokens, cells)
    state.put(WORDS, id_, {"Value": finding.value or finding.form})
    return id_


def _put_link(state: State, word_id: str, link: Link, by_morpheme: bool) -> None:
    """A word that merely fits its set is a doubtful member, and that judgement is fevet's."""
    set_id = link.cognates.id
    if not link.confirms:
        spans = spans_of(morphemes(state[WORDS][word_id]["Segments"].split()))
        parts = [i for i, span in enumerate(spans) if overlap(span, link.span)]
        put_member(state, word_id, set_id, parts if by_morpheme or len(parts) < len(spans) else ())
    cells = {
        "Doubt": YES * link.doubtful,
        "Judged_By": FEVET if link.doubtful else LINGUIST,
        DETECTION: link.method,
    }
    for row in state[MEMBERS].where("Form_ID", word_id):
        if row["Cognateset_ID"] == set_id:
            state.put(MEMBERS, row["ID"], cells)


def _cite(state: State, sources: Mapping[str, str]) -> None:
    """Give the bibliography an entry for each source that can be a key, and is not yet one."""
    text = state.text(BIBLIOGRAPHY)
    for reference, title in sources.items():
        key = reference.partition("[")[0]
        is_known = re.search(rf"@\w+\s*[{{(]\s*{re.escape(key)}\s*,", text)
        if re.fullmatch(r"[A-Za-z0-9_.:-]+", key) and not is_known:
            plain = re.sub(r"[{}@\\]", "", title)
            text += f"\n@misc{{{key},\n    title = {{{plain}}}\n}}\n"
    state.put_text(BIBLIOGRAPHY, text)


class ResultEdits(Editor):
    @edit
    def take_predictions(self, run: Run) -> str:
        """Replace the predictions of the run's languages."""
        state, written = self.state, set()
        for prediction in run.predictions:
            if all(part.cognateset_id in state[SETS] for part in prediction.parts):
                written.add(_put_prediction(state, prediction, run.marks(prediction)))
        for id_, (_, _, language) in stored_predictions(state).items():
            if language in run.targets and id_ not in written and not was_edited(state[WORDS][id_]):
                drop_word(state, id_)
        return f"Predicted {counted(len(written), 'word')} of {listing(run.targets)}: {run.method}"

    @edit
    def take_findings(self, findings: Findings) -> str:
        """Add the words and judgements of an elicitation sheet, or of ticked matches."""
        state = self.state
        by_morpheme = bool(state[MEMBERS].distinct("Morpheme_Index"))
        for id_, key in stored_predictions(state).items():
            if key in findings.replaced and not was_edited(state[WORDS][id_]):
                drop_word(state, id_)
        for entry in findings.retracted:
            drop_word(state, entry.id)
        for finding in findings.items:
            word_id = _put_found_word(state, finding)
            for link in finding.links:
                _put_link(state, word_id, link, by_morpheme)
        _cite(state, findings.sources)
        return f"Accepted {counted(len(findings.items), 'answer')}"
