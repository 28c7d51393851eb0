"""What the student's code may do with the objects that a test passes to it.

It may call and operate on what it was lent, and read the public attributes of the tests' own classes, of mocks and of
a few kinds that are safe. Nothing else: `__globals__`, `gi_frame` and `configure_mock` all lead to the tests.
"""

import copy
import functools
import inspect
import io
import queue
import random
import re
import sys
import types
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..link.proxies import PLAIN_BASES, SPECIAL_METHODS

_LABELS = ("__name__", "__qualname__", "__doc__", "__module__")
_SAFE_KINDS = (io.IOBase, queue.Queue, random.Random, re.Match, types.SimpleNamespace, memoryview, *PLAIN_BASES)
_SAFE_LIBRARIES = ("networkx", "numpy.random", "scipy", "sklearn", "torch")
_PLAIN_VALUES = (*PLAIN_BASES, bool, type(None))
_OF_GENERATORS = ("send", "throw", "close")
# A format string can name any attribute.
_NEVER = ("format", "format_map")
_OF_MOCKS_ALONE = ("method_calls", "mock_calls")


class Lender:
    """Does the operations that the student's code asks for."""

    def __init__(self, suite: Path) -> None:
        self._suite = str(suite)

    def is_tests_own(self, kind: type) -> bool:
        """Tell whether a test file defines the class. A class of tests does not count, since it holds them."""
        if issubclass(kind, unittest.TestCase) or kind.__name__.startswith("Test"):
            return False
        file = vars(sys.modules[kind.__module__]).get("__file__") if kind.__module__ in sys.modules else None
        return kind.__module__ == "__main__" or str(file).startswith(self._suite)

    def do(self, operation: str, owner: Any, *arguments: Any) -> Any:
        if operation == "special":
            return self._special(owner, *arguments)
        if operation == "get":
            [name] = arguments
            self._insist(owner, name, self._may_read)
            return getattr(owner, name)
        if operation == "set":
            name, value = arguments
            self._insist(owner, name, functools.partial(self._may_change, value=value))
            return setattr(owner, name, value)
        if operation == "dir":
            return [name for name in dir(owner) if self._may_read(owner, name)]
        if operation in ("copy", "deepcopy"):
            return getattr(copy, operation)(owner)
        raise AttributeError(f"`{operation}` cannot be done to an object of the tests")

    def _special(self, owner: Any, name: str, args: tuple[Any, ...], keywords: tuple[tuple[str, Any], ...]) -> Any:
        if type(name) is not str or name not in SPECIAL_METHODS or not self._is_lent(owner):
            raise TypeError("this cannot be done to an object of the tests")
        if name == "__call__":
            return owner(*args, **dict(keywords))
        if isinstance(owner, type):
            return getattr(type(owner), name)(owner, *args)
        return getattr(owner, name)(*args, **dict(keywords))

    def _is_lent(self, owner: Any) -> bool:
        """A value that crosses as a copy is never lent, and nor is a library's class."""
        if issubclass(type(owner), type):
            return self.is_tests_own(owner)
        return type(owner) not in PLAIN_BASES

    def _insist(self, owner: Any, name: str, may: Callable[[Any, str], bool]) -> None:
        if type(name) is not str or not self._is_lent(owner) or not may(owner, name):
            raise AttributeError(f"this {type(owner).__name__} is the test's, which does not lend its {name!r}")

    def _may_read(self, owner: Any, name: str) -> bool:
        if name in _LABELS:
            return True
        if name.startswith("_") or name in _NEVER:
            return False
        kind = owner if issubclass(type(owner), type) else type(owner)
        if _is_mock(kind):
            is_of_mocks = hasattr(sys.modules["unittest.mock"].AsyncMock, name) or name in _OF_MOCKS_ALONE
            return not is_of_mocks and not name.startswith("assert")
        if kind is types.GeneratorType:
            return name in _OF_GENERATORS
        return self.is_tests_own(kind) or issubclass(kind, _SAFE_KINDS) or kind.__module__.startswith(_SAFE_LIBRARIES)

    def _may_change(self, owner: Any, name: str, value: Any) -> bool:
        """Only data may be set. A method that the test calls afterwards must still be its own."""
        kind = type(owner)
        if name in _LABELS or issubclass(kind, type) or not self._may_read(owner, name):
            return False
        if _is_mock(kind):  # The test goes on to ask its children how they were called.
            return type(value) in _PLAIN_VALUES
        return not inspect.isroutine(inspect.getattr_static(owner, name, None))


def _is_mock(kind: type) -> bool:
    mock = sys.modules.get("unittest.mock")
    return mock is not None and issubclass(kind, mock.NonCallableMock)
