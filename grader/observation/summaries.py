"""Reduce a decoded value to what students may know of the reference's: its shape, and digests of it."""

import hashlib
import json
import math
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import Any, Literal, TypedDict

import numpy as np

from grader.sandbox.codec import Other, Table, TooLarge

DIGITS = 4
"""The significant digits of a float that its digest depends on."""
# Rounding to more digits first keeps a value such as 2.6755 on one side, whatever its rounding error.
_WITHOUT_NOISE = Context(prec=10, rounding=ROUND_HALF_EVEN)
_ROUNDED = Context(prec=DIGITS, rounding=ROUND_HALF_EVEN)
_NOISE = 1e-14
_LARGEST_COUNT = 1e12  # A larger float is whole only because it has no room for decimals.

_Labels = Literal["if meant", "always", "never"]
_NUMBERS = (int, float, Fraction, Decimal, np.integer, np.floating)
_SINGLE_VALUES: tuple[tuple[str, Any], ...] = (
    ("`None`", type(None)),
    ("`True` or `False`", (bool, np.bool_)),
    ("a duration", (timedelta, np.timedelta64)),
    ("a number", (*_NUMBERS, complex, np.number)),
    ("text", (str, bytes)),
    ("a date or time", (date, time, np.datetime64)),
)


class Shape(TypedDict):
    """The form of a value."""

    kind: str
    """`items`, `too large`, `other`, or the words for a single value."""
    lengths: list[int]
    """Those of its axes."""
    columns: list[str]
    """The names of a frame's columns, sorted."""


def shape_of(value: Any) -> Shape:
    """Return the form of a value. Lists, arrays, series, sets and dicts are all just so many items."""
    if isinstance(value, Other):
        return Shape(kind="too large" if isinstance(value, TooLarge) else "other", lengths=[], columns=[])
    if isinstance(value, np.ndarray) and value.size == 1 and value.dtype.kind in "biufc":
        value = value.item()
    for kind, types in _SINGLE_VALUES:
        if isinstance(value, types):
            return Shape(kind=kind, lengths=[], columns=[])
    columns = []
    if isinstance(value, Table) and value.names and len(value.names) > 1 and not _is_numbered(value.names):
        columns = sorted(map(str, value.names))
    return Shape(kind="items", lengths=_lengths(value), columns=columns)


def _lengths(value: Any) -> list[int]:
    if isinstance(value, Table):
        return [value.length] if value.names is None else [value.length, len(value.names)]
    if isinstance(value, np.ndarray):
        return list(value.shape)
    if isinstance(value, list | tuple):
        inner = {tuple(_lengths(item)) for item in value}
        return [len(value), *(inner.pop() if len(inner) == 1 else ())]
    return [len(value)] if isinstance(value, dict | set | frozenset) else []


def _is_numbered(names: list[Any]) -> bool:
    return all(type(name) is int and name == number for number, name in enumerate(names))


def digests_of(value: Any, salt: str) -> list[str]:
    """Return the digest of a value, and then those that it has with and without the labels of its tables' rows.

    A value that holds anything but plain data has none.
    """
    ways: tuple[_Labels, ...] = ("if meant", "always", "never")
    try:
        texts = [json.dumps([salt, _Speller(labels).spelled(value)]) for labels in ways]
    except _NotPlain:
        return []
    return list(dict.fromkeys(hashlib.sha256(text.encode()).hexdigest() for text in texts))


class _NotPlain(Exception):
    """The value holds something that equals nothing."""


class _Speller:
    """Writes a value as JSON data, in one way for all the types that stand for each other."""

    def __init__(self, labels: _Labels) -> None:
        self._labels = labels

    def spelled(self, value: Any) -> Any:
        if isinstance(value, Table):
            return self._table(value)
        if isinstance(value, np.ndarray):
            return self.spelled(_items(value.squeeze()))
        if isinstance(value, list | tuple):
            return [self.spelled(item) for item in value]
        if isinstance(value, dict):
            return _unordered(self.spelled(pair) for pair in value.items())
        if isinstance(value, set | frozenset):
            return _unordered(map(self.spelled, value))
        return _single(value)

    def _table(self, table: Table) -> Any:
        columns = [self.spelled(_items(column)) for column in table.columns]
        names = table.names or []
        is_plain = len(columns) == 1 or _is_numbered(names)
        if len(columns) == 1:
            rows = columns[0]
        elif is_plain:
            rows = [list(row) for row in zip(*columns, strict=True)]
        else:
            rows = [_unordered(zip(map(str, names), row, strict=True)) for row in zip(*columns, strict=True)]
        if self._labels_count(table):
            labels = self.spelled(table.labels or list(range(table.length)))
            return _unordered(zip(labels, rows, strict=False))
        return rows if is_plain else _unordered(rows)

    def _labels_count(self, table: Table) -> bool:
        """Integers without a name are taken for the row numbers that a filter or a sort leaves behind."""
        if self._labels != "if meant":
            return self._labels == "always"
        is_named = any(name is not None for name in table.label_names)
        return is_named or any(type(label) is not int for label in table.labels or ())


def _items(array: np.ndarray) -> Any:
    """Return an array as lists. A float that is only the rounding error of the largest is 0."""
    if array.dtype.kind == "f":
        largest = np.abs(array[np.isfinite(array)]).max(initial=0)
        return np.where(np.abs(array) < _NOISE * largest, 0, array).tolist()
    if array.dtype.kind in "mM":
        return array.astype(f"{array.dtype.kind}8[us]").tolist()
    return array.tolist()


def _unordered(items: Any) -> dict[str, list[str]]:
    return {"unordered": sorted(map(json.dumps, items))}


def _single(value: Any) -> Any:
    if isinstance(value, Other):
        raise _NotPlain
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = _items(np.asarray(value))
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, _NUMBERS):
        return _number(value)
    if isinstance(value, complex | np.complexfloating):
        return [_number(value.real), _number(value.imag)] if value.imag else _number(value.real)
    if isinstance(value, date) and not isinstance(value, datetime):
        value = datetime.combine(value, time())
    return {"other": str(value)}


def _number(value: Any) -> Any:
    """Write a whole number exactly, any other rounded, and NaN as the None that any missing value is."""
    if isinstance(value, int | np.integer):
        return {"whole": hex(value)}
    try:
        number = float(value)
    except (OverflowError, ValueError):
        number = math.inf
    if not math.isfinite(number):
        return None if math.isnan(number) else {"other": str(number)}
    if abs(number - round(number)) <= _NOISE * abs(number) and abs(number) < _LARGEST_COUNT:
        return {"whole": hex(round(number))}
    return {"about": str(_ROUNDED.normalize(_WITHOUT_NOISE.create_decimal_from_float(number)))}
