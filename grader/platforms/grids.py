"""The cells of a text file or a workbook, and the same file with a few of them changed."""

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

import webencodings

from grader.refusal import Refusal

MAX_BYTES = 50 * 2**20
MAX_CELLS = 5_000_000
_SAVE_AS = "Save it as “CSV UTF-8” or as .xlsx."
_END = "the end of the file"
_Numbers = Mapping[tuple[int, int], float]


@dataclass(frozen=True)
class TextGrid:
    cells: list[list[str]]
    records: list[str]
    """Each row as it stands in the file."""
    separator: str
    encoding: str
    has_mark: bool
    fault: str
    tab = ""

    def filled(self, numbers: _Numbers, decimal_mark: str) -> bytes:
        records = list(self.records)
        for (row, column), number in numbers.items():
            text = f"{number:.5f}".rstrip("0").rstrip(".").replace(".", decimal_mark)
            records[row - 1] = self._with_cell(records[row - 1], column, text)
        return ("\ufeff" * self.has_mark + "".join(records)).encode(self.encoding)

    def _with_cell(self, record: str, column: int, text: str) -> str:
        """The csv module would write the row's other cells with other quotes."""
        body = record.rstrip("\r\n")
        cell = rf'(?:^|{re.escape(self.separator)})((?: *"(?:[^"]|"")*+")?[^{self.separator}]*)'
        cells = re.findall(cell, " " + body)  # With the space, an empty first cell is found like any other.
        cells[0] = cells[0][1:]
        cells += [""] * (column + 1 - len(cells))
        cells[column] = f'"{text}"' if self.separator in text or cells[column].startswith('"') else text
        return self.separator.join(cells) + record[len(body) :]


@dataclass(frozen=True)
class WorkbookGrid:
    cells: list[list[str]]
    data: bytes
    tab: str
    separator = ""
    fault = ""

    def filled(self, numbers: _Numbers, decimal_mark: str) -> bytes:
        book = _workbook(self.data)
        for (row, column), number in numbers.items():
            book[self.tab].cell(row, column + 1).value = number
        book.save(saved := io.BytesIO())
        return saved.getvalue()


Grid = TextGrid | WorkbookGrid


def grids_of(path: Path) -> list[Grid]:
    """Each way to read the file: one for each sheet of a workbook, or for each separator."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"{path} is larger than {MAX_BYTES // 2**20} MB, which is too large for a table of a class.")
    if data.startswith(b"PK\x03\x04"):
        return _tabs(path, data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(f"{path} is in Excel's old format, or has a password. {_SAVE_AS}")
    try:
        text, encoding = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise Refusal(f"{path} is not UTF-8: line {line} has a letter in another encoding. {_SAVE_AS}") from None
    if "\0" in text:
        raise Refusal(f"{path} is not text, or is UTF-16 without a byte-order mark. {_SAVE_AS}")
    has_mark = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = io.StringIO(text, newline="").readlines()
    if len(lines) + max(map(text.count, ",;\t|")) > MAX_CELLS:
        raise Refusal(f"{path} has more than {MAX_CELLS:,} cells, which is too many for a table of a class.")
    separators = [each for each in ",;\t|" if each in text or each in ",\t"]
    return [_split(lines, separator, encoding.codec_info.name, has_mark) for separator in separators]


def _split(lines: list[str], separator: str, encoding: str, has_mark: bool) -> TextGrid:
    reader = csv.reader([*lines, _END], delimiter=separator, skipinitialspace=True)
    cells, records, start = [], [], 0
    fault = "a quotation mark is never closed. Close it or remove it."
    try:
        for row in reader:
            if reader.line_num > len(lines):
                fault = "" if row == [_END] else fault
                break
            cells.append([_clean(cell) for cell in row])
            records.append("".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error:
        fault = "a cell is far too long. Look for a quotation mark that is never closed."
    return TextGrid(cells, records, separator, encoding, has_mark, fault and f"row {len(cells) + 1}: {fault}")


def _clean(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u200e\u200f]", "", cell))
    cell = cell.strip().strip("\x1a")
    # The way to keep Excel from dropping an id's leading zeros.
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _tabs(path: Path, data: bytes) -> list[Grid]:
    too_large = Refusal(f"{path} is too large for a table of a class. Remove its other sheets and unused cells.")
    grids: list[Grid] = []
    count = 0
    try:
        if sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(data)).infolist()) > 4 * MAX_BYTES:
            raise too_large
        for tab in _workbook(data, read_only=True, data_only=True).worksheets:
            tab.reset_dimensions()  # Some programs state them wrongly.
            rows = []
            for row in tab.iter_rows():
                if (count := count + len(row) + 1) > MAX_CELLS:
                    raise too_large
                rows.append([_shown(cell) for cell in row])
            width = max(map(len, rows), default=0)
            if tab.sheet_state == "visible":
                grids.append(WorkbookGrid([row + [""] * (width - len(row)) for row in rows], data, tab.title))
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise Refusal(f"{path} is damaged, or is not an Excel workbook. {_SAVE_AS}") from error
    return grids or [WorkbookGrid([], data, "")]


def _workbook(data: bytes, **options: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # About styles.
        return openpyxl.load_workbook(io.BytesIO(data), **options)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        has_time = value.time() != time() or "h" in cell.number_format.lower()
        return value.isoformat(" ", "seconds") if has_time else value.date().isoformat()
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{value * 100:.15g}%" if "%" in cell.number_format else f"{value:.15g}"
    return "" if value is None else _clean(str(value))
