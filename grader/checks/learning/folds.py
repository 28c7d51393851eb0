"""Recover which rows a student's cross-validation holds out, whatever generator chose them.

With a target that is 0 but for a 1 in row i, a linear model that is trained without row i predicts 0 everywhere. The
fold that tests row i then has a mean squared error of exactly 1 / its size, and no other fold has such a round number.
"""

from collections.abc import Callable

import numpy as np

from grader.compare.numbers import Array, agree
from grader.compare.tolerance import ALL_DIGITS, Tolerance

# From a fold's size, its error on the probe of one of its rows, as a mean of squares, as their sum, and as a root.
_TELLING_ERRORS: list[Callable[[int], float]] = [lambda size: 1 / size, lambda size: 1.0, lambda size: size**-0.5]
_EXACTLY = Tolerance(relative=0, absolute=1e-9, digits=ALL_DIGITS)


def probe_targets(rows: int) -> list[Array]:
    """Return one target for each row of a table. Keep the rows few: the cost grows with their square."""
    return list(np.eye(rows))


def recover_folds(errors: Array) -> list[list[int]] | None:
    """Return the test rows of each fold, or None if some fold is not tested on rows unseen in training.

    `errors[i, j]` is fold j's error on probe i.
    """
    for telling_error in _TELLING_ERRORS:
        folds = [_rows_tested(column, telling_error) for column in errors.T]
        if all(folds):
            return folds
    return None


def _rows_tested(errors: Array, telling_error: Callable[[int], float]) -> list[int]:
    """Find the largest set of probes on each of which one fold has the error that tells of that set's size."""
    sizes = range(len(errors), 0, -1)
    is_telling = agree(errors, np.reshape([telling_error(size) for size in sizes], (-1, 1)), _EXACTLY)
    for size, probes in zip(sizes, is_telling, strict=True):
        if probes.sum() == size:
            return [int(row) for row in np.flatnonzero(probes)]
    return []
