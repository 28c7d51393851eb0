"""The kinds of value. Values of one kind can be equal, whatever their types: a list and a tuple, say."""

import contextlib
import math
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.sandbox.codec import Other, Table, as_array

from . import times
from .numbers import Array, as_float


class Kind(StrEnum):
    """What a value is, to a comparison."""

    NOTHING = "nothing"
    TRUTH = "truth"
    DURATION = "duration"
    NUMBER = "number"
    TEXT = "text"
    BYTES = "bytes"
    MOMENT = "moment"
    TIME_OF_DAY = "time of day"
    SEQUENCE = "sequence"
    SET = "set"
    DICT = "dict"
    TABLE = "table"
    OTHER = "other"


# In order: a bool is also an int, and numpy's duration is also a number.
_TYPES: dict[Kind, Any] = {
    Kind.NOTHING: type(None),
    Kind.TRUTH: bool | np.bool_,
    Kind.DURATION: timedelta | np.timedelta64,
    Kind.NUMBER: int | float | complex | Fraction | Decimal | np.number,
    Kind.TEXT: str,
    Kind.BYTES: bytes,
    Kind.MOMENT: date | np.datetime64,
    Kind.TIME_OF_DAY: time,
    Kind.SEQUENCE: list | tuple | np.ndarray,
    Kind.SET: set | frozenset,
    Kind.DICT: dict,
    Kind.TABLE: Table,
    Kind.OTHER: object,
}
_kinds: dict[type, Kind] = {}


def kind_of(value: object) -> Kind:
    """Return the kind of a decoded value."""
    if type(value) not in _kinds:
        _kinds[type(value)] = next(kind for kind, types in _TYPES.items() if isinstance(value, types))
    return _kinds[type(value)]


def as_list(value: Any) -> Any:
    """Return an array as a list of its rows or entries, and anything else as it is."""
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.kind in "mM" or value.dtype in (np.float32, np.float16):  # `tolist` would lose their type.
        return list(value) if value.ndim else value[()]
    return value.tolist()


def number_array(value: Any) -> NDArray[Any] | None:
    """Return a number, or any regular nesting of numbers, as an array that keeps their types. Otherwise None."""
    entries = as_array(value)
    try:
        array = np.asarray(value if entries is None else entries)
        if array.dtype.kind == "f" and _holds_integer(value):  # The counts among them must stay counts.
            array = np.asarray(value, dtype=object)
    except (ValueError, TypeError):
        return None
    if array.dtype.kind == "O":
        return array if all(kind_of(entry) in (Kind.NUMBER, Kind.TRUTH) for entry in array.flat) else None
    return array if array.dtype.kind in "biufc" else None


def _holds_integer(value: Any) -> bool:
    if not isinstance(value, list | tuple):
        return False
    types = set(map(type, value))
    return int in types or (not types.isdisjoint((list, tuple)) and any(map(_holds_integer, value)))


def as_numbers(result: object) -> Array | None:
    """Return a value as an array of floats, or None if it is not all real numbers."""
    array = number_array(result)
    if array is None:
        return None
    if array.dtype.kind in "biuf":
        return array.astype(float)
    with contextlib.suppress(OverflowError, ValueError):
        numbers = array.astype(complex)
        if not numbers.imag.any():
            return np.array(numbers.real)
    return None


def leaves(value: Any) -> Iterator[Any]:
    """Yield all that a value holds and that is no container. An array of numbers or times comes whole."""
    if isinstance(value, Table):
        value = [value.columns, value.labels, value.names]
    elif isinstance(value, dict):
        value = list(value.items())
    elif isinstance(value, np.ndarray) and value.dtype == object:
        value = value.ravel().tolist()
    if isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def not_plain(value: Any) -> Other | None:
    """Return a part of the value that nothing can equal, if it has one."""
    return next((leaf for leaf in leaves(value) if isinstance(leaf, Other)), None)


def largest_float(value: Any) -> float:
    """Return the size of the largest finite float anywhere in a value, or 0."""
    sizes = [0.0]
    for leaf in leaves(value):
        if isinstance(leaf, float | complex | np.inexact):
            sizes.append(math.hypot(leaf.real, leaf.imag))
        elif isinstance(leaf, np.ndarray) and leaf.dtype.kind in "fc":
            sizes.append(float(np.abs(leaf[np.isfinite(leaf)]).max(initial=0)))
    return max(filter(math.isfinite, sizes))


def sort_key(value: Any) -> tuple[Kind, Any]:
    """Return a key that sorts values of any kinds, and that rounding errors hardly move."""
    value = math.nan if times.is_not_a_time(value) else as_list(value)
    kind = kind_of(value)
    if kind == Kind.NUMBER and not isinstance(value, int):
        real = as_float(value).real
        return kind, -math.inf if math.isnan(real) else float(f"{real:.12g}")
    if kind in (Kind.MOMENT, Kind.TIME_OF_DAY, Kind.DURATION):
        return kind, times.read(value)
    if kind == Kind.SEQUENCE:
        return kind, tuple(map(sort_key, value))
    if kind in (Kind.SET, Kind.DICT):
        return kind, tuple(sorted(map(sort_key, value.items() if kind == Kind.DICT else value)))
    if kind == Kind.TABLE:
        return kind, sort_key(value.columns)
    return kind, 0 if kind in (Kind.NOTHING, Kind.OTHER) else value
