"""Record the calls that the student's own code makes to named functions, classes and packages."""

import builtins
import contextlib
import functools
import inspect
import math
import sys
from collections.abc import Callable, Iterator
from numbers import Integral
from types import FrameType, ModuleType
from typing import Any

from .. import imports, record
from . import compiled, figure_data, models

_MOST_CALLS = 2000
_MOST_DETAILED = 4000
_MOST_INTEGERS = 8
_PREDICTIONS = ("predict", "decision_function")
# The flag of a type whose attributes cannot be set.
_IMMUTABLE = 1 << 8

_reported: set[str] = set()
_detailed = 0


def install(names: list[str]) -> None:
    """Watch these dotted names, in libraries that are loaded now or later."""
    for name in names:
        top, _, method = name.partition(".")
        built_in = getattr(builtins, top, None)
        if name == figure_data.DETAILS:
            figure_data.record_details()
        elif built_in is None:
            imports.for_each_module(top, functools.partial(_attach, name))
        elif method and isinstance(built_in, type):
            compiled.watch_method(name, built_in, _emit)
        elif inspect.isbuiltin(built_in):
            compiled.watch_function(name, built_in, _emit)


def forget() -> None:
    """Start a new run."""
    _reported.clear()
    compiled.forget()
    figure_data.forget()


def _attach(name: str, module: ModuleType) -> None:
    """Wrap what a module has of the watched name: all that it offers, if it lies in that package, or the one thing."""
    if f"{module.__name__}.".startswith(f"{name}."):
        for attribute in _offered(module, name):
            _wrap(module, attribute, f"{module.__name__}.{attribute}")
    elif name.startswith(f"{module.__name__}."):
        *path, attribute = name.removeprefix(f"{module.__name__}.").split(".")
        owner: object = module
        for part in path:
            owner = inspect.getattr_static(owner, part, None)  # Static: asking would load a lazy submodule.
        target = inspect.getattr_static(owner, attribute, None)
        if isinstance(owner, type) and owner.__flags__ & _IMMUTABLE:
            compiled.watch_method(name, owner, _emit)
        elif isinstance(target, type) and not _has_python_init(target):
            setattr(owner, attribute, _watched_class(target, name))
        else:
            _wrap(owner, attribute, name)


def _offered(module: ModuleType, package: str) -> Iterator[str]:
    """Yield the public names of a module that the package itself defines."""
    if "._" in module.__name__:
        return
    contents = vars(module)
    public = contents.get("__all__", ())
    if "__all__" not in contents and module.__name__ == package:
        public = [name for name in contents if not name.startswith("_")]
    for name in public:
        # `heapq` has its functions from `_heapq`.
        if str(getattr(contents.get(name), "__module__", "")).lstrip("_").startswith(package):
            yield name


def _has_python_init(target: type) -> bool:
    return inspect.isfunction(inspect.getattr_static(target, "__init__"))


def _wrap(owner: object, attribute: str, name: str) -> None:
    target = inspect.getattr_static(owner, attribute, None)
    if isinstance(target, type):
        if _has_python_init(target):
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
            _detail(name, lambda: {**models.fitting(*args, **kwargs), "stack": record.stack()})
        _report(name, sys._getframe(1), args, kwargs)
        result = function(*args, **kwargs)
        if method in _PREDICTIONS:
            _detail(name, lambda: models.predicting(result, method, *args, **kwargs))
        elif isinstance(result, Integral) and args and record.is_students(sys._getframe(1)):
            _detail(name, lambda: _measuring(args[0], int(result)))
        return result

    if type(function).__name__ == "ufunc":  # numpy itself calls `add.reduce` and the like.
        vars(watched).update({each: getattr(function, each) for each in dir(function) if not each.startswith("_")})
    vars(watched)["_watched_as"] = name
    return watched


def _watched_class(target: type, name: str) -> type:
    """Return a stand-in for a compiled class, which cannot be changed. It makes the same objects, and accepts them."""
    if type(target).__name__ == "StandIn":
        return target

    class StandIn(type(target)):  # type: ignore[misc]
        def __call__(cls, *args: Any, **kwargs: Any) -> Any:
            _report(name, sys._getframe(1), args, kwargs)
            return target(*args, **kwargs) if cls is stand_in else super().__call__(*args, **kwargs)

        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, target)

    stand_in = StandIn(target.__name__, (target,), {"__module__": target.__module__})
    return stand_in


def _report(name: str, caller: FrameType, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    if record.is_students(caller):
        arguments = (*args, *kwargs.values())
        _emit(name, [int(each) for each in arguments if isinstance(each, Integral) and abs(int(each)) < 2**63])


def _emit(name: str, integers: list[int] | None = None) -> None:
    """Record a call, unless the same one from the same place has been."""
    if len(_reported) >= _MOST_CALLS:
        return
    stack = record.stack()
    call = f"{name}{stack}{integers}"
    if call not in _reported:
        _reported.add(call)
        record.emit("Call", name=name, stack=stack, integers=(integers or [])[:_MOST_INTEGERS])


def _measuring(matrix: Any, result: int) -> dict[str, Any]:
    """Describe a whole number that is worked out from a matrix, such as its rank."""
    matrix = sys.modules["numpy"].atleast_2d(matrix)  # XᵀX of a single column may be a plain number.
    trace = float(matrix.trace().item())
    return {"shape": matrix.shape, "trace": trace if math.isfinite(trace) else None, "result": result}


def _detail(name: str, details: Callable[[], dict[str, Any]]) -> None:
    """Record a call with its details. A model's count wherever they come from: a pipeline makes them for a student."""
    global _detailed
    if _detailed < _MOST_DETAILED and record.active():
        with contextlib.suppress(Exception):  # Arguments that cannot be read are for the library to refuse.
            record.emit("Call", name=name, details=details())
            _detailed += 1
