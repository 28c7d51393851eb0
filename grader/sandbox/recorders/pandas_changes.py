"""Notice code that pandas 3 runs without an error, but with another outcome than before."""

from types import ModuleType
from typing import Any

from .. import record
from . import errors

_reported: list[object] = []


def install(pandas: ModuleType) -> None:
    if int(pandas.__version__.partition(".")[0]) < 3:
        return

    # `frame[a][b] = x` changes nothing. pandas warns, but most notebooks silence all warnings.
    def on_warning(warning: Warning, *args: object) -> None:
        Warning.__init__(warning, *args)
        _report("chained assignment")

    # numpy splits a frame by way of this method. Without it the pieces are arrays, and no longer frames.
    def swapaxes(table: Any, first: int, second: int) -> Any:
        _report("split frame")
        return table.to_numpy().swapaxes(first, second)

    pandas.errors.ChainedAssignmentError.__init__ = on_warning
    pandas.DataFrame.swapaxes = swapaxes


def forget() -> None:
    _reported.clear()


def _report(kind: str) -> None:
    """Record a change once for each line of the student's code."""
    line = record.stack()[:1]
    if (kind, line) not in _reported:
        _reported.append((kind, line))
        record.emit("Drift", kind=kind, stack=line, versions=errors.versions())
