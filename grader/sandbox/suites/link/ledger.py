"""The numbers by which both processes know the objects that have crossed."""

import itertools
import sys
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .mutables import Block, Container


@dataclass(slots=True)
class Copy:
    """A mutable value of which the other process has a copy."""

    value: Any
    kind: Container | Block
    snapshot: Any = None
    """What it held when the two last agreed."""


def _holders(copy: Copy) -> int:
    return sys.getrefcount(copy.value)


# With the ledger's own table of objects.
_HELD_BY_LEDGER = _holders(Copy([], None)) + 1  # type: ignore[arg-type]


class Ledger:
    """Numbers objects. One process gives even numbers and the other odd ones, so they never need to agree on one."""

    def __init__(self, parity: int) -> None:
        self._parity = parity
        self._fresh = itertools.count(parity, 2)
        self._objects: dict[int, Any] = {}
        self._proxies: dict[int, weakref.ref[Any]] = {}
        self._numbers: dict[int, int] = {}
        self._dropped: set[int] = set()
        self.copies: dict[int, Copy] = {}

    def is_own(self, number: int) -> bool:
        """Tell whether this process gave the number."""
        return number % 2 == self._parity

    def number_of(self, value: object) -> int | None:
        return self._numbers.get(id(value))

    def find(self, number: int) -> Any:
        """Return the object with a number, or None."""
        if number in self._proxies:
            return self._proxies[number]()
        return self._objects.get(number)

    def add(self, value: object, number: int | None = None) -> int:
        """Keep an object, under a new number or under the other process's."""
        if number is None:
            number = next(self._fresh)
        elif self.is_own(number) or number in self._objects:
            raise ValueError("that number is taken")
        self._objects[number] = value
        self._numbers[id(value)] = number
        return number

    def add_proxy(self, proxy: object, number: int) -> None:
        """Know a proxy only as long as it is in use, so that the other process can then free the original."""
        address = id(proxy)

        def dropped(_: object) -> None:
            del self._numbers[address], self._proxies[number]
            self._dropped.add(number)

        self._dropped.discard(number)
        self._proxies[number] = weakref.ref(proxy, dropped)
        self._numbers[address] = number

    def changed(self) -> Iterator[tuple[int, Copy]]:
        """Yield the copies that have changed in this process."""
        for number, copy in list(self.copies.items()):
            if not copy.kind.is_as(copy.value, copy.snapshot):
                yield number, copy

    def unused(self) -> list[int]:
        """Forget, and return the numbers of, what nothing in this process holds any more."""
        numbers = [
            number
            for number, copy in self.copies.items()
            if _holders(copy) <= _HELD_BY_LEDGER and not self._is_behind_a_proxy(number, copy)
        ]
        self.forget(numbers)
        while self._dropped:
            numbers.append(self._dropped.pop())
        return numbers

    def _is_behind_a_proxy(self, number: int, copy: Copy) -> bool:
        """Tell whether it is of a container's subclass, whose methods the other process may still call."""
        return self.is_own(number) and isinstance(copy.kind, Container) and type(copy.value) is not copy.kind.kind

    def forget(self, numbers: list[int]) -> None:
        for number in numbers:
            self.copies.pop(number, None)
            if number in self._objects:
                self._numbers.pop(id(self._objects.pop(number)), None)
