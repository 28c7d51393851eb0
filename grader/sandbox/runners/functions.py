"""Limit the time of each call of the student's named functions, and record the calls that a notebook makes of them."""

import contextlib
import functools
import inspect
import zlib
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

from .. import codec, interpreter, record, timer

LOADING = 2**31
"""The batch under which a module's own run is recorded."""
room = codec.Room()
"""For all that the calls return and the named variables hold."""

_MOST_RECORDED = 3000
_LARGEST_RECORDED = 40_000
_LONGEST_CHECKSUMMED = 1000
_MOST_CHECKSUMMED_COLUMNS = 12
_LARGEST_ENCODED = 2**21
_RECORD_ROOM = 8 * 2**20
_WRAPPER_FRAMES = 4  # Two for the call, and two for its first call of itself.

_looping: dict[str, timer.OutOfTime] = {}
_recorded = 0
_recorded_bytes = 0


def limited(function: Any, name: str, seconds: float, recorded: bool) -> Any:
    """Return the function with a time limit on each call. With `recorded`, each call is also an event."""
    if not inspect.isfunction(function):
        return function
    _looping.pop(name, None)
    signature = inspect.signature(function)
    calls_under_way = 0

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        nonlocal calls_under_way
        is_recorded = recorded and not calls_under_way and _has_room()
        given = _arguments(signature, args, kwargs) if is_recorded else None
        calls_under_way += 1
        try:
            if calls_under_way > 1 or function.__dict__:
                with _out_of_the_way(call, function):
                    result = call_within(seconds, name, function, args, kwargs)
            else:
                result = call_within(seconds, name, function, args, kwargs)
        finally:
            calls_under_way -= 1
        if given is not None:
            _record(name, given, result)
        return result

    return call


@contextlib.contextmanager
def _out_of_the_way(wrapper: Any, function: FunctionType) -> Iterator[None]:
    """Let a function that calls itself do so directly, at the speed and to the depth that it has in Jupyter."""
    namespace, name = function.__globals__, function.__name__
    has_the_name = namespace.get(name) is wrapper
    if has_the_name:
        # A function may keep a count or a cache in an attribute of its own.
        vars(function).update({key: value for key, value in vars(wrapper).items() if key != "__wrapped__"})
        namespace[name] = function
    interpreter.discount_frames(_WRAPPER_FRAMES)
    try:
        yield
    finally:
        interpreter.discount_frames(-_WRAPPER_FRAMES)
        if has_the_name and namespace.get(name) is function:
            vars(wrapper).update({**vars(function), "__wrapped__": function})
            namespace[name] = wrapper


def call_within(seconds: float, name: str, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """Make a call with a time limit. A name that once used up its time fails at once, so a loop costs one limit."""
    if name in _looping:
        raise _looping[name]
    limit = timer.Limit(seconds, exact=False)
    try:
        with limit:
            return function(*args, **kwargs)
    except timer.OutOfTime as error:
        if limit.used() > 0.8 * seconds:  # Or else it was the caller's time that ran out.
            _looping[name] = error
        raise


class _Model:
    """Stands for a fitted model, so that a call of it is a call of its `predict`."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._model.predict(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)


def callables_in(namespace: dict[str, Any], named: list[str]) -> dict[str, Any]:
    """Return the functions and classes among some variables, and those fitted models that the rubric has `named`."""
    found = {name: value for name, value in list(namespace.items()) if callable(value)}
    for name in named:
        if name not in found and inspect.getattr_static(namespace.get(name), "predict", None):
            found[name] = _Model(namespace[name])
    return found


def forget_time_out(name: str) -> bool:
    """Let a function that has used up its time be called again. Returns whether it had."""
    return _looping.pop(name, None) is not None


def forget_time_outs() -> None:
    """Let every function be called again, since one that was too slow for one input may be right on the next."""
    _looping.clear()


def stop_recording() -> None:
    global _recorded
    _recorded = _MOST_RECORDED


def fingerprint(table: Any) -> str:
    """Return a table's length, and if it is short a checksum for each column, whatever the order of its rows."""
    import numpy as np

    try:
        if len(table) > _LONGEST_CHECKSUMMED:
            return str(len(table))
        entries = codec.as_array(table)
        array = np.asarray(table if entries is None else entries, float)
        columns = np.sort(array.reshape(len(array), -1).T[:_MOST_CHECKSUMMED_COLUMNS])
    except (TypeError, ValueError):
        return ""
    return " ".join([str(len(array)), *(f"{zlib.crc32(column.tobytes()):08x}" for column in columns)])


def _arguments(signature: inspect.Signature, args: Any, kwargs: Any) -> list[Any] | None:
    """Encode a call's arguments in the order of the parameters.

    A table is known by its fingerprint, since it is passed hundreds of times.
    """
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError:
        return None
    bound.apply_defaults()
    return [
        fingerprint(value) if getattr(value, "ndim", 0) else codec.encode(value, limit=_LARGEST_ENCODED)
        for value in bound.arguments.values()
    ]


def _has_room() -> bool:
    """Tell whether calls are still recorded."""
    return _recorded < _MOST_RECORDED and _recorded_bytes < _RECORD_ROOM


def _record(name: str, given: list[Any], result: object) -> None:
    global _recorded, _recorded_bytes
    if not _has_room():
        return
    value = codec.encode(result, limit=_LARGEST_ENCODED)
    line = record.line_of("Use", function=name, arguments=given, value=value, stack=record.stack(deepest=1))
    _recorded += 1
    _recorded_bytes += len(line)
    if len(line) <= _LARGEST_RECORDED:
        record.write(line)
