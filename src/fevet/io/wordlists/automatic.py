"""Cognate sets judged by LingPy, for data that has none. The result is a wordlist to correct."""

import io
import logging
import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import median

from fevet.errors import FevetError
from fevet.io.entries import row_filter
from fevet.io.loans import loan_rows
from fevet.io.marks import AUTOMATIC, CHECK, DETECTION, MARKS
from fevet.io.source import Source
from fevet.io.stamps import stamped
from fevet.io.tables.sheet import Row, Sheet
from fevet.io.text import header_key
from fevet.io.wordlists import columns
from fevet.io.wordlists.converting import kept_columns
from fevet.io.wordlists.dataset import Wordlist
from fevet.options.reading import Reading
from fevet.phonology.notation import Word, parts, to_word
from fevet.util.quiet import import_lingpy, quiet_lingpy

log = logging.getLogger("fevet")
SEED = 0
#: LexStat learns the correspondences of each pair of languages from the concepts that they share.
LEAST_SHARED = 100
#: Its time grows with the square of the languages, and so does SCA's, though far more slowly.
MOST_PAIRS_FOR_LEXSTAT, MOST_COMPARISONS = 200, 2_000_000
#: The thresholds of List, Greenhill and Gray (2017), and the number of permutations.
THRESHOLDS, RUNS = {"LexStat": 0.6, "SCA": 0.45}, 1000
#: (language, concept, sounds)
JudgedWord = tuple[str, str, Word]
#: `lingpy.Alignments` fails without IPA.
_HEADER = ("ID", "DOCULECT", "CONCEPT", "VALUE", "IPA", "TOKENS", "COGID", header_key(DETECTION))


def _method(words: Sequence[JudgedWord]) -> tuple[str, str]:
    """The method that suits the data, and why if it is not LexStat."""
    concepts = defaultdict(set)
    for language, concept, _ in words:
        concepts[language].add(concept)
    if len(concepts) * (len(concepts) - 1) / 2 > MOST_PAIRS_FOR_LEXSTAT:
        return "SCA", f" LexStat would take too long for {len(concepts)} languages."
    shared = median([len(a & b) for a, b in combinations(concepts.values(), 2)] or [0])
    if shared < LEAST_SHARED:
        return "SCA", f" LexStat needs languages that share {LEAST_SHARED} concepts."
    return "LexStat", ""


def judge(words: Sequence[JudgedWord], method: str) -> list[int]:
    """A set number for each word, from 1 in the order of the words."""
    lingpy = import_lingpy()
    rows: dict[int, list[object]] = {0: ["doculect", "concept", "tokens"]}
    ids = {name: f"L{i}" for i, name in enumerate(dict.fromkeys(item[0] for item in words))}
    converter, token2class = lingpy.rc("sca"), lingpy.sequence.sound_classes.token2class
    for n, (language, concept, sounds) in enumerate(words, 1):
        # LingPy refuses a word in which it knows no sound.
        tokens = [part for sound in sounds for part in parts(sound)]
        if tokens := [t for t in tokens if token2class(t, converter) != "0"]:
            rows[n] = [ids[language], concept, tokens]
    found, state = {}, random.getstate()
    random.seed(SEED)
    try:
        # LingPy's progress bars are for a terminal only.
        with quiet_lingpy(), redirect_stderr(sys.stderr if sys.stderr.isatty() else io.StringIO()):
            if len(rows) > 1:
                lexstat = lingpy.LexStat(rows)
                if method == "LexStat":
                    lexstat.get_scorer(runs=RUNS)
                lexstat.cluster(method.lower(), threshold=THRESHOLDS[method], ref="auto")
                found = {n: lexstat[n, "auto"] for n in lexstat}
    finally:
        random.setstate(state)
    numbers: dict[int, int] = {}
    return [
        numbers.setdefault(found.get(n, -n), len(numbers) + 1) for n in range(1, len(words) + 1)
    ]


class AutomaticWordlist(Wordlist):
    """Any dataset as a wordlist with a row for each word. Its other columns are kept."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, old = source, source.sheet
        passes = row_filter(reading, old)
        entries = [e for e in source.entries if e.recorded and passes(e.row)]
        words = [(e, tokens) for e in entries for tokens in (e.tokens, *e.variants)]
        items = [(e.language, e.concept or str(e.row + 1), to_word(t)) for e, t in words]
        if source.word_a_row and not any(entry.concept for entry in entries):
            raise FevetError(
                f"{source.path} has no concepts, and --cognates auto compares the words of each. "
                "Add a column CONCEPT."
            )
        _check_size(items, source.path)
        method, why = _method(items)
        log.info("Judging the cognates of %d words with LingPy's %s.", len(items), method)
        label = f"{AUTOMATIC} ({method}, threshold {THRESHOLDS[method]})"
        ours = {*map(header_key, MARKS), columns.QUINTILES, "VALUE"}
        kept = {i: name for i, name in kept_columns(source, _HEADER) if old.keys[i] not in ours}
        # A BorrowingTable does not come along, so a column has to say what it says.
        loans = {e.row for e in entries if e.loan} - loan_rows(old, replace(reading, loans=True))
        own_values = (i for i in source.other_columns if old.keys[i] == "VALUE")
        values = old.values(next(own_values, source.form_column))
        same_ids = len(words) == len(entries) and source.word_a_row
        rows: list[Row] = [
            (
                e.id if same_ids else str(n),
                *(e.language, concept, values[e.row] or e.written, "".join(to_word(tokens))),
                " ".join(tokens) or ("-" if e.written == "-" else ""),
                *(str(number) if tokens else "0", label),
                *(old.rows[e.row][column] for column in kept),
                *([("yes" if e.row in loans else "")] if loans else []),
            )
            for n, ((e, tokens), (_, concept, _), number) in enumerate(
                zip(words, items, judge(items, method), strict=True), 1
            )
        ]
        numbers = [old.numbers[entry.row] for entry, _ in words]
        header = [*_HEADER, *kept.values(), *(["BORROWED"] if loans else [])]
        header.append(header_key(CHECK))
        rows = [stamped(list(map(header_key, header)), (*row, "")) for row in rows]
        sheet = Sheet(old.path, header, rows, numbers, worksheet=old.worksheet)
        plain = Reading("COGID", "global", loans=reading.loans, loan_values=reading.loan_values)
        super().__init__(sheet, plain)
        self.kind, self.path = source.kind, source.path
        self.corpus = replace(
            self.corpus,
            name=source.corpus.name,
            glosses=source.corpus.glosses,
            reconstructed=source.corpus.reconstructed,
            with_reconstructions=reading.with_reconstructions,
            language_names=source.corpus.language_names,
        )
        self.notes.assumed[:] = source.notes.assumed
        if source.stored:
            self.notes.assumed.append(
                f"Earlier predictions belong to other sets, and are left out: {len(source.stored)}."
            )
        self.notes.warnings[:] = [
            *source.notes.warnings,
            f"The cognate sets are {label}, so some are wrong.{why} --output writes a wordlist "
            "in which to correct them, for example with EDICTOR.",
        ]

    @property
    def files(self) -> list[Path]:
        return self._source.files

    @property
    def belongings(self) -> list[Path]:
        return self._source.belongings

    def _check_rewritable(self) -> None:
        raise FevetError(
            "--cognates auto makes a new wordlist, and changes no dataset. Name it with --output."
        )


def _check_size(words: Sequence[JudgedWord], path: Path) -> None:
    sizes: dict[str, int] = defaultdict(int)
    for _, concept, _ in words:
        sizes[concept] += 1
    if (pairs := sum(n * (n - 1) // 2 for n in sizes.values())) > MOST_COMPARISONS:
        raise FevetError(
            f"{path}: --cognates auto would compare {pairs:,} pairs of words, and the limit is "
            f"{MOST_COMPARISONS:,}. Judge one subgroup at a time."
        )
