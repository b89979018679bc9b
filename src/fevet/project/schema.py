"""The files of a project and their columns. docs/project-files.md describes them for users."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fevet.io.cldf.metadata import TERMS

FORMAT_VERSION = 4

WORDS, MEMBERS, SETS = "forms.csv", "cognates.csv", "cognatesets.csv"
LANGUAGES, CONCEPTS = "languages.csv", "parameters.csv"
PATTERNS, COLUMNS, CHECKS = "patterns.csv", "columns.csv", "checks.csv"

METADATA, SETTINGS = "Wordlist-metadata.json", "fevet-project.json"
RULES, AFFIXES, TREE, BIBLIOGRAPHY = "rules.txt", "affixes.tsv", "tree.nwk", "sources.bib"
SOURCES, INTRODUCTION = "fevet-sources.json", "introduction.txt"
#: The files that an edit replaces as a whole.
TEXTS = (METADATA, SETTINGS, SOURCES, RULES, AFFIXES, TREE, BIBLIOGRAPHY, INTRODUCTION)
HISTORY_FOLDER, SOURCE_FOLDER = "history", "source"

#: Who made a judgement.
SOURCE, LINGUIST, FEVET = "source", "linguist", "fevet"
#: How a cell says yes. An empty cell says no.
YES = "true"
#: How a cell says that a pattern has no proto-sound.
NO_SOUND = "∅"


class TableSchema(NamedTuple):
    #: Its name among CLDF's components, if it is one.
    component: str
    #: Each column with its term in the CLDF ontology, if it has one.
    columns: Mapping[str, str]
    #: The table that each of these columns refers to.
    references: Mapping[str, str] = {}


def _plain(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "")


TABLES = {
    WORDS: TableSchema(
        "FormTable",
        {
            "ID": "id",
            "Language_ID": "languageReference",
            "Parameter_ID": "parameterReference",
            "Value": "value",
            "Form": "form",
            "Segments": "segments",
            "Comment": "comment",
            **_plain("Source", "Loan", "Checked", "Entered_By"),
        },
        {"Language_ID": LANGUAGES, "Parameter_ID": CONCEPTS},
    ),
    MEMBERS: TableSchema(
        "CognateTable",
        {
            "ID": "id",
            "Form_ID": "formReference",
            "Cognateset_ID": "cognatesetReference",
            **_plain("Morpheme_Index", "Doubt", "Judged_By", "Cognate_Detection_Method"),
            "Alignment": "alignment",
            **_plain("Set_Aside", "Alignment_Method", "Explanation"),
        },
        {"Form_ID": WORDS, "Cognateset_ID": SETS},
    ),
    SETS: TableSchema("CognatesetTable", {"ID": "id", "Comment": "comment", "Checked": ""}),
    LANGUAGES: TableSchema(
        "LanguageTable", {"ID": "id", "Name": "name", "Glottocode": "glottocode", "Is_Proto": ""}
    ),
    CONCEPTS: TableSchema("ParameterTable", {"ID": "id", "Name": "name"}),
    PATTERNS: TableSchema(
        "",
        _plain(
            *("ID", "Ancestor", "Proposal", "Decision", "Context", "Follows", "Condition"),
            *("Chances", "Grouped_By", "Comment"),
        ),
        {"Ancestor": LANGUAGES},
    ),
    COLUMNS: TableSchema(
        "",
        _plain("ID", "Ancestor", "Cognateset_ID", "Patterns", "Placed_By_Linguist"),
        {"Ancestor": LANGUAGES, "Cognateset_ID": SETS},
    ),
    CHECKS: TableSchema("", _plain("ID", "Comment")),
}
#: The columns that hold lists, with spaces between the items.
_LISTS = ("Segments", "Alignment", "Morpheme_Index", "Set_Aside", "Patterns", "Placed_By_Linguist")
_FLAGS = ("Loan", "Checked", "Doubt", "Is_Proto")


def _described_column(table: str, name: str) -> dict[str, Any]:
    term = TABLES[table].columns.get(name)
    column: dict[str, Any] = {"name": name, "datatype": "string"}
    if term:
        column["propertyUrl"] = TERMS + term
    if term is not None and name in _LISTS:
        column["separator"] = " "
    if term is not None and name in _FLAGS:
        column["datatype"] = "boolean"
    return column


def _described_table(table: str) -> dict[str, Any]:
    schema = TABLES[table]
    keys = [
        {"columnReference": [column], "reference": {"resource": other, "columnReference": ["ID"]}}
        for column, other in schema.references.items()
    ]
    component = {"dc:conformsTo": TERMS + schema.component} if schema.component else {}
    described = {"columns": [], "primaryKey": ["ID"], "foreignKeys": keys}
    return {"url": table, **component, "tableSchema": described}


def new_metadata(name: str) -> dict[str, Any]:
    """The metadata of a new project, before its tables are described."""
    return {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": TERMS + "Wordlist",
        "dc:title": name,
        "dc:source": BIBLIOGRAPHY,
        "dialect": {"commentPrefix": None},
        "tables": [],
    }


def describe_tables(
    metadata: dict[str, Any], headers: Mapping[str, Sequence[str]], cites_bibliography: bool
) -> None:
    """Make the metadata describe the tables' columns, and keep whatever else the user put there.

    CLDF lets the column Source hold only keys of the bibliography. As long as it has any other
    text, it is declared as a plain column.
    """
    by_url = {table.get("url"): table for table in metadata["tables"]}
    for table, header in headers.items():
        if table not in by_url:
            by_url[table] = _described_table(table)
            metadata["tables"].append(by_url[table])
        schema = by_url[table]["tableSchema"]
        known = {column["name"]: column for column in schema["columns"]}
        if table == WORDS:
            known["Source"] = _described_column(table, "Source")
            if cites_bibliography:
                known["Source"] |= {"propertyUrl": TERMS + "source", "separator": ";"}
        schema["columns"] = [known.get(name) or _described_column(table, name) for name in header]
