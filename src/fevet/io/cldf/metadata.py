"""Finding and checking the metadata of a CLDF Wordlist."""

import csv
import io
import json
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fevet.errors import FevetError, listing
from fevet.io.text import open_text, read_bytes

if TYPE_CHECKING:
    import pycldf

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"


def load_json(path: Path) -> dict[str, Any]:
    try:
        content = json.load(open_text(read_bytes(path), path))
    except json.JSONDecodeError as error:
        raise FevetError(
            f"{path}, line {error.lineno}: the metadata is not valid JSON ({error.msg}). "
            "Repair it, or run makecldf again."
        ) from None
    return content if isinstance(content, dict) else {}


def is_wordlist(metadata: dict[str, Any]) -> bool:
    tables = metadata.get("tables")
    return isinstance(tables, list) and any(
        isinstance(table, dict) and table.get("dc:conformsTo") == TERMS + "FormTable"
        for table in tables
    )


def find_metadata(folder: Path) -> Path | None:
    """The metadata of the one Wordlist in a folder. Other datasets there may be broken."""
    found, broken = [], None
    for path in sorted(folder.glob("*.json")):
        try:
            metadata = load_json(path)
        except FevetError as error:
            broken = error if "metadata" in path.name else broken
            continue
        if is_wordlist(metadata):
            found.append((metadata.get("dc:conformsTo") == TERMS + "Wordlist", path))
    best = [path for declared, path in found if declared] or [path for _, path in found]
    if len(best) > 1:
        raise FevetError(
            f"{folder} holds several wordlists: {listing(path.name for path in best)}. "
            "Name the metadata file of one."
        )
    if not best and broken:
        raise broken
    return best[0] if best else None


def open_dataset(metadata: dict[str, Any], path: Path) -> "pycldf.Dataset":
    """pycldf's view of the metadata at `path`. No table is read."""
    import pycldf  # Slow to import, and the other formats do without it.

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tables = pycldf.dataset.TableGroup.fromvalue(json.loads(json.dumps(metadata)))
        tables._fname = path
        dataset = pycldf.Dataset(tables)
        for table, description in zip(dataset.tables, metadata["tables"], strict=True):
            _check_table(dataset, table, description)
        return dataset
    except Exception as error:  # csvw raises whatever the damage happens to cause.
        raise FevetError(f"{path} is not valid CLDF metadata ({error}). Repair it.") from error


def _check_table(dataset: Any, table: Any, description: dict[str, Any]) -> None:
    """csvw accepts much that fails only on use, so each part that fevet needs is used here."""
    url, schema = description["url"], description.get("tableSchema")
    if not isinstance(url, str) or not Path(url).name or "\0" in url:
        raise ValueError(f"{url!r} is no file name")
    if isinstance(schema, dict) and not all(
        isinstance(column.get("name", ""), str) for column in schema["columns"]
    ):
        raise ValueError(f"a column of {url} has no proper name")
    for column in table.tableSchema.columns:
        if not isinstance(column.header, str) or not isinstance(
            column.inherit("separator") or "", str
        ):
            raise ValueError(f"the name and separator of a column of {url} must be text")
        if not all(
            isinstance(value, str)
            for value in (*column.inherit_null(), column.inherit("default") or "")
        ):
            raise ValueError(f"the null and default of a column of {url} must be text")
    for key in table.tableSchema.foreignKeys:
        if not all(isinstance(name, str) for name in key.columnReference):
            raise ValueError(f"a foreign key of {url} must name its columns as text")
    if dialect := table.dialect or dataset.tablegroup.dialect:
        csv.writer(io.StringIO(), **dialect.as_python_formatting_parameters())
        (dialect.commentPrefix or "").encode(dialect.encoding.lower().replace("-bom", "-sig"))


def inside(folder: Path, url: str) -> Path:
    """A file that the metadata names. It must lie in the dataset's folder."""
    if "://" in url or Path(url).is_absolute() or ".." in Path(url.replace("\\", "/")).parts:
        raise FevetError(
            f"The metadata in {folder} names the table '{url}', which is outside that folder. "
            "Move the table into it and correct the metadata."
        )
    return folder / url
