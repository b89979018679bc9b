"""The options of each command and of its function: its own, and which of the shared ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fevet.errors import require_choice
from fevet.options.declaring import (
    FLAG,
    NAME,
    NAMES,
    NUMBER,
    PAGES,
    PATH,
    PATHS,
    SPREADSHEETS,
    TABLES,
    WHOLE_NUMBER,
    Kind,
    declared,
    option,
)
from fevet.options.interface import Interface
from fevet.options.values import as_names

BASELINES = {"corpar": "LingRex CorPaR", "svm": "LingRex SVM", "typical": "most typical witness"}
PLOT_FORMATS = ("svg", "png")
GAPS = ("open", "all")
SHEET_ORDERS = ("probability", "field", "dataset")

_CELLS = ("worksheet", "language_columns", "profile")
_SETS = ("cognates", "cognate_scope", "filters", "loan_values", *_CELLS)
_STATUS = ("reconstructed", "attested")
_READING = (*_SETS, "loans", "doubtful", "affixes", *_STATUS)
_WITNESSES = (*_READING, "with_reconstructions")
_TREE = ("tree", "glottolog", "descendants")
_TRAINING = ("preset", "base", "budget", "seed", "device", "clts", "dataset")
#: What only commands that exist to train or to measure a Transformer take.
_VARIANTS = ("compile", "ipa_only", "impute")
_MODELLING = ("target", "ancestor", "model", *_TRAINING, *_TREE, *_WITNESSES)
_PREDICTING = (*_MODELLING, *_VARIANTS, "novel_sounds", "all_ancestors")


def _table(help: str) -> Any:
    return option(PATH, f"write {help} as .tsv, .csv, .xlsx or .tex", metavar="FILE", writes=TABLES)


def _page(help: str) -> Any:
    return option(PATH, f"write a page with {help}", metavar="FILE.html", writes=PAGES)


def _gaps(default: str) -> Any:
    help = "'open': where the language has no word for the concept; 'all': every set that it lacks"
    return option(NAME, help, default, choices=GAPS)


def _min_witnesses(default: int) -> Any:
    return option(WHOLE_NUMBER, "predict only from at least so many other languages", default, "N")


def _without() -> Any:
    return option(NAMES, "do not use these languages as witnesses", metavar="LANGUAGE")


def _baselines(name: str, value: object) -> tuple[str, ...]:
    """True, and the flag without a value, mean all."""
    everything = value is True or value == []
    systems = tuple(BASELINES) if everything else as_names(name, value or ())
    for system in systems:
        require_choice("baseline", system, tuple(BASELINES))
    return tuple(dict.fromkeys(systems))


@dataclass(frozen=True)
class NoOptions:
    pass


@dataclass(frozen=True)
class Files:
    """The options of a command that writes files."""

    force: bool = option(FLAG, "replace an earlier output, and keep a backup if it was edited")

    @property
    def files(self) -> dict[str, Path]:
        """The single files to write, by option."""
        named = (name for name, declaration in declared(type(self)).items() if declaration.writes)
        return {name: getattr(self, name) for name in named if getattr(self, name)}


@dataclass(frozen=True)
class DatasetFiles(Files):
    output: Path | None = option(PATH, "write DATA with the new rows", metavar="OUT")
    in_place: bool = option(FLAG, "add the new rows to DATA itself")


@dataclass(frozen=True)
class GapOptions:
    gaps: str = _gaps("open")
    min_witnesses: int = _min_witnesses(2)
    without: Sequence[str] = _without()
    min_probability: float = option(NUMBER, "leave out less probable predictions", 0.0, "P")


@dataclass(frozen=True)
class PredictOptions(DatasetFiles, GapOptions):
    results_only: bool = option(
        FLAG,
        "for a cognate table: write only the predicted cells, unmarked, as the shared task does",
    )
    table: Path | None = _table("the predictions")
    report: Path | None = _page("the alignments and their evidence")
    sheet: Path | None = option(
        PATH,
        "write an elicitation sheet, and beside it a page to print",
        None,
        "FILE",
        writes=SPREADSHEETS,
    )
    order: str = option(
        NAME,
        "of the sheet: the surest words first, by semantic field, or as in DATA",
        SHEET_ORDERS[0],
        choices=SHEET_ORDERS,
    )
    blind: bool = option(FLAG, "hide the sheet's predictions from the speaker")
    concepticon: Path | None = option(
        PATH, "a clone of Concepticon, for --order field", None, "PATH"
    )


@dataclass(frozen=True)
class TrainOptions(Files):
    output: Path | None = option(PATH, "the model file", metavar="MODEL", writes=[".fevet"])


@dataclass(frozen=True)
class EvaluateOptions(Files):
    test_size: float | None = option(
        NUMBER,
        "the share of sets to hold out: a fifth; with --preset instant, each in turn",
        metavar="P",
    )
    folds: int | None = option(WHOLE_NUMBER, "cross-validate over so many folds", metavar="K")
    baselines: Sequence[str] = option(
        Kind(_baselines, {"nargs": "*"}),
        "compare with these systems on the same split, or with all",
        (),
        choices=tuple(BASELINES),
    )
    min_witnesses: int = _min_witnesses(1)
    without: Sequence[str] = _without()
    predictions: Path | None = option(
        PATH, "score this output of fevet.predict instead", None, "FILE"
    )
    gold: Any = option(
        Kind(lambda _, data: data, PATH.arguments),
        "the attested words to score it by",
        None,
        "DATA",
    )
    sheet: Path | None = option(PATH, "score a filled-in elicitation sheet instead", metavar="FILE")
    output: Path | None = option(PATH, "write all tables and plots into this folder", metavar="DIR")
    report: Path | None = _page("all tables and plots, and every word with its evidence")
    plot_format: str = option(NAME, "of the plots", PLOT_FORMATS[0], choices=PLOT_FORMATS)


@dataclass(frozen=True)
class AuditOptions(Files):
    table: Path | None = _table("the whole ranking")
    report: Path | None = _page("the suspects and their evidence")
    equivalent: Sequence[str] = option(
        NAMES, "take these sounds for spellings of one, as in i=j u=w", metavar="A=B"
    )
    checked: Sequence[Path] = option(
        PATHS, "keep the forms off the list that this table marks under Checked", metavar="FILE"
    )
    folds: int = option(
        WHOLE_NUMBER,
        "with a preset that trains: judge each of so many parts by a model of the others",
        3,
        "K",
    )


@dataclass(frozen=True)
class FindOptions(Files):
    lexicon: Path | None = option(
        PATH, "search this dictionary, and not DATA itself", metavar="FILE"
    )
    lexicon_column: str | None = option(
        NAME, "the lexicon's column or field of words", metavar="NAME"
    )
    lexicon_gloss: str | None = option(
        NAME, "its column, field or language of glosses", metavar="NAME"
    )
    gaps: str = _gaps("all")
    min_witnesses: int = _min_witnesses(2)
    without: Sequence[str] = _without()
    by_form: bool = option(FLAG, "take no notice of the glosses")
    table: Path | None = _table("all matches, to tick for fevet.accept,")
    report: Path | None = _page("the likely matches and their correspondences")


@dataclass(frozen=True)
class AcceptOptions(DatasetFiles):
    sheet: Sequence[Path] = option(
        PATHS,
        "a sheet with answers, or a table of matches or proto-forms with ticks; one or several",
        metavar="FILE",
    )
    source: str | None = option(
        NAME,
        "the source that the new rows cite, if not the name of their sheet or lexicon",
        metavar="KEY",
    )


def _decisions() -> Any:
    return option(PATH, "take the patterns' proto-sounds from this table", metavar="FILE")


@dataclass(frozen=True)
class ReconstructOptions(DatasetFiles):
    decisions: Path | None = _decisions()
    patterns: Path | None = _table("the patterns, to fill in and give back as --decisions,")
    table: Path | None = _table("the proto-forms, to tick for fevet.accept,")
    changes: Path | None = _table("the forms that differ from the earlier result")
    report: Path | None = _page("the sets and patterns, to read and share")
    appendix: Path | None = option(
        PATH,
        "write an etymological dictionary, as LaTeX (FILE.tex) or as a page (FILE.html)",
        metavar="FILE",
        writes=(".tex", *PAGES),
    )
    min_witnesses: int = _min_witnesses(2)
    without: Sequence[str] = _without()


@dataclass(frozen=True)
class ProjectOptions:
    without: Sequence[str] = _without()
    decisions: Path | None = _decisions()
    rules: Path | None = option(PATH, "take the sound laws from this file", metavar="FILE")


@dataclass(frozen=True)
class LawsOptions(Files):
    decisions: Path | None = _decisions()
    reference: str | None = option(
        NAME,
        "start from this sister, where there is no ancestor",
        metavar="LANGUAGE",
        flag="--from",
    )
    rules: Path | None = option(
        PATH,
        "test the laws in this file; 'none' leaves a project's aside",
        None,
        "FILE",
        words=["none"],
    )
    earlier: Path | None = option(
        PATH, "list the words that --rules mend or break beside these earlier ones", metavar="FILE"
    )
    table: Path | None = _table("the laws")
    derivations: Path | None = _table("every proto-form's expected and attested reflexes")
    correspondences: Path | None = _table("the table of correspondences")
    patterns: Path | None = _table("the patterns that recur across the languages")
    write_rules: Path | None = option(
        PATH,
        "write the laws as a file to edit (FILE.txt), or for foma (FILE.foma)",
        None,
        "FILE",
        writes=[".txt", ".foma"],
    )
    report: Path | None = option(
        PATH,
        "write a page (FILE.html) or a LaTeX document (FILE.tex)",
        None,
        "FILE",
        writes=(*PAGES, ".tex"),
    )


@dataclass(frozen=True)
class AffixOptions(Files):
    table: Path | None = _table("the affixes, to correct and give back as --affixes,")


@dataclass(frozen=True)
class ProfileOptions(Files):
    output: Path | None = option(PATH, "write the draft", metavar="FILE", writes=SPREADSHEETS)


PREDICT = Interface(
    "predict",
    PredictOptions,
    _PREDICTING,
    ("target", "preset", "output", "table", "report", "sheet"),
    "DATA --target Hawaiian --preset instant --output OUT",
)
RECONSTRUCTOR = Interface("Reconstructor", NoOptions, _PREDICTING)
ADD_PREDICTIONS = Interface("add_predictions", GapOptions, _PREDICTING)
ASK = Interface("ask", NoOptions, _MODELLING, ("target", "ancestor"), "DATA Maori=mata Samoan=mata")
TRAIN = Interface(
    "train",
    TrainOptions,
    ("target", "ancestor", *_TRAINING, *_VARIANTS, *_WITNESSES),
    ("output", "preset"),
    "DATA --output family.fevet",
)
EVALUATE = Interface(
    "evaluate",
    EvaluateOptions,
    (*_MODELLING, *_VARIANTS, "novel_sounds"),
    ("target", "preset", "report", "sheet"),
    "DATA --preset instant --calibration",
)
AUDIT = Interface(
    "audit", AuditOptions, _MODELLING, ("target", "table", "report"), "DATA --report audit.html"
)
FIND = Interface(
    "find",
    FindOptions,
    _MODELLING,
    ("target", "lexicon", "table", "report"),
    "DATA --target Tahitian --lexicon dictionary.tsv --table matches.tsv",
)
ACCEPT = Interface(
    "accept",
    AcceptOptions,
    (*_SETS, *_STATUS, "with_reconstructions"),
    ("sheet", "output", "in_place"),
    "DATA --sheet field.xlsx --output OUT",
)
RECONSTRUCT = Interface(
    "reconstruct",
    ReconstructOptions,
    ("ancestor", "rhymes", "clts", *_TREE, *_WITNESSES),
    ("ancestor", "report", "decisions", "table", "appendix", "output"),
    "DATA --ancestor ProtoX --decisions decisions.tsv --report draft.html",
)
PROJECT = Interface("Project.create", ProjectOptions, ("ancestor", "rhymes", *_TREE, *_WITNESSES))
LAWS = Interface(
    "laws",
    LawsOptions,
    ("target", "ancestor", "rhymes", "clts", *_TREE, *_READING),
    ("ancestor", "target", "report", "rules"),
    "DATA --ancestor ProtoPolynesian --report laws.html",
)
AFFIXES = Interface(
    "affixes",
    AffixOptions,
    ("target", "ancestor", "clts", *_READING),
    ("table", "affixes"),
    "DATA --table affixes.tsv",
)
PROFILE = Interface(
    "profile",
    ProfileOptions,
    ("target", "clts", "worksheet", "language_columns"),
    ("output", "target"),
    "DATA --output profile.tsv",
)
BENCHMARK = Interface(
    "benchmark",
    NoOptions,
    (*_TRAINING[:-1], *_VARIANTS, "novel_sounds"),
    ("preset",),
    "FOLDER --task reflex --output results",
)
