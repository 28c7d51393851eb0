"""The observation: all that one run did."""

from .events import Call, Crash, Drift, Ending, Plain, Print, Redirected, Refused, Stack, Warned
from .figures import Figure
from .loops import Looped
from .steps import Cell
from .timing import TimeOut, Timing
from .values import Returned, Use, Variable

UNTIMED = Timing()


class Observation(Plain, frozen=True):
    """What one run of a submission printed, drew, returned and wrote, and how it ended."""

    stdout: str = ""
    stderr: str = ""
    ending: Ending = "exit"
    status: int = 0
    crash: Crash | None = None
    stopped_at: Stack = ()
    exited_at: Stack = ()
    """Where a script called `exit()`."""
    scripts: tuple["Observation", ...] = ()
    """If several scripts were run, the `entry` of each and how it ended."""
    figures: tuple[Figure, ...] = ()
    calls: tuple[Call, ...] = ()
    prints: tuple[Print, ...] = ()
    written: dict[str, bytes] = {}
    """The regular files that the run made or changed, each with its first bytes."""
    drifts: tuple[Drift, ...] = ()
    warnings: tuple[Warned, ...] = ()
    entry: str = ""
    """The name that the student gave the file that was run."""
    cells: tuple[Cell, ...] = ()
    prose: dict[str, str] = {}
    """The text of each section that has a heading. For a report, its `text`, or the `fault` that hid it."""
    variables: tuple[Variable, ...] = ()
    loops: tuple[Looped, ...] = ()
    """Only a run that was asked to follow loops has any."""
    uses: tuple[Use, ...] = ()
    returned: tuple[Returned, ...] = ()
    redirects: tuple[Redirected, ...] = ()
    refusals: tuple[Refused, ...] = ()
    used_random: bool = False
    """It is the first in its process to draw random numbers that may not come from a seed of its own."""
    shared: bool = False
    """Other runs of the script came before it in its process, so it must not cost a point unconfirmed."""
    timing: Timing = UNTIMED
    time_out: TimeOut | None = None

    @property
    def endings(self) -> set[str]:
        """How the run and each of its steps ended."""
        return {self.ending, *(step.ending for step in (*self.cells, *self.returned))}

    @property
    def ran_out_of_time(self) -> bool:
        """Whether the run or any of its steps did."""
        return not self.endings.isdisjoint(("time", "wall"))

    @property
    def finished(self) -> bool:
        """Whether the run came to its end without an error."""
        return self.ending == "exit" and self.status == 0

    @property
    def figure_count(self) -> int:
        return len({figure.number for figure in self.figures if figure.axes})

    def cells_in(self, *sections: str) -> list[Cell]:
        """Return the cells that lie in any of these sections."""
        return [cell for cell in self.cells if not set(sections).isdisjoint(cell.sections)]

    def printer_of(self, line: int) -> Stack:
        """Return the code that printed a line of `stdout`."""
        return next((each.stack for each in reversed(self.prints) if each.first <= line), ())
