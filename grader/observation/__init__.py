"""What a run did, as plain data."""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from grader.sandbox import codec
from grader.sandbox.runners.functions import fingerprint

Ending = Literal["exit", "crash", "signal", "time", "wall", "memory", "output", "disk", "threads"]
_Name = Annotated[str, msgspec.Meta(max_length=2000)]
_Index = Annotated[int, msgspec.Meta(ge=0, le=2**31)]


class Plain(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Place(Plain, frozen=True):
    file: _Name
    line: _Index


Stack = tuple[Place, ...]
"""Lines of the student's code, innermost first."""


class Series(Plain, frozen=True):
    kind: Literal["line", "points", "bars", "area", "guide", "note"]
    x: tuple[float | None, ...]
    y: tuple[float | None, ...]
    marked: tuple[_Index, ...] = ()
    label: str = ""

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y) or any(index >= len(self.x) for index in self.marked):
            raise ValueError("the coordinates do not pair up")


class Axis(Plain, frozen=True):
    label: str
    low: float | None
    high: float | None
    categories: tuple[str, ...] = ()
    """If text is plotted on it, the text at positions 0, 1, 2 and on."""
    ticks: tuple[str, ...] = ()
    """Tick labels that the student set."""

    def shows(self, values: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Which of the values lie within its limits."""
        low, high = -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high
        return (values >= low) & (values <= high)


class Axes(Plain, frozen=True):
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    title: str = ""
    texts: tuple[str, ...] = ()
    ornate: bool = False
    """It has shapes, or colours or sizes that vary within a series, which are not recorded."""


class _Event(Plain, frozen=True, tag=True, tag_field="event", kw_only=True):
    stack: Stack = ()
    cell: _Index = 0
    """In a notebook, the cell that was running."""


class Figure(_Event, frozen=True):
    """A figure as it was when saved, or at its end. States of one figure share a number."""

    number: _Index
    axes: tuple[Axes, ...]
    saved_as: _Name | None = None
    picture: bytes | None = None


class Call(_Event, frozen=True):
    """A call of a watched library function, with those of its arguments that are whole numbers."""

    name: _Name
    integers: tuple[int, ...] = ()
    details: dict[_Name, Any] = {}
    """For a model's method: its settings and arguments."""


class Print(_Event, frozen=True):
    first: _Index
    """The line of output, counted from 0, on which this print began."""


class Crash(_Event, frozen=True):
    kind: _Name
    message: _Name
    raised_in: _Name = ""
    because: _Name = ""
    """The message of the error that caused this one."""
    versions: dict[_Name, _Name] = {}
    bases: tuple[_Name, ...] = ()
    """The classes of which the error is an instance."""


class Warned(_Event, frozen=True):
    message: _Name


class Drift(_Event, frozen=True, kw_only=True):
    """Code that raises no error, but does something else than it did before pandas 3."""

    kind: Literal["chained assignment", "split frame"]
    versions: dict[_Name, _Name] = {}


class Begin(_Event, frozen=True):
    step: _Name


class Step(_Event, frozen=True):
    """A part of a run that can fail without ending it."""

    ending: Ending | Literal["done", "missing"] = "done"
    crash: Crash | None = None


class Cell(Step, frozen=True, kw_only=True):
    number: _Index
    output: str = ""
    sections: tuple[str, ...] = ()
    has_code: bool = True
    """False if it holds only comments."""


class Returned(Step, frozen=True):
    """The outcome of one of the rubric's calls."""

    batch: _Index = 0
    value: Any = None
    output: str = ""
    arguments: Any = None
    """As the call left them, if it changed them."""

    @property
    def result(self) -> Any:
        return decoded(self.value)


class Use(_Event, frozen=True):
    """A call that the notebook itself made of a tracked function. Tables among the arguments are fingerprints."""

    function: _Name
    arguments: tuple[Any, ...]
    value: Any

    @property
    def rows(self) -> int | None:
        """The length of its first argument, if that was a table."""
        length = str(next(iter(self.arguments), "")).partition(" ")[0]
        return int(length) if length.isdecimal() and len(length) < 10 else None

    def is_on(self, table: Any) -> bool:
        """Whether its first argument had all the columns of this table, in any order of rows.

        Past 1,000 rows only the length is compared.
        """
        return set(fingerprint(table).split()) <= set(str(next(iter(self.arguments), "")).split())

    @property
    def result(self) -> Any:
        return decoded(self.value)


class Stored(_Event, frozen=True):
    name: _Name
    shape: Annotated[tuple[_Index, ...], msgspec.Meta(max_length=8)]
    offset: _Index


class Variable(Plain, frozen=True):
    """Numbers that a variable held, somewhere within it, after a cell."""

    name: str
    cell: int
    array: Any


def decoded(value: Any) -> Any:
    try:
        return codec.decode(value, with_pandas=False)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return codec.Other("value that cannot be read")


class Stop(_Event, frozen=True):
    reason: Literal["time", "output"]


class Observation(Plain, frozen=True):
    stdout: str = ""
    stderr: str = ""
    ending: Ending = "exit"
    status: int = 0
    crash: Crash | None = None
    stopped_at: Stack = ()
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
    uses: tuple[Use, ...] = ()
    returned: tuple[Returned, ...] = ()
    shared: bool = False
    """Other runs of the script came before it in its process, so it must not cost a point unconfirmed."""

    @property
    def finished(self) -> bool:
        return self.ending == "exit" and self.status == 0

    @property
    def figure_count(self) -> int:
        return len({figure.number for figure in self.figures if figure.axes})

    def cells_in(self, *sections: str) -> list[Cell]:
        return [cell for cell in self.cells if not set(sections).isdisjoint(cell.sections)]

    def printer_of(self, line: int) -> Stack:
        """The code that printed a line of `stdout`."""
        return next((each.stack for each in reversed(self.prints) if each.first <= line), ())


def picture_type(data: bytes) -> str | None:
    """The media type of a PNG or JPEG picture, by its first bytes."""
    return "image/png" if data.startswith(b"\x89PNG") else "image/jpeg" if data.startswith(b"\xff\xd8\xff") else None


def drawing_type(data: bytes) -> str | None:
    """The same for a figure's picture, which may be a sketch. An SVG is safe only as the source of an `<img>`."""
    return "image/svg+xml" if data.startswith(b"<svg ") else picture_type(data)
