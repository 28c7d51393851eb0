"""Write a value for the other process.

None, truth values, text and ordinary numbers are JSON's own. All else is a list that starts with a tag, and `reading`
has a method for each tag.
"""

import enum
import os
import re
import sys
import types
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from ... import codec
from .channel import LARGEST_MESSAGE
from .ledger import Copy, Ledger
from .mutables import Block, Container, block_for, container_for
from .proxies import PLAIN_BASES, SPECIAL_METHODS, plain_base

PLAIN_CLASSES = {kind.__name__: kind for kind in (*PLAIN_BASES, bool, object, type(None))}
CONSTANTS = {"Ellipsis": Ellipsis, "NotImplemented": NotImplemented}
VIEWS: dict[type, str] = {type({}.keys()): "keys", type({}.values()): "values", type({}.items()): "items"}
# The codec writes these too, but as something else.
_NOT_AS_THEY_ARE = ("other", "drained", "dict", "list", "tuple")
CODEC_PACKAGES = ("builtins", "datetime", "decimal", "fractions", "numpy", "pandas", "torch")
_METHOD_TYPES = (types.FunctionType, types.MethodDescriptorType, types.WrapperDescriptorType)


class Writer:
    """Writes values. Each side has a subclass, which says whose an object is."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    def is_own_class(self, kind: type) -> bool:
        """Tell whether a class is defined by this side's own code, and not by a library."""
        raise NotImplementedError

    def write_object(self, value: Any) -> Any:
        """Write what does not cross as a copy: a class, an error or any other object."""
        if issubclass(type(value), type):
            return self.write_class(value)
        if issubclass(type(value), BaseException) and not self.is_own_class(type(value)):
            return self._error(value)
        return self._proxied(value)

    def write_text(self, text: str) -> str:
        """Write text or a path."""
        return text

    def write(self, value: Any) -> Any:
        kind = type(value)
        if kind is str:
            return self.write_text(value)
        if value is None or kind is bool or kind is float or (kind is int and value.bit_length() < 64):
            return value
        number = self.ledger.number_of(value)
        if number is not None and (number in self.ledger.copies or not self.ledger.is_own(number)):
            return ["known", number]
        if container := container_for(kind):
            return self._container(value, container)
        if kind in (types.FunctionType, types.MethodType):
            return self.write_object(value)
        return self._immutable(value) or self._by_codec(value) or self.write_object(value)

    def each(self, values: Iterable[Any]) -> list[Any]:
        return [self.write(value) for value in values]

    def content(self, copy: Copy) -> Any:
        """Write what a mutable value holds now, and remember that."""
        copy.snapshot = copy.kind.snapshot(copy.value)
        if isinstance(copy.kind, Block):
            return codec.encode(copy.value, limit=LARGEST_MESSAGE // 2)
        return self.each(copy.snapshot)

    def write_class(self, kind: type) -> Any:
        """Write a class by its name if the other side has it too, and else as the description of a mirror."""
        if PLAIN_CLASSES.get(kind.__name__) is kind:
            return ["plain_class", kind.__name__]
        number = self.ledger.number_of(kind)
        if number is not None:
            return ["known", number]
        is_own = self.is_own_class(kind)
        bases = [self.write_class(base) for base in kind.__bases__]
        description = {
            "name": kind.__name__,
            "qualified": kind.__qualname__,
            "module": str(kind.__module__),
            "methods": {name: each is not None for name, each in vars(kind).items() if name in SPECIAL_METHODS},
            "traits": _traits(kind, is_own),
        }
        if issubclass(kind, BaseException) and not is_own:
            return ["error_class", description, bases]
        return ["mirror", self.ledger.add(kind), description, bases]

    def _container(self, value: Any, container: Container) -> Any:
        number = self.ledger.add(value)
        # The factory of a `defaultdict`, or the greatest length of a `deque`.
        setting = getattr(value, "default_factory", None) or getattr(value, "maxlen", None)
        return [
            "container",
            number,
            container.kind.__name__,
            self.write(setting),
            self._share(number, value, container),
        ]

    def _share(self, number: int, value: Any, kind: Container | Block) -> Any:
        copy = self.ledger.copies[number] = Copy(value, kind)
        return self.content(copy)

    def _immutable(self, value: Any) -> Any:
        """Write a value of one of the immutable types that the codec would not keep as they are, or return None."""
        kind = type(value)
        numpy = sys.modules.get("numpy")
        if kind in (tuple, frozenset):
            return [kind.__name__, self.each(value)]
        if kind is slice:
            return ["slice", self.each((value.start, value.stop, value.step))]
        if kind in VIEWS:
            return ["view", VIEWS[kind], self.each(value)]
        if value is Ellipsis or value is NotImplemented:
            return ["constant", repr(value)]
        if kind is re.Pattern:
            return ["pattern", self.write(value.pattern), int(value.flags)]
        if issubclass(kind, PurePath) or kind.__name__ == "LocalPath":  # The second is pytest's `tmpdir`.
            return ["path", self.write_text(os.fspath(value))]
        if numpy and issubclass(kind, numpy.generic):
            return ["numpy_scalar", codec.encode(numpy.asarray(value))]
        if numpy and issubclass(kind, numpy.dtype) and not value.names:
            return ["dtype", value.str]
        return None

    def _by_codec(self, value: Any) -> Any:
        """Write a value that the codec keeps as it is, or return None."""
        kind = type(value)
        if str(kind.__module__).partition(".")[0] not in CODEC_PACKAGES:
            return None
        if codec.ADAPTERS.for_type(kind).tag in _NOT_AS_THEY_ARE:
            return None
        data = codec.encode(value, limit=LARGEST_MESSAGE // 2)
        if _has_gaps(data):
            return None
        block = block_for(kind)
        if not block:
            return ["value", data]
        number = self.ledger.add(value)
        self.ledger.copies[number] = Copy(value, block, block.snapshot(value))
        return ["block", number, data]

    def _error(self, error: BaseException) -> Any:
        """Write an error of a built-in class or a library's, which the other side makes anew."""
        arguments = error.args
        if isinstance(error, OSError) and error.filename is not None:
            arguments = (*arguments, error.filename)
        attributes = {name: self.write(each) for name, each in vars(error).items() if not name.startswith("_")}
        return ["error", self.write_class(type(error)), self.each(arguments), attributes]

    def _proxied(self, value: Any) -> Any:
        """Write an object that stays here. It is described each time, since its earlier proxy may be gone."""
        kind = type(value)
        number = self.ledger.number_of(value)
        if number is None:
            number = self.ledger.add(value)
        if kind is object:
            return ["sentinel", number]
        mirror = self.write_class(kind)
        base: Any = plain_base(kind)
        content = None
        if container := container_for(base):
            content = self._share(number, value, container)
        elif base in (tuple, frozenset):
            content = self.write(base(base.__iter__(value)))
        elif base:
            content = self.write(base(*base.__getnewargs__(value)))
        elif issubclass(kind, BaseException):
            content = self.write(tuple(each for each in value.args if each is not value))
        return ["proxy", number, mirror, content]


def _traits(kind: type, is_own: bool) -> list[str]:
    traits = {
        "library": not is_own,
        "enum": isinstance(kind, enum.EnumMeta),
        "function": kind in _METHOD_TYPES,
        "coroutine": kind is types.CoroutineType,
    }
    return [name for name, holds in traits.items() if holds]


def _has_gaps(data: Any) -> bool:
    """Tell whether the codec has left something out, such as the objects in an array."""
    if isinstance(data, dict):
        return "other" in data or any(map(_has_gaps, data.values()))
    if isinstance(data, list):
        return any(_has_gaps(item) for item in data if type(item) in (dict, list))
    return False
