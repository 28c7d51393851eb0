"""Put a table of answers in place of a helper function, to see whether its caller is right once the helper is.

The table holds plain values that the reference returned in a process of its own. A call that the table lacks goes to
the work's own helper and is recorded, so that the grader can ask the reference and try again.
"""

import builtins
import contextlib
import inspect
import json
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from .. import codec, record

MOST_RECORDED = 10_000
_LARGEST_ENCODED = 2**20
_RECORD_ROOM = 16 * 2**20
_WAYS_OUT = ("open", "exec", "compile", "subprocess.Popen", "os.system")

_recorded: set[tuple[str, str]] = set()
_recorded_bytes = 0
_is_sealed = False


class _Sealed(BaseException):
    """The reference's helper tried to read a file or to run text, on arguments that a student's code chose."""


class _StandIn:
    """Answers for one helper."""

    def __init__(self, name: str, own: Any, answers: dict[str, Any]) -> None:
        self._name = name
        self._own = own
        self._answers = answers
        self._signature = inspect.signature(own)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        arguments = self._by_position(args, kwargs)
        question = codec.encode(arguments, limit=_LARGEST_ENCODED)
        key = json.dumps(question)
        if key in self._answers:
            return _replay(self._answers[key], arguments)
        if arguments is None or '{"other":' in key:
            return self._own(*args, **kwargs)
        answer: dict[str, Any] | None = None
        try:
            result = self._own(*args, **kwargs)
            answer = {"value": codec.encode(result, limit=_LARGEST_ENCODED)}
            after = codec.encode(arguments, limit=_LARGEST_ENCODED)
            if json.dumps(after) != key:
                answer["arguments"] = after
            return result
        except Exception as error:
            built_in = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            answer = {"raises": built_in.__name__}
            raise
        finally:
            _record(self._name, key, question, answer)

    def _by_position(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...] | None:
        """Return the arguments without their names, which are the student's own, or None if they need those."""
        if not kwargs:
            return args
        bound = self._signature.bind(*args, **kwargs)
        if bound.kwargs:
            bound.apply_defaults()
        return None if bound.kwargs else bound.args


def _record(name: str, key: str, question: Any, answer: dict[str, Any] | None) -> None:
    global _recorded_bytes
    if (name, key) in _recorded or len(_recorded) >= MOST_RECORDED or _recorded_bytes > _RECORD_ROOM:
        return
    _recorded.add((name, key))
    _recorded_bytes += record.emit("Use", function=name, arguments=[question], value=answer)


def _replay(answer: dict[str, Any], arguments: Any) -> Any:
    """Do what the reference's helper did: raise its error, or change the arguments and return its value."""
    if "raises" in answer:
        raise vars(builtins)[answer["raises"]]()
    if "arguments" in answer:
        for given, changed in zip(arguments, codec.decode(answer["arguments"], native=True), strict=True):
            if isinstance(given, dict | set):
                given.clear()
                given.update(changed)
            elif isinstance(given, list) or getattr(given, "shape", None):
                given[:] = changed
    return codec.decode(answer["value"], native=True)


def in_own_modules(name: str) -> Any:
    """Return the function of this name from any of the work's modules, for work that calls it as `module.name`."""
    for module in list(sys.modules.values()):
        scope = vars(module) if inspect.ismodule(module) else {}
        if record.is_in_folder(str(scope.get("__file__"))) and callable(scope.get(name)):
            return scope[name]
    return None


@contextlib.contextmanager
def answered(tables: dict[str, Any], own: dict[str, Any], namespace: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Replace the `own` helpers wherever the work's functions look for them. Yields the stand-ins by name."""
    stand_ins = {name: _StandIn(name, helper, tables[name]) for name, helper in own.items() if callable(helper)}
    functions = [inspect.unwrap(each) for each in (*namespace.values(), *own.values()) if callable(each)]
    scopes = {id(each.__globals__): each.__globals__ for each in functions if inspect.isfunction(each)}
    replaced = [
        (scope, key, name)
        for scope in scopes.values()
        for key, value in scope.items()
        for name in stand_ins
        if value is own[name]
    ]
    # A default such as `metric=distance` holds the helper itself, and not its name.
    by_id = {id(own[name]): stand_in for name, stand_in in stand_ins.items()}
    defaults = {each: each.__defaults__ for each in functions if inspect.isfunction(each) and each.__defaults__}
    for scope, key, name in replaced:
        scope[key] = stand_ins[name]
    for function, values in defaults.items():
        function.__defaults__ = tuple(by_id.get(id(value), value) for value in values)
    try:
        yield stand_ins
    finally:
        for scope, key, name in replaced:
            scope[key] = own[name]
        for function, values in defaults.items():
            function.__defaults__ = values


def sealed(function: Any) -> Any:
    """Keep a function from reading files and running text, through which its arguments could reach its own source."""
    sys.addaudithook(_refuse_ways_out)

    def call(*args: Any) -> Any:
        global _is_sealed
        _is_sealed = True
        try:
            return function(*args)
        finally:
            _is_sealed = False

    return call


def _refuse_ways_out(event: str, _: object) -> None:
    if _is_sealed and event in _WAYS_OUT and not _is_importing(sys._getframe()):
        raise _Sealed


def _is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None
