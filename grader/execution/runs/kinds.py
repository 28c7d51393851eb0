"""The table of the kinds of run, and how a run is written as plain data and read back."""

import dataclasses
import inspect
import re
from typing import Any

from grader.execution.limits import Limits
from grader.source.handout import HandoutCell
from grader.source.outline import Section

from .calls import Calls
from .code import Statement
from .data import Data
from .module import Module
from .notebook import Notebook
from .readings import DigestReading, Reading, ShapeReading
from .report import Report
from .run import Run
from .script import Script
from .scripts import Scripts
from .suite import Suite

KINDS: dict[str, type[Run]] = {
    kind.__name__: kind
    for kind in (
        Calls,
        DigestReading,
        Module,
        Notebook,
        Reading,
        Report,
        Script,
        Scripts,
        ShapeReading,
        Suite,
    )
}
_RECORDS: dict[str, type] = {kind.__name__: kind for kind in (HandoutCell, Limits, Section, Statement)}


def run_to_plain(run: Run) -> dict[str, Any]:
    """Write a run as dicts, lists, text, numbers and bytes. It holds the contents of its files, and its host.

    A rubric's own subclass is written as the kind that it extends.
    """
    kind = next(each for each in type(run).__mro__ if each in KINDS.values())
    return {"kind": kind.__name__, "attributes": {name: _write(getattr(run, name)) for name in _attributes(kind)}}


def run_from_plain(plain: dict[str, Any]) -> Run:
    """Read back what `run_to_plain` wrote."""
    kind = KINDS[plain["kind"]]
    run = object.__new__(kind)  # The rubric's arguments were checked when the run was first made.
    vars(run).update({name: _read(plain["attributes"][name]) for name in _attributes(kind)})
    return run


def _attributes(kind: type[Run]) -> list[str]:
    """Return the names of the attributes that a kind and its bases annotate."""
    annotations = (each for base in reversed(kind.__mro__) for each in inspect.get_annotations(base).items())
    return [name for name, annotation in annotations if not str(annotation).startswith("typing.ClassVar")]


def _write(value: object) -> Any:
    """Write one attribute. All but lists and single values become a dict whose only key is the name of their type."""
    if isinstance(value, float):
        return float(value)  # Not a subclass of it.
    if value is None or isinstance(value, str | bytes | int):
        return value
    if isinstance(value, list):
        return [_write(each) for each in value]
    if isinstance(value, tuple):
        return {"tuple": _write(list(value))}
    if isinstance(value, dict):
        return {"dict": [_write([key, each]) for key, each in value.items()]}
    if isinstance(value, re.Pattern):
        return {"pattern": [value.pattern, value.flags]}
    if isinstance(value, Data):
        return {"Data": [value.name, value.read()]}
    if isinstance(value, Run):
        return {"Run": run_to_plain(value)}
    for name, kind in _RECORDS.items():
        if isinstance(value, kind):
            return {name: {field.name: _write(getattr(value, field.name)) for field in dataclasses.fields(kind)}}
    raise TypeError(f"{value!r} cannot be written as plain data")


def _read(plain: Any) -> Any:
    if isinstance(plain, list | tuple):
        return [_read(each) for each in plain]
    if not isinstance(plain, dict):
        return plain
    [(kind, content)] = plain.items()
    if kind == "tuple":
        return tuple(_read(content))
    if kind == "dict":
        return dict(_read(content))
    if kind == "pattern":
        return re.compile(*content)
    if kind == "Data":
        return Data(*content)
    if kind == "Run":
        return run_from_plain(content)
    return _RECORDS[kind](**{name: _read(each) for name, each in content.items()})
