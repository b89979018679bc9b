"""The wording of the entries, and the key to their signs."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fevet.corpus.sets import Form
from fevet.errors import listing
from fevet.laws.rules import NOTHING
from fevet.project.state import State
from fevet.report.dictionary.entries import (
    DOUBTFUL,
    DRAFT_SIGN,
    INHERITED,
    LOAN,
    Entry,
    Headword,
    Reflex,
)
from fevet.report.dictionary.languages import Languages
from fevet.report.dictionary.references import References
from fevet.report.dictionary.words import transcribed
from fevet.report.printing.document import NO_BREAK_SPACE, Grid, Item, Span, Text, joined

#: It stands before a form that the laws give and that is not attested.
EXPECTED_SIGN = "×"


def quoted(meanings: Sequence[str]) -> str:
    return ", ".join(f"‘{meaning}’" for meaning in meanings if meaning)


def link(entry: Entry) -> Span:
    return Span("link", str(entry.number), entry.anchor)


def linked_headword(entry: Entry) -> Text:
    return joined([str(entry.headword or ""), link(entry)], NO_BREAK_SPACE)


def _shared_sources(entry: Entry) -> Sequence[str]:
    """The cells of sources that all words of an entry cite alike. The entry names them once."""
    first, *others = (reflex.sources for reflex in entry.reflexes)
    return first if others and all(sources == first for sources in others) else ()


def _shared_notes(entry: Entry) -> list[str]:
    """The notes that all words of an entry have, as when they stem from one row of a workbook."""
    first, *others = (reflex.notes for reflex in entry.reflexes)
    return [note for note in first if others and all(note in notes for notes in others)]


def _aside(text: Text, brackets: str = "()") -> Text:
    return Span("small", [brackets[0], text, brackets[1]]) if text else ""


class Articles:
    def __init__(self, state: State, languages: Languages, references: References) -> None:
        self._state, self._corpus = state, state.corpus()
        self._languages, self._references = languages, references

    def _headword(self, headword: Headword, is_bold: bool) -> Text:
        word = headword.word
        form = Span("bold" if is_bold else "plain", str(headword), role="proto-form")
        segments: Text = "" if word.is_spelled else ["/", word.marked, "/"]
        return joined([form, segments, _aside(self._references.short(headword.source))], " ")

    def _irregularity(self, reflex: Reflex) -> Text:
        """As in `for ×tima: by assimilation`."""
        expected: Text = ""
        if reflex.verdict and reflex.verdict.status != "regular":
            segments = self._corpus.spelled(Form("", reflex.language, reflex.verdict.expected))
            word = transcribed(segments, reflex.verdict.missing) or NOTHING
            expected = [f"for{NO_BREAK_SPACE}{EXPECTED_SIGN}", Span("plain", word, role="expected")]
        return joined([expected, *reflex.explanations], ": ")

    def _citation(self, cells: Sequence[str]) -> str:
        return "; ".join(map(self._references.short, cells))

    def _reflex(self, reflex: Reflex, entry: Entry) -> Text:
        sources = "" if _shared_sources(entry) else self._citation(reflex.sources)
        meanings = {meaning.casefold() for meaning in reflex.meanings}
        notes = [note for note in reflex.notes if note.casefold() not in meanings]
        notes = [note for note in notes if note not in _shared_notes(entry)]
        parts = (
            [self._corpus.star(reflex.language), reflex.word.text],
            "" if list(reflex.meanings) == [entry.gloss] else quoted(reflex.meanings),
            _aside(joined([sources, self._irregularity(reflex)], "; ")),
            _aside("; ".join(notes), "[]"),
        )
        return joined(parts, " ")

    def _reflexes(self, entry: Entry, kind: str, languages: Sequence[str]) -> Text:
        """Each language is named once, before all its words."""
        reflexes = [x for x in entry.reflexes if x.kind == kind and x.language in languages]
        reflexes.sort(key=lambda reflex: languages.index(reflex.language))
        parts: list[Text] = []
        for language, words in groupby(reflexes, lambda reflex: reflex.language):
            name = Span("plain", self._languages.name(language), role="language")
            parts.append([name, " ", joined((self._reflex(x, entry) for x in words), ", ")])
        return [joined(parts, "; "), "."] if parts else ""

    def _subgroups(self, entry: Entry) -> Iterator[Text]:
        """A subgroup below the entry's ancestor opens with its name, and with its own
        proto-form if the linguist has given or decided that."""
        groups = self._languages.groups
        for group, languages in groups.items():
            reflexes = self._reflexes(entry, INHERITED, languages)
            if group == entry.ancestor or not group or len(groups) == 1:
                yield reflexes
                continue
            given = (x for x in entry.headwords.get(group, ()) if not x.is_draft)
            forms = [self._headword(headword, False) for headword in given]
            name = Span("bold", self._state.family.language_names.get(group, group))
            if reflexes or forms:
                label = joined([name, joined(forms, ", ")], " ")
                yield joined([label, reflexes], ": ")

    def item(self, entry: Entry) -> Item:
        forms = [self._headword(x, True) for x in entry.headwords.get(entry.ancestor, ())]
        sources = self._citation(_shared_sources(entry))
        remarks: list[Text] = [
            [f"set{NO_BREAK_SPACE}", Span("plain", entry.set_id, role="set")],
            "automatic" * entry.is_automatic,
            "attested in one branch" * entry.rests_on_one_branch,
            f"words from {sources}" if sources else "",
        ]
        opening = f"{entry.number}.", joined(forms, ", "), quoted([entry.gloss])
        lines: list[Text] = [
            *self._subgroups(entry),
            *_shared_notes(entry),
            *entry.note.splitlines(),
        ]
        for kind, label in ((LOAN, "Loans: "), (DOUBTFUL, "Doubtful: ")):
            if reflexes := self._reflexes(entry, kind, self._languages.ordered):
                lines.append([Span("bold", label), reflexes])
        first_line = joined([*opening, _aside(joined(remarks, ", "))], " ")
        return Item(first_line, list(filter(None, lines)), entry.anchor)

    def key(self, entries: Sequence[Entry]) -> Grid:
        """The signs that the entries use."""
        reflexes = [reflex for entry in entries for reflex in entry.reflexes]
        headwords = [x for entry in entries for x in entry.headwords.get(entry.ancestor, ())]
        is_irregular = any(x.verdict and x.verdict.status != "regular" for x in reflexes)
        equivalent = self._state.settings.equivalent
        signs: list[tuple[object, Text, str]] = [
            (any(x.is_reconstructed for x in headwords), "*", "A reconstruction."),
            (
                any(x.is_draft for x in headwords),
                DRAFT_SIGN,
                "A draft by fevet: the author has not given the form, nor decided all its sounds.",
            ),
            (
                any(entry.is_automatic for entry in entries),
                "automatic",
                "A program has put these words together, and the author has not checked them.",
            ),
            (
                any(entry.rests_on_one_branch for entry in entries),
                "one branch",
                "The entry's languages seem closely related, so the word may be a later one.",
            ),
            (
                not all(x.word.is_spelled for x in reflexes),
                "/…/",
                "The sounds of a word that its source spells otherwise.",
            ),
            (True, "(…)", "Inside a word: an affix, or another part that is not compared."),
            (
                is_irregular,
                Span("underlined", "a"),
                "A sound that the laws do not give, or that they give and the word lacks.",
            ),
            (
                is_irregular,
                EXPECTED_SIGN,
                "The form that the laws would give. Any explanation follows after a colon.",
            ),
            (
                equivalent,
                "=",
                f"These sounds count as one in judging a word: {listing(equivalent, 99)}.",
            ),
            (any(x.notes for x in reflexes), "[…]", "A note on one word."),
            (
                self._references,
                "AB99",
                "A source, by its authors' initials and its year, as in the references.",
            ),
        ]
        return Grid(["Sign", "Meaning"], [row for is_used, *row in signs if is_used])
