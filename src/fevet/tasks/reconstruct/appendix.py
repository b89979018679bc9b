"""An etymological dictionary: the inventory, the correspondences, laws, entries and an index."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from fevet.corpus.citing import running_text
from fevet.corpus.sets import Form
from fevet.errors import counted
from fevet.io.reconstructions import accepted_drafts
from fevet.laws.daughters import Daughter, Derivation
from fevet.laws.descent import Descent
from fevet.laws.family import Family
from fevet.laws.rules import NOTHING
from fevet.models.reconstruction.forms import ProtoForm
from fevet.phonology.chart import CHARTS, Cell, cell_of
from fevet.phonology.classes import Inventory
from fevet.report.dictionary import Cognate, EtymologicalDictionary, Etymology, Expected
from fevet.report.laws import tables as law_tables
from fevet.report.laws.wording import Wording
from fevet.report.tables import Table
from fevet.tasks.reconstruct.tables import Tables

#: A reflex stands beside the commonest in the table of correspondences if it has this share.
_NOTABLE = 0.2


def _charts(tables: Tables) -> Iterator[Table]:
    drafted, cells = tables.drafted, defaultdict(list)
    inventory = Inventory([tuple(tables.inventory)], drafted.draft.features)
    for sound in inventory.ordered(tables.inventory):
        text = f"{drafted.written((sound,), '*')}\u00a0({tables.inventory[sound]})"
        cells[cell_of(sound, inventory)].append(text)
    for name, (rows, columns) in CHARTS.items():
        used = [cell for cell in cells if cell.chart == name]
        own = [column for column in columns if any(cell.column == column for cell in used)]
        lines = [
            (row, *(" ".join(cells.get(Cell(name, row, column), ())) for column in own))
            for row in rows
            if any(cell.row == row for cell in used)
        ]
        if lines:
            yield Table("inventory", name, ("", *own), lines)


def _correspondences(tables: Tables) -> Table:
    drafted = tables.drafted

    def cell(own: list[tuple[str, int]]) -> str:
        total = sum(count for _, count in own)
        notable = [x for i, x in enumerate(own) if not i or x[1] >= max(2, _NOTABLE * total)]
        return ", ".join(f"{sound}\u00a0{count}" for sound, count in notable)

    rows = [
        (
            f"{drafted.written(sounds, '*')} {x.context}".strip(),
            x.count,
            *(cell(x.reflexes.get(id_, [])) for id_ in drafted.languages),
        )
        for sounds, patterns in tables.by_sound.items()
        for x in (tables.listed[own] for own in patterns if sounds and own.pattern.recurs)
    ]
    return Table("", "", ("Proto-sound", "Count", *map(drafted.name, drafted.languages)), rows)


def _laws(words: Wording, daughter: Daughter, layer: str) -> Table:
    rows = [
        (words.law(law, daughter), f"{law.count} of {law.total}", words.examples(law.examples, 2))
        for law in daughter.stated
        if law.layer == layer
    ]
    title = f"{words.layer(daughter.language, layer)}: {law_tables.summary(daughter, layer)}"
    return Table(
        "laws", title, ("Law", "Holds", "Examples"), rows or [("No change recurs.", "", "")]
    )


def _entry(
    tables: Tables, form: ProtoForm, given: Form | None, derivations: Mapping[str, Derivation]
) -> Etymology:
    """`given` is the data's own proto-form, if the set has one."""
    drafted, cognates, corpus = tables.drafted, form.cognates, tables.drafted.corpus
    gloss, irregular = corpus.gloss(cognates.concept), []
    reflexes: list[Cognate] = []
    placed = drafted.draft.analysis.comparison.placed(cognates, cognates.forms)
    for language in drafted.languages:
        name, words = drafted.name(language), {}
        for reflex in (reflex for reflex in placed if reflex.language == language):
            word, meaning = corpus.cited(reflex), corpus.gloss(reflex.concept)
            words[word, meaning] = Cognate(name, word, meaning if meaning != gloss else "")
        reflexes += words.values()
        derivation = derivations.get(language)
        if derivation and derivation.status == "irregular":
            expected = running_text(corpus.spelled(Form("", language, derivation.expected)))
            meant = ""
            if len({word for word, _ in words}) > 1:
                witness = placed[cognates.forms.index(cognates.witnesses[language])]
                meant = corpus.cited(witness)
            irregular.append(Expected(name, expected or NOTHING, meant))
    word = running_text(corpus.with_brackets(given) if given else drafted.spelled(form.sounds))
    attested = given and corpus.reconstructed.get(drafted.ancestor) is False
    word = word if attested else f"*{word}"
    one_branch = bool(form.one_branch and not given)
    return Etymology(word, gloss, cognates.id, not given, one_branch, reflexes, irregular)


def _alphabetical(text: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFKD", text.casefold().lstrip("*("))
    return "".join(x for x in letters if not unicodedata.combining(x)), text


def appendix(tables: Tables, path: Path) -> bytes:
    drafted = tables.drafted
    corpus, ancestor = drafted.with_draft, drafted.ancestor
    descent = Descent(corpus, ancestor, drafted.draft.features)
    shared = {id_ for cognates in descent.sets for id_ in cognates.witnesses}
    below = drafted.job.subgroups.daughters(ancestor) or drafted.languages
    daughters = [
        descent.daughter(id_) for id_ in drafted.languages if id_ in shared and id_ in below
    ]
    accepted = {entry.id for entry in accepted_drafts(drafted.job.source)}
    accepted &= {given.id for _, given in drafted.entries if given}
    is_draft = bool(drafted.forms or accepted)
    words = Wording(Family(corpus, descent, daughters, descended=True, draft=is_draft))
    derivations: dict[str, dict[str, Derivation]] = defaultdict(dict)
    for derivation in (x for daughter in daughters for x in daughter.attested):
        derivations[derivation.cognates.key][derivation.language] = derivation
    entries = []
    for form, given in drafted.entries:
        entry = _entry(tables, form, given, derivations[form.cognates.key])
        entries.append(entry._replace(draft=not given or given.id in accepted))
    entries.sort(key=lambda entry: (_alphabetical(entry.word), _alphabetical(entry.gloss)))
    index = defaultdict(list)
    for number, entry in enumerate(entries, 1):
        index[entry.gloss].append(number)
    decided = sum(pattern.decision is not None for pattern in drafted.draft.patterns)
    lead = (
        f"{counted(len(entries), 'cognate set')} of {drafted.corpus.name}, in "
        f"{counted(len(drafted.languages), 'language')}."
    )
    if is_draft:
        marked = sum(entry.draft for entry in entries)
        lead += (
            f" The {counted(marked, 'proto-form')} with ° are a draft, made by fevet "
            f"from the sound correspondences and {counted(decided, 'decision')} of the author's."
        )
    if accepted:
        lead += f" The author has accepted {len(accepted)} of them."
    return EtymologicalDictionary(
        f"{drafted.name(ancestor)}: an etymological dictionary",
        lead,
        list(_charts(tables)),
        _correspondences(tables),
        words.caveat(),
        [
            x
            for x in (
                *(_laws(words, own, y) for own in daughters for y in own.layers),
                law_tables.classes(words),
            )
            if x.rows
        ],
        entries,
        [(gloss, index[gloss]) for gloss in sorted(index, key=_alphabetical) if gloss],
    ).file(path)
