"""Stand-ins for `gradescope_utils`' decorators and for `nose.tools`, so that tests which import them need neither."""

import functools
import re
import sys
import types
import unittest
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from typing import Any

_Function = Callable[..., Any]


def install() -> None:
    """Provide the stand-ins, where the real libraries are not installed."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.append(_Finder())


def _marking(attribute: str, *default: Any) -> Callable[..., Callable[[_Function], _Function]]:
    """Make a decorator that puts its argument on a test, under the name that gradescope-utils uses."""

    def decorator(*values: Any, val: Any = None) -> Callable[[_Function], _Function]:
        def mark(function: _Function) -> _Function:
            setattr(function, attribute, (*values, val or next(iter(default), val))[0])
            return function

        return mark

    return decorator


def _with_setter(function: _Function, keyword: str, attribute: str) -> _Function:
    """Pass the test a function, under a keyword, with which it sets one of its own attributes."""

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **{**kwargs, keyword: functools.partial(setattr, wrapper, attribute)})

    return wrapper


def _partial_credit(weight: float) -> Callable[[_Function], _Function]:
    return lambda function: _with_setter(_marking("__weight__")(weight)(function), "set_score", "__score__")


def _leaderboard(column_name: str, sort_order: str = "desc") -> Callable[[_Function], _Function]:
    return lambda function: _with_setter(function, "set_leaderboard_value", "__leaderboard_value__")


def _decorators() -> dict[str, Any]:
    return {
        "weight": _marking("__weight__"),
        "number": _marking("__number__"),
        "visibility": _marking("__visibility__"),
        "hide_errors": _marking("__hide_errors__", "Test failed"),
        "tags": _marking("__tags__"),
        "partial_credit": _partial_credit,
        "leaderboard": _leaderboard,
    }


def _nose_tools() -> dict[str, Any]:
    """They are unittest's assertions, named in snake case."""
    case = unittest.TestCase()
    names = (name for name in dir(case) if name.startswith("assert") and "_" not in name)
    tools = {re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name): getattr(case, name) for name in names}
    return tools | {"eq_": case.assertEqual, "ok_": case.assertTrue, "assert_equals": case.assertEqual}


_MODULES: dict[str, Callable[[], dict[str, Any]]] = {
    "gradescope_utils": dict,
    "gradescope_utils.autograder_utils": dict,
    "gradescope_utils.autograder_utils.decorators": _decorators,
    "nose": dict,
    "nose.tools": _nose_tools,
}


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in _MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python."""

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module).update(_MODULES[module.__name__]())
