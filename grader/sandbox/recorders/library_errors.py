"""Find which of the default libraries an error is about."""

import re
import sys
import traceback
from collections.abc import Iterable
from types import FrameType, ModuleType

from ..default_libraries import DEFAULT_LIBRARIES

_REFUSED_CALL = re.compile(r"(\w+)[\w.]*\(\) (?:got|takes) ")


def library_of(error: BaseException) -> str:
    """Return the library that lacks the name which the code asked for, or that it was calling. Empty if none."""
    try:
        return _first_library(_modules_concerned(error))
    except Exception:  # The error, and all that it refers to, may be the student's own objects.
        return ""


def _modules_concerned(error: BaseException) -> Iterable[object]:
    """Return the names of the modules that the error may be about, the likeliest first."""
    if isinstance(error, AttributeError) and error.name and "has no attribute" in str(error):
        return _homes(error.obj)
    if isinstance(error, ImportError) and error.name:
        return [error.name]
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = [frame.f_globals.get("__name__") for frame in frames]
    if not frames or _first_library(modules):
        return modules
    # A call with the wrong arguments fails in the caller's frame, and only the message names the function.
    if isinstance(error, TypeError) and (call := _REFUSED_CALL.match(str(error))):
        return _homes_of_function(call[1], frames[-1])
    # scipy's `mode` once kept its axis, so older code indexes what is now a scalar.
    if isinstance(error, IndexError) and "mode" in frames[-1].f_code.co_names and "scipy.stats" in sys.modules:
        return ["scipy"]
    return []


def _homes(owner: object) -> list[object]:
    """Return the modules that give an object its attributes."""
    if isinstance(owner, ModuleType):
        return [owner.__name__]
    kind = owner if isinstance(owner, type) else type(owner)
    return [base.__module__ for base in kind.__mro__]


def _homes_of_function(name: str, caller: FrameType) -> list[object]:
    """Return the modules that define a function or a class of this name. The caller's own comes before a library's."""
    for namespace in (caller.f_locals, caller.f_globals):
        if name in namespace:
            return [getattr(namespace[name], "__module__", None)]
    loaded = list(sys.modules.items())
    return [getattr(vars(module).get(name), "__module__", None) for key, module in loaded if _first_library([key])]


def _first_library(modules: Iterable[object]) -> str:
    packages = (str(module).partition(".")[0] for module in modules)
    return next((package for package in packages if package in DEFAULT_LIBRARIES.values()), "")
