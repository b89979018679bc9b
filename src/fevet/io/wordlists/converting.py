"""Any dataset as a wordlist, which LingPy and EDICTOR open."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Query
from fevet.errors import listing
from fevet.io.entries import Entry
from fevet.io.findings import joined_notes
from fevet.io.judgements import Judgement, membership
from fevet.io.loans import loan_rows
from fevet.io.marks import ALIGNED_BY, DETECTION, LACKS, MARKS
from fevet.io.source import Run, Source
from fevet.io.stamps import alignment_stamp, stamped
from fevet.io.tables.sheet import Row, Sheet
from fevet.io.text import header_key, is_number
from fevet.io.wordlists import columns
from fevet.io.wordlists.dataset import Wordlist
from fevet.options.reading import Reading
from fevet.phonology.notation import divided, morphemes, unglue

log = logging.getLogger("fevet")
#: A wordlist has the gloss under CONCEPT, as EDICTOR shows it, and the concept's ID here.
CONCEPT_ID = "CONCEPT_ID"
_Key = tuple[str, str]


def kept_columns(source: Source, taken: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The source's other columns with their names. Its judgements must not pass for new ones."""
    clashing = {*taken, *columns.COGNATES, columns.ALIGNMENT, columns.original("COGID")}
    for column in source.other_columns:
        if key := source.sheet.keys[column]:
            yield column, f"EARLIER_{key}" if key in clashing else source.sheet.name(column)


def distinct_glosses(corpus: Corpus) -> dict[str, str]:
    """The glosses that are more than their concepts' IDs. One that is shared gets the ID too."""
    times = Counter(corpus.glosses.values())
    return {
        concept: gloss if times[gloss] == 1 else f"{gloss} ({concept})"
        for concept, gloss in corpus.glosses.items()
        if gloss and gloss != concept
    }


def _stored(entry: Entry, ids: str) -> list[Judgement]:
    """The judgements of an earlier prediction. A compound has one for each morpheme."""
    parts = morphemes(entry.tokens)
    if len(parts) < 2 or len(parts) != len(ids.split()):
        return [Judgement(entry, ids)]
    numbered = enumerate(zip(ids.split(), parts, strict=True))
    return [Judgement(entry, id_, part=tuple(part), place=i) for i, (id_, part) in numbered]


class Converted:
    """The sets get whole numbers. FORM_ID and COGNATESET_ID keep the original IDs."""

    def __init__(
        self, source: Source, judgements: Iterable[Judgement], predicted: Iterable[Entry] = ()
    ) -> None:
        self._source, sets = source, source.corpus.sets
        self._glosses = distinct_glosses(source.corpus)
        self._local = any(cognates.scope for cognates in sets)
        whole = not self._local and all(
            is_number(cognates.id) and cognates.id[0] != "0" for cognates in sets
        )
        self._numbers = {
            (cognates.id, cognates.scope): int(cognates.id) if whole else number
            for number, cognates in enumerate(sets, 1)
        }
        self._judged: dict[Entry, list[Judgement]] = defaultdict(list)
        for judgement in judgements:
            if self._key(judgement) in self._numbers:
                self._judged[judgement.entry].append(judgement)
        self._edited = set()
        for entry, (key, _) in zip(predicted := list(predicted), source.stored, strict=False):
            self._judged[entry] += (
                judgement
                for judgement in _stored(entry, key[0])
                if self._key(judgement) in self._numbers
            )
            if key in source.edited:
                self._edited.add(entry)
        self._partial = any(judgement.part for judgement in chain(*self._judged.values()))
        twice = [entry.id for entry, judged in self._judged.items() if len(judged) > 1]
        if twice and not self._partial:
            log.warning(
                "A wordlist has a word in one set, so these keep their others only under "
                "COGNATESET_ID: %s.",
                listing(twice),
            )
        self.wordlist = self._wordlist(predicted)

    def _concept(self, concept: str) -> str:
        return self._glosses.get(concept, concept)

    def _concept_id(self, concept: str) -> str:
        return concept if concept in self._glosses else ""

    def _key(self, judgement: Judgement) -> _Key:
        return membership(judgement.set_id).set_id, judgement.entry.concept if self._local else ""

    def _parts(self, entry: Entry) -> list[tuple[Sequence[str], Judgement | None]]:
        """The word's morphemes, each with its judgement. A slice of segments becomes a morpheme."""
        judgements = self._judged[entry]
        if not self._partial or not any(judgement.part for judgement in judgements):
            return [(entry.tokens, next(iter(judgements), None))]
        parts = morphemes(entry.tokens)
        needed = max(judgement.place or 0 for judgement in judgements) + 1
        parts = (len(parts) < needed and divided(entry.tokens, needed)) or parts
        by_place = {judgement.place: judgement for judgement in reversed(judgements)}
        if all(
            judgement.part == tuple(dict(enumerate(parts)).get(judgement.place or 0, ()))
            for judgement in judgements
        ):
            return [(part, by_place.get(i)) for i, part in enumerate(parts)]
        found: list[tuple[Sequence[str], Judgement | None]] = []
        rest = [token for token in unglue(entry.tokens) if token != "+"]
        for judgement in sorted(judgements, key=lambda judgement: judgement.place or 0):
            part = [token for token in unglue(judgement.part or ()) if token != "+"]
            for start in (i for i in range(len(rest)) if rest[i : i + len(part)] == part):
                found += [(rest[:start], None), (part, judgement)]
                rest = rest[start + len(part) :]
                break
        return [(part, judgement) for part, judgement in (*found, (rest, None)) if part]

    def _cells(self, entry: Entry) -> Row:
        """The cells from CONCEPT to CONCEPT_ID."""
        parts = self._parts(entry)
        if self._partial and len(parts) == 1:  # One ID must go with one morpheme.
            parts = [([token for token in unglue(parts[0][0]) if token != "+"], parts[0][1])]
        ids = " ".join(judgement.set_id for judgement in self._judged[entry])
        judgements = [judgement for _, judgement in parts if judgement]
        aligned = [judgement for judgement in judgements if judgement.alignment]
        alignment = " + ".join(
            judgement.alignment if judgement and judgement.alignment else " ".join(part)
            for part, judgement in parts
            if aligned
        )
        is_doubtful = any(
            judgement.doubt or membership(judgement.set_id).doubt for judgement in judgements
        )
        by_program = aligned and all(judgement.by_program for judgement in aligned)
        return (
            self._concept(entry.concept) or ids,
            " + ".join(" ".join(part) for part, _ in parts)
            or ("-" if entry.written == "-" else ""),
            " ".join(
                str(self._numbers[self._key(judgement)]) if judgement else "0"
                for _, judgement in parts
            ),
            entry.id,
            ids,
            alignment,
            alignment_stamp(alignment) if by_program else "",
            "yes" if is_doubtful else "",
            joined_notes(*(judgement.method for judgement in judgements)),
            self._concept_id(entry.concept),
        )

    def _wordlist(self, predicted: Sequence[Entry]) -> Wordlist:
        source, old = self._source, self._source.sheet
        sets = "COGIDS" if self._partial else "COGID"
        header = ["DOCULECT", "CONCEPT", "TOKENS", sets, "FORM_ID", "COGNATESET_ID"]
        header += [columns.ALIGNMENT, header_key(ALIGNED_BY), "DOUBT", header_key(DETECTION)]
        header.append(CONCEPT_ID)
        kept = dict(kept_columns(source, [*header, "BORROWED"])) if source.word_a_row else {}
        entries = sorted(
            (*source.entries, *source.lacking, *predicted), key=lambda entry: entry.row
        )
        loans = {entry.row for entry in entries if entry.loan} - loan_rows(old, Reading(loans=True))
        header += [*kept.values(), "BORROWED"]
        keys, rows, intact = list(map(header_key, header)), [], set(predicted) - self._edited
        for entry in entries:
            row = [entry.language, *self._cells(entry), *(old.rows[entry.row][i] for i in kept)]
            row.append("yes" if entry.row in loans else "")
            if entry in source.lacking:
                key = self._key(Judgement(entry, source.lacking[entry]))
                row[keys.index(header_key(LACKS))] = str(self._numbers.get(key, key[0]))
            rows.append(stamped(keys, row) if entry in intact else tuple(row))
        needed = {*keys[:6], *map(header_key, MARKS)}
        used = [i for i, key in enumerate(keys) if key in needed or any(row[i] for row in rows)]
        sheet = Sheet(
            old.path.with_suffix(""),
            [header[i] for i in used],
            [tuple(row[i] for i in used) for row in rows],
            [old.numbers[entry.row] for entry in entries],
        )
        return Wordlist(sheet, Reading(sets, "global", loans=True, doubtful=True))

    def renumbered(self, run: Run) -> Run:
        """The predictions, for the wordlist's sets."""
        sets = {cognates.id: cognates for cognates in self.wordlist.corpus.sets}

        def renumbered(p: Prediction) -> Prediction:
            old = p.query.cognates
            number = str(self._numbers[old.id, old.scope])
            query = Query(sets.get(number) or replace(old, id=number, scope=""), p.language)
            morphemes = tuple(map(renumbered, p.morphemes))
            return replace(p, query=query, morphemes=morphemes, meaning=self._concept(p.concept))

        predictions = list(map(renumbered, run.predictions))
        names = {
            new.cognateset_id: {"COGNATESET_ID": old.cognateset_id}
            | ({CONCEPT_ID: old.concept} if self._concept_id(old.concept) else {})
            for old, new in zip(run.predictions, predictions, strict=True)
        }
        return replace(run, predictions=predictions, set_cells=names)

    def write(self, run: Run, output: Path, force: bool) -> None:
        self.wordlist.write(self.renumbered(run), output, force)
