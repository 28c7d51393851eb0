"""What an adapter is, and the encoder and decoder that hand each part of a value to one."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

MAX_BYTES = 32 * 2**20
MAX_ITEMS = 1_000_000
_ITEM_BYTES = MAX_BYTES // MAX_ITEMS
_MAX_DEPTH = 100


class LimitReached(Exception):
    """The value is too large, too deeply nested, or holds itself."""


@dataclass(frozen=True)
class Adapter:
    """How values of one type cross between the grader and a run."""

    tag: str
    """The key under which it writes and reads. It is empty for a type that JSON has."""
    types: tuple[type | str, ...]
    """A library's type is given by name, such as "pandas.Series", so that the library need not be imported."""
    encode: Callable[[Any, "Encoder"], Any]
    """Returns `{tag: content}`, or a value that JSON has."""
    decode: Callable[[Any, "Decoder"], Any] | None = None
    """Takes the content."""
    as_array: Callable[[Any], Any] | None = None
    """Returns the value's entries as a numpy array, if the type holds any."""

    def takes(self, kind: type) -> bool:
        """Tell whether values of this type are the adapter's."""
        return any(issubclass(kind, each) for each in map(_loaded, self.types) if each)


def _loaded(kind: type | str) -> type | None:
    """Look up a type by name. If its library is not loaded, no value has that type."""
    if isinstance(kind, type):
        return kind
    module, _, name = kind.rpartition(".")
    found = getattr(sys.modules.get(module), name, None)
    return found if isinstance(found, type) else None


class Registry:
    """The adapters, by type and by tag."""

    def __init__(self, *adapters: Adapter) -> None:
        self._adapters = adapters
        self._by_type: dict[type, Adapter] = {}
        self.by_tag = {adapter.tag: adapter for adapter in adapters if adapter.tag}

    def for_type(self, kind: type) -> Adapter:
        """Return the first adapter that takes the type. The last one takes any."""
        if kind not in self._by_type:
            self._by_type[kind] = next(adapter for adapter in self._adapters if adapter.takes(kind))
        return self._by_type[kind]


class Encoder:
    """Encodes one value, and keeps count of its size."""

    def __init__(self, adapters: Registry, limit: int, drain: bool) -> None:
        self._adapters = adapters
        self._limit = limit
        self.spent = 0
        self._depth = 0
        self.drain = drain

    def spend(self, size: int) -> None:
        """Count bytes toward the limit."""
        self.spent += size
        if self.spent > self._limit:
            raise LimitReached

    def encode(self, value: Any) -> Any:
        """Encode a value or a part of one."""
        self.spend(_ITEM_BYTES)
        kind = type(value)
        # Nearly all items are of these types, which need no adapter.
        if value is None or (kind is float and math.isfinite(value)) or (kind is int and value.bit_length() < 64):
            return value
        if self._depth == _MAX_DEPTH:
            raise LimitReached
        self._depth += 1
        data = self._adapters.for_type(kind).encode(value, self)
        self._depth -= 1
        return data

    def each(self, items: Any) -> list[Any]:
        """Encode the items of a collection."""
        return [self.encode(item) for item in items]


class Decoder:
    """Decodes one value. Data that no encoder would write raises an error, and never runs code or stalls."""

    def __init__(self, adapters: Registry, native: bool) -> None:
        self._adapters = adapters
        self._room = 2 * MAX_BYTES
        self.native = native

    def unfold(self, count: int) -> None:
        """Count items that a short description stands for, such as those of a range."""
        self._room -= count * _ITEM_BYTES
        if self._room < 0:
            raise ValueError("the value is larger than any that is encoded")

    def decode(self, data: Any) -> Any:
        """Decode a value or a part of one."""
        if isinstance(data, list):
            raise ValueError("no value is encoded as a bare list")
        if not isinstance(data, dict):
            return data
        ((tag, content),) = data.items()
        read = self._adapters.by_tag[tag].decode
        assert read
        return read(content, self)

    def each(self, items: Any) -> list[Any]:
        """Decode the items of a collection."""
        return [self.decode(item) for item in items]
