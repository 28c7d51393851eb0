"""The data of the figures that a run drew."""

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
    label: str = ""

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y) or any(index >= len(self.x) for index in self.marked):
            raise ValueError("the coordinates do not pair up")


class Axis(Plain, frozen=True):
    """The x or y axis of a plot."""

    label: str
    low: float | None
    high: float | None
    categories: tuple[str, ...] = ()
    """If text is plotted on it, the text at positions 0, 1, 2 and on."""
    ticks: tuple[str, ...] = ()
    """Tick labels that the student set."""

    def shows(self, values: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Tell which of the values lie within its limits."""
        low = -np.inf if self.low is None else self.low
        high = np.inf if self.high is None else self.high
        return (values >= low) & (values <= high)


class Axes(Plain, frozen=True):
    """One plot of a figure."""

    x: Axis
    y: Axis
    series: tuple[Series, ...]
    title: str = ""
    texts: tuple[str, ...] = ()
    ornate: bool = False
    """It has shapes, or colours or sizes that vary within a series, which are not recorded."""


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
