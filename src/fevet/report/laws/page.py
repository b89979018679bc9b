"""The page that leads from the table of correspondences to a law, and on to its aligned words."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from fevet.corpus.citing import by_sound, running_text
from fevet.laws.correspondences import Reflex
from fevet.laws.daughters import Case, Daughter, Derivation, Law
from fevet.phonology.notation import Word
from fevet.report.laws import tables
from fevet.report.laws.wording import Wording, joined, notable, rarer
from fevet.report.page import render
from fevet.report.tables import Table

_PATTERNS = 300


class _Data:
    """What the page's script reads. Sets are referred to by number."""

    def __init__(self, words: Wording) -> None:
        self.words, self.family = words, words.family
        own = self.family.descent.sets
        others = [
            s for s in self.family.corpus.informative if self.family.ancestor not in s.witnesses
        ]
        self.sets = [*own, *others]
        self.number = {id(cognates): i for i, cognates in enumerate(self.sets)}

    def _cases(self, cases: Sequence[Case]) -> list[tuple[int, int, int, str]]:
        return [
            (self.number[id(d.cognates)], step.start, step.end, joined(step.outcome, between=" "))
            for d, step, _ in cases
        ]

    def _law(self, law: Law) -> list[Any]:
        broken = set(map(id, law.broken))
        others = [case for case in law.exceptions if id(case) not in broken or not law.rule.line]
        return [self._cases(c) for c in (law.examples, others, law.broken if law.rule.line else ())]

    def _note(self, d: Derivation) -> str:
        sure = "" if d.layer_probability is None else f" ({d.layer_probability:.2f})"
        layer = f"Layer {d.layer}{sure}" if d.layer and d.pair else ""
        return ". ".join(filter(None, (layer, self.words.parting(d))))

    def _whole_words(self, daughter: Daughter) -> Iterator[tuple[int, list[str]]]:
        """The ancestor's and the daughter's words, where they are more than the aligned sounds."""
        for number, d in enumerate(daughter.derivations):
            whole = [running_text(self.words.source(d)), running_text(self.words.attested(d))]
            reflex = sum(d.reflex or (), ())
            if whole != [joined(d.source), joined(reflex) if reflex else ""]:
                yield number, whole

    def _daughter(self, daughter: Daughter) -> dict[str, Any]:
        return {
            "star": self.family.star(daughter.language),
            "laws": [self._law(law) for law in (*daughter.laws, *daughter.splits)],
            "expected": [joined(d.expected) for d in daughter.derivations],
            "stages": [[*map(joined, d.stages[:-1])] for d in daughter.derivations],
            "notes": [self._note(d) for d in daughter.derivations],
            "whole": dict(self._whole_words(daughter)),
            "illegible": [w for w, d in enumerate(daughter.derivations) if d.status == "illegible"],
            # The cells of `applying.cells`, between tabs.
            "reflexes": [
                d.reflex and "\t".join(joined(cell) if cell else "" for cell in d.reflex)
                for d in daughter.derivations
            ],
        }

    def whole(self, with_patterns: bool) -> dict[str, Any]:
        family, words = self.family, self.words
        languages = {id_: i for i, id_ in enumerate(family.corpus.languages)}
        return {
            "stars": [words.source_star(cognates) for cognates in family.descent.sets],
            "languages": [words.name(id_) for id_ in languages],
            "sets": [
                [
                    s.id,
                    family.corpus.gloss(s.concept),
                    [[languages[id_], words.word(s, id_)] for id_ in s.witnesses],
                ]
                for s in (self.sets if with_patterns else family.descent.sets)
            ],
            "sources": [
                by_sound(family.corpus.with_brackets(s.witnesses[family.ancestor], ()))
                for s in family.descent.sets
            ],
            "daughters": [self._daughter(daughter) for daughter in family.daughters],
            "unsupported": [[self.number[id(u.cognates)], u.places] for u in family.unsupported],
            "patterns": [
                [self.number[id(s)] for s in pattern.sets]
                for pattern in (family.patterns[:_PATTERNS] if with_patterns else ())
            ],
        }


def page(words: Wording, with_patterns: bool, findings: Sequence[Table]) -> bytes:
    family = words.family
    anchors = {
        law: f"law-{d}-{i}"
        for d, daughter in enumerate(family.daughters)
        for i, law in enumerate((*daughter.laws, *daughter.splits))
    }

    def cell(source: Word, reflex: Reflex) -> str:
        """What a cell's count is made of. The law that it opens may have other cases too."""
        change = f"{joined(source, words.star, ' ')} > {joined(reflex.sounds, '', ' ')}"
        shares = [
            [anchors[law] if law else None, regular, count]
            for (regular, law), count in reflex.shares.most_common()
        ]
        return json.dumps([change, shares, reflex.sets], ensure_ascii=False, separators=(",", ":"))

    return render(
        "laws.html",
        family=family,
        words=words,
        anchors=anchors,
        title=tables.correspondences(words).title,
        patterns=tables.patterns(words, _PATTERNS) if with_patterns else None,
        classes=tables.classes(words),
        findings=findings,
        data=_Data(words).whole(with_patterns),
        cell=cell,
        joined=joined,
        notable=notable,
        rarer=rarer,
        summary=tables.summary,
    )
