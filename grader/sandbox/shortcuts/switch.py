"""Say whether this run takes shortcuts, and let one that is about to show give up."""

import os
from typing import NoReturn

from .. import pytorch, record

GAVE_UP = "GaveUpShortcuts"
"""The event that ends the record of a run which must be made again without shortcuts."""
NEEDED_LIBRARIES = ("IPython", "pypdf", *pytorch.MODULES)
"""What the runners themselves use, and what might not fit within a run's memory. To load these ahead is no shortcut."""

_on = False
_preloaded = False


def begin_run(on: bool) -> None:
    global _on
    _on = on


def is_on() -> bool:
    return _on


def note_preloaded() -> None:
    global _preloaded
    _preloaded = True


def give_up() -> NoReturn:
    """End the run at once. The grader drops all of it, and makes it again without shortcuts."""
    record.emit(GAVE_UP)
    os._exit(1)


def give_up_if_preloaded() -> None:
    """Give up if libraries were loaded ahead, since what the code does next could depend on that."""
    if _on and _preloaded:
        give_up()
