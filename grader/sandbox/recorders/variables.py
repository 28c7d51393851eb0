"""Record the numbers that a notebook's variables hold, wherever in them they lie, each only when it is new."""

import collections
import itertools
import sys
import types
import zlib
from collections.abc import Iterator
from typing import Any

from .. import record

_NODES = 30_000
_DEPTH = 6
_SMALL = 5_000
_LARGEST = 1_000_000
_ARRAYS_A_VARIABLE = 300
_ROOM = 48 * 2**20
_ROOM_FOR_SMALL = 8 * 2**20
_CONTAINERS = (list, tuple, set, frozenset, collections.deque)

_recorded: set[tuple[tuple[int, ...], int]] = set()
_used = 0


def snapshot(namespace: dict[str, Any], small_only: bool) -> None:
    visited: set[int] = set()
    for name, value in list(namespace.items()):
        if isinstance(name, str) and (name == "_" or not name.startswith("_")) and name not in ("In", "Out"):
            try:
                for array in _arrays(value, visited, _SMALL if small_only else _LARGEST):
                    _store(name, array)
            except Exception:  # A variable that cannot be read holds nothing to find.
                continue


def _store(name: str, array: Any) -> None:
    global _used
    key = array.shape, zlib.crc32(array.data)
    room = _ROOM + (_ROOM_FOR_SMALL if array.size <= _SMALL else 0)
    if array.size and key not in _recorded and _used + array.nbytes <= room:
        _recorded.add(key)
        _used += array.nbytes
        record.emit("Stored", name=name[:200], shape=array.shape, offset=record.append_raw(array.data))


def _arrays(root: object, visited: set[int], largest: int) -> Iterator[Any]:
    """Each array within `root`, and then its loose numbers as one more. It calls none of the student's code."""
    import numpy as np

    loose: list[float] = []
    arrays = nodes = 0
    pending = collections.deque([(root, 0)])
    while pending and (nodes := nodes + 1) < _NODES:
        value, depth = pending.popleft()
        if isinstance(value, int | float | np.integer | np.floating):
            loose += [] if isinstance(value, bool) else [float(value)]
        elif id(value) not in visited and depth < _DEPTH:
            visited.add(id(value))
            if (array := _as_array(value, largest)) is None:
                pending += ((child, depth + 1) for child in _children(value, _NODES - nodes - len(pending)))
            elif array.size > 1 and (arrays := arrays + 1) <= _ARRAYS_A_VARIABLE:
                yield np.ascontiguousarray(array, "<f8")
            elif array.size <= 20:
                loose += array.ravel().tolist()
    if loose:
        yield np.array(loose, "<f8")


def _as_array(value: Any, largest: int) -> Any:
    import numpy as np

    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame | pandas.Series | pandas.Index):
        if value.size > largest:
            return np.empty(0)
        if isinstance(value, pandas.DataFrame) and not all(kind.kind in "biuf" for kind in value.dtypes):
            value = value.infer_objects().select_dtypes(["number", "bool"])
        value = (
            value.to_numpy(float, na_value=np.nan)
            if value.ndim == 2 or value.dtype.kind in "biuf"
            else value.to_numpy()
        )
    if isinstance(value, np.ndarray):
        if value.size > largest:
            return np.empty(0)
        numeric = value.dtype.kind in "biuf" or (value.dtype == object and _all_numbers(value.flat))
        return np.asarray(value, float) if numeric else None
    if type(value) in (list, tuple) and 1 < len(value) <= largest:
        if _all_numbers(value):
            return np.array(value, float)
        rows = all(type(row) in (list, tuple, np.ndarray) and getattr(row, "ndim", 1) == 1 for row in value)
        table = rows and len(value) > _ARRAYS_A_VARIABLE and len({len(row) for row in value}) == 1
        if table and len(value) * len(value[0]) <= largest and all(map(_all_numbers, value)):
            return np.array(value, float)
    return None


def _all_numbers(items: Any) -> bool:
    import numpy as np

    return all(issubclass(kind, int | float | np.integer | np.floating) for kind in set(map(type, items)))


def _children(value: Any, most: int) -> Iterator[Any]:
    import numpy as np

    items: Any = ()
    if isinstance(value, dict):
        items = itertools.chain.from_iterable(dict.items(value))
    elif isinstance(value, np.ndarray):
        items = value.flat if value.dtype == object else ()
    elif kind := next((kind for kind in _CONTAINERS if isinstance(value, kind)), None):
        items = kind.__iter__(value)
    elif isinstance(value, types.SimpleNamespace) or type(value).__module__ == "__main__":
        items = object.__getattribute__(value, "__dict__").values()
    return itertools.islice(items, max(most, 0))
