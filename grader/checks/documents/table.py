"""Check a table of numbers that the student hands in as a CSV file."""

import functools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.checks.check import Check, Evidence
from grader.compare import numbers
from grader.compare.number_tokens import NUMBER, to_number
from grader.compare.tolerance import ALL_DIGITS, Tolerance
from grader.finding import Finding, quoted
from grader.intake.grids import split_grids
from grader.intake.tables import heading
from grader.observation import Place, Stack
from grader.refusal import Refusal

MAX_TABLE = 2**21
_SEPARATORS = ",;\t| "
_TOP_ROWS = 60
"""The header and the first row of numbers lie among so many."""
_MOST_LISTED = 8
_NUMBER = re.compile(NUMBER)
_WITH_COMMA = re.compile(r"-?(?:[0-9]+|[0-9]{1,3}(?:[.'’ ][0-9]{3})+),[0-9]+")
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}(?:[,'’ ][0-9]{3})+(?:\.[0-9]+)?")
# As accountants write a negative number.
_NEGATIVE = re.compile(r"\(([0-9].*)\)|([0-9].*)-")
# The cells are copied data, so each must hold by itself: nobody rounds them, and no larger one excuses an error.
_AS_COPIED = Tolerance(absolute=0, digits=ALL_DIGITS)

_Cells = list[list[str]]


@dataclass(frozen=True)
class _Row:
    """One row of a table. None stands for a cell that is no number."""

    key: float | None
    cells: tuple[float | None, ...]
    text: str
    """The row as it is written."""


def table(name: str, *, columns: Sequence[str], values: bool = True) -> Check:
    """Check that the file `name` has the rows of the reference's, matched by the first column, with credit for each.

    Without `values` only its form is checked, which gives nothing away.
    """
    if isinstance(columns, str) or len(columns) < 2:
        raise ValueError("columns lists the key column and at least one more")
    columns = tuple(columns)

    def judge(evidence: Evidence) -> Finding:
        data = evidence.submission.files[evidence.submission.locate(name)]
        if len(data) > MAX_TABLE:
            return Finding(None, f"`{name}` is larger than {MAX_TABLE // 2**20} MB, so a person will look at it.")
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
            return Finding(None, f"`{name}` is a workbook or a document, not CSV text.", advice="Export it as CSV.")
        try:
            rows = _read(data, name, columns)
        except Refusal as unreadable:
            return Finding(None, str(unreadable))
        if all(row.key is None for row in rows):
            first = f" Its first row is {quoted(rows[0].text)}." if rows else ""
            return Finding(0, f"`{name}` has no row of numbers.{first}", advice=f"Each row is `{','.join(columns)}`.")
        if values:
            reference = evidence.solution.files[evidence.solution.locate(name)]
            wanted = _read(reference, name, columns)
            finding = _compare(rows, wanted, columns)
            if finding.credit == 1:
                return finding
            return finding.but(stack=_first_to_differ(rows, wanted, evidence.submission.locate(name), data))
        if faulty := [row for row in rows if row.key is None or None in row.cells]:
            return Finding(0, f"The row {quoted(faulty[0].text)} is not {len(columns)} numbers.")
        return Finding(1)

    return Check(judge, files=(name,))


@functools.lru_cache(maxsize=16)
def _read(data: bytes, name: str, columns: tuple[str, ...]) -> list[_Row]:
    """Read the rows of a file, at the separator that leaves the most of them with enough numbers."""
    grids = split_grids(data, f"`{name}`", _SEPARATORS)
    grid = max(grids, key=lambda each: sum(_is_data(cells, columns) for cells in each.cells[:_TOP_ROWS]))
    if grid.fault:
        raise Refusal(f"`{name}`, {grid.fault}")
    body, positions = _body([cells for cells in grid.cells if any(cells)], columns)
    decimal_comma = any("," in cell and _has_decimal_comma(cell) for cells in body for cell in cells)
    rows = []
    for cells in body:
        texts = [cells[position] if position < len(cells) else "" for position in positions]
        key, *rest = (_number(text, decimal_comma) for text in texts)
        if key is not None or texts[0][:1].isdigit():  # A note, a total or a repeated header is no row of the table.
            rows.append(_Row(key, tuple(rest), grid.separator.join(cells)))
    return rows


def _body(grid: _Cells, columns: Sequence[str]) -> tuple[_Cells, list[int]]:
    """Return the rows below any header, and the position of each column in them."""
    wanted = [heading(column) or column for column in columns]
    for number, cells in enumerate(grid[:_TOP_ROWS]):
        headings = [heading(cell) or cell for cell in cells]
        if set(wanted) <= set(headings) and len(set(wanted)) == len(wanted):
            return grid[number + 1 :], [headings.index(column) for column in wanted]
    first = next((number for number, cells in enumerate(grid) if _is_data(cells, columns)), 0)
    return grid[first:], _by_position(grid[first:], len(columns))


def _is_data(cells: list[str], columns: Sequence[str]) -> bool:
    return sum(_number(cell) is not None for cell in cells) >= len(columns)


def _by_position(body: _Cells, count: int) -> list[int]:
    """Choose the columns under another header, or none: the first in use, after any that only numbers the rows."""
    used = [position for position in range(count + 8) if any(any(cells[position : position + 1]) for cells in body)]
    if len(used) > count:
        start = ["".join(cells[used[0] : used[0] + 1]) for cells in body[:2]]
        if start in (["0", "1"], ["1", "2"]):
            used = used[1:]
    return used[:count] if len(used) >= count else list(range(count))


def _has_decimal_comma(cell: str) -> bool:
    """Tell whether a cell's comma can only be a decimal one: that of 1,5 but not that of 1,234."""
    cell = _normalised(cell)
    return _WITH_COMMA.fullmatch(cell) is not None and not _GROUPED.fullmatch(cell)


def _normalised(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell[:1000]).strip("' ").replace("−", "-")
    negative = _NEGATIVE.fullmatch(cell)
    return f"-{negative[1] or negative[2]}" if negative else cell


def _number(cell: str, decimal_comma: bool = False) -> float | None:
    """Read a cell as a finite number. `decimal_comma` says that other cells of its file have one."""
    is_decimal = "," in cell and (decimal_comma or _has_decimal_comma(cell))
    cell = _normalised(cell)
    if is_decimal and _WITH_COMMA.fullmatch(cell):
        cell = re.sub(r"[^-0-9,]", "", cell).replace(",", ".")
    elif _GROUPED.fullmatch(cell):
        cell = re.sub(r"[^-0-9.]", "", cell)
    if not _NUMBER.fullmatch(cell):
        return None
    number = to_number(cell)
    return number if math.isfinite(number) else None


def _compare(rows: list[_Row], reference: list[_Row], columns: Sequence[str]) -> Finding:
    """Give credit for each right row. The message names the rows at fault, but gives no right value away."""
    expected = {row.key: row.cells for row in reference if row.key is not None}
    if not expected:
        raise ValueError("the reference's table has no rows")
    counts = Counter(row.key for row in rows)
    right = _right_keys(rows, expected)
    blank = {row.key for row in rows if None in row.cells} - right
    faults = {
        "wrong": [key for key in expected if counts[key] and key not in right and key not in blank],
        f"without a number for {' or '.join(columns[1:])}": [key for key in expected if key in blank],
        "missing": [key for key in expected if not counts[key]],
        "not asked for": [key for key in counts if key is not None and key not in expected],
        "there more than once": [key for key in expected if counts[key] > 1],
    }
    messages = [_listed(keys, columns[0], fault) for fault, keys in faults.items() if keys]
    if unread := [row.text for row in rows if row.key is None]:
        messages.append(f"In the row {quoted(unread[0])}, the {columns[0]} is not a number.")
    # A row with a mistyped key is both missing and not asked for, and is still one mistake.
    credit = len(right) / max(len(expected), len(rows))
    if credit == 1:
        return Finding(1, f"All {len(expected)} rows are right.")
    return Finding(credit, " ".join([*messages, f"{len(right)} of the {len(expected)} rows are right."]))


def _first_to_differ(rows: list[_Row], reference: list[_Row], path: str, data: bytes) -> Stack:
    """Return the line of the first row that is not right, if the file spells it plainly."""
    right = _right_keys(rows, {row.key: row.cells for row in reference if row.key is not None})
    wrong = next((row.text.encode(errors="replace") for row in rows if row.key not in right), None)
    lines = [line.strip() for line in data.splitlines()]
    return (Place(path, lines.index(wrong) + 1),) if wrong and wrong in lines else ()


def _right_keys(rows: list[_Row], expected: dict[float, tuple[float | None, ...]]) -> set[float | None]:
    """Return the keys of the rows whose cells are all the reference's. A cell without a number becomes NaN."""
    asked = [(row.key, row.cells, expected[row.key]) for row in rows if row.key is not None and row.key in expected]
    if not asked:
        return set()
    keys, own, wanted = zip(*asked, strict=True)
    right = numbers.judge(np.array(own, dtype=float), np.array(wanted, dtype=float), _AS_COPIED).right
    return {keys[index] for index in np.flatnonzero(right.all(axis=1))}


def _listed(keys: list[float], column: str, fault: str) -> str:
    names = ", ".join(f"{key:.12g}" for key in keys[:_MOST_LISTED])
    if len(keys) == 1:
        return f"The row for {column} {names} is {fault}."
    if len(keys) > _MOST_LISTED:
        names += f" and {len(keys) - _MOST_LISTED} more"
    return f"The rows for {column} {names} are {fault}."
