"""Check a table of numbers that the student hands in as a CSV file."""

import csv
import functools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import webencodings

from grader.checks.check import Check, Evidence
from grader.compare.printed_values import NUMBER, to_number
from grader.finding import Finding, quoted

MAX_TABLE = 2**21
_NUMBER = re.compile(NUMBER)
_DECIMAL_COMMA = re.compile(r"-?[0-9]+,[0-9]{1,2}")
_GROUPED = re.compile(r"[0-9]{1,3}(?:[,'’ ][0-9]{3})+(?:\.[0-9]+)?")

# A key, the other cells (None where one is no number), and the row as the student wrote it.
_Row = tuple[float | None, tuple[float | None, ...], str]


def table(name: str, *, columns: Sequence[str], values: bool = True) -> Check:
    """The file `name` holds the rows of the reference's, matched by the first column, with credit for each row.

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
            return Finding(None, f"`{name}` is a workbook or a document, not CSV text.", "Export it as CSV.")
        rows = _read(data, columns)
        if not any(key is not None for key, _, _ in rows):
            found = f" Its first row is {quoted(rows[0][2])}." if rows else ""
            return Finding(0, f"`{name}` has no row of numbers.{found}", f"Each row is `{','.join(columns)}`.")
        if values:
            return _compare(rows, _read(evidence.solution.files[evidence.solution.locate(name)], columns), columns)
        if faulty := [text for key, cells, text in rows if key is None or None in cells]:
            return Finding(0, f"The row {quoted(faulty[0])} is not {len(columns)} numbers.")
        return Finding(1)

    return Check(judge, files=(name,))


@functools.lru_cache(maxsize=16)
def _read(data: bytes, columns: tuple[str, ...]) -> list[_Row]:
    lines = [line[:1000] for line in webencodings.decode(data, "utf-8")[0].splitlines() if line.strip()]
    # The separator is the one that leaves the most rows with enough numbers.
    separator = max(",;\t| ", key=lambda each: sum(_is_data(cells, columns) for cells in _split(lines[:60], each)))
    grid = [cells for cells in _split(lines, separator) if any(cells)]
    wanted = [column.lower() for column in columns]
    header = next((n for n, cells in enumerate(grid[:60]) if set(wanted) <= {cell.lower() for cell in cells}), None)
    if header is not None:
        positions = [[cell.lower() for cell in grid[header]].index(column) for column in wanted]
        body = grid[header + 1 :]
    else:
        body = grid[next((n for n, cells in enumerate(grid) if _is_data(cells, columns)), 0) :]
        positions = _by_position(body, len(columns))
    rows = []
    for cells in body:
        key, *rest = (_number(cells[position]) if position < len(cells) else None for position in positions)
        # A note, a total or a repeated header is no row of the table.
        if key is not None or (positions[0] < len(cells) and cells[positions[0]][:1].isdigit()):
            rows.append((key, tuple(rest), separator.join(cells)))
    return rows


def _split(lines: list[str], separator: str) -> list[list[str]]:
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    return [[cell.strip(" \t\xa0'\ufeff\u200b\x1a") for cell in cells] for cells in rows]


def _is_data(cells: list[str], columns: Sequence[str]) -> bool:
    return sum(_number(cell) is not None for cell in cells) >= len(columns)


def _by_position(body: list[list[str]], count: int) -> list[int]:
    """Under another header, or none: the first columns in use, after any that only numbers the rows."""
    used = [position for position in range(count + 8) if any(any(cells[position : position + 1]) for cells in body)]
    if len(used) > count and [cells[used[0] : used[0] + 1] for cells in body[:2]] in ([["0"], ["1"]], [["1"], ["2"]]):
        used = used[1:]
    return used[:count] if len(used) >= count else list(range(count))


def _number(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell)
    if _DECIMAL_COMMA.fullmatch(cell):
        cell = cell.replace(",", ".")
    elif _GROUPED.fullmatch(cell):
        cell = re.sub(r"[^0-9.]", "", cell)
    return number if _NUMBER.fullmatch(cell) and math.isfinite(number := to_number(cell)) else None


def _compare(rows: list[_Row], reference: list[_Row], columns: Sequence[str]) -> Finding:
    """It names the rows at fault, but not their right values: those are the answer."""
    expected = {key: cells for key, cells, _ in reference if key is not None}
    if not expected:
        raise ValueError("the reference's table has no rows")
    counts = Counter(key for key, _, _ in rows)
    right = {key for key, cells, _ in rows if key in expected and _same(cells, expected[key])}
    blank = {key for key, cells, _ in rows if None in cells} - right
    kinds = {
        "wrong": [key for key in expected if counts[key] and key not in right and key not in blank],
        f"without a number for {' or '.join(columns[1:])}": [key for key in expected if key in blank],
        "missing": [key for key in expected if not counts[key]],
        "not asked for": [key for key in counts if key is not None and key not in expected],
        "there more than once": [key for key in expected if counts[key] > 1],
    }
    messages = [_listed(keys, columns[0], kind) for kind, keys in kinds.items() if keys]
    if unread := [text for key, _, text in rows if key is None]:
        messages.append(f"In the row {quoted(unread[0])}, the {columns[0]} is not a number.")
    # A row with a mistyped key is both missing and not asked for, and is still one mistake.
    credit = len(right) / max(len(expected), len(rows))
    if credit == 1:
        return Finding(1, f"All {len(expected)} rows are right.")
    return Finding(credit, " ".join([*messages, f"{len(right)} of the {len(expected)} rows are right."]))


def _same(cells: tuple[float | None, ...], expected: tuple[float | None, ...]) -> bool:
    pairs = zip(cells, expected, strict=True)
    return all(own == wanted or (own and wanted and math.isclose(own, wanted, rel_tol=1e-6)) for own, wanted in pairs)


def _listed(keys: list[float], column: str, kind: str) -> str:
    names = ", ".join(f"{key:.12g}" for key in keys[:8]) + (f" and {len(keys) - 8} more" if len(keys) > 8 else "")
    return (
        f"The row for {column} {names} is {kind}." if len(keys) == 1 else f"The rows for {column} {names} are {kind}."
    )
