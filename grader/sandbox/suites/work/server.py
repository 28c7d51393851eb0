"""Do what the tests ask of the student's code."""

import contextlib
import copy
import functools
import importlib
import inspect
import os
import sys
import types
from collections.abc import Callable
from typing import Any, NoReturn

from ... import interpreter, record, seeds
from ...recorders import errors
from ...recorders.last_line import LastLine
from ..link.channel import Channel, Lost
from ..link.ledger import Ledger
from ..link.libraries import may_stand_for
from ..link.peer import Peer
from ..link.reading import Reader
from ..link.writing import Writer
from .surroundings import Surroundings

# Those between `Server.stop` and the student's function.
_OWN_FRAMES = 9
# Their functions belong to another module, or say that they do.
_GATHERING_MODULES = ("numpy", "numpy.testing", "pandas.testing", "nose.tools", "os.path", "random", "operator")


class _WorkWriter(Writer):
    def is_own_class(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        if module is None or kind.__module__ == "__main__":
            return True
        return record.is_in_folder(str(vars(module).get("__file__")))

    def write_object(self, value: Any) -> Any:
        if not isinstance(value, types.ModuleType):
            return super().write_object(value)
        number = self.ledger.number_of(value)
        return ["known", number] if number is not None else ["module", self.ledger.add(value), value.__name__]


class _WorkReader(Reader):
    def read_named(self, module: str, name: str) -> Any:
        """Return this process's own copy of a library's module, function or class."""
        found = importlib.import_module(module)
        for part in filter(None, name.split(".")):
            found = getattr(found, part)
        return found


class Server(Peer):
    """The work's end of the link. The method `do_NAME` does the operation of that name."""

    def __init__(self, channel: Channel) -> None:
        ledger = Ledger(parity=1)
        super().__init__(channel, _WorkWriter(ledger), _WorkReader(ledger))
        self._surroundings = Surroundings(self)
        self._called: list[record.Place] = []
        self._loop: Any = None

    def stop(self, sections: list[str], module: types.ModuleType) -> None:
        """Serve the tests that are due at the end of these sections. The process ends when they need it no more."""
        interpreter.start_stack_here()
        interpreter.discount_frames(_OWN_FRAMES)
        with self._surroundings.installed():
            self.send({"sections": sections}, (module,))
            self.serve()

    def end(self, reason: BaseException) -> NoReturn:
        try:
            if not isinstance(reason, Lost):
                record.emit("Crash", **errors.crash(reason))
            seeds.report_use()
        finally:
            os._exit(0)

    def do(self, operation: str, arguments: list[Any]) -> Any:
        return getattr(self, f"do_{operation}")(*arguments)

    def news(self) -> dict[str, Any]:
        news = self._surroundings.news()
        if self._called:
            news["called"], self._called = self._called, []
        return news

    def take_news(self, news: dict[str, Any]) -> None:
        self._surroundings.take_news(news)

    def about_error(self, error: BaseException) -> Any:
        return errors.outcome(error)

    do_get = staticmethod(getattr)
    do_set = staticmethod(setattr)
    do_delete = staticmethod(delattr)
    do_dir = staticmethod(dir)
    do_copy = staticmethod(copy.copy)
    do_deepcopy = staticmethod(copy.deepcopy)
    do_reload = staticmethod(importlib.reload)
    do_source = staticmethod(inspect.getsource)

    def do_special(self, owner: Any, name: str, args: tuple[Any, ...], keywords: tuple[tuple[str, Any], ...]) -> Any:
        if name == "__call__":
            return self._call(owner, args, dict(keywords))
        if isinstance(owner, type):
            return getattr(type(owner), name)(owner, *args)
        return getattr(owner, name)(*args, **dict(keywords))

    def _call(self, function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Make a call, and note the line at which it ended."""
        if type(function) not in (types.FunctionType, types.MethodType):
            return function(*args, **keywords)
        last_line = LastLine(function)
        try:
            return last_line.during(functools.partial(function, **keywords))(*args)
        finally:
            self._called = last_line.stack or self._called

    def do_import(self, name: str, afresh: bool) -> Any:
        """Return a module. With `afresh` its code is run again, since the test may want to see what that prints."""
        if afresh and getattr(sys.modules.get(name), "__file__", None):
            loaded = sys.modules.pop(name)
            try:
                return importlib.import_module(name)
            finally:
                sys.modules.setdefault(name, loaded)
        return importlib.import_module(name)

    def do_names(self, module: types.ModuleType) -> tuple[str, ...]:
        return tuple(vars(module))

    def do_global(self, module: types.ModuleType, name: str) -> tuple[Any, str, bool]:
        """Return a module's attribute, the library that it is or is from, if any, and whether it is that itself."""
        value = getattr(module, name)
        if isinstance(value, types.ModuleType):
            is_own = record.is_in_folder(str(vars(value).get("__file__")))
            return value, "" if is_own else value.__name__, True
        return value, _library_with(name, value) if callable(value) else "", False

    def do_signature(self, function: Callable[..., Any]) -> Any:
        """Return the name, kind, default and annotation of each parameter, and the annotation of the result."""
        signature = inspect.signature(function)
        parameters = tuple(
            (each.name, int(each.kind), _unless_empty(each.default), _unless_empty(each.annotation))
            for each in signature.parameters.values()
        )
        return parameters, _unless_empty(signature.return_annotation)

    def do_await(self, awaitable: Any) -> Any:
        import asyncio

        self._loop = self._loop or asyncio.new_event_loop()
        return self._loop.run_until_complete(awaitable)

    def do_equals_anything(self, value: Any) -> bool:
        """Tell whether a value says that it equals an object which it cannot know."""
        with contextlib.suppress(Exception):
            return (value == object()) is True
        return False


def _library_with(name: str, value: Any) -> str:
    """Return the library's module that has this function or class under this name, if there is one."""
    parts = str(getattr(value, "__module__", "")).split(".")
    for library in (*(".".join(parts[:end]) for end in range(1, len(parts) + 1)), *_GATHERING_MODULES):
        module = sys.modules.get(library)
        if module and may_stand_for(name, library, is_module=False) and vars(module).get(name) is value:
            return "" if record.is_in_folder(str(vars(module).get("__file__"))) else library
    return ""


def _unless_empty(value: Any) -> tuple[Any, ...]:
    return () if value is inspect.Parameter.empty else (value,)
