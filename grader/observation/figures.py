"""The data of the figures that a run drew.

Fields that are called a *detail* cost time to read, so they are filled only for a rubric with a `figure` check.
"""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .events import Event, Index, Name, Plain


class Series(Plain, frozen=True):
    """One line, set of points or other thing that was plotted."""

    kind: Literal["line", "points", "bars", "area", "guide", "note"]
    x: tuple[float | None, ...]
    y: tuple[float | None, ...]
    marked: tuple[Index, ...] = ()
    """The indices of the points that have a marker."""
    label: str = ""
    """Its name in the legend. matplotlib starts one that the legend leaves out with an underscore."""
    decoration: bool = False
    """It shows no data of its own: it is a part of a box, the cap of an error bar, or seaborn's confidence band."""
    horizontal: bool = False
    """Its bars lie on their side, so `y` holds their positions and `x` their lengths."""
    bases: tuple[float | None, ...] = ()
    """Where each bar starts, unless all start at 0."""
    edges: tuple[float, ...] = ()
    """The edges of its bins, if it is a histogram or its bars touch."""
    counted: tuple[float, ...] = ()
    """A detail: the values that a histogram was made of, in rising order, if they are known."""
    steps: Literal["", "pre", "mid", "post"] = ""
    """A detail: where a line that is drawn as steps changes its level, as the `where` of `plt.step` says it."""
    colours: tuple[int, ...] = ()
    """A detail: the colour of each point as 0xRRGGBB, or one colour for all."""
    amounts: tuple[float | None, ...] = ()
    """A detail: the value from which each point's colour was chosen, if that is known and there are at most 1,000."""
    sizes: tuple[float, ...] = ()
    """A detail: the area of each point's marker. If they are fewer than the points, they repeat."""
    endless: bool = False
    """It is a slanted guide without ends, as `axline` draws. Its two points lie at the limits of the x axis."""

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y) or any(index >= len(self.x) for index in self.marked):
            raise ValueError("the coordinates do not pair up")
        if len(self.amounts) not in (0, len(self.x)):
            raise ValueError("the amounts are not those of the points")


class Axis(Plain, frozen=True):
    """The x or y axis of a plot."""

    label: str
    low: float | None
    high: float | None
    categories: tuple[str, ...] = ()
    """If text is plotted on it, the text at positions 0, 1, 2 and on."""
    ticks: tuple[str, ...] = ()
    """Tick labels that the student set."""
    tick_positions: tuple[float | None, ...] = ()
    """Where each of those stands."""
    dates: bool = False
    """It shows dates. Its coordinates are then years, with a fraction."""
    logarithmic: bool = False
    fixed: bool = False
    """Its limits were set, and not taken from the data."""

    def shows(self, values: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Tell which of the values lie within its limits."""
        low = -np.inf if self.low is None else self.low
        high = np.inf if self.high is None else self.high
        return (values >= low) & (values <= high)


class Grid(Plain, frozen=True):
    """An image or a heat map. A large one is recorded as the means of at most 100 by 100 blocks."""

    rows: Index
    columns: Index
    shape: tuple[Index, Index, Index]
    """The rows, columns and colour channels of `values`."""
    values: tuple[float | None, ...]
    """Row by row from the top left, as it is seen. Colours run from 0 to 1."""
    x: tuple[float | None, float | None]
    """The coordinates of its left and right edges."""
    y: tuple[float | None, float | None]
    """The coordinates of its top and bottom edges."""
    mesh: bool = False
    """It was drawn as cells at coordinates, and not as a picture."""
    contrast: float = 1
    """The share of the colour scale that its values cover."""
    sample: tuple[float | None, ...] = ()
    """If `values` are means, some single cells from all over it, each with its colour channels."""
    projections: tuple[float | None, ...] = ()
    """If `values` are means, sums over its tiles with a signed weight for each cell. They change if cells move."""
    flipped_sample: tuple[float | None, ...] = ()
    """For a mesh, whose vertical axis may run either way: the `sample` that it would have upside down."""
    flipped_projections: tuple[float | None, ...] = ()

    def __post_init__(self) -> None:
        if not self.values or len(self.values) != math.prod(self.shape):
            raise ValueError("the values do not fill the grid")
        if len(self.sample) % self.shape[2] or len(self.flipped_sample) % self.shape[2]:
            raise ValueError("a sampled cell lacks a colour channel")


class Box(Plain, frozen=True):
    """One box of a box plot."""

    position: float
    quartiles: tuple[float, float, float]
    horizontal: bool = False


class Slice(Plain, frozen=True):
    """One slice of a pie chart."""

    label: str
    share: float


class Axes(Plain, frozen=True):
    """One plot of a figure."""

    x: Axis
    y: Axis
    series: tuple[Series, ...]
    title: str = ""
    texts: tuple[str, ...] = ()
    ornate: bool = False
    """It has shapes, or colours or sizes that vary within a series, which are not recorded."""
    invisible: tuple[Series, ...] = ()
    """What is drawn in the colour of the background, or too faintly to be seen."""
    polar: bool = False
    grids: tuple[Grid, ...] = ()
    """A detail, like `boxes`, `slices` and `unread`."""
    boxes: tuple[Box, ...] = ()
    slices: tuple[Slice, ...] = ()
    unread: tuple[Name, ...] = ()
    """The kinds of things in it that the grader cannot read, such as "contours"."""
    fault: Name = ""
    """The error with which the grader failed to read it."""


class Figure(Event, frozen=True):
    """A figure as it was when saved, or at its end. States of one figure share a number."""

    number: Index
    axes: tuple[Axes, ...]
    saved_as: Name | None = None
    picture: bytes | None = None


def picture_type(data: bytes) -> str | None:
    """Return the media type of a PNG or JPEG picture, by its first bytes."""
    if data.startswith(b"\x89PNG"):
        return "image/png"
    if data.startswith(b"\xff\xd8\xff"):
        return "image/jpeg"
    return None


def drawing_type(data: bytes) -> str | None:
    """Return the media type of a figure's picture, which may be an SVG. That is safe only as the source of `<img>`."""
    return "image/svg+xml" if data.startswith(b"<svg ") else picture_type(data)
