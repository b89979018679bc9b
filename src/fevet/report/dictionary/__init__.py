"""The etymological dictionary that a project stands for, as LaTeX or as a page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from fevet import __version__
from fevet.corpus.sets import Word
from fevet.errors import counted
from fevet.project import schema
from fevet.project.state import State
from fevet.report.dictionary import indexes
from fevet.report.dictionary.articles import Articles
from fevet.report.dictionary.entries import DRAFT_SIGN, Stage, numbered_entries
from fevet.report.dictionary.languages import Languages
from fevet.report.dictionary.laws import Laws
from fevet.report.dictionary.references import References
from fevet.report.dictionary.sounds import Correspondences, inventory
from fevet.report.printing.document import Block, Document, Heading, Paragraph
from fevet.report.printing.html import as_html
from fevet.report.printing.latex import as_latex
from fevet.util.collecting import without_collection


def _references(state: State) -> References:
    notes = [
        state.text(schema.INTRODUCTION),
        *state[schema.MEMBERS].distinct("Explanation"),
        *(
            x
            for name in (schema.WORDS, schema.SETS, schema.PATTERNS)
            for x in state[name].distinct("Comment")
        ),
    ]
    cited = state[schema.WORDS].distinct("Source")
    return References(state.text(schema.BIBLIOGRAPHY), cited, "\n".join(notes))


class _Book:
    def __init__(self, state: State, stages: Sequence[Stage]) -> None:
        self._state, self._entries = state, numbered_entries(state, stages)
        heading = {entry.ancestor for entry in self._entries}
        #: The ancestors that have entries, or patterns on which the linguist has worked.
        self._stages = [x for x in stages if x.id in heading or (x.forms and x.has_decisions)]
        shown = {reflex.language for entry in self._entries for reflex in entry.reflexes}
        self._languages, self._references = Languages(state, shown), _references(state)
        self._articles = Articles(state, self._languages, self._references)

    def _summary(self) -> Iterator[str]:
        entries, state = self._entries, self._state
        words = sum(len(entry.reflexes) for entry in entries)
        yield (
            f"The dictionary has {counted(len(entries), 'cognate set')} of {state.settings.name}, "
            f"with {counted(words, 'word')} of {counted(len(self._languages.ordered), 'language')}."
        )
        if left_out := len(state[schema.SETS]) - len(entries):
            yield f"It leaves out {counted(left_out, 'set')} without a cognate in another language."
        headwords = [entry.headword for entry in entries if entry.headword]
        if drafts := sum(headword.is_draft for headword in headwords):
            yield (
                f"Of its {counted(len(headwords), 'headword')}, the {drafts} with {DRAFT_SIGN} "
                "are a draft by fevet, made from the sound correspondences."
            )
        if automatic := sum(entry.is_automatic for entry in entries):
            yield f"The cognate sets are automatic in {automatic} entries, so some are wrong."
        yield f"It was compiled with fevet {__version__}."

    def _front_matter(self) -> Iterator[Block]:
        by_set = {entry.set_id: entry for entry in self._entries}
        introduction = re.split(r"\n\s*\n", self._state.text(schema.INTRODUCTION).strip())
        if any(introduction):
            yield Heading(1, "Introduction")
            yield from map(Paragraph, introduction)
        yield from (Heading(1, "Scope and signs"), Paragraph(" ".join(self._summary())))
        yield self._articles.key(self._entries)
        yield from self._languages.blocks(self._entries, self._references)
        for stage in self._stages:
            yield Heading(1, f"The sounds of {stage.name}")
            yield from inventory(stage)
            if stage.draft:
                yield from Correspondences(stage, stage.draft, self._languages, by_set).blocks()
            yield from Laws(stage, self._languages, by_set).blocks(briefly=stage.is_subgroup)

    def _dictionary(self) -> Iterator[Block]:
        titles = {stage.id: f"Dictionary: {stage.name}" for stage in self._stages}
        for ancestor, title in {**titles, "": "Sets without a proto-form"}.items():
            if entries := [entry for entry in self._entries if entry.ancestor == ancestor]:
                yield Heading(1, title)
                if not ancestor:
                    yield Paragraph("The words of these sets do not reach any named ancestor.")
                yield from map(self._articles.item, entries)

    def blocks(self) -> Iterator[Block]:
        yield from self._front_matter()
        yield from self._dictionary()
        yield from indexes.by_meaning(self._entries)
        yield from indexes.by_language(self._entries, self._languages)
        if self._references:
            yield from (Heading(1, "References"), *self._references.blocks())


def dictionary_file(
    state: State, path: Path, proto_forms: Mapping[str, Word] | None = None
) -> bytes:
    """The content of a file with this name: LaTeX for a name in .tex, and otherwise a page.

    `proto_forms` are those of the highest ancestor by set, if they are not the project's.
    """
    root, *subgroups = state.ancestors
    with without_collection():
        stages = [Stage(state, root, proto_forms), *(Stage(state, x, None) for x in subgroups)]
        title = state.settings.title or f"An etymological dictionary of {stages[0].name}"
        blocks = list(_Book(state, stages).blocks())
        document = Document(title, blocks, state.settings.author, is_book=True)
        return as_latex(document, path) if path.suffix.lower() == ".tex" else as_html(document)
