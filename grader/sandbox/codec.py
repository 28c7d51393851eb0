"""Python values as JSON, both for arguments going in and for results coming out. It never uses pickle."""

import base64
import math
import sys
from collections import Counter, deque
from collections.abc import Iterator, Mapping, MappingView
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

MAX_ENTRIES = 200_000
_DEPTH = 60
_AS_TEXT = 2000
_MOST_ALIKE = 300


class _TooLarge(Exception):
    pass


@dataclass
class _Room:
    left: int
    drain: bool

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise _TooLarge


class Other:
    """Stands for a value that is not plain data."""

    def __init__(self, kind: str) -> None:
        self.kind = kind


class Drained(list[Any]):
    """The items of a generator or a view, which cannot be indexed."""


class Listed(list[Any]):
    """The items of a range or a deque."""


@dataclass(eq=False)
class Table:
    """A frame or a series, for a reader without pandas. To numpy it is its values."""

    columns: list[Any]
    names: list[str] | None = None
    """None for a series."""
    labels: list[Any] | None = None
    """Those of the rows, unless they are whole numbers, which are mostly what filtering has left of positions."""

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        import numpy as np

        return np.asarray(self.columns[0] if self.names is None else np.column_stack(self.columns), dtype)


_CONTAINERS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset, "drained": Drained, "listed": Listed}


def encode(value: object, drain: bool = False) -> Any:
    """What is not plain data becomes `{"other": its type}`, which equals nothing.

    Only with `drain` are iterators read, since that uses them up.
    """
    try:
        return _encode(value, _DEPTH, _Room(MAX_ENTRIES, drain))
    except _TooLarge:
        return {"other": f"{type(value).__name__[:60]} that is too large or refers to itself"}


def _encode(value: Any, depth: int, room: _Room) -> Any:
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    room.spend(1 if depth else MAX_ENTRIES)
    if numpy and isinstance(value, numpy.generic):
        value = float(value) if isinstance(value, numpy.floating) else value.item()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (int, float, complex, Fraction, Decimal)):
        return _number(value, room)
    if isinstance(value, str):
        room.spend(len(value) // 8)
        whole = str.encode(value, errors="ignore").decode()
        return whole if len(whole) == len(value) else {"other": "str that is not valid Unicode"}
    if isinstance(value, bytes | bytearray):
        room.spend(len(value) // 8)
        return {"bytes": base64.b64encode(value).decode()}
    if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
        return _table(value, depth - 1, room)
    if pandas and isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        value = value.to_numpy()
    if numpy and isinstance(value, numpy.ndarray):
        room.spend(value.size)
        return _array(numpy.asarray(value), depth, room)
    if isinstance(value, Mapping):
        return {"dict": [[_encode(part, depth - 1, room) for part in pair] for pair in value.items()]}
    kind = next((name for name, kind in _CONTAINERS.items() if isinstance(value, kind)), None)
    if kind or (room.drain and isinstance(value, Iterator | range | deque | MappingView)):
        items = [_encode(item, depth - 1, room) for item in value]
        kind = kind or ("listed" if isinstance(value, range | deque) else "drained")
        return {kind: sorted(items, key=repr) if isinstance(value, set | frozenset) else items}
    return {"other": type(value).__name__[:60]}


def _number(value: Any, room: _Room) -> Any:
    if isinstance(value, int):
        number = int.__int__(value)
        room.spend(number.bit_length() // 32)
        return number if number.bit_length() < 64 else {"int": hex(number)}  # Python limits long decimal forms.
    if isinstance(value, Fraction):
        return {"fraction": [_number(value.numerator, room), _number(value.denominator, room)]}
    if isinstance(value, complex):
        return {"complex": [_number(value.real, room), _number(value.imag, room)]}
    real = float.__float__(value) if isinstance(value, float) else math.nan if value.is_nan() else float(value)
    return real if math.isfinite(real) else {"float": repr(real)}


def _table(table: Any, depth: int, room: _Room) -> Any:
    if table.ndim == 1:
        data = {"series": _encode(table.to_numpy(), depth, room)}
    else:
        room.spend(table.shape[1])
        data = {"frame": [[str(name), _encode(column.to_numpy(), depth, room)] for name, column in table.items()]}
    if table.index.dtype.kind in "iu" or not len(table):
        return data
    room.spend(len(table))
    labels = [each if isinstance(each, (str, float, int, tuple)) else str(each) for each in table.index]
    return {"labelled": [_encode(labels, depth, room), data]}


def _array(array: Any, depth: int, room: _Room) -> Any:
    if array.dtype.kind not in "biuf":
        return _encode(array.tolist(), depth, room)
    kind = {"b": "bool", "f": "<f8"}.get(array.dtype.kind, "<i8")
    if array.size <= _AS_TEXT and sys.modules["numpy"].isfinite(array).all():
        return {"array": [kind, array.shape, array.astype(kind).ravel().tolist()]}
    return {"array": [kind, array.shape, base64.b64encode(array.astype(kind).tobytes()).decode()]}


def decode(data: Any, with_pandas: bool) -> Any:
    """Without pandas, a frame or a series comes back as a `Table`."""
    if isinstance(data, list):
        raise ValueError("no value is encoded as a bare list")
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    if kind in _CONTAINERS:
        items = [decode(item, with_pandas) for item in content]
        return _CONTAINERS[kind](_spread(items) if kind in ("set", "frozenset") else items)
    if kind == "dict":
        keys = _spread([decode(key, with_pandas) for key, _ in content])
        return dict(zip(keys, (decode(item, with_pandas) for _, item in content), strict=True))
    if kind == "float":
        return float(content)
    if kind == "int":
        return int(content, 16)
    if kind == "bytes":
        return base64.b64decode(content)
    if kind in ("complex", "fraction"):
        first, second = (decode(part, with_pandas) for part in content)
        if kind == "fraction" and not (second and max(abs(first), abs(second)) < 2**100_000):
            raise ValueError("reducing so long a fraction would stall the grader")
        return complex(first, second) if kind == "complex" else Fraction(first, second)
    if kind == "array":
        import numpy as np

        dtype, shape, entries = content
        dtype = {"bool": "bool", "<f8": "<f8", "<i8": "<i8"}[dtype]
        raw = isinstance(entries, str)
        array = np.array(np.frombuffer(base64.b64decode(entries), dtype) if raw else entries, dtype).reshape(shape)
        if math.prod(length or 1 for length in array.shape) > MAX_ENTRIES:
            raise ValueError("an empty array can have any number of rows")
        return array
    if kind in ("series", "frame"):
        return _read_table(kind, content, None, with_pandas)
    if kind == "labelled":
        labels, table = content
        ((kind, content),) = dict(table).items()
        return _read_table(kind, content, list(decode(labels, with_pandas)), with_pandas)
    return Other(str(content))


def _spread(keys: list[Any]) -> list[Any]:
    """Numbers can be chosen to share a hash, and a set of those takes quadratic time to build."""
    if len(keys) > _MOST_ALIKE and max(Counter(map(hash, keys)).values()) > _MOST_ALIKE:
        raise ValueError("too many keys have one hash")
    return keys


def _read_table(kind: str, content: Any, labels: list[Any] | None, with_pandas: bool) -> Any:
    names = None if kind == "series" else [str(name) for name, _ in content]
    columns = [decode(column, with_pandas) for column in ([content] if names is None else [c for _, c in content])]
    if not with_pandas:
        if len({len(each) for each in (*columns, *filter(None, [labels]))}) > 1:
            raise ValueError("the columns differ in length")
        return Table(columns, names, labels)
    import pandas as pd

    index = None if labels is None else pd.Index(labels)
    return (
        pd.Series(columns[0], index) if names is None else pd.DataFrame(dict(zip(names, columns, strict=True)), index)
    )
