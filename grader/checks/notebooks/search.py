"""Search a notebook by value, since its variables may have any names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from grader.compare.number_tokens import NUMBER, to_number
from grader.compare.numbers import Array, Context, agree
from grader.compare.tolerance import ALL_DIGITS, Tolerance
from grader.observation import Observation, Variable

from .rows import Positions, RowFinder, nearest

# Among a notebook's thousands of numbers a looser match would be luck, so this is tighter than a check's default.
_RELATIVE = 1e-7
_STORED = Tolerance(relative=_RELATIVE, absolute=0, digits=ALL_DIGITS)
_ROUGHLY = Tolerance(relative=1e-5, absolute=0, digits=ALL_DIGITS)
_FOUR_DECIMALS = Context(slack=6e-5)

# One or two numbers are looked for only in short arrays: in a long one, something would match by chance.
_SHORT, _LONG = 250, 20_000
_FEW_NUMBERS = 2
# Such as ones, the target and an old index.
_EXTRA_COLUMNS = 3
# A subset has more than this part of a table's rows.
_SMALLEST_PART = 20
# A written number is tried as a rounding only if it is this near, and only so many are tried.
_NEAR, _MOST_TRIED = 0.06, 200


@dataclass(frozen=True)
class Subset:
    """Some rows of the rubric's table, as the student picked them."""

    rows: Positions
    """Their positions in the table, in the student's order."""
    variable: Variable
    """What holds them."""


class Search:
    """The values that a notebook held after any cell, also inside lists, dicts, frames and its own objects."""

    def __init__(self, seen: Observation, until: str = "") -> None:
        """With `until`, search only what the notebook held by the end of that section."""
        if cells := seen.cells_in(until):
            last = max(cell.number for cell in cells)
            seen = msgspec.structs.replace(seen, variables=tuple(each for each in seen.variables if each.cell <= last))
        self.seen = seen
        self._pools: dict[int, Array] = {}
        self._sorted_tables: dict[int, Array] = {}
        self._written: dict[tuple[str, ...], Array] = {}

    def holds(self, numbers: ArrayLike) -> bool:
        """Tell whether each of the numbers is stored somewhere."""
        wanted = np.ravel(np.asarray(numbers, dtype=float))
        pool = self._stored_in_arrays_up_to(_SHORT if wanted.size <= _FEW_NUMBERS else _LONG)
        return bool(pool.size and agree(pool[nearest(pool, wanted)], wanted, _STORED).all())

    def shows(self, number: float, *sections: str, digits: int = 3) -> bool:
        """Tell whether these sections print or write the number, perhaps rounded to `digits` significant digits.

        If none is named, or none has a heading, any cell counts.
        """
        written = self._written_in(tuple(section for section in sections if section in self.seen.prose))
        near = written[np.abs(written - number) <= _NEAR * abs(number)][:_MOST_TRIED]
        tolerance = Tolerance(relative=_RELATIVE, absolute=0, digits=digits)
        return any(agree(each, float(number), tolerance).all() for each in near)

    def has_roughly(self, numbers: Array) -> bool:
        """Tell whether each of many numbers is stored, printed or plotted, to four decimals.

        A single one would match by chance.
        """
        pool = self._anywhere
        return bool(pool.size and agree(pool[nearest(pool, numbers)], numbers, _ROUGHLY, _FOUR_DECIMALS).all())

    def tables_with(self, columns: Array) -> list[Variable]:
        """Return the tables that have all these columns, in any order of rows and columns, and at most a few more."""
        rows, width = columns.shape
        tables = [
            table
            for table in self._tables
            if len(table.array) == rows and width <= table.array.shape[1] <= width + _EXTRA_COLUMNS
        ]
        for column in columns.T:
            if not tables:
                break
            wanted = np.sort(column)
            tables = [table for table in tables if _has_column(self._sorted_columns(table), wanted)]
        return tables

    def subsets_of(self, features: Array, target: Array, missing: float = np.nan) -> Iterator[Subset]:
        """Yield the tables that hold some of these rows, in the order in which the notebook made them.

        The target may be a column beside the features or a vector of its own. NaN counts as `missing`.
        """
        width = features.shape[1]
        by_features = RowFinder(features)
        by_whole_rows = RowFinder(np.column_stack([target, features]))
        for table in self._tables:
            has_the_width = width <= table.array.shape[1] <= width + _EXTRA_COLUMNS
            if not has_the_width or not len(features) // _SMALLEST_PART < len(table.array) < len(features):
                continue
            array = np.nan_to_num(table.array, nan=missing)
            rows = _first_found(by_whole_rows, _adjacent_columns(array, width + 1))
            if rows is None:
                rows = self._find_without_target(array, width, by_features, by_whole_rows, missing)
            if rows is not None:
                yield Subset(rows, table)

    def positions_in(self, count: int) -> Iterator[Subset]:
        """Yield the vectors that could pick rows of a table of this length: distinct positions, or a mask."""
        for variable in self.seen.variables:
            vector = variable.array.squeeze()
            if vector.ndim != 1 or not count // _SMALLEST_PART < len(vector) <= count or not np.isfinite(vector).all():
                continue
            if len(vector) == count and set(np.unique(vector)) == {0, 1}:
                yield Subset(np.flatnonzero(vector), variable)
            elif vector.min() >= 0 and vector.max() < count and len(np.unique(np.floor(vector))) == len(vector):
                yield Subset(vector.astype(np.intp), variable)

    def _find_without_target(
        self, array: Array, width: int, by_features: RowFinder, by_whole_rows: RowFinder, missing: float
    ) -> Positions | None:
        """Find the features among an array's columns, with their targets if another column or a vector holds them."""
        for table in _adjacent_columns(array, width):
            rows = by_features.find(table)
            if rows is None:
                continue
            # Rows that are equal but for their targets cannot be told apart without them.
            stored = [each.array.ravel() for each in self.seen.variables if each.array.size == len(table)]
            vectors = [*stored, array[:, 0], array[:, -1]]
            with_targets = (np.column_stack([np.nan_to_num(vector, nan=missing), table]) for vector in vectors)
            exact_rows = _first_found(by_whole_rows, with_targets)
            return rows if exact_rows is None else exact_rows
        return None

    @cached_property
    def _tables(self) -> list[Variable]:
        """The stored tables with a row for each sample, also where the student keeps a column for each."""
        tables = []
        for variable in self.seen.variables:
            if variable.array.ndim != 2:
                continue
            rows, columns = variable.array.shape
            if rows <= _SHORT < columns:
                tables.append(msgspec.structs.replace(variable, array=variable.array.T))
            else:
                tables.append(variable)
        return tables

    @cached_property
    def _anywhere(self) -> Array:
        """The numbers in short arrays, in any text and in short plotted series, sorted."""
        series = [each for figure in self.seen.figures for axes in figure.axes for each in axes.series]
        plotted = [np.array(each.y, dtype=float) for each in series if len(each.y) <= _SHORT]
        return _as_pool([self._stored_in_arrays_up_to(_SHORT), self._written_in(()), *plotted])

    def _stored_in_arrays_up_to(self, size: int) -> Array:
        if size not in self._pools:
            arrays = [variable.array.ravel() for variable in self.seen.variables if variable.array.size <= size]
            self._pools[size] = _as_pool(arrays)
        return self._pools[size]

    def _sorted_columns(self, table: Variable) -> Array:
        if id(table) not in self._sorted_tables:
            self._sorted_tables[id(table)] = np.sort(table.array, axis=0)
        return self._sorted_tables[id(table)]

    def _written_in(self, sections: tuple[str, ...]) -> Array:
        if sections not in self._written:
            text = " ".join(_texts_in(self.seen, sections))
            self._written[sections] = np.array([to_number(token) for token in re.findall(NUMBER, text)])
        return self._written[sections]


def _texts_in(seen: Observation, sections: Sequence[str]) -> list[str]:
    """List the output, the prose and the figures' text of these sections, or with none of the whole notebook."""
    cells = seen.cells_in(*sections) if sections else seen.cells
    texts = [cell.output for cell in cells]
    texts += [seen.prose[section] for section in sections or seen.prose]
    cell_numbers = {cell.number for cell in cells}
    for figure in seen.figures:
        if figure.cell in cell_numbers:
            for axes in figure.axes:
                texts += [axes.title, *axes.texts, *(series.label for series in axes.series)]
    return texts


def _as_pool(arrays: list[Array]) -> Array:
    """Return the distinct, finite numbers of the arrays, sorted."""
    numbers = np.concatenate([np.empty(0), *arrays])
    return np.unique(numbers[np.isfinite(numbers)])


def _has_column(table: Array, wanted: Array) -> bool:
    """Tell whether a table whose columns are sorted has this sorted column."""
    if not np.isfinite(wanted).all():
        return False
    # An entry near 0 carries the rounding error of the larger ones that it was computed from.
    context = Context(slack=_RELATIVE * float(np.abs(wanted).mean()))
    # A few rows rule out nearly every column, at a small part of the cost.
    few = slice(None, None, len(wanted) // 8 + 1)
    likely = agree(table[few], wanted[few, None], _STORED, context).all(axis=0)
    return any(agree(column, wanted, _STORED, context).all() for column in table.T[likely])


def _adjacent_columns(table: Array, width: int) -> Iterator[Array]:
    for start in range(table.shape[1] - width + 1):
        yield table[:, start : start + width]


def _first_found(finder: RowFinder, tables: Iterator[Array]) -> Positions | None:
    for table in tables:
        rows = finder.find(table)
        if rows is not None:
            return rows
    return None
