"""Tables as spreadsheets and Windows save them."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fevet.corpus.sets import MAX_FILE_BYTES
from fevet.errors import FevetError

_HEADER_WITHIN = 200
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|N/A|DIV/0!|ERROR!)|Err:\d{3}")
#: What UTF-8 looks like after it was opened as Windows-1252 and saved again.
_MOJIBAKE = re.compile("[ÃÅÉÊËÌÎ][\x80-\xbf‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ€]")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")
RESAVE = "Save it again as UTF-8 (in a spreadsheet: 'CSV UTF-8')."


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path, path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise FevetError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise FevetError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise FevetError(
            f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Use a part of it."
        )


def decode(content: bytes, path: Path, encoding: str = "utf-8") -> str:
    """The text of a file. A byte order mark overrules `encoding`."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FevetError(f"{path} is a workbook or an archive, not a text table. {RESAVE}")
    encoding = next((name for bom, name in _BOMS if content.startswith(bom)), encoding)
    if encoding == "utf-8" and content[:4].count(0) == 2:
        encoding = "utf-16-le" if content[0] else "utf-16-be"
    try:
        text = content.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise FevetError(
            f"{path}, line {line}: the text is not {encoding.upper()}, and its IPA may be "
            f"damaged. {RESAVE}"
        ) from None
    if "\0" in text:
        raise FevetError(f"{path} is not a text table. {RESAVE}")
    return text


def tidy(cell: str) -> str:
    """A cell without stray, doubled or no-break spaces."""
    return " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split())


def tidy_id(cell: str) -> str:
    """An ID without what a spreadsheet does to whole numbers: `12.0`, `1.2E+01`, wide digits."""
    id_ = tidy(cell).translate(_WIDE_DIGITS)
    if re.fullmatch(r"-?\d\.\d+E\+0\d", id_) and float(id_).is_integer():
        return str(int(float(id_)))
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", id_)


def is_number(text: str) -> bool:
    """Whether the text is a whole number. `int` would refuse one of thousands of digits."""
    return text.isdecimal() and len(text) < 100


def check_intact(cell: str, where: str) -> None:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise FevetError(
            f"{where}: a spreadsheet replaced a cell with {cell}. Format the column as text "
            "and enter the value again."
        )


def segments_in(cell: str, where: str) -> list[str]:
    """The segments in a cell, unless a spreadsheet has destroyed them."""
    check_intact(cell, where)
    if _MOJIBAKE.search(cell):
        raise FevetError(
            f"{where}: '{cell}' looks like UTF-8 that was opened as Windows-1252. "
            "Open the original again, choosing UTF-8."
        )
    return cell.split()


def header_key(cell: str) -> str:
    return tidy(cell).upper().replace(" ", "_")


@dataclass
class Line:
    """A row of the table, or, with `cells` None, a comment or blank line among them."""

    number: int
    text: str
    cells: list[str] | None


@dataclass
class Sheet:
    """A text table, with everything around its rows."""

    path: Path
    delimiter: str
    preamble: list[str]
    header: list[str]
    lines: list[Line]

    def where(self, line: Line) -> str:
        return f"{self.path}, line {line.number}"

    def column(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has."""
        keys = [header_key(cell) for cell in self.header]
        for name in map(header_key, names):
            if keys.count(name) > 1:
                raise FevetError(f"{self.path} has two columns named {name}. Rename one.")
            if name in keys:
                return keys.index(name)
        return None


def _cells(line: str, delimiter: str) -> list[str]:
    """Quotes are CSV's, unless they do not pair up: LingPy writes them as plain text."""
    if '"' not in line:
        return line.split(delimiter)
    try:
        return next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        return line.split(delimiter)


def _records(lines: list[str], delimiter: str, first: int, width: int) -> Iterable[tuple[int, str]]:
    """Lines with their numbers. A quoted cell may run over several."""
    opens = re.compile(f'(^|{delimiter})"([^"]|"")*$')
    i = first
    while i < len(lines):
        end = i + 1
        if '"' in lines[i] and opens.search(lines[i]):
            for stop in range(i + 2, min(i + 30, len(lines)) + 1):
                if lines[stop - 1].count('"') % 2:
                    joined = "\n".join(lines[i:stop])
                    end = stop if len(_cells(joined, delimiter)) <= width else end
                    break
        yield i + 1, "\n".join(lines[i:end])
        i = end


def read_sheet(path: Path, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    """The table under the first line that `is_header` accepts, or None if there is none."""
    lines = re.split(r"\r*\n|\r", decode(read_bytes(path), path).rstrip("\r\n\x1a"))
    for start, line in enumerate(lines):
        if start > _HEADER_WITHIN and not line.startswith(("#", "@")) and lines[0][:1] not in "#@":
            break
        for delimiter in "\t,;|":
            header = _cells(line, delimiter)
            if len(header) > 1 and is_header([header_key(cell) for cell in header]):
                return _sheet(path, lines, start, delimiter, header)
    return None


def _sheet(path: Path, lines: list[str], start: int, delimiter: str, header: list[str]) -> Sheet:
    sheet = Sheet(path, delimiter, lines[:start], header, [])
    keys = [header_key(cell) for cell in header]
    for number, text in _records(lines, delimiter, start + 1, len(header)):
        cells = _cells(text, delimiter)
        line = Line(number, text, None)
        sheet.lines.append(line)
        remark = text.lstrip('" ').startswith(("#", "@"))
        if remark or not any(map(tidy, cells)) or header_key(cells[0]) == keys[0] != "":
            continue
        if any(map(tidy, cells[len(header) :])):
            raise FevetError(
                f"{sheet.where(line)} has {len(cells)} cells, but the header has {len(header)}. "
                "Remove the extra separator, or put the cell that holds it in quotes."
            )
        line.cells = (cells + [""] * len(header))[: len(header)]
    return sheet


def format_row(cells: Sequence[str], delimiter: str = "\t") -> str:
    """One line. With tabs, quotes appear only where needed, as LingPy does not read them."""
    if delimiter == "\t":
        line = "\t".join(cells)
        if "\n" not in line and _cells(line, "\t") == list(cells):
            return line
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerow(cells)
    return out.getvalue()[:-1]


def as_file(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
