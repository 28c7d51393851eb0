"""Take snapshots of the numbers that a loop can see, and write them with each array stored once."""

import contextlib
import itertools
import math
import sys
import types
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ... import record
from ..variables import as_array

Snapshot = dict[str, Any]
"""Numbers and arrays, by names such as `rate`, `self.w` or, for a variable of a helper, `gradient():X`."""

ARRAY_PREFIX = "loop array "
SMALL = 64
"""The most entries of an array that may be a grid of settings."""
_LARGEST = 400_000
_MOST_NAMES, _MOST_MEMBERS, _DEEPEST = 150, 30, 2
_ROOM, _MOST_ARRAYS = 52 * 2**20, 30_000

_stored: set[str] = set()
_key_in_any_order: dict[tuple[tuple[int, ...], int], str] = {}
_bytes_used = 0


def take(variables: Mapping[str, Any], wanted: Callable[[str, int], bool] | None = None) -> Snapshot:
    """Copy the numbers within these variables. `wanted` picks among the arrays by name and size."""
    snapshot: Snapshot = {}
    for variable, value in variables.items():
        with contextlib.suppress(Exception):  # A variable that cannot be read holds nothing to find.
            for name, numbers in _numbers_in(variable, value, depth=0):
                if len(snapshot) == _MOST_NAMES:
                    return snapshot
                if isinstance(numbers, float):
                    snapshot[name] = numbers
                elif wanted is None or wanted(name, numbers.size):
                    snapshot[name] = numbers.copy(order="C")
    return snapshot


def _numbers_in(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(value, bool | str | types.ModuleType | types.FunctionType | type) or value is None:
        return
    import numpy as np

    if isinstance(value, int | float | np.integer | np.floating):
        yield name, float(value)
        return
    array = as_array(value, _LARGEST)
    if array is None:
        members = _members(value) if depth < _DEEPEST else {}
        for suffix, member in members.items():
            yield from _numbers_in(name + suffix, member, depth + 1)
    elif array.size == 1:
        yield name, float(array.item())
    elif array.size and array.ndim <= 2:
        yield name, array


def _members(value: Any) -> dict[str, Any]:
    """Return what a short container or an object of the student's holds, by what follows its name in code."""
    if isinstance(value, dict) and len(value) <= _MOST_MEMBERS:
        return {f"[{key!r}]": member for key, member in dict.items(value) if isinstance(key, str | int)}
    if isinstance(value, tuple) and len(value) <= _MOST_MEMBERS:
        return {f"[{position}]": member for position, member in enumerate(value)}
    module = type(value).__module__
    is_students = module == "__main__" or record.is_in_folder(getattr(sys.modules.get(module), "__file__", "") or "")
    if is_students or isinstance(value, types.SimpleNamespace):
        attributes = object.__getattribute__(value, "__dict__")
        return {f".{key}": member for key, member in itertools.islice(attributes.items(), _MOST_MEMBERS)}
    return {}


def bytes_used() -> int:
    """Return the size of all arrays that have been stored."""
    return _bytes_used


def written(snapshot: Snapshot, in_any_order: bool = False) -> dict[str, float | str]:
    """Store a snapshot's arrays, and return it with their keys in their place. What has no room is left out.

    With `in_any_order`, a large table is not stored again when only the order of its rows is new.
    """
    plain: dict[str, float | str] = {}
    for name, numbers in snapshot.items():
        if isinstance(numbers, float):
            if math.isfinite(numbers):
                plain[name[:200]] = numbers
        elif key := _store(numbers, in_any_order and numbers.ndim == 2 and numbers.size > SMALL):
            plain[name[:200]] = key
    return plain


def _store(array: Any, in_any_order: bool) -> str:
    global _bytes_used
    if in_any_order:
        rows = array.shape, _checksum_of_rows(array)
        if rows not in _key_in_any_order:
            _key_in_any_order[rows] = _store(array, in_any_order=False)
        return _key_in_any_order[rows]
    key = f"{ARRAY_PREFIX}{array.shape} {zlib.crc32(array.data):08x}{zlib.adler32(array.data):08x}"
    if key not in _stored:
        if _bytes_used + array.nbytes > _ROOM or len(_stored) == _MOST_ARRAYS:
            return ""
        _stored.add(key)
        _bytes_used += array.nbytes
        record.emit("Stored", name=key, shape=array.shape, offset=record.append_raw(array.data))
    return key


def _checksum_of_rows(table: Any) -> int:
    """Sum a hash of each row, which no order of the rows changes. The integers wrap around."""
    import numpy as np

    bits = table.view(np.uint64)
    odd = np.arange(1, 2 * table.shape[1], 2, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    rows = ((bits ^ (bits >> np.uint64(32))) * odd).sum(axis=1)
    return int(((rows ^ (rows >> np.uint64(29))) * rows).sum())
