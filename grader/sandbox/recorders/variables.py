"""Record the numbers that a notebook's variables hold, wherever in them they lie, each only when it is new."""

import collections
import itertools
import sys
import types
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from .. import codec, record

# How much of one variable is searched.
_MOST_OBJECTS = 30_000
_MOST_DEPTH = 6
_MOST_ARRAYS = 300
# Entries of an array. Past a variable's share of arrays, a tiny one still counts among its loose numbers.
_TINY, _SMALL, _LARGEST = 20, 5_000, 1_000_000
# Bytes for the whole notebook. Small arrays have room of their own, so that large ones cannot crowd them out.
_ROOM = 48 * 2**20
_ROOM_FOR_SMALL = 8 * 2**20
_CONTAINERS = (list, tuple, set, frozenset, collections.deque)
_NUMERIC_KINDS = "biuf"

_recorded: set[tuple[tuple[int, ...], int]] = set()
_bytes_used = 0


def snapshot(namespace: dict[str, Any], small_only: bool) -> None:
    """Record each array in the student's variables that has not been recorded yet."""
    visited: set[int] = set()
    largest = _SMALL if small_only else _LARGEST
    for name, value in list(namespace.items()):
        if not _is_students(name):
            continue
        try:
            for array in _arrays(value, visited, largest):
                _store(name, array)
        except Exception:  # A variable that cannot be read holds nothing to find.
            continue


def _is_students(name: object) -> bool:
    """Tell a variable of the student's from IPython's own. `_` holds the last value that a cell displayed."""
    if not isinstance(name, str) or name in ("In", "Out"):
        return False
    return name == "_" or not name.startswith("_")


def _store(name: str, array: Any) -> None:
    global _bytes_used
    key = array.shape, zlib.crc32(array.data)
    room = _ROOM + _ROOM_FOR_SMALL if array.size <= _SMALL else _ROOM
    if array.size and key not in _recorded and _bytes_used + array.nbytes <= room:
        _recorded.add(key)
        _bytes_used += array.nbytes
        record.emit("Stored", name=name[:200], shape=array.shape, offset=record.append_raw(array.data))


def _arrays(root: object, visited: set[int], largest: int) -> Iterator[Any]:
    """Yield each array within `root`, and then its loose numbers as one more. It calls none of the student's code."""
    import numpy as np

    loose: list[float] = []
    arrays = 0
    pending = collections.deque([(root, 0)])
    for objects in range(1, _MOST_OBJECTS):
        if not pending:
            break
        value, depth = pending.popleft()
        if isinstance(value, int | float | np.integer | np.floating):
            if not isinstance(value, bool):
                loose.append(float(value))
            continue
        if id(value) in visited or depth >= _MOST_DEPTH:
            continue
        visited.add(id(value))
        array = as_array(value, largest)
        if array is None:
            room = max(_MOST_OBJECTS - objects - len(pending), 0)
            pending.extend((child, depth + 1) for child in itertools.islice(_children(value), room))
        elif array.size > 1 and arrays < _MOST_ARRAYS:
            arrays += 1
            yield np.ascontiguousarray(array, "<f8")
        elif array.size <= _TINY:
            loose += array.ravel().tolist()
    if loose:
        yield np.array(loose, "<f8")


def as_array(value: Any, largest: int) -> Any:
    """Return a value's numbers as one array: an empty one if they are too many, and None if it is no array."""
    import numpy as np

    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        if value.size > largest:
            return np.empty(0)
        if not all(dtype.kind in _NUMERIC_KINDS for dtype in value.dtypes):
            value = value.infer_objects().select_dtypes(["number", "bool"])
    array = codec.as_array(value)
    if array is not None:
        if array.size > largest:
            return np.empty(0)
        if array.dtype.kind in _NUMERIC_KINDS or (array.dtype == object and _all_numbers(array.flat)):
            return np.asarray(array, float)
        return None
    is_sequence = type(value) in (list, tuple) and 1 < len(value) <= largest
    if is_sequence and (_all_numbers(value) or _is_long_table(value, largest)):
        return np.array(value, float)
    return None


def _is_long_table(rows: Any, largest: int) -> bool:
    """Tell whether this is a list of equally long rows of numbers, too many to be recorded one by one."""
    import numpy as np

    if len(rows) <= _MOST_ARRAYS:
        return False
    if not all(type(row) in (list, tuple, np.ndarray) and getattr(row, "ndim", 1) == 1 for row in rows):
        return False
    widths = {len(row) for row in rows}
    return len(widths) == 1 and len(rows) * len(rows[0]) <= largest and all(map(_all_numbers, rows))


def _all_numbers(items: Any) -> bool:
    import numpy as np

    return all(issubclass(kind, int | float | np.integer | np.floating) for kind in set(map(type, items)))


def _children(value: Any) -> Iterable[Any]:
    """Return what a container or an object of the student's holds, by the built-in methods and not its own."""
    import numpy as np

    if isinstance(value, dict):
        return itertools.chain.from_iterable(dict.items(value))
    if isinstance(value, np.ndarray):
        return value.flat if value.dtype == object else ()
    for container in _CONTAINERS:
        if isinstance(value, container):
            return container.__iter__(value)  # type: ignore[arg-type]
    if isinstance(value, types.SimpleNamespace) or type(value).__module__ == "__main__":
        attributes: dict[str, Any] = object.__getattribute__(value, "__dict__")
        return attributes.values()
    return ()
