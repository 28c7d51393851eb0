"""Parse the Excel files among an assignment's inputs once, before the fork. That takes longer than most analyses do.

pandas then gets the cells of a first sheet from memory, if it opens a file with the same bytes in the usual way.
"""

import contextlib
import functools
import hashlib
import importlib
import inspect
import sys
import warnings
from typing import Any

from . import switch

_CHUNK = 2**20

_rows: dict[tuple[bytes, str], list[list[Any]]] = {}
"""By the digest of a file and the title of a sheet."""


def prepare(paths: list[str]) -> None:
    """Parse these files. Only inputs that every run is given may be among them."""
    if not paths or "pandas" not in sys.modules or "openpyxl" not in sys.modules:
        return
    reader_class = importlib.import_module("pandas.io.excel._openpyxl").OpenpyxlReader
    if list(inspect.signature(reader_class.get_sheet_data).parameters) != ["self", "sheet", "file_rows_needed"]:
        return  # It had a further option before pandas 2.
    for path in paths:
        # A run that reads a faulty file must meet its error or its warning by itself.
        with contextlib.suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("error")
            with contextlib.closing(reader_class(path)) as reader:
                sheet = reader.get_sheet_by_index(0)
                _rows[_key(reader.book, sheet)] = reader.get_sheet_data(sheet, None)
    parse = reader_class.get_sheet_data

    @functools.wraps(parse)
    def get_sheet_data(reader: Any, sheet: Any, file_rows_needed: int | None = None) -> Any:
        if switch.is_on() and file_rows_needed is None and _is_opened_as_usual(reader.book, sheet):
            rows = _rows.get(_key(reader.book, sheet))
            if rows is not None:
                return [list(row) for row in rows]
        return parse(reader, sheet, file_rows_needed)

    if _rows:
        reader_class.get_sheet_data = get_sheet_data


def _is_opened_as_usual(book: Any, sheet: Any) -> bool:
    """Tell whether the workbook is still open, and gives values: no formulas, no rich text and no edits."""
    if not book.read_only or not book.data_only or book._archive.fp is None:
        return False
    return all(type(text) is str for text in sheet._shared_strings)


def _key(book: Any, sheet: Any) -> tuple[bytes, str]:
    file, digest = book._archive.fp, hashlib.sha256()
    position = file.tell()
    file.seek(0)
    while chunk := file.read(_CHUNK):
        digest.update(chunk)
    file.seek(position)
    return digest.digest(), sheet.title
