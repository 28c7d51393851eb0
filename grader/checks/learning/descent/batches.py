"""List the ways in which the arrays that a loop sees can form the rows X and the targets y of one step."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from grader.checks.notebooks.rows import Positions
from grader.compare.numbers import Array

from .scopes import Scope

_EDGES = (0, -1)


@dataclass(frozen=True)
class Pick:
    """Which rows of a table a step takes, by the names of the variables that say so."""

    kind: Literal["all", "positions", "start and end", "start and size", "end and size", "block and size"]
    first: str = ""
    second: str = ""
    order: str = ""
    """A vector of positions that is sliced in place of the table."""

    def rows(self, scope: Scope) -> slice | Positions | None:
        """Return what indexes the table, or None if the scope lacks a variable."""
        if self.kind == "all":
            return slice(None)
        if self.kind == "positions":
            return _positions(scope, self.first)
        if self.first not in scope.whole_numbers or self.second not in scope.numbers:
            return None
        first, second = scope.whole_numbers[self.first], int(scope.numbers[self.second])
        start, end = {
            "start and end": (first, second),
            "start and size": (first, first + second),
            "end and size": (first - second, first),
            "block and size": (first * second, (first + 1) * second),
        }[self.kind]
        if not 0 <= start < end < 2**31:
            return None
        if not self.order:
            return slice(start, end)
        order = _positions(scope, self.order)
        return None if order is None else order[start:end]


def _positions(scope: Scope, name: str) -> Positions | None:
    vector = scope.vector(name)
    if vector is None or not ((vector >= 0) & (vector < 2**31) & (vector == np.floor(vector))).all():
        return None
    return vector.astype(np.intp)


@dataclass(frozen=True)
class Layout:
    """How X is made of a table's columns."""

    is_transposed: bool
    target_column: int | None
    """The column that holds y, if the table has it."""
    ones: int | None
    """Where a column of ones is added: 0 or -1."""

    def upright(self, array: Array) -> Array:
        """Return the table with a row for each sample. A flat one is a single sample."""
        table = np.atleast_2d(array)
        return table.T if self.is_transposed else table

    def design(self, table: Array) -> Array:
        """Return X for the rows of an upright table."""
        if self.target_column is not None:
            table = np.delete(table, self.target_column, axis=1)
        if self.ones is None:
            return table
        return np.insert(table, 0 if self.ones == 0 else table.shape[1], 1.0, axis=1)


@dataclass(frozen=True)
class Batching:
    """One way to read a step's X and y from the loop's variables."""

    table: str
    target: str
    """Empty if y is a column of the table."""
    layout: Layout
    pick: Pick
    is_drawn_ahead: bool
    """The batch is there before its turn, and not left behind by it."""
    target_positions: str = ""
    """A vector that picks y from the target, where the table's rows were picked beforehand."""

    def read(self, before: Scope, after: Scope) -> tuple[Array, Array] | None:
        """Return X and y of the step between two snapshots, or None if the variables form none."""
        scope = before if self.is_drawn_ahead else after
        rows = self.pick.rows(scope)
        if rows is None or self.table not in scope.arrays:
            return None
        table = self.layout.upright(scope.arrays[self.table])
        column = self.layout.target_column
        y = scope.vector(self.target) if column is None else table[:, column]
        if y is not None and self.target_positions:
            positions = _positions(scope, self.target_positions)
            y = None if positions is None or positions.max() >= len(y) else y[positions]
        if y is None or len(y) != len(table) or (not isinstance(rows, slice) and rows.max(initial=0) >= len(y)):
            return None
        if not len(y[rows]):
            return None
        return self.layout.design(table[rows]), y[rows]


def batchings(before: Scope, after: Scope, width: int) -> Iterator[Batching]:
    """Yield each way to form an X with so many columns, and its y. Those that name the most come first."""
    for is_drawn_ahead in (False, True):
        sources = list(_sources(before if is_drawn_ahead else after, width))
        for pick in _picks(before, after):
            for table, target, layout in sources:
                yield Batching(table, target, layout, pick, is_drawn_ahead)
    yield from _with_picked_targets(after, width)


def _with_picked_targets(scope: Scope, width: int) -> Iterator[Batching]:
    """Yield the ways of code such as `X_fit.T @ (y[rows] - ...)`, which picks only its targets within the step."""
    vectors = _distinct(scope.vectors)
    for table, array in _distinct(scope.arrays).items():
        if array.ndim != 2 or array.shape[1] != width:
            continue
        for positions, target in itertools.permutations(vectors, 2):
            if len(vectors[positions]) == len(array) < len(vectors[target]):
                layout = Layout(is_transposed=False, target_column=None, ones=None)
                yield Batching(table, target, layout, Pick("all"), is_drawn_ahead=False, target_positions=positions)


def _sources(scope: Scope, width: int) -> Iterator[tuple[str, str, Layout]]:
    """Yield each table with each target that has as many rows, and the layout that gives X its width."""
    vectors = _distinct(scope.vectors)
    for name, array in _distinct(scope.arrays).items():
        for is_transposed in (False, True):
            rows, columns = Layout(is_transposed, None, None).upright(array).shape
            targets: list[tuple[str, int | None]] = [(each, None) for each in vectors if len(vectors[each]) == rows]
            if rows == 1:
                targets = [(each, None) for each in scope.numbers]
            else:
                targets += [("", column) for column in _EDGES]
            for target, column in targets:
                features = columns if column is None else columns - 1
                if features == width:
                    yield name, target, Layout(is_transposed, column, None)
                elif features == width - 1:
                    yield from ((name, target, Layout(is_transposed, column, ones)) for ones in _EDGES)


def _distinct(arrays: dict[str, Array]) -> dict[str, Array]:
    """Keep each array under its first name. A loop's own variables come before those of its helpers."""
    first_names: dict[tuple[int, int], str] = {}
    for name, array in arrays.items():
        first_names.setdefault((array.ctypes.data, array.size), name)
    return {name: arrays[name] for name in first_names.values()}


def _picks(before: Scope, after: Scope) -> Iterator[Pick]:
    orders = [name for name in _distinct(after.vectors) if _positions(after, name) is not None]
    for name in orders:
        if not np.array_equal(after.vectors[name], before.vectors.get(name, ())):
            yield Pick("positions", name)
    yield Pick("all")
    yield from (Pick("positions", name) for name in orders)
    moving = [name for name, number in after.whole_numbers.items() if before.numbers.get(name) != number]
    sizes = [name for name, number in after.numbers.items() if name not in moving and number >= 1]
    yield from (Pick("positions", name) for name in moving)
    for order, first in itertools.product(("", *orders), moving):
        yield from (Pick("start and end", first, end, order) for end in moving)
        for size in sizes:
            yield Pick("start and size", first, size, order)
            yield Pick("block and size", first, size, order)
            yield Pick("end and size", first, size, order)
