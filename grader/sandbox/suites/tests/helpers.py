"""Note what a handout's helpers answer. They run in the work's process, where the student's code can replace them.

A helper is known by the way in which the test has reached it, and never by what the work says of it.
"""

import re
import types
from collections.abc import Callable, Collection
from pathlib import PurePath
from typing import Any

from ... import codec
from ..link.ledger import Ledger
from ..link.mutables import block_for, container_for
from ..link.proxies import PLAIN_BASES, is_mirror, is_proxy, plain_base
from ..link.writing import CODEC_PACKAGES, VIEWS
from .answers import digest
from .witness import Witness

_MOST_ROUTES = 4
_LARGEST_ROUNDED = 1000
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{6,}")


class Helpers:
    """Follows each helper, and each object that comes from one. `names` are dotted, as `shapes.base.sq`."""

    def __init__(
        self, names: Collection[str], ledger: Ledger, witness: Witness, scrubbed: Callable[[str], str]
    ) -> None:
        self._names = frozenset(names)
        self._module_names = {name[: dot.start()] for name in names for dot in re.finditer(r"\.", name)}
        self._ledger = ledger
        self._witness = witness
        self._scrubbed = scrubbed
        self._modules: dict[int, set[str]] = {}
        self._routes: dict[int | None, dict[str, str]] = {}
        """For an object's number: each question that it was the answer to, with the helper at which that began."""
        self._handed_over: set[int | None] = set()
        """What the test has given to the student's code, which may therefore change its data."""

    def add_module(self, module: Any, name: str) -> None:
        """Take note of what the test has got for a module's dotted name."""
        if name not in self._module_names:
            return
        if issubclass(type(module), types.ModuleType):
            self._modules.setdefault(id(module), set()).add(name)
        else:
            self._witness.changed_helpers.add(name)

    def member(self, module: Any, name: str, read: Callable[[], Any]) -> Any:
        """Read a name of a module."""
        dotted = [f"{each}.{name}" for each in sorted(self._modules.get(id(module), ()))]
        value = self._noted({each: each for each in dotted if each in self._names}, read)
        for each in dotted:
            self.add_module(value, each)
        return value

    def attribute(self, owner: Any, name: str, read: Callable[[], Any]) -> Any:
        """Read an attribute of one of the work's objects."""
        questions = self._questions(owner, name)
        if not questions or self._ledger.number_of(owner) not in self._handed_over:
            return self._noted(questions, read)
        value = read()
        return self._noted(questions, lambda: value) if callable(value) else value

    def special(self, owner: Any, name: str, arguments: tuple[Any, ...], call: Callable[[], Any]) -> Any:
        """Call one of the work's objects, or a special method of it."""
        if not self._routes or name == "__hash__":  # A hash may be an address.
            return call()
        objects = _objects_in(arguments)
        is_helper = self._ledger.number_of(owner) in self._routes
        if is_helper and not any(map(self._is_students, objects)):
            return self._noted(self._questions(owner, name, self._described(arguments, set())), call, arguments)
        numbers = map(self._ledger.number_of, objects)
        self._handed_over.update(number for number in numbers if number in self._routes)
        return call()

    def _is_students(self, value: Any) -> bool:
        return (is_proxy(value) or is_mirror(value)) and self._ledger.number_of(value) not in self._routes

    def on_change(self, value: Any) -> None:
        """Take note that the work's process has changed a list, an array or the like that the tests hold."""
        number = self._ledger.number_of(value)
        if number in self._routes and number not in self._handed_over:
            self._witness.changed_helpers.update(self._routes[number].values())

    def _questions(self, owner: Any, *asked: object) -> dict[str, str]:
        routes = self._routes.get(self._ledger.number_of(owner), {})
        return {digest(route, *asked): helper for route, helper in routes.items()}

    def _noted(self, questions: dict[str, str], ask: Callable[[], Any], arguments: tuple[Any, ...] = ()) -> Any:
        """Return the answer, and log it together with what has become of the arguments."""
        if not questions:
            return ask()
        try:
            value = ask()
        except BaseException as error:
            self._log(questions, digest("raises", type(error).__name__))
            raise
        self._log(questions, digest(self._described((value, arguments), set())))
        for place, each in enumerate(_objects_in(value)):
            self._follow(each, {digest(key, place) if place else key: helper for key, helper in questions.items()})
        return value

    def _log(self, questions: dict[str, str], answer: str) -> None:
        for question, helper in questions.items():
            self._witness.notes.answers.add(helper, question, answer)

    def _follow(self, value: Any, questions: dict[str, str]) -> None:
        """Remember the routes to an object: all of its names, and the latest others."""
        number = self._ledger.number_of(value)
        if number is None:
            return
        routes = self._routes.setdefault(number, {})
        routes.update(questions)
        for route in [each for each in routes if each not in self._names][:-_MOST_ROUTES]:
            del routes[route]

    def _described(self, value: Any, met: set[int]) -> Any:
        """Return plain data that is equal for equal values, without asking the work. `met` are containers' ids."""
        kind = type(value)
        if kind is str:
            return _ADDRESS.sub("", self._scrubbed(value))
        if kind is float:  # The last digits differ between machines.
            return ["float", f"{value:.12g}"]
        if kind is int:
            return ["int", hex(value)]
        base = _base_of(value)
        if container_for(base):
            if id(value) in met:
                return ["again"]
            met.add(id(value))
        items = _items_of(value)
        if items is not None:
            parts = [self._described(item, met) for item in items]
            return [kind.__name__, sorted(parts, key=ascii) if base in (set, frozenset) else parts]
        if is_proxy(value) or is_mirror(value):
            return ["object", kind.__name__, base.__getnewargs__(value) if base in PLAIN_BASES else None]
        if block_for(kind) and kind.__name__ == "ndarray" and value.size <= _LARGEST_ROUNDED:
            return ["array", self._described(value.tolist(), set())]
        if issubclass(kind, PurePath):
            return ["path", self._scrubbed(str(value))]
        if str(kind.__module__).partition(".")[0] in CODEC_PACKAGES:
            return [kind.__name__, codec.encode(value)]
        return [kind.__name__]


def _base_of(value: Any) -> Any:
    """Return a value's type, or for a proxy the plain type whose content it has, if any."""
    return plain_base(type(value)) if is_proxy(value) else type(value)


def _items_of(value: Any) -> list[Any] | None:
    """Return what a container, a tuple or a view of a dict holds, or None for any other value."""
    base = _base_of(value)
    if container := container_for(base):
        return container.items(value)
    if base in (tuple, frozenset, *VIEWS):
        return list(base.__iter__(value))
    return None


def _objects_in(value: Any) -> list[Any]:
    """List a value and all that it holds, but for numbers, text and the members of sets, which have no order."""
    found = [value]
    met = {id(value)}
    for each in found:
        if _base_of(each) in (set, frozenset):
            continue
        for item in _items_of(each) or ():
            if type(item) not in (int, float, str) and id(item) not in met:
                met.add(id(item))
                found.append(item)
    return found
