"""Recover which rows a student's cross-validation holds out, whatever generator chose them.

With a target that is 0 but for a 1 in row i, a linear model that is trained without row i predicts 0 everywhere. The
fold that tests row i then has a mean squared error of exactly 1 / its size, and no other fold has such a round number.
"""

from collections.abc import Callable

import numpy as np

from grader.compare.printed_values import Array

# A fold's error on a probe of one of its rows, if the squared errors are averaged, summed, or given as a root.
_SIGNATURES: list[Callable[[int], float]] = [lambda size: 1 / size, lambda size: 1, lambda size: size**-0.5]


def probe_targets(rows: int) -> list[Array]:
    """One target for each row. Keep the rows few: the cost grows with their square."""
    return list(np.eye(rows))


def recover_folds(errors: Array) -> list[list[int]] | None:
    """The test rows of each fold, or None if some fold is not tested on rows unseen in training.

    `errors[i, j]` is fold j's error on probe i.
    """
    for signature in _SIGNATURES:
        folds = [_tested(column, signature) for column in errors.T]
        if all(folds):
            return folds
    return None


def _tested(errors: Array, signature: Callable[[int], float]) -> list[int]:
    for size in range(len(errors), 0, -1):
        if len(rows := np.flatnonzero(np.abs(errors - signature(size)) < 1e-9)) == size:
            return [int(row) for row in rows]
    return []
