"""From findings to what a linguist reads: the sound that fits worst, and why."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from fevet.comparison.evidence import Evidence
from fevet.corpus.sets import Corpus
from fevet.models.predictor import Predictor
from fevet.phonology.notation import GAP
from fevet.report.items import Item
from fevet.tasks.audit.judging import Finding
from fevet.tasks.audit.reasons import broken, unbroken
from fevet.util.progress import progress


def _differences(finding: Finding, evidence: Sequence[Evidence]) -> list[tuple[Evidence, str]]:
    """The columns in which the form differs from the expected word, the most suspect first."""
    edits = Levenshtein.editops(finding.word, finding.expected)
    sounds = {column.position: column for column in evidence if column.sound != GAP}
    changed = {
        finding.judged[edit.src_pos]: finding.expected[edit.dest_pos]
        if edit.tag == "replace"
        else GAP
        for edit in edits
        if edit.tag != "insert"
    }
    order = sorted(changed, key=lambda at: (at in finding.regular, -finding.slips.get(at, -99)))
    lacking = [finding.expected[edit.dest_pos] for edit in edits if edit.tag == "insert"]
    gaps = [(column, sound) for sound in lacking for column in evidence if column.sound == GAP]
    return [(sounds[at], changed[at]) for at in order] + gaps


def _reason(
    finding: Finding, evidence: Sequence[Evidence], corpus: Corpus
) -> tuple[int | None, str]:
    """The position of the offending sound, if the form has it, and what is wrong."""
    language, whole = finding.form.language, len(finding.judged) == len(finding.form.sounds)
    if finding.fits:
        return None, "The expected word" + ("" if whole else ", apart from what is in brackets")

    def spell(id_: str, sound: str) -> str:
        spelled = corpus.spellings.get(id_, {}).get(sound, sound)
        return "∅" if sound == GAP else "*" * corpus.is_reconstructed(id_) + spelled

    differences, own = _differences(finding, evidence), finding.query.cognates.key
    for column, expected in differences:
        at = None if column.sound == GAP else column.position
        # A witness's sound that the form lacks says nothing unless the expected one goes with it.
        fitting = at is not None or any(expected in c.anywhere.sets for c in column.witnesses)
        if (
            fitting
            and at not in finding.regular
            and (text := broken(column, language, own, expected, spell))
        ):
            return at, text
    for column, _ in differences:
        if column.sound != GAP:
            return column.position, unbroken(
                column, language, own, column.position in finding.regular, spell
            )
    edits = Levenshtein.editops(finding.word, finding.expected)
    lacking = " ".join(spell(language, finding.expected[edit.dest_pos]) for edit in edits)
    return None, f"It lacks the expected {lacking}, but breaks no correspondence"


def explained(findings: Sequence[Finding], explainer: Predictor, corpus: Corpus) -> list[Item]:
    """`explainer` has counted the whole dataset."""
    items = {}
    with progress("evidence", len(findings), "form") as bar:
        for i, f in sorted(enumerate(findings), key=lambda pair: pair[1].form.language):
            evidence = explainer.explain(f.query, f.form.sounds, everyone=True)
            offending, reason = _reason(f, evidence, corpus)
            items[i] = Item(
                f.query.cognates.id,
                f.form.language,
                corpus.gloss(f.form.concept),
                corpus.spelled(replace(f.form, sounds=f.expected)),
                f.suspicion,
                corpus.spelled(f.form),
                notes=[reason],
                evidence=evidence,
                offending=offending,
            )
            bar.update()
    return [items[i] for i in range(len(items))]
