"""Find where the rows of a student's table stand in the rubric's, whichever of its columns they took."""

import numpy as np
from numpy.typing import NDArray

from grader.checks.notebooks.rows import Positions, RowFinder, nearest
from grader.compare.numbers import Array

# Such as the target and an old index.
_EXTRA_COLUMNS = 3
_SAMPLE = 40
_CLOSE = 1e-7
# The search for a scaling grows with the square of the rows.
_MOST_ROWS_IF_SCALED = 500
_FEWEST_ROWS_IF_SCALED = 8


def rows_in(own: Array, table: Array) -> Positions | None:
    """Return the position of each row. In a small table with distinct values, the columns may be scaled too."""
    if not np.isfinite(own).all():
        return None
    own = own[:, np.ptp(own, axis=0) > 0]
    if not own.shape[1]:
        return None
    rows = _unscaled_rows(own, table)
    if rows is None and len(own) >= _FEWEST_ROWS_IF_SCALED and len(table) <= _MOST_ROWS_IF_SCALED:
        found = (_scaled_rows(own[:, 0], column) for column in table.T)
        return next((each for each in found if each is not None), None)
    return rows


def _unscaled_rows(own: Array, table: Array) -> Positions | None:
    sorted_columns = np.sort(table, axis=0).T
    pairs = {}
    for position, column in enumerate(own[:_SAMPLE].T):
        for match, values in enumerate(sorted_columns):
            if _are_among(column, values).all():
                pairs[position] = match
                break
    if not pairs or len(pairs) < own.shape[1] - _EXTRA_COLUMNS:
        return None
    return RowFinder(table[:, list(pairs.values())]).find(own[:, list(pairs)])


def _are_among(wanted: Array, values: Array) -> NDArray[np.bool_]:
    """Tell for each number whether it is one of the sorted values."""
    return np.asarray(np.abs(values[nearest(values, wanted)] - wanted) <= _CLOSE * (values[-1] - values[0]))


def _scaled_rows(own: Array, column: Array) -> Positions | None:
    """Try each two values of the column as those that became the least and the greatest of the student's."""
    order = np.argsort(column)
    values = column[order]
    shares = (own - own.min()) / np.ptp(own)
    distinct = np.unique(shares)
    if len(distinct) < _FEWEST_ROWS_IF_SCALED:
        return None
    least, greatest = (values[each] for each in np.triu_indices(len(values), len(distinct) - 1))
    for share in distinct[1:-1]:
        fits = _are_among(least + share * (greatest - least), values) & (least < greatest)
        least, greatest = least[fits], greatest[fits]
        if len(least) <= 1:
            break
    if len(least) != 1:
        return None
    unscaled = least + shares * (greatest - least)
    return order[nearest(values, unscaled)] if _are_among(unscaled, values).all() else None


def columns_from(own: Array, table: Array) -> Array | None:
    """Return the matrix that turns rows of the table into the student's rows, if those settle it."""
    rows = rows_in(own, table)
    if rows is None:
        return None
    matrix, _, rank, _ = np.linalg.lstsq(table[rows], own, rcond=None)
    is_exact = np.abs(table[rows] @ matrix - own).max() <= _CLOSE * np.abs(own).max()
    return np.asarray(matrix, float) if is_exact and rank == np.linalg.matrix_rank(table) else None
