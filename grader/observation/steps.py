"""The steps of a run: parts, such as a cell or a call, that can fail without ending it."""

from typing import Literal

from .events import Crash, Ending, Event, Index, Name, Stack
from .timing import TimeOut


class Begin(Event, frozen=True):
    """The start of a step, by which the supervisor knows whose time is running."""

    step: Name


class Step(Event, frozen=True):
    """How a step ended."""

    ending: Ending | Literal["done", "missing", "not run"] = "done"
    """It is "not run" if so many steps before it ended the process that the grader gave up."""
    crash: Crash | None = None
    time_out: TimeOut | None = None

    @property
    def ran_out_of_time(self) -> bool:
        return self.ending in ("time", "wall")

    @property
    def stopped_at(self) -> Stack:
        """The lines at which it ended early."""
        return self.crash.stack if self.crash else ()


class Cell(Step, frozen=True, kw_only=True):
    """What one code cell of a notebook did."""

    number: Index
    output: str = ""
    sections: tuple[str, ...] = ()
    has_code: bool = True
    """False if it holds only comments, and blanks such as `...`."""
