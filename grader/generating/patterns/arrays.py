"""Arrays, matrices and tables. Each is drawn as rows, which are then given the examples' type."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .containers import Converted, Items, Record, learn_sequence
from .pattern import Learner, Pattern, Rejected, Sample, is_number

# Past this, right methods of solving or inverting begin to disagree.
_WORST_CONDITION = 1e3


@dataclass(frozen=True)
class _Property:
    """Something that may hold of every matrix in the examples. `impose` makes it hold, where chance would not."""

    words: str
    holds: Callable[[Any], Any]
    impose: Callable[[Any], Any] = lambda matrix: matrix


def _is_square(matrix: Any) -> bool:
    return bool(matrix.shape[0] == matrix.shape[1])


def _with_ones_first(matrix: Any) -> Any:
    return np.hstack([np.ones_like(matrix[:, :1]), matrix[:, 1:]])


def _is_symmetric(matrix: Any) -> bool:
    return _is_square(matrix) and np.array_equal(matrix, matrix.T)


def _is_positive_definite(matrix: Any) -> bool:
    return _is_symmetric(matrix) and bool(np.linalg.eigvalsh(matrix).min() > 0)


def _with_heavy_diagonal(matrix: Any) -> Any:
    """A symmetric matrix is positive definite if its diagonal is positive and outweighs the rest of each row."""
    return matrix + np.diag(np.abs(matrix).sum(axis=1) + 1)


def _has_full_rank(matrix: Any) -> bool:
    return bool(np.linalg.cond(matrix.astype(float)) < _WORST_CONDITION)


_PROPERTIES = (
    _Property("symmetric", _is_symmetric, lambda matrix: np.triu(matrix) + np.triu(matrix, 1).T),
    _Property("positive definite", _is_positive_definite, _with_heavy_diagonal),
    _Property("upper triangular", lambda matrix: _is_square(matrix) and not np.tril(matrix, -1).any(), np.triu),
    _Property("lower triangular", lambda matrix: _is_square(matrix) and not np.triu(matrix, 1).any(), np.tril),
    _Property(
        "zeros on the diagonal",
        lambda matrix: _is_square(matrix) and not matrix.diagonal().any(),
        lambda matrix: matrix - np.diag(matrix.diagonal()),
    ),
    _Property("ones in the first column", lambda matrix: (matrix[:, 0] == 1).all(), _with_ones_first),
    _Property(
        "rows that sum to 1",
        lambda matrix: matrix.dtype.kind == "f" and np.allclose(matrix.sum(axis=1), 1),
        lambda matrix: matrix / matrix.sum(axis=1, keepdims=True),
    ),
    _Property("more rows than columns", lambda matrix: matrix.shape[0] > matrix.shape[1]),
    _Property("full rank", _has_full_rank),
)


def is_list_of_rows(value: object) -> bool:
    """Tell whether a value is a matrix that is written as lists of numbers."""
    if not isinstance(value, list) or not value or not all(isinstance(row, list) and row for row in value):
        return False
    return len(set(map(len, value))) == 1 and all(is_number(each) for row in value for each in row)


def learn_array(learner: Learner, samples: Sequence[Sample]) -> Pattern:
    """Learn from arrays with one number of axes, or from lists of rows. No axis is empty unless an example's is."""
    arrays = [np.asarray(each.value) for each in samples]
    is_list = isinstance(samples[0].value, list)
    dtype = np.result_type(*arrays)
    listed = [Sample(each.example, array.astype(dtype).tolist()) for each, array in zip(samples, arrays, strict=True)]
    properties = _properties_of(arrays)
    least = 0 if any(not array.size for array in arrays) else 1

    def convert(rows: Any) -> Any:
        try:
            array = _keeping(properties, np.array(rows, dtype))
        except (ValueError, OverflowError):  # The rows differ in length, or a number does not fit the type.
            raise Rejected from None
        if array.ndim != arrays[0].ndim:
            raise Rejected
        return array.tolist() if is_list else array

    def row(rows: Sequence[Sample]) -> Pattern:
        # A table's columns are fields, each with its own range. Those of a square matrix are all alike.
        if arrays[0].ndim == 2 and all(map(_is_square, arrays)):
            return Converted(Items(learner, rows, least=least), list, "a list")
        return learn_sequence(learner, rows, is_argument=False, least=least)

    if arrays[0].ndim == 1:
        items = Items(learner, listed, least=least)
    else:
        items = Items(learner, listed, least=least, noun="rows", item=row)
    return Converted(items, convert, "a list" if is_list else "an array", [each.words for each in properties])


def _properties_of(arrays: Sequence[Any]) -> list[_Property]:
    if not all(each.ndim == 2 and each.size and each.dtype.kind in "if" and np.isfinite(each).all() for each in arrays):
        return []
    if all(each.size == 1 for each in arrays):
        return []
    return [each for each in _PROPERTIES if all(map(each.holds, arrays))]


def _keeping(properties: Sequence[_Property], matrix: Any) -> Any:
    with np.errstate(all="ignore"):
        for each in properties:
            if not each.holds(matrix):
                matrix = each.impose(matrix)
        if not all(each.holds(matrix) for each in properties):
            raise Rejected
    return matrix


def learn_table(learner: Learner, samples: Sequence[Sample]) -> Pattern:
    """Learn from series, or from frames with the same columns. Labels of rows that are not 0, 1, 2... are a field."""
    import pandas as pd

    is_series = isinstance(samples[0].value, pd.Series)
    frames = [each.value.to_frame() if is_series else each.value for each in samples]
    whole = pd.concat(frames)  # Its types can hold the values of every example.
    is_labelled = any(list(frame.index) != list(range(len(frame))) for frame in frames)
    names = ["value"] if is_series else [repr(column) for column in whole.columns]
    rows = [
        Sample(each.example, list(frame.itertuples(index=is_labelled, name=None)))
        for each, frame in zip(samples, frames, strict=True)
    ]

    def convert(drawn: Sequence[tuple[Any, ...]]) -> Any:
        columns = [list(column) for column in zip(*drawn, strict=True)]
        labels = columns.pop(0) if is_labelled else None
        typed = [pd.Series(column, dtype=dtype) for column, dtype in zip(columns, whole.dtypes, strict=True)]
        frame = pd.concat(typed, axis=1).set_axis(whole.columns, axis=1)
        if labels is not None:
            frame.index = pd.Index(labels).set_names(whole.index.names)
        return frame.iloc[:, 0].rename(samples[0].value.name) if is_series else frame

    fields = ["label", *names] if is_labelled else names
    filled = [each for each in rows if each.value]
    if not filled:
        raise ValueError("no example has a table with rows")
    items = Items(learner, filled, least=1, noun="rows", item=lambda each: Record(learner, each, fields))
    return Converted(items, convert, "a series" if is_series else "a frame")
