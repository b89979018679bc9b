"""An etymological dictionary: the inventory, the correspondences, laws, entries and an index."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from fevet.corpus.sets import Form
from fevet.errors import counted
from fevet.laws.daughters import Daughter, Derivation
from fevet.laws.descent import Descent
from fevet.laws.family import Family
from fevet.models.reconstruction.forms import ProtoForm
from fevet.phonology.chart import CHARTS, Cell, cell_of
from fevet.phonology.classes import Inventory
from fevet.phonology.notation import composed
from fevet.report.dictionary import Cognate, EtymologicalDictionary, Etymology
from fevet.report.laws import tables as law_tables
from fevet.report.laws.wording import Wording, joined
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
    tables: Tables, form: ProtoForm, own: Form | None, derivations: Mapping[str, Derivation]
) -> Etymology:
    drafted, cognates, corpus = tables.drafted, form.cognates, tables.drafted.corpus
    gloss, reflexes, irregular = corpus.gloss(cognates.concept), [], []
    for id_ in drafted.languages:
        forms = [x for x in cognates.forms if x.language == id_]
        for x in {
            x.sounds: x for x in drafted.draft.analysis.comparison.placed(cognates, forms[::-1])
        }.values():
            word = "".join(segment.rpartition("/")[2] for segment in corpus.with_brackets(x))
            meaning = corpus.gloss(x.concept)
            reflexes.append(
                Cognate(drafted.name(id_), composed(word), meaning if meaning != gloss else "")
            )
        if (derivation := derivations.get(id_)) and derivation.status == "irregular":
            irregular.append(Cognate(drafted.name(id_), joined(derivation.expected), ""))
    segments = corpus.spelled(own) if own else drafted.spelled(form.sounds)
    word = composed("".join(segment.rpartition("/")[2] for segment in segments))
    return Etymology(
        word, gloss, cognates.id, not own, bool(form.one_branch and not own), reflexes, irregular
    )


def _alphabetical(text: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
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
    words = Wording(Family(corpus, descent, daughters, descended=True, draft=bool(drafted.forms)))
    derivations: dict[str, dict[str, Derivation]] = defaultdict(dict)
    for derivation in (x for daughter in daughters for x in daughter.attested):
        derivations[derivation.cognates.key][derivation.language] = derivation
    entries = [_entry(tables, x, own, derivations[x.cognates.key]) for x, own in drafted.entries]
    entries.sort(key=lambda entry: (_alphabetical(entry.word), _alphabetical(entry.gloss)))
    index = defaultdict(list)
    for number, entry in enumerate(entries, 1):
        index[entry.gloss].append(number)
    decided = sum(pattern.decision is not None for pattern in drafted.draft.patterns)
    lead = (
        f"{counted(len(entries), 'cognate set')} of {drafted.corpus.name}, in "
        f"{counted(len(drafted.languages), 'language')}."
    )
    if drafted.forms:
        lead += (
            f" The {counted(len(drafted.forms), 'proto-form')} with ° are a draft, made by fevet "
            f"from the sound correspondences and {counted(decided, 'decision')} of the author's."
        )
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
