"""Find where the rows of a student's table stand in the rubric's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from grader.compare.numbers import Array, agree
from grader.compare.tolerance import ALL_DIGITS, Tolerance

Positions = NDArray[np.intp]

_SAME_ENTRY = Tolerance(relative=1e-7, absolute=1e-7, digits=ALL_DIGITS)
# Most tables are not the one that is looked for, which their first few rows show.
_FIRST_FEW = 8


def nearest(pool: Array, wanted: Array) -> Positions:
    """Return, for each wanted number, the position of the nearest one in a sorted pool."""
    above = np.clip(np.searchsorted(pool, wanted), 0, len(pool) - 1)
    below = np.maximum(above - 1, 0)
    return np.where(np.abs(pool[below] - wanted) <= np.abs(pool[above] - wanted), below, above)


def overlap(table: Array, *subsets: Sequence[int] | Positions) -> int:
    """Count how many rows the subsets use more often than the table has them."""
    keys = _keys(table, _weights(table))
    _, group_of_row, copies = np.unique(keys, return_inverse=True, return_counts=True)
    used = np.bincount(group_of_row[np.concatenate(subsets)], minlength=len(copies))
    return int(np.maximum(used - copies, 0).sum())


class RowFinder:
    """Finds rows in a table: as they are, or else with their columns in any order, which can confuse two of them."""

    def __init__(self, table: Array) -> None:
        self._as_they_are = _RowIndex(table)
        self._in_any_order = _RowIndex(np.sort(table))

    def find(self, rows: Array) -> Positions | None:
        """Return the positions of the rows, if all of them are in the table."""
        found = self._as_they_are.find(rows)
        if found is None:
            return self._in_any_order.find(np.sort(rows))
        return found


class _RowIndex:
    """Finds rows by a weighted sum of their entries, which allows for rounding as a hash would not.

    Equal rows form a group. `_order` lists the table's rows group by group.
    """

    def __init__(self, table: Array) -> None:
        self._table = table
        self._weights = _weights(table)
        keys = _keys(table, self._weights)
        self._order = np.argsort(keys, kind="stable")
        self._group_keys, self._group_starts, self._group_sizes = np.unique(
            keys[self._order], return_index=True, return_counts=True
        )

    def find(self, rows: Array) -> Positions | None:
        """Return their positions, if all are in the table. Copies of one row get different ones while there are any."""
        if len(rows) > _FIRST_FEW and self.find(rows[:_FIRST_FEW]) is None:
            return None
        groups = nearest(self._group_keys, _keys(rows, self._weights))
        starts = self._group_starts[groups]
        if not agree(rows, self._table[self._order[starts]], _SAME_ENTRY).all():
            return None
        return np.asarray(self._order[starts + _copies_before(groups) % self._group_sizes[groups]], dtype=np.intp)


def _weights(table: Array) -> Array:
    """Choose a weight for each column, so that all count about equally and no two rows have one sum by design."""
    return np.asarray(np.random.default_rng(0).uniform(1, 2, table.shape[1]) / (np.abs(table).mean(axis=0) + 1e-300))


def _keys(rows: Array, weights: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray((np.ascontiguousarray(rows) * weights).sum(axis=1))


def _copies_before(groups: Positions) -> Positions:
    """Count, for each entry, the equal entries that come before it."""
    order = np.argsort(groups, kind="stable")
    counts = np.empty_like(order)
    counts[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return counts
