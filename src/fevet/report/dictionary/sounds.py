"""An ancestor's inventory, and the correspondences that each of its sounds rests on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby

from fevet.corpus.citing import running_text
from fevet.errors import counted
from fevet.laws.rules import NOTHING
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.models.reconstruction.reasons import Reasons
from fevet.phonology.chart import CHARTS, Cell, cell_of
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import GAP, composed, is_legible, spellings, to_word
from fevet.report.dictionary.articles import link, linked_headword
from fevet.report.dictionary.entries import DRAFT_SIGN, Entry, Stage
from fevet.report.dictionary.languages import Languages
from fevet.report.printing.document import (
    NO_BREAK_SPACE,
    Block,
    Grid,
    Heading,
    Item,
    Paragraph,
    Span,
    Text,
    joined,
)

#: A pattern is rare if it has fewer cases, or a smaller share of all its ancestor's cases.
MIN_REGULAR_CASES, MIN_REGULAR_SHARE = 3, 0.002
#: A reflex stands beside the commonest in the table if it has this share of the cases, and two.
MIN_NOTABLE_SHARE = 0.2
#: So many entries are named for a pattern in the table, and in a list.
EXAMPLES_SHOWN, MAX_ENTRIES_NAMED = 3, 10
#: With more languages than this, the reflexes do not share a table with the contexts.
MAX_LANGUAGES_BESIDE_CONTEXTS = 5
#: In a list, more languages with the commonest reflex are only counted.
MAX_LANGUAGES_NAMED = 5
_DESCRIPTION = ("No.", "Sound", "Cases", "Context", "Entries")
_ABOUT_THE_TABLE = (
    "Each pattern has its lasting number, its proto-sound, and some entries that show it. "
    f"{DRAFT_SIGN} marks a sound that is only fevet's proposal, and {NOTHING} is no sound. "
    "A variant is taken to continue the same sound as the larger pattern that it names. "
    "A context in round brackets only says where most of the cases stand. In a context, _ is the "
    "place of the sound, # the edge of the word, C a consonant and V a vowel. Each language has "
    "its commonest reflexes with their counts, and any other that recurs in a fifth of its cases."
)
_ABOUT_SUBGROUPS = (
    "These are the patterns that spell this subgroup's own entries, and those that the author has "
    "worked on. The counts include the older sets."
)


def _with_count(sound: str, count: int) -> Text:
    """After a tone or an index, a lowered count would seem a part of the sound."""
    if sound[-1].isdigit():
        return [sound, Span("small", f"{NO_BREAK_SPACE}({count})")]
    return [sound, Span("lowered", str(count))]


def inventory(stage: Stage) -> Iterator[Block]:
    words = list(filter(is_legible, map(to_word, stage.forms.values())))
    counts, sounds = Counter(sound for word in words for sound in word), Inventory(words, Sounds())
    spelling = spellings((stage.id, segments) for segments in stage.forms.values())[stage.id]
    cells = defaultdict(list)
    for sound in sounds.ordered(counts):
        written = stage.star + running_text([spelling.get(sound, sound)])
        cells[cell_of(sound, sounds)].append(_with_count(written, counts[sound]))
    yield Heading(2, "Inventory")
    yield Paragraph(
        f"The number after a sound says how often it occurs in the {counted(len(words), 'form')} "
        f"of {stage.name}."
    )
    for chart, (rows, columns) in CHARTS.items():
        lines = [[joined(cells[Cell(chart, row, x)], " ") for x in columns] for row in rows]
        filled = [[row, *line] for row, line in zip(rows, lines, strict=True) if any(line)]
        if filled:
            yield Grid([chart, *columns], filled).without_empty_columns()


def _reflex(sound: str) -> str:
    return NOTHING if sound == GAP else composed(sound)


class Correspondences:
    """`entries` go by the IDs of their sets."""

    def __init__(
        self, stage: Stage, draft: Draft, languages: Languages, entries: Mapping[str, Entry]
    ) -> None:
        self._stage, self._languages, self._entries = stage, languages, entries
        self._context = Reasons(draft, languages.name).place
        witnesses, patterns = draft.analysis.table.languages, draft.patterns
        if stage.is_subgroup:
            witnesses = languages.below(stage.id)
            patterns = list(filter(self._concerns_subgroup, patterns))
        self._witnesses = [id_ for id_ in languages.ordered if id_ in witnesses]
        cases = len(draft.analysis.table.cells)
        self._min_cases = max(MIN_REGULAR_CASES, round(MIN_REGULAR_SHARE * cases))
        rank = Inventory([pattern.sounds for pattern in patterns], draft.features).rank
        self._patterns = sorted(
            patterns,
            key=lambda x: (not x.sounds, [*map(rank, x.sounds)], -len(x.columns), x.number),
        )

    def _entries_of(self, pattern: ProtoPattern) -> list[Entry]:
        set_ids = dict.fromkeys(cognates.id for cognates in pattern.pattern.sets)
        return list(filter(None, map(self._entries.get, set_ids)))

    def _concerns_subgroup(self, pattern: ProtoPattern) -> bool:
        """Whether the linguist has worked on it, or it spells one of the subgroup's entries."""
        heads = any(entry.ancestor == self._stage.id for entry in self._entries_of(pattern))
        return bool(pattern.decider or pattern.note or (pattern.sounds and heads))

    def _sound(self, pattern: ProtoPattern) -> str:
        segments = self._stage.ancestor.sounds[pattern.number]
        sound = self._stage.star + running_text(segments) if segments else NOTHING
        is_shown_by_data = 2 * pattern.known[pattern.sounds] > pattern.known.total()
        return sound if pattern.decider or is_shown_by_data else sound + DRAFT_SIGN

    def _label(self, pattern: ProtoPattern) -> list[Text]:
        return [
            Span("plain", str(pattern.number), role="pattern"),
            Span("bold", self._sound(pattern)),
        ]

    def _place(self, pattern: ProtoPattern) -> Text:
        variant = f"variant of{NO_BREAK_SPACE}{pattern.head.number}" if pattern.head else ""
        return joined([self._context(pattern), variant], "; ")

    def _examples(self, pattern: ProtoPattern) -> list[Entry]:
        """This ancestor's own entries are preferred, and then those with most regular words.

        An entry is no example if its author has given it a proto-form without the sound.
        """

        def has_sound(entry: Entry) -> bool:
            return set(pattern.sounds) <= set(to_word(self._stage.forms.get(entry.set_id, ())))

        def obscurity(entry: Entry) -> tuple[bool, int]:
            regular = sum(bool(x.verdict and x.verdict.status == "regular") for x in entry.reflexes)
            return entry.ancestor != self._stage.id, -regular

        entries = filter(has_sound, self._entries_of(pattern))
        examples = sorted(entries, key=obscurity)[:EXAMPLES_SHOWN]
        return sorted(examples, key=lambda entry: entry.number)

    def _cell(self, pattern: ProtoPattern, language: str) -> Text:
        reflexes = list(pattern.pattern.reflexes.get(language, ()))
        counts = [count for _, count in reflexes]
        least = min(max(counts, default=0), max(2, MIN_NOTABLE_SHARE * sum(counts)))
        notable = [(sound, count) for sound, count in reflexes if count >= least]
        return joined((_with_count(_reflex(sound), count) for sound, count in notable), ", ")

    def _tables(self, patterns: Sequence[ProtoPattern]) -> Iterator[Block]:
        is_one_table = len(self._witnesses) <= MAX_LANGUAGES_BESIDE_CONTEXTS
        rows = [
            [
                *self._label(pattern),
                str(len(pattern.columns)),
                self._place(pattern),
                joined(
                    map(link if is_one_table else linked_headword, self._examples(pattern)), ", "
                ),
                *(self._cell(pattern, language) for language in self._witnesses),
            ]
            for pattern in patterns
        ]
        names = map(self._languages.name, self._witnesses)
        sizes = (len(list(group)) for _, group in groupby(patterns, lambda x: x.sounds))
        grid = Grid([*_DESCRIPTION, *names], rows, 2, frozenset(accumulate(sizes)))
        if is_one_table:
            yield grid.without_empty_columns()
        else:
            description, reflexes = (
                range(len(_DESCRIPTION)),
                range(len(_DESCRIPTION), len(grid.header)),
            )
            yield grid.with_columns(description).without_empty_columns()
            yield Heading(3, "The reflexes of each pattern")
            yield grid.with_columns([0, 1, *reflexes])
        annotated = [pattern for pattern in patterns if pattern.note]
        if annotated:
            yield Heading(3, "Notes on the patterns")
        for pattern in annotated:
            yield Item([joined(self._label(pattern), ". "), ": ", pattern.note])

    def _reflexes_in_words(self, pattern: ProtoPattern) -> str:
        """As in `s in North; t in 12 other languages`. The commonest reflex comes last."""
        by_reflex = defaultdict(list)
        for language in self._witnesses:
            reflexes = pattern.pattern.reflexes.get(language, ())
            shown = [sound for sound, _ in reflexes if pattern.sounds or sound != GAP]
            if sounds := " or ".join(map(_reflex, shown)):
                by_reflex[sounds].append(self._languages.name(language))
        groups = sorted(by_reflex.items(), key=lambda group: len(group[1]))
        parts = [f"{sounds} in {', '.join(names)}" for sounds, names in groups]
        for sounds, names in groups[-1:]:
            if len(names) > MAX_LANGUAGES_NAMED:
                parts[-1] = f"{sounds} in {len(names)} {'other ' * (len(groups) > 1)}languages"
        return "; ".join(parts)

    def _item(self, pattern: ProtoPattern) -> Item:
        label = joined([joined(self._label(pattern), ". "), self._place(pattern)], " ")
        entries = sorted(self._entries_of(pattern), key=lambda entry: entry.number)
        links: list[Text] = [
            *map(link, entries[:MAX_ENTRIES_NAMED]),
            "…" * (len(entries) > MAX_ENTRIES_NAMED),
        ]
        cases = [counted(len(pattern.columns), "case"), joined(links, ", ")]
        reflexes = [self._reflexes_in_words(pattern), " (", joined(cases, ": "), ")."]
        return Item(Span("small", [label, ": ", joined([reflexes, pattern.note], " ")]))

    def blocks(self) -> Iterator[Block]:
        inherited = [pattern for pattern in self._patterns if pattern.sounds]
        if regular := [x for x in inherited if len(x.columns) >= self._min_cases]:
            yield Heading(2, "Correspondences")
            yield Paragraph(_ABOUT_SUBGROUPS if self._stage.is_subgroup else _ABOUT_THE_TABLE)
            yield from self._tables(regular)
        if rare := [x for x in inherited if len(x.columns) < self._min_cases]:
            yield Heading(2, "Rare patterns")
            yield Paragraph(f"These have fewer than {self._min_cases} cases, in the entries named.")
            yield from map(self._item, rare)
        if added := [pattern for pattern in self._patterns if not pattern.sounds]:
            yield Heading(2, "Added sounds")
            yield Paragraph(f"These patterns have no sound in {self._stage.name}.")
            yield from map(self._item, added)
