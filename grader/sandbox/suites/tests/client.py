"""The tests' end of the link. It notes each point at which the student's own code has a say in a verdict."""

import functools
import importlib
import inspect
import os
import sys
import types
from collections.abc import Callable, Generator
from typing import Any, NoReturn

from ..constants import digest_of_constant
from ..link.channel import Channel, Lost
from ..link.ledger import Copy, Ledger
from ..link.libraries import may_stand_for
from ..link.peer import Peer
from ..link.proxies import ARITHMETIC, is_forwarded, is_mirror, is_proxy
from ..link.reading import Reader
from ..link.writing import Writer
from ..notes import BETWEEN_ITS_OWN, EQUALS_ANYTHING
from . import surroundings
from .folders import Folders
from .helpers import Helpers
from .lending import Lender
from .witness import Witness

_OPERATORS = {
    **dict.fromkeys(("__eq__", "__ne__"), "`==`"),
    **dict.fromkeys(("__lt__", "__le__", "__gt__", "__ge__"), "`<` or `>`"),
    "__contains__": "`in`",
    **{f"__{side}{name}__": f"`__{name}__`" for name in ARITHMETIC for side in ("", "r", "i")},
}
# Any two objects may say that they differ.
_NO_SAY = {"__eq__": False, "__ne__": True}
_NOT_IN_THE_WORK = ("_pytest", "pytest", "unittest", "__main__")


class StandIn(types.ModuleType):
    """Stands for a module of the work's process."""

    def __getattr__(self, name: str) -> Any:
        if not is_forwarded(name):
            raise AttributeError(name)
        return _client.member(self, name, functions_too=False)[0]

    def __setattr__(self, name: str, value: Any) -> None:
        if is_forwarded(name):
            _client.change(self, "set", name, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        _client.change(self, "delete", name)

    def __dir__(self) -> list[str]:
        return sorted(_client.names_in(self))


class _TestsWriter(Writer):
    def __init__(self, ledger: Ledger, folders: Folders, lender: Lender) -> None:
        super().__init__(ledger)
        self._folders = folders
        self._lender = lender

    def is_own_class(self, kind: type) -> bool:
        return self._lender.is_tests_own(kind) or kind.__module__.startswith(_NOT_IN_THE_WORK)

    def write_text(self, text: str) -> str:
        return self._folders.lend(text)

    def write_object(self, value: Any) -> Any:
        return self._named(value) or super().write_object(value)

    def _named(self, value: Any) -> Any:
        """Write a library's module, function or class as its name, since the work has its own copy. Else give None."""
        if type(value) is types.ModuleType:
            module, name = value.__name__, ""
        elif inspect.isroutine(value) or issubclass(type(value), type) or type(value).__name__ == "ufunc":
            module, name = getattr(value, "__module__", "numpy"), getattr(value, "__name__", "")
        else:
            return None
        holder = sys.modules.get(module)
        if type(holder) is not types.ModuleType or module.startswith((*_NOT_IN_THE_WORK, __name__.partition(".")[0])):
            return None
        if str(vars(holder).get("__file__")).startswith(str(self._folders.suite)):
            return None
        return ["named", module, name] if not name or vars(holder).get(name) is value else None


class _TestsReader(Reader):
    def __init__(self, ledger: Ledger, lender: Lender, helpers: Helpers) -> None:
        super().__init__(ledger)
        self._lender = lender
        self._helpers = helpers

    def fill(self, copy: Copy, content: Any) -> None:
        self._helpers.on_change(copy.value)
        super().fill(copy, content)

    def read_known(self, number: int) -> Any:
        found = super().read_known(number)
        if self.ledger.is_own(number) and issubclass(type(found), type) and not self._lender.is_tests_own(found):
            return None  # It was described only as the class of something. To call it could open a file, say.
        return found

    def read_module(self, number: int, name: str) -> Any:
        module = StandIn(name)
        self.ledger.add(module, number)
        return module


class Client(Peer):
    """Reaches the student's code on behalf of the tests. `on_end` is told why the link has broken."""

    def __init__(self, channel: Channel, folders: Folders, witness: Witness, helpers: dict[str, Any]) -> None:
        global _client
        _client = self
        ledger = Ledger(parity=0)
        self._lender = Lender(folders.suite)
        self.helpers = Helpers(helpers, ledger, witness, folders.scrubbed)
        reader = _TestsReader(ledger, self._lender, self.helpers)
        super().__init__(channel, _TestsWriter(ledger, folders, self._lender), reader)
        self.witness = witness
        self.surroundings = surroundings.Surroundings(self.writer)
        self.on_end: Callable[[BaseException], None] = lambda _: None
        self._unreplayed: list[tuple[dict[str, Any], list[Any]]] = []
        self._methods: dict[int | None, str] = {}
        self._equals_anything: dict[int, bool] = {}
        self._names: dict[int, frozenset[str]] = {}
        self._is_stopped = False

    def next_stop(self) -> tuple[list[str], StandIn]:
        """Let the work go on until it stops for tests. Return the sections that have ended, and its module."""
        if self._is_stopped:
            self.send({}, (None,))
        message, values = self.serve()
        self._unreplayed.clear()
        self._names.clear()
        self._is_stopped = True
        if type(message.get("sections")) is not list or type(values[0]) is not StandIn:
            self.end(Lost())
        return message["sections"], values[0]

    def end(self, reason: BaseException) -> NoReturn:
        try:
            if not isinstance(reason, Lost):
                self.on_end(reason)
        finally:
            os._exit(0)

    def news(self) -> dict[str, Any]:
        return self.surroundings.news()

    def take_news(self, news: dict[str, Any]) -> None:
        if news:
            self.witness.notes.called = news.get("called") or self.witness.notes.called
            self._unreplayed.append((news, self.reader.each(news.get("warnings", []))))

    def _replay(self) -> None:
        """It waits until a message is read, since the test may have made a warning an error, or mocked a stream."""
        while self._unreplayed:
            surroundings.replay(*self._unreplayed.pop(0))

    def ask(self, operation: str, *arguments: Any) -> Any:
        self.witness.notes.uses_work = True
        if operation in ("set", "delete"):
            self.helpers.on_assignment(arguments[0])
        try:
            result = super().ask(operation, *arguments)
        finally:
            self._replay()
        return _signature(*result) if operation == "signature" else result

    def on_error(self, error: BaseException, about: Any) -> None:
        self.witness.notes.error, self.witness.notes.about_error = error, about

    def do(self, operation: str, arguments: list[Any]) -> Any:
        self._replay()
        if operation == "read":
            method, size = arguments
            return sys.stdin.read(size) if method == "read" else sys.stdin.readline(size)
        number = self.ledger.number_of(arguments[0])
        if number is None or not self.ledger.is_own(number) or _is_copy(arguments[0]):
            raise TypeError("the test has not lent this")
        try:
            return self._lender.do(operation, *arguments)
        except BaseException as error:
            if isinstance(error, AssertionError) or type(error).__name__ == "Failed":
                self.witness.notes.operators.add("a failed assertion in a function of the test")
                self.witness.notes.has_revealed = True
            raise

    def names_in(self, module: StandIn) -> frozenset[str]:
        """Return the names that a module defines."""
        if id(module) not in self._names:
            self._names[id(module)] = frozenset(name for name in self.ask("names", module) if type(name) is str)
        return self._names[id(module)]

    def change(self, module: StandIn, operation: str, *arguments: Any) -> None:
        """Set or delete one of a module's names."""
        self._names.pop(id(module), None)
        self.ask(operation, module, *arguments)

    def member(self, module: StandIn, name: str, functions_too: bool) -> tuple[Any, bool]:
        """Return what a name of a module holds, and whether that is the work's own.

        For a library's module, and with `functions_too` for its function or class, it is this process's copy.
        """
        is_own = True

        def read() -> Any:
            nonlocal is_own
            value, is_own = self._member(module, name, functions_too)
            if name not in self.witness.notes.constants:
                self.witness.notes.constants[name] = digest_of_constant(value)
            return value

        return self.helpers.member(module, name, read), is_own

    def _member(self, module: StandIn, name: str, functions_too: bool) -> tuple[Any, bool]:
        value, library, is_module = self.ask("global", module, name)
        if library and (is_module or functions_too) and may_stand_for(name, str.__str__(library), bool(is_module)):
            try:
                found = importlib.import_module(library)
                return found if is_module else getattr(found, name), False
            except (ImportError, AttributeError):
                pass
        return value, True

    def attribute(self, owner: Any, name: str) -> Any:
        value = self.helpers.attribute(owner, name, functools.partial(super().attribute, owner, name))
        if is_proxy(owner) and is_proxy(value):
            self._methods[self.ledger.number_of(value)] = name
        return value

    def special(self, owner: Any, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        call = functools.partial(self._special, owner, name, args, kwargs)
        if self.is_reading:
            return call()
        return self.helpers.special(owner, name, (args, tuple(kwargs.items())), call)

    def _special(self, owner: Any, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if name == "__await__":
            return self._awaited(owner)
        if name == "__call__":
            return self._call(owner, args, kwargs)
        if name in ("__exit__", "__aexit__"):
            return self._exit(owner, name, args)
        if name not in _OPERATORS or self.is_reading:
            return super().special(owner, name, args, kwargs)
        notes = self.witness.notes
        is_between_own = is_proxy(args[0])
        notes.has_revealed |= not is_between_own and args[0] is not None
        result = super().special(owner, name, args, kwargs)
        if result is not NotImplemented and result is not _NO_SAY.get(name, NotImplemented) and owner is not args[0]:
            notes.operators.add(_OPERATORS[name] + (BETWEEN_ITS_OWN if is_between_own else ""))
            if name in _NO_SAY and self._says_it_equals_anything(owner):
                notes.operators.add(EQUALS_ANYTHING)
        return result

    def _says_it_equals_anything(self, owner: Any) -> bool:
        if id(type(owner)) not in self._equals_anything:
            self._equals_anything[id(type(owner))] = self.ask("equals_anything", owner) is True
        return self._equals_anything[id(type(owner))]

    def _call(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        method = self._methods.get(self.ledger.number_of(function))
        if method and (args or kwargs):
            self.witness.notes.trusted.add(f"`.{method}(…)`")
        try:
            return super().special(function, "__call__", args, kwargs)
        except StopIteration:  # It would end a `map` early, and `all` of nothing is true.
            self.witness.notes.operators.add("`StopIteration` from a call")
            raise

    def _exit(self, manager: Any, name: str, args: tuple[Any, ...]) -> Any:
        kind, error, _ = args
        self.witness.notes.has_revealed |= isinstance(error, AssertionError)
        result = super().special(manager, name, (kind, error, None), {})
        if kind is not None and result is not None and result is not False:
            self.witness.notes.operators.add(f"a `with` that may swallow `{kind.__name__}`")
        return result

    def _awaited(self, awaitable: Any) -> Generator[None, None, Any]:
        """Have the work's own event loop see it through."""
        yield from ()
        return self.ask("await", awaitable)

    def subclass(self, name: str) -> type:
        """Give a class that fails each test which uses it, so that the file's other tests still work."""

        def refuse(*_: object, **__: object) -> NoReturn:
            self.witness.doom(f"Its class `{name}` extends a class of the student's.")

        return type(name, (), {"__new__": refuse, "__init_subclass__": classmethod(lambda *_, **__: None)})


_client: Client


def _is_copy(value: Any) -> bool:
    """Tell whether the work has a copy of its own, and so no need of this one's methods, such as a frame's `eval`."""
    return not is_mirror(value) and type(value).__module__.partition(".")[0] == "pandas"


def _signature(parameters: Any, returns: Any) -> inspect.Signature:
    kinds: Any = type(inspect.Parameter.POSITIONAL_ONLY)
    empty = (inspect.Parameter.empty,)
    return inspect.Signature(
        [
            inspect.Parameter(name, kinds(kind), default=(default or empty)[0], annotation=(annotation or empty)[0])
            for name, kind, default, annotation in parameters
        ],
        return_annotation=(returns or empty)[0],
    )
