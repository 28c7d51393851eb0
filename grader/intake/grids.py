"""Split a saved table, text or workbook, into cells, and write it again with a few cells changed.

This is the only place that knows of encodings, separators and quotes. A file is split in every way that it could be
meant, and the caller keeps the grid that has what it needs: a header, say, or rows of numbers.
"""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import Any

from grader.refusal import Refusal

MAX_BYTES = 50 * 2**20
MAX_CELLS = 5_000_000
SEPARATORS = ",;\t|"

NewNumbers = Mapping[tuple[int, int], float]
"""Numbers by row, counted from 1 as a spreadsheet does, and by column, counted from 0."""

_SAVE_AS = "Save it as “CSV UTF-8” or as .xlsx."
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f]")


@dataclass(frozen=True)
class _Text:
    """A file's text, and what it takes to get the same bytes back."""

    lines: list[str]
    encoding: str
    byte_order_mark: bytes


@dataclass(frozen=True)
class TextGrid:
    """A text file, split at one separator."""

    cells: list[list[str]]
    records: list[str]
    """Each row as it stands in the file."""
    separator: str
    encoding: str
    byte_order_mark: bytes
    fault: str
    """Why the rows stop before the end of the file, if they do."""
    tab = ""

    def filled(self, numbers: NewNumbers, decimal_mark: str) -> bytes:
        """Return the file with these numbers in it, and every other byte as it was."""
        records = list(self.records)
        for (row, column), number in numbers.items():
            text = f"{number:.5f}".rstrip("0").rstrip(".").replace(".", decimal_mark)
            records[row - 1] = self._with_cell(records[row - 1], column, text)
        return self.byte_order_mark + "".join(records).encode(self.encoding)

    def _with_cell(self, record: str, column: int, text: str) -> str:
        """Replace one cell of a row. The csv module would write the other cells with other quotes."""
        body = record.rstrip("\r\n")
        cell = rf'(?:^|{re.escape(self.separator)})((?: *"(?:[^"]|"")*+")?[^{self.separator}]*)'
        cells = re.findall(cell, " " + body)  # With the space, an empty first cell is found like any other.
        cells[0] = cells[0][1:]
        while len(cells) <= column:
            cells.append("")
        needs_quotes = self.separator in text or cells[column].startswith('"')
        cells[column] = f'"{text}"' if needs_quotes else text
        return self.separator.join(cells) + record[len(body) :]


@dataclass(frozen=True)
class WorkbookGrid:
    """One tab of an Excel workbook."""

    cells: list[list[str]]
    data: bytes
    tab: str
    separator = ""
    fault = ""

    def filled(self, numbers: NewNumbers, decimal_mark: str) -> bytes:
        """Return the workbook with these numbers in it."""
        book = _load_workbook(self.data)
        for (row, column), number in numbers.items():
            book[self.tab].cell(row, column + 1).value = number
        saved = io.BytesIO()
        book.save(saved)
        return saved.getvalue()


Grid = TextGrid | WorkbookGrid


def read_grids(path: Path) -> list[Grid]:
    """Read a file, and split it as `split_grids` does."""
    with path.open("rb") as file:
        return split_grids(file.read(MAX_BYTES + 1), str(path))


def split_grids(data: bytes, name: str, separators: str = SEPARATORS) -> list[Grid]:
    """Return a grid for each visible tab of a workbook, or for each of the `separators` that a text could have.

    There is at least one. A file that is no table, or is too large, raises a `Refusal` that calls it `name`.
    """
    if len(data) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 2**20} MB, which is too large for a table of a class.")
    if data.startswith(b"PK\x03\x04"):
        return _split_workbook(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(f"{name} is in Excel's old format, or has a password. {_SAVE_AS}")
    text = _decode(data, name)
    whole = "".join(text.lines)
    if len(text.lines) + max(map(whole.count, separators)) > MAX_CELLS:
        raise Refusal(f"{name} has more than {MAX_CELLS:,} cells, which is too many for a table of a class.")
    # A tab that is nowhere in the text gives the grid of a single column.
    return [_split_text(text, each) for each in separators if each in whole or each in (separators[0], "\t")]


def _decode(data: bytes, name: str) -> _Text:
    """Decode Unicode, or the Windows-1252 that Excel writes for plain "CSV"."""
    from bs4 import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):  # The library takes an empty text for a failure.
        return _Text([], "utf-8", b"")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in text:
        raise Refusal(f"{name} is not text, or is UTF-16 without a byte-order mark. {_SAVE_AS}")
    if decoded.contains_replacement_characters or not encoding.startswith(("utf-", "windows-1252")):
        raise Refusal(f"{name} has letters that are neither Unicode nor Windows-1252. {_SAVE_AS}")
    byte_order_mark = data[: len(data) - len(decoded.markup)]
    return _Text(io.StringIO(text, newline="").readlines(), encoding, byte_order_mark)


def _split_text(text: _Text, separator: str) -> TextGrid:
    # The added line comes back as a row of its own unless an open quotation mark swallows it.
    reader = csv.reader([*text.lines, "end"], delimiter=separator, skipinitialspace=True)
    cells: list[list[str]] = []
    records: list[str] = []
    start = 0
    fault = ""
    try:
        for row in reader:
            if reader.line_num > len(text.lines):
                break
            cells.append([_clean(cell) for cell in row])
            records.append("".join(text.lines[start : reader.line_num]))
            start = reader.line_num
        if start < len(text.lines):
            fault = f"row {len(cells) + 1}: a quotation mark is never closed. Close it or remove it."
    except csv.Error:
        fault = f"row {len(cells) + 1}: a cell is far too long. Look for a quotation mark that is never closed."
    return TextGrid(
        cells, records, separator, encoding=text.encoding, byte_order_mark=text.byte_order_mark, fault=fault
    )


def _clean(cell: str) -> str:
    """Remove from a cell what a spreadsheet does not show."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    cell = cell.strip().strip("\x1a")
    if cell.startswith('="') and cell.endswith('"'):  # The way to keep Excel from dropping an id's leading zeros.
        return cell[2:-1]
    return cell


def _split_workbook(data: bytes, name: str) -> list[Grid]:
    too_large = Refusal(f"{name} is too large for a table of a class. Remove its other sheets and unused cells.")
    grids: list[Grid] = []
    count = 0
    try:
        if sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(data)).infolist()) > 4 * MAX_BYTES:
            raise too_large
        for tab in _load_workbook(data, read_only=True, data_only=True).worksheets:
            tab.reset_dimensions()  # Some programs state them wrongly.
            rows = []
            for row in tab.iter_rows():
                count += len(row) + 1
                if count > MAX_CELLS:
                    raise too_large
                rows.append([_cell_text(cell) for cell in row])
            width = max(map(len, rows), default=0)
            if tab.sheet_state == "visible":
                grids.append(WorkbookGrid([row + [""] * (width - len(row)) for row in rows], data, tab.title))
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise Refusal(f"{name} is damaged, or is not an Excel workbook. {_SAVE_AS}") from error
    return grids or [WorkbookGrid([], data, "")]


def _load_workbook(data: bytes, **options: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # About styles.
        return openpyxl.load_workbook(io.BytesIO(data), **options)


def _cell_text(cell: Any) -> str:
    """Write a workbook's cell as text, with dates in ISO form."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        has_time = value.time() != time() or "h" in cell.number_format.lower()
        return value.isoformat(" ", "seconds") if has_time else value.date().isoformat()
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{value * 100:.15g}%" if "%" in cell.number_format else f"{value:.15g}"
    return _clean(str(value))
