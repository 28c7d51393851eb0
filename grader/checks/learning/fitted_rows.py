"""Say which rows of the rubric's table each fit used, whatever their order and the scale of each column.

Equal rows cannot be told apart, so a set of rows is a *tally*: how often it holds each of the table's distinct rows.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grader.checks.notebooks.rows import nearest
from grader.compare.numbers import Array

from .fits import Fit, Rows

Tally = NDArray[np.intp]
Scale = tuple[float, float]
"""The factor and the offset that turn a student's column back into the table's."""

# As a share of a column's range. It allows for 32-bit floats.
_SAME_VALUE = 1e-5
# A subset may lack so many of a column's smallest values, and of its largest.
_MOST_LACKING = 8
_UNSCALED = (1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Asked:
    """Rows that a model was asked to predict."""

    rows: Tally
    called_true: Tally


@dataclass(frozen=True, eq=False)
class Located:
    """A fit whose rows were found in the table."""

    fit: Fit
    rows: Tally
    true_rows: Tally
    """Those of its rows whose label is True."""
    asked: list[Asked]


class LabelledTable:
    """The rubric's features, with a label of True or False for each row."""

    def __init__(self, features: ArrayLike, labels: ArrayLike) -> None:
        table = np.asarray(features, dtype=float)
        self.labels = np.asarray(labels, dtype=bool)
        if table.ndim != 2 or self.labels.shape != table.shape[:1]:
            raise ValueError("the features must be a table, with one label for each row")
        self.width = table.shape[1]
        self._levels = [np.unique(column) for column in table.T]
        self._weights = np.random.default_rng(0).integers(2**62, size=self.width)
        codes = [np.searchsorted(levels, column) for levels, column in zip(self._levels, table.T, strict=True)]
        self._keys, self._groups = np.unique(self._weights @ np.array(codes), return_inverse=True)
        self.rows = self._count(self._groups)
        self.true_rows = self._count(self._groups[self.labels])

    def tally(self, positions: ArrayLike, *, only_true: bool = False) -> Tally:
        """Return the tally of the rows at these positions, or of those among them whose label is True."""
        picked = np.asarray(positions, dtype=np.intp)
        if only_true:
            picked = picked[self.labels[picked]]
        return self._count(self._groups[picked])

    def locate(self, fit: Fit) -> Located | None:
        """Find a fit's rows. Return None unless all are in the table, with the table's labels."""
        values = self._values_of(fit.rows)
        scales = None if values is None else self._scales_of(values)
        groups = None if values is None or scales is None else self._groups_of(values, scales)
        if groups is None or scales is None:
            return None
        rows = self._count(groups)
        for positive in (1, 0):
            true_rows = self._count(groups[np.equal(fit.rows.classes, positive)])
            is_known = (true_rows > 0) <= (self.true_rows > 0)
            is_known &= (rows > true_rows) <= (self.rows > self.true_rows)
            if is_known.all():
                return Located(fit, rows, true_rows, self._asked(fit, scales, positive))
        return None

    def _asked(self, fit: Fit, scales: list[Scale], positive: int) -> list[Asked]:
        """Find the rows of each prediction. Those that are asked for one at a time count as one set."""
        together: list[Asked] = []
        alone: list[Asked] = []
        for prediction in fit.predictions:
            values = self._values_of(prediction)
            if values is None:
                continue
            groups = self._groups_of(values, scales)
            if groups is None and (own_scales := self._scales_of(values)):
                groups = self._groups_of(values, own_scales)
            if groups is not None:
                asked = Asked(self._count(groups), self._count(groups[np.equal(prediction.classes, positive)]))
                (alone if len(groups) == 1 else together).append(asked)
        if alone:
            rows = np.sum([each.rows for each in alone], axis=0)
            together.append(Asked(rows, np.sum([each.called_true for each in alone], axis=0)))
        return together

    def _values_of(self, rows: Rows) -> Array | None:
        return rows.table() if rows.shape[1] == self.width else None

    def _scales_of(self, values: Array) -> list[Scale] | None:
        scales = []
        for column, levels in zip(values.T, self._levels, strict=True):
            scale = _scale_of(np.unique(column), levels)
            if scale is None:
                return None
            scales.append(scale)
        return scales

    def _groups_of(self, values: Array, scales: list[Scale]) -> Tally | None:
        """Return which distinct row of the table each row is, or None if one is not there."""
        codes = []
        for column, scale, levels in zip(values.T, scales, self._levels, strict=True):
            code = _codes(column, scale, levels)
            if code is None:
                return None
            codes.append(code)
        keys = self._weights @ np.array(codes)
        groups = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return groups if np.array_equal(self._keys[groups], keys) else None

    def _count(self, groups: Tally) -> Tally:
        return np.bincount(groups, minlength=len(self._keys))


def _scale_of(own: Array, levels: Array) -> Scale | None:
    """Find the scale that puts a column's distinct values on the table's, by trying which its two ends are."""
    if _codes(own, _UNSCALED, levels) is not None:
        return _UNSCALED
    if len(own) == 1:
        return (0.0, float(levels[0])) if len(levels) == 1 else None
    lacking = min(len(levels) - len(own), _MOST_LACKING)
    for below, above in sorted(itertools.product(range(lacking + 1), repeat=2), key=sum):
        if len(levels) - below - above >= len(own):
            factor = (levels[-1 - above] - levels[below]) / (own[-1] - own[0])
            scale = float(factor), float(levels[below] - factor * own[0])
            if _codes(own, scale, levels) is not None:
                return scale
    return None


def _codes(column: Array, scale: Scale, levels: Array) -> Tally | None:
    """Return the position of each value among the table's, or None if one is not there."""
    factor, offset = scale
    unscaled = factor * column + offset
    codes = nearest(levels, unscaled)
    is_there = np.abs(levels[codes] - unscaled) <= _SAME_VALUE * np.ptp(levels)
    return codes if is_there.all() else None
