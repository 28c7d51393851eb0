"""Search a notebook by value, since its variables may have any names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from grader.compare.numbers import Tolerance, agree
from grader.compare.printed_values import NUMBER, Array, to_number
from grader.observation import Observation, Variable

RELATIVE = 1e-7
# A single number is looked for only in short arrays: among thousands, one would match by chance.
_SHORT, _LONG = 250, 20_000
_EXTRA_COLUMNS = 3

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Subset:
    rows: Rows
    """Positions in the table, in the student's order."""
    variable: Variable


class Search:
    """The values that a notebook held after any cell, also inside lists, dicts, frames and its own objects."""

    def __init__(self, seen: Observation, until: str = "") -> None:
        """With `until`, only what it held by the end of that section."""
        last = max((cell.number for cell in seen.cells_in(until)), default=None)
        if last is not None:
            seen = msgspec.structs.replace(seen, variables=tuple(each for each in seen.variables if each.cell <= last))
        self.seen = seen
        self._sorted: dict[int, Array] = {}
        self._texts: dict[tuple[str, ...], Array] = {}

    def holds(self, numbers: ArrayLike) -> bool:
        """Whether each of the numbers is stored somewhere."""
        wanted = np.ravel(np.asarray(numbers, dtype=float))
        pool = self._pool(_SHORT if wanted.size < 3 else _LONG)
        return bool(pool.size and (np.abs(pool[_nearest(pool, wanted)] - wanted) <= RELATIVE * np.abs(wanted)).all())

    def shows(self, number: float, *sections: str, digits: int = 3) -> bool:
        """Whether these sections print or write it, perhaps rounded; or any cell, if none is named or has a heading."""
        found = self._written(tuple(id for id in sections if id in self.seen.prose))
        near = found[np.abs(found - number) <= 0.06 * abs(number)][:200]
        within = Tolerance(RELATIVE, 0, digits)
        return any(agree(np.array(each), np.array(float(number)), within).all() for each in near)

    def has_roughly(self, numbers: Array) -> bool:
        """Whether each of many numbers is stored, printed or plotted, to four decimals. One would match by chance."""
        pool = self._anywhere
        return bool(
            pool.size and (np.abs(pool[_nearest(pool, numbers)] - numbers) <= 6e-5 + 1e-5 * np.abs(numbers)).all()
        )

    @cached_property
    def _anywhere(self) -> Array:
        lines = [series.y for figure in self.seen.figures for axes in figure.axes for series in axes.series]
        plotted = [np.array(line, dtype=float) for line in lines if len(line) <= _SHORT]
        pool = np.concatenate([self._pool(_SHORT), self._written(()), *plotted])
        return np.unique(pool[np.isfinite(pool)])

    def _written(self, sections: tuple[str, ...]) -> Array:
        if sections not in self._texts:
            cells = self.seen.cells_in(*sections) if sections else self.seen.cells
            numbers = {cell.number for cell in cells}
            texts = [cell.output for cell in cells] + [
                self.seen.prose.get(id, "") for id in sections or self.seen.prose
            ]
            for axes in (axes for figure in self.seen.figures if figure.cell in numbers for axes in figure.axes):
                texts += [axes.title, *axes.texts, *(series.label for series in axes.series)]
            self._texts[sections] = np.array([to_number(token) for token in re.findall(NUMBER, " ".join(texts))])
        return self._texts[sections]

    def tables_with(self, columns: Array) -> list[Variable]:
        """The tables that have all these columns, in any order of rows and columns, and at most a few more."""
        rows, width = columns.shape
        tables = [t for t in self._tables if len(t.array) == rows and 0 <= t.array.shape[1] - width <= _EXTRA_COLUMNS]
        for column in columns.T:
            if not tables:
                break
            wanted = np.sort(column)[:, None]
            tables = [table for table in tables if _close(self._columns(table), wanted).all(axis=0).any()]
        return tables

    def subsets_of(self, features: Array, target: Array, missing: float = np.nan) -> Iterator[Subset]:
        """The tables that hold some of these rows, in the order in which the notebook made them.

        The target may be a column beside the features or a vector of its own. NaN counts as `missing`.
        """
        width = features.shape[1]
        by_features, by_rows = _Rows(features), _Rows(np.column_stack([target, features]))
        for table in self._tables:
            count, extra = len(table.array), table.array.shape[1] - width
            if not (0 <= extra <= _EXTRA_COLUMNS and len(features) // 20 < count < len(features)):
                continue
            array = np.nan_to_num(table.array, nan=missing)
            whole = (by_rows.find(array[:, start : start + width + 1]) for start in range(extra))
            rows = next((each for each in whole if each is not None), None)
            for own in (array[:, start : start + width] for start in range(extra + 1)):
                if rows is None and (rows := by_features.find(own)) is not None:
                    # Rows that are equal but for their targets cannot be told apart without them.
                    vectors = [each.array.ravel() for each in self.seen.variables if each.array.size == count]
                    beside = (np.column_stack([np.nan_to_num(each, nan=missing), own]) for each in vectors)
                    rows = next((found for each in beside if (found := by_rows.find(each)) is not None), rows)
            if rows is not None:
                yield Subset(rows, table)

    def positions_in(self, count: int) -> Iterator[Subset]:
        """Vectors that could pick rows of a table of this length: distinct positions, or a mask."""
        for variable in self.seen.variables:
            vector = variable.array.squeeze()
            if vector.ndim != 1 or not count // 20 < len(vector) <= count or not np.isfinite(vector).all():
                continue
            if len(vector) == count and set(np.unique(vector)) == {0, 1}:
                yield Subset(np.flatnonzero(vector), variable)
            elif vector.min() >= 0 and vector.max() < count and len(np.unique(vector // 1)) == len(vector):
                yield Subset(vector.astype(np.intp), variable)

    @cached_property
    def _tables(self) -> list[Variable]:
        """With a row for each sample, also where the student keeps a column for each."""
        tables = (variable for variable in self.seen.variables if variable.array.ndim == 2)
        return [
            msgspec.structs.replace(each, array=each.array.T)
            if len(each.array) <= _SHORT < each.array.shape[1]
            else each
            for each in tables
        ]

    def _columns(self, table: Variable) -> Array:
        if id(table) not in self._sorted:
            self._sorted[id(table)] = np.sort(table.array, axis=0)
        return self._sorted[id(table)]

    def _pool(self, largest: int) -> Array:
        if -largest not in self._sorted:
            arrays = [variable.array.ravel() for variable in self.seen.variables if variable.array.size <= largest]
            pool = np.concatenate([[], *arrays])
            self._sorted[-largest] = np.unique(pool[np.isfinite(pool)])
        return self._sorted[-largest]


def _close(seen: Array, wanted: Array) -> NDArray[np.bool_]:
    with np.errstate(all="ignore"):
        return np.asarray(np.abs(seen - wanted) <= RELATIVE * (np.abs(wanted) + np.abs(wanted).mean()))


def _nearest(pool: Array, wanted: Array) -> Rows:
    above = np.clip(np.searchsorted(pool, wanted), 0, len(pool) - 1)
    below = np.maximum(above - 1, 0)
    return np.where(np.abs(pool[below] - wanted) <= np.abs(pool[above] - wanted), below, above)


class _Rows:
    """Finds rows as they are, or else with their columns in any order, which can confuse two of them."""

    def __init__(self, table: Array) -> None:
        self._exact, self._any_order = _RowIndex(table), _RowIndex(np.sort(table))

    def find(self, rows: Array) -> Rows | None:
        found = self._exact.find(rows)
        return self._any_order.find(np.sort(rows)) if found is None else found


class _RowIndex:
    """Finds rows by a weighted sum of their entries, which allows for rounding as a hash would not."""

    def __init__(self, table: Array) -> None:
        self._table = table
        self._weights = np.random.default_rng(0).uniform(1, 2, table.shape[1]) / (np.abs(table).mean(axis=0) + 1e-300)
        keys = self._keys(table)
        self._order = np.argsort(keys, kind="stable")
        self._distinct, self._first, self._count = np.unique(keys[self._order], return_index=True, return_counts=True)

    def _keys(self, rows: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray((np.ascontiguousarray(rows) * self._weights).sum(axis=1))

    def find(self, rows: Array) -> Rows | None:
        """Their positions, if all are in the table. Copies of one row get different positions while there are any."""
        if len(rows) > 8 and self.find(rows[:8]) is None:
            return None
        groups = _nearest(self._distinct, self._keys(rows))
        if not np.allclose(self._table[self._order[self._first[groups]]], rows, RELATIVE, RELATIVE):
            return None
        order = np.argsort(groups, kind="stable")
        copy = np.empty_like(order)
        copy[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        return np.asarray(self._order[self._first[groups] + copy % self._count[groups]], dtype=np.intp)


def overlap(table: Array, *subsets: Sequence[int] | Rows) -> int:
    """How many rows the subsets use more often than the table has them."""
    _, group, count = np.unique(_RowIndex(table)._keys(table), return_inverse=True, return_counts=True)
    used = np.bincount(group[np.concatenate(subsets)], minlength=len(count))
    return int(np.maximum(used - count, 0).sum())
