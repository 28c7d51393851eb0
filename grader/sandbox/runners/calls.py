"""Make the rubric's calls of the student's functions, after the module or notebook that defines them has run."""

import base64
import builtins
import functools
import inspect
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

from .. import codec, interpreter, record, seeds, streams
from ..recorders import errors, figures
from ..recorders.last_line import LastLine
from ..shortcuts import blank_pictures
from . import functions, helpers
from .networks import Networks, allow_replays

# After this many further time-outs, a call gets a short time, or a multiple of the longest that any has needed.
_TIME_OUTS_IN_FULL = 2
_SHORT_SECONDS = 0.25
_TIMES_THE_LONGEST = 3


def make_all(request: dict[str, Any], namespace: dict[str, Any]) -> None:
    """Make the public calls, and then the hidden ones."""
    figures.flush()
    functions.stop_recording()
    record.begin_cell(0)
    seeds.report_use()
    if request.get("replays"):
        allow_replays()
    _make(request["calls"], namespace, request["skip"])
    if request["hidden_calls"]:
        blank_pictures.check_unread()
        if request["confined"]:
            # The grader takes all that the student may see, and only then writes the hidden inputs.
            os.kill(os.getpid(), signal.SIGSTOP)
        else:
            record.emit("Begin", step="hidden calls")
        figures.stop_drawing()
        skip = {step.removeprefix("hidden "): ending for step, ending in request["skip"].items()}
        _make(json.load(request["hidden_calls"]), namespace, skip)
    record.emit("Begin", step="")


def _make(batches: list[dict[str, Any]], namespace: dict[str, Any], skip: dict[str, str]) -> None:
    """Make each batch's calls. `skip` has the ending of each function that an earlier try had to be killed in."""
    for batch in batches:
        function = _look_up(batch["function"], namespace)
        if batch["generated"]:
            figures.stop_drawing()
        if batch["step"] in skip or not callable(function):
            for _ in batch["cases"]:
                record.emit("Returned", batch=batch["number"], ending=skip.get(batch["step"], "missing"))
        elif batch["helpers"]:
            _make_with_helpers(batch, function, namespace)
        else:
            _make_batch(batch, function, namespace)


def _make_with_helpers(batch: dict[str, Any], function: Any, namespace: dict[str, Any]) -> None:
    """Make a batch's calls while tables of answers stand in for some functions, of which its own may be one."""
    tables = json.loads(batch["helpers"])
    own = {name: _look_up(name, namespace) or helpers.in_own_modules(name) for name in tables}
    with helpers.answered(tables, own, namespace) as stand_ins:
        function = stand_ins.get(batch["function"], function)
        _make_batch(batch, helpers.sealed(function) if batch["sealed"] else function, namespace)


def _look_up(name: str, namespace: dict[str, Any]) -> Any:
    """Return what has this name, or else the same name in another case."""
    if name in namespace:
        return namespace[name]
    return next((value for key, value in list(namespace.items()) if str(key).lower() == name.lower()), None)


def _make_batch(batch: dict[str, Any], function: Any, namespace: dict[str, Any]) -> None:
    """Call one function with each case: a tuple of arguments, or one statement of a `Code`."""
    name = batch["function"]
    seconds, time_outs, longest = batch["seconds"], 0, 0.0
    scope: dict[str, Any] = {}
    for case in batch["cases"]:
        if time_outs < batch["further_time_outs"] and functions.forget_time_out(name):
            time_outs += 1
        if time_outs > _TIME_OUTS_IN_FULL:
            seconds = min(batch["seconds"], max(_SHORT_SECONDS, _TIMES_THE_LONGEST * longest))
        record.emit("Begin", step=batch["step"])
        statement = case.get("statement")
        action, last_line = function, LastLine(function)
        # The later statements of a `Code` go on with the values and variables of its first.
        if not (statement and statement["before"]):
            arguments = codec.decode(case["arguments"], native=True)
            networks, made = Networks(), []
            if statement:
                scope = _scope(statement, arguments, namespace, {name: function})
        made.append(case)
        if statement:
            action = functools.partial(_evaluate, statement, scope)
            in_method = LastLine(inspect.getattr_static(function, statement["calls"], None))
            if in_method.stack:
                last_line = in_method
        stdout, started = sys.stdout, time.process_time()
        with streams.captured() as output, networks.noting():
            outcome = _call(name, last_line.during(action), arguments, case, seconds)
            streams.flush()
            sys.stdout = stdout  # One call that leaves it redirected must not cost the later ones.
        if "value" in outcome:
            longest = max(longest, time.process_time() - started)
        if outcome.get("value") is not None:
            replay = functools.partial(_make_again, made, name, function, namespace)
            outcome |= networks.fields(replay, batch["step"], seconds)
        figures.flush()
        if case is batch["cases"][-1]:  # Looking at the generators takes longer than most calls.
            seeds.report_use()
        record.emit("Returned", batch=batch["number"], stack=last_line.stack, output=output.text(), **outcome)


def _make_again(calls: list[dict[str, Any]], name: str, function: Any, namespace: dict[str, Any]) -> Any:
    """Make one case's calls on new arguments, and return the value of the last."""
    arguments = codec.decode(calls[0]["arguments"], native=True)
    if "statement" not in calls[0]:
        return function(*arguments)
    scope = _scope(calls[0]["statement"], arguments, namespace, {name: function})
    for call in calls[:-1]:
        _evaluate(call["statement"], scope)
    return _evaluate(calls[-1]["statement"], scope)


def _scope(statement: dict[str, Any], values: Any, namespace: dict[str, Any], tested: dict[str, Any]) -> dict[str, Any]:
    """Return the variables with which a `Code` starts. `tested` has the function that its batch is about."""
    return _definitions(namespace) | tested | dict(zip(statement["names"], values, strict=True))


def _definitions(namespace: dict[str, Any]) -> dict[str, Any]:
    """Return the student's functions and classes. `len` and its like stay Python's own, whatever has those names."""
    return {name: each for name, each in list(namespace.items()) if callable(each) and name not in vars(builtins)}


def _evaluate(statement: dict[str, Any], scope: dict[str, Any], *_: object) -> Any:
    return eval(compile(statement["source"], "<rubric>", "eval" if statement["is_expression"] else "exec"), scope)


def _call(
    name: str, function: Callable[..., Any], arguments: Any, case: dict[str, Any], seconds: float
) -> dict[str, Any]:
    """Make one call, and return the fields of its `Returned` event."""
    try:
        for file, content in case["files"].items():
            record.work_file(file).write_bytes(base64.b64decode(content))
        interpreter.start_stack_here()
        interpreter.discount_frames(1)  # That of `LastLine`.
        result = functions.call_within(seconds, name, function, arguments, {})
        # Encoding may run the student's code too, as when the result is a generator.
        fields: dict[str, Any] = functions.call_within(seconds, name, _encoded, [result, arguments, case], {})
        return fields
    except BaseException as error:
        return errors.outcome(error)


def _encoded(result: Any, arguments: Any, case: dict[str, Any]) -> dict[str, Any]:
    """Encode what a call returned, and its arguments if it changed them."""
    value = functions.room.encode(result, drain=True)
    if json.dumps(codec.encode(arguments)) == json.dumps(case["arguments"]):  # To `==`, 1 is True.
        return {"value": value}
    return {"value": value, "arguments": functions.room.encode(arguments)}
