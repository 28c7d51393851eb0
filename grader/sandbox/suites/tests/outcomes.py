"""Write down how each test went, as a `Returned` event with a `test`."""

import linecache
import math
import re
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from ... import record
from .collectors import ExampleFailed
from .witness import Notes

COLLECTING = ""
"""Stands as the name of a test for the import of its file."""
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
# A function or a module, as `repr` gives it. The second would show a path of the machine.
_CODE_OBJECT = re.compile(r"<(function|built-in function|ufunc|class|module) '?([\w.]+)'?[^<>]*>")
# pytest's advice on its options, and its lines that say where a function or a module came from.
_UNTELLING = re.compile(
    r"\s*(Use -v|\.\.\.Full output|\+\s+(where|and)\s+<(function|built-in|ufunc|class|module|bound))"
)
_LONGEST_MESSAGE = 1200
_MOST_LINES = 12
_ENDINGS = ("crash", "memory", "exit")
_MOST_NOTES = 200


def function_of(item: pytest.Item) -> Any:
    return getattr(item, "function", None)


def name_of(item: pytest.Item) -> str:
    """Return a test's name within its file, such as `TestLine::test_length[3]`."""
    return _ADDRESS.sub("", item.nodeid.partition("::")[2] or item.name)[:500]


def terms_of(item: pytest.Item) -> dict[str, Any]:
    """Return the weight and the visibility that gradescope-utils' decorators, or our marks, give a test."""
    function = function_of(item)
    marks = {mark.name: mark.args[0] for mark in reversed(list(item.iter_markers())) if mark.args}
    weight = getattr(function, "__weight__", marks.get("weight"))
    visibility = getattr(function, "__visibility__", marks.get("visibility", "visible"))
    in_place_of_errors = getattr(function, "__hide_errors__", None)
    return {
        "weight": None if weight is None else float(weight),
        "hidden": visibility != "visible" or bool(in_place_of_errors),
        "in_place_of_errors": str(in_place_of_errors or "") if visibility == "visible" else "",
    }


def part_earned(item: pytest.Item, weight: float | None) -> float | None:
    """Return the share of its weight that a test with `@partial_credit` has set, if it has."""
    score = getattr(function_of(item), "__score__", None)
    if score is None or not weight or not math.isfinite(score):
        return None
    return min(max(float(score) / weight, 0), 1)


def emit(suite: int, test: dict[str, Any], **step: Any) -> None:
    record.emit("Returned", batch=suite, test=test, **step)


def noted(notes: Notes) -> dict[str, Any]:
    """Return what the grader compares with the notes on the reference's run of the same test."""
    lists = {"operators": notes.operators, "trusted": notes.trusted, "built_ins": notes.built_ins}
    return {name: sorted(each)[:_MOST_NOTES] for name, each in lists.items()} | {"uses_work": notes.uses_work}


def failure(
    error: BaseException | None, notes: Notes, suite: Path, scrubbed: Callable[[str], str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Describe why a test failed. Return the fields of the test, and those of its step."""
    if isinstance(error, pytest.Collector.CollectError):
        error = error.__cause__ or error
    source = _line_of_test(error, suite) if error else ""
    step = {"stack": notes.called}
    if notes.doom:
        return {"message": notes.doom, "source": source, "is_doomed": True}, step
    about = notes.about_error
    if error is notes.error and isinstance(about, dict) and about.get("ending") in _ENDINGS:
        return {"source": source}, {"ending": about["ending"], "crash": about.get("crash")}
    lines = _ADDRESS.sub("", scrubbed(_text_of(error))).strip().split("\n")
    kept = [_CODE_OBJECT.sub(r"\2", line) for line in lines if line.strip() and not _UNTELLING.match(line)]
    return {"message": "\n".join(kept[:_MOST_LINES])[:_LONGEST_MESSAGE], "source": source}, step


def _text_of(error: BaseException | None) -> str:
    if error is None:
        return ""
    try:
        text = str(error)
    except Exception:
        text = ""
    if isinstance(error, AssertionError | pytest.fail.Exception) and text:
        return text
    return f"{type(error).__name__}: {text}".removesuffix(": ")


def _line_of_test(error: BaseException, suite: Path) -> str:
    """Return the innermost line of a test file at which the error arose."""
    if isinstance(error, ExampleFailed):
        return error.source.strip()[:300]
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file = frame.f_code.co_filename
        if file.startswith(str(suite)):
            return linecache.getline(file, line).strip()[:300]
    return ""
