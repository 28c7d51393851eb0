"""The student's named functions: each call has a time limit, and the rubric's own calls are made here."""

import base64
import builtins
import functools
import inspect
import json
import zlib
from collections.abc import Callable
from typing import Any

from .. import codec, record, streams, timer
from ..recorders import errors, figures

LOADING = 2**31
"""The batch under which a module's own run is recorded."""
_MOST_RECORDED = 3000
_LARGEST_RECORDED = 40_000
_LONGEST_CHECKSUMMED = 1000
_RECORD_ROOM = 8 * 2**20

_looping: dict[str, timer.OutOfTime] = {}
_recorded = _bytes = 0


def limited(function: Any, name: str, seconds: float, recorded: bool) -> Any:
    """A function that once used up its time fails at once from then on, so that a loop costs one limit."""
    if not inspect.isfunction(function):
        return function
    _looping.pop(name, None)
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        given = _arguments(signature, args, kwargs) if recorded else None
        result = _within(seconds, name, function, args, kwargs)
        if given is not None:
            _record(name, given, result)
        return result

    return call


def _within(seconds: float, name: str, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    if name in _looping:
        raise _looping[name]
    limit = timer.Limit(seconds)
    try:
        with limit:
            return function(*args, **kwargs)
    except timer.OutOfTime as error:
        if limit.used > 0.8 * seconds:  # Or else it was the caller's time that ran out.
            _looping[name] = error
        raise


def _arguments(signature: inspect.Signature, args: Any, kwargs: Any) -> list[Any] | None:
    """In the order of the parameters. A table is known by a checksum, since it is passed hundreds of times."""
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError:
        return None
    bound.apply_defaults()
    return [
        fingerprint(value) if getattr(value, "ndim", 0) else codec.encode(value) for value in bound.arguments.values()
    ]


def fingerprint(table: Any) -> str:
    """Its length, and if it is short a checksum for each column, whatever the order of its rows."""
    import numpy as np

    try:
        if len(table) > _LONGEST_CHECKSUMMED:
            return str(len(table))
        array = np.asarray(table.to_numpy(float) if hasattr(table, "to_numpy") else table, float)
        columns = np.sort(array.reshape(len(array), -1).T[:12])
    except (TypeError, ValueError):
        return ""
    return " ".join([str(len(array)), *(f"{zlib.crc32(column.tobytes()):08x}" for column in columns)])


def _record(name: str, given: list[Any], result: object) -> None:
    global _recorded, _bytes
    if _recorded < _MOST_RECORDED and _bytes < _RECORD_ROOM:
        value = codec.encode(result)
        size = len(json.dumps([given, value]))
        _recorded, _bytes = _recorded + 1, _bytes + size
        if size <= _LARGEST_RECORDED:
            record.emit("Use", function=name, arguments=given, value=value, stack=record.stack()[:1])


def stop_recording() -> None:
    global _recorded
    _recorded = _MOST_RECORDED


def make_calls(batches: list[dict[str, Any]], namespace: dict[str, Any], skip: dict[str, str]) -> None:
    for batch in batches:
        name = batch["function"]
        alike = (value for key, value in list(namespace.items()) if str(key).lower() == name.lower())
        function = namespace[name] if name in namespace else next(alike, None)
        scope: dict[str, Any] = {}
        for case in batch["cases"]:
            if name in skip or not callable(function):
                record.emit("Returned", batch=batch["number"], ending=skip.get(name, "missing"))
                continue
            record.emit("Begin", step=name)
            statement, action, place = case.get("statement"), function, _place(function)
            if not (statement and statement["before"]):
                arguments = codec.decode(case["arguments"], with_pandas=True)
            if statement:
                if not statement["before"]:
                    scope = _definitions(namespace) | {name: function}
                    scope |= zip(statement["names"], arguments, strict=True)
                action = functools.partial(_evaluate, statement, scope)
                place = _place(inspect.getattr_static(function, statement["calls"], None)) or place
            with streams.captured() as output:
                outcome = _call(name, action, arguments, case, batch["seconds"])
            figures.flush()
            record.emit("Returned", batch=batch["number"], stack=place, output=output.text(), **outcome)


def _definitions(namespace: dict[str, Any]) -> dict[str, Any]:
    """`len` and its like stay Python's own, whatever the student has given those names."""
    return {name: each for name, each in list(namespace.items()) if callable(each) and name not in vars(builtins)}


def _evaluate(statement: dict[str, Any], scope: dict[str, Any], *_: object) -> Any:
    return eval(compile(statement["source"], "<rubric>", "eval" if statement["is_expression"] else "exec"), scope)


def _call(
    name: str, function: Callable[..., Any], arguments: Any, case: dict[str, Any], seconds: float
) -> dict[str, Any]:
    try:
        for file, content in case["files"].items():
            record.work_file(file).write_bytes(base64.b64decode(content))
        result = _within(seconds, name, function, arguments, {})
        value = _within(seconds, name, codec.encode, [result], {"drain": True})
        after = _within(seconds, name, codec.encode, [arguments], {})
        return {"value": value, "arguments": None if json.dumps(after) == json.dumps(case["arguments"]) else after}
    except BaseException as error:
        return errors.outcome(error)


def _place(function: Any) -> list[record.Place]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return record.places([(code.co_filename, code.co_firstlineno)]) if code else []
