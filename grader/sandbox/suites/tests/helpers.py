"""Note what a handout's helpers answer. They run in the work's process, where the student's code can replace them.

A helper is known by the way in which the test has reached it, and never by what the work says of it. Each question
is also put to the tests' own copy of the handout. An answer that this does not confirm must be the reference's.
"""

import copy
import re
import types
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Any

from ... import codec
from ..link.ledger import Ledger
from ..link.mutables import block_for, container_for
from ..link.proxies import PLAIN_BASES, is_mirror, is_proxy, plain_base
from ..link.writing import CODEC_PACKAGES, VIEWS
from ..notes import UNCHECKED_HELPER
from .answers import digest
from .handout import Handout, Unavailable
from .witness import Witness

_MOST_ROUTES = 4
_LARGEST_ROUNDED = 1000
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{6,}")

AskCopy = Callable[[tuple[Any, ...]], Any]
"""Puts a question to the tests' own copy of the handout, given the arguments as that copy needs them."""


class Helpers:
    """Follows each helper, and each object that comes from one. `found` is what `helpers_in` has found of them."""

    def __init__(self, found: dict[str, Any], ledger: Ledger, witness: Witness, scrubbed: Callable[[str], str]) -> None:
        self._names = frozenset(found["steady"])
        self._unsteady_names: frozenset[str] = frozenset(found["unsteady"])
        self._all_names = names = self._names | self._unsteady_names
        self._module_names = {name[: dot.start()] for name in names for dot in re.finditer(r"\.", name)}
        self._last_names = {name.rpartition(".")[2] for name in names}
        self._handout = Handout(found["sources"])
        self._ledger = ledger
        self._witness = witness
        self._scrubbed = scrubbed
        self._modules: dict[int, set[str]] = {}
        self._routes: dict[int | None, dict[str, str]] = {}
        """For an object's number: each question that it was the answer to, with the helper at which that began."""
        self._twins: dict[int | None, Any] = {}
        """For an object's number: what the tests' own copy of the handout gave in its place."""
        self._handed_over: set[int | None] = set()
        """What the test has given to the student's code, which may therefore change its data."""
        self._unchecked: dict[int | None, str] = {}
        """For an object's number: its name, if it is a helper whose answers nothing can be set against."""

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
        steady = [each for each in dotted if each in self._names]
        value = self._noted({each: each for each in steady}, read, lambda _: self._handout.member(steady[0]))
        for each in dotted:
            self.add_module(value, each)
        if not steady and name in self._last_names and (unchecked := self._unchecked_name(dotted, name, value)):
            if is_proxy(value) or is_mirror(value):
                self._unchecked[self._ledger.number_of(value)] = unchecked
            else:
                self._trust([unchecked])
        return value

    def _unchecked_name(self, dotted: list[str], name: str, value: Any) -> str:
        """Return the name of a helper that is unsteady, or that the test takes from the student's module."""
        if unsteady := self._unsteady_names.intersection(dotted):
            return min(unsteady)
        if is_proxy(value) or is_mirror(value):
            module = getattr(value, "__module__", "")
            if type(module) is str and f"{module}.{name}" in self._all_names:
                return f"{module}.{name}"
        return ""

    def attribute(self, owner: Any, name: str, read: Callable[[], Any]) -> Any:
        """Read an attribute of one of the work's objects."""
        number = self._ledger.number_of(owner)
        self._trust_if_unchecked(number)
        questions = self._questions(owner, name)

        def of_twin(_: object) -> Any:
            return getattr(self._twin_of(owner), name)

        if not questions or number not in self._handed_over:
            return self._noted(questions, read, of_twin)
        value = read()
        if callable(value):
            self._handed_over.add(self._ledger.number_of(value))
            return self._noted(questions, lambda: value, of_twin)
        if self._own_answer(of_twin, ())[0] != self._digest(value, ()):
            self._trust(questions.values())
        return value

    def special(self, owner: Any, name: str, arguments: tuple[Any, ...], call: Callable[[], Any]) -> Any:
        """Call one of the work's objects, or a special method of it."""
        number = self._ledger.number_of(owner)
        self._trust_if_unchecked(number)
        if not self._routes or name == "__hash__":  # A hash may be an address.
            return call()
        objects = _objects_in(arguments)
        if number not in self._routes or any(map(self._is_students, objects)):
            self._trust(self._routes.get(number, {}).values())
            self._handed_over.update(each for each in map(self._ledger.number_of, objects) if each in self._routes)
            return call()

        def on_twin(own_arguments: tuple[Any, ...]) -> Any:
            args, keywords = own_arguments
            twin = self._twin_of(owner)
            return (twin if name == "__call__" else getattr(twin, name))(*args, **dict(keywords))

        questions = self._questions(owner, name, self._described(arguments, set()))
        was_handed_over = not self._handed_over.isdisjoint(map(self._ledger.number_of, (owner, *objects)))
        return self._noted(questions, call, on_twin, arguments, was_handed_over)

    def _is_students(self, value: Any) -> bool:
        return (is_proxy(value) or is_mirror(value)) and self._ledger.number_of(value) not in self._routes

    def on_change(self, value: Any) -> None:
        """Take note that the work's process has changed a list, an array or the like that the tests hold."""
        number = self._ledger.number_of(value)
        if number in self._routes and number not in self._handed_over:
            self._witness.changed_helpers.update(self._routes[number].values())

    def on_assignment(self, owner: Any) -> None:
        """Take note that the test sets or deletes an attribute of an object, which its twin then does not share."""
        self._twins.pop(self._ledger.number_of(owner), None)

    def _trust(self, helpers: Iterable[str]) -> None:
        """Note that the test has only the word of these helpers."""
        self._witness.notes.trusted.update(f"{UNCHECKED_HELPER}`{helper}`" for helper in helpers)

    def _trust_if_unchecked(self, number: int | None) -> None:
        if number in self._unchecked:
            self._trust([self._unchecked[number]])

    def _questions(self, owner: Any, *asked: object) -> dict[str, str]:
        routes = self._routes.get(self._ledger.number_of(owner), {})
        return {digest(route, *asked): helper for route, helper in routes.items()}

    def _noted(
        self,
        questions: dict[str, str],
        ask: Callable[[], Any],
        ask_copy: AskCopy,
        arguments: tuple[Any, ...] = (),
        was_handed_over: bool = False,
    ) -> Any:
        """Return the answer. Log it with what has become of the arguments, and with whether the copy confirms it."""
        if not questions:
            return ask()
        own_answer, twin = self._own_answer(ask_copy, arguments)

        def log(answer: str) -> None:
            for question, helper in questions.items():
                self._witness.notes.answers.add(helper, question, answer, is_confirmed=answer == own_answer)
            if was_handed_over and answer != own_answer:  # The same question may have been about other data.
                self._trust(questions.values())

        try:
            value = ask()
        except BaseException as error:
            log(_digest_of_error(error))
            raise
        answer = self._digest(value, arguments)
        log(answer)
        for place, each in enumerate(_objects_in(value)):
            self._follow(each, {digest(key, place) if place else key: helper for key, helper in questions.items()})
        if answer == own_answer:
            for each, its_twin in zip(_objects_in(value), _objects_in(twin), strict=False):
                if is_proxy(each) or is_mirror(each):
                    self._twins[self._ledger.number_of(each)] = its_twin
        return value

    def _own_answer(self, ask_copy: AskCopy, arguments: tuple[Any, ...]) -> tuple[str, Any]:
        """Ask the tests' own copy of the handout. Return the digest, which is empty if it cannot say, and the value."""
        try:
            own_arguments = self._for_the_copy(arguments)
        except (Exception, Unavailable):
            return "", None
        try:
            with self._handout.running():
                value = ask_copy(own_arguments)
            return self._digest(value, own_arguments), value
        except (NameError, AttributeError, ImportError, SystemExit, Unavailable):  # It lacks a part.
            return "", None
        except Exception as error:
            return _digest_of_error(error), None

    def _for_the_copy(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """Copy the arguments, with its twin for each object of a helper's. Nothing of the test's own is used twice."""
        twins = {}
        for each in _objects_in(arguments):
            if is_proxy(each) or is_mirror(each):
                twins[id(each)] = self._twin_of(each)
            elif _items_of(each) is None and not _is_data(type(each)):
                raise Unavailable
        return copy.deepcopy(arguments, twins)

    def _twin_of(self, value: Any) -> Any:
        number = self._ledger.number_of(value)
        if number not in self._twins:
            raise Unavailable
        return self._twins[number]

    def _digest(self, value: Any, arguments: tuple[Any, ...]) -> str:
        return digest(self._described((value, arguments), set()))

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
        if issubclass(kind, type):
            return ["class", value.__name__]
        if is_proxy(value) and base in PLAIN_BASES:
            return ["object", kind.__name__, base.__getnewargs__(value)]
        if block_for(kind) and kind.__name__ == "ndarray" and value.size <= _LARGEST_ROUNDED:
            return ["array", self._described(value.tolist(), set())]
        if issubclass(kind, PurePath):
            return ["path", self._scrubbed(str(value))]
        if not is_proxy(value) and _is_data(kind):
            return [kind.__name__, codec.encode(value)]
        # Without these methods an object is true, and is never asked.
        return ["object", kind.__name__, hasattr(kind, "__bool__"), hasattr(kind, "__len__")]


def _digest_of_error(error: BaseException) -> str:
    return digest("raises", type(error).__name__)


def _is_data(kind: type) -> bool:
    """Tell whether the codec keeps the values of a type."""
    is_from_library = str(kind.__module__).partition(".")[0] in CODEC_PACKAGES
    return is_from_library and codec.ADAPTERS.for_type(kind).tag not in ("other", "drained")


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
