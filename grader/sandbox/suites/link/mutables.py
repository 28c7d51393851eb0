"""The mutable values of which each process keeps a copy: how each kind is read, filled and seen to have changed.

Containers are reached through their base class, so that no method of a subclass runs.
"""

import collections
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any


def _same_items(before: list[Any], now: list[Any]) -> bool:
    return len(before) == len(now) and all(map(operator.is_, before, now))


@dataclass(frozen=True)
class Container:
    """A kind of value that holds other values, each of which crosses by itself."""

    kind: type
    items: Callable[[Any], list[Any]]
    fill: Callable[[Any, list[Any]], None]

    def snapshot(self, value: Any) -> Any:
        return self.items(value)

    def is_as(self, value: Any, snapshot: Any) -> bool:
        return _same_items(snapshot, self.items(value))


@dataclass(frozen=True)
class Block:
    """A kind of value that the codec writes whole, such as an array."""

    snapshot: Callable[[Any], Any]
    is_as: Callable[[Any, Any], bool]
    fill: Callable[[Any, Any], None]
    """Makes a value the same as another of its kind."""


def _mapping(kind: Any) -> Container:
    """Make the row of a kind of dict. Its items are its keys and values in turn."""
    base = kind if kind is collections.OrderedDict else dict

    def fill(value: Any, items: list[Any]) -> None:
        new = dict(zip(items[::2], items[1::2], strict=True))
        base.clear(value)
        base.update(value, new)

    return Container(kind, items=lambda value: list(chain.from_iterable(base.items(value))), fill=fill)


def _collection(kind: Any, add: Callable[[Any, Any], None]) -> Container:
    def fill(value: Any, items: list[Any]) -> None:
        kind.clear(value)
        add(value, items)

    return Container(kind, items=lambda value: list(kind.__iter__(value)), fill=fill)


CONTAINERS = {
    "list": _collection(list, list.extend),
    "set": _collection(set, set.update),
    "deque": _collection(collections.deque, collections.deque.extend),
    "bytearray": _collection(bytearray, bytearray.extend),
    "dict": _mapping(dict),
    "Counter": _mapping(collections.Counter),
    "OrderedDict": _mapping(collections.OrderedDict),
    "defaultdict": _mapping(collections.defaultdict),
}
_BY_TYPE = {container.kind: container for container in CONTAINERS.values()}


def _array_state(array: Any) -> Any:
    return array.shape, array.tobytes()


def _fill_array(array: Any, new: Any) -> None:
    if array.shape != new.shape and array.size == new.size:
        array.resize(new.shape, refcheck=False)
    array[...] = new


def _table_is_as(table: Any, before: Any) -> bool:
    if table.ndim == 1 and table.name != before.name:
        return False
    same_labels = all(now.identical(then) for now, then in zip(table.axes, before.axes, strict=True))
    return same_labels and bool(table.equals(before))


_ARRAY = Block(snapshot=_array_state, is_as=lambda array, before: _array_state(array) == before, fill=_fill_array)
_TABLE = Block(
    snapshot=lambda table: table.copy(), is_as=_table_is_as, fill=lambda table, new: type(table).__init__(table, new)
)


def container_for(kind: type) -> Container | None:
    """Return the row of exactly this type, if it is a container."""
    return _BY_TYPE.get(kind)


def block_for(kind: type) -> Block | None:
    """Return the row of exactly this type, if it is an array or a table."""
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if numpy and kind is numpy.ndarray:
        return _ARRAY
    if pandas and kind in (pandas.DataFrame, pandas.Series):
        return _TABLE
    return None
