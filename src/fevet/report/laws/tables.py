"""The tables that are printed for reading, and those that are written for other programs."""

from collections import defaultdict
from collections.abc import Mapping

from fevet.comparison.patterns import Pattern
from fevet.comparison.regularity import recurs
from fevet.corpus.sets import Form, Word
from fevet.errors import listing
from fevet.laws.daughters import Daughter, Law, Split
from fevet.laws.rules import NOTHING, classes_in
from fevet.laws.subgroups import shared_laws
from fevet.phonology.notation import to_word
from fevet.report.laws import findings
from fevet.report.laws.wording import Wording, joined, notable
from fevet.report.tables import Table

#: How many cases of a law are cited in a printed table, and in a cell of a spreadsheet.
CASES_PRINTED = 2
CASES_IN_FILES = 200
PATTERNS_SHOWN = 40
#: A rhyme has so many recurring reflexes beside its commonest, since it may have split.
MAX_RIVAL_REFLEXES = 2


def correspondences(words: Wording) -> Table:
    family = words.family
    rows = [
        (
            joined(source, words.star, " "),
            *(words.reflexes(row.get(id_, ())) for id_ in family.languages[1:]),
        )
        for source, row in family.correspondences.items()
    ]
    header = [words.name(language) for language in family.languages]
    title = "Correspondences, with counts"
    cells = (cell for row in family.correspondences.values() for cell in row.values())
    if any(reflex.joint for cell in cells for reflex in notable(cell)):
        title += ". After “as”, several sounds are counted together that also count one by one"
    return Table("correspondences", title, header, rows)


def patterns(words: Wording, most: int | None = None) -> Table:
    """The `most` commonest patterns to print, or without `most` all of them for a file."""
    family = words.family

    def cell(pattern: Pattern, id_: str) -> str:
        commonest, *others = pattern.reflexes[id_]
        rivals = [x for x in others if family.by_rhymes and recurs(x[1])]
        return ", ".join(
            f"{joined(to_word([sound]), family.star(id_), ' ')} ({count})"
            for sound, count in (commonest, *rivals[:MAX_RIVAL_REFLEXES])
        )

    rows = [
        (
            number,
            len(pattern.sets),
            *(cell(pattern, id_) if id_ in pattern.sounds else "" for id_ in family.languages),
            listing((s.id for s in pattern.sets), 3 if most else len(pattern.sets)),
        )
        for number, pattern in enumerate(family.patterns[:most], 1)
    ]
    names = map(words.name, family.languages) if most else family.languages
    title = "Initials, rhymes and tones" if family.by_rhymes else "Recurring patterns"
    if len(rows) < len(family.patterns):
        title += f": the commonest {len(rows)} of {len(family.patterns)}"
    label = "Row" if family.by_rhymes else "Pattern"  # A draft's patterns have other numbers.
    return Table("patterns", title, (label, "Count", *names, "Sets"), rows)


def laws_of(
    words: Wording, daughter: Daughter, layer: str, own_rules: bool, shared: Mapping[Law, int]
) -> Table:
    """The laws of one layer of a daughter. A `shared` law is given only by its number.

    With the user's `own_rules`, the table also has their lines and the words that they break.
    """
    rows: list[tuple[object, ...]] = []
    laws = [law for law in daughter.laws if law.layer == layer]
    for law in sorted((x for x in daughter.stated if x.layer == layer), key=lambda x: x.rule.stage):
        cases = (
            words.examples(law.examples, CASES_PRINTED),
            words.exceptions(law.exceptions, CASES_PRINTED),
        )
        text = f"Shared law {shared[law]}" if law in shared else words.law(law, daughter)
        row = (text, f"{law.count} of {law.total}", *cases)
        broken = (
            f"{len(law.broken)}: {words.exceptions(law.broken, CASES_PRINTED)}"
            if law.broken
            else "0"
        )
        rows.append((law.rule.stage + 1, law.rule.line, *row, broken) if own_rules else row)
    lone, idle = [x for x in laws if x.lone], [x for x in laws if x.idle]
    for title, laws in (
        ("Seen once: " + "; ".join(law.rule.text(words.star) for law in lone), lone),
        ("Otherwise unchanged: " + words.sounds(law.rule.changes[0][0] for law in idle), idle),
    ):
        row = (
            title,
            f"{sum(law.count for law in laws)} of {sum(law.total for law in laws)}",
            words.examples(
                [case for law in laws if law.lone for case in law.examples], CASES_PRINTED
            ),
            words.exceptions([case for law in laws for case in law.exceptions], CASES_PRINTED),
        )
        if laws:
            rows.append((None, None, *row, "") if own_rules else row)
    header = ("Law", "Explains" if own_rules else "Holds", "Examples", "Exceptions")
    title = f"{words.layer(daughter.language, layer)}: {summary(daughter, layer)}"
    first = int(own_rules and not words.family.staged)
    names = ("Stage", "Line", *header, "Breaks") if own_rules else header
    return Table("laws", title, names[first:], [row[first:] for row in rows])


def summary(daughter: Daughter, layer: str) -> str:
    derivations = [derivation for derivation in daughter.attested if derivation.layer == layer]
    regular = sum(derivation.regular for derivation in derivations)
    return f"the laws give {regular} of {len(derivations)} {daughter.unit}s exactly"


def mergers(words: Wording) -> Table:
    rows = [
        (
            words.name(d.language),
            joined(m.outcome, between=" "),
            words.sounds(m.whole),
            words.sounds(m.partial),
        )
        for d in words.family.daughters
        for m in d.mergers
    ]
    return Table(
        "mergers", "Mergers", ("Language", "Sound", "From", "Under a condition from"), rows
    )


def splits(words: Wording) -> Table:
    rows = [
        (
            words.layer(d.language, law.layer),
            law.rule.text(words.star),
            f"{law.count} of {law.total}",
            words.examples(law.examples, CASES_PRINTED),
        )
        for d in words.family.daughters
        for law in d.splits
    ]
    title = (
        "Unexplained splits: reflexes that recur although no law gives them. fevet itself states "
        "no law that has too few cases or too many exceptions"
    )
    return Table("splits", title, ("Language", "Change", "Holds", "Examples"), rows)


def unsupported(words: Wording) -> Table:
    cases = defaultdict(list)
    for cognates, word, places in words.family.unsupported:
        for sound in dict.fromkeys(word[place] for place in places):
            cited = words.cited(cognates, words.family.ancestor)
            cases[sound].append(f"{words.word(cognates, words.family.ancestor)} {cited}")
    rows = [
        (joined((sound,), words.star), len(cases[sound]), listing(cases[sound], 4))
        for sound in words.family.descent.inventory.ordered(cases)
    ]
    title = "Sounds that no daughter supports: each has lost them, or has no regular reflex"
    return Table("unsupported", title, ("Sound", "Words", "In"), rows)


def classes(words: Wording) -> Table:
    family = words.family
    used = classes_in(law.rule for d in family.daughters for law in (*d.laws, *d.splits))
    order = family.descent.inventory.ordered
    rows = [
        (f"[{name}]", words.sounds((s,) for s in order(members))) for name, members in used.items()
    ]
    return Table("classes", "Classes in the contexts", ("Class", "Sounds"), rows)


def printed(words: Wording, own_rules: bool, with_patterns: bool) -> list[Table]:
    family, shared = words.family, shared_laws(words.family)
    numbers = {law: number for number, same_law in enumerate(shared, 1) for law in same_law}
    tables = [patterns(words, PATTERNS_SHOWN)] if with_patterns else []
    tables += [correspondences(words), findings.shared(words, shared)]
    tables += (laws_of(words, d, x, own_rules, numbers) for d in family.daughters for x in d.layers)
    tables += [classes(words), mergers(words), splits(words)]
    tables += [unsupported(words)] if family.descended else []
    return [table for table in tables if table.rows]


def law_list(words: Wording) -> Table:
    """A row a law. A split has a row if a context favours it, and else is a note on its sound."""

    def row(law: Law, kind: str, notes: str) -> tuple[object, ...]:
        rule, examples = law.rule, words.examples(law.examples, 5)
        if isinstance(law, Split):
            examples = words.exceptions(law.examples, CASES_IN_FILES)
            notes = f"in {law.count} of {law.total}"
        return (
            *(law.language, rule.source(words.star), rule.outcome(), str(rule.context)),
            *(law.count, len(law.exceptions), len(law.broken), kind, rule.line or None),
            *(examples, words.exceptions(law.exceptions, CASES_IN_FILES), notes),
            *(rule.stage + 1, rule.layer),
        )

    rows = []
    for daughter in words.family.daughters:
        for law in daughter.laws:
            kinds = {"unchanged": law.idle, "seen once": law.lone, "commonest reflex": law.weak}
            kind = next(filter(kinds.get, kinds), "law")
            rows.append(row(law, kind, "; ".join(_notes(words, law, daughter))))
        rows += [row(law, "unexplained split", "") for law in daughter.splits if law.rule.context]
    header = (
        *("Language_ID", "From", "To", "Context", "Count", "Exceptions", "Breaks", "Kind", "Line"),
        *("Examples", "Exception_Forms", "Notes", "Stage", "Layer"),
    )
    return Table("laws", "Sound laws", header, rows)


def _notes(words: Wording, law: Law, daughter: Daughter) -> list[str]:
    changes = dict(law.rule.changes)
    notes = [
        f"merger of {words.sounds(m.whole + m.partial)} in {joined(m.outcome, between=' ')}"
        for m in daughter.mergers
        if any(changes.get(source) == m.outcome for source in m.whole + m.partial)
    ]
    return notes + [
        f"unexplained split: {split.rule.text(words.star)} in {split.count} of {split.total}"
        for split in daughter.splits
        if not law.rule.context and any(source[:1] in changes for source, _ in split.rule.changes)
    ]


def derivations(words: Wording) -> Table:
    family, rows = words.family, []
    lacking = {
        id(cognates): [word[i] for i in places] for cognates, word, places in family.unsupported
    }

    def spelled(word: Word | None, language: str) -> str:
        return " ".join(family.corpus.spelled(Form("", language, word or ())))

    for of_set in zip(*(daughter.derivations for daughter in family.daughters), strict=True):
        unsupported = words.sounds((sound,) for sound in lacking.get(id(of_set[0].cognates), ()))
        for d in of_set:
            source = words.source_star(d.cognates) + " ".join(words.source(d))
            forms = spelled(d.expected, d.language), " ".join(words.attested(d))
            gloss = words.gloss(d.cognates, d.language)
            stages = " > ".join(spelled(word, d.language) or NOTHING for word in d.stages)
            layer = d.layer or "1" if d.pair else "", d.layer_probability
            more = unsupported, *layer, stages if d.stages[1:] else "", words.parting(d)
            rows.append((d.cognateset_id, d.language, gloss, source, *forms, d.status, *more))
    header = ("Cognateset_ID", "Language_ID", "Concept", "Source", "Expected", "Attested", "Status")
    last = ("Unsupported", "Layer", "Layer_Probability", "Stages", "Parts_At")
    return Table("derivations", "Derivations", (*header, *last), rows)
