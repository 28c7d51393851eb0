"""Record the values of the variables that the rubric names."""

from typing import Any

from .. import record, timer
from ..recorders import errors
from . import functions

FIRST_READING = 2**30
"""The batch under which the first variable is recorded. The others follow it."""
_SECONDS = 3


def read(wanted: list[dict[str, Any]], namespace: dict[str, Any], after_cell: int = 0) -> None:
    """Record those of the variables that are due after this cell."""
    for number, each in enumerate(wanted):
        if each["after_cell"] == after_cell:
            record.emit("Returned", batch=FIRST_READING + number, **_outcome(each["name"], namespace))


def _outcome(name: str, namespace: dict[str, Any]) -> dict[str, Any]:
    if name not in namespace:
        return {"ending": "missing"}
    try:
        with timer.Limit(_SECONDS):  # Encoding may run the student's code.
            return {"value": functions.room.encode(namespace[name])}
    except BaseException as error:
        return errors.outcome(error)
