"""Tell whether an answer lists the distinct values of a column, in the order that `unique` happens to give them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from grader.intake.grids import split_grids
from grader.refusal import Refusal
from grader.sandbox.codec import Table

from .kinds import as_list, sort_key

_LARGEST_FILE = 2**23
_MOST_VALUES = 10_000

_Keys = list[Any]
"""The `sort_key` of each value."""


class InputColumns:
    """The columns of what an answer was computed from. They are read only if they decide."""

    def __init__(self, inputs: Callable[[], Iterable[Any]]) -> None:
        self._inputs = inputs

    def explain_order(self, seen: Any, expected: Any) -> bool:
        """Tell whether both list the same distinct values of a column, and the reference's order may be an accident.

        It may if that is the order in which the column first has them. An order that only some of the rows give could
        as well be a ranking, so then the student's must be sorted, as by `np.unique`.
        """
        are_vectors = (_is_vector(seen) or isinstance(seen, tuple)) and _is_vector(expected)
        if not (are_vectors and len(seen) == len(expected) <= _MOST_VALUES):
            return False
        own, wanted = _keys(seen), _keys(expected)
        ascending = sorted(wanted)
        if sorted(own) != ascending or wanted in (own, ascending) or len(set(wanted)) < len(wanted):
            return False
        is_descending = len(wanted) > 2 and wanted == ascending[::-1]
        # To take the repeats out of a plain list, and keep its order, is a common task.
        columns = [*self._of_tables, *self._lists] if isinstance(expected, np.ndarray) else self._of_tables
        for column in columns:
            distinct = list(dict.fromkeys(column))
            if len(distinct) == len(column):
                continue
            if distinct == wanted or (own == ascending and not is_descending and _occur_in_order(wanted, column)):
                return True
        return False

    @cached_property
    def _of_tables(self) -> list[_Keys]:
        columns: list[_Keys] = []
        for each in self._inputs():
            if isinstance(each, Table):
                columns += map(_keys, each.columns)
            elif isinstance(each, bytes):
                columns += _columns_of_file(each)
        return columns

    @cached_property
    def _lists(self) -> list[_Keys]:
        return [_keys(each) for each in self._inputs() if _is_vector(each)]


def _is_vector(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim == 1)


def _keys(vector: Any) -> _Keys:
    return [sort_key(value) for value in as_list(vector)]


def _occur_in_order(keys: _Keys, column: _Keys) -> bool:
    rest = iter(column)
    return all(key in rest for key in keys)


def _columns_of_file(data: bytes) -> Iterator[_Keys]:
    if len(data) > _LARGEST_FILE:
        return
    try:
        grids = split_grids(data, "data")
    except Refusal:  # It is no table.
        return
    for grid in grids:
        for column in range(max(map(len, grid.cells), default=0)):
            cells = [_value_of(row[column]) for row in grid.cells if column < len(row)]
            yield _keys(cells[1:])  # The first is its name.


def _value_of(cell: str) -> float | str:
    """Read a cell as pandas would: as a number if it is one, and as missing if it is empty."""
    try:
        return float(cell or "nan")
    except ValueError:
        return cell
