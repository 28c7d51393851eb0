"""Record the calls that the student's own code makes to named functions, classes and packages."""

import contextlib
import functools
import inspect
import math
import sys
from collections.abc import Callable
from numbers import Integral
from types import ModuleType
from typing import Any

from .. import imports, record
from . import figure_data, models

_MOST_CALLS = 2000
_MOST_DETAILED = 4000
_PREDICTIONS = ("predict", "decision_function")

_reported: set[str] = set()
_detailed = 0


def install(names: list[str]) -> None:
    for name in names:
        if name == figure_data.DETAILS:
            figure_data.record_details()
        else:
            imports.for_each_module(name.partition(".")[0], functools.partial(_attach, name))


def forget() -> None:
    _reported.clear()
    figure_data.forget()


def _attach(name: str, module: ModuleType) -> None:
    if f"{module.__name__}.".startswith(f"{name}."):
        if "._" not in module.__name__:
            for attribute in vars(module).get("__all__", ()):
                if str(getattr(vars(module).get(attribute), "__module__", "")).startswith(name):
                    _wrap(module, attribute, f"{module.__name__}.{attribute}")
    elif name.startswith(f"{module.__name__}."):
        *path, attribute = name.removeprefix(f"{module.__name__}.").split(".")
        owner: object = module
        for part in path:
            owner = inspect.getattr_static(owner, part, None)  # Static: asking would load a lazy submodule.
        target = inspect.getattr_static(owner, attribute, None)
        if isinstance(target, type) and not inspect.isfunction(inspect.getattr_static(target, "__init__")):
            setattr(owner, attribute, _watched_class(target, name))
        else:
            _wrap(owner, attribute, name)


def _wrap(owner: object, attribute: str, name: str) -> None:
    target = inspect.getattr_static(owner, attribute, None)
    if isinstance(target, type):
        if inspect.isfunction(inspect.getattr_static(target, "__init__")):
            _wrap(target, "__init__", name)
    elif isinstance(target, classmethod | staticmethod):
        setattr(owner, attribute, type(target)(_watched(target.__func__, name)))
    elif callable(target):
        setattr(owner, attribute, _watched(target, name))


def _watched(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    if getattr(function, "_watched_as", None) == name:
        return function
    method = name.rpartition(".")[2]

    @functools.wraps(function)
    def watched(*args: Any, **kwargs: Any) -> Any:
        if method == "fit":  # Beforehand, since a fit may never end.
            _detail(name, lambda: models.fitting(*args, **kwargs))
        _report(name, args, kwargs)
        result = function(*args, **kwargs)
        if method in _PREDICTIONS:
            _detail(name, lambda: models.predicting(result, method, *args, **kwargs))
        elif isinstance(result, Integral) and args and record.is_students(sys._getframe(1)):
            _detail(name, lambda: _measuring(args[0], int(result)))
        return result

    vars(watched)["_watched_as"] = name
    return watched


def _watched_class(target: type, name: str) -> type:
    """A compiled class cannot be changed, so this stands in for it: it makes the same objects, and accepts them."""

    class StandIn(type(target)):  # type: ignore[misc]
        def __call__(cls, *args: Any, **kwargs: Any) -> Any:
            _report(name, args, kwargs)
            return target(*args, **kwargs) if cls is stand_in else super().__call__(*args, **kwargs)

        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, target)

    stand_in = StandIn(target.__name__, (target,), {"__module__": target.__module__})
    return target if type(target).__name__ == "StandIn" else stand_in


def _report(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    if len(_reported) < _MOST_CALLS and record.is_students(sys._getframe(2)):
        stack = record.stack()
        whole = [
            int(each) for each in (*args, *kwargs.values()) if isinstance(each, Integral) and abs(int(each)) < 2**63
        ]
        if (call := f"{name}{stack}{whole}") not in _reported:
            _reported.add(call)
            record.emit("Call", name=name, stack=stack, integers=whole[:8])


def _measuring(matrix: Any, result: int) -> dict[str, Any]:
    """A whole number that is worked out from a matrix, such as its rank."""
    trace = float(sys.modules["numpy"].trace(matrix))
    return {"shape": matrix.shape, "trace": trace if math.isfinite(trace) else None, "result": result}


def _detail(name: str, details: Callable[[], dict[str, Any]]) -> None:
    """A model's calls count wherever they come from, since a pipeline or `score` makes them for the student."""
    global _detailed
    if _detailed < _MOST_DETAILED and record.active():
        with contextlib.suppress(Exception):  # Arguments that cannot be read are for the library to refuse.
            record.emit("Call", name=name, details=details())
            _detailed += 1
