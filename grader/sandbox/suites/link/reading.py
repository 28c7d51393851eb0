"""Read a value that the other process has written. Whatever the data, no code of its choice runs here."""

import collections
import importlib
import re
from pathlib import Path
from typing import Any

from ... import codec
from .ledger import Copy, Ledger
from .mutables import CONTAINERS, Block, Container, block_for, container_for
from .proxies import PLAIN_BASES, is_mirror, loaded_class, make_mirror, plain_base
from .writing import CONSTANTS, PLAIN_CLASSES

# Any other that is no `Exception`, such as `KeyboardInterrupt`, would steer the process in which it is raised.
_HARMLESS_ERRORS = (Exception, SystemExit, GeneratorExit)


class Reader:
    """Reads values. The method `read_TAG` reads those with that tag, and raises some error if the data is wrong."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._error_mirrors: dict[tuple[str, str], type] = {}

    def read(self, data: Any) -> Any:
        if type(data) is dict:
            raise ValueError("no value is written as a bare dict")
        if type(data) is not list:
            return data
        return getattr(self, f"read_{data[0]}")(*data[1:])

    def each(self, items: list[Any]) -> list[Any]:
        return [self.read(item) for item in items]

    def fill(self, copy: Copy, content: Any) -> None:
        """Make a mutable value hold what it holds in the other process."""
        if isinstance(copy.kind, Block):
            new = codec.decode(content, native=True)
            if type(new) is type(copy.value):  # Or else it has come to hold what cannot cross.
                copy.kind.fill(copy.value, new)
        else:
            copy.kind.fill(copy.value, self.each(content))
        copy.snapshot = copy.kind.snapshot(copy.value)

    def read_known(self, number: int) -> Any:
        found = self.ledger.find(number)
        if found is None:
            raise LookupError(number)
        return found

    def read_tuple(self, items: list[Any]) -> Any:
        return tuple(self.each(items))

    def read_frozenset(self, items: list[Any]) -> Any:
        return frozenset(self.each(items))

    def read_slice(self, items: list[Any]) -> Any:
        return slice(*self.each(items))

    def read_view(self, kind: str, items: list[Any]) -> Any:
        if kind == "keys":
            return dict.fromkeys(self.each(items)).keys()
        if kind == "values":
            return dict(enumerate(self.each(items))).values()
        return dict(self.each(items)).items()

    def read_constant(self, name: str) -> Any:
        return CONSTANTS[name]

    def read_pattern(self, pattern: Any, flags: int) -> Any:
        return re.compile(self.read(pattern), flags)

    def read_path(self, text: str) -> Any:
        return Path(text)

    def read_numpy_scalar(self, array: Any) -> Any:
        return codec.decode(array, native=True)[()]

    def read_dtype(self, name: str) -> Any:
        return importlib.import_module("numpy").dtype(str(name))

    def read_value(self, data: Any) -> Any:
        return codec.decode(data, native=True)

    def read_block(self, number: int, data: Any) -> Any:
        value = codec.decode(data, native=True).copy()  # A view of it then holds it, and not its base.
        block = block_for(type(value))
        if not block:
            raise ValueError("this is no array or table")
        self.ledger.add(value, number)
        self.ledger.copies[number] = Copy(value, block, block.snapshot(value))
        return value

    def read_container(self, number: int, name: str, setting: Any, content: Any) -> Any:
        container = CONTAINERS[name]
        value = container.kind()
        if container.kind is collections.deque:
            value = collections.deque(maxlen=setting)
        self.ledger.add(value, number)
        if container.kind is collections.defaultdict:
            value.default_factory = self.read(setting)
        return self._share(number, value, container, content)

    def _share(self, number: int, value: Any, container: Container, content: Any) -> Any:
        copy = self.ledger.copies[number] = Copy(value, container, snapshot=[])
        self.fill(copy, content)
        return value

    def read_plain_class(self, name: str) -> Any:
        return PLAIN_CLASSES[name]

    def read_mirror(self, number: int, description: dict[str, Any], bases: list[Any]) -> Any:
        mirror = make_mirror(**description, bases=self._bases(bases))
        self.ledger.add(mirror, number)
        return mirror

    def _bases(self, written: list[Any]) -> list[type]:
        """Return those of a class's bases that a mirror may have."""
        bases = self.each(written)
        return [base for base in bases if is_mirror(base) or base in PLAIN_BASES or _is_harmless_error(base)]

    def read_error_class(self, description: dict[str, Any], written_bases: list[Any]) -> Any:
        """Return this process's own class of that name, or else a new one with that name and those bases."""
        bases = tuple(base for base in self.each(written_bases) if _is_harmless_error(base))
        module, name = key = description["module"], description["name"]
        found = loaded_class(module, name)
        if _is_harmless_error(found):
            return found
        if key not in self._error_mirrors:
            self._error_mirrors[key] = type(name, bases or (BaseException,), {"__module__": module})
        return self._error_mirrors[key]

    def read_error(self, written_class: Any, arguments: list[Any], attributes: dict[str, Any]) -> Any:
        if written_class[0] != "error_class":
            raise ValueError("this is no class of error")
        kind, args = self.read(written_class), self.each(arguments)
        try:
            error = kind(*args) if kind.__module__ == "builtins" else _blank_error(kind, args)
        except TypeError:
            error = _blank_error(Exception, args)
        values = {name: self.read(each) for name, each in attributes.items()}
        vars(error).update({name: each for name, each in values.items() if not hasattr(kind, name) and name[0] != "_"})
        return error

    def read_sentinel(self, number: int) -> Any:
        """Return what stands for a bare `object()`, which has nothing to forward and needs only its identity."""
        found = self.ledger.find(number)
        if type(found) is not object:
            found = object()
            self.ledger.add(found, number)
        return found

    def read_proxy(self, number: int, written_class: Any, content: Any) -> Any:
        mirror = self.read(written_class)
        if self.ledger.is_own(number) or not is_mirror(mirror):
            raise ValueError("this is no object of the other process")
        base: Any = plain_base(mirror)
        if container := container_for(base):
            proxy = base.__new__(mirror)
            self.ledger.add(proxy, number)
            return self._share(number, proxy, container, content)
        value = self.read(content)
        proxy = self.ledger.find(number)
        if proxy is not None:
            return proxy
        if base:  # An integer or a tuple cannot be held weakly.
            proxy = base.__new__(mirror, value)
            self.ledger.add(proxy, number)
        else:
            proxy = _blank_error(mirror, value) if issubclass(mirror, BaseException) else object.__new__(mirror)
            self.ledger.add_proxy(proxy, number)
        return proxy


def _is_harmless_error(kind: Any) -> bool:
    return issubclass(type(kind), type) and (kind is BaseException or issubclass(kind, _HARMLESS_ERRORS))


def _blank_error(kind: Any, args: Any) -> Any:
    """Make an error without running its class's own code."""
    built_in = next(base for base in kind.__mro__ if base.__module__ == "builtins" and not is_mirror(base))
    error = built_in.__new__(kind)
    vars(BaseException)["args"].__set__(error, tuple(args))
    return error
