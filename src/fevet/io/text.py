"""The text of files and cells, as spreadsheets and Windows save it."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import chardet

from fevet.errors import FevetError
from fevet.io.limits import check_size
from fevet.phonology.notation import composed

T = TypeVar("T")

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SPREADSHEET_ERROR = re.compile(
    r"#(NAME\?|REF!|VALUE!|N/A|DIV/0!|ERROR!|NUM!|NULL!|SPILL!|BEZUG!|WERT!|NV|NOM\?|¿NOMBRE\?)"
    r"|Err:\d{3}"
)
#: What UTF-8 looks like after it was opened as Windows-1252 and saved again.
MOJIBAKE = re.compile("[ÃÅÉÊËÌÎ][\x80-\xbf‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ€]")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")
#: What exports and pasting from the web leave behind.
INVISIBLE = "\x00\x1a\xad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
_UNSEEN = str.maketrans("", "", INVISIBLE)
_FORMULA = ("=", "+", "-", "@")
RESAVE = "Save it again as UTF-8 (in a spreadsheet: 'CSV UTF-8')."


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path, path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise FevetError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise FevetError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def open_text(content: bytes, path: Path, declared: str | None = None) -> io.TextIOWrapper:
    """A file's lines. A file that is not in one encoding is refused, with the line at fault."""
    encoding = declared or _encoding(content)
    if not encoding:
        raise FevetError(f"{path} is not a text table or a workbook. {RESAVE}")
    try:
        content.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        line = len(re.findall(r"\r\n?|\n", before)) + 1
        name = encoding.upper().removesuffix("-SIG")
        raise FevetError(
            f"{path}, line {line}: the file is {name}, but has a damaged character after "
            f"'{tidy(before[-20:])}'. Type it again, and save the file as UTF-8."
        ) from None
    return io.TextIOWrapper(io.BytesIO(content), encoding, newline="")


def _encoding(content: bytes) -> str | None:
    """UTF-8 with a few foreign bytes is damaged UTF-8, which no code page would read right."""
    text = content.decode("utf-8", "replace")
    if 0 < 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8-sig"
    detected = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    return detected["encoding"]


def is_toolbox(text: str) -> bool:
    r"""Whether most of a file's first lines start with a marker of Toolbox, such as `\ge`."""
    lines = [line for line in text[:4096].splitlines() if line.strip()]
    return 2 * sum(bool(re.match(r"\\\w+( |$)", line)) for line in lines) > len(lines)


def is_legacy(text: io.TextIOWrapper, content: bytes) -> bool:
    """Whether a file has special letters in a code page, and so may have been misread."""
    return not content.isascii() and not codecs.lookup(text.encoding).name.startswith("utf")


def read_text(path: Path) -> str:
    """A small file that is no table."""
    content = read_bytes(path)
    return open_text(content, path).read() if content else ""


def tidy(cell: str) -> str:
    """A cell without invisible marks, and without stray, doubled or no-break spaces."""
    return " ".join((cell if cell.isprintable() else cell.translate(_UNSEEN)).split())


def tidy_id(cell: str) -> str:
    """An ID without what a spreadsheet does to whole numbers: `12.0`, `1.2E+01`, wide digits."""
    if cell.isascii() and cell.isalnum():
        return cell
    id_ = from_text(tidy(cell)).translate(_WIDE_DIGITS)
    if re.fullmatch(r"-?\d([.,]\d+)?E\+0\d", id_) and float(id_.replace(",", ".")).is_integer():
        return str(int(float(id_.replace(",", "."))))
    id_ = id_[:-2] if re.fullmatch(r"-?\d+[.,]0", id_) else id_
    return cell if id_ == cell else id_  # The same object takes no more room.


def each(function: Callable[[str], T], cells: Sequence[str]) -> list[T]:
    """`function` of each cell, called once for cells that are alike."""
    results = {cell: function(cell) for cell in set(cells)}
    return list(map(results.__getitem__, cells))


def spelled_alike(names: Sequence[str], preferred: Iterable[str] = ()) -> Sequence[str]:
    """The names, with one spelling for those that differ only in how accents are encoded.

    It is the `preferred` one, or else the commonest.
    """
    counts = Counter(names)
    usual: dict[str, str] = {}
    for name in (*preferred, *(name for name, _ in counts.most_common())):
        usual.setdefault(composed(name), name)
    others = {name: usual[composed(name)] for name in counts if usual[composed(name)] != name}
    return [others.get(name, name) for name in names] if others else names


def is_number(text: str) -> bool:
    """Whether the text is a whole number. `int` would refuse one of thousands of digits."""
    return text.isdecimal() and len(text) < 100


def as_text(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula: an apostrophe marks it as text."""
    return f"'{cell}" if cell.lstrip("' ").startswith(_FORMULA) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell.lstrip("' ").startswith(_FORMULA) else cell


def check_intact(cell: str, where: str) -> None:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise FevetError(
            f"{where}: a spreadsheet replaced a cell with {cell}. Format the column as text "
            "and enter the value again."
        )


def check_no_dates(ids: Sequence[str], where: Callable[[int], str]) -> None:
    """A spreadsheet takes the ID 1-2 for a date, but leaves 1-40 alone, and so splits sets."""
    for id_ in filter(re.compile(r"\d{4}-\d\d-\d\d( [\d:]+)?").fullmatch, dict.fromkeys(ids)):
        raise FevetError(
            f"{where(ids.index(id_))}: a spreadsheet made the date {id_} of an ID. Format the "
            "column as text, and enter the ID again."
        )


def check_column(cells: Sequence[str], where: Callable[[int], str]) -> None:
    """`check_intact` for every cell."""
    for cell in filter(_SPREADSHEET_ERROR.fullmatch, dict.fromkeys(cells)):
        check_intact(cell, where(cells.index(cell)))


def segments_in(cell: str, where: str) -> list[str]:
    """The segments in a cell, unless a spreadsheet has destroyed them."""
    check_intact(cell, where)
    if MOJIBAKE.search(cell):
        raise FevetError(
            f"{where}: '{cell}' looks like UTF-8 that was opened as Windows-1252. "
            "Open the original again, choosing UTF-8."
        )
    if re.fullmatch(r"\d{4}-\d\d-\d\d( [\d:]+)?", cell):
        raise FevetError(
            f"{where}: a spreadsheet turned a word into the date {cell}. Format the column as "
            "text and enter the word again."
        )
    return cell.split()


def header_key(cell: str) -> str:
    return composed(tidy(cell)).upper().replace(" ", "_")
