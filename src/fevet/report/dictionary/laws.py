"""Each daughter's sound laws: the linguist's ordered rules, or else those that fevet has found."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from fevet.corpus.citing import running_text
from fevet.corpus.sets import Form
from fevet.laws.daughters import Daughter, Derivation, Law
from fevet.laws.rules import NOTHING, classes_in
from fevet.report.dictionary.articles import link, quoted
from fevet.report.dictionary.entries import Entry, Stage
from fevet.report.dictionary.languages import Languages
from fevet.report.laws.wording import Wording
from fevet.report.printing.document import Block, Grid, Heading, Item, Paragraph, Span, Text, joined


def _count(law: Law) -> str:
    return f"{law.count} of {law.total}"


class Laws:
    """`entries` go by the IDs of their sets."""

    def __init__(self, stage: Stage, languages: Languages, entries: Mapping[str, Entry]) -> None:
        self._stage, self._entries, self._regularity = stage, entries, stage.regularity
        self._family, self._wording = stage.regularity.family, Wording(stage.regularity.family)
        daughters = {daughter.language: daughter for daughter in self._family.daughters}
        self._daughters = [daughters[id_] for id_ in languages.ordered if id_ in daughters]

    def _derived(self, derivation: Derivation, steps: Sequence[str] = ()) -> Text:
        """As in `*tima > sima ‘hand’ (12)`, with the words as their entry has them."""
        entry = self._entries[derivation.cognateset_id]
        witness = derivation.cognates.witnesses[derivation.language]
        words = [reflex for reflex in entry.reflexes if reflex.language == derivation.language]
        reflex = min(words, key=lambda reflex: witness.id not in reflex.word_ids)
        words_in_order = [str(entry.headwords[self._stage.id][0]), *steps, reflex.word.text]
        return joined(
            [joined(words_in_order, " > "), quoted(reflex.meanings[:1]), ["(", link(entry), ")"]],
            " ",
        )

    def _example(self, law: Law) -> Text:
        return self._derived(law.examples[0].derivation) if law.examples else ""

    def _sample(self, daughter: Daughter, layer: str) -> Iterator[Block]:
        """The regular word that most rules change, with its shape after each stage that does."""

        def changes(derivation: Derivation) -> int:
            rules = daughter.layers[layer]
            used = {number for step in derivation.steps for number, _ in step.history}
            return sum(not rules[number].changes_nothing for number in used)

        regular = [x for x in daughter.attested if x.regular and x.layer == layer]
        if regular:
            sample, corpus = max(regular, key=changes), self._family.corpus
            shapes = [shape for shape, _ in groupby([sample.source, *sample.stages])][1:-1]
            forms = (corpus.spelled(Form("", daughter.language, shape)) for shape in shapes)
            steps = [f"*{running_text(segments)}" if segments else NOTHING for segments in forms]
            yield Paragraph(["A sample derivation: ", self._derived(sample, steps), "."])

    def _rules(self, daughter: Daughter, layer: str) -> Iterator[Block]:
        laws = [law for law in daughter.laws if law.layer == layer and law.rule.line]
        laws.sort(key=lambda law: law.rule.stage)
        rows = [
            [str(x.rule.stage + 1), self._wording.law(x, daughter), _count(x), self._example(x)]
            for x in laws
        ]
        yield Heading(3, f"{self._wording.layer(daughter.language, layer)}: the author's rules")
        yield Grid(["Stage", "Rule", "Holds", "Example"], rows)
        yield from self._sample(daughter, layer)

    def _seen_once(self, daughter: Daughter, layer: str) -> str:
        laws = [law for law in daughter.laws if law.layer == layer and law.lone]
        changes = "; ".join(law.rule.text(self._wording.star) for law in laws)
        return f"Seen once: {changes}." if laws else ""

    def _found(self, daughter: Daughter, layer: str, briefly: bool) -> Iterator[Block]:
        name = self._wording.layer(daughter.language, layer)
        laws = [law for law in daughter.stated if law.layer == layer]
        rest = " ".join(
            ["No change recurs." * (not laws), self._seen_once(daughter, layer)]
        ).strip()
        if briefly:
            stated = "; ".join(f"{self._wording.law(x, daughter)} ({_count(x)})" for x in laws)
            yield Item(Span("small", [Span("bold", name), ": ", joined([stated, rest], ". ")]))
            return
        yield Heading(3, f"{name}: laws found by fevet")
        if laws:
            rows = [[self._wording.law(x, daughter), _count(x), self._example(x)] for x in laws]
            yield Grid(["Law", "Holds", "Example"], rows)
        if rest:
            yield Paragraph(rest)

    def _classes(self) -> Iterator[Block]:
        laws = [law for daughter in self._daughters for law in daughter.laws]
        classes = {**classes_in(law.rule for law in laws), **self._family.defined}
        ordered = self._family.descent.inventory.ordered
        rows = [
            [f"[{name}]", self._wording.sounds((sound,) for sound in ordered(sounds))]
            for name, sounds in classes.items()
        ]
        if rows:
            yield Heading(3, "Classes in the contexts")
            yield Grid(["Class", "Sounds"], rows)

    def _introduction(self) -> Iterator[str]:
        with_rules = self._regularity.with_rules
        if with_rules:
            yield (
                "The author's rules apply stage by stage. The rules of one stage apply at once, "
                "and where two fit a sound, the first does."
            )
        if len(with_rules) < len(self._daughters):
            yield (
                f"The laws found by fevet lead straight from {self._stage.name} to each language, "
                "and claim no chronology. Where two fit a sound, the first applies."
            )
        if any(len(daughter.layers) > 1 for daughter in self._daughters):
            yield "A layer is the words that follow one list of laws."
        forms = (entry.headwords.get(self._stage.id, ()) for entry in self._entries.values())
        if any(headword.is_draft for headwords in forms for headword in headwords):
            yield (
                "Where the proto-forms are a draft by fevet, they were made from these languages, "
                "so the laws restate the correspondences and do not confirm them."
            )
        yield "A sound that no law takes stays as it is."
        yield "A count such as 8 of 9 says that a law holds in 8 of the 9 cases that it applies to."

    def blocks(self, briefly: bool) -> Iterator[Block]:
        """`briefly` gives fevet's laws as running text, without examples."""
        if not self._daughters:
            return
        yield Heading(2, "Sound laws")
        yield Paragraph(" ".join(self._introduction()))
        for daughter in self._daughters:
            for layer in daughter.layers:
                if daughter.language in self._regularity.with_rules:
                    yield from self._rules(daughter, layer)
                else:
                    yield from self._found(daughter, layer, briefly)
        yield from self._classes()
