"""Find the line of a plot that shows some values, and which of its points are marked."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grader.compare.numbers import agree
from grader.compare.tolerance import EXACT
from grader.observation import Axes, Series

_MOST_POINTS = 100
_EXACT = 1e-9
# A mark on more points than this picks out none.
_MOST_SINGLED_OUT = 2


@dataclass(frozen=True)
class Line:
    """The drawn points of one series, from left to right. A point is named by its position among them."""

    x: tuple[float, ...]
    y: tuple[float, ...]
    axes: Axes
    own_markers: frozenset[int]
    """The points on which the series itself has a marker."""

    def marked(self, within: float = _EXACT) -> set[int]:
        """Return the points that have a marker: the line's own, or one drawn over them, this near in height."""
        return set().union(*self._marks(within))

    def singled_out(self, within: float = _EXACT) -> set[int]:
        """Return the points that a lone marker, a note or a vertical line picks from among the others."""
        picked = set()
        for marks in self._marks(within):
            if len(marks) == 1:
                picked |= marks
        for other in self.axes.series:
            is_vertical = len(other.x) == 2 and other.x[0] == other.x[1]
            is_lone_point = len(other.x) == 1 and other.kind == "points"
            if is_vertical or is_lone_point:
                picked |= {point for point, x in enumerate(self.x) if x == other.x[0]}
        return picked if len(picked) <= _MOST_SINGLED_OUT else set()

    def _marks(self, within: float) -> list[set[int]]:
        """List the points that the line marks itself, and those that each thing drawn over it marks."""
        found = [set(self.own_markers)]
        for other in self.axes.series:
            # The markers of another line belong to that line, even where the two cross.
            if other.kind != "line" or sum(y is not None for y in other.y) == 1:
                found.append(self._points_under(other, within))
        return found

    def _points_under(self, other: Series, within: float) -> set[int]:
        points = set()
        for marker in other.marked:
            height = other.y[marker]
            for point, (x, y) in enumerate(zip(self.x, self.y, strict=True)):
                if height is not None and x == other.x[marker] and _is_near(y, height, within).all():
                    points.add(point)
        return points


def _is_near(heights: ArrayLike, values: ArrayLike, within: float) -> NDArray[np.bool_]:
    return agree(heights, values, replace(EXACT, absolute=within))


def lines_showing(values: ArrayLike, axes: Axes, within: float = _EXACT) -> list[Line]:
    """Return the series whose heights start with these values, the closest first. Each may be off by `within`.

    One further point may come before them, and is then left out of the `Line`. Series of over 100 points are skipped.

        for line in lines_showing(errors, axes, within=0.005):
            if line.singled_out() == {errors.argmin()}:
                ...
    """
    wanted: list[float] = np.ravel(values).tolist()
    found: list[tuple[float, Line]] = []
    for series in _series_reaching(wanted[0], axes, within) if wanted else ():
        drawn = _drawn_points(series)
        for points in (drawn, drawn[1:]):
            if len(points) < len(wanted):
                continue
            x, y, markers = zip(*points, strict=True)
            if _is_near(y[: len(wanted)], wanted, within).all():
                gap = max(abs(height - value) for height, value in zip(y, wanted, strict=False))
                own_markers = frozenset(point for point, has_marker in enumerate(markers) if has_marker)
                found.append((gap, Line(x, y, axes, own_markers)))
    found.sort(key=lambda pair: pair[0])
    return [line for _, line in found]


def _series_reaching(height: float, axes: Axes, within: float) -> list[Series]:
    """Return the short series that have a point at this height. All are compared at once, which is much faster."""
    short = [series for series in axes.series if len(series.y) <= _MOST_POINTS]
    owners = np.repeat(np.arange(len(short)), [len(series.y) for series in short])
    heights = np.array([y for series in short for y in series.y], dtype=float)
    return [short[number] for number in sorted(set(owners[_is_near(heights, height, within)].tolist()))]


def _drawn_points(series: Series) -> list[tuple[float, float, bool]]:
    """List the x and y of each point that is no gap, and whether it has a marker, from left to right."""
    points = [
        (x, y, index in series.marked)
        for index, (x, y) in enumerate(zip(series.x, series.y, strict=True))
        if x is not None and y is not None
    ]
    return sorted(points, key=lambda point: point[0])
