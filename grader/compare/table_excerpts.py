"""Cut a table down to what a page shows of it: the part around the first difference, with the differences marked."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.finding import MarkedTable
from grader.sandbox.codec import Table

from .formatting import brief, counted
from .kinds import as_list

_ROWS, _COLUMNS = 10, 6
_LONGEST_CELL = 40
_GAP = "…"


@dataclass(frozen=True)
class Marks:
    """The parts of a table that differ, by position."""

    cells: Collection[tuple[int, int]] = ()
    rows: Collection[int] = ()
    """Rows that are wrong as a whole."""
    labels: Collection[int] = ()
    """Rows of which only the label is wrong."""
    columns: Collection[int] = ()

    @property
    def in_rows(self) -> set[int]:
        """The rows in which anything is marked."""
        return {*self.rows, *self.labels, *(row for row, _ in self.cells)}


def excerpt(table: Table, marks: Marks, other: Marks, labelled: bool) -> MarkedTable:
    """Return the table as a page shows it. Unless it is `labelled`, its rows are counted from 1, as messages do.

    If none of its rows is marked, it shows those that are marked in the `other` table, which stands beside it.
    """
    cells = set(marks.cells)
    rows = _chosen(table.length, marks.in_rows or other.in_rows, _ROWS)
    columns = _chosen(len(table.columns), {*marks.columns, *(column for _, column in cells)}, _COLUMNS)
    names = ["" if table.name is None else table.name] if table.names is None else table.names
    corner = ", ".join(_spell(name) for name in table.label_names if name is not None) if labelled else ""
    grid = [(corner, *(_GAP if column is None else _spell(names[column]) for column in columns))]
    marked = [(0, across) for across, column in enumerate(columns, 1) if column in marks.columns]
    for down, row in enumerate(rows, 1):
        if row is None:
            grid.append((_GAP, *("" for _ in columns)))
            continue
        grid.append((_label(table, row, labelled), *(_cell(table, row, column) for column in columns)))
        if row in marks.labels or row in marks.rows:
            marked.append((down, 0))
        for across, column in enumerate(columns, 1):
            if column is not None and (row in marks.rows or (row, column) in cells):
                marked.append((down, across))
    is_cut = None in rows or None in columns
    size = f"{counted(table.length, 'row')}, {counted(len(table.columns), 'column')}" if is_cut else ""
    return MarkedTable(cells=tuple(grid), marked=tuple(marked), size=size)


def _chosen(count: int, marked: set[int], most: int) -> list[int | None]:
    """Choose the positions to show: marked ones, their neighbours, then the first. None stands for those left out."""
    first = sorted(marked)[: most - 2]
    neighbours = [position + step for position in first for step in (-1, 1)]
    wished = dict.fromkeys(each for each in (*first, 0, *neighbours, *range(most)) if 0 <= each < count)
    shown: list[int | None] = []
    previous = -1
    for position in sorted(list(wished)[:most]):
        if position > previous + 1:
            shown.append(None)
        shown.append(previous := position)
    return [*shown, None] if previous < count - 1 else shown


def _label(table: Table, row: int, labelled: bool) -> str:
    if not labelled:
        return str(row + 1)
    label = row if table.labels is None else table.labels[row]
    return ", ".join(map(_spell, label[:8])) if isinstance(label, tuple) else _spell(label)


def _cell(table: Table, row: int, column: int | None) -> str:
    return _GAP if column is None else _spell(as_list(table.columns[column][row : row + 1])[0])


def _spell(value: Any) -> str:
    """Text goes without quotes, unless they show something: a space at its end, say, or that it is no number."""
    if isinstance(value, float) and np.isfinite(value):
        return f"{value:.1f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.8g}"
    text = brief(value, _LONGEST_CELL)
    if isinstance(value, str) and value == value.strip() and text[1:-1] == value and not value[:1].isdigit():
        return value
    return text


def as_text(table: MarkedTable) -> str:
    """Write an excerpt as aligned lines, for where no page can be shown. An asterisk follows each marked cell."""
    marked = set(table.marked)
    lines = [
        [f"{cell}*" if (down, across) in marked else f"{cell} " for across, cell in enumerate(row)]
        for down, row in enumerate(table.cells)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(" ".join(map(str.rjust, line, widths)).rstrip() for line in lines)
